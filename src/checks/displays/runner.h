/* The display runner plays batches of runs, keeps to the budget, and judges a crash in one.
 *
 * Inside a worker it plays on that worker's target, with a reset before each run. Outside, it
 * starts workers. A loop may keep its clock and accumulator outside a declared state, where a reset
 * does not reach, so runs then share a worker only if the game has been seen to repeat itself in
 * one. */
#pragma once

#include "checks/displays/run.h"

typedef enum runner_state {
    RUNNER_GOING,
    RUNNER_SPENT, /* a batch did not fit in the budget */
    RUNNER_JUDGED /* the game died or does not repeat itself, and `result` says so */
} runner_state;

typedef struct display_runner {
    level_context *level;
    struct result *result; /* gains the ticks spent */
    double tick_hz;
    struct target *target;            /* NULL outside a worker */
    lead_cache leads;                 /* of that target */
    runner_state state;               /* unless it is going, nothing more is played */
    bool shares_ticks, shares_frames; /* runs of that sort may share a worker */
    /* While a finding is confirmed, starts are cold, and the last run of a batch is compared with
     * one that has a worker to itself. */
    bool confirming;
    uint64_t confirm_until; /* the result's ticks at which that stops */
    bool in_doubt;          /* a run looked wrong, and the budget ended before that was settled */
} display_runner;

/* Begins confirming, which may go beyond the budget: it has an allowance of its own. */
void runner_confirm(display_runner *runner);
uint64_t runner_ticks_left(const display_runner *runner);

/* The ticks that the check is worth, by their declared cost and any budget above the default. */
uint64_t runner_effort(const display_runner *runner);

/* 1 if that pays for every probe on every display. Otherwise the probes take turns, each on one
 * display in so many. */
size_t runner_stride(const display_runner *runner);

/* Whether a reset is known to be as good as a cold start, even after frames. */
bool runner_trusts_resets(const display_runner *runner);

/* Whether snapshots can hold all of the game, its loop too. If so, `*out` starts it that way. */
bool runner_can_hold_all(const display_runner *runner, start_mode start, launch *out);

/* Finds out which runs may share a worker, by playing `script` again and again. A game that does
 * not repeat itself even from cold starts is judged nondeterministic. */
void runner_test_sharing(display_runner *runner, const inputs *script);

/* The traces of runs that are all on displays or all through `tick`, for traces_free. NULL unless
 * the runner is still going. */
trace *runner_play(display_runner *runner, const display_run *runs, size_t count);
void traces_free(trace *list, size_t count);
bool traces_agree(const trace *one, const trace *other);

/* Plays the first `seconds` of a run on a display from a cold start, as the replay of `result`. */
worker_end runner_record(const display_runner *runner, const display_run *run, double seconds,
                         struct result *result, trace *seen);

/* The nearest whole number of ticks, and at least one. */
uint32_t runner_ticks(const display_runner *runner, double seconds);
