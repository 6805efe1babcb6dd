/* A trap: a state that can be reached, and from which no inputs win or die. */
#ifndef CHECKS_SOFTLOCK_TRAP_H
#define CHECKS_SOFTLOCK_TRAP_H

#include "result/result.h"
#include "search/search.h"

enum { MOST_TRAPS = 3 /* reported in one level */ };

typedef struct trap_flags {
    verdict verdict;    /* of the search for a way out */
    position at;        /* where the player comes to rest */
    position no_return; /* after the tick that sealed it */
    uint32_t no_return_tick;
    bool exact;   /* that tick is, and not just the last from which no way out was found */
    bool frozen;  /* no button moves the player */
    bool falling; /* and never comes to rest */
} trap_flags;

typedef struct trap {
    trap_flags flags;
    inputs route; /* from the level's start */
    string_list approximated;
} trap;

typedef struct trap_counts {
    uint64_t suspects, cleared;
    uint64_t audits;  /* of those cleared, by play to the very end */
    uint64_t spoiled; /* left to `rules` */
} trap_counts;

typedef struct trap_report {
    LIST(trap) traps;
    trap_counts counts;
} trap_report;

typedef struct trap_options {
    const search_options *search;
    const input_set *allowed;
    const inputs *route;
    bool route_wins;
    uint64_t share, reserve; /* ticks; see checks/coverage/coverage.h */
    bool leaves_spoiled;     /* a trap beyond a broken rule is that rule's finding */
} trap_options;

/* Lets go of the buttons until the player rests, or for a few seconds. False if the run ends. */
bool trap_settle(struct stepper *stepper);

/* Takes the stepper's state for the trap: its route, its cell and how it holds the player. */
void trap_describe(struct stepper *stepper, trap *out);

/* Whether the player is where one of these traps is. One pit, with and without a coin in hand, is
 * two sets of states but one cause. */
bool trap_is_beside_one(const struct stepper *stepper, const trap_report *report);

void wire_put_trap_report(text *out, const trap_report *report);
void wire_get_trap_report(wire *in, trap_report *report);
void trap_report_free(trap_report *report);

#endif
