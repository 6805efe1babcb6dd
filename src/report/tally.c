#include "report/tally.h"

#include <string.h>

tally tally_of(const results *list) {
    tally counted = {0};
    for (size_t i = 0; i < list->count; i++) {
        counted.count[list->items[i]->outcome]++;
        counted.refused += strcmp(list->items[i]->kind, KIND_REFUSED) == 0;
    }
    return counted;
}

int tally_status(const tally *counted) {
    if (counted->refused) return STATUS_WRONG_CALL;
    if (counted->count[OUTCOME_FAIL]) return STATUS_FAILED;
    if (counted->count[OUTCOME_UNKNOWN]) return STATUS_UNKNOWN;
    return counted->count[OUTCOME_PASS] ? STATUS_PASSED : STATUS_WRONG_CALL;
}

char *tally_describe(const tally *counted) {
    static const struct {
        outcome outcome;
        const char *word;
    } parts[] = {{OUTCOME_PASS, "passed"},
                 {OUTCOME_FAIL, "failed"},
                 {OUTCOME_UNKNOWN, "unknown"},
                 {OUTCOME_SKIPPED, "skipped"}};
    text out = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (i == 0 || counted->count[parts[i].outcome])
            text_printf(&out, "%s%zu %s", i ? ", " : "", counted->count[parts[i].outcome],
                        parts[i].word);
    return text_take(&out);
}
