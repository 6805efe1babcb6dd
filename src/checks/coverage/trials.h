/* Tries the inputs around one transition (transitions.h).
 *
 * Its anchors are the ticks on which control was lost, a pause began, and it ended. A trial plays
 * the way to a tick near an anchor, taps or holds another input there, and plays on. The run's
 * observers judge what comes of that. */
#pragma once

#include "checks/coverage/transitions.h"

/* Spends up to about `ticks`. `route` is the level's, and may be empty. False if `of` turned out to
 * be no transition. */
bool trials_run(struct explorer *explorer, const controls *buttons, transition of,
                const inputs *route, uint64_t ticks);
