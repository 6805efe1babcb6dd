#include "base/inputs.h"

void inputs_add(inputs *list, uint32_t held, uint32_t ticks) {
    if (!ticks) return;
    if (list->count && LIST_LAST(list).held == held) {
        LIST_LAST(list).ticks += ticks;
    } else {
        LIST_PUSH(list, (input_run){held, ticks});
    }
}

void inputs_add_slice(inputs *list, const inputs *source, uint64_t first, uint64_t end) {
    uint64_t begins = 0;
    for (size_t i = 0; i < source->count && begins < end; i++) {
        uint64_t ends = begins + source->items[i].ticks;
        uint64_t from = begins > first ? begins : first, to = ends < end ? ends : end;
        if (from < to) inputs_add(list, source->items[i].held, (uint32_t)(to - from));
        begins = ends;
    }
}

void inputs_copy(inputs *list, const inputs *source) {
    list->count = 0;
    inputs_add_slice(list, source, 0, UINT64_MAX);
}

uint64_t inputs_ticks(const inputs *list) {
    uint64_t ticks = 0;
    for (size_t i = 0; i < list->count; i++) ticks += list->items[i].ticks;
    return ticks;
}

uint64_t inputs_presses(const inputs *list) {
    uint64_t presses = 0;
    uint32_t before = 0;
    for (size_t i = 0; i < list->count; i++) {
        presses += (uint64_t)__builtin_popcount(list->items[i].held & ~before);
        before = list->items[i].held;
    }
    return presses;
}

void inputs_truncate(inputs *list, uint64_t ticks) {
    size_t kept = 0;
    for (; kept < list->count && ticks; ticks -= list->items[kept++].ticks)
        if (list->items[kept].ticks > ticks) list->items[kept].ticks = (uint32_t)ticks;
    list->count = kept;
}

char *inputs_describe(const inputs *list, const string_list *buttons) {
    enum { MOST_RUNS = 12 };
    text out = {0};
    for (size_t i = 0; i < list->count && i < MOST_RUNS; i++) {
        uint32_t held = list->items[i].held;
        text_printf(&out, "%s%s", i ? ", " : "", held ? "" : "nothing");
        for (size_t button = 0; button < buttons->count; button++)
            if (held >> button & 1)
                text_printf(&out, "%s%s", held & ((1u << button) - 1) ? "+" : "",
                            buttons->items[button]);
        text_printf(&out, " for %u", list->items[i].ticks);
    }
    if (list->count > MOST_RUNS) text_printf(&out, " and %zu more", list->count - MOST_RUNS);
    if (!list->count) text_printf(&out, "no ticks at all");
    return text_take(&out);
}
