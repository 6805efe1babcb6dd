/* Holds a check against one of the games of arcade.h: the fault is caught, and its twin passes. */
#ifndef RULES_PLANTED_H
#define RULES_PLANTED_H

#include <foothold/game.h>

#include "support/cli.h"

#define ANYWHERE                                                                                   \
    { 0, 0, 0, 0 }

typedef struct planted {
    const char *game;
    const char *check, *kind;
    const char *rules; /* lines for [rules] */
    const char *words; /* in the message */
    fh_box at;         /* where the finding must be */
    unsigned most_presses;
    unsigned seeds;
} planted;

/* Runs each as a cmocka test, on its seeds. `argv` may give another number of them, and then a
 * game. */
int planted_run(const char *module, const planted *faults, size_t count, int argc, char **argv);

/* Writes a project for the `levels` of `module`, which ends in `more`, and returns its path. */
const char *planted_project(const char *module, const char *levels, const char *more);

#endif
