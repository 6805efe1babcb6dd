/* The rate at which a game runs its frames.
 *
 * For its first few, it is given a display far faster than any real one. If its clock moves on by
 * more than that, it paces itself, by sleeping or by spinning. Otherwise it follows the display. */
#pragma once

#include <stdbool.h>

typedef struct pace {
    double hz; /* 0: it needs another frame */
    bool ignores_display;
} pace;

/* At the end of each frame, until it gives the rate. */
pace pace_measure(bool has_vsync);
