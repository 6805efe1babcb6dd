/* Rollouts from the places that have been tried and crossed least. A new place has been neither, so
 * the effort follows the frontier. That alone would send it back over the whole of a long level at
 * each hard spot, so most rollouts also favor the places that lie farthest along. */
#include "base/heap.h"
#include "base/number.h"
#include "search/rollout.h"
#include "search/rung.h"

enum { GROUND_PICKS = 64, AIR_PICKS = 16, BRIEF_PICKS = 6, ECHO_DIVISOR = 8, CROWDED_SPOT = 8 };

enum { NEAR = 6, LAG_STEP = 4 /* both in places crossed */, STEP_PENALTY = 16 };

/* An endless floor or sky always has a newer place, so some rollouts keep near the start. */
typedef enum leaning { LEAN_AHEAD, LEAN_NOWHERE, LEAN_BACK, LEANINGS } leaning;

typedef struct agenda {
    heap queue;
    LIST(bool) queued;
} agenda;

typedef struct explorer {
    agenda agendas[LEANINGS];
    uint64_t rollouts;
} explorer;

static bool is_spent(const place *candidate) {
    uint32_t quota = candidate->ground ? GROUND_PICKS : AIR_PICKS;
    return candidate->picks >= (candidate->echo ? quota / ECHO_DIVISOR : quota);
}

/* How far a place is behind the farthest one; 0 if it is near. */
static uint64_t lag_of(const atlas *map, const place *candidate) {
    uint32_t front = map->places.items[map->farthest].steps, near = candidate->steps + NEAR;
    return front > near ? (front - near) / LAG_STEP : 0;
}

/* Lower is sooner. Among equals, the newest place goes first. */
static uint64_t priority_of(const survey *land, uint32_t number, leaning way) {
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
    if (way == LEAN_AHEAD) score += score * lag_of(&land->map, candidate);
    if (way == LEAN_BACK) score += (uint64_t)candidate->steps * STEP_PENALTY;
    return (score < UINT32_MAX ? score : UINT32_MAX) << 32 | (UINT32_MAX - number);
}

static void add_news(const survey *land, agenda *list, leaning way) {
    const atlas *map = &land->map;
    while (list->queued.count < map->places.count) LIST_PUSH(&list->queued, false);
    for (size_t i = 0; i < map->news.count; i++) {
        uint32_t number = map->news.items[i];
        if (!list->queued.items[number])
            heap_push(&list->queue, priority_of(land, number, way), number);
        list->queued.items[number] = true;
    }
}

/* Priorities mostly rise, so they are brought up to date only when they reach the front. */
static uint32_t most_promising(const survey *land, agenda *list, leaning way) {
    while (list->queue.count) {
        heap_entry front = list->queue.items[0];
        uint64_t priority = priority_of(land, front.value, way);
        bool spent = is_spent(&land->map.places.items[front.value]);
        if (!spent && priority <= front.priority) return front.value;
        heap_pop(&list->queue);
        if (!spent) heap_push(&list->queue, priority, front.value);
        list->queued.items[front.value] = !spent;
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
    /* Most places soon lead somewhere new, so the first tries are kept brief. */
    double seconds = in->picks < BRIEF_PICKS && !in->echo ? 0.2 : 0.6;
    in->picks++;
    from->picks++;
    land->map.spots.items[in->spot].picks++;
    uint64_t style = rng_one_in(&walk->random, 8) ? from->style : rng_next(&walk->random);
    uint32_t patience =
        walker_ticks_in(walk, stubborn && rng_one_in(&walk->random, 16) ? 4 : seconds);
    survey_return(land, &from->at);
    bool pause = stubborn && walk->now.grounded && rng_one_in(&walk->random, 4);
    if (pause && !rollout_idle(land, rng_span(&walk->random, walker_ticks_in(walk, 4)))) return;
    rollout(land, style, patience);
}

static turn take_turn(survey *land, void *memory) {
    explorer *work = memory;
    for (leaning way = 0; way < LEANINGS; way++) add_news(land, &work->agendas[way], way);
    land->map.news.count = 0;
    leaning way = work->rollouts % 4 ? LEAN_AHEAD : work->rollouts % 16 ? LEAN_NOWHERE : LEAN_BACK;
    uint32_t number = most_promising(land, &work->agendas[way], way);
    if (number == ATLAS_NONE) return TURN_IDLE;
    work->rollouts++;
    roll_from(land, number);
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const explorer *work = memory;
    size_t total = 0;
    for (leaning way = 0; way < LEANINGS; way++)
        total += LIST_BYTES(&work->agendas[way].queue) + LIST_BYTES(&work->agendas[way].queued);
    return total;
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
    for (leaning way = 0; way < LEANINGS; way++) {
        LIST_FREE(&work->agendas[way].queue);
        LIST_FREE(&work->agendas[way].queued);
    }
}

static void renew(survey *land, void *memory) {
    (void)memory;
    atlas *map = &land->map;
    for (uint32_t number = 0; number < map->places.count; number++) {
        map->places.items[number].picks = 0;
        LIST_PUSH(&map->news, number);
    }
}

void explore_alone(survey *land) {
    explorer *work = memory_new(1, sizeof *work);
    while (!land->walk.halt && take_turn(land, work) != TURN_IDLE) continue;
    close_work(land, work);
    free(work);
}

const rung explore_rung = {sizeof(explorer), take_turn, bytes, describe, close_work, renew};
