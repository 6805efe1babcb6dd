#include "cli/runner.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "base/clock.h"
#include "report/picture/picture.h"
#include "report/shards.h"
#include "report/words.h"
#include "run/budget.h"
#include "run/pool.h"

/* How many of the first jobs get a picture when they pass; or in a sweep, when they fail. */
enum { PICTURED_LEVELS = 24, PICTURED_STUDIES = 64, PICTURED_CELLS = 256 };

/* The options that decide a result, apart from those that choose it among the others. */
static char *describe_options(const session_options *given) {
    text line = {0};
    text_add_option(&line, NULL, given->target);
    text_add_option(&line, "--module", given->module);
    for (size_t i = 0; i < given->changes.count; i++) {
        const setting *one = &given->changes.items[i];
        char *change = string_format("%s=%s", one->name, number_exact(one->value).digits);
        text_add_option(&line, "--set", change);
        free(change);
    }
    if (given->has_seed) text_printf(&line, " --seed %" PRIu64, given->seed);
    if (given->budget) text_printf(&line, " --budget %" PRIu64, given->budget);
    if (given->runs) text_printf(&line, " --runs %" PRIu64, given->runs);
    if (given->fresh) text_printf(&line, " --fresh");
    return text_take(&line);
}

bool runner_open(runner *self, const char *command, const command_options *options,
                 const struct session *session, struct error *error) {
    self->options = options;
    if (self->tabulated && !output_is_free(options->folder, SWEEP_FILE, error)) return false;
    if (options->shard.count && !output_is_free(options->folder, GALLERY_FILE, error)) return false;
    if (!report_open(&self->report, command, session, options->folder, error)) return false;
    self->report.gallery.options = describe_options(&options->session);
    return true;
}

static void save_route(runner *self, const struct result *result) {
    const struct session *session = self->report.session;
    replay route;
    struct error error;
    if (result_read_replay(result, &session->game.buttons, &route, &error) &&
        replay_save_route(&session->project, &route, &error)) {
        self->routes_saved++;
    } else {
        report_fail(&self->report, &error);
    }
    replay_free(&route);
}

static void add_results(runner *self, results *list, size_t job_number, bool silently) {
    for (size_t i = 0; i < list->count; i++) {
        if (self->options->save && result_is(list->items[i], reach_check.name, OUTCOME_PASS))
            save_route(self, list->items[i]);
        if (self->options->shard.count) shard_mark(list->items[i], job_number);
    }
    report_add(&self->report, list, !silently);
}

static void report_job(runner *self, job *ended) {
    if (ended->level && !ended->interrupted && !self->tabulated)
        report_log(&self->report, ended->level->name, &ended->log, &ended->results);
    bool trouble =
        results_find_kind(&ended->results, "crash") || results_find_kind(&ended->results, "hang");
    gallery_add(&self->report.gallery, ended->picture, &ended->results);
    ended->picture = NULL;
    add_results(self, &ended->results, ended->number,
                ended->interrupted || (self->tabulated && !trouble));
}

/* Jobs while the pool runs them. */
typedef struct batch {
    runner *runner;
    job_list *jobs;
    bool is_baseline;    /* then the caller reports them */
    LIST(job *) pending; /* the job behind each task */
    size_t reported, done;
} batch;

/* By a job's number, so that the page is the same on any number of cores or shards. */
static bool wants_picture(const batch *self, const job *ended) {
    bool finding = results_have_finding(&ended->results);
    if (self->is_baseline) return finding;
    if (self->runner->tabulated) return finding && ended->number < PICTURED_CELLS;
    return finding || ended->number < (ended->study ? PICTURED_STUDIES : PICTURED_LEVELS);
}

static void run_task(void *context, size_t task, text *answer) {
    const batch *self = context;
    job *wanted = self->pending.items[task];
    warm_instance warm = {0};
    if (budget_starts_are_dear(&wanted->session->game.traits.costs)) wanted->warm = &warm;
    double began = clock_seconds();
    (wanted->work ? wanted->work : job_check_level)(wanted);
    if (wanted->study) wanted->results.items[0]->seconds = clock_seconds() - began;
    if (wants_picture(self, wanted))
        wanted->picture = picture_take(wanted->session, &wanted->results, wanted->warm);
    warm_close(&warm);
    job_write_answer(wanted, answer);
}

/* Jobs end in any order, and are reported in that of the list. */
static void report_done_jobs(batch *self) {
    job_list *jobs = self->jobs;
    while (!self->is_baseline && self->reported < jobs->count && jobs->items[self->reported].done)
        report_job(self->runner, &jobs->items[self->reported++]);
}

static void task_finished(void *context, size_t task, const text *answer, const char *failure) {
    batch *self = context;
    job *ended = self->pending.items[task];
    if (failure || !job_read_answer(ended, answer)) {
        char *cause =
            string_format("the process that checked it %s", failure ? failure : "gave no answer");
        job_give_up(ended, "error", cause);
        free(cause);
    }
    ended->done = true;
    self->done++;
    /* An error is our own trouble, so a run that resumes tries the job again. */
    if (self->runner->resumable && !results_find_kind(&ended->results, "error"))
        journal_note(&self->runner->journal, ended);
    report_done_jobs(self);
}

static void show_progress(void *context, size_t task) {
    const batch *self = context;
    report *out = &self->runner->report;
    terminal_progress(&out->screen, "%7s %zu of %zu done, %.0f s: %s", "...", self->done,
                      self->jobs->count, clock_seconds() - out->began,
                      self->pending.items[task]->label);
}

/* Runs the jobs that are not yet done. Afterwards all are, even if a signal stopped the run. */
static void run_batch(batch self) {
    job *first = self.jobs->items;
    for (size_t i = 0; i < self.jobs->count; i++)
        if (!first[i].done) LIST_PUSH(&self.pending, &first[i]);
    self.done = self.jobs->count - self.pending.count;
    self.runner->stopped_by = pool_run(&(pool_plan){self.pending.count, self.runner->options->jobs,
                                                    &self, run_task, task_finished, show_progress});
    for (size_t i = 0; i < self.pending.count; i++) {
        job *each = self.pending.items[i];
        if (each->done) continue;
        job_give_up(each, KIND_INTERRUPTED, "the run was stopped before this was settled");
        each->done = each->interrupted = true;
    }
    report_done_jobs(&self);
    LIST_FREE(&self.pending);
}

bool runner_check_baseline(runner *self, check_set checks) {
    report *out = &self->report;
    results others = {0}, findings = {0};
    job_list jobs = {0};
    jobs_add(&jobs, out->session, check_set_applicable(checks, out->session, &others));
    run_batch((batch){.runner = self, .jobs = &jobs, .is_baseline = true});
    for (job *ended = jobs.items; ended < jobs.items + jobs.count; ended++) {
        results own = {0};
        for (size_t i = 0; i < ended->results.count; i++) {
            results *list = result_is_finding(ended->results.items[i]) ? &own : &others;
            LIST_PUSH(list, ended->results.items[i]);
        }
        ended->results.count = 0;
        gallery_add(&out->gallery, ended->picture, &own);
        ended->picture = NULL;
        results_take(&findings, &own);
    }
    jobs_free(&jobs);
    bool passed = !findings.count;
    report_add(out, &findings, !self->stopped_by);
    if (passed)
        terminal_say(&out->screen, "the game as it is passes: %zu results",
                     tally_of(&others).count[OUTCOME_PASS]);
    if (!passed && !self->stopped_by)
        terminal_say(&out->screen, "the game must pass as it is, before anything is changed");
    results_free(&others);
    return passed;
}

void runner_run(runner *self, job_list *jobs) {
    shard part = self->options->shard;
    size_t total = jobs->count;
    uint64_t plan = part.count || self->resumable ? jobs_plan(jobs) : 0;
    if (part.count) {
        jobs->count = 0;
        for (size_t i = part.index - 1; i < total; i += part.count)
            jobs->items[jobs->count++] = jobs->items[i];
        shard_describe(&self->report, part.index, part.count, plan);
    }
    size_t resumed =
        self->resumable ? journal_open(&self->journal, self->options->out, plan, jobs) : 0;
    if (resumed)
        terminal_say(&self->report.screen, "resuming: %zu of %zu were done already", resumed,
                     jobs->count);
    if (self->journal.remark) terminal_say(&self->report.screen, "%s", self->journal.remark);
    run_batch((batch){.runner = self, .jobs = jobs});
    if (part.count) shard_note_files(&self->report, jobs);
    if (self->resumable && self->stopped_by)
        terminal_say(&self->report.screen, "stopped; the same command goes on from here");
    self->jobs = *jobs;
    *jobs = (job_list){0};
    if (part.index <= 1) add_results(self, &self->skipped, total, false);
}

int runner_close(runner *self) {
    results_free(&self->skipped);
    int status = report_close(&self->report);
    /* The journal outlasts reports that could not be written, so a full disk loses no work. */
    if (self->resumable)
        journal_close(&self->journal, &self->jobs, !self->stopped_by && !self->report.write_failed);
    jobs_free(&self->jobs);
    if (!self->stopped_by) return status;
    fflush(NULL);
    signal(self->stopped_by, SIG_DFL);
    raise(self->stopped_by);
    return 128 + self->stopped_by;
}
