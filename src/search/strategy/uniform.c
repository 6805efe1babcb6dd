/* Gives all ground a few rollouts, the newest first, and by turns with that, the least visited
 * more. Go-Explore favors what lies farthest along, so by itself it is slow to find a way that
 * branches off long before, or to carry a key back. */
#include "base/number.h"
#include "search/core/rollout.h"
#include "search/strategy/strategy.h"

/* Tuning. Judge a change by `test_regressed`. */
enum {
    FIRST_ROLLOUTS = 4, /* from each cell */
    MOST_ROLLOUTS = 64, /* for each cell, on average */
    TOURNAMENT = 16     /* cells drawn, of which the least visited has a later rollout */
};

static const double patience_seconds = 0.6;

typedef LIST(uint32_t) elite_list;

typedef struct rounds {
    size_t seen;                    /* elites */
    table cells;                    /* that one has been taken from */
    elite_list all;                 /* those taken */
    elite_list due[FIRST_ROLLOUTS]; /* by the rollouts that they have had */
    uint64_t rollouts;
} rounds;

bool uniform_is_due(const void *work) {
    for (size_t had = 0; had < FIRST_ROLLOUTS; had++)
        if (((const rounds *)work)->due[had].count) return true;
    return false;
}

static const elite *next_due(struct explorer *explorer, rounds *work) {
    for (size_t had = 0; had < FIRST_ROLLOUTS; had++) {
        while (work->due[had].count) {
            uint32_t number = work->due[had].items[--work->due[had].count];
            const elite *from = &explorer->archive.elites.items[number];
            if (explorer_seed_class(explorer, from) == SEED_NOT) continue;
            if (had + 1 < FIRST_ROLLOUTS) LIST_PUSH(&work->due[had + 1], number);
            return from;
        }
    }
    return NULL;
}

static const elite *least_visited(struct explorer *explorer, const rounds *work) {
    const struct archive *archive = &explorer->archive;
    const elite *best = NULL;
    for (int i = 0; i < TOURNAMENT && work->rollouts < MOST_ROLLOUTS * work->all.count; i++) {
        uint32_t drawn = rng_below(&explorer->stepper.random, (uint32_t)work->all.count);
        const elite *other = &archive->elites.items[work->all.items[drawn]];
        if (!best ||
            archive->cells.items[other->cell].visits < archive->cells.items[best->cell].visits)
            best = other;
    }
    return best;
}

static turn take_turn(struct explorer *explorer, void *memory) {
    rounds *work = memory;
    struct stepper *stepper = &explorer->stepper;
    for (; work->seen < explorer->archive.elites.count; work->seen++) {
        const elite *found = &explorer->archive.elites.items[work->seen];
        if (!found->at.pose.grounded || !table_add(&work->cells, hash_add(0, found->cell)))
            continue;
        LIST_PUSH(&work->due[0], (uint32_t)work->seen);
        if (!explorer->archive.cells.items[found->cell].duplicate)
            LIST_PUSH(&work->all, (uint32_t)work->seen);
    }
    const elite *from = work->rollouts % 2 ? least_visited(explorer, work) : NULL;
    if (!from) from = next_due(explorer, work);
    if (!from) from = least_visited(explorer, work);
    if (!from) return TURN_IDLE;
    work->rollouts++;
    explorer_restore(explorer, &from->at);
    rollout(explorer, rng_next(&stepper->random), stepper_ticks_in(stepper, patience_seconds));
    return TURN_WORKED;
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    (void)explorer, (void)unit;
    const rounds *work = memory;
    if (!work->rollouts) return NULL;
    return string_format("other ways: %s more rollouts, spread over all the ground reached",
                         number_brief(work->rollouts).digits);
}

static void close_work(struct explorer *explorer, void *memory) {
    (void)explorer;
    rounds *work = memory;
    table_free(&work->cells);
    LIST_FREE(&work->all);
    for (size_t had = 0; had < FIRST_ROLLOUTS; had++) LIST_FREE(&work->due[had]);
}

const strategy uniform_strategy = {sizeof(rounds), take_turn, NULL, describe, close_work, NULL};
