/* Follows counters (search/core/counters.h) to their ends, one at a time.
 *
 * A pursuit is Go-Explore on a small archive of its own, whose cells keep the state that is
 * farthest along the counter. The farthest are played from first, so each record spreads over the
 * level until another is set. Every tick also goes to the explorer's archive, which takes over
 * wherever that opens new ground. When no record comes, the last one becomes a flag. */
#pragma once

#include "search/core/explorer.h"

typedef struct lead {
    checkpoint at;
    int64_t progress; /* of the counter, from where the pursuit began */
    uint64_t style;   /* of the rollout that found it */
    uint32_t value, picks;
    bool hot; /* records have been set in its tile */
} lead;

/* Idle when zeroed. */
typedef struct pursuit {
    counter *counter; /* the one being followed, or NULL */
    LIST(lead) leads;
    table numbers; /* cell -> lead */
    table hot_tiles;
    int64_t best;
    uint32_t records, rollouts, setbacks;
    uint32_t next_pause;                /* records */
    uint64_t climbed, stalled, resting; /* ticks: up to the last record; since; left of a pause */
    bool endless, is_stamp;

    /* By counter, and kept from one pursuit to the next. */
    struct {
        uint32_t records;
        uint8_t failures, handovers;
    } history[MOST_COUNTERS];
    uint32_t failures;
} pursuit;

/* Plays one rollout. False if no counter is left to follow. */
bool pursuit_take_turn(pursuit *self, struct explorer *explorer);

/* Which counters were followed and how that ended, for free(); or NULL if none was. */
char *pursuit_describe(const pursuit *self, const struct explorer *explorer);

/* Drops the pursuit that is under way. Its counter is due again. */
void pursuit_stop(pursuit *self, struct explorer *explorer);
