#include "checks/softlock/deaths.h"

#include "base/heap.h"
#include "checks/softlock/samples.h"

enum { MOST_DEATHS = 2000, TAP_TICKS = 2 };

static const double waiting_seconds = 3; /* for a respawn, before any button is tried */
static const double region_tiles = 6;
static const double teleport = 3; /* player sizes in a tick */

uint64_t death_region(const struct stepper *stepper, const pose *at) {
    return state_key(stepper, at,
                     (resolution){.x = 1 / region_tiles, .y = 1 / region_tiles, .parts = KEY_MODE});
}

static uint32_t count_up(table *counts, uint64_t key) {
    return (*table_put(counts, key, NULL))++;
}

void deaths_offer(death_set *self, struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now;
    if (stepper->life->dead_ticks != 1 || self->all.count == MOST_DEATHS) return;
    uint64_t kind = hash_add(hidden_key(explorer, stepper), stepper->life->deaths == 1);
    kind = hash_add(kind, death_region(stepper, now));
    if (!table_add(&self->keys, hash_add(kind, state_key(stepper, now, TILE_RESOLUTION)))) return;
    LIST_PUSH(&self->all, stepper_save(stepper));
    LIST_PUSH(&self->ranks, count_up(&self->counts, kind));
}

static uint32_t input_while_dead(const struct stepper *stepper) {
    uint32_t ticks = stepper->life->dead_ticks, tap = ticks / TAP_TICKS;
    bool taps = ticks >= stepper_ticks_in(stepper, waiting_seconds) && tap % 2;
    return stepper->options.masks[taps ? tap / 2 % stepper->options.mask_count : 0];
}

bool death_sit_out(struct stepper *stepper) {
    while (stepper->now.dead)
        if (!stepper_step(stepper, input_while_dead(stepper))) return false;
    return true;
}

/* Whether the player is moved at one stroke during a death. */
static bool is_put_back(struct stepper *stepper, const checkpoint *death) {
    stepper_restore(stepper, death);
    double x = death->pose.x, height = death->pose.height;
    for (const fh_view *view = target_observe(stepper->target); view_has_player(view);
         view = stepper->view) {
        double dx = view->player.x + view->player.w / 2 - x,
               dy = stepper_height_of(stepper, &view->player) - height;
        if (stepper_apart(stepper, dx, dy) > teleport) return true;
        x += dx, height += dy;
        if (!stepper_step(stepper, input_while_dead(stepper))) break;
    }
    return false;
}

/* The stepper's run has ended in `death`. After an earlier respawn, that is a game over. */
static void note_endless(death_set *self, struct stepper *stepper, const checkpoint *death) {
    if (stepper->life->deaths != 1 || stepper->life->crashed || stepper->view->status != FH_DEAD ||
        self->was_put_back)
        return;
    inputs run = {0};
    target_inputs(stepper->target, &run);
    self->was_put_back = is_put_back(stepper, death);
    if (self->was_put_back || !self->stays_dead.count ||
        inputs_ticks(&run) < inputs_ticks(&self->stays_dead))
        inputs_copy(&self->stays_dead, &run);
    LIST_FREE(&run);
}

/* A respawn is unusual if few have had its place and modes; and less so, if few of those have had
 * its flags, or have followed a death in the same region. */
static uint32_t rank_respawn(table *counts, struct explorer *explorer, const pose *before) {
    struct stepper *stepper = &explorer->stepper;
    uint64_t kind = hash_add(state_key(stepper, &stepper->now, TILE_RESOLUTION), before->mode);
    kind = hash_add(kind, stepper->now.mode);
    uint32_t by_flags = count_up(counts, hash_add(kind, hidden_key(explorer, stepper)));
    uint32_t by_region = count_up(counts, hash_add(kind, death_region(stepper, before)));
    return count_up(counts, kind) ? 1 + (by_flags < by_region ? by_flags : by_region) : 0;
}

static uint64_t deepest_first(uint32_t rank, const checkpoint *at) {
    return rank * (UINT64_C(1) << 32) + (UINT32_MAX - checkpoint_depth(at));
}

void deaths_follow(death_set *self, struct explorer *explorer, uint64_t ticks) {
    struct stepper *stepper = &explorer->stepper;
    heap deaths = {0}, respawns = {0};
    for (uint32_t i = 0; i < self->all.count; i++)
        heap_push(&deaths,
                  (uint64_t)self->ranks.items[i] << 32 | checkpoint_depth(&self->all.items[i]), i);
    checkpoint_list lived = {0};
    table counts = {0};
    uint64_t end = target_ticks(stepper->target) + ticks;
    while (deaths.count && !stepper->halt && target_ticks(stepper->target) < end) {
        const checkpoint *death = &self->all.items[heap_pop(&deaths).value];
        if (!stepper_restore(stepper, death)) break;
        if (!death_sit_out(stepper)) {
            if (!stepper->halt) note_endless(self, stepper, death);
            continue;
        }
        uint32_t rank = rank_respawn(&counts, explorer, &death->pose);
        self->distinct += !rank;
        LIST_PUSH(&lived, stepper_save(stepper));
        heap_push(&respawns, deepest_first(rank, &LIST_LAST(&lived)), (uint32_t)lived.count - 1);
    }
    while (respawns.count) LIST_PUSH(&self->respawns, lived.items[heap_pop(&respawns).value]);
    LIST_FREE(&deaths);
    LIST_FREE(&respawns);
    LIST_FREE(&lived);
    table_free(&counts);
}

static void release_all(checkpoint_list *list, struct stepper *stepper) {
    for (size_t i = 0; i < list->count; i++) stepper_release(stepper, &list->items[i]);
    LIST_FREE(list);
}

void deaths_free(death_set *self, struct stepper *stepper) {
    release_all(&self->all, stepper);
    release_all(&self->respawns, stepper);
    LIST_FREE(&self->ranks);
    LIST_FREE(&self->stays_dead);
    table_free(&self->keys);
    table_free(&self->counts);
}

bool death_trace(struct stepper *stepper, const inputs *route, last_death *out) {
    *out = (last_death){0};
    stepper_restore(stepper, &stepper->start);
    position lived = position_of_view(target_observe(stepper->target));
    for (input_cursor at = inputs_begin(route); inputs_next(&at);) {
        pose before = stepper->now;
        bool playing = stepper_step(stepper, at.held);
        uint32_t tick = target_depth(stepper->target);
        if (stepper->life->dead_ticks == 1)
            *out = (last_death){.tick = tick, .before = before, .at = lived};
        if (!playing) return false;
        if (stepper->now.dead) continue;
        lived = position_of_view(stepper->view);
        if (!before.dead) continue;
        out->respawn_tick = tick;
        out->respawn = lived;
        out->mode_after = stepper->now.mode;
    }
    return true;
}
