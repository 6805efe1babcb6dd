/* The seeds of --seeds and of `seeds` under [check]: numbers and ranges, as "1..30, 77". */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* Of seeds times levels, in one run. */
enum { SEEDS_MOST = 100000 };

/* Ascending, with none twice. Empty when zeroed. */
typedef LIST(uint64_t) seed_list;

/* Adds N or LOW..HIGH, or several of those with commas between them. */
bool seeds_parse(seed_list *list, const char *typed, struct error *error);

/* As they could be typed: "1..30, 77". Past `most` numbers or ranges, it says how many more seeds
 * there are. For free(). */
char *seeds_describe(const seed_list *list, size_t most);
