#include "checks/rules/breach.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "search/route/shorten.h"
#include "search/route/shrink.h"
#include "target/overhang.h"

enum { AFTERMATH_SECONDS = 2, SHRINK_TRIES = 2000 };

static bool box_has_nan(const fh_box *box) {
    return isnan(box->x) || isnan(box->y) || isnan(box->w) || isnan(box->h);
}

/* Bounds, goal and resource may be infinite with good reason. */
static const char *field_gone_wrong(const fh_view *view, double *value) {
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

bool rule_is_broken(rule which, const level_rules *wanted, const struct stepper *stepper) {
    const fh_view *view = stepper->view;
    double value;
    switch (which) {
    case RULE_NAN:
        return field_gone_wrong(view, &value) != NULL;
    case RULE_BROKEN:
        return view->broken != NULL;
    case RULE_BOUNDS:
        return overhang_of(view).length > 0;
    case RULE_AIR_TIME:
        return wanted->max_air_seconds > 0 &&
               stepper->now.air_ticks / stepper->tick_hz > wanted->max_air_seconds;
    case RULE_AIR_DISTANCE:
        return wanted->max_air_distance > 0 &&
               fabs(stepper->now.air_x) > wanted->max_air_distance * (1 + 1e-6);
    default:
        return view->status == FH_WON &&
               target_depth(stepper->target) / stepper->tick_hz < wanted->min_finish_seconds;
    }
}

uint64_t breach_topic(rule which, const fh_view *view) {
    uint64_t topic = 0;
    for (const char *c = which == RULE_BROKEN ? view->broken : ""; *c; c++)
        if (!isdigit((unsigned char)*c) && !strchr("-+. ", *c))
            topic = hash_add(topic, (unsigned char)*c);
    return topic;
}

typedef struct pursuit {
    const breach *found;
    const level_rules *wanted;
    struct stepper *stepper;
} pursuit;

static bool happens_again(void *context, const fh_view *view) {
    const pursuit *self = context;
    rule which = self->found->rule;
    return rule_is_broken(which, self->wanted, self->stepper) &&
           breach_topic(which, view) == self->found->topic;
}

static bool still_breaks_it(void *context, inputs *trial) {
    struct stepper *stepper = ((pursuit *)context)->stepper;
    stepper_restore(stepper, &stepper->start);
    stepper_play(stepper, trial);
    if (stepper->halt != HALT_FOUND) return false;
    stepper->halt = HALT_NONE;
    inputs_copy(trial, &stepper->route);
    return true;
}

void breach_shorten(breach *found, const level_rules *wanted, struct stepper *stepper,
                    const input_set *allowed, uint64_t ticks) {
    pursuit same = {found, wanted, stepper};
    goal_predicate own = stepper->options.goal;
    stepper->options.goal = (goal_predicate){happens_again, &same};
    stepper_extend(stepper, ticks / 2);
    shorten(stepper, stepper->options.goal, SHORTEN_ALL, &found->route);
    stepper_extend(stepper, ticks / 2);
    shrink_by_edits(&found->route, allowed, still_breaks_it, &same, SHRINK_TRIES);
    stepper->options.goal = own;
    stepper_extend(stepper, UINT64_MAX);
}

/* What a fresh process is to play, and what it saw. */
typedef struct retrial {
    const level_context *level;
    pursuit same;
    bool reports_ground;
} retrial;

static void say_bounds(const level_context *level, struct stepper *stepper, const char *where,
                       struct result *result) {
    static const char *const sides[2][2] = {{"left", "right"}, {"top", "bottom"}};
    const char *unit = level->project->unit;
    overhang out = overhang_of(stepper->view);
    bool second = out.greater != (out.vertical && stepper->y_up);
    double speed = fabsf(out.vertical ? stepper->now.dy : stepper->now.dx);
    result_judge(result, OUTCOME_FAIL, "bounds", "the player leaves view.bounds by the %s at %s",
                 sides[out.vertical][second], where);
    result_note(result, "the box is then %.3g %s outside, and moving %s %s a tick that way",
                out.length, unit, number_rounded(speed).digits, unit);
    if (!out.vertical || !second) return;
    uint32_t ticks = 1, most = stepper_ticks_in(stepper, AFTERMATH_SECONDS);
    while (ticks <= most &&
           target_step(stepper->target, stepper->options.masks[0])->status == FH_PLAYING)
        ticks++;
    if (ticks <= most)
        result_note(result,
                    "the run ends %s later; if this is a pit, make view.bounds hold the whole box "
                    "until then",
                    level_seconds(level, ticks).digits);
}

static void say_flight(const retrial *asked, const struct stepper *stepper, const char *where,
                       struct result *result) {
    const char *unit = asked->level->project->unit;
    const level_rules *wanted = asked->same.wanted;
    if (asked->same.found->rule == RULE_AIR_TIME) {
        result_judge(result, OUTCOME_FAIL, "air_time",
                     "the player is in the air for over %s s (max_air_seconds), by %s",
                     number_exact(wanted->max_air_seconds).digits, where);
    } else {
        result_judge(result, OUTCOME_FAIL, "air_distance",
                     "the player flies over %s %s (max_air_distance), to %s",
                     number_exact(wanted->max_air_distance).digits, unit, where);
    }
    result_note(result, "that flight began on tick %" PRIu32 ", and has covered %s %s in %s",
                target_depth(stepper->target) - stepper->now.air_ticks + 1,
                number_rounded(fabs(stepper->now.air_x)).digits, unit,
                level_seconds(asked->level, stepper->now.air_ticks).digits);
    if (!stepper->reports_ground)
        result_note(result,
                    "view.grounded is never set, so slopes, lifts and ladders count as air");
}

static void say(const retrial *asked, struct stepper *stepper, struct result *result) {
    char *where = result->at.known ? position_describe(result->at) : string_copy("the start");
    uint32_t tick = target_depth(stepper->target);
    rule which = asked->same.found->rule;
    if (which == RULE_NAN) {
        double value;
        const char *field = field_gone_wrong(stepper->view, &value);
        result_judge(result, OUTCOME_FAIL, "nan", "view.%s becomes %s on tick %" PRIu32 ", at %s",
                     field, isnan(value) ? "NaN" : "infinite", tick, where);
    } else if (which == RULE_BROKEN) {
        const char *words = stepper->view->broken;
        size_t length = strcspn(words, "\n");
        result_judge(result, OUTCOME_FAIL, "broken",
                     "the game says \"%.*s\" on tick %" PRIu32 ", at %s",
                     length < 300 ? (int)length : 300, words, tick, where);
    } else if (which == RULE_BOUNDS) {
        say_bounds(asked->level, stepper, where, result);
    } else if (which == RULE_FINISH_TIME) {
        result_judge(result, OUTCOME_FAIL, "too_fast",
                     "finished in %s, under the %s s of min_finish_seconds",
                     level_seconds(asked->level, tick).digits,
                     number_exact(asked->same.wanted->min_finish_seconds).digits);
    } else {
        say_flight(asked, stepper, where, result);
    }
    free(where);
}

typedef struct witness {
    pursuit same;
    position last; /* that was finite */
} witness;

static bool sees_it(void *context, const fh_view *view) {
    witness *self = context;
    position here = position_of_view(view);
    if (here.known) self->last = here;
    return happens_again(&self->same, view);
}

static void retrial_job(struct target *target, const void *context) {
    const retrial *asked = context;
    struct stepper stepper;
    witness seen = {.same = asked->same};
    seen.same.stepper = &stepper;
    stepper_options options = level_search_options(asked->level).stepper;
    options.goal = (goal_predicate){sees_it, &seen};
    options.budget = UINT64_MAX;
    stepper_open(&stepper, target, &options);
    stepper.reports_ground = asked->reports_ground;
    stepper_play(&stepper, &asked->same.found->route);
    results said = {0};
    struct result *result = results_add(&said, "rules", NULL);
    result->at = seen.last;
    if (stepper.halt == HALT_FOUND) {
        say(asked, &stepper, result);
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

void breach_confirm(level_context *level, const breach *found, const level_rules *wanted,
                    bool reports_ground, struct result *result) {
    retrial asked = {level, {found, wanted, NULL}, reports_ground};
    text reply = {0};
    replay shown = {0};
    results said = {0};
    if (level_work(level, START_COLD, retrial_job, &asked, &reply, result) &&
        level_record(level, START_COLD, &found->route, &shown, result)) {
        wire in = wire_open(&reply);
        wire_get_results(&in, &said);
    }
    if (said.count) {
        const struct result *seen = said.items[0];
        result_judge(result, seen->outcome, seen->kind, "%s", seen->message);
        result->at = seen->at;
        for (size_t i = 0; i < seen->notes.count; i++)
            string_list_add(&result->notes, seen->notes.items[i]);
    }
    results_free(&said);
    replay_free(&shown);
    LIST_FREE(&reply);
}
