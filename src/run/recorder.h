/* Plays inputs in a worker and writes down what happens, as a replay. From a cold start, this is
 * what confirms a route: nothing that a search did can have reached that run. No crash is survived
 * here, known or not. */
#pragma once

#include "project/replay.h"
#include "run/worker.h"
#include "target/game_info.h"

typedef struct recording {
    replay replay;      /* stops where the run did, which may be before the inputs end */
    worker_end worker;  /* `replay.end` means something only if done, crashed or hung */
    char *cause;        /* unless the worker was done */
    uint64_t signature; /* these two as in worker_report */
    bool survivable;
    uint64_t ticks;
} recording;

/* Each run of `played` becomes one step. Release `*out` with recording_free. */
void recorder_play_steps(const launch *wanted, const game_info *game, const inputs *played,
                         recording *out);

/* The same, with long runs split at each landing and every two seconds. Then the replay can say
 * closely where it stops matching, and shows which ledges its route used. */
void recorder_play(const launch *wanted, const game_info *game, const inputs *played,
                   recording *out);

void recording_free(recording *recorded);
