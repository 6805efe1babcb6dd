/* Godot runs a project only once its editor has imported it, and an import writes into the project.
 * So we keep a copy in the cache, import that, and run that.
 *
 * Each run brings the copy up to date. An import takes ten seconds or more, so it is done again
 * only when something that it reads has changed: see `import_key` in sources.h. */
#pragma once

#include "project/project.h"
#include "target/game_info.h"

/* Leaves an up-to-date, imported copy of `project->game` in godot_copy_folder, which no other run
 * changes while this one lasts. Sets `out->build`, and may add to `out->warnings`. `engine` is the
 * absolute path of Godot, or of a script that runs it. */
bool godot_import(const struct project *project, const char *engine, game_info *out,
                  struct error *error);

/* Where the copy is, for free(). Write nothing in it. Its parent is this game's own entry in the
 * cache, in which the names "home" and "state" are taken. */
char *godot_copy_folder(const struct project *project, const char *engine);
