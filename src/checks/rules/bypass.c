#include "checks/rules/bypass.h"

enum {
    SPLICES = 6, /* tried at most */
    GATES = 2,
    HOLDS = 3 /* in one try at a gate */
};

static const double stride_sizes = 3, least_stage_seconds = 0.5;
static const double longest_hold_seconds = 0.5, run_up_seconds = 0.5;

void pedometer_step(pedometer *self, const struct stepper *stepper) {
    const pose *now = &stepper->now;
    double apart = stepper_apart(stepper, now->x - self->last.x, now->height - self->last.height);
    if (apart < stride_sizes) return;
    self->last = *now;
    self->strides++;
}

static uint64_t tile_key(const struct stepper *stepper, const pose *at) {
    address where = archive_address(stepper, at);
    return hash_add(hash_add(hash_add(0, where.room), (uint64_t)where.column), (uint64_t)where.row);
}

/* When the saved route last stood where this pose does; 0 if it never did. */
static uint32_t route_tick(const saved_run *saved, const struct stepper *stepper, const pose *at) {
    const uint32_t *tick = table_find(&saved->last_ticks, tile_key(stepper, at));
    return tick && at->grounded && !at->tainted ? *tick : 0;
}

/* Leaves, of the route's stretches in one mode, those that are stages. */
static void keep_stages(saved_run *self, const struct stepper *stepper) {
    table entries = {0};
    for (size_t i = 0; i < self->stages.count; i++)
        ++*table_put(&entries, hash_add(0, self->stages.items[i].mode), NULL);
    size_t kept = 0;
    for (size_t i = 0; self->wins && i < self->stages.count; i++) {
        stage one = self->stages.items[i];
        bool lasts = one.ticks >= stepper_ticks_in(stepper, least_stage_seconds) ||
                     (i + 1 == self->stages.count && one.ticks > 1);
        if (lasts && one.mode != stepper->start.pose.mode &&
            *table_find(&entries, hash_add(0, one.mode)) == 1)
            self->stages.items[kept++] = one;
    }
    self->stages.count = kept;
    table_free(&entries);
}

saved_run saved_run_play(struct explorer *explorer, const replay *saved) {
    struct stepper *stepper = &explorer->stepper;
    saved_run self = {.way = {stepper->start.pose, 0}};
    replay_inputs(saved, &self.route);
    bool playing = stepper_restore(stepper, &stepper->start);
    for (input_cursor at = inputs_begin(&self.route); playing && inputs_next(&at);) {
        playing = stepper_step(stepper, at.held);
        if (stepper->halt) break;
        const fh_view *view = stepper->view;
        uint32_t tick = target_depth(stepper->target);
        if (!self.stages.count || LIST_LAST(&self.stages).mode != view->mode)
            LIST_PUSH(&self.stages, (stage){view->mode, tick, 0, position_of_view(view)});
        LIST_LAST(&self.stages).ticks++;
        pedometer_step(&self.way, stepper);
        if (playing && stepper->now.grounded)
            *table_put(&self.last_ticks, tile_key(stepper, &stepper->now), NULL) = tick;
        self.wins = view->status == FH_WON;
    }
    keep_stages(&self, stepper);
    if (!self.wins) table_free(&self.last_ticks);
    return self;
}

void saved_run_free(saved_run *self) {
    LIST_FREE(&self->route);
    LIST_FREE(&self->stages);
    table_free(&self->last_ticks);
}

/* The player may be a little behind the route, so its last input is held for a while more. */
static bool wins_by_the_rest(struct stepper *stepper, const saved_run *saved, uint32_t tick) {
    if (stepper_play_slice(stepper, &saved->route, tick, UINT64_MAX))
        stepper_hold(stepper, LIST_LAST(&saved->route).held, stepper_ticks_in(stepper, 1));
    return !stepper->halt && stepper->view->status == FH_WON;
}

/* Whether a pose has the mode of the last stage that the route has entered by `tick`. */
static bool has_stages_by(const saved_run *saved, const pose *at, uint32_t tick) {
    for (size_t i = saved->stages.count; i--;)
        if (saved->stages.items[i].first_tick <= tick)
            return mode_covers(at->mode, saved->stages.items[i].mode);
    return true;
}

/* Each try is from another tile, the greatest saving first. */
void bypass_detours(struct explorer *explorer, const saved_run *saved, double least_part) {
    struct stepper *stepper = &explorer->stepper;
    table tried = {0};
    for (unsigned round = 0; round < SPLICES; round++) {
        const elite *best = NULL;
        double most = least_part * (double)inputs_ticks(&saved->route);
        for (size_t i = 0; i < explorer->archive.elites.count; i++) {
            const elite *one = &explorer->archive.elites.items[i];
            double saving = (double)route_tick(saved, stepper, &one->at.pose) - one->depth;
            /* Where the route doubles back for a key, a state without it has saved nothing. */
            if (saving <= most || table_find(&tried, tile_key(stepper, &one->at.pose)) ||
                !has_stages_by(saved, &one->at.pose, route_tick(saved, stepper, &one->at.pose)))
                continue;
            best = one;
            most = saving;
        }
        if (!best || !stepper_restore(stepper, &best->at)) break;
        table_add(&tried, tile_key(stepper, &best->at.pose));
        if (wins_by_the_rest(stepper, saved, route_tick(saved, stepper, &best->at.pose))) break;
    }
    table_free(&tried);
}

/* How far along the route a state is that lacks the stage's mode. */
static uint32_t progress_without(const stage *skipped, const saved_run *saved,
                                 const struct stepper *stepper, const pose *at) {
    return mode_covers(at->mode, skipped->mode) ? 0 : route_tick(saved, stepper, at);
}

static void try_gate(struct explorer *explorer, const saved_run *saved, const stage *skipped,
                     uint64_t ticks) {
    struct stepper *stepper = &explorer->stepper;
    const elite *elites = explorer->archive.elites.items;
    uint32_t farthest = 0, run_up = stepper_ticks_in(stepper, run_up_seconds);
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        uint32_t progress = progress_without(skipped, saved, stepper, &elites[i].at.pose);
        if (progress > farthest) farthest = progress;
    }
    LIST(checkpoint) bases = {0};
    for (size_t i = 0; farthest && i < explorer->archive.elites.count; i++) {
        uint32_t progress = progress_without(skipped, saved, stepper, &elites[i].at.pose);
        if (progress && progress + run_up >= farthest)
            LIST_PUSH(&bases, checkpoint_share(&elites[i].at));
    }
    uint32_t longest = stepper_ticks_in(stepper, longest_hold_seconds);
    uint64_t last_tick = target_ticks(stepper->target) + ticks;
    bool won = false, advanced = false;
    while (bases.count && !won && !stepper->halt && target_ticks(stepper->target) < last_tick) {
        /* The farthest state may be stuck in the gate, so it gets only half of the tries. */
        size_t base = advanced && rng_one_in(&stepper->random, 2)
                          ? bases.count - 1
                          : rng_below(&stepper->random, (uint32_t)bases.count);
        bool playing = stepper_restore(stepper, &bases.items[base]);
        for (unsigned i = 0; playing && i < HOLDS; i++) {
            uint32_t held = stepper_any_input(stepper);
            for (uint32_t left = 1 + rng_below(&stepper->random, longest); playing && left;
                 left--) {
                playing = stepper_step(stepper, held);
                won = !stepper->halt && stepper->view->status == FH_WON;
                uint32_t progress = progress_without(skipped, saved, stepper, &stepper->now);
                if (!playing || progress <= farthest) continue;
                advanced = true;
                farthest = progress;
                LIST_PUSH(&bases, stepper_save(stepper));
                won = wins_by_the_rest(stepper, saved, progress);
                playing = false;
            }
        }
    }
    for (size_t i = 0; i < bases.count; i++) stepper_release(stepper, &bases.items[i]);
    LIST_FREE(&bases);
}

void bypass_gates(struct explorer *explorer, const saved_run *saved, uint64_t ticks) {
    size_t count = saved->stages.count < GATES ? saved->stages.count : GATES;
    for (size_t i = 1; i <= count; i++)
        try_gate(explorer, saved, &saved->stages.items[saved->stages.count - i], ticks / count);
}
