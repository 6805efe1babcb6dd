#include "checks/rules/breach.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "checks/overhang.h"
#include "checks/shrink.h"
#include "search/shorten.h"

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

bool rule_is_broken(rule which, const level_rules *wanted, const walker *walk) {
    const fh_view *view = walk->view;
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
               walk->now.air_ticks / walk->tick_hz > wanted->max_air_seconds;
    case RULE_AIR_DISTANCE:
        return wanted->max_air_distance > 0 &&
               fabs(walk->now.air_x) > wanted->max_air_distance * (1 + 1e-6);
    default:
        return view->status == FH_WON &&
               host_depth(walk->host) / walk->tick_hz < wanted->min_finish_seconds;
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
    walker *walk;
} pursuit;

static bool happens_again(void *context, const fh_view *view) {
    const pursuit *self = context;
    rule which = self->found->rule;
    return rule_is_broken(which, self->wanted, self->walk) &&
           breach_topic(which, view) == self->found->topic;
}

static bool still_breaks_it(void *context, inputs *trial) {
    walker *walk = ((pursuit *)context)->walk;
    walker_return(walk, &walk->start);
    walker_play(walk, trial);
    if (walk->halt != HALT_FOUND) return false;
    walk->halt = HALT_NONE;
    inputs_copy(trial, &walk->route);
    return true;
}

void breach_shorten(breach *found, const level_rules *wanted, walker *walk,
                    const input_set *allowed, uint64_t ticks) {
    pursuit same = {found, wanted, walk};
    quest own = walk->options.quest;
    walk->options.quest = (quest){happens_again, &same};
    walker_extend(walk, ticks / 2);
    shorten(walk, walk->options.quest, SHORTEN_ALL, &found->route);
    walker_extend(walk, ticks / 2);
    shrink_by_edits(&found->route, allowed, still_breaks_it, &same, SHRINK_TRIES);
    walk->options.quest = own;
    walker_extend(walk, UINT64_MAX);
}

/* What a fresh process is to play, and what it saw. */
typedef struct retrial {
    const subject *level;
    pursuit same;
    bool reports_ground;
} retrial;

static void say_bounds(const subject *level, walker *walk, const char *where, result *made) {
    static const char *const sides[2][2] = {{"left", "right"}, {"top", "bottom"}};
    const char *unit = level->setup->project.unit;
    overhang out = overhang_of(walk->view);
    bool second = out.greater != (out.vertical && walk->y_up);
    double speed = fabsf(out.vertical ? walk->now.dy : walk->now.dx);
    result_judge(made, OUTCOME_FAIL, "bounds", "the player leaves view.bounds by the %s at %s",
                 sides[out.vertical][second], where);
    result_note(made, "the box is then %.3g %s outside, and moving %s %s a tick that way",
                out.length, unit, number_rounded(speed).digits, unit);
    if (!out.vertical || !second) return;
    uint32_t ticks = 1, most = walker_ticks_in(walk, AFTERMATH_SECONDS);
    while (ticks <= most && host_step(walk->host, walk->options.masks[0])->status == FH_PLAYING)
        ticks++;
    if (ticks <= most)
        result_note(made,
                    "the run ends %s later; if this is a pit, make view.bounds hold the whole box "
                    "until then",
                    subject_seconds(level, ticks).digits);
}

static void say_flight(const retrial *asked, const walker *walk, const char *where, result *made) {
    const char *unit = asked->level->setup->project.unit;
    const level_rules *wanted = asked->same.wanted;
    if (asked->same.found->rule == RULE_AIR_TIME) {
        result_judge(made, OUTCOME_FAIL, "air_time",
                     "the player is in the air for over %s s (max_air_seconds), by %s",
                     number_exact(wanted->max_air_seconds).digits, where);
    } else {
        result_judge(made, OUTCOME_FAIL, "air_distance",
                     "the player flies over %s %s (max_air_distance), to %s",
                     number_exact(wanted->max_air_distance).digits, unit, where);
    }
    result_note(made, "that flight began on tick %" PRIu32 ", and has covered %s %s in %s",
                host_depth(walk->host) - walk->now.air_ticks + 1,
                number_rounded(fabs(walk->now.air_x)).digits, unit,
                subject_seconds(asked->level, walk->now.air_ticks).digits);
    if (!walk->reports_ground)
        result_note(made, "view.grounded is never set, so slopes, lifts and ladders count as air");
}

static void say(const retrial *asked, walker *walk, result *made) {
    char *where = made->at.known ? position_describe(made->at) : string_copy("the start");
    uint32_t tick = host_depth(walk->host);
    rule which = asked->same.found->rule;
    if (which == RULE_NAN) {
        double value;
        const char *field = field_gone_wrong(walk->view, &value);
        result_judge(made, OUTCOME_FAIL, "nan", "view.%s becomes %s on tick %" PRIu32 ", at %s",
                     field, isnan(value) ? "NaN" : "infinite", tick, where);
    } else if (which == RULE_BROKEN) {
        const char *words = walk->view->broken;
        size_t length = strcspn(words, "\n");
        result_judge(made, OUTCOME_FAIL, "broken",
                     "the game says \"%.*s\" on tick %" PRIu32 ", at %s",
                     length < 300 ? (int)length : 300, words, tick, where);
    } else if (which == RULE_BOUNDS) {
        say_bounds(asked->level, walk, where, made);
    } else if (which == RULE_FINISH_TIME) {
        result_judge(made, OUTCOME_FAIL, "too_fast",
                     "finished in %s, under the %s s of min_finish_seconds",
                     subject_seconds(asked->level, tick).digits,
                     number_exact(asked->same.wanted->min_finish_seconds).digits);
    } else {
        say_flight(asked, walk, where, made);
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

static void retrial_job(host *running, const void *context) {
    const retrial *asked = context;
    walker walk;
    witness seen = {.same = asked->same};
    seen.same.walk = &walk;
    walk_options options = subject_search_options(asked->level).walk;
    options.quest = (quest){sees_it, &seen};
    options.budget = UINT64_MAX;
    walker_open(&walk, running, &options);
    walk.reports_ground = asked->reports_ground;
    walker_play(&walk, &asked->same.found->route);
    results said = {0};
    result *made = results_add(&said, "rules", NULL);
    made->at = seen.last;
    if (walk.halt == HALT_FOUND) {
        say(asked, &walk, made);
    } else {
        result_judge(made, OUTCOME_UNKNOWN, "nondeterministic",
                     "a rule was broken in the search, but not again in a fresh process; the game "
                     "depends on something outside its state");
    }
    text reply = {0};
    wire_put_results(&reply, &said);
    worker_reply(&reply);
    results_free(&said);
    walker_close(&walk);
}

void breach_confirm(subject *level, const breach *found, const level_rules *wanted,
                    bool reports_ground, result *made) {
    retrial asked = {level, {found, wanted, NULL}, reports_ground};
    text reply = {0};
    replay shown = {0};
    results said = {0};
    if (subject_work(level, retrial_job, &asked, &reply, made) &&
        subject_record(level, &found->route, &shown, made)) {
        wire in = wire_open(&reply);
        wire_get_results(&in, &said);
    }
    if (said.count) {
        const result *seen = said.items[0];
        result_judge(made, seen->outcome, seen->kind, "%s", seen->message);
        made->at = seen->at;
        for (size_t i = 0; i < seen->notes.count; i++)
            string_list_add(&made->notes, seen->notes.items[i]);
    }
    results_free(&said);
    replay_free(&shown);
    LIST_FREE(&reply);
}
