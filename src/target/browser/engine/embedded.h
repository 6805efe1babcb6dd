/* The files of target/browser/window, and acorn, as QuickJS bytecode. The build compiles them (see
 * precompile.c), so that a cold start does not have to. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Begins the name of each file, in imports and in stack traces. */
#define OWN_PREFIX "foothold:"

typedef struct bytecode_file {
    const char *name;
    const uint8_t *bytes;
    size_t size;
} bytecode_file;

/* Ends with a NULL name. */
extern const bytecode_file bytecode_files[];
