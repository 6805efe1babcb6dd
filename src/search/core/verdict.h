/* How a search ended. */
#pragma once

typedef enum verdict {
    VERDICT_BUDGET, /* there was work left when the ticks ran out */
    VERDICT_MEMORY, /* or the memory did, even after snapshots had been evicted */
    VERDICT_FOUND,
    VERDICT_EXHAUSTED, /* every state was visited */
    VERDICT_STALLED    /* every strategy ran out of things to try */
} verdict;
