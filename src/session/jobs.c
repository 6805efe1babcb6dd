#include "session/jobs.h"

#include <string.h>

#include "base/clock.h"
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
                              .label = level->name,
                              .compared = true});
    }
}

/* For a search that ended by itself. Where a worker died, its cause has the words already. */
static void name_leak(struct result *result, const char *leak) {
    if (strcmp(result->kind, "memory") == 0 && !strstr(result->message, LEAK_WORDS))
        result_judge(result, result->outcome, result->kind, "%s; %s", result->message, leak);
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
    level.launch.files_read = &wanted->files_read;
    clock_gettime(CLOCK_REALTIME, &wanted->began);
    char *leak = NULL;
    level.launch.leak = &leak;
    for (size_t i = 0; i < CHECK_COUNT; i++) level.observers[i] = all_checks[i]->observer;
    results *out = &wanted->results;
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        if (!(wanted->checks & CHECK_SET(i))) continue;
        if (!level_resume(&level) && level.stopped_in) {
            result_judge(results_add(out, all_checks[i]->name, level.name), OUTCOME_SKIPPED,
                         "stopped", "the level cannot be run; see %s", level.stopped_in);
            continue;
        }
        size_t first = level.first_result = out->count;
        double began = clock_seconds();
        all_checks[i]->run(&level, out);
        out->items[first]->seconds = clock_seconds() - began;
        for (size_t at = first; leak && at < out->count; at++) name_leak(out->items[at], leak);
    }
    free(leak);
    if (wanted->compared && level.finished && !level.stopped_in)
        duplicates_warn(wanted->session, entry, &level, out->items[0]);
    LIST_FREE(&level.coverage);
    free(level.confirmed);
    LIST_FREE(&level.route);
    free(level.distrust);
}

void job_write_answer(const job *ended, text *out) {
    wire_put_results(out, &ended->results);
    wire_put_strings(out, &ended->files_read);
    WIRE_PUT(out, ended->began);
    size_t size = ended->picture ? strlen(ended->picture) : 0;
    WIRE_PUT(out, size);
    if (size) text_add(out, ended->picture, size);
    if (ended->log.count) text_add(out, ended->log.items, ended->log.count);
}

bool job_read_answer(job *ended, const text *answer) {
    wire in = wire_open(answer);
    wire_get_results(&in, &ended->results);
    wire_get_strings(&in, &ended->files_read);
    WIRE_GET(&in, ended->began);
    size_t size;
    WIRE_GET(&in, size);
    if (size > in.left) return false;
    if (size) wire_get(&in, ended->picture = memory_new(size + 1, 1), size);
    if (in.left && !in.cut_short) text_add(&ended->log, in.next, in.left);
    return !in.cut_short;
}

void job_give_up(job *wanted, const char *kind, const char *cause) {
    results_free(&wanted->results);
    if (wanted->study)
        result_judge(results_add(&wanted->results, wanted->study, NULL), OUTCOME_UNKNOWN, kind,
                     "%s: %s", wanted->label, cause);
    for (size_t i = 0; i < CHECK_COUNT && !wanted->study; i++)
        if (wanted->checks & CHECK_SET(i))
            result_judge(results_add(&wanted->results, all_checks[i]->name, wanted->level->name),
                         OUTCOME_UNKNOWN, kind, "%s", cause);
}

void job_clear(job *ended) {
    results_free(&ended->results);
    string_list_free(&ended->files_read);
    LIST_FREE(&ended->log);
    free(ended->picture);
    ended->picture = NULL;
}

void jobs_free(job_list *jobs) {
    for (size_t i = 0; i < jobs->count; i++) job_clear(&jobs->items[i]);
    LIST_FREE(jobs);
}
