/* What checking a game will cost on this machine: its measured rate, times the ticks that checks
 * usually take. This is advice, and no result or budget depends on it. */
#pragma once

#include "session/session.h"

typedef struct game_rate {
    double ticks_a_second; /* with the saves and restores of a search among them */
    double start_seconds;  /* a cold one */
} game_rate;

/* Plays the session's first level at random for a moment. */
bool rate_measure(const struct session *session, game_rate *out, struct error *error);

/* Some lines, for free(). */
char *estimate_describe(const struct session *session, game_rate rate, unsigned cores);
