#include "search/core/migration.h"

enum {
    STRIDE = 32, /* ticks between waypoints */
    MOST_WAYPOINTS = 4096,
    MOST_BYTES = 1 << 20 /* of one telling, and one route more */
};

static told_elite as_told(const elite *now, bool due) {
    return (told_elite){now->at.pose.resource, now->depth, now->at.pose.flags, due};
}

/* The costly strategies set out from the ground, so smaller gains count there. */
static bool has_improved(const struct stepper *stepper, const elite *now, const told_elite *told) {
    const pose *at = &now->at.pose;
    if (at->flags != told->flags) return at->flags > told->flags;
    double notable = (stepper->most_resource - stepper->least_resource) / (at->grounded ? 32 : 8);
    if (at->resource > told->resource + notable) return true;
    return at->grounded && now->depth + now->depth / 8 + 2 < told->depth;
}

static void take_as_known(migration *self, const struct explorer *explorer) {
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const elite *now = &explorer->archive.elites.items[i];
        if (i == self->elites.count) LIST_PUSH(&self->elites, as_told(now, false));
        told_elite *told = &self->elites.items[i];
        if (has_improved(&explorer->stepper, now, told)) *told = as_told(now, told->due);
    }
}

void migration_open(migration *self, const struct explorer *explorer) {
    *self = (migration){0};
    take_as_known(self, explorer);
}

static void forget_waypoints(migration *self, struct stepper *stepper) {
    while (self->waypoints.count)
        stepper_release(stepper, &self->waypoints.items[--self->waypoints.count]);
    table_free(&self->numbers);
}

void migration_close(migration *self, struct explorer *explorer) {
    forget_waypoints(self, &explorer->stepper);
    LIST_FREE(&self->waypoints);
    LIST_FREE(&self->elites);
}

bool migration_are_due(migration *self, const struct explorer *explorer) {
    bool any = false;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const elite *now = &explorer->archive.elites.items[i];
        if (i == self->elites.count) LIST_PUSH(&self->elites, as_told(now, true));
        told_elite *told = &self->elites.items[i];
        told->due |= has_improved(&explorer->stepper, now, told);
        any |= told->due;
    }
    return any;
}

void migration_tell(migration *self, struct explorer *explorer, text *out) {
    if (!migration_are_due(self, explorer)) return;
    struct stepper *stepper = &explorer->stepper;
    size_t began = out->count;
    inputs whole = {0}, own = {0};
    for (size_t i = 0; i < self->elites.count && out->count - began < MOST_BYTES; i++) {
        if (!self->elites.items[i].due) continue;
        const elite *now = &explorer->archive.elites.items[i];
        self->elites.items[i] = as_told(now, false);
        explorer_restore(explorer, &now->at);
        target_inputs(stepper->target, &whole);
        own.count = 0;
        inputs_add_slice(&own, &whole, snapshot_depth(stepper->start.state), UINT64_MAX);
        wire_put_inputs(out, &own);
    }
    LIST_FREE(&whole);
    LIST_FREE(&own);
}

/* A cell in a route, and a hash of the inputs before it. */
typedef struct cursor {
    size_t run;
    uint32_t within;
    uint64_t hash;
} cursor;

/* Moves on by a stride, playing it if there is a `explorer`. False if the route or the run ended.
 */
static bool stride(const inputs *route, cursor *at, struct explorer *explorer) {
    for (uint32_t left = STRIDE; left;) {
        if (at->run == route->count) return false;
        input_run run = route->items[at->run];
        uint32_t ticks = run.ticks - at->within < left ? run.ticks - at->within : left;
        for (uint32_t i = 0; explorer && i < ticks; i++)
            if (explorer_step(explorer, run.held) == STEP_ENDED) return false;
        at->hash = hash_add(at->hash, (uint64_t)run.held << 32 | ticks);
        left -= ticks;
        at->within += ticks;
        if (at->within == run.ticks) at->run++, at->within = 0;
    }
    return true;
}

static void follow(migration *self, struct explorer *explorer, const inputs *route) {
    if (self->waypoints.count >= MOST_WAYPOINTS) forget_waypoints(self, &explorer->stepper);
    const checkpoint *from = &explorer->stepper.start;
    cursor at = {0};
    for (cursor ahead = at; stride(route, &ahead, NULL); at = ahead) {
        const uint32_t *number = table_find(&self->numbers, ahead.hash);
        if (!number) break;
        from = &self->waypoints.items[*number];
    }
    explorer_restore(explorer, from);
    while (stride(route, &at, explorer)) {
        *table_put(&self->numbers, at.hash, NULL) = (uint32_t)self->waypoints.count;
        LIST_PUSH(&self->waypoints, stepper_save(&explorer->stepper));
    }
}

void migration_hear(migration *self, struct explorer *explorer, wire *in) {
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
    return LIST_BYTES(&self->elites) + LIST_BYTES(&self->waypoints) + table_bytes(&self->numbers);
}
