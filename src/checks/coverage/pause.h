/* Finds the buttons that pause the game, so that paused time is not counted as air time, and a
 * trial that has paused the game can resume it.
 *
 * A paused player, a hovering one and a stuck one all stand still in the air. What tells a pause is
 * that it leaves no trace: one press freezes the player with nothing held, another ends that, and
 * the flight then goes on exactly as it would have. */
#pragma once

#include "search/core/stepper.h"

/* Empty when zeroed. */
typedef struct pause_finder {
    unsigned tries, flights;
    bool has_risen; /* in one of those, so the player was in control */
} pause_finder;

/* After each step. Early in the first few flights, it tries each button, adds those that pause to
 * the stepper's `pause_buttons`, and puts the game back as it was. */
void pause_finder_tick(pause_finder *self, struct stepper *stepper);
