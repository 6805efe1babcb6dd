#include "search/route/records.h"

#include <math.h>

#include "search/core/rollout.h"
#include "search/route/mutation.h"

enum { TRIES = 32 /* after each improvement of a record */, MOST_IMPROVEMENTS = 40 };

static void release(struct explorer *explorer, flight *old) {
    if (!old || --old->users) return;
    stepper_release(&explorer->stepper, &old->base);
    LIST_FREE(&old->moves);
    free(old);
}

void records_offer(struct explorer *explorer, records *book, uint64_t key, double value) {
    bool added;
    uint32_t *number = table_put(&book->numbers, key, &added);
    if (added) {
        *number = (uint32_t)book->all.count;
        LIST_PUSH(&book->all, (record){.best = -INFINITY});
    }
    record *held = &book->all.items[*number];
    if (value < held->best) return;
    book->flying->users++;
    /* An equal flight takes the record too, which lets the search drift across a plateau. Gains
     * within one flight are one improvement to a book of long flights. */
    bool again = book->repeats && held->flight == book->flying && held->tries == TRIES;
    if (value > held->best + 1e-4 && !again && held->improvements++ < MOST_IMPROVEMENTS) {
        if (!held->tries) LIST_PUSH(&book->open, *number);
        held->tries = TRIES;
    }
    release(explorer, held->flight);
    held->flight = book->flying;
    held->best = value;
    held->tick = book->tick;
    held->takeoff = book->takeoff;
    if (value > book->all.items[book->highest].best) book->highest = *number;
}

static flight *begin_flight(const checkpoint *base, seed_class class) {
    flight *made = memory_new(1, sizeof *made);
    *made = (flight){.base = checkpoint_share(base), .class = class, .users = 1};
    return made;
}

static void watch(struct explorer *explorer, void *context) {
    records *book = context;
    book->tick++;
    if (explorer->stepper.now.grounded) book->takeoff = book->tick;
    book->watch(explorer, book->context);
}

static void fly(struct explorer *explorer, records *book, flight *trial) {
    book->flying = trial;
    book->tick = book->takeoff = 0;
    book->flights++;
    flight_play(explorer, &trial->base, &trial->moves, watch, book);
    release(explorer, trial);
}

void records_fly(struct explorer *explorer, records *book, const checkpoint *base, seed_class class,
                 inputs moves) {
    flight *trial = begin_flight(base, class);
    trial->moves = moves;
    fly(explorer, book, trial);
}

/* Flights grow as they are varied. Only the run-up and the last jump are worth playing again. */
static void trim(struct explorer *explorer, record *held) {
    struct stepper *stepper = &explorer->stepper;
    uint32_t run_up = stepper_ticks_in(stepper, 0.5);
    if (held->takeoff < 2 * run_up) return;
    uint32_t cut = held->takeoff - run_up;
    inputs dropped = {0};
    inputs_add_slice(&dropped, &held->flight->moves, 0, cut);
    explorer_restore(explorer, &held->flight->base);
    for (size_t i = 0; i < dropped.count; i++)
        for (uint32_t left = dropped.items[i].ticks; left; left--)
            explorer_step(explorer, dropped.items[i].held);
    LIST_FREE(&dropped);
    checkpoint base = stepper_save(stepper);
    flight *rest = begin_flight(&base, held->flight->class);
    stepper_release(stepper, &base);
    inputs_add_slice(&rest->moves, &held->flight->moves, cut, UINT64_MAX);
    release(explorer, held->flight);
    held->flight = rest;
    held->tick -= cut;
    held->takeoff -= cut;
}

/* What gained a little once, such as a flap or a hop, may gain as much again. */
static void repeat_ending(struct stepper *stepper, inputs *moves) {
    uint64_t end = inputs_ticks(moves),
             period = 1 + rng_span(&stepper->random, stepper_ticks_in(stepper, 1));
    inputs loop = {0};
    inputs_add_slice(&loop, moves, end > period ? end - period : 0, end);
    for (uint64_t added = 0; added < end + stepper_ticks_in(stepper, 1); added += period)
        inputs_add_slice(moves, &loop, 0, period);
    LIST_FREE(&loop);
}

static void vary(struct explorer *explorer, records *book, record *held) {
    struct stepper *stepper = &explorer->stepper;
    trim(explorer, held);
    flight *trial = begin_flight(&held->flight->base, held->flight->class);
    bool new_ending = rng_one_in(&stepper->random, book->repeats ? 2 : 8);
    uint32_t kept = new_ending ? rng_below(&stepper->random, held->tick + 1)
                               : held->tick + stepper_ticks_in(stepper, 0.1);
    inputs_add_slice(&trial->moves, &held->flight->moves, 0, kept);
    if (!new_ending) {
        mutate_moves(stepper, &trial->moves, held->tick);
    } else if (book->repeats && rng_one_in(&stepper->random, 2)) {
        repeat_ending(stepper, &trial->moves);
    } else {
        flight_improvise(stepper, &trial->moves);
    }
    fly(explorer, book, trial);
}

void records_vary_open(struct explorer *explorer, records *book) {
    uint32_t slot = rng_below(&explorer->stepper.random, (uint32_t)book->open.count);
    record *held = &book->all.items[book->open.items[slot]];
    if (!--held->tries) book->open.items[slot] = book->open.items[--book->open.count];
    vary(explorer, book, held);
}

void records_vary_highest(struct explorer *explorer, records *book) {
    vary(explorer, book, &book->all.items[book->highest]);
}

size_t records_bytes(const records *book) {
    enum { TYPICAL_FLIGHT = 256 };
    return table_bytes(&book->numbers) + LIST_BYTES(&book->all) + LIST_BYTES(&book->open) +
           book->all.count * TYPICAL_FLIGHT;
}

void records_clear(struct explorer *explorer, records *book) {
    for (size_t i = 0; i < book->all.count; i++) release(explorer, book->all.items[i].flight);
    table_free(&book->numbers);
    LIST_FREE(&book->all);
    LIST_FREE(&book->open);
    book->highest = 0;
}

void flight_improvise(struct stepper *stepper, inputs *moves) {
    uint64_t style = rng_next(&stepper->random);
    for (uint32_t ticks = 0; ticks < stepper_ticks_in(stepper, 0.8);) {
        input_run run = style_next(stepper, style);
        inputs_add(moves, run.held, run.ticks);
        ticks += run.ticks;
    }
}

void flight_play(struct explorer *explorer, const checkpoint *base, inputs *moves,
                 flight_watcher *watcher, void *context) {
    struct stepper *stepper = &explorer->stepper;
    if (!moves->count) inputs_add(moves, stepper->options.masks[0], 1);
    explorer_restore(explorer, base);
    uint32_t stuck = stepper_ticks_in(stepper, 0.25);
    size_t run = 0;
    uint32_t in_run = 0;
    for (uint32_t ticks = 0; ticks < explorer->longest_flight; ticks++) {
        bool run_is_over = in_run >= moves->items[run].ticks;
        if (run_is_over && run + 1 < moves->count) {
            run++;
            in_run = 0;
        } else if (run_is_over && (stepper->now.grounded || stepper->now.still > stuck)) {
            break;
        }
        in_run++;
        if (explorer_step(explorer, moves->items[run].held) != STEP_MAPPED) break;
        watcher(explorer, context);
    }
    moves->items[run].ticks = in_run;
    moves->count = run + 1;
}
