#include "run/progress.h"

#include <stdio.h>

#include "base/clock.h"

static task_progress unwatched;
task_progress *own_progress = &unwatched;

double progress_clock(const task_progress *task) {
    return clock_seconds() - task->paused_seconds;
}

void progress_begin(const char *activity, const char *level, uint64_t budget) {
    task_progress *own = own_progress;
    snprintf(own->activity, sizeof own->activity, "%s", activity);
    snprintf(own->level, sizeof own->level, "%s", level ? level : "");
    own->began = progress_clock(own);
    own->ticks = 0;
    own->budget = budget;
}

bool progress_must_stop(void) {
    return own_progress->order > (own_progress->finishing ? ORDER_WIND_UP : ORDER_GO_ON);
}

const best_run *best_current(const best_so_far *best) {
    return &best->runs[best->current % COUNT_OF(best->runs)];
}

void best_inputs(const best_run *run, inputs *out) {
    for (size_t i = 0; i < run->count && i < BEST_MOST_RUNS; i++)
        inputs_add(out, run->runs[i].held, run->runs[i].ticks);
}

void best_forget(best_so_far *best) {
    best_run *run = &best->runs[best->current % COUNT_OF(best->runs)];
    run->won = run->at.known = false;
    run->ticks = run->count = 0;
    run->distance = 0;
    atomic_flag_clear(&best->writing);
}
