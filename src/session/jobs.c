#include "session/jobs.h"

#include <string.h>

#include "base/clock.h"
#include "run/budget.h"
#include "run/pool.h"

typedef struct batch {
    job_list *jobs;
    const job_watcher *watcher;
    LIST(size_t) pending; /* the job behind each task */
    size_t announced, done;
} batch;

void jobs_push(job_list *jobs, job added) {
    added.number = jobs->count;
    LIST_PUSH(jobs, added);
}

void jobs_add(job_list *jobs, const struct session *session, check_set checks) {
    for (size_t i = 0; checks && i < session->levels.count; i++) {
        const level_entry *level = &session->levels.items[i];
        jobs_push(
            jobs,
            (job){.session = session, .level = level, .checks = checks, .label = level->name});
    }
}

void jobs_keep_shard(job_list *jobs, size_t index, size_t count) {
    size_t kept = 0;
    for (size_t i = index - 1; i < jobs->count; i += count) jobs->items[kept++] = jobs->items[i];
    jobs->count = kept;
}

static void run_check(const check *one, level_context *level, results *out) {
    if (level->stopped_in) {
        result_judge(results_add(out, one->name, level->name), OUTCOME_SKIPPED, "stopped",
                     "the level cannot be run; see %s", level->stopped_in);
        return;
    }
    size_t first = level->first_result = out->count;
    double began = clock_seconds();
    one->run(level, out);
    out->items[first]->seconds = clock_seconds() - began;
}

void job_check_level(job *wanted) {
    const level_entry *entry = wanted->level;
    level_context level = session_context(wanted->session);
    level.name = entry->name;
    level.saved = entry->saved;
    level.unusable = entry->unusable;
    level.checks = wanted->checks;
    level.results = &wanted->results;
    level.launch = session_launch(wanted->session, entry->name);
    level.launch.log = &wanted->log;
    level.launch.warm = wanted->warm;
    for (size_t i = 0; i < CHECK_COUNT; i++) level.observers[i] = all_checks[i]->observer;
    for (size_t i = 0; i < CHECK_COUNT; i++)
        if (wanted->checks & CHECK_SET(i)) run_check(all_checks[i], &level, &wanted->results);
    LIST_FREE(&level.coverage);
    free(level.confirmed);
    LIST_FREE(&level.route);
    free(level.distrust);
}

void job_write_answer(const job *ended, text *out) {
    wire_put_results(out, &ended->results);
    size_t size = ended->picture ? strlen(ended->picture) : 0;
    WIRE_PUT(out, size);
    if (size) text_add(out, ended->picture, size);
    if (ended->log.count) text_add(out, ended->log.items, ended->log.count);
}

bool job_read_answer(job *ended, const text *answer) {
    wire in = wire_open(answer);
    wire_get_results(&in, &ended->results);
    size_t size;
    WIRE_GET(&in, size);
    if (size > in.left) return false;
    if (size) wire_get(&in, ended->picture = memory_new(size + 1, 1), size);
    if (in.left && !in.cut_short) text_add(&ended->log, in.next, in.left);
    return !in.cut_short;
}

static void run_task(void *context, size_t task, text *answer) {
    const batch *self = context;
    job *wanted = &self->jobs->items[self->pending.items[task]];
    warm_instance warm = {0};
    if (budget_starts_are_dear(&wanted->session->game.traits.costs)) wanted->warm = &warm;
    double began = clock_seconds();
    (wanted->work ? wanted->work : job_check_level)(wanted);
    if (wanted->study) wanted->results.items[0]->seconds = clock_seconds() - began;
    if (wanted->pictures == PICTURE_ALWAYS ||
        (wanted->pictures == PICTURE_OF_FINDINGS && results_have_finding(&wanted->results)))
        wanted->picture = wanted->take_picture(wanted->session, &wanted->results, wanted->warm);
    warm_close(&warm);
    job_write_answer(wanted, answer);
}

static void give_up(job *wanted, const char *kind, const char *cause) {
    results_free(&wanted->results);
    if (wanted->study)
        result_judge(results_add(&wanted->results, wanted->study, NULL), OUTCOME_UNKNOWN, kind,
                     "%s: %s", wanted->label, cause);
    for (size_t i = 0; i < CHECK_COUNT && !wanted->study; i++)
        if (wanted->checks >> i & 1)
            result_judge(results_add(&wanted->results, all_checks[i]->name, wanted->level->name),
                         OUTCOME_UNKNOWN, kind, "%s", cause);
    wanted->done = true;
}

static void announce(batch *self) {
    for (; self->announced < self->jobs->count; self->announced++) {
        job *next = &self->jobs->items[self->announced];
        if (!next->done) return;
        if (self->watcher->finished) self->watcher->finished(self->watcher->context, next);
    }
}

static void task_finished(void *context, size_t task, const text *answer, const char *failure) {
    batch *self = context;
    job *ended = &self->jobs->items[self->pending.items[task]];
    if (failure || !job_read_answer(ended, answer)) {
        char *cause =
            string_format("the process that checked it %s", failure ? failure : "gave no answer");
        give_up(ended, "error", cause);
        free(cause);
    }
    ended->done = true;
    if (!failure && self->watcher->answered) self->watcher->answered(self->watcher->context, ended);
    self->done++;
    announce(self);
}

static void task_waiting(void *context, size_t task) {
    const batch *self = context;
    if (self->watcher->waiting)
        self->watcher->waiting(self->watcher->context,
                               &self->jobs->items[self->pending.items[task]], self->done,
                               self->jobs->count);
}

int jobs_run(job_list *jobs, unsigned cores, const job_watcher *watcher) {
    static const job_watcher nobody;
    batch self = {.jobs = jobs, .watcher = watcher ? watcher : &nobody};
    for (size_t i = 0; i < jobs->count; i++)
        if (!jobs->items[i].done) LIST_PUSH(&self.pending, i);
    self.done = jobs->count - self.pending.count;
    int stopped_by = pool_run(
        &(pool_plan){self.pending.count, cores, &self, run_task, task_finished, task_waiting});
    for (size_t i = 0; i < jobs->count; i++) {
        jobs->items[i].interrupted = !jobs->items[i].done;
        if (!jobs->items[i].done)
            give_up(&jobs->items[i], "interrupted", "the run was stopped before this was settled");
    }
    announce(&self);
    LIST_FREE(&self.pending);
    return stopped_by;
}

void jobs_free(job_list *jobs) {
    for (size_t i = 0; i < jobs->count; i++) {
        results_free(&jobs->items[i].results);
        LIST_FREE(&jobs->items[i].log);
        free(jobs->items[i].picture);
    }
    LIST_FREE(jobs);
}
