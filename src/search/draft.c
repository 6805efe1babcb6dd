#include "search/draft.h"

#include <math.h>

enum { ASTRAY = 2 /* player sizes from the old path */, PRESSES_A_SECOND = 8 };

uint32_t draft_ticks(const draft *route) {
    return (uint32_t)route->held.count;
}

bool draft_take_arrival(draft *route) {
    bool arrived = route->walk->halt == HALT_FOUND;
    if (arrived) route->walk->halt = HALT_NONE;
    return arrived;
}

static bool trial_step(draft *route, uint32_t held) {
    bool going = walker_step(route->walk, held);
    LIST_PUSH(&route->trial_held, held);
    LIST_PUSH(&route->trial_poses, route->walk->now);
    return going;
}

static bool play_patch(draft *route, const inputs *patch) {
    walker_return(route->walk, &route->at_cursor);
    route->trial_held.count = route->trial_poses.count = 0;
    for (size_t i = 0; i < patch->count; i++)
        for (uint32_t tick = 0; tick < patch->items[i].ticks; tick++)
            if (!trial_step(route, patch->items[i].held)) return false;
    return true;
}

/* Gives up on a run that has left the old path for good. */
static void play_rest(draft *route, uint32_t rejoin) {
    walker *walk = route->walk;
    uint32_t astray = 0, patience = walker_ticks_in(walk, 3);
    route->suffix_moved = false;
    for (uint32_t tick = rejoin; tick < draft_ticks(route) && astray < patience; tick++) {
        if (!trial_step(route, route->held.items[tick])) return;
        const pose *old = &route->poses.items[tick + 1];
        double dx = fabs(walk->now.x - old->x), dy = fabs(walk->now.height - old->height);
        astray = dx > ASTRAY * walk->unit_x || dy > ASTRAY * walk->unit_y ? astray + 1 : 0;
        route->suffix_moved |= dx > walk->speed_x || dy > walk->speed_y;
    }
    /* An edit may leave the player a step short of the goal. */
    uint32_t last = route->held.count ? LIST_LAST(&route->held) : walk->options.masks[0];
    for (uint32_t extra = astray ? 0 : walker_ticks_in(walk, 0.08); extra; extra--)
        if (!trial_step(route, last)) return;
}

/* Ticks, and presses at what they are worth in ticks. */
static uint64_t cost_of(const draft *route, const uint32_t *held, size_t count) {
    uint32_t before = route->cursor ? route->held.items[route->cursor - 1] : 0;
    uint64_t presses = 0;
    for (size_t i = 0; i < count; before = held[i++])
        if (held[i] & ~before) presses += (uint64_t)__builtin_popcount(held[i] & ~before);
    return count + presses * walker_ticks_in(route->walk, 1.0 / PRESSES_A_SECOND);
}

static void keep_trial(draft *route) {
    route->held.count = route->cursor;
    route->poses.count = route->cursor + 1;
    for (size_t i = 0; i < route->trial_held.count; i++) {
        LIST_PUSH(&route->held, route->trial_held.items[i]);
        LIST_PUSH(&route->poses, route->trial_poses.items[i]);
    }
}

bool draft_try(draft *route, const inputs *patch, uint32_t rejoin) {
    if (play_patch(route, patch)) play_rest(route, rejoin);
    if (!draft_take_arrival(route)) return false;
    if (cost_of(route, route->trial_held.items, route->trial_held.count) >
        cost_of(route, route->held.items + route->cursor, route->held.count - route->cursor))
        return false;
    keep_trial(route);
    return true;
}

void draft_rewind(draft *route) {
    walker_release(route->walk, &route->at_cursor);
    route->at_cursor = mark_share(&route->walk->start);
    route->cursor = 0;
}

bool draft_advance(draft *route, uint32_t ticks) {
    walker *walk = route->walk;
    uint32_t end = route->cursor + ticks;
    if (end >= draft_ticks(route)) return false;
    walker_return(walk, &route->at_cursor);
    for (uint32_t tick = route->cursor; tick < end; tick++)
        if (!walker_step(walk, route->held.items[tick])) return false;
    walker_release(walk, &route->at_cursor);
    route->at_cursor = walker_mark(walk);
    route->cursor = end;
    return true;
}

bool draft_open(draft *route, walker *walk, quest wanted, const inputs *whole) {
    *route = (draft){.walk = walk, .walkers_own = walk->options.quest, .walkers_halt = walk->halt};
    walk->options.quest = wanted;
    walk->halt = HALT_NONE;
    draft_rewind(route);
    LIST_PUSH(&route->poses, walk->start.pose);
    inputs own = {0};
    inputs_add_slice(&own, whole, snapshot_depth(walk->start.state), UINT64_MAX);
    play_patch(route, &own);
    LIST_FREE(&own);
    if (!draft_take_arrival(route)) return false;
    keep_trial(route);
    return true;
}

void draft_close(draft *route, inputs *whole) {
    walker *walk = route->walk;
    if (route->held.count) {
        walker_return(walk, &walk->start);
        host_inputs(walk->host, whole);
        for (size_t i = 0; i < route->held.count; i++) inputs_add(whole, route->held.items[i], 1);
    }
    walk->options.quest = route->walkers_own;
    walk->halt = route->walkers_halt;
    walker_release(walk, &route->at_cursor);
    LIST_FREE(&route->held);
    LIST_FREE(&route->poses);
    LIST_FREE(&route->trial_held);
    LIST_FREE(&route->trial_poses);
}
