/* A game in another process. It outlives a worker, so the next one can reset it instead of paying
 * for a cold start, and nothing that it restores can touch a search. */
#pragma once

#include "target/kind.h"
#include "target/remote/mailbox.h"

/* The exit status of a worker whose game's process has gone. */
enum { EXIT_GAME_GONE = 'G' };

/* In the worker: a driver for the game at the mailbox's other end, reset to the level's start. */
driver *remote_connect(mailbox *shared, int lifeline);

/* In the game's process: answers requests until the lifeline hangs up. `started` is whether a level
 * has been started. */
_Noreturn void remote_serve(driver *game, bool started, mailbox *shared, int lifeline);
