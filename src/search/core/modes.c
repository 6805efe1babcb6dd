#include "search/core/modes.h"

#include "base/hash.h"

/* A way back over more changes than this is a fresh start, as after a death. */
enum { MOST_UNDONE = 3 };

static void undo_if_ancestor(mode_ranks *known, uint32_t from, uint32_t to) {
    ranked_mode *all = known->all.items;
    uint32_t at = from;
    for (int changes = 0; changes < MOST_UNDONE && at != to && at != MODE_NONE; changes++)
        at = all[at].parent;
    if (at != to || all[from].rank == all[to].rank) return;
    for (at = from; at != to; at = all[at].parent) all[at].undone = true;
    for (size_t i = to + 1; i < known->all.count; i++)
        if (all[i].parent != MODE_NONE) all[i].rank = all[all[i].parent].rank + !all[i].undone;
}

uint32_t modes_enter(mode_ranks *known, uint32_t from, uint64_t mode) {
    bool added;
    uint32_t *number = table_put(&known->numbers, hash_add(0, mode), &added);
    if (added) {
        *number = (uint32_t)known->all.count;
        uint32_t rank = from == MODE_NONE ? 0 : modes_rank(known, from) + 1;
        LIST_PUSH(&known->all, ((ranked_mode){from, rank, false}));
    } else if (from != MODE_NONE && from != *number) {
        undo_if_ancestor(known, from, *number);
    }
    return *number;
}

size_t modes_bytes(const mode_ranks *known) {
    return LIST_BYTES(&known->all) + table_bytes(&known->numbers);
}

void modes_free(mode_ranks *known) {
    LIST_FREE(&known->all);
    table_free(&known->numbers);
}
