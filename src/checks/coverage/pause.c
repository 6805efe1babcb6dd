#include "checks/coverage/pause.h"

#include <math.h>

enum {
    TRIED_AT = 2,  /* ticks into each flight after the first */
    MOST_HANG = 8, /* ticks */
    FLIGHTS = 3,
    MOST_TRIES = 64,
    COMPARED = PAUSE_DELAY + 3 /* moves of a flight */
};

/* How long the player must stay frozen, and how soon it must move again: long enough for a menu to
 * fade, or for a count-down. */
static const double frozen_seconds = 1, resume_seconds = 4;

typedef struct flight {
    double x[COMPARED], height[COMPARED];
} flight;

/* Runs a tick. False unless it is the next move of `usual`, which counts in `*moves`, or no move.
 */
static bool follows(struct stepper *probe, uint32_t held, const flight *usual, unsigned *moves) {
    if (*moves == COMPARED || !stepper_step(probe, held)) return false;
    if (probe->now.still) return true;
    ++*moves;
    return probe->now.x == usual->x[*moves - 1] && probe->now.height == usual->height[*moves - 1];
}

static bool resumes(struct stepper *probe, uint32_t button, const flight *usual, unsigned moves) {
    uint32_t most = stepper_ticks_in(probe, resume_seconds);
    for (uint32_t tick = 0; tick < most && moves < COMPARED; tick++)
        if (!follows(probe, tick ? probe->options.masks[0] : button, usual, &moves)) return false;
    return moves == COMPARED;
}

static bool pauses(struct stepper *probe, uint32_t button, const flight *usual) {
    unsigned moves = 0;
    bool frozen = stepper_restore(probe, &probe->start) && follows(probe, button, usual, &moves);
    while (frozen && probe->now.still < stepper_ticks_in(probe, frozen_seconds))
        frozen = follows(probe, probe->options.masks[0], usual, &moves) && moves <= PAUSE_DELAY;
    if (!frozen) return false;
    checkpoint paused = stepper_save(probe);
    bool found = resumes(probe, button, usual, moves);
    for (uint32_t rest = probe->buttons & ~button; rest && !found; rest &= rest - 1)
        found = stepper_restore(probe, &paused) && resumes(probe, rest & -rest, usual, moves);
    stepper_release(probe, &paused);
    return found;
}

/* False if the flight is too short to tell by, or so near its top that a hover, which takes the
 * speed away, would leave no trace either. */
static bool record_flight(struct stepper *probe, flight *usual) {
    for (unsigned i = 0; i < COMPARED; i++) {
        do { /* a jump may stand still at its top */
            if (!stepper_step(probe, probe->options.masks[0]) || probe->now.still > MOST_HANG)
                return false;
        } while (probe->now.still);
        float dy = probe->now.dy;
        if (!i && !(fabsf(dy) > 1.5f * fabsf(dy - probe->now.earlier_dy))) return false;
        usual->x[i] = probe->now.x;
        usual->height[i] = probe->now.height;
    }
    return true;
}

void pause_finder_tick(pause_finder *self, struct stepper *stepper) {
    if (self->tries == MOST_TRIES || (self->flights >= FLIGHTS && self->has_risen)) return;
    const pose *now = &stepper->now;
    bool rising = now->dy > 0;
    if ((self->flights && now->air_ticks != TRIED_AT) || now->dy == 0 ||
        stepper->view->status != FH_PLAYING || (self->flights >= FLIGHTS && !rising))
        return;
    self->tries++;
    struct stepper probe;
    stepper_open(&probe, stepper->target,
                 &(stepper_options){.masks = stepper->options.masks,
                                    .mask_count = stepper->options.mask_count,
                                    .budget = UINT64_MAX});
    /* A button that is down now must come up before it can be pressed. */
    flight usual;
    checkpoint here = checkpoint_share(&probe.start);
    bool released = stepper_step(&probe, probe.options.masks[0]);
    stepper_release(&probe, &probe.start);
    probe.start = stepper_save(&probe);
    if (released && record_flight(&probe, &usual)) {
        self->flights++;
        self->has_risen |= rising;
        for (uint32_t rest = probe.buttons & ~stepper->pause_buttons; rest; rest &= rest - 1)
            if (pauses(&probe, rest & -rest, &usual)) stepper->pause_buttons |= rest & -rest;
    }
    stepper_restore(&probe, &here);
    stepper_release(&probe, &here);
    stepper_close(&probe);
    stepper->view = target_observe(stepper->target);
}
