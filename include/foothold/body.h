/* Boxes that fall, land and ride, for games in which y grows downward.
 *
 * A step follows the body's true path, a parabola, from one contact to the next. So the body passes
 * through nothing at any speed, and a jump has the same arc at any tick rate, even when it meets a
 * ceiling, a ledge's end or terminal velocity in the middle of a tick. Meeting a solid exactly
 * corner to corner from above is a landing. The same step keeps the whole box inside the world's
 * bounds, so nothing that draws it needs a clamp of its own.
 *
 * Nothing here allocates or keeps state, and a body may be copied as bytes. Use any unit in which
 * boxes are larger than 0.001 and coordinates are under 10 million; times are in seconds. */
#ifndef FOOTHOLD_BODY_H
#define FOOTHOLD_BODY_H

#include <foothold/game.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a body met, as bits. */
enum {
    FH_BODY_GROUNDED = 1, /* it stands on a solid, or on the bottom of the bounds */
    FH_BODY_CEILING = 2,  /* something above stopped it */
    FH_BODY_LEFT = 4,     /* something on its left stopped or pushed it */
    FH_BODY_RIGHT = 8,
    FH_BODY_CLAMPED = 16, /* the bounds stopped it or put it back; not while it rests there */
    FH_BODY_CRUSHED = 32  /* it was squeezed from both sides; the slower side held */
};

/* Set the box and velocity freely between steps. It has no padding. */
typedef struct fh_body {
    fh_box box;
    double vx, vy;     /* its own: what carries or pushes it is not included */
    uint32_t contacts; /* FH_BODY_GROUNDED as the last step ended, the others at any time in it */
    int32_t ground;    /* the index of the solid on which the last step ended, or -1 */
} fh_body;

/* To move a solid, give its box as the step begins and its velocity through the step. It carries a
 * body that stands on it, and pushes one in its way. A body that begins a step inside a solid is
 * free to leave it. */
typedef struct fh_solid {
    fh_box box;
    double vx, vy;
    bool one_way; /* only its top is solid, and only from above */
} fh_solid;

/* What a body moves through in one step. Zero means "none" in every field. */
typedef struct fh_world {
    double gravity;
    double max_fall; /* terminal velocity */
    fh_box bounds;   /* a zero width or height leaves that axis open */
    double margin;   /* kept between the body's box and each side of the bounds */
    /* Borrowed for the call. A step looks at each, so in a large level pass those within reach. */
    const fh_solid *solids;
    size_t solid_count;
} fh_world;

/* Moves the body on by `seconds`, and stops its velocity into whatever it meets. A time that is
 * negative or not finite counts as zero, as does a velocity that is not finite. */
void fh_body_step(fh_body *body, const fh_world *world, double seconds);

/* Puts the whole box inside the bounds less the margin, and stops any velocity out through a side
 * that it touches. Returns whether it changed the body, which a second call never does. A box that
 * does not fit goes to the least corner. Every step does this; call it after placing a body. */
bool fh_body_clamp(fh_body *body, fh_box bounds, double margin);

/* Whether two boxes share any area. Those that only touch do not. */
static inline bool fh_boxes_overlap(fh_box a, fh_box b) {
    return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

#ifdef __cplusplus
}
#endif

#endif
