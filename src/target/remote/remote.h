/* A game in another process. It outlives a worker, so the next one can reset it instead of paying
 * for a cold start, and nothing that it restores can touch a search. */
#pragma once

#include "target/kind.h"

/* The exit status of a worker whose game's process has gone. */
enum { EXIT_GAME_GONE = 'G' };

/* In the worker: a driver for the game at the other end of `channel`, reset to the level's start.
 */
driver *remote_connect(int channel);

/* In the game's process: answers requests until the channel closes. `started` is whether a level
 * has been started. */
_Noreturn void remote_serve(driver *game, bool started, int channel);
