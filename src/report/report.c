#include "report/report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/path.h"
#include "report/causes.h"
#include "report/summary.h"
#include "report/words.h"
#include "result/json.h"

tally tally_of(const results *list) {
    tally counted = {0};
    for (size_t i = 0; i < list->count; i++) counted.count[list->items[i]->outcome]++;
    return counted;
}

int results_status(const results *list) {
    tally counted = tally_of(list);
    if (results_find_kind(list, KIND_REFUSED)) return STATUS_WRONG_CALL;
    if (counted.count[OUTCOME_FAIL]) return STATUS_FAILED;
    if (counted.count[OUTCOME_UNKNOWN]) return STATUS_UNKNOWN;
    return counted.count[OUTCOME_PASS] ? STATUS_PASSED : STATUS_WRONG_CALL;
}

/* Rules, and a bot with no band, pass without a win, which in a sweep would read as a sound level.
 */
static bool is_never_won(const struct result *result) {
    return result->outcome == OUTCOME_PASS && json_object_get(result->details, "cell") &&
           json_object_get(result->details, "wins") && json_number_at(result->details, "wins") == 0;
}

char *results_describe(const results *list) {
    tally counted = tally_of(list);
    text out = {0};
    size_t never_won = 0;
    for (size_t i = 0; i < list->count; i++) never_won += is_never_won(list->items[i]);
    text_printf(&out, "%zu passed", counted.count[OUTCOME_PASS] - never_won);
    if (never_won) text_printf(&out, ", %zu never won", never_won);
    if (counted.count[OUTCOME_FAIL]) text_printf(&out, ", %zu failed", counted.count[OUTCOME_FAIL]);
    if (counted.count[OUTCOME_UNKNOWN])
        text_printf(&out, ", %zu unknown", counted.count[OUTCOME_UNKNOWN]);
    if (counted.count[OUTCOME_SKIPPED])
        text_printf(&out, ", %zu skipped", counted.count[OUTCOME_SKIPPED]);
    return text_take(&out);
}

static json_t *json_of_game(const struct session *session) {
    char *build = string_format("%016" PRIx64, session->game.build);
    json_t *game =
        json_pack("{so so so ss so sb so}", "name", json_of_text(session->game.name), "params",
                  json_of_settings(&session->settings), "seed", json_of_seed(session->project.seed),
                  "build", build, "tick_hz", json_of_number(session->game.traits.tick_hz), "y_up",
                  session->game.traits.y_up, "unit", json_of_text(session->project.unit));
    char *seeds = seeds_describe(&session->project.seeds, SIZE_MAX);
    if (*seeds) json_object_set_new(game, "seeds", json_string(seeds));
    free(seeds);
    free(build);
    return game;
}

void report_say_warnings(report *out) {
    const json_t *warnings = json_object_get(out->document, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        if (warning) terminal_say(&out->screen, "warning: %s", warning);
    }
}

bool report_open(report *out, const char *command, const struct session *session,
                 output_folder *files, struct error *error) {
    if (!output_is_free(files, RESULTS_FILE, error) || !output_is_free(files, JUNIT_FILE, error) ||
        !output_is_free(files, HTML_FILE, error))
        return false;
    *out = (report){.files = files,
                    .folder = files->path,
                    .session = session,
                    .document = json_pack("{si ss ss}", "schema", RESULTS_SCHEMA, "foothold",
                                          FOOTHOLD_VERSION, "command", command),
                    .screen = terminal_open(),
                    .began = clock_seconds()};
    if (!session) return true;
    json_object_set_new(out->document, "game", json_of_game(session));
    for (size_t i = 0; i < session->levels.count; i++) {
        const level_entry *level = &session->levels.items[i];
        terminal_fit_level(&out->screen, level->label ? level->label : level->name);
    }
    size_t levels = session_level_count(session), seeds = session->project.seeds.count;
    char *each = seeds ? string_format(", %zu seed%s", seeds, seeds == 1 ? "" : "s") : NULL;
    char *changes = session_describe_changes(session);
    terminal_say(&out->screen, "%s: %zu level%s%s%s%s", session->game.name, levels,
                 levels == 1 ? "" : "s", each ? each : "", *changes ? ", with " : "", changes);
    free(each);
    free(changes);
    const string_list *warnings = &session->game.warnings;
    if (warnings->count) json_object_set_new(out->document, "warnings", json_of_texts(warnings));
    report_say_warnings(out);
    return true;
}

const char *report_game_name(const report *out) {
    const char *name = json_text_at(json_object_get(out->document, "game"), "name");
    return name ? name : "game";
}

void report_fail(report *out, const struct error *error) {
    terminal_complain(&out->screen, "%s", error->message);
    out->write_failed = true;
}

void report_write(report *out, const char *name, const char *bytes, size_t size) {
    struct error error;
    if (!output_write(out->files, name, bytes, size, &error)) report_fail(out, &error);
}

/* PREFIX, the level, any seed and SUFFIX, with a number if this run or the user has that name
 * already. */
static char *choose_name(report *out, const char *prefix, const char *level,
                         const struct result *result, const char *suffix) {
    uint64_t seed;
    char *safe = path_safe_name(level), *name = NULL;
    char *stem = result_seed(result, &seed) ? string_format("%s%s@%" PRIu64, prefix, safe, seed)
                                            : string_format("%s%s", prefix, safe);
    uint32_t *uses = table_put(&out->names, hash_string(stem), NULL);
    struct error taken;
    do {
        free(name);
        name = ++*uses == 1 ? string_format("%s%s", stem, suffix)
                            : string_format("%s+%" PRIu32 "%s", stem, *uses, suffix);
    } while (!output_is_free(out->files, name, &taken));
    free(stem);
    free(safe);
    return name;
}

void report_write_replay(report *out, struct result *result) {
    if (!result->replay_text) return;
    char *prefix = string_format("replays/%s-", result->check);
    free(result->replay_path);
    result->replay_path =
        choose_name(out, prefix, result->level ? result->level : "game", result, REPLAY_SUFFIX);
    report_write(out, result->replay_path, result->replay_text, strlen(result->replay_text));
    free(prefix);
}

/* An earlier failure of the same check with the same `cause`, or NULL. */
static const struct result *same_cause(report *out, const struct result *one) {
    const json_t *cause = json_object_get(one->details, "cause");
    if (!cause || one->outcome != OUTCOME_FAIL) return NULL;
    for (size_t i = 0; i < out->causes.count; i++) {
        const struct result *earlier = out->causes.items[i];
        if (strcmp(earlier->check, one->check) == 0 &&
            json_equal(cause, json_object_get(earlier->details, "cause")))
            return earlier;
    }
    LIST_PUSH(&out->causes, one);
    return NULL;
}

void report_print(report *out, const struct result *one) {
    if (!seed_filter_take(&out->printed, one, SEEDS_TOLD)) return;
    const struct result *earlier = same_cause(out, one);
    if (!earlier || !earlier->level) {
        terminal_result(&out->screen, one, out->folder);
        return;
    }
    char *where = result_level_and_seed(earlier);
    struct result brief = {.check = one->check,
                           .level = result_level_and_seed(one),
                           .outcome = one->outcome,
                           .message = string_format("the same cause as in %s", where)};
    terminal_result(&out->screen, &brief, out->folder);
    free(brief.message);
    free(brief.level);
    free(where);
}

void report_add(report *out, results *added, bool printed) {
    for (size_t i = 0; i < added->count; i++) report_write_replay(out, added->items[i]);
    for (size_t i = 0; printed && i < added->count; i++) report_print(out, added->items[i]);
    results_take(&out->results, added);
}

void report_log(report *out, const char *level, const text *log, results *added) {
    if (!log->count || !added->count) return;
    const char *chosen = json_text_at(added->items[0]->details, "log");
    char *name =
        chosen ? string_copy(chosen) : choose_name(out, "logs/", level, added->items[0], ".log");
    report_write(out, name, log->items, log->count);
    for (size_t i = 0; i < added->count; i++)
        result_detail(added->items[i], "log", json_of_text(name));
    free(name);
}

/* Takes `value`. */
static void write_json(report *out, const char *name, json_t *value, bool indented) {
    char *written = json_to_text(value, indented), *file = string_format("%s\n", written);
    report_write(out, name, file, strlen(file));
    free(file);
    free(written);
    json_decref(value);
}

static void add_results(const report *out, const results *more, json_t *document) {
    json_t *list = json_array();
    for (size_t i = 0; i < out->results.count; i++)
        json_array_append_new(list, result_to_json(out->results.items[i]));
    for (size_t i = 0; i < more->count; i++)
        json_array_append_new(list, result_to_json(more->items[i]));
    double seconds = clock_seconds() - out->began;
    json_object_set_new(document, "seconds", json_of_number(round(seconds * 1000) / 1000));
    json_object_set_new(document, "results", list);
}

/* A failure loses only the draft. If its cause lasts, report_close will name it. */
void report_write_draft(report *out, const results *more) {
    json_t *draft = json_copy(out->document);
    json_object_del(draft, "shard");
    add_results(out, more, draft);
    char *written = json_to_text(draft, true);
    struct error ignored;
    output_write(out->files, RESULTS_FILE, written, strlen(written), &ignored);
    free(written);
    json_decref(draft);
}

int report_close(report *out) {
    double seconds = clock_seconds() - out->began;
    bool is_sweep = json_object_get(out->document, "factors");
    if (is_sweep) sweep_report(out);
    if (!is_sweep && results_have_finding(&out->results))
        json_object_set_new(out->document, "causes",
                            causes_find(json_object_get(out->document, "game"), &out->results));
    json_t *seeds = seeds_tally(&out->results);
    if (seeds) json_object_set_new(out->document, "seeds", seeds);
    seeds_print(seeds, is_sweep ? NULL : &out->results, &out->screen);
    add_results(out, &(results){0}, out->document);
    write_json(out, RESULTS_FILE, json_incref(out->document), true);
    junit_report(out);
    html_report(out);
    if (json_object_get(out->document, "shard"))
        write_json(out, GALLERY_FILE, gallery_to_json(&out->gallery, &out->results), false);
    struct error error;
    if (!out->write_failed && !output_remove_stale(out->files, &error)) report_fail(out, &error);
    github_report(out);

    int status = results_status(&out->results);
    const struct result *refused = results_find_kind(&out->results, KIND_REFUSED);
    if (refused) {
        terminal_complain(&out->screen, "%s: %s", refused->level ? refused->level : refused->check,
                          refused->message);
        for (size_t i = 0; i < refused->notes.count; i++)
            terminal_complain_more("%s", refused->notes.items[i]);
    } else if (status == STATUS_WRONG_CALL) {
        terminal_complain(&out->screen, "nothing was checked");
    }
    summary_print(out, seconds);
    terminal_close(&out->screen);
    json_decref(out->document);
    results_free(&out->results);
    gallery_free(&out->gallery);
    LIST_FREE(&out->causes);
    seed_filter_free(&out->printed);
    table_free(&out->names);
    return out->write_failed ? STATUS_WRONG_CALL : status;
}
