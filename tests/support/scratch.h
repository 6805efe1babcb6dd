/* A temporary folder for one test program, removed when it exits. The strings that these
 * functions return live until then. */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

/* The absolute path of `name` in the folder. */
const char *scratch_path(const char *name);

/* Writes `content` to `name`, making folders as needed, and returns its path. */
const char *scratch_write(const char *name, const char *content);

/* The content of the file at `path`. Fails the test if it cannot be read. */
const char *scratch_read(const char *path);

/* Takes a heap string and frees it at exit. */
const char *scratch_keep(char *owned);

#define FORMAT(...) scratch_keep(string_format(__VA_ARGS__))

#endif
