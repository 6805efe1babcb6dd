/* Runs a job against a game in a fresh process, and says how that went.
 *
 * Game code runs nowhere else. A game with globals therefore works on every core, and whatever it
 * does (crash, exit, hang, print, eat memory) is a report here and never our own end. */
#ifndef HOST_WORKER_H
#define HOST_WORKER_H

#include "host/host.h"

typedef enum worker_end {
    WORKER_FAULT, /* the process died outside the game's code */
    WORKER_DONE,
    WORKER_REFUSED, /* the game would not load, or would not start the level, or cannot be held */
    WORKER_CRASHED, /* the game died or exited */
    WORKER_HUNG,
    WORKER_OUT_OF_MEMORY
} worker_end;

typedef struct worker_report {
    worker_end end;
    char *cause;   /* unless done: "the game was killed by SIGSEGV (...) in tick" */
    inputs inputs; /* unless done: those that led there, the fatal tick included */
    uint64_t ticks;
    text reply; /* all that the job sent, even if it did not finish */
} worker_report;

/* Runs in the worker, with the level started. It may read anything that existed at the fork. */
typedef void worker_job(host *running, const void *context);

/* Returns when the worker has ended. Release `*out` with worker_report_free. */
void worker_run(const launch *wanted, worker_job *job, const void *context, worker_report *out);

/* For a job: sends `bytes` to the caller of worker_run, and releases them. */
void worker_reply(text *bytes);

void worker_report_free(worker_report *report);

#endif
