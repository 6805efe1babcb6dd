/* report.html: the page in report/page/, followed by this run's data as JSON. The page builds all
 * that it shows from that data, as text nodes, so no name can become markup. */
#include <inttypes.h>
#include <string.h>

#include "base/path.h"
#include "report/picture/picture.h"
#include "report/report.h"
#include "report/scores.h"
#include "report/words.h"
#include "result/json.h"

enum {
    MOST_DATA_BYTES = 4800 * 1000,
    MOST_SCORES = 20 * 1000, /* of a sweep */
    MOST_EFFECTS = 200
};

/* Made by the build. It ends inside the element that holds the data. */
extern const unsigned char html_page[];

/* A run clears its output folder, and the page still names the replays in this one. */
static char *with_own_folder(text *command, const char *folder) {
    char *inner = path_join(folder, "again");
    text_add_option(command, "--out", inner);
    free(inner);
    return text_take(command);
}

/* The command that comes to this result again, for free(). */
static char *command_for(const struct result *result, const char *options, const char *folder) {
    const json_t *details = result->details;
    const char *param = json_text_at(details, "param");
    text line = {0};
    text_printf(&line, "foothold %s%s", param ? "margins" : "check", options);
    text_add_option(&line, "--param", param);
    if (param) return with_own_folder(&line, folder);
    bool is_mutant = json_text_at(details, "mutant");
    text_add_option(&line, "--only",
                    is_mutant ? json_text_at(details, "caught_by") : result->check);
    text_add_option(&line, "--level", result->level);
    uint64_t seed;
    if (result_seed(result, &seed)) text_printf(&line, " --seeds %" PRIu64, seed);
    text_add_option(&line, "--bot", json_text_at(details, "bot"));
    json_t *variant = json_object_get(details, "variant");
    for (void *at = json_object_iter(variant); at; at = json_object_iter_next(variant, at)) {
        char *value = json_to_words(json_object_iter_value(at));
        char *change = string_format("%s=%s", json_object_iter_key(at), value);
        if (!json_is_string(json_object_iter_value(at))) {
            text_add_option(&line, "--set", change);
        } else if (strcmp(value, "default") != 0) {
            text_add_option(&line, "--module", value);
        }
        free(change);
        free(value);
    }
    return with_own_folder(&line, folder);
}

/* Takes `string`. */
static void set_text(json_t *object, const char *key, char *string) {
    json_object_set_new(object, key, json_of_text(string));
    free(string);
}

/* A result as in results.json, and what the page adds to it. */
static json_t *json_of_result(const report *out, const seed_digest *told, size_t which) {
    const struct result *result = told->firsts.items[which];
    json_t *object = result_to_json(result);
    const seed_list *seeds = &told->seeds.items[which];
    if (seeds->count > 1 && result_is_remarkable(result)) {
        json_t *others = json_array();
        for (size_t i = 1; i < seeds->count; i++)
            json_array_append_new(others, json_of_seed(seeds->items[i]));
        json_object_set_new(object, "repeats", others);
    }
    set_text(object, "title", result_title(result));
    if (out->gallery.options)
        set_text(object, "again", command_for(result, out->gallery.options, out->folder));
    if (result->replay_path)
        set_text(object, "command", result_replay_command(result, out->folder));
    int picture = gallery_number(&out->gallery, result);
    if (picture >= 0) json_object_set_new(object, "picture", json_integer(picture));
    if (picture >= 0 && result->replay_text) set_text(object, "run", picture_run_name(result));
    return object;
}

/* Appends `value` as the content of a script element. JSON has < only in strings, and without one
 * nothing can end the element early. */
static void add_as_script(text *page, const json_t *value) {
    char *written = json_to_text(value, false);
    const char *rest = written;
    for (const char *angle; (angle = strchr(rest, '<')); rest = angle + 1) {
        text_add(page, rest, (size_t)(angle - rest));
        text_printf(page, "\\u003c");
    }
    text_add(page, rest, strlen(rest));
    free(written);
}

/* As many as fit beside `rest`, in their order. Findings have the first claim on the room. */
static json_t *json_of_results(const report *out, const seed_digest *told, const json_t *rest) {
    const results *all = &told->firsts;
    json_t **chosen = (json_t **)memory_new(all->count + 1, sizeof(json_t *));
    text measured = {0};
    add_as_script(&measured, rest);
    for (int findings = 1; findings >= 0; findings--) {
        for (size_t i = 0; i < all->count && measured.count < MOST_DATA_BYTES; i++) {
            if (result_is_finding(all->items[i]) != findings) continue;
            json_t *object = json_of_result(out, told, i);
            add_as_script(&measured, object);
            text_printf(&measured, ",");
            if (measured.count <= MOST_DATA_BYTES) chosen[i] = json_incref(object);
            json_decref(object);
        }
    }
    json_t *list = json_array();
    for (size_t i = 0; i < all->count; i++)
        if (chosen[i]) json_array_append_new(list, chosen[i]);
    LIST_FREE(&measured);
    free((void *)chosen);
    return list;
}

static json_t *json_of_score(score one) {
    return json_pack("[ooo]", json_of_number(one.won), json_of_number(one.tried),
                     json_of_number(one.unknown));
}

/* The page may not have every result, so it is given the sums. */
static json_t *json_of_sweep(const report *out, const json_t *factors) {
    scoreboard board;
    scoreboard_fill(&board, factors, &out->results);
    size_t share = MOST_SCORES / (board.measures.count ? board.measures.count : 1);
    size_t cells = board.cells < share ? board.cells : share;
    bool by_level = cells * (board.levels.count + 1) <= share;
    json_t *measures = json_array();
    for (size_t i = 0; i < board.measures.count; i++) {
        json_t *rows = json_array(); /* for each cell, the total and then each level */
        for (size_t cell = 0; cell < cells; cell++) {
            json_t *row = json_pack("[o]", json_of_score(scoreboard_total(&board, i, cell)));
            for (size_t level = 0; by_level && level < board.levels.count; level++)
                json_array_append_new(row, json_of_score(scoreboard_at(&board, i, cell, level)));
            json_array_append_new(rows, row);
        }
        json_array_append_new(measures,
                              json_pack("{so sb so}", "name", json_of_text(board.measures.items[i]),
                                        "bot", board.is_bot.items[i], "cells", rows));
    }
    json_t *sweep = json_pack("{so so}", "measures", measures, "levels",
                              by_level ? json_of_texts(&board.levels) : json_array());
    scoreboard_free(&board);
    return sweep;
}

static bool has_bot_runs(const results *all) {
    for (size_t i = 0; i < all->count; i++)
        if (json_integer_value(json_object_get(all->items[i]->details, "runs")) > 0 &&
            json_text_at(all->items[i]->details, "bot"))
            return true;
    return false;
}

static json_t *json_of_run(const report *out) {
    json_t *run = json_copy(out->document), *counts = json_object();
    json_object_del(run, "results");
    if (json_array_size(json_object_get(run, "effects")) > MOST_EFFECTS)
        json_object_del(run, "effects");
    tally counted = tally_of(&out->results);
    for (int i = 0; i < OUTCOMES; i++)
        json_object_set_new(counts, outcome_name((outcome)i),
                            json_integer((json_int_t)counted.count[i]));
    json_object_set_new(run, "tally", counts);
    json_object_set_new(run, "bot_ran", json_boolean(has_bot_runs(&out->results)));
    json_object_set_new(run, "options", json_of_text(out->gallery.options));
    const json_t *factors = json_object_get(run, "factors");
    if (factors) json_object_set_new(run, "sweep", json_of_sweep(out, factors));
    return run;
}

void html_report(report *out) {
    seed_digest told = seed_digest_of(&out->results);
    json_t *data = json_pack("{so so}", "run", json_of_run(out), "pictures",
                             gallery_select(&out->gallery, &told.firsts));
    json_object_set_new(data, "results", json_of_results(out, &told, data));
    seed_digest_free(&told);
    text page = {0};
    text_printf(&page, "%s", (const char *)html_page);
    add_as_script(&page, data);
    text_printf(&page, "</script>\n</html>\n");
    report_write(out, HTML_FILE, page.items, page.count);
    LIST_FREE(&page);
    json_decref(data);
}
