#include "cli/runner.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "report/picture/picture.h"
#include "report/shards.h"

/* How many of the first jobs get a picture when they pass; or in a sweep, when they fail. */
enum { PICTURED_LEVELS = 24, PICTURED_STUDIES = 64, PICTURED_CELLS = 256 };

static void add_option(text *line, const char *name, const char *value) {
    text_printf(line, " %s%s", name, *name ? " " : "");
    text_add_shell_word(line, value);
}

/* The options that decide a result, apart from those that choose it among the others. */
static char *describe_options(const session_options *given) {
    text line = {0};
    if (given->target) add_option(&line, "", given->target);
    if (given->module) add_option(&line, "--module", given->module);
    for (size_t i = 0; i < given->changes.count; i++) {
        const setting *one = &given->changes.items[i];
        char *change = string_format("%s=%s", one->name, number_exact(one->value).digits);
        add_option(&line, "--set", change);
        free(change);
    }
    if (given->has_seed) text_printf(&line, " --seed %" PRIu64, given->seed);
    if (given->budget) text_printf(&line, " --budget %" PRIu64, given->budget);
    if (given->runs) text_printf(&line, " --runs %" PRIu64, given->runs);
    if (given->fresh) text_printf(&line, " --fresh");
    return text_take(&line);
}

/* By a job's number, so that the page is the same on any number of cores or shards. */
static job_pictures pictures_for(const runner *self, const job *one) {
    if (self->tabulated) return one->number < PICTURED_CELLS ? PICTURE_OF_FINDINGS : PICTURE_NEVER;
    return one->number < (one->study ? PICTURED_STUDIES : PICTURED_LEVELS) ? PICTURE_ALWAYS
                                                                           : PICTURE_OF_FINDINGS;
}

bool runner_open(runner *self, const char *command, const command_options *options,
                 const struct session *session, struct error *error) {
    self->options = options;
    if (!report_open(&self->report, command, session, options->out, error)) return false;
    self->report.gallery.options = describe_options(&options->session);
    return true;
}

static void show_progress(void *context, const job *oldest, size_t done, size_t count) {
    runner *self = context;
    terminal_progress(&self->report.screen, "%7s %zu of %zu done, %.0f s: %s", "...", done, count,
                      clock_seconds() - self->report.began, oldest->label);
}

bool runner_check_baseline(runner *self, check_set checks) {
    report *out = &self->report;
    results others = {0}, findings = {0};
    job_list jobs = {0};
    jobs_add(&jobs, out->session, check_set_applicable(checks, out->session, &others));
    for (size_t i = 0; i < jobs.count; i++) {
        jobs.items[i].pictures = PICTURE_OF_FINDINGS;
        jobs.items[i].take_picture = picture_take;
    }
    self->stopped_by =
        jobs_run(&jobs, self->options->jobs, &(job_watcher){self, .waiting = show_progress});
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
    (self->stopped_by ? report_keep : report_add)(out, &findings);
    if (passed)
        terminal_say(&out->screen, "the game as it is passes: %zu results",
                     tally_of(&others).count[OUTCOME_PASS]);
    if (!passed && !self->stopped_by)
        terminal_say(&out->screen, "the game must pass as it is, before anything is changed");
    results_free(&others);
    return passed;
}

static void save_route(runner *self, const struct result *result) {
    const struct session *session = self->report.session;
    replay route;
    struct error error;
    if (result_read_replay(result, &session->game.buttons, &route, &error) &&
        replay_save_route(&session->project, &route, &error)) {
        self->routes_saved++;
    } else {
        terminal_complain(&self->report.screen, "%s", error.message);
        self->report.write_failed = true;
    }
    replay_free(&route);
}

static void add_results(runner *self, results *list, size_t job_number, bool silently) {
    for (size_t i = 0; i < list->count; i++) {
        if (self->options->save && result_is(list->items[i], reach_check.name, OUTCOME_PASS))
            save_route(self, list->items[i]);
        if (self->options->shard.count) shard_mark(list->items[i], job_number);
    }
    (silently ? report_keep : report_add)(&self->report, list);
}

static void job_finished(void *context, job *ended) {
    runner *self = context;
    if (ended->level && !ended->interrupted && !self->tabulated)
        report_log(&self->report, ended->level->name, &ended->log, &ended->results);
    bool trouble = false;
    for (size_t i = 0; i < ended->results.count; i++)
        trouble |= !strcmp(ended->results.items[i]->kind, "crash") ||
                   !strcmp(ended->results.items[i]->kind, "hang");
    gallery_add(&self->report.gallery, ended->picture, &ended->results);
    ended->picture = NULL;
    add_results(self, &ended->results, ended->number,
                ended->interrupted || (self->tabulated && !trouble));
}

static void job_answered(void *context, const job *ended) {
    const runner *self = context;
    if (self->resumable) journal_note(&self->journal, ended);
}

void runner_run(runner *self, job_list *jobs) {
    shard part = self->options->shard;
    size_t total = jobs->count;
    for (size_t i = 0; i < total; i++) {
        jobs->items[i].pictures = pictures_for(self, &jobs->items[i]);
        jobs->items[i].take_picture = picture_take;
    }
    uint64_t plan = part.count || self->resumable ? jobs_plan(jobs) : 0;
    if (part.count) {
        jobs_keep_shard(jobs, part.index, part.count);
        shard_describe(&self->report, part.index, part.count, plan);
    }
    size_t resumed =
        self->resumable ? journal_open(&self->journal, self->options->out, plan, jobs) : 0;
    if (resumed)
        terminal_say(&self->report.screen, "resuming: %zu of %zu were done already", resumed,
                     jobs->count);
    self->stopped_by = jobs_run(jobs, self->options->jobs,
                                &(job_watcher){self, job_finished, show_progress, job_answered});
    if (self->resumable) journal_close(&self->journal, jobs, !self->stopped_by);
    if (self->resumable && self->stopped_by)
        terminal_say(&self->report.screen, "stopped; the same command goes on from here");
    jobs_free(jobs);
    if (part.index <= 1) add_results(self, &self->skipped, total, false);
}

int runner_close(runner *self) {
    results_free(&self->skipped);
    int status = report_close(&self->report);
    if (!self->stopped_by) return status;
    fflush(NULL);
    signal(self->stopped_by, SIG_DFL);
    raise(self->stopped_by);
    return 128 + self->stopped_by;
}
