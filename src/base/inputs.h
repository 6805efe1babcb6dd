/* What a player did: the buttons held on each tick, as runs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

typedef struct input_run {
    uint32_t held; /* bit i is button i */
    uint32_t ticks;
} input_run;

/* Empty when zeroed. Release it with LIST_FREE. */
typedef LIST(input_run) inputs;

/* Appends `ticks` ticks of `held`, joining them to the last run if that holds the same. */
void inputs_add(inputs *list, uint32_t held, uint32_t ticks);

/* Appends the ticks of `source` from `first` up to, but not including, `end`. */
void inputs_add_slice(inputs *list, const inputs *source, uint64_t first, uint64_t end);

/* Drops everything after the first `ticks`. */
void inputs_truncate(inputs *list, uint64_t ticks);

/* Makes `list` a copy of `source`. */
void inputs_copy(inputs *list, const inputs *source);

/* Goes through inputs a tick at a time:
 *     for (input_cursor at = inputs_begin(route); inputs_next(&at);) step(at.held); */
typedef struct input_cursor {
    const input_run *next, *end;
    uint32_t held, left; /* of the present run; `left` does not count this tick */
} input_cursor;

static inline input_cursor inputs_begin(const inputs *list) {
    return (input_cursor){list->items, list->count ? list->items + list->count : list->items, 0, 0};
}

static inline bool inputs_next(input_cursor *at) {
    for (; !at->left; at->next++) {
        if (at->next == at->end) return false;
        at->held = at->next->held;
        at->left = at->next->ticks;
    }
    at->left--;
    return true;
}

uint64_t inputs_ticks(const inputs *list);

/* How many times a button goes down. */
uint64_t inputs_presses(const inputs *list);

/* "right for 12, right+jump for 3", cut short if it is long. For free(). */
char *inputs_describe(const inputs *list, const string_list *buttons);
