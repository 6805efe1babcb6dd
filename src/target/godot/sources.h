/* The files of a Godot project, and what of each an import depends on. */
#pragma once

#include <stdint.h>

#include "base/text.h"

#define GODOT_PROJECT_FILE "project.godot"

typedef struct godot_source {
    char *path;       /* from the project's folder */
    uint64_t stamp;   /* of its size and times, so as not to read it again; 0: too new to trust */
    uint64_t content; /* a hash */

    /* A hash of the part that an import reads, or 0 for none: a script's declaration of its class,
     * a scene's uid, or all of an asset. */
    uint64_t import_key;

    bool names_csharp; /* a scene or the like that refers to a C# script */
} godot_source;

/* In the order of their paths. */
typedef LIST(godot_source) godot_sources;

/* Lists the files under `folder`, through links, but for hidden ones, backups and our own. Those
 * that are as they were in `before` are not read. What has to be left out adds to `warnings`. */
bool godot_sources_scan(const char *folder, const godot_sources *before, godot_sources *out,
                        string_list *warnings, struct error *error);

/* NULL if it is not there. */
godot_source *godot_sources_find(const godot_sources *sources, const char *path);

void godot_sources_free(godot_sources *sources);

/* Whether `path` has one of `extensions`, which are in the form ".png .ogg ". */
bool godot_has_extension(const char *path, const char *extensions);

/* What follows "key=" at the start of a line of project.godot or the like, to the end of the file.
 * NULL if there is no such line. */
const char *godot_setting(const char *config, const char *key);

/* Whether project.godot turns on a plugin of the editor, which may import any file in any way. */
bool godot_has_plugins(const char *config);
