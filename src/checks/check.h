/* The checks. Each asks one question of a level, returns results, and prints nothing. */
#ifndef CHECKS_CHECK_H
#define CHECKS_CHECK_H

#include "checks/subject.h"

typedef struct check {
    const char *name;

    /* Appends at least one result. */
    void (*run)(subject *level, results *out);

    /* Optional: whether it runs without being named in --only. By default it does. */
    bool (*by_default)(const setup *ready);

    /* Optional: why it cannot apply to this game at all, or NULL if it can. */
    const char *(*obstacle)(const setup *ready);
} check;

extern const check reach_check;
extern const check doctor_check;
extern const check rules_check;
extern const check softlock_check;
extern const check displays_check;
extern const check bot_check;

/* In the order that they run on a level, so each may use what the earlier ones left. */
extern const check *const all_checks[];
extern const size_t check_count;

/* Bit i stands for all_checks[i]. */
typedef uint32_t check_set;

check_set check_set_of(const check *one);
check_set check_set_default(const setup *ready);

/* Adds the checks in a list of names with commas between them. */
bool check_set_parse(const char *typed, check_set *set, error *why);

/* Removes the checks that cannot apply to this game, and appends a skipped result for each. */
check_set check_set_applicable(check_set set, const setup *ready, results *skipped);

#endif
