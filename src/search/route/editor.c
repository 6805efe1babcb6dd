#include "search/route/editor.h"

#include <math.h>

enum {
    ASTRAY = 2, /* player sizes from the old path */
    PRESSES_A_SECOND = 8,
    CAUTION_GROWTH = 6,
    LANDMARK_TICKS = 8
};

uint32_t draft_end(const draft *route) {
    return (uint32_t)route->now.held.count;
}

uint32_t draft_held_before(const draft *route) {
    return route->now.passed ? route->now.held.items[route->now.passed - 1] : 0;
}

bool draft_take_arrival(draft *route) {
    bool arrived = route->stepper->halt == HALT_FOUND;
    if (arrived) route->stepper->halt = HALT_NONE;
    return arrived;
}

static void reel_free(struct stepper *stepper, reel *old) {
    stepper_release(stepper, &old->at_cursor);
    LIST_FREE(&old->held);
    LIST_FREE(&old->poses);
}

static void begin_trusting(draft *route) {
    const reel *now = &route->now;
    reel_free(route->stepper, &route->sound);
    route->sound = (reel){.passed = now->passed,
                          .cursor = now->cursor,
                          .at_cursor = checkpoint_share(&now->at_cursor)};
    for (size_t i = 0; i < now->held.count; i++) LIST_PUSH(&route->sound.held, now->held.items[i]);
    for (size_t i = 0; i < now->poses.count; i++)
        LIST_PUSH(&route->sound.poses, now->poses.items[i]);
    route->trusting = true;
}

static void take_back_trust(draft *route) {
    reel_free(route->stepper, &route->now);
    route->now = route->sound;
    route->sound = (reel){0};
    route->trusting = false;
    route->suffix_moved = true;
    table_free(&route->doomed);
    route->caution *= CAUTION_GROWTH;
}

static bool is_in_step(const pose *a, const pose *b) {
    return a->x == b->x && a->height == b->height && a->resource == b->resource &&
           a->mode == b->mode && a->room == b->room && a->spoiled == b->spoiled;
}

static bool trial_step(draft *route, uint32_t held) {
    bool going = stepper_step(route->stepper, held);
    LIST_PUSH(&route->trial_held, held);
    LIST_PUSH(&route->trial_poses, route->stepper->now);
    return going;
}

static bool play_patch(draft *route, const inputs *patch) {
    stepper_restore(route->stepper, &route->now.at_cursor);
    route->trial_held.count = route->trial_poses.count = route->trial_landmarks.count = 0;
    for (size_t i = 0; i < patch->count; i++)
        for (uint32_t tick = 0; tick < patch->items[i].ticks; tick++)
            if (!trial_step(route, patch->items[i].held)) return false;
    return true;
}

/* Neighbouring edits often put the run out of step in just the same way, to fail far ahead. */
static bool is_doomed(draft *route, uint32_t tick) {
    if (tick % LANDMARK_TICKS) return false;
    uint64_t when = (uint64_t)tick << 32 | target_depth(route->stepper->target);
    LIST_PUSH(&route->trial_landmarks, hash_add(pose_hash(&route->stepper->now), when));
    return table_find(&route->doomed, LIST_LAST(&route->trial_landmarks)) != NULL;
}

/* Returns the tick by which the run is back in step, or else 0. It gives up on one that has left
 * the old path for good. Standing still is no sign of being in step: one may wait for a ferry. */
static uint32_t play_rest(draft *route, uint32_t rejoin, bool *moved) {
    struct stepper *stepper = route->stepper;
    const reel *now = &route->now;
    size_t span = rejoin - now->cursor, length = route->trial_held.count;
    uint64_t needed = length == span ? route->caution : 3 * route->caution, in_step = 0;
    uint32_t astray = 0;
    for (uint32_t tick = rejoin; tick < draft_end(route) && astray < route->patience; tick++) {
        if (in_step >= needed && length <= span && draft_end(route) - tick > needed) return tick;
        if (!in_step && tick - rejoin > needed && is_doomed(route, tick)) return 0;
        if (!trial_step(route, now->held.items[tick])) return 0;
        const pose *old = &now->poses.items[tick + 1];
        double dx = fabs(stepper->now.x - old->x), dy = fabs(stepper->now.height - old->height);
        astray = dx > ASTRAY * stepper->unit_x || dy > ASTRAY * stepper->unit_y ? astray + 1 : 0;
        in_step = is_in_step(&stepper->now, old) ? in_step + !old->still : 0;
        *moved |= dx > stepper->speed_x || dy > stepper->speed_y;
    }
    /* An edit may leave the player a step short of the goal. */
    uint32_t last = now->held.count ? LIST_LAST(&now->held) : stepper->options.masks[0];
    for (uint32_t extra = astray ? 0 : stepper_ticks_in(stepper, 0.08); extra; extra--)
        if (!trial_step(route, last)) break;
    return 0;
}

/* Ticks, and presses at what they are worth in ticks. */
static uint64_t cost_of(const draft *route, const uint32_t *held, size_t count) {
    uint32_t before = draft_held_before(route);
    uint64_t presses = 0;
    for (size_t i = 0; i < count; before = held[i++])
        if (held[i] & ~before) presses += (uint64_t)__builtin_popcount(held[i] & ~before);
    return count + presses * stepper_ticks_in(route->stepper, 1.0 / PRESSES_A_SECOND);
}

/* The trial has arrived, so it is all the rest of the route. */
static void keep_ending(draft *route) {
    reel *now = &route->now;
    now->held.count = now->cursor;
    now->poses.count = now->cursor + 1;
    for (size_t i = 0; i < route->trial_held.count; i++) {
        LIST_PUSH(&now->held, route->trial_held.items[i]);
        LIST_PUSH(&now->poses, route->trial_poses.items[i]);
    }
    route->trusting = false;
    table_free(&route->doomed);
}

static void keep_on_trust(draft *route, uint32_t end) {
    if (!route->trusting) begin_trusting(route);
    reel *now = &route->now;
    now->cursor = end - (uint32_t)route->trial_held.count;
    now->poses.items[now->cursor] = now->at_cursor.pose;
    for (size_t i = 0; i < route->trial_held.count; i++) {
        now->held.items[now->cursor + i] = route->trial_held.items[i];
        now->poses.items[now->cursor + i + 1] = route->trial_poses.items[i];
    }
}

static bool try_edit(draft *route, const inputs *patch, uint32_t rejoin) {
    bool moved = false;
    uint32_t end = play_patch(route, patch) ? play_rest(route, rejoin, &moved) : 0;
    bool arrived = draft_take_arrival(route);
    if (arrived) end = draft_end(route);
    for (size_t i = 0; !end && i < route->trial_landmarks.count; i++)
        table_add(&route->doomed, route->trial_landmarks.items[i]);
    const reel *now = &route->now;
    if (!end || cost_of(route, route->trial_held.items, route->trial_held.count) >
                    cost_of(route, now->held.items + now->cursor, end - now->cursor))
        return false;
    if (arrived) {
        keep_ending(route);
        route->suffix_moved |= moved;
    } else {
        keep_on_trust(route, end);
    }
    return true;
}

static uint64_t edit_key(const draft *route, const inputs *patch, uint32_t rejoin) {
    const reel *now = &route->now;
    uint64_t key = hash_add(pose_hash(&now->at_cursor.pose), draft_held_before(route));
    key = hash_add(hash_add(hash_add(key, now->passed), rejoin - now->cursor), route->patience);
    for (size_t i = 0; i < patch->count; i++)
        key = hash_add(hash_add(key, patch->items[i].held), patch->items[i].ticks);
    return key;
}

static uint64_t with_sequel(const draft *route, uint64_t key, uint32_t rejoin, uint32_t ticks) {
    for (uint32_t tick = rejoin; tick < rejoin + ticks && tick < draft_end(route); tick++)
        key = hash_add(key, route->now.held.items[tick]);
    return hash_add(key, ticks);
}

/* A later pass need not repeat a failure, unless the ticks that it ran through have changed. */
bool draft_try(draft *route, const inputs *patch, uint32_t rejoin) {
    uint64_t key = edit_key(route, patch, rejoin), patched = inputs_ticks(patch);
    const uint32_t *lasted = table_find(&route->lasted, key);
    if (lasted && table_find(&route->failures, with_sequel(route, key, rejoin, *lasted)))
        return false;
    if (try_edit(route, patch, rejoin)) return true;
    if (route->stepper->halt) return false;
    size_t played = route->trial_held.count;
    uint32_t ticks = played > patched ? (uint32_t)(played - patched) : 0;
    *table_put(&route->lasted, key, NULL) = ticks;
    table_add(&route->failures, with_sequel(route, key, rejoin, ticks));
    return false;
}

/* Plays from the cursor up to `end`, and says whether that went as the draft expects. */
static bool plays_as_expected(draft *route, uint32_t end) {
    struct stepper *stepper = route->stepper;
    const reel *now = &route->now;
    stepper_restore(stepper, &now->at_cursor);
    for (uint32_t tick = now->cursor; tick < end; tick++) {
        if (!stepper_step(stepper, now->held.items[tick]))
            return draft_take_arrival(route) && tick + 1 == draft_end(route);
        if (route->trusting && !is_in_step(&stepper->now, &now->poses.items[tick + 1]))
            return false;
    }
    return end < draft_end(route);
}

/* Moves the ticks up to `end` to the near side of the hole. */
static void wind(reel *now, uint32_t end) {
    for (; now->cursor < end; now->cursor++, now->passed++) {
        now->held.items[now->passed] = now->held.items[now->cursor];
        now->poses.items[now->passed + 1] = now->poses.items[now->cursor + 1];
    }
}

/* False if edits had to be taken back. */
static bool settle(draft *route) {
    bool sound = !route->trusting || plays_as_expected(route, draft_end(route));
    if (!sound) take_back_trust(route);
    route->trusting = false;
    return sound;
}

bool draft_advance(draft *route, uint32_t ticks) {
    struct stepper *stepper = route->stepper;
    reel *now = &route->now;
    uint32_t end = now->cursor + ticks;
    if (stepper->halt) return false;
    if (end >= draft_end(route)) return !settle(route) && !stepper->halt;
    if (!plays_as_expected(route, end)) {
        if (!route->trusting || stepper->halt) return false;
        take_back_trust(route);
        return true;
    }
    stepper_release(stepper, &now->at_cursor);
    now->at_cursor = stepper_save(stepper);
    wind(now, end);
    return true;
}

void draft_rewind(draft *route) {
    settle(route);
    reel *now = &route->now;
    wind(now, draft_end(route));
    now->held.count = now->passed;
    now->poses.count = now->passed + 1;
    now->cursor = now->passed = 0;
    table_free(&route->doomed);
    stepper_release(route->stepper, &now->at_cursor);
    now->at_cursor = checkpoint_share(&route->stepper->start);
}

bool draft_open(draft *route, struct stepper *stepper, goal_predicate wanted, const inputs *whole) {
    *route = (draft){.stepper = stepper,
                     .now.at_cursor = checkpoint_share(&stepper->start),
                     .caution = stepper_ticks_in(stepper, 0.25) + 2,
                     .walkers_own = stepper->options.goal,
                     .walkers_halt = stepper->halt};
    stepper->options.goal = wanted;
    stepper->halt = HALT_NONE;
    LIST_PUSH(&route->now.poses, stepper->start.pose);
    inputs own = {0};
    inputs_add_slice(&own, whole, snapshot_depth(stepper->start.state), UINT64_MAX);
    play_patch(route, &own);
    LIST_FREE(&own);
    if (!draft_take_arrival(route)) return false;
    keep_ending(route);
    return true;
}

void draft_close(draft *route, inputs *whole) {
    struct stepper *stepper = route->stepper;
    const held_list *held = &route->now.held;
    draft_rewind(route);
    if (held->count) {
        stepper_restore(stepper, &stepper->start);
        target_inputs(stepper->target, whole);
        for (size_t i = 0; i < held->count; i++) inputs_add(whole, held->items[i], 1);
    }
    stepper->options.goal = route->walkers_own;
    stepper->halt = route->walkers_halt;
    reel_free(stepper, &route->now);
    reel_free(stepper, &route->sound);
    table_free(&route->lasted);
    table_free(&route->failures);
    LIST_FREE(&route->trial_landmarks);
    LIST_FREE(&route->trial_held);
    LIST_FREE(&route->trial_poses);
}
