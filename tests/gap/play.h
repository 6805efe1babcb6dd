/* Checks levels of yard.c through the command line, and plays the replays that come out in this
 * process, so that no figure is taken on the checker's word. */
#ifndef GAP_PLAY_H
#define GAP_PLAY_H

#include <foothold/game.h>

#include "project/replay.h"
#include "support/cli.h"

/* Runs `reach` on one level of `module`, with further arguments. Saved routes go to "routes". */
const cli_run *check_level(const char *module, const char *level, const char *const *arguments);

/* Saves a route through `level` with the default parameters, and reads it. */
replay save_route(const char *level, const char *seed);

/* Reads a replay, bound to the game's buttons. Release it with replay_free. */
replay read_replay(const char *path);

typedef LIST(uint32_t) tick_list;

/* What is held on each tick. */
tick_list ticks_of(const replay *recorded);

typedef struct outing {
    fh_status status;
    double left, right, peak; /* the extremes of the player's sides, and the height of its feet */
} outing;

/* Plays `held` with the level and parameters of `recorded`. */
outing play(const replay *recorded, const tick_list *held);

#endif
