#include "search/jump.h"

#include <math.h>

enum { MOST_SAMPLES = 24, LONGEST_JUMP_SECONDS = 3 };

/* Negative if the player cannot stand still there. */
static double rise_from(survey *land, const mark *stand, uint32_t held) {
    walker *walk = &land->walk;
    if (!ledge_holds(land, stand)) return -1;
    double floor = walk->now.height, rise = 0;
    uint32_t room = walk->now.room, wind_up = walker_ticks_in(walk, 0.3);
    for (uint32_t tick = 0; tick < walker_ticks_in(walk, LONGEST_JUMP_SECONDS); tick++) {
        if (!walker_step(walk, held) || walk->now.room != room) break;
        if (walk->now.dy < 0 || (walk->now.grounded && tick > wind_up)) break;
        if (walk->now.grounded) floor = walk->now.height; /* a lift or a slope is not a jump */
        rise = fmax(rise, walk->now.height - floor);
    }
    return rise;
}

/* The highest rise that was measured twice, so that one spring does not speak for the level. */
static double usual_rise(const double *rises, size_t count) {
    double repeated = 0, highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, rises[i]);
        for (size_t j = 0; j < i; j++)
            if (fabs(rises[i] - rises[j]) <= rises[i] / 100) repeated = fmax(repeated, rises[i]);
    }
    return repeated > 0 ? repeated : highest;
}

void jump_measure(survey *land, const ledge *last, gap *named) {
    walker *walk = &land->walk;
    stands samples = ledge_samples(&land->map, MOST_SAMPLES);
    double rises[MOST_SAMPLES], best_total = 0, usual = 0;
    uint32_t jump = 0;
    for (uint32_t left = walk->buttons; left; left &= left - 1) {
        if (!walker_allows(walk, left & -left)) continue;
        double total = 0;
        for (size_t i = 0; i < samples.count; i++) {
            rises[i] = rise_from(land, &samples.items[i], left & -left);
            total += fmax(rises[i], 0);
        }
        if (total <= best_total) continue;
        best_total = total;
        jump = left & -left;
        usual = usual_rise(rises, samples.count);
    }
    LIST_FREE(&samples);
    named->rise_here = jump ? rise_from(land, &last->brink, jump) : -1;
    if (jump && named->rise_here < 0) named->rise_here = rise_from(land, &last->stand, jump);
    if (walk->halt) named->rise_here = -1;
    if (named->rise_here >= 0 && usual > 1.1 * named->rise_here) named->rise_elsewhere = usual;
}
