/* Time is hidden state: a ferry comes, a door opens, and the view of a waiting player stands still.
 * This rung waits on each ledge, and sets off from there again and again while it does. */
#include "base/number.h"
#include "search/rollout.h"
#include "search/rung.h"

enum { PASSES = 3 };

/* Each pass waits longer than the last, so that a short wait is found cheaply. */
static const double share_of_longest[PASSES] = {0.08, 0.33, 1};

typedef struct waiter {
    size_t next_cell[PASSES];
    table done[PASSES];
} waiter;

static bool has_ground(const atlas *map, address where, int64_t step) {
    where.column += step;
    uint32_t number = atlas_spot_at(map, &where);
    return number != ATLAS_NONE && map->spots.items[number].ground;
}

/* The last two places of a ledge, where a ferry would call, and every fourth of the rest. */
static bool is_worth_waiting_at(const atlas *map, const place *candidate) {
    for (int64_t step = -2; step <= 2; step++)
        if (!has_ground(map, candidate->address, step)) return true;
    return candidate->address.column % 4 == 0;
}

static void wait_from(survey *land, const mark *ledge, uint32_t ticks) {
    walker *walk = &land->walk;
    uint32_t interval = walker_ticks_in(walk, 0.3), patience = walker_ticks_in(walk, 0.5);
    survey_return(land, ledge);
    uint64_t identity = host_identity(walk->host);
    for (uint32_t waited = 0; waited < ticks; waited += interval) {
        if (!rollout_idle(land, interval / 2 + 1 + rng_below(&walk->random, interval))) return;
        uint64_t before = identity;
        identity = host_identity(walk->host);
        if (identity == before) return; /* nothing moves while the player does not */
        survey_remap(land);
        mark here = walker_mark(walk);
        rollout(land, rng_next(&walk->random), patience);
        survey_return(land, &here);
        walker_release(walk, &here);
    }
}

static bool wait_at_next(survey *land, waiter *work, unsigned pass) {
    const atlas *map = &land->map;
    while (work->next_cell[pass] < map->cells.count) {
        const cell *candidate = &map->cells.items[work->next_cell[pass]++];
        const place *in = &map->places.items[candidate->place];
        seed_class class = survey_seed_class(land, candidate);
        const pose *at = &candidate->at.pose;
        if (!at->grounded || class == SEED_NOT || !is_worth_waiting_at(map, in)) continue;
        /* A state in motion may slide off the edge, so one at rest gets a turn of its own. */
        uint64_t key = hash_add(hash_add(in->spot, pose_mode(at)),
                                (class == SEED_RICH ? 2u + at->facts * 2u : 0) + (at->dx == 0));
        if ((pass == PASSES - 1 && at->dx != 0) || !table_add(&work->done[pass], key)) continue;
        wait_from(land, &candidate->at,
                  (uint32_t)(share_of_longest[pass] * land->walk.longest_wait));
        return true;
    }
    return false;
}

static turn take_turn(survey *land, void *memory) {
    for (unsigned pass = 0; pass < PASSES; pass++)
        if (wait_at_next(land, memory, pass)) return TURN_WORKED;
    return TURN_IDLE;
}

static void describe(const survey *land, const void *memory, const char *unit, string_list *lines) {
    (void)memory, (void)unit;
    LIST_PUSH(lines, string_format("waiting: up to %s s on a ledge or in a cutscene (wait_seconds)",
                                   number_exact(land->walk.options.wait_seconds).digits));
}

static void close_work(survey *land, void *memory) {
    (void)land;
    waiter *work = memory;
    for (unsigned pass = 0; pass < PASSES; pass++) table_free(&work->done[pass]);
}

static void renew(survey *land, void *memory) {
    close_work(land, memory);
    *(waiter *)memory = (waiter){0};
}

const rung wait_rung = {sizeof(waiter), take_turn, NULL, describe, close_work, renew};
