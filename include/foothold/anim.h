/* An animation state machine, driven by a table and advanced by ticks.
 *
 * The table is constant data: states with their frames and their own motion, and rules that lead
 * from one state to another. The game describes each tick as bits of its own choosing, the signals
 * (a button is held, the hero is on the ground), and the first rule that fits is taken. A state's
 * motion is a velocity for a body, so fh_body_step bounds it like any other. */
#ifndef FOOTHOLD_ANIM_H
#define FOOTHOLD_ANIM_H

#include <foothold/body.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fh_anim_frame {
    int image;      /* the game's own number for it */
    uint32_t ticks; /* how long it shows; 0 ends the list */
} fh_anim_frame;

typedef struct fh_anim_state {
    const fh_anim_frame *frames; /* ended by {0} */
    bool once;                   /* stay on the last frame, instead of starting again */
    bool sets_vx, sets_vy;       /* on the other axes, the body keeps its velocity */
    double vx, vy;               /* a second, for a figure that faces right */
} fh_anim_state;

enum { FH_ANIM_ANY = -1 };

/* It fits when all of its conditions hold. */
typedef struct fh_anim_rule {
    int from; /* an index into the states, or FH_ANIM_ANY for any but `to` */
    int to;
    uint32_t when;        /* all of these signals are set */
    uint32_t unless;      /* none of these is */
    uint32_t after_ticks; /* the state has shown for this long */
    bool at_end;          /* its frames have played through */
} fh_anim_rule;

typedef struct fh_anim_table {
    const fh_anim_state *states;
    size_t state_count;
    const fh_anim_rule *rules; /* in order of priority */
    size_t rule_count;
} fh_anim_table;

/* Zeroed, it is at the start of the table's first state. It may be copied as bytes, and counts no
 * further than a rule can tell, so a figure at rest comes back to the same bytes. */
typedef struct fh_anim {
    int32_t state;
    uint32_t frame, frame_ticks, state_ticks;
    uint32_t played_through;
} fh_anim;

/* NULL, or what is wrong with the table. The other calls take a sound one for granted. */
const char *fh_anim_check(const fh_anim_table *table);

/* Moves on by a tick, and takes at most one rule. Returns whether it did. */
bool fh_anim_tick(fh_anim *anim, const fh_anim_table *table, uint32_t signals);

/* The image to draw. */
int fh_anim_image(const fh_anim *anim, const fh_anim_table *table);

/* Gives the body the state's own motion. Call it before fh_body_step. */
void fh_anim_drive(const fh_anim *anim, const fh_anim_table *table, bool facing_left,
                   fh_body *body);

#ifdef __cplusplus
}
#endif

#endif
