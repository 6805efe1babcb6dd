/* The benchmarks. Each prints a table, and none fails for being slow. docs/performance.md has the
 * figures and says how to read them. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "checks/setup.h"

#define EXAMPLE(name) (SOURCE_DIR "/examples/" name)

/* The commands that users wait for, on puff. */
bool bench_puff(error *why);

/* The search's speed beside the game's own. */
bool bench_rate(const setup *ready, error *why);

/* The scheduler's smoothness beside that of the usual loops. */
bool bench_loop(error *why);

/* What each queue depth and overflow policy does on displays that cannot keep up. */
bool bench_queue(error *why);

/* One tick of many bodies. */
bool bench_bodies(error *why);

/* One run of the foothold program. */
typedef struct timing {
    double seconds, cpu_seconds;
    double peak_mb; /* of its largest process */
} timing;

/* Runs `foothold` with these NULL-ended arguments on two cores, and fails unless it ends with
 * `status`. A quick command is run several times, and the median is kept. */
bool measure_command(const char *const *arguments, int status, timing *out, error *why);

/* This process's time on a core, which other work on the machine does not add to. */
double measure_cpu_seconds(void);

#endif
