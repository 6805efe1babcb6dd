/* Shortcuts: wins that take a small part of the saved route's time, or skip a mode that it goes
 * through. The saved route stands for how the level is meant to be played, so without one there are
 * none. They are looked for among the wins of the coverage run. */
#pragma once

#include "checks/coverage/coverage.h"

enum { SHORTCUT_MODES = 32, SHORTCUT_WINS = 16 };

/* The fastest win that went through one set of modes. */
typedef struct shortcut_win {
    uint32_t modes_seen;
    uint64_t ticks;
    inputs route;
} shortcut_win;

/* Empty when zeroed. */
typedef struct shortcut_watch {
    LIST(uint64_t) modes; /* the first that were met, each for a bit of pose.modes_seen */
    size_t last_mode;
    LIST(shortcut_win) wins;
} shortcut_watch;

/* After each step of a coverage run of a level that has a saved route. */
void shortcut_watch_tick(shortcut_watch *self, struct stepper *stepper);

/* Writes the best shortcut, or that there is none, unless `findings` is NULL. Empties the watch. */
void shortcut_watch_report(shortcut_watch *self, coverage_run *run, text *findings);

typedef struct shortcut {
    inputs route; /* empty: there is none */
    bool skips;
    uint64_t mode;    /* that it skips */
    position mode_at; /* where the saved route enters that */
} shortcut;

void wire_get_shortcut(wire *in, shortcut *out);

/* Plays it from a cold start, and judges `result`. False if it did not win there, and the result is
 * then to be dropped. */
bool shortcut_confirm(level_context *level, const shortcut *found, struct result *result);
