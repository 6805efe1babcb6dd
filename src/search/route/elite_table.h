/* Many hill climbs that share their trials, as in MAP-Elites. A watcher sees each tick of a
 * trajectory and offers it under any number of keys; each key keeps the best that it was offered,
 * and is varied for as long as that goes on improving. */
#pragma once

#include "search/route/hill_climb.h"

/* Zero it, and set `watch` and `context` before the first trajectory. */
typedef struct elite_table {
    trajectory_watcher *watch;
    void *context;
    bool repeats; /* also vary a trajectory by playing its last moments over and over */

    table numbers;
    LIST(hill_climb) climbs;
    LIST(uint32_t) open; /* climbs with tries left */
    uint32_t highest;    /* the climb with the greatest score */
    uint64_t played;     /* trajectories */
    trajectory *playing; /* the watcher first sees its tick 1 */
} elite_table;

/* For the watcher: offers the trajectory that is playing to the climb for `key`. */
void elite_table_offer(struct explorer *explorer, elite_table *elites, uint64_t key, double score);

/* Plays `trial` under the watcher, and releases it. */
void elite_table_play(struct explorer *explorer, elite_table *elites, trajectory *trial);

/* Plays a variation on one of the open climbs, or on the highest. There must be one. */
void elite_table_vary_open(struct explorer *explorer, elite_table *elites);
void elite_table_vary_highest(struct explorer *explorer, elite_table *elites);

size_t elite_table_bytes(const elite_table *elites);

/* Forgets every climb. The table can be used again. */
void elite_table_clear(struct explorer *explorer, elite_table *elites);
