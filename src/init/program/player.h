/* Where a game in C or C++ keeps its player and its fate, guessed from its sources. */
#pragma once

#include "base/text.h"

/* Lua for the adapter. All are for free(). */
typedef struct player_guess {
    char *place;         /* what follows `local player = `, or NULL */
    char *box;           /* to the end of its line */
    char *grounded;      /* a member, or NULL */
    char *wins, *deaths; /* each a line of comment with names that may tell of one, or empty */
} player_guess;

player_guess guess_player(const char *code);
