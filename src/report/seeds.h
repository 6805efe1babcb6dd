/* What a run over many seeds adds up to. Everything here comes from the results, so merged shards
 * give the same.
 *
 * A generator that is wrong is often wrong in the same way on hundreds of seeds. So of the results
 * that say the same of one level, people are told the first, with the seeds of the rest. */
#pragma once

#include "base/table.h"
#include "project/seeds.h"
#include "report/terminal.h"

/* How many different findings of one check and level are printed, and how many get a picture. */
enum { SEEDS_TOLD = 20, SEEDS_PICTURED = 4 };

/* For choosing what to show while results still come. Empty when zeroed. */
typedef struct seed_filter {
    table told, counts;
} seed_filter;

/* Whether the result has no seed; or says something new, and fewer than `most` of its level, check
 * and outcome have. Only seed_filter_take counts it as told. */
bool seed_filter_wants(const seed_filter *self, const struct result *result, size_t most);
bool seed_filter_take(seed_filter *self, const struct result *result, size_t most);
void seed_filter_free(seed_filter *self);

/* The results, less those that repeat an earlier one on another seed. It borrows them. */
typedef struct seed_digest {
    results firsts;
    LIST(seed_list) seeds; /* for each, all that gave it; empty if it has no seed */
} seed_digest;

seed_digest seed_digest_of(const results *all);
void seed_digest_free(seed_digest *self);

/* "the same on seeds 9, 12", for free(); or NULL if that first result is not repeated. */
char *seed_digest_others(const seed_digest *self, size_t which);

/* The `seeds` of results.json, as a new reference: a row for each check of each level. NULL if no
 * result has a seed. */
json_t *seeds_tally(const results *all);

/* Those rows in words, for string_list_free. A line that lists bad seeds is indented. */
string_list seeds_lines(const json_t *rows);

/* Prints the rows, and which seeds have the same finding. `all` may be NULL, to leave that out. */
void seeds_print(const json_t *rows, const results *all, terminal *screen);
