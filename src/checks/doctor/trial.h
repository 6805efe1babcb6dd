/* Plays the same inputs in two fresh processes, once plainly and once with a variation that should
 * make no difference, and finds where the views part. */
#ifndef CHECKS_DOCTOR_TRIAL_H
#define CHECKS_DOCTOR_TRIAL_H

#include "checks/check.h"
#include "checks/doctor/sight.h"

typedef LIST(inputs) input_lists;

void input_lists_free(input_lists *lists);

typedef struct variation {
    conditions conditions;  /* with `junk`, the stack is full of it too */
    bool drawn;             /* after every tick */
    bool rewound;           /* again and again, the game plays on a little and is restored */
    bool in_both;           /* the first run has all this too, and is not plain */
    const inputs *preludes; /* each is played first, and the start restored after it */
    size_t prelude_count;
} variation;

/* The views of one run, from before its first tick. They survive the worker's death. */
typedef struct sightings {
    size_t count;
    sight sights[];
} sightings;

sightings *sightings_new(const inputs *route);
void sightings_free(sightings *old, const inputs *route);

/* In a worker. `unrestored` is as in target_probes. */
void trial_play(struct target *target, const variation *varied, const input_set *allowed,
                const inputs *route, uint32_t unrestored, sightings *out);

typedef struct difference {
    uint64_t tick; /* the first after which the runs differ; 0 is the level's start */
    position at;
    char *words; /* what differs; for free() */
} difference;

/* If the runs differ, replaces `*out`. The
 * ticks spent are added to `result`. */
bool trial_differs(const level_context *level, const variation *varied, const inputs *route,
                   difference *out, struct result *result);

/* Runs a job under a variation's conditions. What the game prints there is not logged. */
void trial_run_job(const level_context *level, conditions changed, worker_job *job,
                   const void *context, worker_report *out, struct result *result);

#endif
