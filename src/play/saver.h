/* Saves the player's runs as replays, and says so on the terminal.
 *
 * Each level has one file, which holds its last run, except that only a win replaces a win. A run
 * in which the game crashed or hung also has a file of its own, even if none was asked for. Nothing
 * is written before it has been played again, headless and from a cold start. */
#pragma once

#include "play/runner.h"

typedef struct saved_level {
    const char *name;
    bool won;
} saved_level;

/* Set the first four in a zeroed one. Release `levels` with LIST_FREE. */
typedef struct saver {
    const game_info *game;
    const char *path;   /* for the first level, and the others beside it; NULL: none is wanted */
    const char *folder; /* for crashes */
    bool keeps_routes;  /* a win becomes its level's saved route */
    LIST(saved_level) levels;
    bool failed; /* something could not be written */
} saver;

/* Whether a replay can be written at `path`, to be known before anyone plays. */
bool saver_check_path(const char *path, struct error *error);

/* Saves `played`, which `ran` has run and may have rewound since. If `crashed`, returns the crash's
 * own file for free(), unless that could not be written. Otherwise NULL. */
char *saver_save(saver *self, const runner *ran, const inputs *played, bool crashed);

/* For a win that was only watched: keeps it as a route if that is wanted, and writes no more. */
void saver_save_watched(saver *self, const runner *ran, const inputs *played);
