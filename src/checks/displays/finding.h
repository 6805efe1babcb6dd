/* What the displays check has found on a level, and its figures, display by display.
 *
 * One fault in a loop shows on many displays and in many ways. Each display keeps the finding that
 * says most about the cause, and the level is judged by the best of those. */
#pragma once

#include "checks/displays/runner.h"

/* From the one that says least to the one that says most. */
typedef enum fault {
    FAULT_NONE,
    FAULT_DIFFERS,
    FAULT_STALL,
    FAULT_SMEAR,
    FAULT_ARC,
    FAULT_UNWINNABLE,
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
    bool departed; /* from an envelope; it is compared with no more of them */
    double drift;  /* of that departure */
    double idle_ticks, idle_seconds;
    double allocated, seconds;
} row_record;

/* Empty when zeroed. */
typedef struct findings {
    row_record rows[ROWS];
    finding leak;
    size_t next, probes; /* the probe to play next, and how many have been, soaks aside */
    bool explained;      /* a probe other than the route has shown a fault */
    double rate; /* ticks that the view counts in a second, or 0 if that says nothing of speed */
    double carried[CHANNELS];   /* in a tick, by what the player stands on with no input */
    bool idle_counts;           /* the view counts ticks while no button is down */
    uint32_t missed_taps;       /* buttons of which a tap inside a stall is lost */
    uint32_t air_moves;         /* buttons of which a second press in the air has been tried */
    size_t places;              /* probes that began along the route */
    double soak_wanted, soaked; /* seconds: of the last soak, and that the game lasted in it */
} findings;

/* Keeps it, unless `kept` says as much already. Takes `what`, and copies the rest. */
void finding_offer(finding *kept, fault kind, char *what, const sample *at, const char *name,
                   const display_run *run);

/* The one to judge the level by, or NULL. Never the leak. */
const finding *findings_best(const findings *all);

/* A number that changes whenever the verdict would. */
int findings_weight(const findings *all);

/* Fails `result`, with a replay from a cold start. If that run does not show the same, the result
 * is unknown instead. */
void finding_report(const finding *found, display_runner *runner, struct result *result);

/* Gives `result` the table by display, and a note on each other sort of finding than `told`. */
void findings_tabulate(const findings *all, const finding *told, double tick_hz,
                       struct result *result);

/* `to` is empty, or holds findings of its own. */
void findings_copy(findings *to, const findings *from);
void findings_free(findings *all);
