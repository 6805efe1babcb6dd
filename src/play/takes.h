/* Writes the player's runs as replays, and says so on the terminal.
 *
 * Each level has one file, which holds its last run, except that a win gives way only to another
 * win. A run that the game did not survive has a file of its own, whether or not one was asked for.
 */
#ifndef PLAY_TAKES_H
#define PLAY_TAKES_H

#include "play/runner.h"
#include "session/session.h"

typedef struct take {
    const char *level;
    bool won;
} take;

/* Set the first three in a zeroed one. Release `kept` with LIST_FREE. */
typedef struct takes {
    const struct session *session;
    const char *path;   /* for the first level, and the others beside it; NULL: none is wanted */
    const char *folder; /* for crashes */
    LIST(take) kept;
    bool failed; /* something could not be written */
} takes;

/* Whether a replay can be written at `path`, so that nobody plays for nothing. */
bool takes_check_path(const char *path, struct error *error);

/* Keeps the run of `played`. `seen` is the level that ran it, which may have gone back since. */
void takes_keep(takes *self, const runner *seen, const inputs *played);

/* Keeps a run that ended in the runner's trouble. Returns the file for free(), or NULL. */
char *takes_keep_crash(takes *self, const runner *seen, const inputs *played);

#endif
