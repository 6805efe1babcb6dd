/* What a sweep ends with: its answer, its table, its effects and its CSV. A part of one gets the
 * CSV alone. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "report/report.h"
#include "report/scores.h"
#include "report/summary.h"
#include "report/sweep_answer.h"
#include "report/words.h"
#include "result/json.h"

enum { MOST_LEVEL_COLUMNS = 12, MOST_PLACES = 8, MOST_CELLS_WITH_PLACES = 40 };

/* Rows of text, for a table on the terminal. */
typedef LIST(string_list) grid;

PRINTF_LIKE(2) static void grid_add(grid *rows, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(&LIST_LAST(rows), string_vformat(format, arguments));
    va_end(arguments);
}

static size_t shown_width(const char *cell) {
    char *shown = string_printable(cell);
    size_t width = string_width(shown);
    free(shown);
    return width;
}

/* Prints the rows and releases them. The first `left_columns` are aligned left, the rest right. */
static void grid_print(grid *rows, size_t left_columns, terminal *screen) {
    LIST(size_t) widths = {0};
    for (const string_list *row = rows->items; row < rows->items + rows->count; row++) {
        for (size_t i = 0; i < row->count; i++) {
            if (i == widths.count) LIST_PUSH(&widths, 0);
            if (shown_width(row->items[i]) > widths.items[i])
                widths.items[i] = shown_width(row->items[i]);
        }
    }
    for (const string_list *row = rows->items; row < rows->items + rows->count; row++) {
        text line = {0};
        for (size_t i = 0; i < row->count && i < widths.count; i++) {
            int padding = (int)(widths.items[i] - shown_width(row->items[i]));
            bool left = i < left_columns;
            text_printf(&line, "  %*s%s%*s", left ? 0 : padding, "", row->items[i],
                        left && i + 1 < row->count ? padding : 0, "");
        }
        terminal_say(screen, "%s", line.count ? line.items : "");
        LIST_FREE(&line);
    }
    LIST_FREE(&widths);
    for (size_t i = 0; i < rows->count; i++) string_list_free(&rows->items[i]);
    LIST_FREE(rows);
}

/* Begins a row with the names of a measure and a cell. */
static void begin_cell_row(grid *rows, const scoreboard *board, size_t measure, size_t cell,
                           bool has_heading) {
    LIST_PUSH(rows, (string_list){0});
    grid_add(rows, "%s", board->measures.items[measure]);
    for (size_t i = 0; i < json_array_size(board->factors); i++)
        grid_add(rows, "%s%s%s", has_heading ? "" : factor_name(board, i), has_heading ? "" : "=",
                 factor_label(board, i, cell));
}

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
    if (got.tried == 0) {
        grid_add(rows, "-");
    } else if (is_bot) {
        grid_add(rows, "%.0f", got.won);
    } else if (got.unwon == got.tried) {
        grid_add(rows, "unwon");
    } else if (got.tried > 1) {
        grid_add(rows, "%.0f/%.0f%s", got.won, got.tried, got.unknown > 0 ? "?" : "");
    } else {
        grid_add(rows, "%s", got.unknown > 0 ? "?" : got.won > 0 ? "ok" : "FAIL");
    }
}

static void print_answers(report *out) {
    string_list lines = summary_lines(out);
    for (size_t i = 0; i < lines.count; i++) terminal_say(&out->screen, "%s", lines.items[i]);
    terminal_say(&out->screen, "%s", "");
    string_list_free(&lines);
}

static void print_table(const scoreboard *board, terminal *screen) {
    size_t factors = json_array_size(board->factors);
    size_t columns = board->levels.count <= MOST_LEVEL_COLUMNS ? board->levels.count : 0;
    grid rows = {0};
    LIST_PUSH(&rows, (string_list){0});
    grid_add(&rows, "%s", board->is_bot.items[0] ? "wins of" : "check");
    for (size_t i = 0; i < factors; i++) grid_add(&rows, "%s", factor_name(board, i));
    for (size_t i = 0; i < columns; i++)
        LIST_PUSH(&LIST_LAST(&rows), short_name(board, board->levels.items[i]));
    grid_add(&rows, "all");
    for (size_t measure = 0; measure < board->measures.count; measure++) {
        for (size_t cell = 0; cell < board->cells; cell++) {
            score total = scoreboard_total(board, measure, cell);
            begin_cell_row(&rows, board, measure, cell, true);
            for (size_t i = 0; i < columns; i++)
                add_score(&rows, scoreboard_at(board, measure, cell, i),
                          board->is_bot.items[measure]);
            grid_add(&rows, "%.0f/%.0f", total.won, total.tried);
            grid_add(&rows, "%.0f%%", total.tried > 0 ? 100 * total.won / total.tried : 0);
            if (total.unknown > 0) grid_add(&rows, "%.0f unknown", total.unknown);
        }
    }
    grid_print(&rows, 1 + factors, screen);
}

static const char *text_in(const json_t *object, const char *key) {
    const char *found = json_text_at(object, key);
    return found ? found : "";
}

static void add_change(grid *rows, const char *lead, const json_t *change, const char *nothing) {
    double from = json_number_at(change, "from"), to = json_number_at(change, "to");
    double of = json_number_at(change, "of"), unsettled = json_number_at(change, "unsettled");
    if (of == 0) {
        grid_add(rows, "%s: %.0f not settled", lead, unsettled);
    } else if (unsettled > 0) {
        grid_add(rows, "%s: %.0f to %.0f of %.0f, and %.0f not settled", lead, from, to, of,
                 unsettled);
    } else if (json_is_true(json_object_get(change, "clear"))) {
        grid_add(rows, "%s: %.0f to %.0f of %.0f", lead, from, to, of);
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
        LIST_PUSH(&rows, (string_list){0});
        grid_add(&rows, "%s%s", text_in(effect, "bot"), text_in(effect, "check"));
        grid_add(&rows, "%s=%s", text_in(effect, "factor"), text_in(effect, "value"));
        add_change(&rows, "alone", json_object_get(effect, "alone"), "no effect");
        if (others) add_change(&rows, "with the others on", others, "adds nothing");
    }
    if (rows.count)
        terminal_say(screen, "effects on the total, against the default or else the first value:");
    grid_print(&rows, SIZE_MAX, screen);
}

/* Where a check fails, or a bot that never wins most often loses. */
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
        uint64_t seed;
        if (count++ < MOST_PLACES) {
            text_printf(&places, "%s%s", places.count ? ", " : "", level);
            if (result_seed(result, &seed)) text_printf(&places, " (seed %" PRIu64 ")", seed);
            text_printf(&places, " at %s", where);
        }
        free(where);
        free(level);
    }
    if (!count) return;
    begin_cell_row(rows, board, measure, cell, false);
    grid_add(rows, "%s%s", places.items, count > MOST_PLACES ? " and more" : "");
    LIST_FREE(&places);
}

static void print_places(const scoreboard *board, const results *list, terminal *screen) {
    grid rows = {0};
    for (size_t i = 0;
         i < board->measures.count * board->cells && board->cells <= MOST_CELLS_WITH_PLACES; i++)
        add_places(board, i / board->cells, i % board->cells, list, &rows);
    if (rows.count) terminal_say(screen, "where levels fail, or are never won:");
    grid_print(&rows, SIZE_MAX, screen);
}

/* As in RFC 4180. Text that a spreadsheet would take for a formula gains a leading apostrophe. */
static void add_csv_cell(text *out, const char *cell, const char *separator) {
    char *valid = string_as_utf8(cell);
    const char *first = valid + strspn(valid, " ");
    struct error ignored;
    bool formula =
        *first && strchr("=+-@\t\r\n", *first) && !number_parse(valid, &(double){0}, &ignored);
    const char *quote = formula || strpbrk(valid, ",;\"\r\n\t") ? "\"" : "";
    text_printf(out, "%s%s", quote, formula ? "'" : "");
    for (const char *c = valid; *c; c++) text_add(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    text_printf(out, "%s%s", quote, separator);
    free(valid);
}

static void add_csv_member(text *out, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    char *cell = value && !json_is_null(value) ? json_to_words(value) : string_copy("");
    add_csv_cell(out, cell, ",");
    free(cell);
}

static void write_csv(const scoreboard *board, report *out) {
    static const char *const columns[] = {"check", "bot",  "level", "outcome",
                                          "kind",  "wins", "runs",  "median_seconds"};
    size_t factors = json_array_size(board->factors);
    text file = {0};
    for (size_t i = 0; i < factors; i++) add_csv_cell(&file, factor_name(board, i), ",");
    for (size_t i = 0; i < COUNT_OF(columns); i++) add_csv_cell(&file, columns[i], ",");
    bool seeded = json_object_get(json_object_get(out->document, "game"), "seeds");
    text_printf(&file, "x,y,%smessage\r\n", seeded ? "seed," : "");
    for (size_t row = 0; row < out->results.count; row++) {
        json_t *object = result_to_json(out->results.items[row]);
        for (size_t i = 0; i < factors; i++)
            add_csv_member(&file, json_object_get(object, "variant"), factor_name(board, i));
        for (size_t i = 0; i < COUNT_OF(columns); i++) add_csv_member(&file, object, columns[i]);
        add_csv_member(&file, json_object_get(object, "at"), "x");
        add_csv_member(&file, json_object_get(object, "at"), "y");
        if (seeded) add_csv_member(&file, object, "seed");
        add_csv_cell(&file, text_in(object, "message"), "\r\n");
        json_decref(object);
    }
    report_write(out, SWEEP_FILE, file.items, file.count);
    LIST_FREE(&file);
}

static bool has_bot(const scoreboard *board) {
    for (size_t i = 0; i < board->is_bot.count; i++)
        if (board->is_bot.items[i]) return true;
    return false;
}

void sweep_report(report *out) {
    scoreboard board;
    scoreboard_fill(&board, json_object_get(out->document, "factors"), &out->results);
    write_csv(&board, out);
    bool whole = !json_object_get(out->document, "shard") &&
                 !results_find_kind(&out->results, KIND_INTERRUPTED);
    if (whole && board.measures.count) {
        json_t *effects = scoreboard_effects(&board);
        json_object_set_new(out->document, "answers", sweep_answers(&board));
        print_answers(out);
        print_table(&board, &out->screen);
        /* Of one factor, and with no chance in it, the table has said it all. */
        if (out->screen.verbose || json_array_size(board.factors) > 1 || has_bot(&board))
            print_effects(effects, &out->screen);
        print_places(&board, &out->results, &out->screen);
        json_object_set_new(out->document, "effects", effects);
    }
    scoreboard_free(&board);
}
