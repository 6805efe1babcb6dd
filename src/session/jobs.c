#include "session/jobs.h"

#include <string.h>

#include "checks/reach/salvage.h"
#include "result/json.h"
#include "run/progress.h"
#include "session/duplicates.h"

void jobs_push(job_list *jobs, job added) {
    added.number = jobs->count;
    LIST_PUSH(jobs, added);
}

void jobs_add(job_list *jobs, const struct session *session, check_set checks) {
    for (size_t i = 0; checks && i < session->levels.count; i++) {
        const level_entry *level = &session->levels.items[i];
        jobs_push(jobs, (job){.session = session,
                              .level = level,
                              .checks = checks,
                              .label = level->label ? level->label : level->name,
                              .compared = i < session_level_count(session)});
    }
}

void job_name_seed(const job *wanted, results *list, size_t first) {
    for (size_t i = first; wanted->level && wanted->level->label && i < list->count; i++)
        result_detail(list->items[i], "seed", json_of_seed(wanted->level->seed));
}

/* For a search that ended by itself. Where a worker died, its cause has the words already. */
static void name_leak(struct result *result, const char *leak) {
    if (strcmp(result->kind, "memory") == 0 && !strstr(result->message, LEAK_WORDS))
        result_judge(result, result->outcome, result->kind, "%s; %s", result->message, leak);
}

static void list_approximations(struct result *result, const string_list *all) {
    for (size_t i = 0; i < all->count && result->outcome != OUTCOME_SKIPPED; i++)
        result_approximate(result, SANDBOX_WORDS "%s", all->items[i]);
}

static const char *kind_of_cut(bool interrupted) {
    return interrupted ? KIND_INTERRUPTED : KIND_TIME;
}

static const char *cause_of_cut(bool interrupted) {
    return interrupted ? "the run was stopped before this was settled"
                       : "not settled in its share of the time limit";
}

/* Replaces the results from `first` on, which a cut may have misled, with one that is unknown. */
static void replace_cut_results(job *wanted, level_context *level, check_id id, size_t first) {
    results *out = &wanted->results, misled = results_split_off(out, first);
    struct result *result = results_add(out, all_checks[id]->name, level->name);
    bool interrupted = own_progress->interrupted;
    result_judge(result, OUTCOME_UNKNOWN, kind_of_cut(interrupted), "%s",
                 cause_of_cut(interrupted));
    for (size_t i = 0; i < misled.count; i++) result->ticks += misled.items[i]->ticks;
    if (own_progress->searching && wanted->deliver && misled.count) {
        own_progress->finishing = true;
        reach_salvage(level, json_text_at(misled.items[0]->details, "route"), result);
        own_progress->finishing = false;
    }
    results_free(&misled);
}

static void run_check(job *wanted, level_context *level, check_id id) {
    results *out = &wanted->results;
    size_t first = level->first_result = out->count;
    if (!level_resume(level) && level->stopped_in) {
        result_judge(results_add(out, all_checks[id]->name, level->name), OUTCOME_SKIPPED,
                     "stopped", "the level cannot be run; see %s", level->stopped_in);
        return;
    }
    progress_begin(all_checks[id]->name, level->name, level_budget(level));
    if (progress_must_stop()) {
        own_progress->cuts++;
        replace_cut_results(wanted, level, id, first);
        return;
    }
    double began = progress_clock(own_progress);
    unsigned cuts = own_progress->cuts;
    own_progress->searching = id == CHECK_REACH;
    best_forget(&own_progress->best);
    level_run_check(level, all_checks[id], out);
    if (own_progress->cuts != cuts && !all_checks[id]->heeds_cuts) {
        /* Reach's earlier results are crashes, each settled before it went on. */
        level->stopped_in = NULL;
        replace_cut_results(wanted, level, id, id == CHECK_REACH ? out->count - 1 : first);
    }
    own_progress->searching = false;
    out->items[first]->seconds = progress_clock(own_progress) - began;
}

void job_check_level(job *wanted) {
    const level_entry *entry = wanted->level;
    level_context level = session_context(wanted->session);
    level.name = entry->name;
    level.saved = entry->saved;
    level.saved_targets = &entry->saved_targets;
    level.unusable = entry->unusable;
    level.checks = wanted->checks;
    level.results = &wanted->results;
    level.launch = session_launch(wanted->session, entry->name);
    level.launch.log = &wanted->log;
    level.launch.warm = wanted->warm;
    level.launch.files_read = &wanted->files_read;
    check_set left = wanted->checks;
    if (wanted->handover.count) {
        level_take_over(&level, &wanted->handover);
        LIST_FREE(&wanted->handover);
        left &= ~CHECK_SET(CHECK_REACH);
    } else {
        clock_gettime(CLOCK_REALTIME, &wanted->began);
    }
    char *leak = NULL;
    level.launch.leak = &leak;
    string_list approximated = {0};
    level.launch.approximated = &approximated;
    for (size_t i = 0; i < CHECK_COUNT; i++) level.observers[i] = all_checks[i]->observer;
    results *out = &wanted->results;
    for (check_id id = 0; id < CHECK_COUNT && !wanted->handover.count; id++) {
        if (!(left & CHECK_SET(id))) continue;
        left &= ~CHECK_SET(id);
        size_t first = out->count;
        bool was_finished = level.finished;
        run_check(wanted, &level, id);
        for (size_t at = first; leak && at < out->count; at++) name_leak(out->items[at], leak);
        for (size_t at = first; at < out->count; at++)
            list_approximations(out->items[at], &approximated);
        if (wanted->compared && level.finished && !was_finished && !level.stopped_in)
            duplicates_warn(wanted->session, entry, &level, out->items[first]);
        job_name_seed(wanted, out, first);
        if (wanted->review) wanted->review(wanted, first);
        if (id == CHECK_REACH && left && wanted->reach_first && !progress_must_stop())
            level_hand_over(&level, &wanted->handover);
        if (wanted->deliver) wanted->deliver(wanted);
    }
    free(leak);
    string_list_free(&approximated);
    LIST_FREE(&level.coverage);
    free(level.confirmed);
    LIST_FREE(&level.route);
    free(level.distrust);
    free(level.drawing_effect);
}

void job_write_answer(const job *ended, text *out) {
    results unsent = {0};
    for (size_t i = ended->sent; i < ended->results.count; i++)
        LIST_PUSH(&unsent, ended->results.items[i]);
    wire_put_results(out, &unsent);
    LIST_FREE(&unsent);
    wire_put_strings(out, &ended->files_read);
    WIRE_PUT(out, ended->began);
    WIRE_PUT(out, ended->hurried);
    wire_put_optional(out, ended->picture);
    wire_put_text(out, &ended->handover);
    wire_put_text(out, &ended->log);
}

bool job_read_answer(job *ended, const text *answer) {
    wire in = wire_open(answer);
    wire_get_results(&in, &ended->results);
    string_list_free(&ended->files_read);
    wire_get_strings(&in, &ended->files_read);
    WIRE_GET(&in, ended->began);
    WIRE_GET(&in, ended->hurried);
    free(ended->picture);
    ended->picture = wire_get_optional(&in);
    wire_get_text(&in, &ended->handover);
    wire_get_text(&in, &ended->log);
    return !in.cut_short;
}

static bool has_result_of(const job *wanted, const check *one) {
    for (size_t i = 0; i < wanted->results.count; i++)
        if (strcmp(wanted->results.items[i]->check, one->name) == 0) return true;
    return false;
}

void job_list_missing(const job *wanted, const char *kind, const char *cause, results *out) {
    size_t first = out->count;
    if (wanted->study && !wanted->results.count)
        result_judge(results_add(out, wanted->study, NULL), OUTCOME_UNKNOWN, kind, "%s: %s",
                     wanted->label, cause);
    for (size_t i = 0; i < CHECK_COUNT && !wanted->study; i++)
        if (wanted->checks & CHECK_SET(i) && !has_result_of(wanted, all_checks[i]))
            result_judge(results_add(out, all_checks[i]->name, wanted->level->name),
                         OUTCOME_UNKNOWN, kind, "%s", cause);
    job_name_seed(wanted, out, first);
}

void job_give_up(job *wanted, const char *kind, const char *cause) {
    size_t first = wanted->results.count;
    job_list_missing(wanted, kind, cause, &wanted->results);
    if (wanted->review) wanted->review(wanted, first);
}

void job_cut_short(job *wanted, bool interrupted) {
    if (wanted->study && results_find_kind(&wanted->results, kind_of_cut(interrupted))) return;
    uint64_t ticks = wanted->study && wanted->results.count ? wanted->results.items[0]->ticks : 0;
    if (wanted->study) results_free(&wanted->results);
    job_give_up(wanted, kind_of_cut(interrupted), cause_of_cut(interrupted));
    if (wanted->study) wanted->results.items[0]->ticks = ticks;
}

void job_clear(job *ended) {
    results_free(&ended->results);
    string_list_free(&ended->files_read);
    LIST_FREE(&ended->log);
    LIST_FREE(&ended->handover);
    free(ended->picture);
    ended->picture = NULL;
}

void jobs_free(job_list *jobs) {
    for (size_t i = 0; i < jobs->count; i++) job_clear(&jobs->items[i]);
    LIST_FREE(jobs);
}
