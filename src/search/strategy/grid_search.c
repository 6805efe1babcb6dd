/* Best-first search on a grid: tries every input from every cell, earliest states first, and then
 * sweeps again on a grid twice as fine. A small level goes on to finer grids than a large one,
 * since they cost it little. Each input is held until the cell changes, or slow motion would go
 * nowhere. */
#include <string.h>

#include "base/heap.h"
#include "base/number.h"
#include "search/core/action_set.h"
#include "search/strategy/strategy.h"

/* Tuning. The timed doors of `test_search_obstacles` are the most sensitive to it. */
enum {
    FIRST_DIVISIONS = 2, /* cells of the grid along one side of a tile */
    LEAST_DIVISIONS = 4,
    MOST_DIVISIONS = 64,
    CHEAP_SWEEP = 500000, /* ticks; after a sweep this cheap, a finer one follows */
    FINER_COST = 8,       /* times that of the last, roughly */
    RESOURCE_STEPS = 4,   /* for each division: the gain that reopens a cell is one step */
    RECHECK_ONE_IN = 16,  /* of the inputs that a large sweep would skip */
    EXPANSIONS_A_TURN = 16
};

static const double longest_hold_seconds = 0.25;

typedef struct node {
    checkpoint at;
    uint64_t key;
    seed_class class;
} node;

typedef struct sweep {
    uint32_t divisions; /* 0 before the first sweep */
    uint32_t timers;    /* that were known when it began */
    table resources;    /* cell -> the most resource seen in it, as a float's bits */
    action_set actions;
    table exceptions; /* inputs; see expand */
    heap queue;       /* of indices in `nodes` */
    LIST(node) nodes;
    LIST(uint32_t) free_nodes;
    size_t next_elite, cells_in_last_sweep;
    uint64_t ticks;
} sweep;

/* On the ground, the buttons count too: a jump needs a release before it. */
static uint64_t key_of(const struct stepper *stepper, const sweep *work, uint32_t held,
                       seed_class class) {
    double steps = work->divisions, speed_steps = (steps + 1) / 2;
    resolution grid = {steps, steps, speed_steps, speed_steps,
                       .parts = KEY_MODE | KEY_TIMERS | KEY_GROUNDED | KEY_DIRECTION};
    uint32_t buttons = stepper->now.grounded ? action_set_class(&work->actions, held) : 0;
    return hash_add(state_key(stepper, &stepper->now, grid), (uint64_t) class << 32 | buttons);
}

static float stored_resource(const uint32_t *bits) {
    float resource;
    memcpy(&resource, bits, sizeof resource);
    return resource;
}

/* Queues the stepper's state, unless its cell has had one with about as much resource. */
static void enqueue(struct stepper *stepper, sweep *work, uint64_t key, seed_class class) {
    bool added;
    uint32_t *bits = table_put(&work->resources, key, &added);
    float resource = (float)stepper->now.resource;
    double step = stepper_resource_range(stepper) / (RESOURCE_STEPS * work->divisions);
    if (!added && resource <= stored_resource(bits) + step) return;
    memcpy(bits, &resource, sizeof resource);
    if (!work->free_nodes.count) {
        LIST_PUSH(&work->free_nodes, (uint32_t)work->nodes.count);
        LIST_PUSH(&work->nodes, (node){0});
    }
    uint32_t index = work->free_nodes.items[--work->free_nodes.count];
    work->nodes.items[index] = (node){stepper_save(stepper), key, class};
    /* While a timer runs, early means with the most time left, whenever it was started. */
    uint64_t age = (uint64_t)1 << 32 | stepper->now.timer_age;
    heap_push(&work->queue, stepper->now.timers ? age : target_depth(stepper->target), index);
}

/* Returns a hash of where the input led. */
static uint64_t try_input(struct explorer *explorer, sweep *work, const node *from, uint32_t held) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, &from->at);
    for (uint32_t left = stepper_ticks_in(stepper, longest_hold_seconds); left; left--) {
        if (explorer_step(explorer, held) != STEP_MAPPED) break;
        uint64_t key = key_of(stepper, work, held, from->class);
        if (key == from->key && left > 1) continue;
        enqueue(stepper, work, key, from->class);
        break;
    }
    return pose_effect(0, &stepper->now);
}

/* In the air most buttons do nothing, and then as a rule they add nothing to other buttons either.
 * A large sweep skips most such inputs, but not one that has ever been an exception. */
static void expand(struct explorer *explorer, sweep *work, const node *from) {
    struct stepper *stepper = &explorer->stepper;
    bool large = work->divisions > FIRST_DIVISIONS && work->ticks > CHEAP_SWEEP;
    uint64_t ends[ACTION_SET_MOST_TRIES];
    size_t count = 0;
    uint32_t inert = 0;
    for (size_t i = 0; i < work->actions.tries; i++) {
        uint32_t held = action_set_input(&work->actions, stepper, i);
        bool needless = held & inert && !table_find(&work->exceptions, hash_add(0, held));
        if (needless && large && !rng_one_in(&stepper->random, RECHECK_ONE_IN)) continue;
        uint64_t end = try_input(explorer, work, from, held);
        bool repeated = false;
        for (size_t j = 0; needless && j < count; j++) repeated |= ends[j] == end;
        if (needless && !repeated) table_add(&work->exceptions, hash_add(0, held));
        bool one_button = !(held & (held - 1));
        if (count && one_button && end == ends[0] && !from->at.pose.grounded) inert |= held;
        ends[count++] = end;
    }
}

static void expand_next(struct explorer *explorer, sweep *work) {
    struct stepper *stepper = &explorer->stepper;
    uint32_t index = heap_pop(&work->queue).value;
    node from = work->nodes.items[index];
    work->nodes.items[index].at.state = NULL;
    LIST_PUSH(&work->free_nodes, index);
    bool outdone =
        stored_resource(table_find(&work->resources, from.key)) > (float)from.at.pose.resource;
    /* A replay comes before the count, so that a lack of memory does not leave the grid coarser. */
    if (!outdone && (from.at.state->snapshot || explorer_restore(explorer, &from.at))) {
        uint64_t began = target_ticks(stepper->target);
        expand(explorer, work, &from);
        work->ticks += target_ticks(stepper->target) - began;
    }
    stepper_release(stepper, &from.at);
}

static void seed_from(struct explorer *explorer, sweep *work, const checkpoint *at,
                      seed_class class) {
    if (class != SEED_NOT && explorer_restore(explorer, at))
        enqueue(&explorer->stepper, work, key_of(&explorer->stepper, work, 0, class), class);
}

static void drop_queue(struct explorer *explorer, sweep *work) {
    for (size_t i = 0; i < work->nodes.count; i++)
        stepper_release(&explorer->stepper, &work->nodes.items[i].at);
    LIST_FREE(&work->queue);
    LIST_FREE(&work->nodes);
    LIST_FREE(&work->free_nodes);
}

static void begin_sweep(struct explorer *explorer, sweep *work, uint32_t divisions) {
    drop_queue(explorer, work);
    work->cells_in_last_sweep = divisions > work->divisions ? work->resources.count : 0;
    table_free(&work->resources);
    work->divisions = divisions;
    work->timers = explorer->flags.timers.count;
    work->next_elite = work->ticks = 0;
    action_set_learn(&work->actions, explorer);
    seed_from(explorer, work, &explorer->stepper.start, SEED_PLAIN);
}

static bool deserves_finer(const struct explorer *explorer, const sweep *work) {
    if (explorer->island == ISLAND_FIRST) return !work->divisions;
    if (work->divisions < LEAST_DIVISIONS) return true;
    /* A search for a win may as well run out of ticks. Others are one of many, and have to end. */
    const struct stepper *stepper = &explorer->stepper;
    if (stepper->options.goal.reached && work->ticks * FINER_COST > stepper_ticks_left(stepper))
        return false;
    return work->divisions < MOST_DIVISIONS && work->ticks < CHEAP_SWEEP &&
           work->resources.count > work->cells_in_last_sweep;
}

/* Of two islands, the first makes the coarsest sweep and the second all the others.
 *
 * The archive's elites join only when the queue is empty. They came by slower ways, and would take
 * cells from the earliest states, which a level with a time limit needs. */
static turn take_turn(struct explorer *explorer, void *memory) {
    sweep *work = memory;
    const struct archive *archive = &explorer->archive;
    if (explorer->island == ISLAND_FIRST && work->divisions > FIRST_DIVISIONS) {
        drop_queue(explorer, work);
        return TURN_IDLE;
    }
    if (explorer->island == ISLAND_SECOND && work->divisions <= FIRST_DIVISIONS) {
        begin_sweep(explorer, work, 2 * FIRST_DIVISIONS);
    } else if (work->divisions && work->timers != explorer->flags.timers.count) {
        begin_sweep(explorer, work, work->divisions);
    } else if (work->queue.count) {
        for (int i = 0; i < EXPANSIONS_A_TURN && work->queue.count; i++)
            expand_next(explorer, work);
    } else if (work->divisions && work->next_elite < archive->elites.count) {
        while (work->next_elite < archive->elites.count && !explorer->stepper.halt) {
            const elite *from = &archive->elites.items[work->next_elite++];
            seed_from(explorer, work, &from->at, explorer_seed_class(explorer, from));
        }
    } else if (deserves_finer(explorer, work)) {
        begin_sweep(explorer, work, work->divisions ? 2 * work->divisions : FIRST_DIVISIONS);
    } else {
        return TURN_IDLE;
    }
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const sweep *work = memory;
    return table_bytes(&work->resources) + LIST_BYTES(&work->queue) + LIST_BYTES(&work->nodes) +
           LIST_BYTES(&work->free_nodes);
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    const sweep *work = memory;
    const struct stepper *stepper = &explorer->stepper;
    if (!work->divisions) return NULL;
    char *tried = work->actions.tries < stepper->options.mask_count
                      ? string_format("%zu of the inputs", work->actions.tries)
                      : string_copy("every input that acts");
    size_t waiting = work->queue.count, cells = work->resources.count;
    bool whole = !waiting && work->next_elite;
    char *line = string_format("grid search: %s from each of %s cells of %s by %s %s%s; "
                               "states of like speed in one cell were merged",
                               tried, number_brief(cells > waiting ? cells - waiting : 0).digits,
                               number_rounded(stepper->unit_x / work->divisions).digits,
                               number_rounded(stepper->unit_y / work->divisions).digits, unit,
                               whole ? "" : ", which is only a part of the level");
    free(tried);
    return line;
}

static void close_work(struct explorer *explorer, void *memory) {
    sweep *work = memory;
    drop_queue(explorer, work);
    table_free(&work->resources);
    table_free(&work->exceptions);
    LIST_FREE(&work->actions.masks);
}

const strategy grid_strategy = {sizeof(sweep), take_turn, bytes, describe, close_work, NULL};
