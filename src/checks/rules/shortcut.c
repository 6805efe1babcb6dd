#include "checks/rules/shortcut.h"

#include <inttypes.h>

#include "checks/rules/bypass.h"
#include "result/json.h"

/* Parts of the saved route's time. A win in the first is a shortcut. Better play alone can save
 * half, so a win in the second must also go a shorter way. One in the third may become either, once
 * it is shortened. */
static const double very_fast_part = 0.25, fast_part = 0.5, promising_part = 0.75;
static const double shorter_way_part = 2.0 / 3;

enum {
    GATE_DIVISOR = 8,   /* of the allowance, for trying the gates */
    SHRINK_ROUTES = 200 /* shrinking takes at most this many times the win's ticks */
};

static uint32_t bit_of(shortcut_watch *self, uint64_t mode) {
    if (!self->modes.count || self->modes.items[self->last_mode] != mode) {
        size_t i = 0;
        while (i < self->modes.count && self->modes.items[i] != mode) i++;
        if (i == SHORTCUT_MODES) return 0;
        if (i == self->modes.count) LIST_PUSH(&self->modes, mode);
        self->last_mode = i;
    }
    return 1u << self->last_mode;
}

/* With no room, the win that has seen the most modes gives way. */
static shortcut_win *win_for(shortcut_watch *self, uint32_t modes_seen) {
    shortcut_win *richest = NULL;
    for (size_t i = 0; i < self->wins.count; i++) {
        shortcut_win *one = &self->wins.items[i];
        if (one->modes_seen == modes_seen) return one;
        if (!richest ||
            __builtin_popcount(one->modes_seen) > __builtin_popcount(richest->modes_seen))
            richest = one;
    }
    if (self->wins.count < SHORTCUT_WINS) {
        LIST_PUSH(&self->wins, (shortcut_win){modes_seen, UINT64_MAX, {0}});
        return &LIST_LAST(&self->wins);
    }
    if (__builtin_popcount(richest->modes_seen) <= __builtin_popcount(modes_seen)) return NULL;
    richest->modes_seen = modes_seen;
    richest->ticks = UINT64_MAX;
    return richest;
}

void shortcut_watch_tick(shortcut_watch *self, struct stepper *stepper) {
    stepper->now.modes_seen |= bit_of(self, stepper->view->mode);
    if (stepper->view->status != FH_WON) return;
    shortcut_win *kept = win_for(self, stepper->now.modes_seen);
    if (!kept || kept->ticks <= target_depth(stepper->target)) return;
    kept->ticks = target_depth(stepper->target);
    target_inputs(stepper->target, &kept->route);
}

/* The saved route's last stage that a win does without, or NULL. */
static const stage *skipped_by(const shortcut_watch *self, const shortcut_win *win,
                               const saved_run *seen) {
    for (size_t at = seen->stages.count; seen->stages.items && at--;) {
        const stage *one = &seen->stages.items[at];
        bool covered = false;
        for (size_t i = 0; i < self->modes.count; i++)
            covered |= win->modes_seen >> i & 1 && mode_covers(self->modes.items[i], one->mode);
        if (!covered) return one;
    }
    return NULL;
}

typedef struct shortcut_goal {
    struct stepper *stepper;
    const stage *skipped; /* or NULL */
} shortcut_goal;

static bool wins_without(void *context, const fh_view *view) {
    const shortcut_goal *self = context;
    pose *now = &self->stepper->now;
    now->modes_seen |= self->skipped && mode_covers(view->mode, self->skipped->mode);
    return view->status == FH_WON && !now->modes_seen;
}

/* False if the route does go through that stage, as it may where there were more modes than bits.
 */
static bool shrink_win(coverage_run *run, const stage *skipped, inputs *route) {
    struct stepper *stepper = &run->explorer.stepper;
    shortcut_goal wanted = {stepper, skipped};
    goal_predicate own = stepper->options.goal, goal = {wins_without, &wanted};
    stepper->options.goal = goal;
    if (stepper_restore(stepper, &stepper->start)) stepper_play(stepper, route);
    stepper->options.goal = own;
    if (stepper->halt != HALT_FOUND) return false;
    stepper->halt = HALT_NONE;
    uint64_t ticks = SHRINK_ROUTES * inputs_ticks(route), half = stepper_ticks_left(stepper) / 2;
    if (ticks > run->allowance / 2) ticks = run->allowance / 2;
    shrink_to_goal(stepper, goal, run->level->inputs, ticks < half ? ticks : half, route);
    return true;
}

static bool is_fast(const level_context *level, uint64_t ticks, double part) {
    return (double)ticks <= part * (double)replay_ticks(level->saved);
}

static bool saves_enough(coverage_run *run, const saved_run *seen, const inputs *route) {
    if (is_fast(run->level, inputs_ticks(route), very_fast_part)) return true;
    if (!seen->wins || !is_fast(run->level, inputs_ticks(route), fast_part)) return false;
    struct stepper *stepper = &run->explorer.stepper;
    pedometer way = {stepper->start.pose, 0};
    bool playing = stepper_restore(stepper, &stepper->start);
    for (input_cursor at = inputs_begin(route); playing && inputs_next(&at);) {
        playing = stepper_step(stepper, at.held);
        pedometer_step(&way, stepper);
    }
    return !stepper->halt && way.strides < shorter_way_part * seen->way.strides;
}

static shortcut find_shortcut(shortcut_watch *self, coverage_run *run) {
    const level_context *level = run->level;
    rng untouched = run->explorer.stepper.random; /* for the observers that report later */
    saved_run seen = saved_run_play(&run->explorer, level->saved);
    bypass_detours(&run->explorer, &seen, 1 - promising_part);
    bool skips = false;
    for (size_t i = 0; i < self->wins.count; i++)
        skips |= skipped_by(self, &self->wins.items[i], &seen) != NULL;
    if (!skips && !run->summary.exhaustive)
        bypass_gates(&run->explorer, &seen, run->allowance / GATE_DIVISOR);

    /* The fastest win that skips a stage, or else the fastest of all. */
    const shortcut_win *best = NULL;
    const stage *skipped = NULL;
    for (size_t i = 0; i < self->wins.count; i++) {
        const shortcut_win *win = &self->wins.items[i];
        const stage *its = skipped_by(self, win, &seen);
        if (best && (!its != !skipped ? !its : win->ticks >= best->ticks)) continue;
        best = win;
        skipped = its;
    }
    shortcut found = {0};
    if (skipped) found = (shortcut){{0}, true, skipped->mode, skipped->entered};
    if (best && (skipped || is_fast(level, best->ticks, promising_part))) {
        inputs_copy(&found.route, &best->route);
        if (!shrink_win(run, skipped, &found.route)) found.skips = false;
        if (!found.skips && !saves_enough(run, &seen, &found.route)) found.route.count = 0;
    }
    saved_run_free(&seen);
    run->explorer.stepper.random = untouched;
    return found;
}

void shortcut_watch_report(shortcut_watch *self, coverage_run *run, text *findings) {
    const replay *saved = run->level->saved;
    /* Another seed may be another level. */
    bool comparable = saved && saved->end == REPLAY_WON && saved->seed == run->level->launch.seed;
    shortcut found =
        findings && comparable && self->wins.count ? find_shortcut(self, run) : (shortcut){0};
    if (findings) {
        wire_put_inputs(findings, &found.route);
        WIRE_PUT(findings, found.skips);
        WIRE_PUT(findings, found.mode);
        WIRE_PUT(findings, found.mode_at);
    }
    LIST_FREE(&found.route);
    for (size_t i = 0; i < self->wins.count; i++) LIST_FREE(&self->wins.items[i].route);
    LIST_FREE(&self->wins);
    LIST_FREE(&self->modes);
}

void wire_get_shortcut(wire *in, shortcut *out) {
    *out = (shortcut){0};
    wire_get_inputs(in, &out->route);
    WIRE_GET(in, out->skips);
    WIRE_GET(in, out->mode);
    WIRE_GET(in, out->mode_at);
}

bool shortcut_confirm(level_context *level, const shortcut *found, struct result *result) {
    replay shown = {0};
    bool lived = level_record(level, START_COLD, &found->route, &shown, result);
    bool won = lived && shown.end == REPLAY_WON;
    uint64_t ticks = replay_ticks(&shown), usual = replay_ticks(level->saved);
    replay_free(&shown);
    if (!won) return !lived;
    char *where = position_describe(found->mode_at);
    char *skip = NULL;
    if (found->skips) /* an adapter's list or string is a hash by now, which would tell nothing */
        skip = found->mode > UINT32_MAX
                   ? string_copy(" without entering one of the route's modes")
                   : string_format(" without entering mode %" PRIu64, found->mode);
    result_judge(result, OUTCOME_PASS, KIND_SHORTCUT,
                 "a shortcut: finished in %s%s, where the saved route takes %s",
                 level_seconds(level, ticks).digits, skip ? skip : "",
                 level_seconds(level, usual).digits);
    if (skip) result_note(result, "the saved route enters that mode at %s", where);
    result_note(result, "if this shortcut is meant, copy its replay over the saved route");
    if (skip) result->at = found->mode_at;
    result_detail(result, "shortcut",
                  json_pack("{sI sI so*}", "ticks", (json_int_t)ticks, "saved_ticks",
                            (json_int_t)usual, "skipped_mode",
                            skip ? json_of_seed(found->mode) : NULL));
    free(skip);
    free(where);
    return true;
}
