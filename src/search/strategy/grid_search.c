/* Tries every input from every elite of a fine grid, earliest states first, and then does it again
 * on a grid twice as fine. A small level goes on to finer grids than a large one, since they cost
 * it little. Each input is held until the elite changes, or slow motion would go nowhere. */
#include <string.h>

#include "base/heap.h"
#include "base/number.h"
#include "search/core/action_set.h"
#include "search/strategy/strategy.h"

enum {
    FIRST_DIVISIONS = 2, /* elites along one side of a cell */
    LEAST_DIVISIONS = 4,
    MOST_DIVISIONS = 64,
    CHEAP_SWEEP = 500000 /* ticks; after a sweep this cheap, a finer one follows */
};

typedef struct pending {
    checkpoint at;
    uint64_t key;
    seed_class class;
} pending;

typedef struct refiner {
    which_island island; /* the first makes the coarsest sweep, and the second all the others */
    uint32_t divisions;
    uint32_t timers;                     /* that were known when the sweep began */
    double per_x, per_y, per_dx, per_dy; /* elites in one unit of each */
    table resources; /* elite -> the most resource seen in it, as a float's bits */
    action_set moves;
    table rule_breakers; /* inputs; see try_inputs */
    heap queue;
    LIST(pending) slots;
    LIST(uint32_t) free_slots;
    size_t next_elite, elites_in_last_sweep;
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
    uint32_t buttons = at->grounded ? action_set_class(&work->moves, held) : 0;
    uint64_t situation = hash_add(pose_mode(at), (uint64_t)at->room << 32 | buttons);
    return hash_add(hash_add(situation, position), motion);
}

static float stored_resource(const uint32_t *bits) {
    float resource;
    memcpy(&resource, bits, sizeof resource);
    return resource;
}

/* Claims the elite for the stepper's state, unless it has had one with about as much resource. */
static bool claim(const struct stepper *stepper, refiner *work, uint64_t key) {
    bool added;
    uint32_t *bits = table_put(&work->resources, key, &added);
    float resource = (float)stepper->now.resource;
    double notable = (stepper->most_resource - stepper->least_resource) / (4.0 * work->divisions);
    if (!added && resource <= stored_resource(bits) + notable) return false;
    memcpy(bits, &resource, sizeof resource);
    return true;
}

static void enqueue(struct stepper *stepper, refiner *work, uint64_t key, seed_class class) {
    if (!claim(stepper, work, key)) return;
    if (!work->free_slots.count) {
        LIST_PUSH(&work->free_slots, (uint32_t)work->slots.count);
        LIST_PUSH(&work->slots, (pending){0});
    }
    uint32_t slot = work->free_slots.items[--work->free_slots.count];
    work->slots.items[slot] = (pending){stepper_save(stepper), key, class};
    /* In a race, early means with the most time left, however long it took to start the clock. */
    uint64_t age = (uint64_t)1 << 32 | stepper->now.timer_age;
    heap_push(&work->queue, stepper->now.timers ? age : target_depth(stepper->target), slot);
}

/* Returns a hash of where the input led. */
static uint64_t try_input(struct explorer *explorer, refiner *work, const pending *from,
                          uint32_t held) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, &from->at);
    for (uint32_t left = stepper_ticks_in(stepper, 0.25); left; left--) {
        if (explorer_step(explorer, held) != STEP_MAPPED) break;
        uint64_t key = key_of(work, &stepper->now, held, from->class);
        if (key == from->key && left > 1) continue;
        enqueue(stepper, work, key, from->class);
        break;
    }
    const pose *end = &stepper->now;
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
static void try_inputs(struct explorer *explorer, refiner *work, const pending *from) {
    struct stepper *stepper = &explorer->stepper;
    bool thrifty = work->divisions > FIRST_DIVISIONS && work->ticks > CHEAP_SWEEP;
    uint64_t ends[ACTION_SET_MOST_TRIES];
    size_t count = 0;
    uint32_t inert = 0;
    for (size_t i = 0; i < work->moves.tries; i++) {
        uint32_t held = action_set_input(&work->moves, stepper, i);
        bool needless = held & inert && !table_find(&work->rule_breakers, hash_add(0, held));
        if (needless && thrifty && !rng_one_in(&stepper->random, 16)) continue;
        uint64_t end = try_input(explorer, work, from, held);
        if (needless && !is_among(ends, count, end))
            table_add(&work->rule_breakers, hash_add(0, held));
        bool one_button = !(held & (held - 1));
        if (count && one_button && end == ends[0] && !from->at.pose.grounded) inert |= held;
        ends[count++] = end;
    }
}

static void expand_next(struct explorer *explorer, refiner *work) {
    struct stepper *stepper = &explorer->stepper;
    uint32_t slot = heap_pop(&work->queue).value;
    pending from = work->slots.items[slot];
    work->slots.items[slot].at.state = NULL;
    LIST_PUSH(&work->free_slots, slot);
    bool outdone =
        stored_resource(table_find(&work->resources, from.key)) > (float)from.at.pose.resource;
    uint64_t began = target_ticks(stepper->target);
    if (!outdone) try_inputs(explorer, work, &from);
    work->ticks += target_ticks(stepper->target) - began;
    stepper_release(stepper, &from.at);
}

static void seed_from(struct explorer *explorer, refiner *work, const checkpoint *at,
                      seed_class class) {
    if (class == SEED_NOT) return;
    explorer_restore(explorer, at);
    enqueue(&explorer->stepper, work, key_of(work, &at->pose, 0, class), class);
}

static void begin_sweep(struct explorer *explorer, refiner *work, uint32_t divisions) {
    const struct stepper *stepper = &explorer->stepper;
    work->elites_in_last_sweep = work->resources.count;
    table_free(&work->resources);
    work->divisions = divisions;
    work->timers = explorer->flags.timers.count;
    work->per_x = divisions / stepper->unit_x;
    work->per_y = divisions / stepper->unit_y;
    work->per_dx = (divisions / 2.0 + 0.5) / stepper->speed_x;
    work->per_dy = (divisions / 2.0 + 0.5) / stepper->speed_y;
    work->next_elite = work->ticks = 0;
    action_set_learn(&work->moves, explorer);
    seed_from(explorer, work, &stepper->start, SEED_PLAIN);
}

static void drop_queue(struct explorer *explorer, refiner *work) {
    for (size_t i = 0; i < work->slots.count; i++)
        stepper_release(&explorer->stepper, &work->slots.items[i].at);
    LIST_FREE(&work->queue);
    LIST_FREE(&work->slots);
    LIST_FREE(&work->free_slots);
}

static bool is_other_islands(const refiner *work) {
    return work->island == (work->divisions > FIRST_DIVISIONS ? ISLAND_FIRST : ISLAND_SECOND);
}

void refine_part(struct explorer *explorer, void *memory, which_island island) {
    refiner *work = memory;
    work->island = island;
    if (is_other_islands(work)) drop_queue(explorer, work);
}

static bool deserves_finer(const refiner *work) {
    if (work->island == ISLAND_FIRST) return !work->divisions;
    if (work->divisions < LEAST_DIVISIONS) return true;
    return work->divisions < MOST_DIVISIONS && work->ticks < CHEAP_SWEEP &&
           work->resources.count > work->elites_in_last_sweep;
}

/* The archive's elites join only when the sweep has run dry. They came by slower ways, and would
 * take elites from the earliest states, which a level with a time limit needs. */
static turn take_turn(struct explorer *explorer, void *memory) {
    refiner *work = memory;
    if (is_other_islands(work)) {
        if (work->island == ISLAND_FIRST) return TURN_IDLE;
        begin_sweep(explorer, work, 2 * FIRST_DIVISIONS);
    } else if (work->divisions && work->timers != explorer->flags.timers.count) {
        drop_queue(explorer, work);
        table_free(&work->resources);
        begin_sweep(explorer, work, work->divisions);
    } else if (work->queue.count) {
        for (int i = 0; i < 16 && work->queue.count; i++) expand_next(explorer, work);
    } else if (work->divisions && work->next_elite < explorer->archive.elites.count) {
        for (; work->next_elite < explorer->archive.elites.count; work->next_elite++) {
            const elite *from = &explorer->archive.elites.items[work->next_elite];
            seed_from(explorer, work, &from->at, explorer_seed_class(explorer, from));
        }
    } else if (deserves_finer(work)) {
        begin_sweep(explorer, work, work->divisions ? 2 * work->divisions : FIRST_DIVISIONS);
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

static void describe(const struct explorer *explorer, const void *memory, const char *unit,
                     string_list *lines) {
    const refiner *work = memory;
    if (!work->divisions) return;
    char *tried = work->moves.tries < explorer->stepper.options.mask_count
                      ? string_format("%zu of the inputs", work->moves.tries)
                      : string_copy("every input that acts");
    LIST_PUSH(lines, string_format("resolution: %s from each of %s cells of %s by %s %s; "
                                   "states of like speed in one cell were merged",
                                   tried, number_brief(work->resources.count).digits,
                                   number_rounded(1 / work->per_x).digits,
                                   number_rounded(1 / work->per_y).digits, unit));
    free(tried);
}

static void close_work(struct explorer *explorer, void *memory) {
    refiner *work = memory;
    drop_queue(explorer, work);
    table_free(&work->resources);
    table_free(&work->rule_breakers);
    LIST_FREE(&work->moves.masks);
}

const strategy grid_strategy = {sizeof(refiner), take_turn, bytes, describe, close_work, NULL};
