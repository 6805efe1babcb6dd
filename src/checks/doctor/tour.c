#include "checks/doctor/tour.h"

#include "checks/doctor/leak.h"
#include "search/core/strategy.h"

enum { DRAW_PERIOD = 128, DRAW_BURST = 8, MOST_SUSPECTS = 12, SUSPECT_EVERY = 4 };

typedef LIST(uint32_t) fingerprints;

typedef struct guide {
    const level_context *level;
    uint64_t ticks, round;
    variation varied;
    const text *expected; /* the first tour's fingerprints; NULL on that tour */

    struct target *target;
    fingerprints seen;
    uint64_t route_ticks;
    bool draw_changes;
    key_watch keys;
    leak_watch leaks;
    tour found;
} guide;

static bool sees_something_else(guide *self, const fh_view *view) {
    sight now = sight_of(view);
    uint32_t print = (uint32_t)hash_bytes(&now, sizeof now);
    size_t at = self->seen.count * sizeof print;
    LIST_PUSH(&self->seen, print);
    return self->expected && (at >= self->expected->count ||
                              memcmp(self->expected->items + at, &print, sizeof print) != 0);
}

static void note_suspect(guide *self) {
    if (self->found.suspects.count == MOST_SUSPECTS ||
        !leak_watch_look(&self->leaks, self->target, &self->found.outside))
        return;
    LIST_PUSH(&self->found.suspects, (inputs){0});
    target_inputs(self->target, &LIST_LAST(&self->found.suspects));
}

/* Drawing is slow, so after the known route it comes in bursts, until it is seen to change memory.
 */
static void draw_now_and_then(guide *self, size_t tick) {
    if (self->draw_changes || tick % DRAW_PERIOD) {
        if (self->draw_changes || tick < self->route_ticks || tick % DRAW_PERIOD < DRAW_BURST)
            target_draw(self->target, NULL);
        return;
    }
    state_changes before = {0}, after = {0}, between = {0};
    target_changes(self->target, &before);
    target_draw(self->target, NULL);
    target_changes(self->target, &after);
    state_changes_between(&before, &after, &between);
    self->draw_changes = between.count > 0;
    LIST_FREE(&before);
    LIST_FREE(&after);
    LIST_FREE(&between);
}

/* The stepper calls this after every tick, as its goal. */
static bool on_tick(void *context, const fh_view *view) {
    guide *self = context;
    size_t tick = self->seen.count;
    if (sees_something_else(self, view)) return self->found.parted = true;
    if (!self->expected && view->status == FH_PLAYING) key_watch_look(&self->keys, self->target);
    if (self->varied.conditions.hold_all && tick % SUSPECT_EVERY == 0) note_suspect(self);
    if (self->varied.drawn) draw_now_and_then(self, tick);
    return false;
}

static void explore(guide *self, struct explorer *explorer) {
    const inputs *route = &self->level->route;
    self->route_ticks = self->seen.count + inputs_ticks(route);
    bool going = explorer->stepper.view->status == FH_PLAYING;
    for (size_t i = 0; i < route->count; i++)
        for (uint32_t tick = 0; going && tick < route->items[i].ticks; tick++)
            going = explorer_step(explorer, route->items[i].held) != STEP_ENDED;
    explore_alone(explorer);
}

/* The longest way to the farthest cell. The longest way of all may only dawdle near the start. */
static void find_deepest(struct explorer *explorer, inputs *out) {
    const checkpoint *deepest = &explorer->stepper.start;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const elite *each = &explorer->archive.elites.items[i];
        if (each->cell == explorer->archive.farthest &&
            each->depth > snapshot_depth(deepest->state))
            deepest = &each->at;
    }
    explorer_restore(explorer, deepest);
    target_inputs(explorer->stepper.target, out);
}

static void send_tour(const guide *self) {
    const tour *found = &self->found;
    text reply = {0};
    WIRE_PUT(&reply, found->ticks);
    WIRE_PUT(&reply, found->cells);
    wire_put_inputs(&reply, &found->deepest);
    wire_put_key_findings(&reply, &found->keys);
    WIRE_PUT(&reply, found->parted);
    wire_put_inputs(&reply, &found->parting);
    wire_put_strings(&reply, &found->outside);
    WIRE_PUT(&reply, found->suspects.count);
    for (size_t i = 0; i < found->suspects.count; i++)
        wire_put_inputs(&reply, &found->suspects.items[i]);
    if (!self->expected)
        text_add(&reply, self->seen.items, self->seen.count * sizeof *self->seen.items);
    worker_reply(&reply);
}

/* Leaves `in` at the fingerprints. */
static void read_tour(wire *in, tour *out) {
    WIRE_GET(in, out->ticks);
    WIRE_GET(in, out->cells);
    wire_get_inputs(in, &out->deepest);
    wire_get_key_findings(in, &out->keys);
    WIRE_GET(in, out->parted);
    wire_get_inputs(in, &out->parting);
    wire_get_strings(in, &out->outside);
    size_t count;
    WIRE_GET(in, count);
    while (count--) {
        LIST_PUSH(&out->suspects, (inputs){0});
        wire_get_inputs(in, &LIST_LAST(&out->suspects));
    }
}

static void tour_job(struct target *target, const void *context) {
    static guide self; /* all of it ends with the worker */
    static struct explorer explorer;
    self = *(const guide *)context;
    self.target = target;
    target_set_probes(target, (target_probes){.fill_stack = true});
    stepper_options options = level_search_options(self.level).stepper;
    options.budget = self.ticks;
    options.seed += self.round << 32;
    options.goal = (goal_predicate){on_tick, &self};
    explorer_open(&explorer, target, &options);
    explore(&self, &explorer);
    self.found.ticks = target_ticks(target);
    self.found.cells = explorer.archive.cells.count;
    if (self.found.parted) inputs_copy(&self.found.parting, &explorer.stepper.route);
    if (!self.expected) {
        find_deepest(&explorer, &self.found.deepest);
        explorer_restore(&explorer, &explorer.stepper.start);
        const inputs *route = self.level->route.count ? &self.level->route : &self.found.deepest;
        key_watch_test(&self.keys, target, self.level->inputs, route, self.ticks / 2,
                       &self.found.keys);
    }
    send_tour(&self);
}

static void take_second_tour(level_context *level, guide plan, tour *out, struct result *result) {
    worker_report report;
    trial_run_job(level, plan.varied.conditions, tour_job, &plan, &report, result);
    if (report.end == WORKER_DONE) {
        tour second = {0};
        wire in = wire_open(&report.reply);
        read_tour(&in, &second);
        out->parted = second.parted;
        out->parting = second.parting;
        out->suspects = second.suspects;
        out->outside = second.outside;
    } else if (report.end == WORKER_REFUSED && plan.varied.conditions.hold_all) {
        out->not_held = string_copy(report.cause);
        plan.varied.conditions.hold_all = false;
        take_second_tour(level, plan, out, result);
    } else {
        out->parted = true;
        inputs_copy(&out->parting, &report.inputs);
    }
    worker_report_free(&report);
}

bool tour_take(level_context *level, uint64_t ticks, uint64_t round, tour *out,
               struct result *result) {
    guide plan = {.level = level, .ticks = ticks, .round = round};
    *out = (tour){0};
    text reply = {0};
    if (!level_work(level, START_COLD, tour_job, &plan, &reply, result)) return false;
    wire in = wire_open(&reply);
    read_tour(&in, out);

    const game_traits *traits = &level->game->traits;
    plan.expected = &(text){(char *)in.next, in.left, 0};
    plan.varied =
        (variation){.conditions = {.moved = true, .junk = true, .hold_all = traits->can_hold_all},
                    .drawn = traits->has_draw};
    take_second_tour(level, plan, out, result);
    LIST_FREE(&reply);
    return true;
}

void tour_free(tour *taken) {
    LIST_FREE(&taken->deepest);
    key_findings_free(&taken->keys);
    LIST_FREE(&taken->parting);
    input_lists_free(&taken->suspects);
    string_list_free(&taken->outside);
    free(taken->not_held);
}
