/* Rows of text, for a table on the terminal or a CSV file. */
#pragma once

#include "report/terminal.h"

/* Empty when zeroed. */
typedef LIST(string_list) grid;

void grid_begin_row(grid *rows);
PRINTF_LIKE(2) void grid_add(grid *rows, const char *format, ...);

/* The first `left_columns` are aligned left, and the rest right. */
void grid_print(const grid *rows, size_t left_columns, terminal *screen);

/* RFC 4180. Text that a spreadsheet would take for a formula gains a leading apostrophe. */
void grid_to_csv(const grid *rows, text *out);

void grid_free(grid *rows);
