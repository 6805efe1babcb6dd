/* Whole files, read with a limit and written atomically. Errors name the file. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* Appends the file to `content`, which the caller releases whether or not this succeeds. Refuses
 * anything but a regular file of at most `limit` bytes. */
bool file_read(const char *path, size_t limit, text *content, struct error *error);

/* The hash_bytes of a regular file of any size. */
bool file_hash(const char *path, uint64_t *hash, struct error *error);

/* Replaces the file in one step, making its folder if need be. A failure leaves the old file. */
bool file_write(const char *path, const void *bytes, size_t size, struct error *error);

/* The process whose file_write made a temporary file of this name, or 0 if it is not one. */
int file_temporary_writer(const char *name);

/* Adds to the end of a file, making it if need be. A failure adds nothing, and leaves errno set. */
bool file_append(const char *path, const void *bytes, size_t size, struct error *error);

/* Writes all the bytes to a descriptor, or returns false with errno set. */
bool file_write_all(int descriptor, const void *bytes, size_t size);

/* Makes a folder and those above it. */
bool folder_make(const char *path, struct error *error);

bool file_exists(const char *path);
bool folder_exists(const char *path);
