#include "cli/campaign.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "report/picture/picture.h"
#include "report/shards.h"

/* How many jobs, from the first, get a picture though they pass; and in a sweep, though they fail.
 */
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
static job_pictures pictures_for(const campaign *run, const job *one) {
    if (run->tabulated) return one->number < PICTURED_CELLS ? PICTURE_OF_FINDINGS : PICTURE_NEVER;
    return one->number < (one->study ? PICTURED_STUDIES : PICTURED_LEVELS) ? PICTURE_ALWAYS
                                                                           : PICTURE_OF_FINDINGS;
}

static void keep_picture(campaign *run, job *ended, const results *shown) {
    gallery_add(&run->report.gallery, ended->picture, shown);
    ended->picture = NULL;
}

bool campaign_open(campaign *run, const char *command, const common_options *options,
                   const struct session *session, struct error *error) {
    run->options = options;
    if (!report_open(&run->report, command, session, options->out, error)) return false;
    run->report.gallery.options = describe_options(&options->session);
    return true;
}

static void show_progress(void *context, const job *oldest, size_t done, size_t count) {
    campaign *run = context;
    terminal_progress(&run->report.screen, "%7s %zu of %zu done, %.0f s: %s", "...", done, count,
                      clock_seconds() - run->report.began, oldest->label);
}

/* Moves a job's failures and unknowns to `red`, with its picture, and the rest to `others`. */
static void sort_results(campaign *run, job *ended, results *red, results *others) {
    results own = {0};
    for (size_t i = 0; i < ended->results.count; i++) {
        struct result *one = ended->results.items[i];
        results *list =
            one->outcome == OUTCOME_FAIL || one->outcome == OUTCOME_UNKNOWN ? &own : others;
        LIST_PUSH(list, one);
    }
    ended->results.count = 0;
    keep_picture(run, ended, &own);
    results_take(red, &own);
}

bool campaign_require_green(campaign *run, check_set checks) {
    report *out = &run->report;
    results all = {0}, red = {0};
    job_list jobs = {0};
    jobs_add(&jobs, out->session, check_set_applicable(checks, out->session, &all));
    for (size_t i = 0; i < jobs.count; i++) {
        jobs.items[i].pictures = PICTURE_OF_FINDINGS;
        jobs.items[i].take_picture = picture_take;
    }
    run->stopped_by =
        jobs_run(&jobs, run->options->jobs, &(job_watcher){run, .waiting = show_progress});
    for (size_t i = 0; i < jobs.count; i++) sort_results(run, &jobs.items[i], &red, &all);
    jobs_free(&jobs);
    bool green = !red.count;
    (run->stopped_by ? report_keep : report_add)(out, &red);
    if (green)
        terminal_say(&out->screen, "the game as it is passes: %zu results",
                     tally_of(&all).count[OUTCOME_PASS]);
    if (!green && !run->stopped_by)
        terminal_say(&out->screen, "the game must pass as it is, before anything is changed");
    results_free(&all);
    return green;
}

static void add_results(campaign *run, results *made, size_t job_number, bool silently) {
    for (size_t i = 0; i < made->count; i++) {
        if (run->on_result) run->on_result(run, made->items[i]);
        if (run->options->shard.count) shard_mark(made->items[i], job_number);
    }
    (silently ? report_keep : report_add)(&run->report, made);
}

static void job_finished(void *context, job *ended) {
    campaign *run = context;
    if (ended->level && !ended->interrupted && !run->tabulated)
        report_log(&run->report, ended->level->name, &ended->log, &ended->results);
    bool trouble = false;
    for (size_t i = 0; i < ended->results.count; i++)
        trouble |= !strcmp(ended->results.items[i]->kind, "crash") ||
                   !strcmp(ended->results.items[i]->kind, "hang");
    keep_picture(run, ended, &ended->results);
    add_results(run, &ended->results, ended->number,
                ended->interrupted || (run->tabulated && !trouble));
}

static void job_answered(void *context, const job *ended) {
    const campaign *run = context;
    if (run->resumable) journal_note(&run->journal, ended);
}

void campaign_run(campaign *run, job_list *jobs) {
    shard share = run->options->shard;
    size_t total = jobs->count;
    for (size_t i = 0; i < total; i++) {
        jobs->items[i].pictures = pictures_for(run, &jobs->items[i]);
        jobs->items[i].take_picture = picture_take;
    }
    uint64_t plan = share.count || run->resumable ? jobs_plan(jobs) : 0;
    if (share.count) {
        jobs_keep_shard(jobs, share.index, share.count);
        shard_describe(&run->report, share.index, share.count, plan);
    }
    size_t resumed =
        run->resumable ? journal_open(&run->journal, run->options->out, plan, jobs) : 0;
    if (resumed)
        terminal_say(&run->report.screen, "resuming: %zu of %zu were done already", resumed,
                     jobs->count);
    run->stopped_by = jobs_run(jobs, run->options->jobs,
                               &(job_watcher){run, job_finished, show_progress, job_answered});
    if (run->resumable) journal_close(&run->journal, jobs, !run->stopped_by);
    if (run->resumable && run->stopped_by)
        terminal_say(&run->report.screen, "stopped; the same command goes on from here");
    jobs_free(jobs);
    if (share.index <= 1) add_results(run, &run->skipped, total, false);
}

int campaign_close(campaign *run) {
    results_free(&run->skipped);
    int status = report_close(&run->report);
    if (!run->stopped_by) return status;
    fflush(NULL);
    signal(run->stopped_by, SIG_DFL);
    raise(run->stopped_by);
    return 128 + run->stopped_by;
}
