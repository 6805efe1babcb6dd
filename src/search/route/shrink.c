#include "search/route/shrink.h"

#include "search/route/shorten.h"

enum { TRIES_TO_GOAL = 2000 };

static bool is_simpler(const inputs *trial, const inputs *best) {
    if (inputs_presses(trial) != inputs_presses(best))
        return inputs_presses(trial) < inputs_presses(best);
    return trial->count != best->count ? trial->count < best->count
                                       : inputs_ticks(trial) < inputs_ticks(best);
}

bool shrink_try(shrinker *self, inputs trial) {
    bool kept =
        self->tries && is_simpler(&trial, self->route) && input_set_allows(self->allowed, &trial);
    self->tries -= kept;
    kept = kept && self->test(self->context, &trial);
    if (kept) inputs_copy(self->route, &trial);
    LIST_FREE(&trial);
    return kept;
}

/* The best inputs with `count` runs from `first` changed: their buttons by the two masks, and their
 * lengths divided, or dropped for a divisor of 0. */
static inputs edited(const inputs *best, size_t first, size_t count, uint32_t cleared, uint32_t set,
                     uint32_t divisor) {
    inputs out = {0};
    for (size_t i = 0; i < best->count; i++) {
        input_run run = best->items[i];
        if (i - first < count)
            run = (input_run){(run.held & ~cleared) | set, divisor ? run.ticks / divisor : 0};
        inputs_add(&out, run.held, run.ticks);
    }
    return out;
}

static bool simplify_stretch(shrinker *self, size_t first, size_t count) {
    const inputs *best = self->route;
    if (shrink_try(self, edited(best, first, count, 0, 0, 0))) return true;
    uint32_t used = 0, before = best->items[first ? first - 1 : 0].held;
    for (size_t i = first; i < first + count && i < best->count; i++) used |= best->items[i].held;
    if (shrink_try(self, edited(best, first, count, UINT32_MAX, before, 1))) return true;
    for (; used; used &= used - 1)
        if (shrink_try(self, edited(best, first, count, used & -used, 0, 1))) return true;
    return count == 1 && shrink_try(self, edited(best, first, 1, 0, 0, 2));
}

void shrink_to_one_button(shrinker *self) {
    for (uint32_t button = 1; button && self->route->count > 1; button <<= 1)
        shrink_try(self, edited(self->route, 0, SIZE_MAX, UINT32_MAX, button, 1));
}

void shrink_stretches(shrinker *self) {
    for (bool changed = true; changed && self->tries;) {
        changed = false;
        for (size_t count = self->route->count; count; count /= 2) {
            for (size_t first = 0; first < self->route->count && self->tries;) {
                bool simpler = simplify_stretch(self, first, count);
                changed |= simpler;
                if (!simpler) first += count;
            }
        }
    }
}

void shrink_by_edits(inputs *route, const input_set *allowed, shrink_test *test, void *context,
                     unsigned tries) {
    shrinker self = {route, allowed, test, context, tries};
    shrink_to_one_button(&self);
    shrink_stretches(&self);
}

static bool still_arrives(void *context, inputs *trial) {
    struct stepper *stepper = context;
    stepper_restore(stepper, &stepper->start);
    stepper_play(stepper, trial);
    if (stepper->halt != HALT_FOUND) return false;
    stepper->halt = HALT_NONE;
    inputs_copy(trial, &stepper->route);
    return true;
}

void shrink_to_goal(struct stepper *stepper, goal_predicate wanted, const input_set *allowed,
                    uint64_t ticks, inputs *route) {
    goal_predicate own = stepper->options.goal;
    uint64_t last_tick = stepper->last_tick;
    stepper->options.goal = wanted;
    stepper_extend(stepper, ticks / 2);
    shorten(stepper, wanted, SHORTEN_ALL, route);
    stepper_extend(stepper, ticks / 2);
    shrink_by_edits(route, allowed, still_arrives, stepper, TRIES_TO_GOAL);
    stepper->options.goal = own;
    stepper->last_tick = last_tick;
    stepper->halt = HALT_NONE;
}
