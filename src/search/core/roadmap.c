#include "search/core/roadmap.h"

#include "base/heap.h"

/* Tuning. `test_fetching` holds it in place. */
enum {
    LEAP_FACTOR = 2, /* on its ticks, since a walk is surer */
    GUESS_FACTOR = 3,
    MOST_FAILURES = 16,
    MOST_GUESS_FAILURES = 3,
    CALM_TICKS = 200, /* for each jump, of an input that is taken not to cause them */
    PRIOR_TICKS = 20  /* of standing still, which an input is taken to begin with */
};

static const double per_button = 0.2; /* of speed, that one more button must add to a walk */

struct junction {
    number_list hops[2]; /* by roadmap_way */
};

struct stride {
    uint32_t held, ticks, jumps;
    double moved;
};

static void note_stride(roadmap *map, uint32_t held, const pose *after) {
    size_t i = 0;
    while (i < map->strides.count && map->strides.items[i].held != held) i++;
    if (i == map->strides.count)
        LIST_PUSH(&map->strides, ((struct stride){.held = held, .ticks = PRIOR_TICKS}));
    map->strides.items[i].ticks++;
    map->strides.items[i].moved += after->dx;
    map->strides.items[i].jumps += !after->grounded && after->dy > 0;
}

/* A new one is a guess. */
static hop *hop_between(roadmap *map, uint32_t from, uint32_t to, bool *added) {
    uint32_t *number = table_put(&map->numbers, hash_add(hash_add(0, from), to), added);
    if (*added) {
        *number = (uint32_t)map->hops.count;
        LIST_PUSH(&map->hops, ((hop){.from = from, .to = to, .is_guess = true}));
        LIST_PUSH(&map->tiles.items[from].hops[ROADMAP_FROM], *number);
        LIST_PUSH(&map->tiles.items[to].hops[ROADMAP_TO], *number);
    }
    return &map->hops.items[*number];
}

static void note_hop(roadmap *map, struct stepper *stepper, hop seen, bool in_one_room) {
    bool added;
    hop *known = hop_between(map, seen.from, seen.to, &added);
    bool better = seen.is_walk || seen.ticks < known->ticks || known->failures;
    if (!known->is_guess && (known->is_walk || !better)) return;
    if (!seen.is_walk) {
        inputs whole = {0};
        target_inputs(stepper->target, &whole);
        inputs_add_slice(&seen.leap, &whole, inputs_ticks(&whole) - seen.ticks, UINT64_MAX);
        LIST_FREE(&whole);
        if (known->is_guess && in_one_room)
            LIST_PUSH(&map->leaps, (uint32_t)(known - map->hops.items));
    }
    if (!in_one_room) seen.rise = 0;
    map->highest_rise = fmax(map->highest_rise, seen.rise);
    seen.failures = known->is_guess ? 0 : known->failures;
    LIST_FREE(&known->leap);
    *known = seen;

    hop *back = hop_between(map, seen.to, seen.from, &added);
    if (!added) return;
    back->ticks = seen.ticks;
    back->x = seen.x + seen.across;
    back->across = -seen.across;
    back->rise = -seen.rise;
    back->is_walk = seen.is_walk;
}

void roadmap_note(roadmap *map, const struct archive *archive, struct stepper *stepper,
                  const pose *before, uint32_t held) {
    const pose *now = &stepper->now;
    while (map->tiles.count < archive->tiles.count) LIST_PUSH(&map->tiles, (struct junction){0});
    if (before->grounded && before->room == now->room && fabsf(now->dx) < stepper->unit_x)
        note_stride(map, held, now);
    if (!now->grounded) return;
    hop seen = {.to = archive->cells.items[archive->here].tile, .is_walk = !before->air_ticks};
    pose left = seen.is_walk ? *before
                             : (pose){.x = before->air_from_x,
                                      .height = before->air_from,
                                      .room = before->air_from_room};
    address where = archive_address(stepper, &left);
    seen.from = archive_tile_at(archive, &where);
    if (seen.from == ARCHIVE_NONE || (seen.is_walk && seen.from == seen.to)) return;
    seen.ticks =
        1 + (seen.is_walk ? (uint32_t)(stepper->unit_x / stepper->speed_x) : before->air_ticks);
    seen.x = left.x;
    seen.across = left.room == now->room ? now->x - left.x : before->air_x + before->dx;
    seen.rise = now->height - left.height;
    note_hop(map, stepper, seen, left.room == now->room);
}

static uint64_t cost_of(const roadmap *map, const hop *one) {
    if (one->failures >= (one->is_guess && !one->is_walk ? MOST_GUESS_FAILURES : MOST_FAILURES) ||
        one->rise > map->highest_rise || one->from == one->to)
        return ROADMAP_FAR;
    uint64_t factor = one->is_walk ? 1 : one->is_guess ? GUESS_FACTOR : LEAP_FACTOR;
    return one->ticks * (factor + one->failures);
}

/* Dijkstra's algorithm. */
void roadmap_measure(const roadmap *map, uint32_t origin, roadmap_way way, number_list *ticks) {
    for (ticks->count = 0; ticks->count < map->tiles.count;) LIST_PUSH(ticks, ROADMAP_FAR);
    heap open = {0};
    heap_push(&open, 0, origin);
    ticks->items[origin] = 0;
    while (open.count) {
        heap_entry at = heap_pop(&open);
        if (at.priority > ticks->items[at.value]) continue;
        const number_list *hops = &map->tiles.items[at.value].hops[way];
        for (size_t i = 0; i < hops->count; i++) {
            const hop *one = &map->hops.items[hops->items[i]];
            uint32_t other = way == ROADMAP_FROM ? one->to : one->from;
            uint64_t cost = at.priority + cost_of(map, one);
            if (cost >= ticks->items[other]) continue;
            ticks->items[other] = (uint32_t)cost;
            heap_push(&open, cost, other);
        }
    }
    LIST_FREE(&open);
}

hop *roadmap_next(roadmap *map, uint32_t origin, const number_list *ticks_to) {
    const number_list *hops = &map->tiles.items[origin].hops[ROADMAP_FROM];
    hop *best = NULL;
    uint64_t least = ROADMAP_FAR;
    for (size_t i = 0; i < hops->count; i++) {
        hop *one = &map->hops.items[hops->items[i]];
        uint64_t cost = cost_of(map, one) + ticks_to->items[one->to];
        if (cost < least) best = one, least = cost;
    }
    return best;
}

uint32_t roadmap_beside(const roadmap *map, uint32_t origin, int direction) {
    const number_list *hops = &map->tiles.items[origin].hops[ROADMAP_FROM];
    for (size_t i = 0; i < hops->count; i++) {
        const hop *one = &map->hops.items[hops->items[i]];
        if (one->is_walk && one->across * direction > 0) return one->to;
    }
    return ARCHIVE_NONE;
}

static double speed_of(const struct stride *one, int direction) {
    return direction * one->moved / one->ticks;
}

static const struct stride *best_stride(const roadmap *map, int direction) {
    const struct stride *best = NULL;
    double most = 0;
    for (size_t i = 0; i < map->strides.count; i++) {
        const struct stride *one = &map->strides.items[i];
        double speed = speed_of(one, direction) / (1 + per_button * __builtin_popcount(one->held));
        if (speed > most) best = one, most = speed;
    }
    return best;
}

uint32_t roadmap_walk(const roadmap *map, const struct stepper *stepper, int direction) {
    const struct stride *best = best_stride(map, direction);
    return best ? best->held : stepper->options.masks[0];
}

uint32_t roadmap_any_walk(const roadmap *map, struct stepper *stepper, int direction) {
    const struct stride *best = best_stride(map, direction);
    uint32_t chosen = roadmap_walk(map, stepper, direction), seen = 0;
    for (size_t i = 0; best && i < map->strides.count; i++) {
        const struct stride *one = &map->strides.items[i];
        if (one != best && one->jumps * CALM_TICKS < one->ticks &&
            2 * speed_of(one, direction) > speed_of(best, direction) &&
            rng_one_in(&stepper->random, ++seen))
            chosen = one->held;
    }
    return chosen;
}

uint32_t roadmap_jump(const roadmap *map, const struct stepper *stepper) {
    uint32_t best = stepper->options.masks[0];
    double most = 0;
    for (size_t i = 0; i < map->strides.count; i++) {
        const struct stride *one = &map->strides.items[i];
        double often = ldexp((double)one->jumps / one->ticks, -2 * __builtin_popcount(one->held));
        if (often > most) best = one->held, most = often;
    }
    return best;
}

size_t roadmap_bytes(const roadmap *map) {
    return LIST_BYTES(&map->hops) + table_bytes(&map->numbers) + LIST_BYTES(&map->tiles);
}

void roadmap_free(roadmap *map) {
    for (size_t i = 0; i < map->hops.count; i++) LIST_FREE(&map->hops.items[i].leap);
    for (size_t i = 0; i < map->tiles.count; i++) {
        LIST_FREE(&map->tiles.items[i].hops[ROADMAP_FROM]);
        LIST_FREE(&map->tiles.items[i].hops[ROADMAP_TO]);
    }
    LIST_FREE(&map->hops);
    table_free(&map->numbers);
    LIST_FREE(&map->tiles);
    LIST_FREE(&map->strides);
    LIST_FREE(&map->leaps);
}
