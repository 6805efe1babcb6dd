#include "checks/doctor/differential.h"

#include "checks/doctor/untracked.h"
#include "search/strategy/strategy.h"

enum {
    DRAW_PERIOD = 128, /* drawing is slow, so off the known route it comes in bursts */
    DRAW_BURST = 8,
    SUSPECT_EVERY = 4, /* ticks between looks for untracked state */
    MOST_SUSPECTS = 12
};

typedef struct exploration {
    const level_context *level;
    uint64_t ticks, round;
    variation varied;
    wire *expected;          /* the plain exploration's hashes; NULL in that one */
    const inputs *reference; /* the route to play first, into `reference_log`; or NULL */
    view_log *reference_log;

    /* In the worker. */
    struct target *target;
    struct explorer explorer;
    LIST(uint32_t) hashes; /* of the view on each tick */
    uint64_t route_end;    /* the tick on which it leaves the known route */
    bool draw_changes_memory;
    key_sampler keys;
    untracked_state untracked;
    differential_run found;
} exploration;

/* Once drawing is seen to change memory, every tick draws. */
static void draw_if_due(exploration *self, size_t tick) {
    if (self->draw_changes_memory || tick % DRAW_PERIOD) {
        if (self->draw_changes_memory || tick < self->route_end || tick % DRAW_PERIOD < DRAW_BURST)
            target_draw(self->target, NULL);
        return;
    }
    state_changes before = {0}, after = {0}, between = {0};
    target_changes(self->target, &before);
    target_draw(self->target, NULL);
    target_changes(self->target, &after);
    state_changes_between(&before, &after, &between);
    self->draw_changes_memory = between.count > 0;
    LIST_FREE(&before);
    LIST_FREE(&after);
    LIST_FREE(&between);
}

/* The stepper calls this after every tick, as its goal predicate, so it halts at a divergence. */
static bool diverges(void *context, const fh_view *view) {
    exploration *self = context;
    differential_run *found = &self->found;
    size_t tick = self->hashes.count;
    observation seen = trial_observe(self->level, view);
    uint32_t hash = (uint32_t)observation_hash(&seen), expected;
    LIST_PUSH(&self->hashes, hash);
    if (self->expected && (!WIRE_GET(self->expected, expected) || hash != expected))
        return found->diverged = true;
    if (!self->expected && view->status == FH_PLAYING) key_sampler_add(&self->keys, self->target);
    if (self->varied.conditions.hold_all && tick % SUSPECT_EVERY == 0 &&
        found->suspects.count < MOST_SUSPECTS && untracked_update(&self->untracked, self->target)) {
        LIST_PUSH(&found->suspects, (inputs){0});
        target_inputs(self->target, &LIST_LAST(&found->suspects));
    }
    if (self->varied.drawn) draw_if_due(self, tick);
    return false;
}

/* What it allocates ends with the worker. */
static exploration *explore(struct target *target, const exploration *plan) {
    static exploration self;
    self = *plan;
    self.target = target;
    target_set_probes(target, (target_probes){.fill_stack = true});
    stepper_options options = level_search_options(self.level).stepper;
    options.budget = self.ticks;
    options.seed += self.round << 32;
    options.goal = (goal_predicate){diverges, &self};
    explorer_open(&self.explorer, target, &options);
    /* States on the route have met its switches, so they cannot show that one stays thrown after a
     * restore. Every other round finds its own ways. */
    if (self.round % 2 == 0) {
        self.route_end = self.hashes.count + inputs_ticks(&self.level->route);
        explorer_play(&self.explorer, &self.level->route);
    }
    explore_alone(&self.explorer);
    return &self;
}

static const inputs *best_route(const level_context *level, const differential_run *run) {
    return level->route.count ? &level->route : &run->deepest;
}

static void plain_job(struct target *target, const void *context) {
    exploration *self = explore(target, context);
    differential_run *found = &self->found;
    const struct archive *archive = &self->explorer.archive;
    found->ticks = target_ticks(target);
    found->cells = archive->cells.count;

    /* The longest way to the farthest cell. The longest of all may only idle near the start. */
    const checkpoint *deepest = &self->explorer.stepper.start;
    for (size_t i = 0; i < archive->elites.count; i++) {
        const elite *each = &archive->elites.items[i];
        if (each->cell == archive->farthest && each->depth > checkpoint_depth(deepest))
            deepest = &each->at;
    }
    explorer_restore(&self->explorer, deepest);
    target_inputs(target, &found->deepest);
    target_reset(target);
    key_sampler_test(&self->keys, target, self->level, best_route(self->level, found),
                     self->ticks / 2, &found->keys);
    text reply = {0};
    WIRE_PUT(&reply, found->ticks);
    WIRE_PUT(&reply, found->cells);
    wire_put_inputs(&reply, &found->deepest);
    WIRE_PUT(&reply, found->keys.tested);
    WIRE_PUT(&reply, found->keys.broken);
    for (int way = 0; way < 2; way++) wire_put_inputs(&reply, &found->keys.ways[way]);
    wire_put_inputs(&reply, &found->keys.future);
    text_add(&reply, self->hashes.items, self->hashes.count * sizeof *self->hashes.items);
    worker_reply(&reply);
}

static void varied_job(struct target *target, const void *context) {
    const exploration *plan = context;
    if (plan->reference) {
        trial_play(target, plan->level, &no_variation, plan->reference, 0, plan->reference_log);
        target_reset(target);
    }
    const exploration *self = explore(target, plan);
    const differential_run *found = &self->found;
    text reply = {0};
    WIRE_PUT(&reply, found->diverged);
    wire_put_inputs(&reply, found->diverged ? &self->explorer.stepper.route : &(inputs){0});
    wire_put_strings(&reply, &self->untracked.names);
    for (size_t i = 0; i < found->suspects.count; i++)
        wire_put_inputs(&reply, &found->suspects.items[i]);
    worker_reply(&reply);
}

static void note_divergence(differential_run *out, const inputs *route) {
    out->diverged = true;
    inputs_copy(&out->divergence, route);
}

/* A death after a reset is a divergence, unless the game dies from a cold start too. */
static bool explore_plainly(level_context *level, const exploration *plan, text *reply,
                            differential_run *out, struct result *result) {
    if (level->launch.warm) {
        worker_report report;
        trial_work(level, &(variation){.after_reset = true}, plain_job, plan, &report, result);
        bool done = report.end == WORKER_DONE;
        if (done) text_add(reply, report.reply.items, report.reply.count);
        if (!done) note_divergence(out, &report.inputs);
        worker_report_free(&report);
        if (done) return true;
    }
    return level_work(level, START_COLD, plain_job, plan, reply, result);
}

static void explore_varied(level_context *level, exploration *plan, differential_run *out,
                           struct result *result) {
    worker_report report;
    trial_work(level, &plan->varied, varied_job, plan, &report, result);
    if (report.end == WORKER_DONE) {
        wire in = wire_open(&report.reply);
        WIRE_GET(&in, out->diverged);
        wire_get_inputs(&in, &out->divergence);
        wire_get_strings(&in, &out->untracked);
        while (in.left && !in.cut_short) {
            LIST_PUSH(&out->suspects, (inputs){0});
            wire_get_inputs(&in, &LIST_LAST(&out->suspects));
        }
    } else if (report.end == WORKER_REFUSED && plan->varied.conditions.hold_all) {
        out->hold_all_refusal = string_copy(report.cause);
        plan->varied.conditions.hold_all = false;
        explore_varied(level, plan, out, result);
    } else {
        note_divergence(out, &report.inputs);
    }
    worker_report_free(&report);
}

bool differential_explore(level_context *level, uint64_t ticks, uint64_t round,
                          differential_run *out, struct result *result) {
    exploration plan = {.level = level, .ticks = ticks, .round = round};
    *out = (differential_run){0};
    text reply = {0};
    if (!explore_plainly(level, &plan, &reply, out, result)) return false;
    wire in = wire_open(&reply);
    WIRE_GET(&in, out->ticks);
    WIRE_GET(&in, out->cells);
    wire_get_inputs(&in, &out->deepest);
    WIRE_GET(&in, out->keys.tested);
    WIRE_GET(&in, out->keys.broken);
    for (int way = 0; way < 2; way++) wire_get_inputs(&in, &out->keys.ways[way]);
    wire_get_inputs(&in, &out->keys.future);

    const game_traits *traits = &level->game->traits;
    plan.expected = &in;
    plan.varied =
        (variation){.conditions = {.moved = true, .junk = true, .hold_all = traits->can_hold_all},
                    .drawn = traits->has_draw || level->launch.skipped};
    if (level->launch.warm) {
        plan.reference = best_route(level, out);
        plan.reference_log = view_log_new(plan.reference);
    }
    if (!out->diverged) explore_varied(level, &plan, out, result);
    if (plan.reference && !out->diverged) {
        view_log *after_reset = view_log_new(plan.reference);
        free(trial_run(level, &(variation){.after_reset = true}, plan.reference, after_reset,
                       result));
        if (!view_logs_equal(after_reset, plan.reference_log)) note_divergence(out, plan.reference);
        view_log_free(after_reset, plan.reference);
    }
    if (plan.reference) view_log_free(plan.reference_log, plan.reference);
    LIST_FREE(&reply);
    return true;
}

void differential_run_free(differential_run *run) {
    LIST_FREE(&run->deepest);
    for (int way = 0; way < 2; way++) LIST_FREE(&run->keys.ways[way]);
    LIST_FREE(&run->keys.future);
    LIST_FREE(&run->divergence);
    for (size_t i = 0; i < run->suspects.count; i++) LIST_FREE(&run->suspects.items[i]);
    LIST_FREE(&run->suspects);
    string_list_free(&run->untracked);
    free(run->hold_all_refusal);
}
