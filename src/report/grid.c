#include "report/grid.h"

#include <string.h>

#include "base/number.h"

void grid_begin_row(grid *rows) {
    LIST_PUSH(rows, (string_list){0});
}

void grid_add(grid *rows, const char *format, ...) {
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

void grid_print(const grid *rows, size_t left_columns, terminal *screen) {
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
}

static void add_csv_cell(const char *cell, text *out) {
    char *valid = string_as_utf8(cell);
    const char *first = valid + strspn(valid, " ");
    struct error ignored;
    bool formula =
        *first && strchr("=+-@\t\r\n", *first) && !number_parse(valid, &(double){0}, &ignored);
    bool quoted = formula || strpbrk(valid, ",;\"\r\n\t");
    text_printf(out, "%s%s", quoted ? "\"" : "", formula ? "'" : "");
    for (const char *c = valid; *c; c++) text_add(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    if (quoted) text_add(out, "\"", 1);
    free(valid);
}

void grid_to_csv(const grid *rows, text *out) {
    for (const string_list *row = rows->items; row < rows->items + rows->count; row++) {
        for (size_t i = 0; i < row->count; i++) {
            if (i) text_add(out, ",", 1);
            add_csv_cell(row->items[i], out);
        }
        text_add(out, "\r\n", 2);
    }
}

void grid_free(grid *rows) {
    for (size_t i = 0; i < rows->count; i++) string_list_free(&rows->items[i]);
    LIST_FREE(rows);
}
