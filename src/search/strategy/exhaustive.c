/* Every input on every tick from every state, breadth first, merging only states whose identities
 * are equal. If that ends, it is a proof. It can end only in a small space, so it gives up when
 * its share of the budget will not do, and at once in a game whose state counts the ticks. */
#include <string.h>

#include "base/number.h"
#include "run/budget.h"
#include "search/strategy/strategy.h"

/* Tuning. `test_search_agreement` needs a proof for each of its levels. */
enum {
    BUDGET_DIVISOR = 24,       /* a proof may take this share of the budget, or if that is more: */
    LEAST_ALLOWANCE = 4000000, /* ticks */
    FAIR_TRIAL = 1000000,      /* ticks before its size is judged */
    IDLE_WAITS = 4,            /* of the longest wait, for standing still to repeat a state */
    STEPS_A_TURN = 64,
    VISITED_PARTS = 16
};

/* At the declared costs. A longer cycle would have more states than a proof can afford. */
static const double idle_seconds = 0.1;

/* The visited set costs 11 to 16 bytes for each identity. It is kept in parts that grow one at a
 * time, so there are never two copies of the whole. */
typedef struct visited_part {
    uint64_t *keys;
    size_t count, capacity;
} visited_part;

typedef LIST(checkpoint) checkpoints;

typedef enum progress { NOT_BEGUN, UNDER_WAY, NEVER_REPEATS, TOO_LARGE, CLOSED } progress;

typedef struct breadth_first {
    progress progress;
    visited_part seen[VISITED_PARTS];
    table tiles; /* of the archive, that those states are in */
    checkpoints frontier, next_frontier;
    size_t next, states;
    uint64_t ticks;
    bool counted_time; /* when the proof began */
} breadth_first;

/* The slot that holds `key`, or the empty one where it belongs. */
static uint64_t *probe(const visited_part *part, uint64_t key) {
    size_t at = (key >> 32) * part->capacity >> 32;
    while (part->keys[at] && part->keys[at] != key) at = at + 1 < part->capacity ? at + 1 : 0;
    return &part->keys[at];
}

/* Adds `key`, and says whether it is new. */
static bool visit(breadth_first *work, uint64_t key) {
    if (!key) key = UINT64_MAX; /* zero marks an empty slot */
    visited_part *part = &work->seen[key % VISITED_PARTS];
    if (part->count * 4 >= part->capacity * 3) {
        visited_part old = *part;
        part->capacity = old.capacity ? old.capacity + old.capacity / 2 : 16;
        part->keys = memory_new(part->capacity, sizeof *part->keys);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.keys[i]) *probe(part, old.keys[i]) = old.keys[i];
        free(old.keys);
    }
    uint64_t *slot = probe(part, key);
    if (*slot) return false;
    *slot = key;
    part->count++;
    return true;
}

static void close_work(struct explorer *explorer, void *memory) {
    breadth_first *work = memory;
    for (size_t i = 0; i < work->frontier.count; i++)
        stepper_release(&explorer->stepper, &work->frontier.items[i]);
    for (size_t i = 0; i < work->next_frontier.count; i++)
        stepper_release(&explorer->stepper, &work->next_frontier.items[i]);
    LIST_FREE(&work->frontier);
    LIST_FREE(&work->next_frontier);
    for (size_t i = 0; i < VISITED_PARTS; i++) free(work->seen[i].keys);
    memset(work->seen, 0, sizeof work->seen);
    table_free(&work->tiles);
}

bool exhaustive_abandon(struct explorer *explorer, void *memory) {
    breadth_first *work = memory;
    if (work->progress != UNDER_WAY) return false;
    work->progress = TOO_LARGE;
    close_work(explorer, work);
    return true;
}

/* Whether doing nothing leads to an end, or back to an earlier state. */
static bool idling_closes(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    table seen = {0};
    explorer_restore(explorer, &stepper->start);
    uint64_t left = budget_count(idle_seconds, target_traits(stepper->target)->costs.tick);
    if (left > (uint64_t)IDLE_WAITS * stepper->longest_wait)
        left = (uint64_t)IDLE_WAITS * stepper->longest_wait;
    while (left && table_add(&seen, target_identity(stepper->target)) &&
           stepper_step(stepper, stepper->options.masks[0]))
        left--;
    table_free(&seen);
    return left > 0;
}

static uint8_t marks_of(const struct stepper *stepper) {
    if (stepper->view->status == FH_WON) return MARK_WON;
    if (stepper->view->status == FH_DEAD || stepper->now.dead)
        return MARK_DEAD | (stepper->life->crashed ? MARK_CRASHED : 0);
    return MARK_ALIVE | (stepper->now.grounded ? MARK_GROUNDED : 0);
}

static void add_edge(struct explorer *explorer, bool playing) {
    state_graph *graph = explorer->graph;
    uint32_t to = GRAPH_END;
    if (playing) {
        bool added;
        uint32_t *number =
            table_put(&graph->numbers, target_identity(explorer->stepper.target), &added);
        if (added) *number = (uint32_t)graph->numbers.count - 1;
        to = *number;
    }
    LIST_PUSH(&graph->edges, to);
    LIST_PUSH(&graph->marks, marks_of(&explorer->stepper));
}

static void add_if_new(struct explorer *explorer, breadth_first *work) {
    /* A game's key may leave out what a goal has marked. A graph has one state for both. */
    bool marked = explorer->stepper.now.tainted && !explorer->graph;
    if (!visit(work, target_identity(explorer->stepper.target) + marked)) return;
    if (work->states && explorer_note(explorer) == STEP_MAPPED)
        table_add(&work->tiles, hash_add(0, explorer_tile(explorer)));
    LIST_PUSH(&work->next_frontier, stepper_save(&explorer->stepper));
    work->states++;
}

static void expand_next(struct explorer *explorer, breadth_first *work) {
    struct stepper *stepper = &explorer->stepper;
    checkpoint *from = &work->frontier.items[work->next++];
    for (size_t i = 0; i < stepper->options.mask_count; i++) {
        explorer_restore(explorer, from);
        bool playing = stepper_step(stepper, stepper->options.masks[i]);
        if (explorer->graph) add_edge(explorer, playing);
        if (playing) add_if_new(explorer, work);
    }
    work->ticks += stepper->options.mask_count;
    stepper_release(stepper, from);
}

/* A proof must cover every tile that the other strategies have found, so what the tiles so far have
 * cost shows early when the rest cannot be afforded. */
bool exhaustive_is_promising(const struct explorer *explorer, const void *memory, uint64_t ticks) {
    const breadth_first *work = memory;
    double covered = (double)work->tiles.count / (double)explorer->archive.tiles.count;
    return work->progress == UNDER_WAY && (double)work->ticks <= (double)ticks * covered * covered;
}

static bool is_too_large(const struct explorer *explorer, const breadth_first *work) {
    uint64_t share = explorer->stepper.options.budget / BUDGET_DIVISOR;
    return work->ticks >= FAIR_TRIAL &&
           !exhaustive_is_promising(explorer, work,
                                    share > LEAST_ALLOWANCE ? share : LEAST_ALLOWANCE);
}

static void advance(struct explorer *explorer, breadth_first *work) {
    if (target_counts_time(explorer->stepper.target) != work->counted_time) {
        /* The game has begun to read its clock, so states that were merged may differ. */
        work->progress = NEVER_REPEATS;
        close_work(explorer, work);
    } else if (is_too_large(explorer, work)) {
        exhaustive_abandon(explorer, work);
    } else if (work->next < work->frontier.count) {
        expand_next(explorer, work);
    } else if (work->next_frontier.count) {
        checkpoints done = work->frontier;
        work->frontier = work->next_frontier;
        work->next_frontier = done;
        work->next = work->next_frontier.count = 0;
    } else {
        work->progress = CLOSED;
    }
}

static turn take_turn(struct explorer *explorer, void *memory) {
    breadth_first *work = memory;
    if (work->progress == NOT_BEGUN) {
        work->counted_time = target_counts_time(explorer->stepper.target);
        work->progress = idling_closes(explorer) ? UNDER_WAY : NEVER_REPEATS;
        explorer_restore(explorer, &explorer->stepper.start);
        if (explorer->graph)
            table_add(&explorer->graph->numbers, target_identity(explorer->stepper.target));
        add_if_new(explorer, work);
    }
    if (work->progress != UNDER_WAY) return TURN_IDLE;
    for (int i = 0; i < STEPS_A_TURN && work->progress == UNDER_WAY && !explorer->stepper.halt; i++)
        advance(explorer, work);
    return work->progress == CLOSED ? TURN_EXHAUSTED : TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const breadth_first *work = memory;
    size_t total = LIST_BYTES(&work->frontier) + LIST_BYTES(&work->next_frontier);
    for (size_t i = 0; i < VISITED_PARTS; i++) total += work->seen[i].capacity * sizeof(uint64_t);
    return total;
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    (void)unit;
    const breadth_first *work = memory;
    const char *told_by =
        target_traits(explorer->stepper.target)->has_key ? "fh_game.key" : "their bytes";
    number_text states = number_brief(work->states);
    if (work->progress == NOT_BEGUN) return NULL;
    if (work->progress == CLOSED)
        return string_format("proof: all %s states were visited, told apart by a 64-bit hash of %s",
                             states.digits, told_by);
    if (work->progress == NEVER_REPEATS)
        return string_format("no proof: by %s, no two ticks of standing still are the same state",
                             told_by);
    return string_format("no proof: there are more than %s states", states.digits);
}

const strategy exhaustive_strategy = {
    sizeof(breadth_first), take_turn, bytes, describe, close_work, NULL};
