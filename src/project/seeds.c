#include "project/seeds.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "project/source.h"

static int ascending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Takes `item` apart. */
static bool add_item(seed_list *list, char *item, struct error *error) {
    /* Otherwise 1..1,000 would be the seeds 1 and 0. */
    if (list->count && *item == '0' && strspn(item, "0123456789") == 3)
        return FAIL(error,
                    "\"%s\" looks like part of a number; commas part seeds, so write "
                    "1000 and not 1,000",
                    item);
    char *high = strstr(item, "..");
    if (high) *high = '\0';
    uint64_t from, to;
    if (!number_parse_count(source_trim(item), 0, UINT64_MAX, &from, error) ||
        !number_parse_count(source_trim(high ? high + 2 : item), 0, UINT64_MAX, &to, error))
        return FAIL(error, "%s; give numbers and ranges, as 1..30, 77", error->message);
    /* Otherwise 1..1.000 would be one seed. */
    if (strchr(item, '.') || (high && strchr(high + 2, '.')))
        return FAIL(error, "a seed has no point in it; write 1000 and not 1.000");
    if (to < from)
        return FAIL(error, "%" PRIu64 "..%" PRIu64 " runs backwards; put the lower seed first",
                    from, to);
    if (to - from >= SEEDS_MOST - list->count)
        return FAIL(error, "that is over the limit of %d seeds", SEEDS_MOST);
    bool in_order = !list->count || LIST_LAST(list) < from;
    for (uint64_t i = 0; i <= to - from; i++) LIST_PUSH(list, from + i);
    if (in_order) return true;
    qsort(list->items, list->count, sizeof *list->items, ascending);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i] != list->items[kept - 1]) list->items[kept++] = list->items[i];
    list->count = kept;
    return true;
}

bool seeds_parse(seed_list *list, const char *typed, struct error *error) {
    char *copy = string_copy(typed), *rest = copy;
    bool ok = true;
    while (ok && rest) ok = add_item(list, source_trim(strsep(&rest, ",")), error);
    free(copy);
    return ok;
}

char *seeds_describe(const seed_list *list, size_t most) {
    text out = {0};
    size_t first = 0;
    for (; first < list->count && most; most--) {
        size_t last = first;
        while (last + 1 < list->count && list->items[last + 1] == list->items[last] + 1) last++;
        text_printf(&out, "%s%" PRIu64, first ? ", " : "", list->items[first]);
        bool is_range = last > first + 1;
        if (is_range) text_printf(&out, "..%" PRIu64, list->items[last]);
        first = (is_range ? last : first) + 1;
    }
    if (first < list->count) text_printf(&out, " and %zu more", list->count - first);
    return text_take(&out);
}
