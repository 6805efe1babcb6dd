/* The stuff of a picture: 32-bit words, each a count, a color or a float. They leave the worker as
 * they are and reach the page as base64, since printing so many numbers would take longer than
 * checking the level. report/page/picture.js reads them. */
#ifndef REPORT_PICTURE_REEL_H
#define REPORT_PICTURE_REEL_H

#include <foothold/game.h>

#include "base/wire.h"

typedef LIST(uint32_t) reel;

/* What a worker sends of one run, in this order. */
typedef enum reel_kind {
    REEL_TRACK,  /* for each sample: tick, buttons held, and the player's patch */
    REEL_GOAL,   /* patches, as are the next four */
    REEL_GROUND, /* stood on */
    REEL_AIR,    /* passed through */
    REEL_DEATHS,
    REEL_TRAP,   /* all that can be reached from the run's end */
    REEL_SHAPES, /* see film.h */
    REEL_FRAMES,
    REELS
} reel_kind;

void reel_add_number(reel *out, double value);

/* A patch is five words: the room, and x, y, w and h. */
void reel_add_patch(reel *out, uint32_t room, fh_box box);

/* For a worker: sends the words from `first` on. */
void reel_send(reel_kind kind, const reel *words, size_t first);

/* Appends each whole reel of a worker's reply to the one of its kind. Bit `kind` of the result says
 * that it came. */
unsigned reels_receive(const text *reply, reel out[REELS]);

/* Appends `"name":"BASE64",`. */
void reel_write_member(const reel *words, const char *name, text *out);

#endif
