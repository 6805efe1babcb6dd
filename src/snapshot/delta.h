/* Memory as its differences from an earlier copy. Most of a game's state never changes, so this is
 * how snapshots stay small.
 *
 * A delta is a list of words. For each block that differs it holds the block's number, a bitmap of
 * the words that differ, and then those words. Equal memory gives an equal delta. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

enum { DELTA_BLOCK_WORDS = 64 };

typedef LIST(uint64_t) word_list;

/* Words that stand for some memory, and that are somebody else's to free. */
typedef struct packed {
    const uint64_t *words;
    size_t count;
} packed;

/* Appends the delta of `count` words, numbering their blocks from `first_block`. */
void delta_encode(const uint64_t *live, const uint64_t *base, size_t count, uint64_t first_block,
                  word_list *out);

/* Writes the words of one block into `block`, which holds the base, and returns the next block's
 * entry. `entry[0]` says which block that is. */
const uint64_t *delta_apply_block(const uint64_t *entry, uint64_t *block);

/* A word of the state that differs from the level's start. */
typedef struct state_change {
    uint32_t word;
    uint64_t flipped; /* the bits that differ */
} state_change;

typedef LIST(state_change) state_changes;

/* Replaces `out` with the words in which two states differ, given the changes of each. */
void state_changes_between(const state_changes *first, const state_changes *second,
                           state_changes *out);
