#include "search/route/mutation.h"

enum { MOST_CHANGES = 3, MID_RUN_ODDS = 3 /* one change in so many starts inside a run */ };

/* The longest stretch that a change covers; each is as likely. */
static const double fine_seconds = 0.05, coarse_seconds = 0.5;
static const double shift_seconds = 0.4; /* the most, for mutate_timing */

/* Replaces `removed` ticks with `added` ticks of `held`, which moves all that follows. */
static void splice(inputs *moves, uint32_t first, uint32_t removed, uint32_t held, uint32_t added) {
    inputs out = {0};
    inputs_add_slice(&out, moves, 0, first);
    inputs_add(&out, held, added);
    inputs_add_slice(&out, moves, (uint64_t)first + removed, UINT64_MAX);
    LIST_FREE(moves);
    *moves = out;
}

/* Sets `buttons` as they are in `like` for some ticks, and leaves the rest where it is. */
static void paint(struct stepper *stepper, inputs *moves, uint32_t first, uint32_t ticks,
                  uint32_t buttons, uint32_t like) {
    inputs out = {0}, middle = {0};
    inputs_add_slice(&out, moves, 0, first);
    inputs_add_slice(&middle, moves, first, (uint64_t)first + ticks);
    for (size_t i = 0; i < middle.count; i++) {
        uint32_t held = (middle.items[i].held & ~buttons) | (like & buttons);
        inputs_add(&out, stepper_legal(stepper, held), middle.items[i].ticks);
    }
    inputs_add_slice(&out, moves, (uint64_t)first + ticks, UINT64_MAX);
    LIST_FREE(&middle);
    LIST_FREE(moves);
    *moves = out;
}

static void mutate_once(struct stepper *stepper, inputs *moves, uint32_t within) {
    /* The stretch to change mostly begins at a change of input, since that is where timing lies. */
    rng *random = &stepper->random;
    uint32_t runs = 0, first = 0;
    for (uint32_t tick = 0; runs < moves->count && tick < within; runs++)
        tick += moves->items[runs].ticks;
    uint32_t run = rng_below(random, runs);
    for (uint32_t i = 0; i < run; i++) first += moves->items[i].ticks;
    double longest = rng_one_in(random, 2) ? fine_seconds : coarse_seconds;
    uint32_t ticks = rng_span(random, stepper_ticks_in(stepper, longest));
    uint32_t before = moves->items[run ? run - 1 : 0].held, after = moves->items[run].held;
    if (rng_one_in(random, MID_RUN_ODDS)) {
        first += rng_below(random, moves->items[run].ticks);
        before = after;
    }

    uint32_t back = ticks < first ? ticks : first;
    uint32_t button = stepper_any_button(stepper);
    uint32_t changing = before != after ? before ^ after : button;
    switch (rng_below(random, 8)) {
    case 0: /* everything from here, later */
        splice(moves, first, 0, before, ticks);
        break;
    case 1: /* everything from here, earlier */
        splice(moves, first - back, back, 0, 0);
        break;
    case 2: /* this change alone, later */
        paint(stepper, moves, first, ticks, changing, before);
        break;
    case 3: /* this change alone, earlier */
        paint(stepper, moves, first - back, back, changing, after);
        break;
    case 4: /* another input, put in */
        splice(moves, first, 0, stepper_any_input(stepper), ticks);
        break;
    case 5: /* one button, from here to the end */
        paint(stepper, moves, first, UINT32_MAX, button, ~after);
        break;
    default: /* one button, for a while */
        paint(stepper, moves, first, ticks, button, ~after);
    }
}

void mutate_moves(struct stepper *stepper, inputs *moves, uint32_t ticks) {
    for (uint32_t changes = rng_span(&stepper->random, MOST_CHANGES); changes; changes--) {
        if (!moves->count) inputs_add(moves, stepper_any_input(stepper), 1);
        mutate_once(stepper, moves, ticks);
    }
}

void mutate_timing(struct stepper *stepper, inputs *moves) {
    rng *random = &stepper->random;
    if (moves->count < 2) {
        mutate_moves(stepper, moves, UINT32_MAX);
        return;
    }
    uint32_t run = rng_below(random, (uint32_t)moves->count - 1), end = 0;
    for (uint32_t i = 0; i <= run; i++) end += moves->items[i].ticks;
    uint32_t ticks = rng_span(random, stepper_ticks_in(stepper, shift_seconds));
    if (ticks < moves->items[run].ticks && rng_one_in(random, 2)) {
        splice(moves, end - ticks, ticks, 0, 0);
    } else {
        splice(moves, end, 0, moves->items[run].held, ticks);
    }
}
