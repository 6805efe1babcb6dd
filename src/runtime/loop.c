/* Ticks lie on a grid of the caller's clock: tick k spans the times from k to k + 1 in units of a
 * tick, counted from `origin`. Which tick an event belongs to depends on that grid alone. The
 * smoothed clock decides only in which frame a tick runs, and where to draw. */
#include <foothold/loop.h>

#include "frame_clock.h"
#include "input_queue.h"

/* The game runs this far behind the smoothed clock, so that when a tick runs, its span has ended by
 * the noisy clock too and all of its events have come. */
static const double latency = 0.0035;

/* Frames that fall just where a tick becomes due would flicker between running it and not. Within
 * `keep_clear` of that moment, the latency is nudged to move them away. */
static const double keep_clear = 0.00025, nudge_step = 0.000008, most_nudge = 0.0007;

/* A tick that does not fit in the queue waits for the next frame, unless it is this much overdue.
 */
static const double patience = 0.5; /* ticks */

static const double latest_time = 1e12;

/* One call of fh_loop_frame. */
typedef struct dispatch {
    fh_loop *loop;
    const fh_event *events; /* those not yet taken */
    size_t event_count;
    double hz;
} dispatch;

static double tick_hz(const fh_loop *loop) {
    return loop->options.tick_hz > 0 ? loop->options.tick_hz : 60;
}

static double depth(const fh_loop *loop) {
    if (loop->options.depth) return loop->options.depth;
    double enough = -whole_part(-tick_hz(loop) / 15);
    return enough > 2 ? enough : 2;
}

bool fh_loop_init(fh_loop *loop, const fh_loop_options *options) {
    memset(loop, 0, sizeof *loop);
    if (!options) return true;
    if (options->tick_hz != 0 && !(options->tick_hz >= 1 && options->tick_hz <= 10000))
        return false;
    if (options->overflow != FH_DROP_OLDEST && options->overflow != FH_DROP_NEWEST) return false;
    loop->options = *options;
    return true;
}

/* How many ticks lie between the start of the next one and `time`. */
static double ticks_until(const dispatch *self, double time) {
    return (time - self->loop->origin) * self->hz - self->loop->next;
}

/* Takes the events of the next tick and those before it, or with `all`, the later ones too. */
static void take_events(dispatch *self, bool all) {
    for (; self->event_count; self->events++, self->event_count--) {
        double ahead = ticks_until(self, self->events->time);
        if (ahead >= 1 && !all) return;
        unsigned slot = ahead >= (int)INPUT_SLOTS ? (int)INPUT_SLOTS - 1
                        : ahead >= 1              ? (unsigned)ahead
                                                  : 0;
        input_add(&self->loop->input, self->events, slot);
    }
}

static uint32_t fingerprint(const fh_frame *frame) {
    uint64_t hash = frame->event_count;
    for (size_t i = 0; i < frame->event_count; i++) {
        const fh_event *event = &frame->events[i];
        uint64_t bits;
        memcpy(&bits, &event->time, sizeof bits);
        hash = (hash ^ hash >> 32 ^ bits) * 0x9E3779B97F4A7C15u + event->button * 2u + event->down;
    }
    return (uint32_t)(hash ^ hash >> 32);
}

static void keep_clear_of_ticks(dispatch *self) {
    fh_loop *loop = self->loop;
    double at = ticks_until(self, loop->clock.smooth - latency + loop->nudge);
    double past = (at - whole_part(at + 0.5)) / self->hz;
    if (magnitude(past) > keep_clear) return;
    double nudged = loop->nudge + (past < 0 ? -nudge_step : nudge_step);
    if (magnitude(nudged) <= most_nudge) loop->nudge = nudged;
}

static void follow_clock(dispatch *self, double now) {
    fh_loop *loop = self->loop;
    fh_loop_clock *clock = &loop->clock;
    double elapsed = now - clock->last;
    if (!clock_has_begun(clock)) {
        /* To the nearest tick, so that noise on the first timestamp does not move the grid. */
        loop->origin = (whole_part(now * self->hz + 0.5) - 1) / self->hz;
        clock_begin(clock, now);
    } else if (elapsed < -most_noise) {
        /* The grid goes back with the clock, and the frame is taken to be an ordinary one. */
        double usual = clock->period * self->hz < depth(loop) ? clock->period : 0;
        loop->origin += now - (clock->smooth + usual);
        clock->last = clock->smooth = now;
    } else {
        if (elapsed > loop->metrics.longest_stall) loop->metrics.longest_stall = elapsed;
        clock_advance(clock, now);
    }
    keep_clear_of_ticks(self);
    loop->metrics.frames++;
}

/* How many ticks are due, with the part of one more. Never ahead of the real clock, and never so
 * far behind it that the input queue could not hold the events in between. */
static double backlog(const dispatch *self) {
    const fh_loop *loop = self->loop;
    double most = ticks_until(self, loop->clock.last), least = most - (INPUT_SLOTS - 2);
    double shown = ticks_until(self, loop->clock.smooth - latency + loop->nudge);
    return shown > most ? most : shown < least ? least : shown;
}

static void drop_ticks(fh_loop *loop, double count) {
    for (unsigned slot = 0; slot < count && slot < INPUT_SLOTS; slot++)
        input_pass_tick(&loop->input);
    loop->next += count;
    loop->metrics.dropped_ticks += (uint64_t)count;
}

static int run_tick(dispatch *self, fh_tick_function *function, void *game) {
    fh_loop *loop = self->loop;
    fh_tick tick = {.number = loop->metrics.ticks, .seconds = 1 / self->hz};
    take_events(self, false);
    input_fill_tick(&loop->input, &tick);
    loop->next++;
    loop->metrics.ticks++;
    loop->busy = true;
    int failure = function(game, &tick);
    loop->busy = false;
    loop->metrics.clamp_hits += tick.clamp_hits;
    loop->metrics.failed_ticks += failure != 0;
    return failure;
}

static fh_loop_result run_queue(dispatch *self, fh_tick_function *function, void *game) {
    fh_loop *loop = self->loop;
    double due = backlog(self), most = depth(loop);
    double queued = due < 0 ? 0 : due < most ? whole_part(due) : most;
    double excess = due - most < 1 + patience ? 0 : whole_part(due - most);
    if (queued > (double)loop->metrics.deepest_queue)
        loop->metrics.deepest_queue = (uint64_t)queued;

    fh_loop_result result = {FH_LOOP_OK, 0, 0};
    bool oldest = loop->options.overflow == FH_DROP_OLDEST;
    if (oldest) drop_ticks(loop, excess);
    for (; result.ticks < queued && !result.failure; result.ticks++)
        result.failure = run_tick(self, function, game);
    if (!oldest) drop_ticks(loop, excess);
    if (result.failure) result.code = FH_LOOP_TICK_FAILED;

    /* What is drawn never goes backward. */
    double alpha = backlog(self), least = result.ticks ? 0 : loop->alpha;
    loop->alpha = alpha < least ? least : alpha < 1 ? alpha : 1;
    return result;
}

fh_loop_result fh_loop_frame(fh_loop *loop, const fh_frame *frame, fh_tick_function *tick,
                             void *game) {
    if (loop->busy) return (fh_loop_result){FH_LOOP_BUSY, 0, 0};
    dispatch self = {loop, frame->events, frame->event_count, tick_hz(loop)};
    fh_loop_result result = {FH_LOOP_OK, 0, 0};
    uint32_t print = fingerprint(frame);
    bool on_time = magnitude(frame->now) <= latest_time;
    if (!on_time) {
        result.code = FH_LOOP_BAD_TIME;
    } else if (!clock_has_begun(&loop->clock) || !clock_is_same_frame(&loop->clock, frame->now)) {
        follow_clock(&self, frame->now);
        result = run_queue(&self, tick, game);
    } else if (print == loop->last_frame) {
        return result;
    }
    take_events(&self, true);
    loop->last_frame = print;
    return result;
}

double fh_loop_alpha(const fh_loop *loop) {
    return loop->metrics.frames ? loop->alpha : 1;
}

fh_metrics fh_loop_metrics(const fh_loop *loop) {
    return loop->metrics;
}
