/* Some games have a floor that goes on for ever. It always has new ground, so a search that
 * followed it would never stall. A landmark is the outermost place where the ground changes height.
 * Far beyond one, a long walk shows whether the floor ends, and if not, it is followed no farther.
 */
#pragma once

#include "search/core/stepper.h"

typedef struct landmark {
    double x, height;
    bool endless; /* the floor beyond it */
} landmark;

/* Empty when zeroed. */
typedef struct horizons {
    table rooms;          /* room -> its first index in `sides` */
    LIST(landmark) sides; /* left, then right */
    bool any_endless;
} horizons;

/* Takes note of the stepper's state, and says whether it is too far out on an endless floor. This
 * may run ticks, but comes back to that state. */
bool horizons_are_passed(horizons *known, struct stepper *stepper);

/* Whether `at` is anywhere beyond the last landmark before an endless floor. */
bool horizons_hide(const horizons *known, const pose *at);

void horizons_free(horizons *known);
