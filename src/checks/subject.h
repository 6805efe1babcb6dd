/* One level while it is being checked: how to run it, and what one check leaves for the next.
 *
 * Checks run the game only through these calls. Each adds the ticks that it spent to the result,
 * and turns a crash, a hang or a refusal into that result's verdict. */
#ifndef CHECKS_SUBJECT_H
#define CHECKS_SUBJECT_H

#include "base/number.h"
#include "checks/result.h"
#include "checks/setup.h"
#include "host/recorder.h"
#include "search/search.h"

typedef struct subject {
    const setup *setup;
    const level_entry *level;
    launch launch;
    uint32_t checks; /* the check_set that runs on it */
    bool is_first;   /* of the levels chosen, for what is done once in a game */

    const char *stopped_in; /* the check that found that the level cannot be run, or NULL */
    bool finished;          /* `route` has won in a fresh process */
    inputs route;           /* else the best attempt, or nothing */
    bool examined;          /* by doctor */
    char *distrust;         /* what it found wrong, or NULL */
    struct patrol *patrol;  /* what rules and softlock share, once one of them has run */
} subject;

void subject_free(subject *self);

/* If reach has not run, makes the saved route the level's `route`, to explore from. */
void subject_recall_route(subject *self);

/* Runs `job` in a fresh process. True if it finished, and then `*reply` is what it sent, for
 * LIST_FREE. Otherwise `made` has been judged. */
bool subject_work(subject *self, worker_job *job, const void *context, text *reply, result *made);

/* Plays `played` in a fresh process, and makes that the replay of `made`. True if the game lived
 * through it, and otherwise `made` has been judged. Release `*out` with replay_free either way. */
bool subject_record(subject *self, const inputs *played, replay *out, result *made);

/* The ticks that a whole search gets by default in this kind of game, or the budget if that is
 * less. A check that covers a level, rather than settling it, takes a share of this. */
uint64_t subject_effort(const subject *self);

/* How many fresh processes are worth spending to shrink a finding. */
unsigned subject_shrink_tries(const subject *self);

/* The project's inputs, seed, budget and limits, as options for a search for a win. */
search_options subject_search_options(const subject *self);

/* Searches from the level's start in a fresh process. True if that finished, and otherwise `made`
 * has been judged. Release `*out` with search_result_free either way. */
bool subject_search(subject *self, const search_options *options, search_result *out, result *made);

/* The least corner of the player's box; unknown if that is not finite. */
position position_of_view(const fh_view *view);

/* The last position that a replay knows. */
position position_at_end(const replay *recorded);

/* "(730, 147)", with the room if there is one. For free(). */
char *position_describe(position at);

/* A number of ticks as game time: "8.2 s". */
number_text subject_seconds(const subject *self, uint64_t ticks);

#endif
