/* File names. Each function that returns a `char *` returns a new string, for free(). */
#pragma once

#include <stdbool.h>

/* `name` inside `folder`, or `name` itself if it is absolute. */
char *path_join(const char *folder, const char *name);

/* The folder that holds `path`: "." for a bare name. */
char *path_folder(const char *path);

/* The part of `path` after its last slash. */
const char *path_name(const char *path);

/* `path` from the root, with links resolved as far as it exists. */
char *path_absolute(const char *path);

/* The way from `folder` to `path`. */
char *path_relative(const char *folder, const char *path);

/* `name` from `folder`, absolute; or NULL if it leads out of that folder, even by a link. */
char *path_inside(const char *folder, const char *name);

/* Whether `path` is `folder` or lies under it, going by their names alone. */
bool path_is_within(const char *path, const char *folder);

/* One of our own files, absolute: beside this program, as in a build folder, or else in
 * `installed`, a folder named from the program's. NULL if it is in neither. */
char *path_find_ours(const char *name, const char *installed);

/* Whether `path` ends in `ending`, in any letter case. */
bool path_ends_with(const char *path, const char *ending);

/* A file name, the same on every system, that stands for `label` alone: "levels/3.tmx" gives
 * "levels--3.tmx". A label that loses anything on the way gains a short hash. */
char *path_safe_name(const char *label);
