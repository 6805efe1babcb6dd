/* A file that the build puts inside a program: see foothold_embed() in cmake/Targets.cmake. A table
 * of them ends with a NULL name. */
#pragma once

typedef struct embedded_file {
    const char *name;
    const unsigned char *source; /* NUL-ended */
} embedded_file;
