/* Input events on their way to the ticks that they belong to.
 *
 * A button only ever goes down and up in turn, so all that has to be kept is how many changes each
 * one is owed, by each of the next few ticks. A tick pays one change of each button, and passes the
 * rest on. */
#pragma once

#include <assert.h>
#include <string.h>

#include <foothold/loop.h>

enum { INPUT_SLOTS = 4, INPUT_BUTTONS = 32 };

static_assert(sizeof(((fh_loop_input *)0)->changes) == INPUT_SLOTS * INPUT_BUTTONS, "its shape");

/* Past 127 presses owed, whole presses go, so the button still ends up as it should. */
static inline void owe_changes(uint8_t *owed, unsigned more) {
    unsigned total = *owed + more;
    *owed = (uint8_t)(total > 255 ? 254 + total % 2 : total);
}

/* `slot` is how many ticks come before the event's own. Key repeats are passed over. */
static inline void input_add(fh_loop_input *input, const fh_event *event, unsigned slot) {
    if (event->button >= INPUT_BUTTONS) return;
    uint32_t bit = (uint32_t)1 << event->button;
    if (((input->latest & bit) != 0) == event->down) return;
    input->latest ^= bit;
    owe_changes(&input->changes[slot][event->button], 1);
}

/* Moves on by a tick. What that tick was still owed falls to the next. */
static inline void input_pass_tick(fh_loop_input *input) {
    for (unsigned button = 0; button < INPUT_BUTTONS; button++)
        owe_changes(&input->changes[1][button], input->changes[0][button]);
    memmove(input->changes[0], input->changes[1], (INPUT_SLOTS - 1) * sizeof input->changes[0]);
    memset(input->changes[INPUT_SLOTS - 1], 0, sizeof input->changes[0]);
}

static inline void input_fill_tick(fh_loop_input *input, fh_tick *tick) {
    uint32_t changed = 0;
    for (unsigned button = 0; button < INPUT_BUTTONS; button++) {
        if (!input->changes[0][button]) continue;
        input->changes[0][button]--;
        changed |= (uint32_t)1 << button;
    }
    input->held ^= changed;
    tick->held = input->held;
    tick->pressed = changed & input->held;
    tick->released = changed & ~input->held;
    input_pass_tick(input);
}
