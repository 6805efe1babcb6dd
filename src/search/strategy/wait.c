/* Time is hidden state: a ferry comes, a door opens, and the view of a waiting player stands still.
 * This strategy waits on each ledge, and sets off from there again and again while it does. */
#include "base/number.h"
#include "search/core/rollout.h"
#include "search/strategy/strategy.h"

/* Tuning. The ferries of `test_search_obstacles` hold it in place. */
enum {
    PASSES = 5,
    EDGE_TILES = 2,  /* it waits on this many at each end of a ledge, where a ferry would call */
    INLAND_EVERY = 4 /* and on one in this many of the rest */
};

/* The very ends of the ledges come first. Short waits come before long ones, as they are cheap. */
static const struct {
    double share_of_longest;
    bool ends_only;
} passes[PASSES] = {{0.08, true}, {1, true}, {0.08, false}, {0.33, false}, {1, false}};

static const double seconds_between_rollouts = 0.3, patience_seconds = 0.5;

typedef struct waiter {
    size_t next_elite[PASSES];
    table done;
    table tiles, full_tiles; /* that were waited on; for the longest wait */
} waiter;

static bool is_worth_waiting_at(const struct archive *archive, const cell *candidate,
                                bool ends_only) {
    int64_t reach = ends_only ? 1 : EDGE_TILES;
    for (int64_t step = -reach; step <= reach; step++) {
        address beside = candidate->address;
        beside.column += step;
        uint32_t number = archive_tile_at(archive, &beside);
        if (number == ARCHIVE_NONE || !archive->tiles.items[number].ground) return true;
    }
    return !ends_only && candidate->address.column % INLAND_EVERY == 0;
}

void wait_on_ledge(struct explorer *explorer, const checkpoint *ledge, uint32_t ticks) {
    struct stepper *stepper = &explorer->stepper;
    uint32_t interval = stepper_ticks_in(stepper, seconds_between_rollouts);
    uint32_t patience = stepper_ticks_in(stepper, patience_seconds);
    explorer_restore(explorer, ledge);
    uint64_t identity = target_identity(stepper->target);
    for (uint32_t waited = 0; waited < ticks; waited += interval) {
        if (!rollout_idle(explorer, interval / 2 + 1 + rng_below(&stepper->random, interval)))
            return;
        uint64_t before = identity;
        identity = target_identity(stepper->target);
        if (identity == before) return; /* nothing moves while the player does not */
        explorer_remap(explorer);
        checkpoint here = stepper_save(stepper);
        rollout(explorer, rng_next(&stepper->random), patience);
        explorer_restore(explorer, &here);
        stepper_release(stepper, &here);
    }
}

static turn take_turn(struct explorer *explorer, void *memory) {
    waiter *work = memory;
    const struct archive *archive = &explorer->archive;
    for (unsigned pass = 0; pass < PASSES; pass++) {
        while (work->next_elite[pass] < archive->elites.count) {
            const elite *candidate = &archive->elites.items[work->next_elite[pass]++];
            const cell *in = &archive->cells.items[candidate->cell];
            seed_class class = explorer_seed_class(explorer, candidate);
            const pose *at = &candidate->at.pose;
            if (!at->grounded || class == SEED_NOT ||
                !is_worth_waiting_at(archive, in, passes[pass].ends_only))
                continue;
            /* A state in motion may slide off the edge, so one at rest gets a turn of its own. */
            uint64_t key = hash_add(hash_add(in->tile, pose_mode(at)),
                                    (class == SEED_RICH ? 2u + at->flags * 2u : 0) + (at->dx == 0));
            double share = passes[pass].share_of_longest;
            if ((share == 1 && at->dx != 0) || !table_add(&work->done, hash_add_double(key, share)))
                continue;
            table_add(&work->tiles, hash_add(0, in->tile));
            if (share == 1) table_add(&work->full_tiles, hash_add(0, in->tile));
            wait_on_ledge(explorer, &candidate->at,
                          (uint32_t)(share * explorer->stepper.longest_wait));
            return TURN_WORKED;
        }
    }
    return TURN_IDLE;
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    (void)unit;
    const waiter *work = memory;
    return string_format("waiting: up to %s s on a ledge or in a cutscene (wait_seconds); that "
                         "long at %zu of the %zu places tried",
                         number_exact(explorer->stepper.options.wait_seconds).digits,
                         work->full_tiles.count, work->tiles.count);
}

static void close_work(struct explorer *explorer, void *memory) {
    (void)explorer;
    waiter *work = memory;
    table_free(&work->done);
    table_free(&work->tiles);
    table_free(&work->full_tiles);
}

static void restart(struct explorer *explorer, void *memory) {
    (void)explorer;
    waiter *work = memory;
    table_free(&work->done);
    for (unsigned pass = 0; pass < PASSES; pass++) work->next_elite[pass] = 0;
}

const strategy wait_strategy = {sizeof(waiter), take_turn, NULL, describe, close_work, restart};
