/* How far along each `view.mode` is. A mode is only a hash, so that is told by how modes follow one
 * another: its rank is the number of changes that led to it, leaving out those that have been seen
 * to be undone. Each coin raises the rank, whether the mode holds their count or their set, and a
 * dash or a switch does not. */
#pragma once

#include "base/memory.h"
#include "base/table.h"

#define MODE_NONE UINT32_MAX

typedef struct ranked_mode {
    uint32_t parent; /* the mode that it first followed, or MODE_NONE */
    uint32_t rank;
    bool undone; /* the change from its parent */
} ranked_mode;

/* Empty when zeroed. */
typedef struct mode_ranks {
    LIST(ranked_mode) all;
    table numbers;
} mode_ranks;

/* The number of `mode`, which has just followed the one numbered `from`, if that is not MODE_NONE.
 */
uint32_t modes_enter(mode_ranks *known, uint32_t from, uint64_t mode);

static inline uint32_t modes_rank(const mode_ranks *known, uint32_t number) {
    return known->all.items[number].rank;
}

size_t modes_bytes(const mode_ranks *known);
void modes_free(mode_ranks *known);
