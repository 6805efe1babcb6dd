/* What a player did: the buttons held on each tick, as runs. */
#ifndef BASE_INPUTS_H
#define BASE_INPUTS_H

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

uint64_t inputs_ticks(const inputs *list);

/* How many times a button goes down. */
uint64_t inputs_presses(const inputs *list);

/* "right for 12, right+jump for 3", cut short if it is long. For free(). */
char *inputs_describe(const inputs *list, const string_list *buttons);

#endif
