/* Results counted by outcome, and the exit status that follows. */
#pragma once

#include "result/result.h"

enum { STATUS_PASSED, STATUS_FAILED, STATUS_WRONG_CALL, STATUS_UNKNOWN };

typedef struct tally {
    size_t count[OUTCOMES];
    size_t refused; /* among the unknown */
} tally;

tally tally_of(const results *list);
int tally_status(const tally *counted);

/* "1 passed, 6 failed". For free(). */
char *tally_describe(const tally *counted);
