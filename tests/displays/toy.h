/* Tiny games for the displays check. A level's name is a list of words, which pick the game's rules
 * and its loop. With none, it is a "dot" that walks, on a "latching" accumulator. */
#ifndef DISPLAYS_TOY_H
#define DISPLAYS_TOY_H

#include <foothold/loop.h>

enum { RIGHT = 1, ACTION = 2 };

typedef struct toy_loop {
    double last, owed, alpha;
    uint32_t held, pressed;
    bool begun;
    fh_loop runtime;
} toy_loop;

typedef struct toy {
    double x, y, vy, last_x, last_y;
    uint32_t was_held;
    uint64_t ticks, shots;
    int fade, updates;
    bool grounded;
    toy_loop loop;
} toy;

/* The words of the level's name. */
typedef struct toy_words {
    bool jumper, gunner, door, restarter, faller;
    bool distant; /* the door is far off, and its switch is in the air */
    bool late;    /* it leaks only after a minute */
    bool global;  /* the door's fade is kept outside the state */
    bool plain, clamped, snapping, interpolated, runtime, statics, from_zero;
    bool per_frame, variable, unbounded, frame_press, shared_press, unsigned_clock, wall_clock;
    bool euler, fades_in_draw, registers_twice, leaks, churns, caches, crashes, counts, asserts;
} toy_words;

extern toy_words is;
extern double toy_hz;

void toy_step(toy *game, uint32_t held, uint32_t pressed, double seconds);
void toy_tick(void *state, uint32_t held);
void toy_frame(void *state, const fh_frame *frame);

#endif
