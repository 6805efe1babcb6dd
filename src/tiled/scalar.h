/* Single values from text, whatever the locale. Each parser leaves `value` alone on failure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TILED_SPACES " \t\r\n"

static inline bool tiled_is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* Reads the finite decimal number at the start of `text`, and returns its end, or NULL. */
const char *tiled_scan_number(const char *text, double *value);

/* These take the whole text. Spaces around it do not matter. */
bool tiled_parse_number(const char *text, double *value);
bool tiled_parse_bool(const char *text, bool *value); /* true, false, 1 or 0 */

/* "#rrggbb" or "#aarrggbb", with or without the "#", as 0xAARRGGBB. */
bool tiled_parse_color(const char *text, uint32_t *value);
