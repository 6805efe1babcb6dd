/* What one load shares: its memory, its limits and its error.
 *
 * The first failure sticks. After it, allocations return NULL and readers return harmless values,
 * so a reader checks only where it would follow a pointer or go on to do real work. */
#pragma once

#include <foothold/tiled.h>

enum {
    TILED_MAX_FILE_BYTES = 64 << 20,
    TILED_MAX_MEMORY = 1 << 30,
    TILED_MAX_CELLS = 64 << 20, /* in all layers, empty ones too */
    TILED_MAX_FILES = 4096,
    TILED_MAX_NESTING = 128, /* of elements or brackets in one file */
    TILED_MAX_CHAIN = 16,    /* of files that refer to one another */
    TILED_MAX_COORDINATE = 1000000000
};

/* A place to blame. A line of 0 means the whole file. */
typedef struct tiled_site {
    const char *file;
    int line;
} tiled_site;

/* Memory that is released all at once. */
typedef struct tiled_block tiled_block;

/* Where files come from. It returns malloc'ed bytes, and may stop once it has more than
 * TILED_MAX_FILE_BYTES; or NULL, with errno set. */
typedef char *tiled_source(const char *path, size_t *size);

typedef struct tiled_loader {
    tiled_source *source;
    fh_tiled_error error;
    tiled_site site;      /* the last place read, which is blamed when memory runs out */
    tiled_block *kept;    /* goes to the map */
    tiled_block *scratch; /* released when the load ends */
    size_t memory;
    uint64_t cells;
    struct tiled_file *files;
    int file_count, chain;
} tiled_loader;

/* fh_tiled_load, with files from `source`. */
const fh_tiled_map *tiled_load_from(tiled_source *source, const char *path, fh_tiled_error *error);

#ifdef __GNUC__
#define TILED_PRINTF __attribute__((format(printf, 4, 5)))
#else
#define TILED_PRINTF
#endif

/* Records a failure, unless there is one already. */
TILED_PRINTF void tiled_fail(tiled_loader *loader, fh_tiled_code code, tiled_site site,
                             const char *format, ...);

static inline bool tiled_ok(const tiled_loader *loader) {
    return loader->error.code == FH_TILED_OK;
}

void tiled_fail_memory(tiled_loader *loader);
void tiled_fail_nesting(tiled_loader *loader, tiled_site site);

/* Makes `text` safe to print: control characters and broken UTF-8 become question marks. */
void tiled_tidy(char *text);

/* Counts `count` items against TILED_MAX_MEMORY. */
bool tiled_charge(tiled_loader *loader, size_t count, size_t size);

/* Zeroed arrays, which last as long as the map or as the load. NULL on failure only. */
void *tiled_keep(tiled_loader *loader, size_t count, size_t size);
void *tiled_scratch(tiled_loader *loader, size_t count, size_t size);

/* Copies of text, with those lifetimes. "" on failure. */
const char *tiled_keep_text(tiled_loader *loader, const char *text);
const char *tiled_scratch_text(tiled_loader *loader, const char *text, size_t length);

void tiled_release(tiled_block *blocks);
