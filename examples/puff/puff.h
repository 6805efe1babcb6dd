/* What puff's rules share with its drawing. */
#ifndef PUFF_PUFF_H
#define PUFF_PUFF_H

#include "level.h"

/* Everything that a tick changes. It has no padding, so equal states have equal bytes. */
typedef struct puff {
    fh_body hero;
    double floated; /* seconds of floating paid for since the last landing */
    uint64_t ticks;
    uint16_t phase;  /* of the moving pieces */
    uint8_t status;  /* an fh_status */
    uint8_t footing; /* ticks left in which a jump still works */
    bool jump_spent; /* the button has been down since the last jump */
    bool has_key;
    bool facing_left, puffing; /* for drawing only */
} puff;

/* Draws `game`, given what `observe` says of it. */
void draw_game(fh_canvas *canvas, const level *stage, const puff *game, const fh_view *view);

#endif
