#include "tiled/scalar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 400, MAX_EXPONENT = 100000 };

#define DIGITS "0123456789"

static bool is_blank(const char *text) {
    return text[strspn(text, TILED_SPACES)] == '\0';
}

/* Reads "e-5" if it is there, and returns what follows. */
static const char *scan_exponent(const char *text, int *exponent) {
    if (*text != 'e' && *text != 'E') return text;
    const char *digits = text + 1 + (text[1] == '-' || text[1] == '+');
    size_t count = strspn(digits, DIGITS);
    if (count == 0) return text;
    for (size_t i = 0; i < count && *exponent < MAX_EXPONENT; i++)
        *exponent = (*exponent * 10) + (digits[i] - '0');
    if (text[1] == '-') *exponent = -*exponent;
    return digits + count;
}

const char *tiled_scan_number(const char *text, double *value) {
    const char *whole = text + (*text == '-' || *text == '+');
    size_t wholes = strspn(whole, DIGITS);
    const char *fraction = whole + wholes + (whole[wholes] == '.');
    size_t fractions = strspn(fraction, DIGITS);
    if (wholes + fractions == 0 || wholes + fractions > MAX_DIGITS) return NULL;
    int exponent = 0;
    const char *end = scan_exponent(fraction + fractions, &exponent);

    /* 1.25 goes to strtod as 125e-2, which rounds the same and has no point for a locale to
     * misread. */
    char plain[MAX_DIGITS + 16];
    snprintf(plain, sizeof plain, "%.*s%.*se%d", (int)wholes, whole, (int)fractions, fraction,
             exponent - (int)fractions);
    double size = strtod(plain, NULL);
    if (!isfinite(size)) return NULL;
    *value = *text == '-' ? -size : size;
    return end;
}

bool tiled_parse_number(const char *text, double *value) {
    double number = 0;
    const char *end = tiled_scan_number(text + strspn(text, TILED_SPACES), &number);
    if (!end || !is_blank(end)) return false;
    *value = number;
    return true;
}

/* Whether `text` is `word`, which is in lower case, in any case. */
static bool is_word(const char *text, const char *word) {
    text += strspn(text, TILED_SPACES);
    for (; *word; text++, word++)
        if (*text != *word && !(*word >= 'a' && *text == *word - 'a' + 'A')) return false;
    return is_blank(text);
}

bool tiled_parse_bool(const char *text, bool *value) {
    bool yes = is_word(text, "true") || is_word(text, "1");
    if (!yes && !is_word(text, "false") && !is_word(text, "0")) return false;
    *value = yes;
    return true;
}

bool tiled_parse_color(const char *text, uint32_t *value) {
    text += strspn(text, TILED_SPACES);
    text += *text == '#';
    size_t count = strspn(text, DIGITS "abcdefABCDEF");
    if ((count != 6 && count != 8) || !is_blank(text + count)) return false;
    *value = (uint32_t)strtoul(text, NULL, 16) | (count == 6 ? 0xff000000U : 0);
    return true;
}
