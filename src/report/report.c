#include "report/report.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "report/github.h"
#include "report/html.h"
#include "report/junit.h"
#include "report/sweep_table.h"
#include "result/json.h"

static json_t *json_of_game(const struct session *session) {
    char *build = string_format("%016" PRIx64, session->game.build);
    char *seed = string_format("%" PRIu64, session->project.seed);
    bool exact = session->project.seed < (uint64_t)1 << 53;
    json_t *game =
        json_pack("{so so so ss so sb so}", "name", json_of_text(session->game.name), "params",
                  json_of_settings(&session->settings), "seed",
                  exact ? json_integer((json_int_t)session->project.seed) : json_string(seed),
                  "build", build, "tick_hz", json_of_number(session->game.traits.tick_hz), "y_up",
                  session->game.traits.y_up, "unit", json_of_text(session->project.unit));
    free(seed);
    free(build);
    return game;
}

static void describe_game(report *out, const struct session *session) {
    json_object_set_new(out->document, "game", json_of_game(session));
    for (size_t i = 0; i < session->levels.count; i++)
        terminal_fit_level(&out->screen, session->levels.items[i].name);
    char *changes = session_describe_changes(session);
    terminal_say(&out->screen, "%s: %zu level%s%s%s", session->game.name, session->levels.count,
                 session->levels.count == 1 ? "" : "s", *changes ? ", with " : "", changes);
    free(changes);
}

void report_withdraw(const char *folder) {
    static const char *const verdicts[] = {RESULTS_FILE, JUNIT_FILE, HTML_FILE, GALLERY_FILE,
                                           SWEEP_FILE};
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        char *path = path_join(folder, verdicts[i]);
        unlink(path);
        free(path);
    }
}

bool report_open(report *out, const char *command, const struct session *session,
                 const char *folder, struct error *error) {
    if (!folder_make(folder, error)) return false;
    if (access(folder, W_OK | X_OK) != 0) return FAIL(error, "%s: %s", folder, strerror(errno));
    *out = (report){.folder = folder,
                    .session = session,
                    .document = json_pack("{si ss ss}", "schema", RESULTS_SCHEMA, "foothold",
                                          FOOTHOLD_VERSION, "command", command),
                    .screen = terminal_open(),
                    .began = clock_seconds()};
    if (session) describe_game(out, session);
    return true;
}

const char *report_game_name(const report *out) {
    const char *name = json_text_at(json_object_get(out->document, "game"), "name");
    return name ? name : "game";
}

void report_write(report *out, const char *name, const char *bytes, size_t size) {
    char *path = path_join(out->folder, name);
    struct error error;
    if (!file_write(path, bytes, size, &error)) {
        terminal_complain(&out->screen, "%s", error.message);
        out->write_failed = true;
    }
    free(path);
}

/* replays/CHECK-LEVEL.replay, with a number when a check has several for one level. */
static char *name_replay(report *out, const struct result *result) {
    char *level = path_safe_name(result->level ? result->level : "game");
    char *stem = string_format("%s-%s", result->check, level);
    uint32_t *uses = table_put(&out->replay_names, hash_bytes(stem, strlen(stem)), NULL);
    char *name = ++*uses == 1 ? string_format("replays/%s" REPLAY_SUFFIX, stem)
                              : string_format("replays/%s+%" PRIu32 REPLAY_SUFFIX, stem, *uses);
    free(stem);
    free(level);
    return name;
}

void report_keep(report *out, results *added) {
    for (size_t i = 0; i < added->count; i++) {
        struct result *one = added->items[i];
        if (!one->replay_text) continue;
        free(one->replay_path);
        one->replay_path = name_replay(out, one);
        report_write(out, one->replay_path, one->replay_text, strlen(one->replay_text));
    }
    results_take(&out->results, added);
}

/* An earlier failure of the same check with the same `cause`, or NULL. */
static const struct result *same_cause(const report *out, size_t number) {
    const struct result *one = out->results.items[number];
    const json_t *cause = json_object_get(one->details, "cause");
    for (size_t i = 0; cause && one->outcome == OUTCOME_FAIL && i < number; i++) {
        const struct result *earlier = out->results.items[i];
        if (result_is(earlier, one->check, OUTCOME_FAIL) &&
            json_equal(cause, json_object_get(earlier->details, "cause")))
            return earlier;
    }
    return NULL;
}

static void print_result(report *out, size_t number) {
    const struct result *one = out->results.items[number], *earlier = same_cause(out, number);
    if (!earlier || !earlier->level) {
        terminal_result(&out->screen, one, out->folder);
        return;
    }
    struct result brief = {.check = one->check,
                           .level = one->level,
                           .outcome = one->outcome,
                           .message = string_format("the same cause as in %s", earlier->level)};
    terminal_result(&out->screen, &brief, out->folder);
    free(brief.message);
}

void report_add(report *out, results *added) {
    size_t first = out->results.count;
    report_keep(out, added);
    for (size_t i = first; i < out->results.count; i++) print_result(out, i);
}

void report_log(report *out, const char *level, const text *log, results *added) {
    char *stem = path_safe_name(level), *name = string_format("logs/%s.log", stem);
    char *path = path_join(out->folder, name);
    if (log->count) {
        report_write(out, name, log->items, log->count);
        for (size_t i = 0; i < added->count; i++)
            result_detail(added->items[i], "log", json_of_text(name));
    } else {
        unlink(path);
    }
    free(path);
    free(name);
    free(stem);
}

/* Takes `value`. */
static void write_json(report *out, const char *name, json_t *value, bool indented) {
    char *written = json_to_text(value, indented), *file = string_format("%s\n", written);
    report_write(out, name, file, strlen(file));
    free(file);
    free(written);
    json_decref(value);
}

static void write_results(report *out, double seconds) {
    json_t *list = json_array();
    for (size_t i = 0; i < out->results.count; i++)
        json_array_append_new(list, result_to_json(out->results.items[i]));
    json_object_set_new(out->document, "seconds", json_of_number(round(seconds * 1000) / 1000));
    json_object_set_new(out->document, "results", list);
    write_json(out, RESULTS_FILE, json_incref(out->document), true);
}

static void explain_wrong_call(report *out) {
    for (size_t i = 0; i < out->results.count; i++) {
        const struct result *one = out->results.items[i];
        if (strcmp(one->kind, KIND_REFUSED) != 0) continue;
        terminal_complain(&out->screen, "%s: %s", one->level ? one->level : one->check,
                          one->message);
        return;
    }
    terminal_complain(&out->screen, "nothing was checked");
}

int report_close(report *out) {
    double seconds = clock_seconds() - out->began;
    if (json_object_get(out->document, "factors")) sweep_report(out);
    write_results(out, seconds);
    junit_report(out);
    html_report(out);
    if (json_object_get(out->document, "shard"))
        write_json(out, GALLERY_FILE, gallery_to_json(&out->gallery, &out->results), false);
    github_report(out);
    tally counted = tally_of(&out->results);
    int status = tally_status(&counted);
    if (status == STATUS_WRONG_CALL) explain_wrong_call(out);
    char *counts = tally_describe(&counted);
    terminal_say(&out->screen, "%s in %.*f s; see %s", counts, seconds < 1 ? 2 : 1, seconds,
                 out->folder);
    free(counts);
    json_decref(out->document);
    results_free(&out->results);
    gallery_free(&out->gallery);
    table_free(&out->replay_names);
    return out->write_failed ? STATUS_WRONG_CALL : status;
}
