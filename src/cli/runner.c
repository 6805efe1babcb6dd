#include "cli/runner.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "cli/batch.h"
#include "report/shards.h"
#include "report/words.h"
#include "study/variant.h"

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
    if (given->confirm) text_printf(&line, " --confirm");
    if (given->fresh) text_printf(&line, " --fresh");
    return text_take(&line);
}

bool runner_open(runner *self, const char *command, const command_options *options,
                 const struct session *session, struct error *error) {
    self->options = options;
    double limit = session->project.time_limit;
    self->deadline = limit != 0 ? options->began + limit : 0;
    if (self->tabulated && !output_is_free(options->folder, SWEEP_FILE, error)) return false;
    if (options->shard.count && !output_is_free(options->folder, GALLERY_FILE, error)) return false;
    if (!report_open(&self->report, command, session, options->folder, error)) return false;
    self->report.began = options->began; /* an import may have taken most of the time */
    self->report.screen.verbose = options->verbose;
    self->report.gallery.options = describe_options(&options->session);
    return true;
}

bool runner_check_baseline(runner *self, struct session *session, check_set checks) {
    report *out = &self->report;
    results others = {0}, findings = {0};
    job_list jobs = {0};
    jobs_add(&jobs, session, check_set_applicable(checks, session, &others));
    batch_run(self, &jobs, true);
    for (job *ended = jobs.items; ended < jobs.items + jobs.count; ended++) {
        results own = {0};
        for (size_t i = 0; i < ended->results.count; i++) {
            results *list = result_is_finding(ended->results.items[i]) ? &own : &others;
            LIST_PUSH(list, ended->results.items[i]);
            if (!self->options->session.fresh)
                session_adopt_route(session, ended->level, ended->results.items[i]);
        }
        ended->results.count = 0;
        gallery_add(&out->gallery, ended->picture, &own);
        ended->picture = NULL;
        results_take(&findings, &own);
    }
    jobs_free(&jobs);
    bool passed = !findings.count;
    report_add(out, &findings, !self->stopped_by);
    if (passed) terminal_say(&out->screen, "the game passes as it is");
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
    batch_run(self, jobs, false);
    if (part.count) shard_note_files(&self->report, jobs);
    if (self->resumable && self->hurried)
        terminal_say(&self->report.screen, "stopped; the same command goes on from here");
    self->jobs = *jobs;
    *jobs = (job_list){0};
    for (size_t i = 0; part.count && i < self->skipped.count; i++)
        shard_mark(self->skipped.items[i], total);
    if (part.index <= 1) report_add(&self->report, &self->skipped, true);
}

int runner_close(runner *self) {
    results_free(&self->skipped);
    /* Any other run has this among its causes. */
    if (self->unsettled_in_time && self->tabulated)
        terminal_say(&self->report.screen, "the time limit of %s s ran out; raise --time-limit",
                     number_exact(self->report.session->project.time_limit).digits);
    int status = report_close(&self->report);
    /* The journal outlasts reports that could not be written, so a full disk loses no work. */
    if (self->resumable)
        journal_close(&self->journal, &self->jobs, !self->hurried && !self->report.write_failed);
    jobs_free(&self->jobs);
    if (!self->stopped_by) return status;
    fflush(NULL);
    signal(self->stopped_by, SIG_DFL);
    raise(self->stopped_by);
    return 128 + self->stopped_by;
}
