#include "report/sweep_table.h"

#include <string.h>

#include "report/grid.h"
#include "report/scores.h"
#include "result/json.h"

enum { MOST_LEVEL_COLUMNS = 12, MOST_PLACES = 8, MOST_CELLS_WITH_PLACES = 40 };

/* A level's name less the folder and ending that all of them share. For free(). */
static char *short_name(const scoreboard *board, const char *name) {
    const char *first = board->levels.items[0], *slash = strrchr(first, '/'),
               *dot = strrchr(first, '.');
    size_t head = slash ? (size_t)(slash + 1 - first) : 0,
           tail = dot && dot > first + head ? strlen(dot) : 0;
    for (size_t i = 0; i < board->levels.count; i++) {
        const char *other = board->levels.items[i];
        if (strncmp(other, first, head) != 0) head = 0;
        if (tail &&
            (strlen(other) <= head + tail || strcmp(other + strlen(other) - tail, dot) != 0))
            tail = 0;
    }
    return string_format("%.*s", (int)(strlen(name) - head - tail), name + head);
}

static void add_score(grid *rows, score got, bool is_bot) {
    if (is_bot && got.tried > 0) {
        grid_add(rows, "%.0f", got.won);
    } else {
        grid_add(rows, "%s",
                 got.tried == 0    ? "-"
                 : got.unknown > 0 ? "?"
                 : got.won > 0     ? "ok"
                                   : "FAIL");
    }
}

static void print_table(const scoreboard *board, terminal *screen) {
    size_t factors = json_array_size(board->factors);
    size_t columns = board->levels.count <= MOST_LEVEL_COLUMNS ? board->levels.count : 0;
    grid rows = {0};
    grid_begin_row(&rows);
    grid_add(&rows, "%s", board->is_bot.items[0] ? "wins of" : "check");
    for (size_t i = 0; i < factors; i++) grid_add(&rows, "%s", factor_name(board, i));
    for (size_t i = 0; i < columns; i++)
        LIST_PUSH(&LIST_LAST(&rows), short_name(board, board->levels.items[i]));
    grid_add(&rows, "all");
    for (size_t measure = 0; measure < board->measures.count; measure++) {
        for (size_t cell = 0; cell < board->cells; cell++) {
            score total = scoreboard_total(board, measure, cell);
            grid_begin_row(&rows);
            grid_add(&rows, "%s", board->measures.items[measure]);
            for (size_t i = 0; i < factors; i++)
                grid_add(&rows, "%s", factor_value(board, i, cell));
            for (size_t i = 0; i < columns; i++)
                add_score(&rows, scoreboard_at(board, measure, cell, i),
                          board->is_bot.items[measure]);
            grid_add(&rows, "%.0f/%.0f", total.won, total.tried);
            grid_add(&rows, "%.0f%%", total.tried > 0 ? 100 * total.won / total.tried : 0);
            if (total.unknown > 0) grid_add(&rows, "%.0f unknown", total.unknown);
        }
    }
    grid_print(&rows, 1 + factors, screen);
    grid_free(&rows);
}

static const char *text_in(const json_t *object, const char *key) {
    const char *found = json_text_at(object, key);
    return found ? found : "";
}

static void add_change(grid *rows, const char *lead, const json_t *change, const char *nothing) {
    double from = json_number_at(change, "from"), to = json_number_at(change, "to");
    if (json_is_true(json_object_get(change, "clear"))) {
        grid_add(rows, "%s: %.0f to %.0f of %.0f", lead, from, to, json_number_at(change, "of"));
    } else if (from == to) {
        grid_add(rows, "%s: %s", lead, nothing);
    } else {
        grid_add(rows, "%s: %s beyond chance (%.0f to %.0f)", lead, nothing, from, to);
    }
}

static void print_effects(const json_t *effects, terminal *screen) {
    grid rows = {0};
    for (size_t i = 0; i < json_array_size(effects); i++) {
        const json_t *effect = json_array_get(effects, i),
                     *others = json_object_get(effect, "with_others");
        grid_begin_row(&rows);
        grid_add(&rows, "%s%s", text_in(effect, "bot"), text_in(effect, "check"));
        grid_add(&rows, "%s=%s", text_in(effect, "factor"), text_in(effect, "value"));
        add_change(&rows, "alone", json_object_get(effect, "alone"), "no effect");
        if (others) add_change(&rows, "with the others on", others, "adds nothing");
    }
    if (rows.count) terminal_say(screen, "effects:");
    grid_print(&rows, SIZE_MAX, screen);
    grid_free(&rows);
}

/* Where a level that is never won is lost. */
static position place_of_loss(const struct result *result) {
    if (!json_object_get(result->details, "runs"))
        return result->outcome == OUTCOME_FAIL ? result->at : (position){0};
    const json_t *worst = json_array_get(json_object_get(result->details, "endings"), 0);
    if (!worst || json_number_at(result->details, "wins") > 0) return (position){0};
    return (position){true, json_number_at(worst, "x"), json_number_at(worst, "y"),
                      (uint32_t)json_number_at(worst, "room")};
}

static void add_places(const scoreboard *board, size_t measure, size_t cell, const results *list,
                       grid *rows) {
    text places = {0};
    size_t count = 0;
    for (size_t i = 0; i < list->count && count <= MOST_PLACES; i++) {
        const struct result *result = list->items[i];
        const char *name =
            board->is_bot.items[measure] ? text_in(result->details, "bot") : result->check;
        position at = place_of_loss(result);
        if (!at.known || !result->level ||
            json_number_at(result->details, "cell") != (double)cell ||
            strcmp(name, board->measures.items[measure]) != 0)
            continue;
        char *level = short_name(board, result->level), *where = position_describe(at);
        if (count++ < MOST_PLACES)
            text_printf(&places, "%s%s at %s", places.count ? ", " : "", level, where);
        free(where);
        free(level);
    }
    if (!count) return;
    grid_begin_row(rows);
    grid_add(rows, "%s", board->measures.items[measure]);
    for (size_t i = 0; i < json_array_size(board->factors); i++)
        grid_add(rows, "%s", factor_value(board, i, cell));
    grid_add(rows, "%s%s", places.items, count > MOST_PLACES ? " and more" : "");
    LIST_FREE(&places);
}

static void print_places(const scoreboard *board, const results *list, terminal *screen) {
    grid rows = {0};
    for (size_t i = 0;
         i < board->measures.count * board->cells && board->cells <= MOST_CELLS_WITH_PLACES; i++)
        add_places(board, i / board->cells, i % board->cells, list, &rows);
    if (rows.count) terminal_say(screen, "where the levels that are never won are lost:");
    grid_print(&rows, SIZE_MAX, screen);
    grid_free(&rows);
}

static void add_json(grid *rows, const json_t *value) {
    if (!value || json_is_null(value) || json_is_string(value)) {
        grid_add(rows, "%s", json_is_string(value) ? json_string_value(value) : "");
    } else {
        LIST_PUSH(&LIST_LAST(rows), json_to_text(value, false));
    }
}

static void write_csv(const scoreboard *board, report *out) {
    static const char *const columns[] = {"check", "bot",  "level", "outcome",
                                          "kind",  "wins", "runs",  "median_seconds"};
    size_t factors = json_array_size(board->factors);
    grid rows = {0};
    grid_begin_row(&rows);
    for (size_t i = 0; i < factors; i++) grid_add(&rows, "%s", factor_name(board, i));
    for (size_t i = 0; i < COUNT_OF(columns); i++) grid_add(&rows, "%s", columns[i]);
    grid_add(&rows, "x"), grid_add(&rows, "y"), grid_add(&rows, "message");
    for (size_t number = 0; number < out->results.count; number++) {
        json_t *object = result_to_json(out->results.items[number]);
        const json_t *variant = json_object_get(object, "variant"),
                     *at = json_object_get(object, "at");
        grid_begin_row(&rows);
        for (size_t i = 0; i < factors; i++)
            add_json(&rows, json_object_get(variant, factor_name(board, i)));
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            add_json(&rows, json_object_get(object, columns[i]));
        add_json(&rows, json_object_get(at, "x")), add_json(&rows, json_object_get(at, "y"));
        add_json(&rows, json_object_get(object, "message"));
        json_decref(object);
    }
    text file = {0};
    grid_to_csv(&rows, &file);
    report_write(out, SWEEP_FILE, file.items, file.count);
    LIST_FREE(&file);
    grid_free(&rows);
}

void sweep_report(report *out) {
    scoreboard board;
    scoreboard_fill(&board, json_object_get(out->document, "factors"), &out->results);
    write_csv(&board, out);
    bool whole = !json_object_get(out->document, "shard") && board.measures.count;
    for (size_t i = 0; i < out->results.count; i++)
        whole &= strcmp(out->results.items[i]->kind, "interrupted") != 0;
    if (whole) {
        json_t *effects = scoreboard_effects(&board);
        print_table(&board, &out->screen);
        print_effects(effects, &out->screen);
        print_places(&board, &out->results, &out->screen);
        json_object_set_new(out->document, "effects", effects);
    }
    scoreboard_free(&board);
}
