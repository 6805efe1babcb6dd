#include "search/gap/jump.h"

#include <math.h>

enum { MOST_SAMPLES = 24 /* ledges to jump from */ };

static const double longest_jump_seconds = 3;
static const double wind_up_seconds = 0.3; /* that a jump may take to leave the ground */
static const double same_rise = 0.01;      /* rises are equal within this share */
static const double clearly_more = 1.1;    /* times the rise at the gap */

/* Negative if the player cannot stand still there. */
static double rise_from(struct explorer *explorer, const checkpoint *stand, uint32_t held) {
    struct stepper *stepper = &explorer->stepper;
    if (!ledge_holds(explorer, stand)) return -1;
    double floor = stepper->now.height, rise = 0;
    uint32_t room = stepper->now.room, wind_up = stepper_ticks_in(stepper, wind_up_seconds);
    for (uint32_t tick = 0; tick < stepper_ticks_in(stepper, longest_jump_seconds); tick++) {
        if (!stepper_step(stepper, held) || stepper->now.room != room) break;
        if (stepper->now.dy < 0 || (stepper->now.grounded && tick > wind_up)) break;
        if (stepper->now.grounded)
            floor = stepper->now.height; /* a lift or a slope is not a jump */
        rise = fmax(rise, stepper->now.height - floor);
    }
    return rise;
}

/* The highest rise that was measured twice, so that one spring does not speak for the level. */
static double usual_rise(const double *rises, size_t count) {
    double repeated = 0, highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, rises[i]);
        for (size_t j = 0; j < i; j++)
            if (fabs(rises[i] - rises[j]) <= same_rise * rises[i])
                repeated = fmax(repeated, rises[i]);
    }
    return repeated > 0 ? repeated : highest;
}

void jump_measure(struct explorer *explorer, const ledge *last, gap *named) {
    struct stepper *stepper = &explorer->stepper;
    stands samples = ledge_samples(&explorer->archive, MOST_SAMPLES);
    double rises[MOST_SAMPLES], best_total = 0, usual = 0;
    uint32_t jump = 0;
    for (uint32_t left = stepper->buttons; left; left &= left - 1) {
        if (!stepper_allows(stepper, left & -left)) continue;
        double total = 0;
        for (size_t i = 0; i < samples.count; i++) {
            rises[i] = rise_from(explorer, &samples.items[i], left & -left);
            total += fmax(rises[i], 0);
        }
        if (total <= best_total) continue;
        best_total = total;
        jump = left & -left;
        usual = usual_rise(rises, samples.count);
    }
    LIST_FREE(&samples);
    named->rise_here = jump ? rise_from(explorer, &last->brink, jump) : -1;
    if (jump && named->rise_here < 0) named->rise_here = rise_from(explorer, &last->stand, jump);
    if (stepper->halt) named->rise_here = -1;
    if (named->rise_here >= 0 && usual > clearly_more * named->rise_here)
        named->rise_elsewhere = usual;
}
