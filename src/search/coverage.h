/* A coverage run: a search with no goal, which follows a known route and spreads out from it while
 * observers see every tick. Each observer may then play on from the same archive, so that several
 * questions about a level cost one exploration. */
#pragma once

#include "search/core/explorer.h"
#include "search/search.h"

typedef struct coverage_summary {
    bool won;        /* some run did */
    bool exhaustive; /* every state was visited */
    bool cut_short;  /* the budget ended before the exploration did */
    bool reports_ground;
    uint64_t states; /* if exhaustive */
    uint64_t cells, ticks;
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

typedef struct coverage_client {
    const coverage_observer *observer;
    bool reports;    /* otherwise it only takes part in the exploration */
    uint64_t budget; /* ticks */
} coverage_client;

typedef struct coverage_options {
    search_options search; /* its budget only paces the strategies */
    const inputs *route;   /* from the level's start; may be empty */
    uint64_t allowance;    /* ticks: the unit in which the stages are sized */
    const coverage_client *clients;
    size_t client_count;
    size_t payer;        /* the client whose budget also pays for the exploration */
    const void *context; /* for the observers */
} coverage_options;

typedef enum coverage_stage {
    COVERAGE_CALIBRATING, /* the stepper does not yet know the game's scale */
    COVERAGE_EXPLORING,
    COVERAGE_REPORTING
} coverage_stage;

struct coverage_run {
    const coverage_options *options;
    coverage_stage stage;
    struct explorer explorer;
    state_graph graph;        /* complete if the summary is exhaustive */
    coverage_summary summary; /* complete once reporting */
    void **work;              /* by client */
};

/* Explores from the level's start, and appends what it found to `out`, for coverage_read. */
void coverage_explore(struct target *target, const coverage_options *options, text *out);

/* What one client is told. */
typedef struct coverage_report {
    coverage_summary summary;
    string_list approximated; /* for string_list_free */
    wire findings;            /* borrows the bytes */
    uint64_t own_ticks;       /* that its report took */
    uint64_t others_ticks;    /* and the other clients' reports */
} coverage_report;

coverage_report coverage_read(const text *bytes, size_t client);
