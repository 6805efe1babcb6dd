/* How a search ended. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum verdict {
    VERDICT_BUDGET, /* there was work left when the ticks ran out */
    VERDICT_MEMORY, /* or the memory did, even after snapshots had been evicted */
    VERDICT_FOUND,
    VERDICT_EXHAUSTED, /* every state was visited */
    VERDICT_STALLED    /* nothing new was found for long enough, or nothing was left to try */
} verdict;

/* How a search stalled, in ticks. */
typedef struct search_stall {
    bool rerouting;      /* as in search_options */
    uint64_t reached_in; /* up to the last new ground, or if rerouting, up to the farthest */
    uint64_t ticks;      /* since then */
} search_stall;
