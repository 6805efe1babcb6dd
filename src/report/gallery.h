/* What report.html needs beyond results.json: the levels' pictures, and the options that would run
 * a check again. A shard leaves these in a file of its own, for `merge`. */
#pragma once

#include "base/table.h"
#include "result/result.h"

#define GALLERY_FILE "pictures.json"

typedef struct gallery_picture {
    json_t *json; /* from report/picture/picture.h */
    size_t size;  /* as text */
    bool shows_finding;
    int number; /* in the page, or -1 */
} gallery_picture;

/* Empty when zeroed. */
typedef struct gallery {
    char *options; /* shell words, each after a space: the target, --set and so on; or NULL */
    LIST(gallery_picture) pictures;
    table by_result; /* a result's address -> its picture */
    size_t held[2];  /* bytes, by `shows_finding` */
} gallery;

/* Takes `picture`, which is JSON text or NULL. `shown` must then live as long as the gallery. */
void gallery_add(gallery *self, char *picture, const results *shown);

/* Numbers the pictures that fit in a page, findings first, and returns them in a new array. */
json_t *gallery_select(gallery *self, const results *all);

/* After that: the number of a result's picture, or -1. */
int gallery_number(const gallery *self, const struct result *result);

/* The content of GALLERY_FILE, as a new reference. */
json_t *gallery_to_json(gallery *self, const results *all);

/* Adds what a shard left in `folder` for its results. A missing or damaged file adds nothing. */
void gallery_read(gallery *self, const char *folder, const results *all);

void gallery_free(gallery *self);
