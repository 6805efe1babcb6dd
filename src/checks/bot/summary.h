/* What a bot's runs add up to: a win rate with its interval, and where the rest ended. */
#pragma once

#include "checks/bot/player.h"

/* Runs that ended in the same way and near each other. */
typedef struct ending {
    const bot_run *typical;
    size_t count;
} ending;

typedef struct summary {
    size_t wins, runs;
    double low, high;    /* Wilson's 95% interval for the win rate */
    double median_ticks; /* of the wins */
    const bot_run *first_win;
    LIST(ending) endings; /* the most runs first */
} summary;

/* It borrows the runs. Release `endings` with LIST_FREE. */
summary summary_make(const run_list *all);
