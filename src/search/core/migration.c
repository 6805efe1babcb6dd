#include "search/core/migration.h"

enum {
    STRIDE = 32, /* ticks between waypoints */
    MOST_WAYPOINTS = 4096,
    MOST_BYTES = 1 << 20, /* of one migration, and one route more */
    /* An elite migrates again when it gains this share of the resource's range, or saves this share
     * of its ticks. The costly strategies set out from the ground, so smaller gains count there. */
    GROUND_GAIN_DIVISOR = 32,
    AIR_GAIN_DIVISOR = 8,
    SAVING_DIVISOR = 8
};

static shared_elite as_shared(const elite *now, bool due) {
    return (shared_elite){now->at.pose.resource, now->depth, now->at.pose.flags, due};
}

static bool has_improved(const struct stepper *stepper, const elite *now,
                         const shared_elite *shared) {
    const pose *at = &now->at.pose;
    if (at->flags != shared->flags) return at->flags > shared->flags;
    double notable =
        stepper_resource_range(stepper) / (at->grounded ? GROUND_GAIN_DIVISOR : AIR_GAIN_DIVISOR);
    if (at->resource > shared->resource + notable) return true;
    return at->grounded && now->depth + now->depth / SAVING_DIVISOR + 2 < shared->depth;
}

static void take_as_known(migration *self, const struct explorer *explorer) {
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const elite *now = &explorer->archive.elites.items[i];
        if (i == self->elites.count) LIST_PUSH(&self->elites, as_shared(now, false));
        shared_elite *shared = &self->elites.items[i];
        if (has_improved(&explorer->stepper, now, shared)) *shared = as_shared(now, shared->due);
    }
}

void migration_open(migration *self, const struct explorer *explorer) {
    *self = (migration){0};
    take_as_known(self, explorer);
}

static void forget_waypoints(migration *self, struct stepper *stepper) {
    while (self->waypoints.count)
        stepper_release(stepper, &self->waypoints.items[--self->waypoints.count]);
    table_free(&self->prefixes);
}

void migration_close(migration *self, struct explorer *explorer) {
    forget_waypoints(self, &explorer->stepper);
    LIST_FREE(&self->waypoints);
    LIST_FREE(&self->elites);
}

bool migration_is_due(migration *self, const struct explorer *explorer) {
    bool any = false;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const elite *now = &explorer->archive.elites.items[i];
        if (i == self->elites.count) LIST_PUSH(&self->elites, as_shared(now, true));
        shared_elite *shared = &self->elites.items[i];
        shared->due |= has_improved(&explorer->stepper, now, shared);
        any |= shared->due;
    }
    return any;
}

void migration_send(migration *self, struct explorer *explorer, text *out) {
    if (!migration_is_due(self, explorer)) return;
    struct stepper *stepper = &explorer->stepper;
    size_t began = out->count;
    inputs whole = {0}, own = {0};
    for (size_t i = 0; i < self->elites.count && out->count - began < MOST_BYTES; i++) {
        if (!self->elites.items[i].due) continue;
        const elite *now = &explorer->archive.elites.items[i];
        self->elites.items[i] = as_shared(now, false);
        store_inputs(stepper->target, now->at.state, &whole);
        own.count = 0;
        inputs_add_slice(&own, &whole, checkpoint_depth(&stepper->start), UINT64_MAX);
        wire_put_inputs(out, &own);
    }
    explorer_restore(explorer, &stepper->start);
    LIST_FREE(&whole);
    LIST_FREE(&own);
}

/* Plays `route` from the last waypoint on it, and leaves new waypoints on the way. */
static void follow(migration *self, struct explorer *explorer, const inputs *route) {
    if (self->waypoints.count >= MOST_WAYPOINTS) forget_waypoints(self, &explorer->stepper);
    const checkpoint *from = &explorer->stepper.start;
    input_cursor at = inputs_begin(route), ahead = at;
    uint64_t prefix = 0, prefix_ahead = 0;
    for (uint32_t tick = 1; inputs_next(&ahead); tick++) {
        prefix_ahead = hash_add(prefix_ahead, ahead.held);
        if (tick % STRIDE) continue;
        const uint32_t *index = table_find(&self->prefixes, prefix_ahead);
        if (!index) break;
        from = &self->waypoints.items[*index];
        at = ahead;
        prefix = prefix_ahead;
    }
    explorer_restore(explorer, from);
    for (uint32_t tick = 1; inputs_next(&at) && explorer_step(explorer, at.held) != STEP_ENDED;
         tick++) {
        prefix = hash_add(prefix, at.held);
        if (tick % STRIDE) continue;
        *table_put(&self->prefixes, prefix, NULL) = (uint32_t)self->waypoints.count;
        LIST_PUSH(&self->waypoints, stepper_save(&explorer->stepper));
    }
}

void migration_receive(migration *self, struct explorer *explorer, wire *in) {
    if (!in->left) return;
    while (in->left && !explorer->stepper.halt) {
        inputs route = {0};
        wire_get_inputs(in, &route);
        follow(self, explorer, &route);
        LIST_FREE(&route);
    }
    take_as_known(self, explorer);
}

size_t migration_bytes(const migration *self) {
    return LIST_BYTES(&self->elites) + LIST_BYTES(&self->waypoints) + table_bytes(&self->prefixes);
}
