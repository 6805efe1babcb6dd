/* Where a level's showings are played, and what becomes of a crash in one.
 *
 * A loop may keep its clock and accumulator outside the state, where a snapshot does not reach. So
 * showings share a process only once the game has been seen to repeat itself after a restore. */
#ifndef CHECKS_DISPLAYS_STAGE_H
#define CHECKS_DISPLAYS_STAGE_H

#include "checks/displays/showing.h"

typedef struct stage {
    level_context *level;
    struct result *result; /* gains the ticks spent */
    double tick_hz;
    bool shares_ticks, shares_frames; /* showings of that sort may share a process */
    bool wary;                        /* and the last in each is checked against a fresh one */
    bool stopped;                     /* `result` has been judged, and nothing more is played */
} stage;

/* Finds out what may share a process, by a script that presses every button. Stops if the game
 * does not repeat itself even in fresh processes. */
void stage_rehearse(stage *self, const inputs *script);

/* The traces of showings that are all of one sort, for traces_free. NULL if the stage has stopped.
 */
trace *stage_play(stage *self, const showing *list, size_t count);
void traces_free(trace *list, size_t count);

/* Makes the first `seconds` of a showing on a display the replay of `result`. */
void stage_attach_replay(stage *self, const showing *shown, double seconds, struct result *result);

/* The nearest whole number of ticks, and at least one. */
uint32_t stage_ticks(const stage *self, double seconds);

#endif
