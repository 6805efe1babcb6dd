/* What the displays check has found on a level, and its figures, display by display.
 *
 * One fault in a loop shows on many displays and in many ways. Each display keeps the finding that
 * says most about the cause, and the level is judged by the best of those. */
#ifndef CHECKS_DISPLAYS_FINDING_H
#define CHECKS_DISPLAYS_FINDING_H

#include "checks/displays/stage.h"

/* From the one that says least to the one that says most. */
typedef enum fault {
    FAULT_NONE,
    FAULT_DIFFERS,
    FAULT_STALL,
    FAULT_ARC,
    FAULT_DOUBLED_PRESS,
    FAULT_LOST_PRESS,
    FAULT_SPEED,
    FAULT_DRAW,
    FAULT_INVARIANT,
    FAULT_BOUNDS,
    FAULT_LEAK /* has a cause of its own, and so a result of its own */
} fault;

/* Empty when zeroed. */
typedef struct finding {
    fault fault;
    char *what; /* "the game runs at 2.0 times its speed" */
    sample at;
    char *probe; /* the name of the inputs */
    replay_display display;
    inputs script;
} finding;

typedef struct row_record {
    finding found;
    bool departed;        /* from an envelope; it is held against no more of them */
    double drift;         /* of that departure */
    double leaves_bounds; /* seconds, or 0 */
    double idle_ticks, idle_seconds;
    double allocated, seconds;
} row_record;

/* Empty when zeroed. */
typedef struct findings {
    row_record rows[ROWS];
    finding leak;
} findings;

/* Keeps it, unless `kept` says as much already. Takes `what`, and copies the rest. */
void finding_offer(finding *kept, fault kind, char *what, const sample *at, const char *name,
                   const showing *shown);

/* Adds a run to a row's figures, and offers its breach if it has one. */
void findings_count(row_record *row, const char *name, const showing *shown, const trace *seen);

/* The one to judge the level by, or NULL. Never the leak. */
const finding *findings_best(const findings *all);

/* Fails `result`, with a replay. */
void finding_report(const finding *found, stage *on, struct result *result);

/* Gives `result` the table by display, and a note on each other sort of finding than `told`. */
void findings_tabulate(const findings *all, const finding *told, double tick_hz,
                       struct result *result);

/* How many rows the level was shown on. */
size_t findings_displays(const findings *all);

void findings_free(findings *all);

#endif
