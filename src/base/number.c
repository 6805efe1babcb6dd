#include "base/number.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool made_of(const char *typed, const char *characters) {
    return *typed && !typed[strspn(typed, characters)];
}

static bool explain_comma(const char *typed, struct error *error) {
    char pointed[64], joined[64];
    size_t length = 0, kept = 0;
    for (; typed[length] && length + 1 < sizeof pointed; length++) {
        pointed[length] = (char)(typed[length] == ',' ? '.' : typed[length]);
        if (typed[length] != ',') joined[kept++] = typed[length];
    }
    pointed[length] = joined[kept] = '\0';
    const char *last = strrchr(typed, ',');
    if (last != strchr(typed, ',') || strchr(typed, '.'))
        return FAIL(error, "\"%s\" is not a number; did you mean %s?", typed, joined);
    if (strlen(last + 1) == 3)
        return FAIL(error, "\"%s\" is ambiguous; write %s or %s", typed, joined, pointed);
    return FAIL(error, "\"%s\" has a decimal comma; did you mean %s?", typed, pointed);
}

bool number_parse(const char *typed, double *value, struct error *error) {
    if (made_of(typed, "+-0123456789.,") && strchr(typed, ',')) return explain_comma(typed, error);
    char *end;
    double parsed = strtod(typed, &end);
    if (!made_of(typed, "+-0123456789.eE") || *end)
        return FAIL(error, "\"%s\" is not a number", typed);
    if (!isfinite(parsed)) return FAIL(error, "\"%s\" is too large", typed);
    *value = parsed;
    return true;
}

/* Reads the forms of a count that are not plain digits. */
static bool parse_scaled(const char *typed, uint64_t *count) {
    static const char suffixes[] = "kKmMgG";
    static const double scales[] = {1e3, 1e6, 1e9};
    char *end;
    double value = strtod(typed, &end);
    if (end == typed || !made_of(typed, "+0123456789.eEkKmMgG")) return false;
    const char *suffix = *end ? strchr(suffixes, *end) : NULL;
    if (suffix) value *= scales[(suffix - suffixes) / 2];
    if (suffix ? end[1] : *end) return false;
    if (value > 0x1p53 || fabs(value - round(value)) > 1e-6) return false;
    *count = (uint64_t)round(value);
    return true;
}

bool number_parse_count(const char *typed, uint64_t least, uint64_t most, uint64_t *value,
                        struct error *error) {
    if (made_of(typed, "0123456789,") && strchr(typed, ',')) return explain_comma(typed, error);
    uint64_t count = 0;
    bool read;
    if (made_of(typed, "0123456789")) {
        errno = 0;
        count = strtoull(typed, NULL, 10);
        read = errno == 0;
    } else {
        read = parse_scaled(typed, &count);
    }
    if (!read || count < least || count > most)
        return FAIL(error, "\"%s\" is not a whole number from %" PRIu64 " to %" PRIu64, typed,
                    least, most);
    *value = count;
    return true;
}

number_text number_exact(double value) {
    number_text shown;
    if (value == round(value) && fabs(value) < 1e15) {
        snprintf(shown.digits, sizeof shown.digits, "%.0f", value);
        return shown;
    }
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(shown.digits, sizeof shown.digits, "%.*g", digits, value);
        if (strtod(shown.digits, NULL) == value) break;
    }
    return shown;
}

number_text number_rounded(double value) {
    number_text shown;
    if (fabs(value) < 1e-6) value = 0;
    if (fabs(value) >= 100) return number_exact(round(value));
    snprintf(shown.digits, sizeof shown.digits, "%.3g", value);
    return shown;
}

number_text number_brief(uint64_t count) {
    number_text shown;
    double value = (double)count;
    const char *suffix = " kMG";
    for (; value >= 999.5 && suffix[1]; suffix++) value /= 1000;
    snprintf(shown.digits, sizeof shown.digits, "%.3g%.*s", value, *suffix != ' ', suffix);
    return shown;
}
