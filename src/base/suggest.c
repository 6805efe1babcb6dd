#include "base/suggest.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "base/text.h"

enum { LONGEST = 128, MOST_LISTED = 12 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring letter case. */
static size_t distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST), b_length = strnlen(b, LONGEST);
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            row[j] = i + j;
            if (!i || !j) continue;
            row[j] =
                least(least(above[j], row[j - 1]) + 1, above[j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *suggest_nearest(const char *typed, const char *const *names, size_t count) {
    const char *nearest = NULL;
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t apart = distance(typed, names[i]);
        bool part = *typed && (strcasestr(names[i], typed) ||
                               (strlen(names[i]) > 2 && strcasestr(typed, names[i])));
        if (apart >= best || !(part || apart <= strlen(typed) / 3 + 1)) continue;
        best = apart;
        nearest = names[i];
    }
    return nearest;
}

bool suggest_unknown(struct error *error, const char *what, const char *typed,
                     const char *const *names, size_t count) {
    const char *nearest = suggest_nearest(typed, names, count);
    if (nearest)
        return FAIL(error, "unknown %s \"%s\"; did you mean \"%s\"?", what, typed, nearest);
    if (!count) return FAIL(error, "unknown %s \"%s\"; there are none", what, typed);
    text list = {0};
    for (size_t i = 0; i < least(count, MOST_LISTED); i++)
        text_printf(&list, "%s%s", i ? ", " : "", names[i]);
    if (count > MOST_LISTED) text_printf(&list, " and %zu more", count - MOST_LISTED);
    error_set(error, "unknown %s \"%s\"; the choices are %s", what, typed, list.items);
    LIST_FREE(&list);
    return false;
}
