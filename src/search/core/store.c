#include "search/core/store.h"

#include <string.h>

#include "base/hash.h"
#include "base/table.h"

enum {
    BLOCK_OVERHEAD = 16,    /* what malloc adds to a block, near enough */
    LEAST_GAIN_DIVISOR = 16 /* an eviction that frees less than this share is the last */
};

/* A lazy save trades a snapshot for a replay that may never be needed. Ticks are what budgets
 * count, so that is done only where a save takes this long, and for a replay of at most so many
 * saves. */
static const double slow_save_ns = 50e3, most_replay_saves = 4;

/* Most states that are restored at all are restored once or twice. So, as in ski rental, one gets
 * its snapshot only when its replays have cost as much as this many saves. */
static const double rented_saves = 2;

struct lineage {
    stored_state *ancestor; /* shared, and fewer ticks from the level's start */
    size_t count;
    input_run runs[];
};

/* A state with its links in the list of all states. */
typedef struct entry {
    stored_state state;
    struct entry *older, *newer;
} entry;

typedef LIST(stored_state *) state_list;

static struct {
    entry *newest;
    size_t bytes, limit;
    uint64_t uses;
    bool full; /* eviction has stopped paying */

    /* Where saves are slow: the state last saved or restored. */
    stored_state *last;
} store = {.limit = SIZE_MAX};

size_t store_bytes(const struct target *target) {
    return store.bytes + target_memory(target);
}

static size_t lineage_bytes(size_t runs) {
    return sizeof(struct lineage) + runs * sizeof(input_run) + BLOCK_OVERHEAD;
}

static inputs inputs_of(struct lineage *lineage) {
    return (inputs){lineage->runs, lineage->count, lineage->count};
}

static int by_last_use(const void *a, const void *b) {
    const stored_state *first = *(stored_state *const *)a, *second = *(stored_state *const *)b;
    return (first->last_used > second->last_used) - (first->last_used < second->last_used);
}

static int by_depth(const void *a, const void *b) {
    const stored_state *first = *(stored_state *const *)a, *second = *(stored_state *const *)b;
    if (first->depth == second->depth) return by_last_use(a, b);
    return first->depth > second->depth ? 1 : -1;
}

/* Replaces `out` with a hash for each run, of its buttons and of all the runs before it. */
static void hash_runs(const inputs *route, word_list *out) {
    out->count = 0;
    uint64_t before = 0;
    for (size_t i = 0; i < route->count; i++) {
        uint64_t hash = hash_add(before, route->items[i].held);
        LIST_PUSH(out, hash);
        before = hash_add(hash, route->items[i].ticks);
    }
}

/* The value in `known` of the longest proper prefix of `route` that has one, or NULL. A prefix's
 * key is its last run's hash with that run's ticks added, and 0 stands for the empty one's hash. */
static const uint32_t *longest_prefix(const table *known, const inputs *route,
                                      const word_list *hashes) {
    for (size_t i = route->count; i--;) {
        for (uint32_t ticks = route->items[i].ticks - (i + 1 == route->count); ticks; ticks--) {
            const uint32_t *found = table_find(known, hash_add(hashes->items[i], ticks));
            if (found) return found;
        }
    }
    return route->count ? table_find(known, hash_add(0, 0)) : NULL;
}

static struct lineage *lineage_new(stored_state *ancestor, const inputs *own) {
    struct lineage *lineage = memory_new(1, lineage_bytes(own->count) - BLOCK_OVERHEAD);
    lineage->ancestor = ancestor;
    lineage->count = own->count;
    memcpy(lineage->runs, own->items, own->count * sizeof(input_run));
    store.bytes += lineage_bytes(own->count);
    ancestor->users++;
    return lineage;
}

/* Returns the ancestor, which is for the caller to release. */
static stored_state *lineage_free(struct lineage *lineage) {
    stored_state *ancestor = lineage->ancestor;
    store.bytes -= lineage_bytes(lineage->count);
    free(lineage);
    return ancestor;
}

/* An evicted ancestor that nothing else uses is folded into its descendant's inputs. */
static void skip_unused_ancestors(struct target *target, stored_state *state) {
    while (state->lineage) {
        stored_state *parent = state->lineage->ancestor;
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): each lineage holds a share of its ancestor */
        if (parent->users > 1 || parent->snapshot) return;
        inputs both = {0}, first = inputs_of(parent->lineage), second = inputs_of(state->lineage);
        inputs_copy(&both, &first);
        inputs_add_slice(&both, &second, 0, UINT64_MAX);
        lineage_free(state->lineage);
        state->lineage = lineage_new(parent->lineage->ancestor, &both);
        store_release(target, parent);
        LIST_FREE(&both);
    }
}

/* Ancestors are found only here, by comparing inputs, so a search that fits pays nothing for them.
 * A state with no ancestor, such as a search's start, is never evicted. */
static void evict_half(struct target *target) {
    state_list resident = {0};
    for (entry *each = store.newest; each; each = each->older)
        if (each->state.snapshot) LIST_PUSH(&resident, &each->state);
    if (!resident.count) return;
    qsort(resident.items, resident.count, sizeof(stored_state *), by_last_use);
    uint64_t median_use = resident.items[resident.count / 2]->last_used;
    qsort(resident.items, resident.count, sizeof(stored_state *), by_depth);

    table known = {0}; /* the inputs to a state -> its index in `resident` */
    inputs route = {0}, own = {0};
    word_list hashes = {0};
    for (uint32_t i = 0; i < resident.count; i++) {
        stored_state *state = resident.items[i];
        store_inputs(target, state, &route);
        hash_runs(&route, &hashes);
        bool stale = state->last_used < median_use;
        if (stale && !state->lineage) {
            const uint32_t *ancestor = longest_prefix(&known, &route, &hashes);
            if (ancestor) {
                own.count = 0;
                inputs_add_slice(&own, &route, resident.items[*ancestor]->depth, UINT64_MAX);
                state->lineage = lineage_new(resident.items[*ancestor], &own);
            }
        }
        if (stale && state->lineage) {
            target_release(target, state->snapshot);
            state->snapshot = NULL;
        }
        uint64_t key =
            route.count ? hash_add(LIST_LAST(&hashes), LIST_LAST(&route).ticks) : hash_add(0, 0);
        *table_put(&known, key, NULL) = i;
    }
    for (entry *each = store.newest; each; each = each->older)
        skip_unused_ancestors(target, &each->state);
    LIST_FREE(&hashes);
    LIST_FREE(&route);
    LIST_FREE(&own);
    table_free(&known);
    LIST_FREE(&resident);
}

static void keep_within_limit(struct target *target) {
    for (size_t before; !store.full && (before = store_bytes(target)) > store.limit;) {
        evict_half(target);
        store.full = store_bytes(target) > before - before / LEAST_GAIN_DIVISOR;
    }
}

bool store_limit(struct target *target, size_t bytes) {
    store.limit = bytes;
    keep_within_limit(target);
    bool fits = !store.full;
    store.full = false;
    return fits;
}

/* `state` is the present one. */
static void note_last(struct target *target, stored_state *state) {
    if (target_traits(target)->costs.save >= slow_save_ns) store.last = state;
}

static stored_state *add_state(struct target *target, snapshot *saved, struct lineage *lineage) {
    entry *added = malloc(sizeof *added);
    if (!added) memory_exhausted();
    *added = (entry){.state = {.snapshot = saved,
                               .lineage = lineage,
                               .last_used = ++store.uses,
                               .depth = target_depth(target),
                               .users = 1},
                     .older = store.newest};
    if (store.newest) store.newest->newer = added;
    store.newest = added;
    store.bytes += sizeof *added + BLOCK_OVERHEAD;
    keep_within_limit(target);
    return &added->state;
}

stored_state *store_save(struct target *target) {
    stored_state *state = add_state(target, target_save(target), NULL);
    note_last(target, state);
    return state;
}

stored_state *store_save_lazily(struct target *target) {
    stored_state *last = store.last;
    if (!last || !last->snapshot || target_depth(target) <= last->depth) return store_save(target);
    const target_costs *costs = &target_traits(target)->costs;
    if ((target_depth(target) - last->depth) * costs->tick > most_replay_saves * costs->save)
        return store_save(target);
    /* The target may have been restored without the store, so the inputs must show the descent. */
    inputs own = {0};
    bool descends = target_inputs_since(target, last->snapshot, &own);
    stored_state *state =
        descends ? add_state(target, NULL, lineage_new(last, &own)) : store_save(target);
    if (descends) state->replay_left = (uint32_t)(rented_saves * costs->save / costs->tick);
    LIST_FREE(&own);
    return state;
}

void store_release(struct target *target, stored_state *state) {
    while (state && !--state->users) {
        entry *gone = (entry *)state;
        if (store.last == state) store.last = NULL;
        if (gone->older) gone->older->newer = gone->newer;
        *(gone->newer ? &gone->newer->older : &store.newest) = gone->older;
        store.bytes -= sizeof *gone + BLOCK_OVERHEAD;
        target_release(target, state->snapshot);
        state = state->lineage ? lineage_free(state->lineage) : NULL;
        free(gone);
    }
}

/* Returns the nearest snapshot at or before `state`, and lists the states after it, last first. */
static const snapshot *nearest_snapshot(stored_state *state, state_list *chain) {
    for (; !state->snapshot; state = state->lineage->ancestor) LIST_PUSH(chain, state);
    return state->snapshot;
}

void store_inputs(struct target *target, stored_state *state, inputs *out) {
    state_list chain = {0};
    snapshot_inputs(target, nearest_snapshot(state, &chain), out);
    for (size_t i = chain.count; i--;) {
        inputs own = inputs_of(chain.items[i]->lineage);
        inputs_add_slice(out, &own, 0, UINT64_MAX);
    }
    LIST_FREE(&chain);
}

bool store_restore(struct target *target, stored_state *state, uint64_t most_ticks) {
    state->last_used = ++store.uses;
    state_list chain = {0};
    target_restore(target, nearest_snapshot(state, &chain));
    if (!chain.count) {
        note_last(target, state);
        return true;
    }
    LIST_LAST(&chain)->lineage->ancestor->last_used = ++store.uses;
    uint32_t ticks = state->depth - target_depth(target);
    bool affordable = ticks <= most_ticks;
    bool stays_lazy = chain.count == 1 && ticks < state->replay_left;
    if (affordable) state->replay_left = stays_lazy ? state->replay_left - ticks : 0;
    for (size_t i = chain.count; affordable && i--;) {
        stored_state *next = chain.items[i];
        inputs own = inputs_of(next->lineage);
        for (input_cursor at = inputs_begin(&own); inputs_next(&at);) target_step(target, at.held);
        /* The state halfway is kept too, which halves the next replay to a neighbor. */
        if (store.full || stays_lazy || (i && i != chain.count / 2)) continue;
        next->snapshot = target_save(target);
        next->last_used = ++store.uses;
    }
    LIST_FREE(&chain);
    if (affordable) note_last(target, stays_lazy ? state->lineage->ancestor : state);
    keep_within_limit(target);
    return affordable;
}
