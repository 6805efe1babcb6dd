#include "search/route/editor.h"

#include <math.h>

enum {
    ASTRAY = 2,          /* player sizes from the old path */
    SHIFTED_CAUTION = 3, /* times as long in step, for an edit that moves the rest in time */
    CAUTION_GROWTH = 6,  /* after each edit that proved wrong */
    HASH_EVERY = 8       /* ticks */
};

static const double caution_seconds = 0.25; /* at first */
static const double press_seconds = 0.125;  /* what a press costs, in time */
static const double overrun_seconds = 0.08; /* an edit may leave the player a step short */

bool editor_take_arrival(route_editor *self) {
    bool arrived = self->stepper->halt == HALT_FOUND;
    if (arrived) self->stepper->halt = HALT_NONE;
    return arrived;
}

static void buffer_free(struct stepper *stepper, route_buffer *old) {
    stepper_release(stepper, &old->at_cursor);
    LIST_FREE(&old->held);
    LIST_FREE(&old->poses);
}

static void revert_to_verified(route_editor *self) {
    buffer_free(self->stepper, &self->now);
    self->now = self->verified;
    self->verified = (route_buffer){0};
    self->unverified = false;
    self->suffix_moved = true;
    table_free(&self->doomed);
    self->caution *= CAUTION_GROWTH;
}

static bool is_in_step(const pose *a, const pose *b) {
    return a->x == b->x && a->height == b->height && a->resource == b->resource &&
           a->mode == b->mode && a->room == b->room && a->tainted == b->tainted;
}

static bool trial_step(route_editor *self, uint32_t held) {
    bool going = stepper_step(self->stepper, held);
    LIST_PUSH(&self->trial_held, held);
    LIST_PUSH(&self->trial_poses, self->stepper->now);
    return going;
}

static bool play_patch(route_editor *self, const inputs *patch) {
    stepper_restore(self->stepper, &self->now.at_cursor);
    self->trial_held.count = self->trial_poses.count = self->trial_hashes.count = 0;
    for (input_cursor at = inputs_begin(patch); inputs_next(&at);)
        if (!trial_step(self, at.held)) return false;
    return true;
}

/* Returns the tick by which the run is back in step, or else 0. It gives up on one that has left
 * the old path for good. Standing still is no sign of being in step: a platform may be late. */
static uint32_t play_rest(route_editor *self, uint32_t rejoin, bool *moved) {
    struct stepper *stepper = self->stepper;
    const route_buffer *now = &self->now;
    size_t span = rejoin - now->cursor, length = self->trial_held.count;
    uint64_t needed = self->caution * (length == span ? 1 : SHIFTED_CAUTION), in_step = 0;
    uint32_t astray = 0;
    for (uint32_t tick = rejoin; tick < editor_end(self) && astray < self->patience; tick++) {
        if (in_step >= needed && length <= span && editor_end(self) - tick > needed) return tick;
        /* Neighbouring edits often put the run out of step in the same way, to fail far ahead. */
        if (!in_step && tick - rejoin > needed && tick % HASH_EVERY == 0) {
            uint64_t when = (uint64_t)tick << 32 | target_depth(stepper->target);
            LIST_PUSH(&self->trial_hashes, hash_add(pose_hash(&stepper->now), when));
            if (table_find(&self->doomed, LIST_LAST(&self->trial_hashes))) return 0;
        }
        if (!trial_step(self, now->held.items[tick])) return 0;
        const pose *old = &now->poses.items[tick + 1];
        double dx = fabs(stepper->now.x - old->x), dy = fabs(stepper->now.height - old->height);
        astray = dx > ASTRAY * stepper->unit_x || dy > ASTRAY * stepper->unit_y ? astray + 1 : 0;
        in_step = is_in_step(&stepper->now, old) ? in_step + !old->still : 0;
        *moved |= dx > stepper->speed_x || dy > stepper->speed_y;
    }
    uint32_t last = now->held.count ? LIST_LAST(&now->held) : stepper->options.masks[0];
    for (uint32_t extra = astray ? 0 : stepper_ticks_in(stepper, overrun_seconds); extra; extra--)
        if (!trial_step(self, last)) break;
    return 0;
}

/* Ticks, and presses at what they are worth in ticks. */
static uint64_t cost_of(const route_editor *self, const uint32_t *held, size_t count) {
    uint32_t before = editor_held_before(self);
    uint64_t presses = 0;
    for (size_t i = 0; i < count; before = held[i++])
        if (held[i] & ~before) presses += (uint64_t)__builtin_popcount(held[i] & ~before);
    return count + presses * stepper_ticks_in(self->stepper, press_seconds);
}

/* The trial has arrived, so it is all the rest of the route. */
static void keep_ending(route_editor *self) {
    route_buffer *now = &self->now;
    now->held.count = now->cursor;
    now->poses.count = now->cursor + 1;
    for (size_t i = 0; i < self->trial_held.count; i++) {
        LIST_PUSH(&now->held, self->trial_held.items[i]);
        LIST_PUSH(&now->poses, self->trial_poses.items[i]);
    }
    self->unverified = false;
    table_free(&self->doomed);
}

/* The trial was back in step at `end`, and takes the place of the ticks before that. */
static void keep_unverified(route_editor *self, uint32_t end) {
    route_buffer *now = &self->now, *kept = &self->verified;
    if (!self->unverified) {
        buffer_free(self->stepper, kept);
        *kept = (route_buffer){.passed = now->passed,
                               .cursor = now->cursor,
                               .at_cursor = checkpoint_share(&now->at_cursor)};
        for (size_t i = 0; i < now->held.count; i++) LIST_PUSH(&kept->held, now->held.items[i]);
        for (size_t i = 0; i < now->poses.count; i++) LIST_PUSH(&kept->poses, now->poses.items[i]);
        self->unverified = true;
    }
    now->cursor = end - (uint32_t)self->trial_held.count;
    now->poses.items[now->cursor] = now->at_cursor.pose;
    for (size_t i = 0; i < self->trial_held.count; i++) {
        now->held.items[now->cursor + i] = self->trial_held.items[i];
        now->poses.items[now->cursor + i + 1] = self->trial_poses.items[i];
    }
}

static bool try_edit(route_editor *self, const inputs *patch, uint32_t rejoin) {
    const route_buffer *now = &self->now;
    bool moved = false;
    uint32_t end = play_patch(self, patch) ? play_rest(self, rejoin, &moved) : 0;
    bool arrived = editor_take_arrival(self);
    if (arrived) end = editor_end(self);
    for (size_t i = 0; !end && i < self->trial_hashes.count; i++)
        table_add(&self->doomed, self->trial_hashes.items[i]);
    if (!end || cost_of(self, self->trial_held.items, self->trial_held.count) >
                    cost_of(self, now->held.items + now->cursor, end - now->cursor))
        return false;
    if (arrived) {
        keep_ending(self);
        self->suffix_moved |= moved;
    } else {
        keep_unverified(self, end);
    }
    return true;
}

static uint64_t hash_ticks(const route_editor *self, uint64_t key, uint32_t first, uint32_t count) {
    for (uint32_t tick = first; tick < first + count && tick < editor_end(self); tick++)
        key = hash_add(key, self->now.held.items[tick]);
    return hash_add(key, count);
}

/* A later pass need not repeat a failure, unless the ticks that it ran through have changed. */
bool editor_try(route_editor *self, const inputs *patch, uint32_t rejoin) {
    const route_buffer *now = &self->now;
    uint64_t key = hash_add(pose_hash(&now->at_cursor.pose), editor_held_before(self));
    key = hash_add(hash_add(hash_add(key, now->passed), rejoin - now->cursor), self->patience);
    for (size_t i = 0; i < patch->count; i++)
        key = hash_add(hash_add(key, patch->items[i].held), patch->items[i].ticks);
    const uint32_t *lasted = table_find(&self->lasted, key);
    if (lasted && table_find(&self->failures, hash_ticks(self, key, rejoin, *lasted))) return false;
    if (try_edit(self, patch, rejoin)) return true;
    if (self->stepper->halt) return false;
    uint64_t played = self->trial_held.count, patched = inputs_ticks(patch);
    uint32_t ticks = played > patched ? (uint32_t)(played - patched) : 0;
    *table_put(&self->lasted, key, NULL) = ticks;
    table_add(&self->failures, hash_ticks(self, key, rejoin, ticks));
    return false;
}

/* Plays from the cursor up to `end`, and says whether that went as the buffer has it. */
static bool plays_as_expected(route_editor *self, uint32_t end) {
    struct stepper *stepper = self->stepper;
    const route_buffer *now = &self->now;
    stepper_restore(stepper, &now->at_cursor);
    for (uint32_t tick = now->cursor; tick < end; tick++) {
        if (!stepper_step(stepper, now->held.items[tick]))
            return editor_take_arrival(self) && tick + 1 == editor_end(self);
        if (self->unverified && !is_in_step(&stepper->now, &now->poses.items[tick + 1]))
            return false;
    }
    return end < editor_end(self);
}

/* Moves the ticks up to `end` to the near side of the hole. */
static void move_cursor(route_buffer *now, uint32_t end) {
    for (; now->cursor < end; now->cursor++, now->passed++) {
        now->held.items[now->passed] = now->held.items[now->cursor];
        now->poses.items[now->passed + 1] = now->poses.items[now->cursor + 1];
    }
}

/* False if edits had to be taken back. */
static bool verify(route_editor *self) {
    bool sound = !self->unverified || plays_as_expected(self, editor_end(self));
    if (!sound) revert_to_verified(self);
    self->unverified = false;
    return sound;
}

bool editor_advance(route_editor *self, uint32_t ticks) {
    struct stepper *stepper = self->stepper;
    route_buffer *now = &self->now;
    uint32_t end = now->cursor + ticks;
    if (stepper->halt) return false;
    if (end >= editor_end(self)) return !verify(self) && !stepper->halt;
    if (!plays_as_expected(self, end)) {
        if (!self->unverified || stepper->halt) return false;
        revert_to_verified(self);
        return true;
    }
    stepper_release(stepper, &now->at_cursor);
    now->at_cursor = stepper_save(stepper);
    move_cursor(now, end);
    return true;
}

void editor_rewind(route_editor *self) {
    verify(self);
    route_buffer *now = &self->now;
    move_cursor(now, editor_end(self));
    now->held.count = now->passed;
    now->poses.count = now->passed + 1;
    now->cursor = now->passed = 0;
    table_free(&self->doomed);
    stepper_release(self->stepper, &now->at_cursor);
    now->at_cursor = checkpoint_share(&self->stepper->start);
}

bool editor_open(route_editor *self, struct stepper *stepper, goal_predicate wanted,
                 const inputs *whole) {
    *self = (route_editor){.stepper = stepper,
                           .now.at_cursor = checkpoint_share(&stepper->start),
                           .caution = stepper_ticks_in(stepper, caution_seconds) + 2,
                           .own_goal = stepper->options.goal,
                           .own_halt = stepper->halt};
    stepper->options.goal = wanted;
    stepper->halt = HALT_NONE;
    LIST_PUSH(&self->now.poses, stepper->start.pose);
    inputs own = {0};
    inputs_add_slice(&own, whole, checkpoint_depth(&stepper->start), UINT64_MAX);
    play_patch(self, &own);
    LIST_FREE(&own);
    if (!editor_take_arrival(self)) return false;
    keep_ending(self);
    return true;
}

void editor_close(route_editor *self, inputs *whole) {
    struct stepper *stepper = self->stepper;
    editor_rewind(self);
    if (editor_end(self)) {
        stepper_restore(stepper, &stepper->start);
        target_inputs(stepper->target, whole);
        for (size_t i = 0; i < editor_end(self); i++) inputs_add(whole, self->now.held.items[i], 1);
    }
    stepper->options.goal = self->own_goal;
    stepper->halt = self->own_halt;
    buffer_free(stepper, &self->now);
    buffer_free(stepper, &self->verified);
    table_free(&self->lasted);
    table_free(&self->failures);
    LIST_FREE(&self->trial_hashes);
    LIST_FREE(&self->trial_held);
    LIST_FREE(&self->trial_poses);
}
