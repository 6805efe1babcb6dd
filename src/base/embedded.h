/* A file that the build puts inside a program: see foothold_embed() in cmake/Targets.cmake. A table
 * of them ends with a NULL name. */
#pragma once

#include <string.h>

typedef struct embedded_file {
    const char *name;
    const unsigned char *source; /* NUL-ended */
} embedded_file;

/* The text of the file with that name, or NULL. */
static inline const char *embedded_find(const embedded_file *files, const char *name) {
    while (files->name && strcmp(files->name, name) != 0) files++;
    return (const char *)files->source;
}
