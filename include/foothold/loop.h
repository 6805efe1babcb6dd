/* A fixed-step game loop: the one place that ticks.
 *
 * Call fh_loop_frame once for each frame of the display, with the time and the input events since
 * the last. It runs the ticks that are due, and then you draw, fh_loop_alpha of the way between the
 * last two. A tick sees the events that are stamped within its own span of time, whichever frame
 * brought them, so the same input gives the same game on every display.
 *
 *     static int on_tick(void *game, fh_tick *tick) { return update(game, tick->held); }
 *
 *     fh_loop_frame(&game->loop, &(fh_frame){now, events, event_count}, on_tick, game);
 *     draw(game, fh_loop_alpha(&game->loop));
 *
 * It reads no clock, allocates nothing and has no globals. A zeroed fh_loop is ready, with every
 * default, and between frames it may be copied as bytes. See docs/runtime.md. */
#ifndef FOOTHOLD_LOOP_H
#define FOOTHOLD_LOOP_H

#include <foothold/game.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Which ticks go when more are due than the queue holds. Their presses are kept either way. */
typedef enum fh_overflow {
    FH_DROP_OLDEST, /* the ticks that run see the freshest input */
    FH_DROP_NEWEST  /* they carry on from the last frame, and later input waits for the next */
} fh_overflow;

/* Zero picks the default in every field. */
typedef struct fh_loop_options {
    double tick_hz; /* from 1 to 10000; 0: 60 */
    uint32_t depth; /* the most ticks in one frame; 0: a fifteenth of a second's, and at least 2 */
    fh_overflow overflow;
} fh_loop_options;

/* One tick, as the game receives it. Bit i of a mask is button i, up to 31. A button changes at
 * most once in a tick, so a tap is held for at least one and no press hides another. */
typedef struct fh_tick {
    uint64_t number; /* of ticks that ran before it */
    double seconds;  /* always 1 / tick_hz */
    uint32_t held, pressed, released;
    uint32_t clamp_hits; /* for the game to add to: bodies that ended with FH_BODY_CLAMPED */
} fh_tick;

/* Advances the game by one tick. Returns 0, or a code of the game's own if it failed. */
typedef int fh_tick_function(void *game, fh_tick *tick);

typedef enum fh_loop_code {
    FH_LOOP_OK,
    FH_LOOP_TICK_FAILED, /* it is not tried again, and the rest wait for the next frame */
    FH_LOOP_BAD_TIME,    /* `now` is NaN or beyond 10^12: its events were kept, and nothing ran */
    FH_LOOP_BUSY         /* called from inside a tick: nothing ran, and no event was taken */
} fh_loop_code;

typedef struct fh_loop_result {
    fh_loop_code code;
    uint32_t ticks; /* that ran, a failed one included */
    int failure;    /* what a failed tick returned */
} fh_loop_result;

/* Totals since the loop began. */
typedef struct fh_metrics {
    uint64_t frames, ticks, dropped_ticks, failed_ticks, clamp_hits;
    uint64_t deepest_queue; /* the most ticks queued in one frame, which is at most the depth */
    double longest_stall;   /* the most seconds between two frames */
} fh_metrics;

/* The members of these three are private. They are here so that a game's state can hold a loop. */
typedef struct fh_loop_clock {
    double last, smooth, period, bias;
    double memory;
} fh_loop_clock;

typedef struct fh_loop_input {
    uint8_t changes[4][32];
    uint32_t held, latest;
} fh_loop_input;

typedef struct fh_loop {
    fh_loop_options options;
    fh_loop_clock clock;
    fh_loop_input input;
    fh_metrics metrics;
    double origin, next, nudge, alpha;
    uint32_t last_frame, busy;
} fh_loop;

/* Begins anew. `options` may be NULL. False if one is out of range, and the loop then has every
 * default. */
bool fh_loop_init(fh_loop *loop, const fh_loop_options *options);

/* Takes the frame's events, and calls `tick` for each tick that is due, at most `depth` times. Time
 * that does not fit is dropped, so a stall never spirals. A second call with the same frame changes
 * nothing, and if the clock steps back the game carries on from where it was. */
fh_loop_result fh_loop_frame(fh_loop *loop, const fh_frame *frame, fh_tick_function *tick,
                             void *game);

/* How far to draw from the state before the last tick to the state after it: 0 to 1. It is 1
 * before the first frame, so a game that is ticked directly is drawn as it stands. */
double fh_loop_alpha(const fh_loop *loop);

fh_metrics fh_loop_metrics(const fh_loop *loop);

#ifdef __cplusplus
}
#endif

#endif
