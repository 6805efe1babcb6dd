#include "tiled/loader.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32 << 10, PATH_SHOWN = 400 };

/* What is aligned for anything that the reader stores. */
typedef union unit {
    double number;
    void *pointer;
} unit;

struct tiled_block {
    tiled_block *next;
    size_t used, capacity; /* in units */
    unit units[];
};

/* The length of the printable character at `text`, or 0. */
static int printable_length(const unsigned char *text) {
    if (*text < 0x80) return *text >= ' ' && *text != 0x7f;
    if (*text == 0xc2 && text[1] < 0xa0) return 0; /* the second range of control characters */
    if (*text < 0xc2 || *text > 0xf4) return 0;
    int length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
    for (int i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80) return 0;
    return length;
}

void tiled_tidy(char *text) {
    while (*text) {
        int length = printable_length((const unsigned char *)text);
        if (length == 0) *text++ = '?';
        text += length;
    }
}

void tiled_fail(tiled_loader *loader, fh_tiled_code code, tiled_site site, const char *format,
                ...) {
    if (!tiled_ok(loader)) return;
    char line[16] = "";
    if (site.line > 0) snprintf(line, sizeof line, ":%d", site.line);
    /* A very long path loses its beginning, so that the cause still fits. */
    size_t length = strlen(site.file);
    size_t cut = length > PATH_SHOWN ? length - PATH_SHOWN : 0;
    char *message = loader->error.message;
    size_t room = sizeof loader->error.message;
    int used = snprintf(message, room, "%s%s%s: ", cut ? "..." : "", site.file + cut, line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, room - (size_t)used, format, arguments);
    va_end(arguments);
    tiled_tidy(message);
    loader->error.code = code;
}

void tiled_fail_memory(tiled_loader *loader) {
    tiled_fail(loader, FH_TILED_TOO_LARGE, loader->site, "out of memory");
}

void tiled_fail_nesting(tiled_loader *loader, tiled_site site) {
    tiled_fail(loader, FH_TILED_TOO_LARGE, site, "nested more than %d deep", TILED_MAX_NESTING);
}

bool tiled_charge(tiled_loader *loader, size_t count, size_t size) {
    if (count > (TILED_MAX_MEMORY - loader->memory) / size)
        tiled_fail(loader, FH_TILED_TOO_LARGE, loader->site,
                   "the map needs more than %d MiB of memory", TILED_MAX_MEMORY >> 20);
    else
        loader->memory += count * size;
    return tiled_ok(loader);
}

static void *allocate(tiled_loader *loader, tiled_block **blocks, size_t count, size_t size) {
    if (!tiled_charge(loader, count, size)) return NULL;
    size_t units = (count * size + sizeof(unit) - 1) / sizeof(unit);
    tiled_block *block = *blocks;
    if (!block || block->capacity - block->used < units) {
        /* A large array gets a block to itself, behind the one that is being filled. */
        bool alone = block && units * sizeof(unit) > BLOCK_BYTES / 8;
        size_t capacity = alone ? units : units + (BLOCK_BYTES / sizeof(unit));
        if (alone) blocks = &block->next;
        block = calloc(1, sizeof *block + (capacity * sizeof(unit)));
        if (!block) {
            tiled_fail_memory(loader);
            return NULL;
        }
        block->capacity = capacity;
        block->next = *blocks;
        *blocks = block;
    }
    block->used += units;
    return block->units + block->used - units;
}

void *tiled_keep(tiled_loader *loader, size_t count, size_t size) {
    return allocate(loader, &loader->kept, count, size);
}

void *tiled_scratch(tiled_loader *loader, size_t count, size_t size) {
    return allocate(loader, &loader->scratch, count, size);
}

static const char *copy(tiled_loader *loader, tiled_block **blocks, const char *text,
                        size_t length) {
    char *room = length ? allocate(loader, blocks, length + 1, 1) : NULL;
    return room ? memcpy(room, text, length) : "";
}

const char *tiled_keep_text(tiled_loader *loader, const char *text) {
    return copy(loader, &loader->kept, text, strlen(text));
}

const char *tiled_scratch_text(tiled_loader *loader, const char *text, size_t length) {
    return copy(loader, &loader->scratch, text, length);
}

void tiled_release(tiled_block *blocks) {
    while (blocks) {
        tiled_block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}
