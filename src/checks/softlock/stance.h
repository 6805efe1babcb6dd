/* How states are told apart where their bytes never repeat. A stance is what the view shows: a
 * place much finer than the atlas's, a speed, a size, a mode, and whether the buttons have stopped
 * working. A situation is a stance together with the hidden facts and timers. */
#ifndef CHECKS_SOFTLOCK_STANCE_H
#define CHECKS_SOFTLOCK_STANCE_H

#include "search/survey.h"

/* `land` is the patrol's, and gives the scale. `walk` may be another walker in the same host, and
 * must have just stepped. */
uint64_t stance_of(const survey *land, const walker *walk);
uint64_t stance_facts(survey *land, walker *walk);

/* The square of the atlas, whatever the mode. */
uint64_t stance_spot(const survey *land, const pose *at);

/* Every button has been tried for a while, and the player has not moved. */
bool stance_is_stuck(const walker *walk);

/* States in the air differ in too many ways for one to vouch for another. */
static inline bool stance_is_steady(const walker *walk) {
    return walk->now.grounded || stance_is_stuck(walk);
}

#endif
