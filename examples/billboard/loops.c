/* Three ways to get from frames to ticks. Only the first is sound. */
#include <math.h>

#include "billboard.h"

static const double tick_seconds = 1.0 / TICK_HZ;

static int on_tick(void *state, fh_tick *due) {
    billboard *game = state;
    tick(game, due->held);
    due->clamp_hits += (game->figure.contacts & FH_BODY_CLAMPED) != 0;
    return 0;
}

/* Returns the seconds since the last frame. */
static double poll_input(own_loop *own, const fh_frame *now) {
    for (size_t i = 0; i < now->event_count; i++) {
        uint32_t bit = 1u << now->events[i].button;
        own->held = now->events[i].down ? own->held | bit : own->held & ~bit;
    }
    double elapsed = own->begun ? fmax(now->now - own->last_now, 0) : 0;
    own->begun = true;
    own->last_now = now->now;
    return elapsed;
}

/* Rendering dispatches a tick when one is due. So does input, on a fast display, "to cut lag". */
static void dispatch_twice(billboard *game, const fh_frame *now) {
    own_loop *own = &game->own;
    double elapsed = poll_input(own, now);
    own->owed = fmin(own->owed + elapsed, 2 * tick_seconds);
    if (own->owed < 0.75 * tick_seconds) return;
    if (elapsed < 1.0 / 90) tick(game, own->held);
    tick(game, own->held);
    own->owed -= tick_seconds;
}

/* One step a frame, as long as the frame but never longer than a tick. */
static void step_variably(billboard *game, const fh_frame *now) {
    own_loop *own = &game->own;
    double seconds = fmin(poll_input(own, now), tick_seconds);
    own->owed += seconds;
    if (own->owed >= tick_seconds) {
        own->owed -= tick_seconds;
        animate(game, own->held);
    }
    integrate(game, seconds);
}

void frame(void *state, const fh_frame *now) {
    billboard *game = state;
    if (LOOP == LOOP_RUNTIME) fh_loop_frame(&game->loop, now, on_tick, game);
    if (LOOP == LOOP_DOUBLE_DISPATCH) dispatch_twice(game, now);
    if (LOOP == LOOP_VARIABLE_STEP) step_variably(game, now);
}
