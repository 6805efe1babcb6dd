/* What puff's rules share with its drawing. */
#ifndef PUFF_PUFF_H
#define PUFF_PUFF_H

#include <foothold/loop.h>
#include <foothold/tween.h>

#include "level.h"

/* Everything that a tick changes. It has no padding, so equal states have equal bytes. */
typedef struct puff {
    fh_body hero;
    double floated; /* seconds of floating paid for since the last landing */
    uint64_t ticks;
    uint64_t coins;  /* a bit for each that has been taken */
    uint16_t phase;  /* of the moving pieces */
    uint8_t status;  /* an fh_status */
    uint8_t footing; /* ticks left in which a jump still works */
    bool jump_spent; /* the button has been down since the last jump */
    bool has_key;
    bool facing_left, puffing; /* for drawing only */
} puff;

/* The whole state: the game, and what a frame adds to get it onto a display. */
typedef struct show {
    puff game;
    fh_loop loop;
    fh_tween hero;
} show;

/* Draws `game`, given what `observe` says of it, `alpha` of the way through its last tick. */
void draw_game(fh_canvas *canvas, const level *stage, const puff *game, const fh_view *view,
               double alpha);

#endif
