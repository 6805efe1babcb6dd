#include "search/tidings.h"

enum {
    STRIDE = 32, /* ticks between waypoints */
    MOST_WAYPOINTS = 4096,
    MOST_BYTES = 1 << 20 /* of one telling, and one route more */
};

static told_cell as_told(const cell *now, bool due) {
    return (told_cell){now->at.pose.resource, now->depth, now->at.pose.facts, due};
}

/* The costly rungs set out from the ground, so smaller gains count there. */
static bool has_improved(const walker *walk, const cell *now, const told_cell *told) {
    const pose *at = &now->at.pose;
    if (at->facts != told->facts) return at->facts > told->facts;
    double notable = (walk->most_resource - walk->least_resource) / (at->grounded ? 32 : 8);
    if (at->resource > told->resource + notable) return true;
    return at->grounded && now->depth + now->depth / 8 + 2 < told->depth;
}

static void take_as_known(tidings *self, const survey *land) {
    for (size_t i = 0; i < land->map.cells.count; i++) {
        const cell *now = &land->map.cells.items[i];
        if (i == self->cells.count) LIST_PUSH(&self->cells, as_told(now, false));
        told_cell *told = &self->cells.items[i];
        if (has_improved(&land->walk, now, told)) *told = as_told(now, told->due);
    }
}

void tidings_open(tidings *self, const survey *land) {
    *self = (tidings){0};
    take_as_known(self, land);
}

static void forget_waypoints(tidings *self, walker *walk) {
    while (self->waypoints.count)
        walker_release(walk, &self->waypoints.items[--self->waypoints.count]);
    table_free(&self->numbers);
}

void tidings_close(tidings *self, survey *land) {
    forget_waypoints(self, &land->walk);
    LIST_FREE(&self->waypoints);
    LIST_FREE(&self->cells);
}

bool tidings_are_due(tidings *self, const survey *land) {
    bool any = false;
    for (size_t i = 0; i < land->map.cells.count; i++) {
        const cell *now = &land->map.cells.items[i];
        if (i == self->cells.count) LIST_PUSH(&self->cells, as_told(now, true));
        told_cell *told = &self->cells.items[i];
        told->due |= has_improved(&land->walk, now, told);
        any |= told->due;
    }
    return any;
}

void tidings_tell(tidings *self, survey *land, text *out) {
    if (!tidings_are_due(self, land)) return;
    walker *walk = &land->walk;
    size_t began = out->count;
    inputs whole = {0}, own = {0};
    for (size_t i = 0; i < self->cells.count && out->count - began < MOST_BYTES; i++) {
        if (!self->cells.items[i].due) continue;
        const cell *now = &land->map.cells.items[i];
        self->cells.items[i] = as_told(now, false);
        survey_return(land, &now->at);
        host_inputs(walk->host, &whole);
        own.count = 0;
        inputs_add_slice(&own, &whole, snapshot_depth(walk->start.state), UINT64_MAX);
        wire_put_inputs(out, &own);
    }
    LIST_FREE(&whole);
    LIST_FREE(&own);
}

/* A place in a route, and a hash of the inputs before it. */
typedef struct cursor {
    size_t run;
    uint32_t within;
    uint64_t hash;
} cursor;

/* Moves on by a stride, playing it if there is a `land`. False if the route or the run ended. */
static bool stride(const inputs *route, cursor *at, survey *land) {
    for (uint32_t left = STRIDE; left;) {
        if (at->run == route->count) return false;
        input_run run = route->items[at->run];
        uint32_t ticks = run.ticks - at->within < left ? run.ticks - at->within : left;
        for (uint32_t i = 0; land && i < ticks; i++)
            if (survey_step(land, run.held) == STEP_ENDED) return false;
        at->hash = hash_add(at->hash, (uint64_t)run.held << 32 | ticks);
        left -= ticks;
        at->within += ticks;
        if (at->within == run.ticks) at->run++, at->within = 0;
    }
    return true;
}

static void follow(tidings *self, survey *land, const inputs *route) {
    if (self->waypoints.count >= MOST_WAYPOINTS) forget_waypoints(self, &land->walk);
    const mark *from = &land->walk.start;
    cursor at = {0};
    for (cursor ahead = at; stride(route, &ahead, NULL); at = ahead) {
        const uint32_t *number = table_find(&self->numbers, ahead.hash);
        if (!number) break;
        from = &self->waypoints.items[*number];
    }
    survey_return(land, from);
    while (stride(route, &at, land)) {
        *table_put(&self->numbers, at.hash, NULL) = (uint32_t)self->waypoints.count;
        LIST_PUSH(&self->waypoints, walker_mark(&land->walk));
    }
}

void tidings_hear(tidings *self, survey *land, wire *in) {
    if (!in->left) return;
    while (in->left && !land->walk.halt) {
        inputs route = {0};
        wire_get_inputs(in, &route);
        follow(self, land, &route);
        LIST_FREE(&route);
    }
    take_as_known(self, land);
}

size_t tidings_bytes(const tidings *self) {
    return LIST_BYTES(&self->cells) + LIST_BYTES(&self->waypoints) + table_bytes(&self->numbers);
}
