/* A trap is a state that can be reached, and from which there is no way out (question.h). There are
 * two ways to find them after a coverage run. Both keep to the budget of its stepper. */
#pragma once

#include "checks/coverage/coverage.h"
#include "checks/softlock/deaths.h"
#include "checks/softlock/question.h"
#include "checks/softlock/samples.h"

enum { MOST_TRAPS = 3 /* reported in one level */ };

/* How well the point of no return is known. */
typedef enum precision { PRECISION_MAY_BE_LATER, PRECISION_ROUGH, PRECISION_EXACT } precision;

typedef struct trap {
    inputs route; /* from the level's start, to where the player comes to rest */
    string_list approximated;
    struct {
        question asked;
        verdict verdict; /* of the search for a way out */
        bool doubted;    /* that search also fails from a state that is known to win */
        position at;
        uint32_t no_return_tick;
        precision precision;
    } facts;
} trap;

typedef struct trap_counts {
    uint64_t samples, cleared;
    uint64_t late_cleared;     /* late states that were played to the very end */
    uint64_t respawns_cleared; /* likewise */
    bool left_to_rules;        /* there may be a trap beyond a broken rule */
    bool needs_death;          /* no win without a death is known, so CAN_WIN_ALIVE was not asked */
    bool cut_short;            /* by the budget */
} trap_counts;

typedef struct trap_report {
    LIST(trap) traps;
    trap_counts counts;
} trap_report;

/* For an exhaustive run: works backward from each win and death, and sees what is left. Trapped
 * states that lead to one another are one trap. */
void traps_find_exact(coverage_run *run, question asked, trap_report *out);

/* For any other: plays each sample until it gets out. One that does not is a candidate, and a whole
 * search from it settles whether it is a trap. CAN_END takes in CAN_WIN, for the respawns. */
void traps_find_sampled(coverage_run *run, question asked, sample_set *samples,
                        const death_set *deaths, trap_report *out);

/* Lets go of the buttons until the player rests, or respawns twice, or for a few seconds. False if
 * the run ends, or the budget does. */
bool trap_settle(struct stepper *stepper);

/* The same, but where the run would end, it stays where it is. False only for the budget. */
bool trap_settle_or_stay(struct stepper *stepper);

/* The same after playing `route` from the level's start. */
bool trap_rest_after(struct stepper *stepper, const inputs *route);

/* Whether a trap in this state is another check's finding: it follows a broken rule. */
bool trap_is_left_to_rules(const coverage_run *run, const pose *at);

/* Whether a trap in the stepper's state is one to report. It is not if it is left to rules, or is
 * beside a reported one: a pit, with and without a coin in hand, is two sets of states but one
 * cause. */
bool trap_is_new(const coverage_run *run, trap_report *report);

/* Sets the trap's route and position to those of the stepper's state. */
void trap_locate(const struct stepper *stepper, trap *found);

/* Confirms a trap from a cold start, and makes it the verdict of `result`. */
void trap_judge(level_context *level, const trap *found, struct result *result);

/* For work that only improves a finding: limits the stepper to `ticks`, and to half of what it has
 * left. Pass the result to trap_lift_limit afterwards. */
uint64_t trap_limit_ticks(struct stepper *stepper, uint64_t ticks);
void trap_lift_limit(struct stepper *stepper, uint64_t whole);
