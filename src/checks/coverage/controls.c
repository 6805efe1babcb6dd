#include "checks/coverage/controls.h"

enum { SAMPLES = 5, MOST_DRAWS = 60 };

static const double trial_seconds = 0.15, longest_slide_seconds = 1.5;

static pose after_holding(struct stepper *stepper, const checkpoint *from, uint32_t held) {
    stepper_restore(stepper, from);
    stepper_hold(stepper, held, stepper_ticks_in(stepper, trial_seconds));
    return stepper->now;
}

/* Lets go of everything, since a player who still slides would seem to walk by whatever stops that.
 * False unless the player ends on the ground. */
static bool come_to_rest(struct stepper *stepper) {
    uint32_t left = stepper_ticks_in(stepper, longest_slide_seconds);
    bool playing;
    do {
        playing = stepper_step(stepper, stepper->options.masks[0]);
    } while (playing && --left && stepper->now.grounded && !stepper->now.still);
    return playing && stepper->now.grounded;
}

controls controls_learn(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    controls learnt = {0};
    unsigned samples = 0, moves[32] = {0};
    double farthest[2] = {0, 0};
    uint32_t candidates = stepper->buttons & ~stepper->pause_buttons;
    for (unsigned draw = 0; draw < MOST_DRAWS && samples < SAMPLES && !stepper->halt; draw++) {
        const checkpoint *any = explorer_any_elite(explorer);
        if (!any->pose.grounded || any->pose.tainted || !stepper_restore(stepper, any) ||
            !come_to_rest(stepper))
            continue;
        checkpoint from = stepper_save(stepper);
        pose idle = after_holding(stepper, &from, stepper->options.masks[0]);
        bool in_control = false;
        for (uint32_t left = candidates; left; left &= left - 1) {
            uint32_t button = left & -left;
            if (!stepper_allows(stepper, button)) continue;
            pose end = after_holding(stepper, &from, button);
            if (end.x == idle.x && end.height == idle.height) continue;
            in_control = true;
            moves[__builtin_ctz(button)]++;
            if (end.x == idle.x && end.height > idle.height) learnt.jumps |= button;
            bool right = end.x > idle.x;
            double moved = fabs(end.x - idle.x);
            if (end.height != idle.height || moved <= farthest[right]) continue;
            farthest[right] = moved;
            learnt.walk[right] = button;
        }
        samples += in_control;
        stepper_release(stepper, &from);
    }
    for (uint32_t left = candidates; left; left &= left - 1)
        if (stepper_allows(stepper, left & -left) && 2 * moves[__builtin_ctz(left)] < samples)
            learnt.quiet |= left & -left;
    learnt.quiet &= ~(learnt.walk[0] | learnt.walk[1]);
    return learnt;
}
