/* What each button does to a player who stands, as found by holding it in a few places. */
#pragma once

#include "search/core/explorer.h"

/* Each is a mask, and 0 if no button does that. */
typedef struct controls {
    uint32_t walk[2]; /* left and right */
    uint32_t jumps;
    uint32_t quiet; /* those that mostly do nothing, and do not pause */
} controls;

controls controls_learn(struct explorer *explorer);
