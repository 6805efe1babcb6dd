/* Facts that a game does not report in `mode`: a key picked up, a switch thrown, a bridge built.
 *
 * Without them, the state that holds the key would be merged with the one that does not, and a
 * level would look blocked. A fact is a value of a byte of the state that seldom changes, or does
 * so in few spots. The first sets of facts to be met get a layer each, which serves switches that
 * must be set just so. After those, a state's layer is the newest fact that it holds, so n coins
 * make n layers and not 2^n. Within a layer, the state with more facts is preferred. */
#ifndef SEARCH_FACTS_H
#define SEARCH_FACTS_H

#include "search/timers.h"

typedef struct facts {
    bool in_use;
    LIST(uint64_t) busy; /* by word of the state: 0xFF in each byte that changes too often */
    table changes;       /* byte -> times it was seen to change */
    table values;        /* byte -> how many values it has had as a fact */
    table numbers;       /* byte and value -> the fact's number */
    table sets;          /* of facts -> its layer */
    table sightings;     /* byte and spot, where it was seen to change */
    table spread;        /* byte -> in how many spots */
    table ground;        /* spots in which the player was seen to stand */
    uint32_t lessons;    /* times that learning has begun again */
    uint64_t watched;    /* ticks */
    timers timers;
    state_changes before, after;
} facts;

/* Learning: call facts_begin_run after each return to a mark, and facts_watch after each tick of
 * play. A byte that changes in a tick of `idling` is a clock, unless that happens only once. */
void facts_begin_run(facts *known, walker *walk);
void facts_watch(facts *known, walker *walk, uint32_t spot, bool idling);
void facts_finish_learning(facts *known);

/* Begins learning again, and this time takes busier bytes for facts. */
void facts_relearn(facts *known);

/* Sets the layer, the count of facts and the running timers in the walker's pose. */
void facts_read(facts *known, walker *walk);

void facts_free(facts *known);

#endif
