/* Runs a job against a game in a new process, and says how that went.
 *
 * Game code runs nowhere but in a worker or in its instance (run/instance.h). A game with globals
 * therefore works on every core, and whatever it does (crash, exit, hang, print, eat memory) is a
 * report here and never our own end. */
#pragma once

#include "run/ending.h"
#include "run/instance.h"

/* How a job gets to the level's start. A reset is used only where cold starts are slow. */
typedef enum start_mode {
    /* In a process that has run nothing else. Every verdict is confirmed so. */
    START_COLD,
    /* By a reset, once doctor has vouched for that. For short jobs whose outcome must be that of
     * a cold start: shrinking, displays, pictures. */
    START_WARM,
    /* By a reset, vouched for or not, if the game cannot run in the worker. For long jobs that
     * restore snapshots anyway, and for any whose outcome is confirmed afterwards. */
    START_SEARCH
} start_mode;

/* The instance that is kept between workers. Empty when zeroed; release it with warm_close. */
typedef struct warm_instance {
    instance kept;
    uint64_t vouched; /* the identity of the options for which a reset is as good as a cold start */
} warm_instance;

/* What to run, and how. */
typedef struct launch {
    const struct project *project;
    const char *level; /* NULL: load the game, but do not start it */
    uint64_t seed;
    const settings *settings;
    const settings *defaults;  /* the game's own values, if they are known */
    const target_costs *costs; /* those of its description, if that is known */
    conditions conditions;
    bool respawns; /* play goes on after a death (target/target.h) */

    /* Optional: drawing that ticks leave out, which is traits.skippable. With no level and an empty
     * set, target_weigh finds that. A replay is never played so (run/recorder.h). */
    const function_set *skipped;

    const char *window;  /* as in target_options. What the game prints then goes to our stderr. */
    const char *confirm; /* as in target_options */
    start_mode start;
    warm_instance *warm;     /* NULL: every start is cold */
    text *log;               /* gains what the game prints, up to a cap; may be NULL */
    crash_set known_crashes; /* each ends only its run, like a death */
    bool brief;              /* a crash's cause needs no backtrace */
    bool keep_last_line;     /* print line by line, which is slow, so that a crash loses nothing */

    /* Optional: gains the real path of each file that the game read or looked for, and of each
     * folder that it listed; and FILES_UNKNOWN if there were too many to keep. */
    string_list *files_read;

    /* Optional: gains each line of status_approximate, once. */
    string_list *approximated;

    /* Optional: if the game leaks, is replaced by words that say so, for free(). */
    char **leak;
} launch;

#define FILES_UNKNOWN "*"
#define LEAK_WORDS "the game leaks"

/* Lets START_WARM reset this level, with these settings. */
void warm_vouch(const launch *wanted);

/* Whether a job with this launch would begin with a reset, or keep its instance for the next. */
bool warm_serves(const launch *wanted);

void warm_close(warm_instance *warm);

typedef struct worker_report {
    worker_end end;
    char *cause;        /* unless done: "the game was killed by SIGSEGV (...) in tick" */
    inputs inputs;      /* unless done: those that led there, the fatal tick included */
    uint64_t signature; /* of a crash (agent/crash.h), or 0 */
    bool survivable;    /* that crash can be among a launch's known ones */
    uint64_t ticks;
    text reply; /* all that the job sent, even if it did not finish */
} worker_report;

/* Runs in the worker, with the level started. It may read anything that existed at the fork. */
typedef void worker_job(struct target *target, const void *context);

/* Returns when the worker has ended. Release `*out` with worker_report_free. A worker that is cut
 * short (run/progress.h) ends as WORKER_FAULT. */
void worker_run(const launch *wanted, worker_job *job, const void *context, worker_report *out);

/* For a job: sends `bytes` to the caller of worker_run, and releases them. */
void worker_reply(text *bytes);

void worker_report_free(worker_report *report);
