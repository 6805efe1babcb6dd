/* A coverage run: a search with no goal, which follows a known route and spreads out from it while
 * the checks' observers see every tick. Each may then play on from the same archive, so that
 * several questions about a level cost one exploration.
 *
 * The first such check to run makes it and pays for the exploration; each pays for its own report.
 * Every observer takes part, so what is explored does not depend on which checks were chosen. */
#pragma once

#include "checks/check.h"
#include "checks/coverage/pause.h"
#include "checks/coverage/transitions.h"

typedef struct coverage_summary {
    bool won;        /* some run did */
    bool exhaustive; /* every state was visited */
    bool cut_short;  /* the budget ended before the exploration did */
    bool reports_ground;
    uint64_t states; /* if exhaustive */
    uint64_t cells, ticks;
    uint64_t transitions; /* around which every input was tried, or as many as there was time for */
} coverage_summary;

typedef struct coverage_run coverage_run;

/* `work` is `size` bytes of the observer's own, zeroed at first. */
typedef struct coverage_observer {
    size_t size;
    void (*open)(coverage_run *run, void *work); /* optional; before the first tick */
    void (*tick)(coverage_run *run, void *work); /* after each of the explorer's steps */

    /* Optional: play of its own at the end of the exploration, which every observer sees. */
    void (*explore)(coverage_run *run, void *work);

    /* Follows up what it saw, within the stepper's budget, and writes to `findings` unless that is
     * NULL. Releases what it holds. `tick` is still called while later observers report. */
    void (*report)(coverage_run *run, void *work, text *findings);
} coverage_observer;

typedef enum coverage_stage {
    COVERAGE_CALIBRATING, /* the stepper does not yet know the game's scale */
    COVERAGE_EXPLORING,
    COVERAGE_REPORTING
} coverage_stage;

struct coverage_run {
    const level_context *level;
    check_id payer;
    check_set readers;     /* those who want their findings */
    search_options search; /* its budget only paces the strategies */
    uint64_t allowance;    /* ticks: the unit in which the stages are sized */

    coverage_stage stage;
    struct explorer explorer;
    state_graph graph;        /* complete if the summary is exhaustive */
    coverage_summary summary; /* complete once reporting */
    pause_finder pauses;
    transitions transitions;
    void *work[CHECK_COUNT];
};

/* What one check is told. */
typedef struct coverage_report {
    coverage_summary summary;
    string_list approximated;
    wire findings; /* borrows the level's bytes */
} coverage_report;

/* Gives a check its report, and makes the run unless that has been done. False if the game did not
 * live through it, and then `result` has been judged. Free `out->approximated` either way. */
bool level_cover(level_context *level, check_id asking, coverage_report *out,
                 struct result *result);

/* Makes a new run with this seed for its play and this allowance, for `asking` alone. */
bool level_cover_afresh(level_context *level, check_id asking, uint64_t seed, uint64_t allowance,
                        coverage_report *out, struct result *result);

/* Where reach has not run, finds a route to explore from, in half of the budget. level_cover does
 * so itself. False if `result` has been judged. */
bool coverage_find_route(level_context *level, struct result *result);

/* The ticks in one unit of looking, where to find nothing is to pass. */
uint64_t coverage_allowance(const level_context *level);

/* The same, without what a budget above the default adds. */
uint64_t coverage_least_allowance(const level_context *level);

/* The part of `ticks` that a search may spend and still leave enough to confirm its finding. */
uint64_t coverage_spendable(uint64_t ticks);

/* "all 1.2k states", or "2.1M ticks of play in 840 places". For free(). */
char *coverage_describe(const coverage_summary *summary);

/* Ends a result that has no finding: adds what was covered and approximated. If the budget cut
 * short something that the pass rests on, it becomes unknown. */
void coverage_conclude(const level_context *level, const coverage_report *report, bool cut_short,
                       struct result *result);
