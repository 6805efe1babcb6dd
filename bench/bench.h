/* The benchmarks. Each prints a table, and none fails for being slow. docs/performance.md has the
 * figures and says how to read them. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "session/session.h"

#define EXAMPLE(name) (SOURCE_DIR "/examples/" name)
#define BENCH_OUT BUILD_DIR "/bench-out"
#define TRACK (BUILD_DIR "/bench/track.so")

/* A NULL-ended list of strings. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool bench_commands(struct error *error); /* those that users wait for, on puff */
bool bench_ticks(struct error *error);    /* the ticks of red and full checks, on puff */
bool bench_exhaust(struct error *error);  /* the speed and memory of a proof */
bool bench_scale(struct error *error);    /* a long level, and many levels */
bool bench_seeds(struct error *error);    /* a generated level on 1,000 seeds */
bool bench_loop(
    struct error *error); /* the scheduler's smoothness beside that of the usual loops */
bool bench_queue(
    struct error *error); /* depths and overflow policies on displays that cannot keep up */
bool bench_bodies(struct error *error); /* one tick of many bodies */

bool bench_rate(const struct session *session,
                struct error *error); /* the search's speed beside the game's own */
bool bench_baseline(const struct session *session,
                    struct error *error); /* a first route, beside a plain Go-Explore */
bool bench_workers(const struct session *session, struct error *error); /* two workers beside one */

/* One run of the foothold program. */
typedef struct timing {
    double seconds, cpu_seconds;
    double peak_mb; /* of its largest process */
    int status;
} timing;

/* Runs `foothold` with these arguments and this many jobs, into BENCH_OUT, and fails if it refuses
 * the call. A quick command is run several times, and the median is kept. */
bool measure_command(const char *const *arguments, unsigned jobs, timing *out, struct error *error);

/* The results.json of the last command, as a new reference; or NULL. */
json_t *measure_results(void);

/* Runs a command once, at the declared costs of the tests' engine if so asked, and gives its
 * results.json as a new reference. */
bool measure_ticks(const char *const *arguments, bool on_engine, json_t **out, struct error *error);

/* Runs a job on a level with the default search options for a context, and reads its reply, of
 * `size` bytes, into `out`. */
bool measure_in_worker(const struct session *session, const char *level, worker_job *job, void *out,
                       size_t size, struct error *error);
void measure_reply(const void *figures, size_t size);

/* This process's time on a core, which other work on the machine does not add to. */
double measure_cpu_seconds(void);

/* The same for the process of a game that does not run in the worker, from a measured job. */
double measure_engine_seconds(void);

/* The most memory that this process has held. */
double measure_peak_bytes(void);

#endif
