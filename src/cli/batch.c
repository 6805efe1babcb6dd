#include "cli/batch.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "report/picture/picture.h"
#include "report/shards.h"
#include "report/status.h"
#include "run/budget.h"
#include "run/pool.h"

enum {
    /* How many of the first jobs get a picture when they pass; or in a sweep, when they fail. */
    PICTURED_LEVELS = 24,
    PICTURED_STUDIES = 64,
    PICTURED_CELLS = 256,
    MOST_STATUS_LINES = 8, /* at a time, in a log */
    DRAFT_DIVISOR = 20     /* of the time, at most, for rewriting results.json */
};

/* In seconds: how long a result waits for those before it, so that a quick run reads the same on
 * any number of cores; and what is set aside from a time limit for writing each to the reports. */
static const double most_wait = 1, reporting_each = 80e-6;

/* A result that is yet to be printed. */
typedef struct news {
    const struct result *result;
    size_t place;  /* every level's reach, and then every level's other checks */
    size_t number; /* among its job's results */
    double came;
} news;

typedef struct batch {
    runner *runner;
    job_list *jobs;
    bool is_baseline, live;
    LIST(job *) pending; /* the job behind each task */
    size_t reported, done;
    seed_filter pictured; /* the findings of the jobs that have been reported */

    /* If it is live. */
    LIST(news) unprinted;
    size_t awaited; /* the first place that may still get results */
    bool draft_is_stale;
    double next_draft;
} batch;

/* A task knows only of the jobs that were reported before it began, so it may take a picture that
 * report_job then drops. */
static bool has_new_finding(const batch *self, const job *ended) {
    for (size_t i = 0; i < ended->results.count; i++) {
        const struct result *result = ended->results.items[i];
        if (result_is_remarkable(result) &&
            seed_filter_wants(&self->pictured, result, SEEDS_PICTURED))
            return true;
    }
    return false;
}

/* By a job's number, so that the page is the same on any number of cores or shards. */
static bool wants_picture(const batch *self, const job *ended) {
    bool finding = results_have_finding(&ended->results);
    if (own_progress->interrupted) return false;
    if (self->is_baseline) return finding;
    if (ended->level && ended->level->label)
        return has_new_finding(self, ended) ||
               (!self->runner->tabulated && ended->compared && ended->number < PICTURED_LEVELS);
    if (self->runner->tabulated) return finding && ended->number < PICTURED_CELLS;
    return finding || ended->number < (ended->study ? PICTURED_STUDIES : PICTURED_LEVELS);
}

static void take_picture(job *ended) {
    progress_begin("picture", NULL, 0);
    own_progress->finishing = true;
    unsigned cuts = own_progress->cuts;
    ended->picture = picture_take(ended->session, &ended->results, ended->warm);
    if (own_progress->cuts == cuts) return;
    free(ended->picture);
    ended->picture = NULL;
}

static void send_news(job *wanted) {
    text answer = {0};
    job_write_answer(wanted, &answer);
    wanted->sent = wanted->results.count;
    pool_send(&answer);
}

static void run_task(void *context, size_t task) {
    const batch *self = context;
    job *wanted = self->pending.items[task];
    const struct session *shared = wanted->session;
    struct session seeded = *shared;
    if (wanted->level && wanted->level->label) {
        seeded.project.seed = wanted->level->seed;
        wanted->session = &seeded;
    }
    warm_instance warm = {0};
    if (budget_starts_are_slow(&wanted->session->game.traits.costs)) wanted->warm = &warm;
    wanted->sent = wanted->results.count;
    wanted->deliver = send_news;
    wanted->reach_first = self->live && self->jobs->count > 1; /* handing over costs a start */
    double began = progress_clock(own_progress);
    (wanted->work ? wanted->work : job_check_level)(wanted);
    if (wanted->study && own_progress->cuts) job_cut_short(wanted, own_progress->interrupted);
    if (wanted->study) {
        wanted->results.items[0]->seconds = progress_clock(own_progress) - began;
        send_news(wanted);
    }
    if (!wanted->handover.count && wants_picture(self, wanted)) take_picture(wanted);
    warm_close(&warm);
    wanted->hurried = own_progress->order != ORDER_GO_ON;
    send_news(wanted);
    wanted->session = shared;
}

static void save_route(runner *self, const struct result *result) {
    const struct session *session = self->report.session;
    replay route;
    struct error error;
    if (result_read_replay(result, &session->game.buttons, &route, &error) &&
        (result_seed(result, NULL) ? replay_save_seed_route : replay_save_route)(&session->project,
                                                                                 &route, &error)) {
        self->routes_saved++;
    } else {
        report_fail(&self->report, &error);
    }
    replay_free(&route);
}

static void save_target_routes(runner *self, const struct result *result) {
    const struct project *project = &self->report.session->project;
    uint64_t seed;
    char *path = result_seed(result, &seed) ? replay_seed_route_path(project, result->level, seed)
                                            : replay_route_path(project, result->level);
    struct error error;
    if (replay_save_target_routes(project, path, &result->routes, &error)) {
        self->routes_saved += result->routes.count;
    } else {
        report_fail(&self->report, &error);
    }
    free(path);
}

/* Writes the files of a live job's results from `first` on, and queues those for printing. */
static void keep_news(batch *self, job *from, size_t first) {
    report *out = &self->runner->report;
    report_log(out, from->level->name, &from->log, &from->results);
    for (size_t i = first; i < from->results.count; i++) {
        struct result *result = from->results.items[i];
        report_write_replay(out, result);
        if (self->runner->options->save && result_is(result, reach_check.name, OUTCOME_PASS))
            save_route(self->runner, result);
        if (self->runner->options->save &&
            (result->routes.count || result_is(result, targets_check.name, OUTCOME_PASS)))
            save_target_routes(self->runner, result);
        self->draft_is_stale = true;
        /* Whoever sent the signal knows why the rest was not begun. */
        if (strcmp(result->kind, KIND_INTERRUPTED) == 0 && !result->ticks) continue;
        bool later = strcmp(result->check, reach_check.name) != 0;
        size_t place = (size_t)(from - self->jobs->items) + (later ? self->jobs->count : 0);
        LIST_PUSH(&self->unprinted, (news){result, place, i, clock_seconds()});
    }
}

static int by_place(const void *left, const void *right) {
    const news *a = left, *b = right;
    if (a->place != b->place) return a->place < b->place ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void print_news(batch *self) {
    size_t count = self->jobs->count, kept = 0;
    for (; self->awaited < 2 * count; self->awaited++) {
        const job *each = &self->jobs->items[self->awaited % count];
        bool reached = each->results.count || !(each->checks & CHECK_SET(CHECK_REACH));
        if (!each->done && !(self->awaited < count && reached)) break;
    }
    if (self->unprinted.count)
        qsort(self->unprinted.items, self->unprinted.count, sizeof(news), by_place);
    double now = clock_seconds();
    for (size_t i = 0; i < self->unprinted.count; i++) {
        news one = self->unprinted.items[i];
        if (one.place <= self->awaited || now - one.came >= most_wait) {
            report_print(&self->runner->report, one.result);
        } else {
            self->unprinted.items[kept++] = one;
        }
    }
    self->unprinted.count = kept;
}

/* What results.json would be if the run were interrupted now, so that a run that is killed leaves
 * what it knew and never a pass of the whole. It is rewritten only as often as its size allows. */
static void write_draft(batch *self) {
    double began = clock_seconds();
    if (!self->draft_is_stale || began < self->next_draft) return;
    results known = {0}, missing = {0};
    for (size_t i = self->reported; i < self->jobs->count; i++) {
        const job *each = &self->jobs->items[i];
        for (size_t at = 0; at < each->results.count; at++)
            LIST_PUSH(&known, each->results.items[at]);
        size_t first = missing.count;
        job_list_missing(each, KIND_INTERRUPTED, "the run had not settled this yet", &missing);
        for (size_t at = first; at < missing.count; at++) LIST_PUSH(&known, missing.items[at]);
    }
    report_write_draft(&self->runner->report, &known);
    LIST_FREE(&known);
    results_free(&missing);
    self->draft_is_stale = false;
    self->next_draft = began + (clock_seconds() - began) * DRAFT_DIVISOR;
}

static void report_job(batch *self, job *ended) {
    runner *owner = self->runner;
    results *list = &ended->results;
    if (ended->level && ended->level->label) {
        bool is_new = false;
        for (size_t i = 0; ended->picture && i < list->count; i++)
            is_new |= result_is_remarkable(list->items[i]) &&
                      seed_filter_take(&self->pictured, list->items[i], SEEDS_PICTURED);
        if (!is_new && !ended->compared) {
            free(ended->picture);
            ended->picture = NULL;
        }
    }
    gallery_add(&owner->report.gallery, ended->picture, list);
    ended->picture = NULL;
    for (size_t i = 0; owner->options->shard.count && i < list->count; i++)
        shard_mark(list->items[i], ended->number);
    if (self->live) {
        results_take(&owner->report.results, list);
        return;
    }
    bool trouble = results_find_kind(list, "crash") || results_find_kind(list, "hang");
    report_add(&owner->report, list,
               !results_find_kind(list, KIND_INTERRUPTED) && (trouble || !owner->tabulated));
}

static void report_done_jobs(batch *self) {
    job_list *jobs = self->jobs;
    while (!self->is_baseline && self->reported < jobs->count && jobs->items[self->reported].done)
        report_job(self, &jobs->items[self->reported++]);
}

static void take_answer(void *context, size_t task, const text *answer) {
    batch *self = context;
    job *from = self->pending.items[task];
    size_t first = from->results.count;
    job_read_answer(from, answer);
    if (self->live) keep_news(self, from, first);
}

static bool task_finished(void *context, size_t task, const char *failure) {
    batch *self = context;
    job *ended = self->pending.items[task];
    if (!failure && ended->handover.count) return true;
    size_t first = ended->results.count;
    char *cause =
        string_format("the process that checked it %s", failure ? failure : "gave no answer");
    job_give_up(ended, "error", cause);
    free(cause);
    if (self->live && ended->results.count > first) keep_news(self, ended, first);
    ended->done = true;
    self->done++;
    /* An error is our own trouble, so a run that resumes tries the job again. */
    if (self->runner->resumable && !failure && !ended->hurried &&
        !results_find_kind(&ended->results, "error"))
        journal_note(&self->runner->journal, ended);
    self->runner->hurried |= ended->hurried;
    self->runner->unsettled_in_time |= results_find_kind(&ended->results, KIND_TIME) != NULL;
    report_done_jobs(self);
    return false;
}

static void show_progress(void *context, const size_t *tasks, const task_progress *const *each,
                          size_t count) {
    batch *self = context;
    write_draft(self);
    /* What is printed has been kept, unless the draft is so large that it would be a long wait. */
    bool soon_kept = self->draft_is_stale && self->next_draft < clock_seconds() + most_wait;
    if (self->live && !soon_kept) print_news(self);
    terminal *screen = &self->runner->report.screen;
    double now = clock_seconds(), deadline = self->runner->deadline;
    if (!terminal_progress_is_due(screen, now)) return;
    for (size_t i = 0; i < count && i < (screen->live ? 1 : MOST_STATUS_LINES); i++) {
        char *line = status_describe(&(job_status){
            self->done, self->jobs->count, self->pending.items[tasks[i]]->label, each[i],
            progress_clock(each[i]) - each[i]->began, deadline != 0 ? deadline - now : INFINITY});
        terminal_progress(screen, line);
        free(line);
    }
}

/* The tasks' deadline, which leaves time for the reports. */
static double deadline_for(const job_list *jobs, double deadline) {
    if (deadline == 0) return 0;
    double reporting = 0;
    for (size_t i = 0; i < jobs->count; i++)
        reporting += reporting_each * __builtin_popcount(jobs->items[i].checks);
    return deadline - fmin(reporting, fmax(deadline - clock_seconds(), 0) / 2);
}

void batch_run(runner *owner, job_list *jobs, bool is_baseline) {
    batch self = {owner, jobs, is_baseline, .live = owner->live && !is_baseline};
    for (size_t i = 0; i < jobs->count; i++) {
        job *each = &jobs->items[i];
        if (!each->done) LIST_PUSH(&self.pending, each);
        if (each->done && self.live) keep_news(&self, each, 0); /* from the journal */
    }
    self.done = jobs->count - self.pending.count;
    owner->stopped_by =
        pool_run(&(pool_plan){self.pending.count, owner->options->jobs,
                              deadline_for(jobs, owner->deadline), &self, run_task, take_answer,
                              task_finished, show_progress, owner->all_or_nothing && !is_baseline});
    for (size_t i = 0; i < self.pending.count; i++) {
        job *each = self.pending.items[i];
        if (each->done) continue;
        size_t first = each->results.count;
        if (!each->study || !first) job_cut_short(each, owner->stopped_by);
        if (self.live) keep_news(&self, each, first);
        each->done = owner->hurried = true;
        owner->unsettled_in_time |= results_find_kind(&each->results, KIND_TIME) != NULL;
    }
    report_done_jobs(&self);
    if (self.live) print_news(&self);
    seed_filter_free(&self.pictured);
    LIST_FREE(&self.unprinted);
    LIST_FREE(&self.pending);
}
