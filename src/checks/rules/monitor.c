#include "checks/rules/monitor.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "checks/rules/shortcut.h"
#include "checks/rules/stress.h"

enum {
    PIT_SECONDS = 2,   /* a fall out of the bounds that ends the run this soon may be a pit */
    MOST_QUOTED = 300, /* bytes of view.broken */
    MOST_TOPICS = 4,   /* of the game's own invariants */

    /* The stress tests, in sixths of the allowance. */
    SPEED_SIXTHS = 2,
    BOUNDS_SIXTHS = 1,
    FLIGHT_SIXTHS = 3 /* for each rule */
};

static const double distance_tolerance = 1e-6; /* relative, for a sum of floats */

static bool box_has_nan(const fh_box *box) {
    return isnan(box->x) || isnan(box->y) || isnan(box->w) || isnan(box->h);
}

/* Bounds, goal and resource may be infinite with good reason. */
static const char *non_finite_field(const fh_view *view, double *value) {
    const struct {
        const char *name;
        double value;
    } fields[] = {{"vx", view->vx},
                  {"vy", view->vy},
                  {"player.x", view->player.x},
                  {"player.y", view->player.y},
                  {"player.w", view->player.w},
                  {"player.h", view->player.h}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        *value = fields[i].value;
        if (!isfinite(*value)) return fields[i].name;
    }
    *value = NAN;
    if (isnan(view->resource)) return "resource";
    return box_has_nan(&view->bounds) ? "bounds" : box_has_nan(&view->goal) ? "goal" : NULL;
}

level_rules rules_of(const level_context *level) {
    return rulebook_for(&level->project->rules, &level->game->buttons, level->name);
}

/* By the stepper's last step. */
static bool rule_is_broken(rule which, const level_rules *wanted, const struct stepper *stepper) {
    const fh_view *view = stepper->view;
    double value;
    switch (which) {
    case RULE_NAN:
        return non_finite_field(view, &value) != NULL;
    case RULE_BROKEN:
        return view->broken != NULL;
    case RULE_BOUNDS:
        return overhang_of(view).length > 0;
    case RULE_AIR_TIME:
        return wanted->max_air_seconds > 0 &&
               stepper->now.air_ticks / stepper->tick_hz > wanted->max_air_seconds;
    case RULE_AIR_DISTANCE:
        return wanted->max_air_distance > 0 &&
               fabs(stepper->now.air_x) > wanted->max_air_distance * (1 + distance_tolerance);
    default:
        return view->status == FH_WON &&
               target_depth(stepper->target) / stepper->tick_hz < wanted->min_finish_seconds;
    }
}

/* A hash of the words of view.broken, less any numbers in them. 0 for any other rule. */
static uint64_t violation_topic(rule which, const fh_view *view) {
    uint64_t topic = 0;
    for (const char *c = which == RULE_BROKEN ? view->broken : ""; *c; c++)
        if (!isdigit((unsigned char)*c) && !strchr("-+. ", *c))
            topic = hash_add(topic, (unsigned char)*c);
    return topic;
}

typedef struct monitor {
    level_rules wanted;
    LIST(violation) violations;
    extremes seen;
    shortcut_watch shortcuts;
    bool watches_wins;
    bool broken[RULE_FINISH_TIME];
} monitor;

static void open_monitor(coverage_run *run, void *work) {
    monitor *self = work;
    self->wanted = rules_of(run->level);
    self->watches_wins = run->level->saved;
}

static void keep(monitor *self, rule which, const struct stepper *stepper) {
    uint64_t topic = violation_topic(which, stepper->view);
    size_t topics = 0;
    self->broken[which] = true;
    for (size_t i = 0; i < self->violations.count; i++) {
        violation *old = &self->violations.items[i];
        topics += old->rule == which;
        if (old->rule != which || old->topic != topic) continue;
        if (target_depth(stepper->target) < inputs_ticks(&old->route))
            target_inputs(stepper->target, &old->route);
        return;
    }
    if (topics == MOST_TOPICS) return;
    violation added = {.rule = which, .topic = topic};
    target_inputs(stepper->target, &added.route);
    LIST_PUSH(&self->violations, added);
}

static double sum_of(const fh_box *box) {
    return (box->x + box->y) + (box->w + box->h);
}

/* True of nearly every view, and far cheaper than asking each rule. */
static bool is_plainly_sound(const fh_view *view) {
    double sum = (sum_of(&view->player) + sum_of(&view->bounds)) +
                 (sum_of(&view->goal) + (view->vx + view->vy + view->resource));
    return isfinite(sum) && !view->broken && overhang_of(view).length == 0;
}

/* It goes on marking tainted states while other observers make their reports. */
static void check_tick(coverage_run *run, void *work) {
    monitor *self = work;
    struct stepper *stepper = &run->explorer.stepper;
    pose *now = &stepper->now;
    if (now->tainted) return;
    bool keeping = run->stage != COVERAGE_REPORTING, doubtful = !is_plainly_sound(stepper->view);
    for (rule which = RULE_NAN; doubtful && which <= RULE_BOUNDS && !now->tainted; which++) {
        now->tainted = rule_is_broken(which, &self->wanted, stepper);
        if (now->tainted && keeping) keep(self, which, stepper);
    }
    if (self->watches_wins && !now->tainted) shortcut_watch_tick(&self->shortcuts, stepper);
    if (now->tainted || !keeping) return;
    self->seen.has_bounds |= stepper->view->bounds.w > 0 && stepper->view->bounds.h > 0;
    if (!now->air_ticks) return;
    /* A pause may not be known as one yet. */
    if (self->wanted.max_air_seconds > 0 && run->stage == COVERAGE_CALIBRATING) return;
    if (now->air_ticks > self->seen.air_ticks) self->seen.air_ticks = now->air_ticks;
    if (fabs(now->air_x) > self->seen.air_distance) self->seen.air_distance = fabs(now->air_x);
    for (rule which = RULE_AIR_TIME; which <= RULE_AIR_DISTANCE; which++)
        if (rule_is_broken(which, &self->wanted, stepper)) keep(self, which, stepper);
}

static void stress_the_rules(coverage_run *run, void *work) {
    monitor *self = work;
    struct explorer *explorer = &run->explorer;
    uint64_t sixth = run->allowance / 6;
    if (!run->summary.exhaustive) {
        stress(explorer, STRESS_SPEED, SPEED_SIXTHS * sixth, &self->broken[RULE_BOUNDS]);
        if (self->seen.has_bounds)
            stress(explorer, STRESS_BOUNDS, BOUNDS_SIXTHS * sixth, &self->broken[RULE_BOUNDS]);
    }
    /* A flight must be followed for longer than the rule allows. */
    uint32_t usual = explorer->longest_flight;
    explorer->longest_flight += stepper_ticks_in(&explorer->stepper, self->wanted.max_air_seconds);
    if (self->wanted.max_air_seconds > 0)
        stress(explorer, STRESS_AIR_TIME, FLIGHT_SIXTHS * sixth, &self->broken[RULE_AIR_TIME]);
    explorer->longest_flight = usual + explorer->stepper.longest_wait;
    if (self->wanted.max_air_distance > 0)
        stress(explorer, STRESS_AIR_DISTANCE, FLIGHT_SIXTHS * sixth,
               &self->broken[RULE_AIR_DISTANCE]);
    explorer->longest_flight = usual;
}

static void report_violations(coverage_run *run, void *work, text *findings) {
    monitor *self = work;
    struct stepper *stepper = &run->explorer.stepper;
    self->seen.pause_buttons = stepper->pause_buttons;
    if (findings) WIRE_PUT(findings, self->seen);
    shortcut_watch_report(&self->shortcuts, run, findings);
    self->watches_wins = false;
    for (size_t i = 0; i < self->violations.count; i++) {
        violation *one = &self->violations.items[i];
        uint64_t ticks = run->allowance, half = stepper_ticks_left(stepper) / 2;
        if (findings) {
            violation_shrink(run->level, one, stepper, ticks < half ? ticks : half);
            WIRE_PUT(findings, one->rule);
            WIRE_PUT(findings, one->topic);
            wire_put_inputs(findings, &one->route);
        }
        LIST_FREE(&one->route);
    }
    LIST_FREE(&self->violations);
}

const coverage_observer rule_monitor = {sizeof(monitor), open_monitor, check_tick, stress_the_rules,
                                        report_violations};

/* One attempt to make a violation happen again. */
typedef struct rerun {
    const level_context *level;
    const violation *found;
    level_rules wanted;
    bool reports_ground;
    struct stepper *stepper;
    position last;    /* that was finite */
    uint32_t takeoff; /* the tick that began the flight */
} rerun;

static bool happens_again(void *context, const fh_view *view) {
    rerun *self = context;
    position here = position_of_view(view);
    if (here.known) self->last = here;
    if (self->stepper->now.air_ticks == 1 && !self->stepper->now.still)
        self->takeoff = target_depth(self->stepper->target);
    rule which = self->found->rule;
    return rule_is_broken(which, &self->wanted, self->stepper) &&
           violation_topic(which, view) == self->found->topic;
}

void violation_shrink(const level_context *level, violation *found, struct stepper *stepper,
                      uint64_t ticks) {
    rerun same = {.found = found, .wanted = rules_of(level), .stepper = stepper};
    shrink_to_goal(stepper, (goal_predicate){happens_again, &same}, level->inputs, ticks,
                   &found->route);
}

static void explain_bounds(const rerun *self, const char *where, struct result *result) {
    static const char *const sides[2][2] = {{"left", "right"}, {"top", "bottom"}};
    struct stepper *stepper = self->stepper;
    const char *unit = self->level->project->unit;
    overhang out = overhang_of(stepper->view);
    bool second = out.greater != (out.vertical && stepper->y_up);
    double speed = fabsf(out.vertical ? stepper->now.dy : stepper->now.dx);
    result_judge(result, OUTCOME_FAIL, "bounds", "the player leaves view.bounds by the %s at %s",
                 sides[out.vertical][second], where);
    result_note(result, "the box is then %.3g %s outside, and moving %s %s a tick that way",
                out.length, unit, number_rounded(speed).digits, unit);
    if (!out.vertical || !second) return;
    uint32_t ticks = 1, most = stepper_ticks_in(stepper, PIT_SECONDS);
    while (ticks <= most &&
           target_step(stepper->target, stepper->options.masks[0])->status == FH_PLAYING)
        ticks++;
    if (ticks <= most)
        result_note(result,
                    "the run ends %s later; if this is a pit, make view.bounds hold the whole box "
                    "until then",
                    level_seconds(self->level, ticks).digits);
}

static void explain(const rerun *self, struct result *result) {
    const struct stepper *stepper = self->stepper;
    const fh_view *view = stepper->view;
    const char *unit = self->level->project->unit;
    char *where = result->at.known ? position_describe(result->at) : string_copy("the start");
    uint32_t tick = target_depth(stepper->target);
    rule which = self->found->rule;
    if (which == RULE_NAN) {
        double value;
        const char *field = non_finite_field(view, &value);
        result_judge(result, OUTCOME_FAIL, "nan", "view.%s becomes %s on tick %" PRIu32 ", at %s",
                     field, isnan(value) ? "NaN" : "infinite", tick, where);
    } else if (which == RULE_BROKEN) {
        size_t length = strcspn(view->broken, "\n");
        result_judge(result, OUTCOME_FAIL, "broken",
                     "the game says \"%.*s\" on tick %" PRIu32 ", at %s",
                     length < MOST_QUOTED ? (int)length : MOST_QUOTED, view->broken, tick, where);
    } else if (which == RULE_BOUNDS) {
        explain_bounds(self, where, result);
    } else if (which == RULE_FINISH_TIME) {
        result_judge(result, OUTCOME_FAIL, "too_fast",
                     "finished in %s, under the %s s of min_finish_seconds",
                     level_seconds(self->level, tick).digits,
                     number_exact(self->wanted.min_finish_seconds).digits);
    } else if (which == RULE_AIR_TIME) {
        result_judge(result, OUTCOME_FAIL, "air_time",
                     "the player is in the air for over %s s (max_air_seconds), by %s",
                     number_exact(self->wanted.max_air_seconds).digits, where);
    } else {
        result_judge(result, OUTCOME_FAIL, "air_distance",
                     "the player flies over %s %s (max_air_distance), to %s",
                     number_exact(self->wanted.max_air_distance).digits, unit, where);
    }
    free(where);
    if (which != RULE_AIR_TIME && which != RULE_AIR_DISTANCE) return;
    result_note(result, "that flight began on tick %" PRIu32 ", and has covered %s %s in %s",
                self->takeoff, number_rounded(fabs(stepper->now.air_x)).digits, unit,
                level_seconds(self->level, stepper->now.air_ticks).digits);
    if (!stepper->reports_ground)
        result_note(result,
                    "view.grounded is never set, so slopes, lifts and ladders count as air");
}

/* Replies with one result. */
static void confirm_job(struct target *target, const void *context) {
    struct stepper stepper;
    rerun self = *(const rerun *)context;
    self.stepper = &stepper;
    stepper_options options = level_search_options(self.level).stepper;
    options.goal = (goal_predicate){happens_again, &self};
    options.budget = UINT64_MAX;
    stepper_open(&stepper, target, &options);
    stepper.reports_ground = self.reports_ground;
    stepper.pause_buttons = self.found->pause_buttons;
    stepper_play(&stepper, &self.found->route);
    results said = {0};
    struct result *result = results_add(&said, "rules", NULL);
    result->at = self.last;
    if (stepper.halt == HALT_FOUND) {
        explain(&self, result);
    } else {
        result_judge(result, OUTCOME_UNKNOWN, "nondeterministic",
                     "a rule was broken in the search, but not again in a fresh process; the game "
                     "depends on something outside its state");
    }
    text reply = {0};
    wire_put_results(&reply, &said);
    worker_reply(&reply);
    results_free(&said);
    stepper_close(&stepper);
}

void violation_confirm(level_context *level, const violation *found, bool reports_ground,
                       struct result *result) {
    rerun asked = {level, found, rules_of(level), .reports_ground = reports_ground};
    text reply = {0};
    replay shown = {0};
    results said = {0};
    if (level_work(level, START_COLD, confirm_job, &asked, &reply, result) &&
        level_record(level, START_WARM, &found->route, &shown, result)) {
        wire in = wire_open(&reply);
        wire_get_results(&in, &said);
    }
    if (said.count) {
        const struct result *seen = said.items[0];
        result_judge(result, seen->outcome, seen->kind, "%s", seen->message);
        result->at = seen->at;
        string_list_append(&result->notes, &seen->notes);
    }
    results_free(&said);
    replay_free(&shown);
    LIST_FREE(&reply);
}
