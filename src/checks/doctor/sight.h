/* A view in a form that can be kept and compared. */
#ifndef CHECKS_DOCTOR_SIGHT_H
#define CHECKS_DOCTOR_SIGHT_H

#include <foothold/game.h>

#include "result/result.h"

/* The first PLAY_FIELDS are the player's fate. The rest may be for show. */
enum { PLAY_FIELDS = 9, SIGHT_FIELDS = 20 };

typedef struct sight {
    uint64_t fields[SIGHT_FIELDS];
} sight;

sight sight_of(const fh_view *view);

bool sight_is_playing(const sight *seen);
position sight_position(const sight *seen);

/* The first of `count` fields that differs, or -1. */
int sight_compare(const sight *a, const sight *b, int count);

/* "player.x is 3, not 4". For free(). */
char *sight_describe(int field, const sight *is, const sight *was);

#endif
