#include "report/html.h"

#include <string.h>

#include "report/picture/picture.h"
#include "report/scores.h"
#include "report/words.h"
#include "result/json.h"

enum {
    MOST_DATA_BYTES = 4800 * 1000,
    MOST_SCORES = 20 * 1000, /* of a sweep */
    MOST_EFFECTS = 200
};

/* JSON has < only in strings, and without one nothing can end its element early. */
#define ANGLE "\\u003c"

/* Made by the build. It ends inside the element that holds the data. */
extern const unsigned char html_page[];

static const char *detail(const struct result *result, const char *key) {
    return json_string_value(json_object_get(result->details, key));
}

static void add_option(text *line, const char *name, const char *value) {
    if (!value) return;
    text_printf(line, " %s ", name);
    text_add_shell_word(line, value);
}

static void add_variant(text *line, json_t *variant) {
    for (void *each = json_object_iter(variant); each;
         each = json_object_iter_next(variant, each)) {
        const json_t *value = json_object_iter_value(each);
        const char *module = json_string_value(value);
        if (module && strcmp(module, "default") != 0) add_option(line, "--module", module);
        if (module) continue;
        char *number = json_to_text(value, false);
        char *change = string_format("%s=%s", json_object_iter_key(each), number);
        add_option(line, "--set", change);
        free(change);
        free(number);
    }
}

/* The command that comes to this result again, for free(). */
static char *command_for(const struct result *result, const char *options) {
    text line = {0};
    text_printf(&line, "foothold %s%s", detail(result, "param") ? "margins" : "check", options);
    if (detail(result, "param")) {
        add_option(&line, "--param", detail(result, "param"));
        return text_take(&line);
    }
    add_option(&line, "--only",
               detail(result, "mutant") ? detail(result, "caught_by") : result->check);
    add_option(&line, "--level", result->level);
    add_option(&line, "--bot", detail(result, "bot"));
    add_variant(&line, json_object_get(result->details, "variant"));
    return text_take(&line);
}

/* Takes `string`. */
static void set_text(json_t *object, const char *key, char *string) {
    json_object_set_new(object, key, json_of_text(string));
    free(string);
}

/* A result as in results.json, and what the page adds to it. For free(). */
static char *describe(const report *out, const struct result *result) {
    json_t *object = result_to_json(result);
    set_text(object, "title", result_title(result));
    if (out->gallery.options) set_text(object, "again", command_for(result, out->gallery.options));
    if (result->replay_path)
        set_text(object, "command", result_replay_command(result, out->folder));
    int picture = gallery_number(&out->gallery, result);
    if (picture >= 0) json_object_set_new(object, "picture", json_integer(picture));
    if (picture >= 0 && result->replay_text) set_text(object, "run", picture_run_name(result));
    char *written = json_to_text(object, false);
    json_decref(object);
    return written;
}

static size_t size_as_script(const char *json) {
    size_t size = 0;
    for (; *json; json++) size += *json == '<' ? sizeof ANGLE - 1 : 1;
    return size;
}

/* As many as fit, in their order. Findings have the first claim on the room. */
static void add_results(const report *out, text *data) {
    size_t count = out->results.count, used = data->count, listed = 0;
    char **written = (char **)memory_new(count + 1, sizeof *written);
    for (int findings = 1; findings >= 0; findings--) {
        for (size_t i = 0; i < count && used < MOST_DATA_BYTES; i++) {
            if (results_have_finding(&(results){out->results.items + i, 1, 0}) != findings)
                continue;
            written[i] = describe(out, out->results.items[i]);
            used += size_as_script(written[i]) + 1;
            if (used <= MOST_DATA_BYTES) continue;
            free(written[i]);
            written[i] = NULL;
        }
    }
    text_printf(data, "[");
    for (size_t i = 0; i < count; i++) {
        if (written[i]) text_printf(data, "%s%s", listed++ ? "," : "", written[i]);
        free(written[i]);
    }
    text_printf(data, "]");
    free((void *)written);
}

static json_t *json_of_score(score one) {
    return json_pack("[ooo]", json_of_number(one.won), json_of_number(one.tried),
                     json_of_number(one.unknown));
}

/* For each cell, the total and then each level. */
static json_t *json_of_cells(const scoreboard *board, size_t measure, size_t cells, size_t levels) {
    json_t *rows = json_array();
    for (size_t cell = 0; cell < cells; cell++) {
        json_t *row = json_pack("[o]", json_of_score(scoreboard_total(board, measure, cell)));
        for (size_t level = 0; level < levels; level++)
            json_array_append_new(row, json_of_score(scoreboard_at(board, measure, cell, level)));
        json_array_append_new(rows, row);
    }
    return rows;
}

/* The page may not have every result, so it is given the sums. */
static json_t *json_of_sweep(const report *out, const json_t *factors) {
    scoreboard board;
    scoreboard_fill(&board, factors, &out->results);
    size_t share = MOST_SCORES / (board.measures.count ? board.measures.count : 1);
    size_t cells = board.cells < share ? board.cells : share;
    bool by_level = cells * (board.levels.count + 1) <= share;
    json_t *measures = json_array();
    for (size_t i = 0; i < board.measures.count; i++)
        json_array_append_new(
            measures,
            json_pack("{so sb so}", "name", json_of_text(board.measures.items[i]), "bot",
                      board.is_bot.items[i], "cells",
                      json_of_cells(&board, i, cells, by_level ? board.levels.count : 0)));
    json_t *sweep = json_pack("{so so}", "measures", measures, "levels",
                              by_level ? json_of_texts(&board.levels) : json_array());
    scoreboard_free(&board);
    return sweep;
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
    json_object_set_new(run, "options", json_of_text(out->gallery.options));
    const json_t *factors = json_object_get(run, "factors");
    if (factors) json_object_set_new(run, "sweep", json_of_sweep(out, factors));
    return run;
}

static void add_as_script(text *page, const char *json) {
    for (const char *angle; (angle = strchr(json, '<')); json = angle + 1) {
        text_add(page, json, (size_t)(angle - json));
        text_printf(page, ANGLE);
    }
    text_add(page, json, strlen(json));
}

void html_report(report *out) {
    json_t *run = json_of_run(out);
    char *written = json_to_text(run, false);
    text data = {0}, page = {0};
    text_printf(&data, "{\"run\":%s,\"pictures\":", written);
    gallery_hang(&out->gallery, &out->results, &data);
    text_printf(&data, ",\"results\":");
    add_results(out, &data);
    text_printf(&page, "%s", (const char *)html_page);
    add_as_script(&page, data.items);
    text_printf(&page, "}</script>\n</html>\n");
    report_write(out, HTML_FILE, page.items, page.count);
    LIST_FREE(&page);
    LIST_FREE(&data);
    free(written);
    json_decref(run);
}
