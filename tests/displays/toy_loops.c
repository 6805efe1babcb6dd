/* The toys' loops, sound and faulty. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "toy.h"

static int on_tick(void *state, fh_tick *due) {
    toy_tick(state, due->held);
    return 0;
}

static void read_input(toy_loop *loop, const fh_frame *frame) {
    if (is.frame_press) loop->pressed = 0;
    for (size_t i = 0; i < frame->event_count; i++) {
        uint32_t bit = 1u << frame->events[i].button;
        loop->held = frame->events[i].down ? loop->held | bit : loop->held & ~bit;
        if (frame->events[i].down) loop->pressed |= bit;
    }
}

static double read_clock(toy_loop *loop, double now) {
    struct timespec wall;
    if (is.wall_clock && timespec_get(&wall, TIME_UTC))
        now = (double)(wall.tv_sec % 1000000) + (double)wall.tv_nsec / 1e9;
    double elapsed = loop->begun || is.from_zero ? now - loop->last : 0;
    loop->begun = true;
    loop->last = now;
    if (is.unsigned_clock) elapsed = (uint16_t)(int)(elapsed * 1e4) / 1e4;
    if (is.clamped) elapsed = fmin(fmax(elapsed, 0), 0.05);
    for (int i = 0; is.snapping && i < 4; i++)
        if (fabs(elapsed - 1.0 / (30 << i)) < 0.0002) elapsed = 1.0 / (30 << i);
    return elapsed;
}

static void run_tick(toy *game, toy_loop *loop) {
    if (is.frame_press || is.shared_press) {
        toy_step(game, loop->held, loop->pressed, 1 / toy_hz);
        if (!is.shared_press) loop->pressed = 0;
        return;
    }
    for (int i = game->updates; i > 0; i--)
        toy_tick(game, is.plain ? loop->held : loop->held | loop->pressed);
    loop->pressed = 0;
}

static void step_variably(toy *game, toy_loop *loop, double elapsed) {
    double left = is.unbounded ? elapsed : fmin(fmax(elapsed, 0), 0.04);
    toy_step(game, loop->held, loop->pressed, left);
    loop->pressed = 0;
}

void toy_frame(void *state, const fh_frame *frame) {
    static toy_loop outside;
    toy *game = state;
    toy_loop *loop = is.statics ? &outside : &game->loop;
    if (is.runtime) {
        fh_loop_frame(&loop->runtime, frame, on_tick, game);
        return;
    }
    read_input(loop, frame);
    double elapsed = read_clock(loop, frame->now);
    if (is.crashes && elapsed > 0.4) abort();
    if (is.variable) {
        step_variably(game, loop, elapsed);
        return;
    }
    loop->owed = is.per_frame ? 1 / toy_hz : loop->owed + elapsed;
    bool ticked = loop->owed >= 1 / toy_hz;
    while (loop->owed >= 1 / toy_hz) {
        run_tick(game, loop);
        loop->owed -= 1 / toy_hz;
    }
    if (ticked) loop->pressed = 0;
    loop->alpha = fmax(loop->owed * toy_hz, 0);
}
