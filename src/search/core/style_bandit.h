/* Learns which styles of play (search/core/rollout.h) make progress in this level.
 *
 * Each three bits of a style are one choice, such as how often a button is held. Each choice is a
 * bandit with eight arms, and an arm is drawn more often the more it has gained for its ticks. Old
 * rollouts are forgotten, so where the way turns or stalls, all arms get their turn again. */
#pragma once

#include "search/core/stepper.h"

enum { STYLE_CHOICES = 21, STYLE_ARMS = 8 };

typedef struct style_arm {
    double gain, ticks;
} style_arm;

/* It knows nothing when zeroed. */
typedef struct style_bandit {
    style_arm arms[STYLE_CHOICES][STYLE_ARMS], all;
} style_bandit;

uint64_t style_bandit_draw(const style_bandit *bandit, struct stepper *stepper);

/* A rollout in `style` took `ticks`, and gained this much, in any unit. */
void style_bandit_learn(style_bandit *bandit, const struct stepper *stepper, uint64_t style,
                        double gain, uint64_t ticks);
