/* Rollouts from the places that have been tried and crossed least. A new place has been neither, so
 * the effort follows the frontier, and a long level costs in proportion to its length. */
#include "base/heap.h"
#include "base/number.h"
#include "search/rollout.h"
#include "search/rung.h"

enum { GROUND_PICKS = 64, AIR_PICKS = 16, ECHO_DIVISOR = 8, CROWDED_SPOT = 8 };

typedef struct explorer {
    heap queue;
    LIST(bool) queued;
    uint64_t rollouts;
} explorer;

static bool is_spent(const place *candidate) {
    uint32_t quota = candidate->ground ? GROUND_PICKS : AIR_PICKS;
    return candidate->picks >= (candidate->echo ? quota / ECHO_DIVISOR : quota);
}

/* Lower is sooner. Among equals, the newest place goes first. */
static uint64_t priority_of(const survey *land, uint32_t number) {
    const place *candidate = &land->map.places.items[number];
    const spot *square = &land->map.spots.items[candidate->spot];
    uint64_t score = 2 + 4 * (uint64_t)candidate->picks + 2 * (uint64_t)square->picks +
                     (candidate->visits < 100000 ? candidate->visits : 100000);
    if (!candidate->ground) score *= 3;
    if (candidate->echo) score = 2 * score + 8;
    /* When `mode` has a bit for each coin, follow the states that have collected the most. */
    uint64_t changed = candidate->address.mode ^ land->walk.start.pose.mode;
    if (square->places > CROWDED_SPOT &&
        (uint32_t)__builtin_popcountll(changed) < square->most_mode_bits)
        score *= 8;
    return score << 32 | (UINT32_MAX - number);
}

static void take_news(survey *land, explorer *work) {
    atlas *map = &land->map;
    while (work->queued.count < map->places.count) LIST_PUSH(&work->queued, false);
    for (size_t i = 0; i < map->news.count; i++) {
        uint32_t number = map->news.items[i];
        if (!work->queued.items[number]) heap_push(&work->queue, priority_of(land, number), number);
        work->queued.items[number] = true;
    }
    map->news.count = 0;
}

/* Priorities mostly rise, so they are brought up to date only when they reach the front. */
static uint32_t most_promising(const survey *land, explorer *work) {
    while (work->queue.count) {
        heap_entry front = work->queue.items[0];
        uint64_t priority = priority_of(land, front.value);
        bool spent = is_spent(&land->map.places.items[front.value]);
        if (!spent && priority <= front.priority) return front.value;
        heap_pop(&work->queue);
        if (!spent) heap_push(&work->queue, priority, front.value);
        work->queued.items[front.value] = !spent;
    }
    return ATLAS_NONE;
}

static cell *least_tried_cell(survey *land, const place *in) {
    cell *best = NULL;
    uint32_t least = UINT32_MAX;
    for (uint32_t number = in->first_cell; number != ATLAS_NONE;) {
        cell *candidate = &land->map.cells.items[number];
        uint32_t score = (candidate->picks + 1) * (candidate->at.pose.grounded ? 4 : 12) +
                         rng_below(&land->walk.random, 4);
        if (score < least) best = candidate, least = score;
        number = candidate->next;
    }
    return best;
}

static void roll_from(survey *land, uint32_t number) {
    walker *walk = &land->walk;
    place *in = &land->map.places.items[number];
    cell *from = least_tried_cell(land, in);
    if (!from) return;
    bool stubborn = in->picks >= 3;
    in->picks++;
    from->picks++;
    land->map.spots.items[in->spot].picks++;
    uint64_t style = rng_one_in(&walk->random, 3) ? from->style : rng_next(&walk->random);
    uint32_t patience = walker_ticks_in(walk, stubborn && rng_one_in(&walk->random, 16) ? 4 : 0.6);
    survey_return(land, &from->at);
    bool pause = stubborn && walk->now.grounded && rng_one_in(&walk->random, 4);
    if (pause && !rollout_idle(land, rng_span(&walk->random, walker_ticks_in(walk, 4)))) return;
    rollout(land, style, patience);
}

static turn take_turn(survey *land, void *memory) {
    explorer *work = memory;
    take_news(land, work);
    uint32_t number = most_promising(land, work);
    if (number == ATLAS_NONE) return TURN_IDLE;
    /* An endless floor or sky always has a newer place. The early ones must not starve. */
    if (++work->rollouts % 8 == 0)
        number = rng_span(&land->walk.random, (uint32_t)land->map.places.count) - 1;
    roll_from(land, number);
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const explorer *work = memory;
    return LIST_BYTES(&work->queue) + LIST_BYTES(&work->queued);
}

static void describe(const survey *land, const void *memory, const char *unit, string_list *lines) {
    const explorer *work = memory;
    LIST_PUSH(lines, string_format("random play: %s runs from %s places of %s by %s %s",
                                   number_brief(work->rollouts).digits,
                                   number_brief(land->map.places.count).digits,
                                   number_rounded(land->walk.unit_x).digits,
                                   number_rounded(land->walk.unit_y).digits, unit));
}

static void close_work(survey *land, void *memory) {
    (void)land;
    explorer *work = memory;
    LIST_FREE(&work->queue);
    LIST_FREE(&work->queued);
}

static void renew(survey *land, void *memory) {
    (void)memory;
    atlas *map = &land->map;
    for (uint32_t number = 0; number < map->places.count; number++) {
        map->places.items[number].picks = 0;
        LIST_PUSH(&map->news, number);
    }
}

const rung explore_rung = {sizeof(explorer), take_turn, bytes, describe, close_work, renew};
