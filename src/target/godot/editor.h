/* Runs Godot by itself, with no game: to ask what it is, or to import a project. It gets `home` for
 * its home folder, and no input. */
#pragma once

#include "base/text.h"

/* Its version as it prints it, "4.6.3.stable.official.35e80b3a8", for free(). NULL, with the
 * reason, unless it is a Godot 4 that can import. */
char *godot_editor_version(const char *engine, const char *home, struct error *error);

/* Imports the project in `folder`, and appends the errors that Godot printed to `errors`. It prints
 * many that do no harm, so they are no failure. Godot inherits the descriptor `lock`. */
bool godot_editor_import(const char *engine, const char *home, const char *folder, int lock,
                         string_list *errors, struct error *error);
