/* What the billboard's rules, loops and drawing share. */
#ifndef BILLBOARD_BILLBOARD_H
#define BILLBOARD_BILLBOARD_H

#include <foothold/anim.h>
#include <foothold/loop.h>
#include <foothold/tween.h>

enum { TICK_HZ = 60, BOARD_W = 1280, BOARD_H = 400, MARGIN = 16 };

/* The values of the parameter LOOP. */
enum { LOOP_RUNTIME, LOOP_DOUBLE_DISPATCH, LOOP_VARIABLE_STEP, LOOP_KINDS };

enum { IMAGE_STAND, IMAGE_NOD, IMAGE_STRIDE, IMAGE_PASS, IMAGE_TOE, IMAGE_HEEL, IMAGE_TURN };

/* What the two hand-written loops keep. */
typedef struct own_loop {
    double last_now, owed;
    uint32_t held;
    bool begun;
} own_loop;

typedef struct billboard {
    fh_body figure;
    fh_anim anim;
    fh_tween shown;
    uint64_t ticks;
    bool facing_left;
    uint8_t sides_touched;

    fh_loop loop;
    own_loop own;
} billboard;

extern int LOOP;
extern const fh_anim_table moves;

/* The two halves of a tick: choosing a move, and making it. */
void animate(billboard *game, uint32_t held);
void integrate(billboard *game, double seconds);

void tick(void *state, uint32_t held);
void frame(void *state, const fh_frame *now);
void draw(void *state, fh_canvas *canvas);

#endif
