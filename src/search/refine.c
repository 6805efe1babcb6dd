/* Tries every input from every cell of a fine grid, earliest states first, and then does it again
 * on a grid twice as fine. A small level goes on to finer grids than a large one, since they cost
 * it little. Each input is held until the cell changes, or slow motion would go nowhere. */
#include <string.h>

#include "base/heap.h"
#include "base/number.h"
#include "search/repertoire.h"
#include "search/rung.h"

enum {
    FIRST_DIVISIONS = 2, /* cells along one side of a place */
    LEAST_DIVISIONS = 4,
    MOST_DIVISIONS = 64,
    CHEAP_SWEEP = 500000 /* ticks; after a sweep this cheap, a finer one follows */
};

typedef struct pending {
    mark at;
    uint64_t key;
    seed_class class;
} pending;

typedef struct refiner {
    which_lane lane; /* the first makes the coarsest sweep, and the second all the others */
    uint32_t divisions;
    uint32_t timers;                     /* that were known when the sweep began */
    double per_x, per_y, per_dx, per_dy; /* cells in one unit of each */
    table resources; /* cell -> the most resource seen in it, as a float's bits */
    repertoire moves;
    table rule_breakers; /* inputs; see try_inputs */
    heap queue;
    LIST(pending) slots;
    LIST(uint32_t) free_slots;
    size_t next_cell, cells_in_last_sweep;
    uint64_t ticks; /* in this sweep */
} refiner;

/* On the ground, the buttons count too: a jump needs a release before it. */
static uint64_t key_of(const refiner *work, const pose *at, uint32_t held, seed_class class) {
    uint64_t motion = (uint64_t)grid_index(at->dx * work->per_dx + 0.5) << 32 ^
                      (uint64_t)grid_index(at->dy * work->per_dy + 0.5) << 8 ^
                      (sign_class(at->dx) * 3 + sign_class(at->dy)) << 2 ^ (uint64_t) class << 1 ^
                      at->grounded;
    uint64_t position = (uint64_t)grid_index(at->x * work->per_x) << 32 ^
                        (uint32_t)grid_index(at->height * work->per_y);
    uint32_t buttons = at->grounded ? repertoire_class(&work->moves, held) : 0;
    uint64_t situation = hash_add(pose_mode(at), (uint64_t)at->room << 32 | buttons);
    return hash_add(hash_add(situation, position), motion);
}

static float stored_resource(const uint32_t *bits) {
    float resource;
    memcpy(&resource, bits, sizeof resource);
    return resource;
}

/* Claims the cell for the walker's state, unless it has had one with about as much resource. */
static bool claim(const walker *walk, refiner *work, uint64_t key) {
    bool added;
    uint32_t *bits = table_put(&work->resources, key, &added);
    float resource = (float)walk->now.resource;
    double notable = (walk->most_resource - walk->least_resource) / (4.0 * work->divisions);
    if (!added && resource <= stored_resource(bits) + notable) return false;
    memcpy(bits, &resource, sizeof resource);
    return true;
}

static void enqueue(walker *walk, refiner *work, uint64_t key, seed_class class) {
    if (!claim(walk, work, key)) return;
    if (!work->free_slots.count) {
        LIST_PUSH(&work->free_slots, (uint32_t)work->slots.count);
        LIST_PUSH(&work->slots, (pending){0});
    }
    uint32_t slot = work->free_slots.items[--work->free_slots.count];
    work->slots.items[slot] = (pending){walker_mark(walk), key, class};
    /* In a race, early means with the most time left, however long it took to start the clock. */
    uint64_t age = (uint64_t)1 << 32 | walk->now.timer_age;
    heap_push(&work->queue, walk->now.timers ? age : host_depth(walk->host), slot);
}

/* Returns a hash of where the input led. */
static uint64_t try_input(survey *land, refiner *work, const pending *from, uint32_t held) {
    walker *walk = &land->walk;
    survey_return(land, &from->at);
    for (uint32_t left = walker_ticks_in(walk, 0.25); left; left--) {
        if (survey_step(land, held) != STEP_MAPPED) break;
        uint64_t key = key_of(work, &walk->now, held, from->class);
        if (key == from->key && left > 1) continue;
        enqueue(walk, work, key, from->class);
        break;
    }
    const pose *end = &walk->now;
    return hash_add_double(hash_add_double(hash_add_double(end->mode, end->x), end->height),
                           end->resource);
}

static bool is_among(const uint64_t *ends, size_t count, uint64_t end) {
    while (count--)
        if (ends[count] == end) return true;
    return false;
}

/* In the air most buttons do nothing, and then as a rule they add nothing to other buttons either.
 * A large sweep passes over most such inputs, except those ever seen to break the rule. */
static void try_inputs(survey *land, refiner *work, const pending *from) {
    walker *walk = &land->walk;
    bool thrifty = work->divisions > FIRST_DIVISIONS && work->ticks > CHEAP_SWEEP;
    uint64_t ends[REPERTOIRE_MOST_TRIES];
    size_t count = 0;
    uint32_t inert = 0;
    for (size_t i = 0; i < work->moves.tries; i++) {
        uint32_t held = repertoire_input(&work->moves, walk, i);
        bool needless = held & inert && !table_find(&work->rule_breakers, hash_add(0, held));
        if (needless && thrifty && !rng_one_in(&walk->random, 16)) continue;
        uint64_t end = try_input(land, work, from, held);
        if (needless && !is_among(ends, count, end))
            table_add(&work->rule_breakers, hash_add(0, held));
        bool one_button = !(held & (held - 1));
        if (count && one_button && end == ends[0] && !from->at.pose.grounded) inert |= held;
        ends[count++] = end;
    }
}

static void expand_next(survey *land, refiner *work) {
    walker *walk = &land->walk;
    uint32_t slot = heap_pop(&work->queue).value;
    pending from = work->slots.items[slot];
    work->slots.items[slot].at.state = NULL;
    LIST_PUSH(&work->free_slots, slot);
    bool outdone =
        stored_resource(table_find(&work->resources, from.key)) > (float)from.at.pose.resource;
    uint64_t began = host_ticks(walk->host);
    if (!outdone) try_inputs(land, work, &from);
    work->ticks += host_ticks(walk->host) - began;
    walker_release(walk, &from.at);
}

static void seed_from(survey *land, refiner *work, const mark *at, seed_class class) {
    if (class == SEED_NOT) return;
    survey_return(land, at);
    enqueue(&land->walk, work, key_of(work, &at->pose, 0, class), class);
}

static void begin_sweep(survey *land, refiner *work, uint32_t divisions) {
    const walker *walk = &land->walk;
    work->cells_in_last_sweep = work->resources.count;
    table_free(&work->resources);
    work->divisions = divisions;
    work->timers = land->facts.timers.count;
    work->per_x = divisions / walk->unit_x;
    work->per_y = divisions / walk->unit_y;
    work->per_dx = (divisions / 2.0 + 0.5) / walk->speed_x;
    work->per_dy = (divisions / 2.0 + 0.5) / walk->speed_y;
    work->next_cell = work->ticks = 0;
    repertoire_learn(&work->moves, land);
    seed_from(land, work, &walk->start, SEED_PLAIN);
}

static void drop_queue(survey *land, refiner *work) {
    for (size_t i = 0; i < work->slots.count; i++)
        walker_release(&land->walk, &work->slots.items[i].at);
    LIST_FREE(&work->queue);
    LIST_FREE(&work->slots);
    LIST_FREE(&work->free_slots);
}

static bool is_other_lanes(const refiner *work) {
    return work->lane == (work->divisions > FIRST_DIVISIONS ? LANE_FIRST : LANE_SECOND);
}

void refine_part(survey *land, void *memory, which_lane lane) {
    refiner *work = memory;
    work->lane = lane;
    if (is_other_lanes(work)) drop_queue(land, work);
}

static bool deserves_finer(const refiner *work) {
    if (work->lane == LANE_FIRST) return !work->divisions;
    if (work->divisions < LEAST_DIVISIONS) return true;
    return work->divisions < MOST_DIVISIONS && work->ticks < CHEAP_SWEEP &&
           work->resources.count > work->cells_in_last_sweep;
}

/* The atlas's cells join only when the sweep has run dry. They came by slower ways, and would take
 * cells from the earliest states, which a level with a time limit needs. */
static turn take_turn(survey *land, void *memory) {
    refiner *work = memory;
    if (is_other_lanes(work)) {
        if (work->lane == LANE_FIRST) return TURN_IDLE;
        begin_sweep(land, work, 2 * FIRST_DIVISIONS);
    } else if (work->divisions && work->timers != land->facts.timers.count) {
        drop_queue(land, work);
        table_free(&work->resources);
        begin_sweep(land, work, work->divisions);
    } else if (work->queue.count) {
        for (int i = 0; i < 16 && work->queue.count; i++) expand_next(land, work);
    } else if (work->divisions && work->next_cell < land->map.cells.count) {
        for (; work->next_cell < land->map.cells.count; work->next_cell++) {
            const cell *from = &land->map.cells.items[work->next_cell];
            seed_from(land, work, &from->at, survey_seed_class(land, from));
        }
    } else if (deserves_finer(work)) {
        begin_sweep(land, work, work->divisions ? 2 * work->divisions : FIRST_DIVISIONS);
    } else {
        return TURN_IDLE;
    }
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const refiner *work = memory;
    return table_bytes(&work->resources) + LIST_BYTES(&work->queue) + LIST_BYTES(&work->slots) +
           LIST_BYTES(&work->free_slots);
}

static void describe(const survey *land, const void *memory, const char *unit, string_list *lines) {
    const refiner *work = memory;
    if (!work->divisions) return;
    char *tried = work->moves.tries < land->walk.options.mask_count
                      ? string_format("%zu of the inputs", work->moves.tries)
                      : string_copy("every input that acts");
    LIST_PUSH(lines, string_format("resolution: %s from each of %s cells of %s by %s %s; "
                                   "states of like speed in one cell were merged",
                                   tried, number_brief(work->resources.count).digits,
                                   number_rounded(1 / work->per_x).digits,
                                   number_rounded(1 / work->per_y).digits, unit));
    free(tried);
}

static void close_work(survey *land, void *memory) {
    refiner *work = memory;
    drop_queue(land, work);
    table_free(&work->resources);
    table_free(&work->rule_breakers);
    LIST_FREE(&work->moves.masks);
}

const rung refine_rung = {sizeof(refiner), take_turn, bytes, describe, close_work, NULL};
