#include "search/core/best.h"

#include <math.h>
#include <string.h>

#include "search/core/stepper.h"

/* A point is farther only by this share of the player's size, since each costs a copy of a route.
 */
static const double least_gain = 0.25;

static void keep(const struct stepper *stepper, double distance) {
    best_so_far *best = stepper->options.best;
    if (atomic_flag_test_and_set(&best->writing)) return;
    inputs route = {0};
    target_inputs(stepper->target, &route);
    bool won = stepper->view->status == FH_WON;
    if (route.count && route.count <= BEST_MOST_RUNS && (won || !best_current(best)->won)) {
        best_run *spare = &best->runs[(best->current + 1) % COUNT_OF(best->runs)];
        spare->won = won;
        spare->at = position_of_view(stepper->view);
        spare->ticks = target_depth(stepper->target);
        spare->count = (uint32_t)route.count;
        spare->distance = distance;
        memcpy(spare->runs, route.items, route.count * sizeof *route.items);
        best->current++;
    }
    LIST_FREE(&route);
    atomic_flag_clear(&best->writing);
}

static bool enter(best_tracker *own, const pose *at) {
    if (!table_add(&own->rooms, hash_add(0, at->room))) return false;
    own->room = at->room;
    own->entry_x = at->x;
    own->entry_height = at->height;
    return true;
}

void best_note(struct stepper *stepper) {
    best_tracker *own = &stepper->best;
    const pose *now = &stepper->now;
    if (stepper->view->status == FH_PLAYING && own->has_stood && !now->grounded) return;
    const best_run *kept = best_current(stepper->options.best);
    if (stepper->view->status == FH_WON) {
        if (!kept->won || target_depth(stepper->target) < kept->ticks) keep(stepper, 0);
        return;
    }
    if (kept->won || stepper->view->status != FH_PLAYING) return;
    if (!own->rooms.count) enter(own, &stepper->start.pose);
    bool fresh = now->grounded && !own->has_stood;
    own->has_stood |= now->grounded;
    if (now->room != own->room) {
        if (!enter(own, now)) return;
        fresh = true;
    }
    double dx = now->x - own->entry_x, dy = now->height - own->entry_height;
    double needed = kept->distance + least_gain * stepper->unit_x;
    if (fresh || dx * dx + dy * dy > needed * needed) keep(stepper, hypot(dx, dy));
}
