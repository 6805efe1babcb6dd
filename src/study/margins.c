/* Finding a route is quick and showing that there is none is slow. So the limit is first bracketed
 * with quick searches, each starting from the last route that won, and only the value that they
 * point to gets a whole search. If that finds a route after all, the bracket moves on from there.
 */
#include "study/margins.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "result/json.h"
#include "study/variant.h"

enum {
    QUICK_DIVISOR = 200,    /* of the budget, for a quick search */
    MOST_WHOLE_SEARCHES = 6 /* near the limit; later ones take a whole stride */
};

/* As shares of the parameter's own size. */
static const double strides[] = {0.1, 0.25, 0.5, 0.8, 1, 2, 4, 10}, precision = 0.01;

typedef struct margin {
    job *job;
    const struct session *base;
    const setting *param;
    fh_param_type type;
    double direction, scale;
    level_entry *levels; /* each with the route that last won it */
    double *holds;       /* for each level, the farthest move that it is known to survive */
    size_t suspect;      /* the level that failed last */
    results last;        /* of the last search that did not pass */
    uint64_t ticks;
} margin;

/* Rounded to a few digits, for the message. */
static double value_at(const margin *self, double move) {
    double value = self->param->value + self->direction * move;
    if (self->type == FH_PARAM_INT || self->type == FH_PARAM_BOOL) return round(value);
    double step = pow(10, floor(log10(self->scale * precision / 4)));
    char digits[32];
    snprintf(digits, sizeof digits, "%.12g", round(value / step) * step);
    return move == 0 ? value : strtod(digits, NULL) + 0;
}

static void keep_route(margin *self, level_entry *level, const struct result *finished) {
    replay *won = result_route(self->base, finished);
    if (!won) return;
    if (level->saved != self->base->levels.items[level - self->levels].saved) {
        replay_free(level->saved);
        free(level->saved);
    }
    level->saved = won;
}

static bool survives(margin *self, size_t level, double move, bool quickly) {
    if (move <= self->holds[level]) return true;
    settings change = {0};
    settings_put(&change, self->param->name, value_at(self, move));
    results seen = {0};
    self->ticks += variant_check(self->job, &change, &self->levels[level], CHECK_SET(CHECK_REACH),
                                 quickly ? QUICK_DIVISOR : 1, &seen);
    settings_free(&change);
    bool passed = !results_worst(&seen);
    if (passed) {
        self->holds[level] = move;
        keep_route(self, &self->levels[level], seen.items[0]);
    } else {
        self->suspect = level;
        results_free(&self->last);
        results_take(&self->last, &seen);
    }
    results_free(&seen);
    return passed;
}

static bool all_survive(margin *self, double move) {
    size_t count = self->base->levels.count;
    for (size_t i = 0, first = self->suspect; i < count; i++)
        if (!survives(self, (first + i) % count, move, true)) return false;
    return true;
}

static double least_hold(const margin *self) {
    double least = INFINITY;
    for (size_t i = 0; i < self->base->levels.count; i++) least = fmin(least, self->holds[i]);
    return least;
}

/* Returns the least move that a quick search fails at, given one. Every level holds just short of
 * it. */
static double narrow(margin *self, double bad) {
    for (;;) {
        size_t level = self->suspect;
        double good = self->holds[level], middle = (good + bad) / 2;
        double value = value_at(self, middle);
        bool is_between = value != value_at(self, good) && value != value_at(self, bad);
        if (bad - good > self->scale * precision && is_between) {
            if (!survives(self, level, middle, true)) bad = middle;
        } else if (all_survive(self, good)) {
            return bad;
        } else {
            bad = good;
        }
    }
}

/* The next move to try beyond `good`, or 0 if there is none. */
static double stride_after(const margin *self, double good) {
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        double move = strides[i] * self->scale, value = value_at(self, move);
        if (move > good && value != value_at(self, good) &&
            variant_allows(self->base, self->param->name, value))
            return move;
    }
    return 0;
}

/* The move at which a whole search did not pass, or 0. */
static double find_limit(margin *self) {
    double leap = 0;
    for (int searches = 1;;) {
        double good = least_hold(self), move = stride_after(self, good);
        if (move == 0) return 0;
        if (all_survive(self, move)) continue;
        /* Near its limit a level defeats every quick search, so each whole one goes farther out. */
        double bad = searches == MOST_WHOLE_SEARCHES ? move : fmin(narrow(self, move) + leap, move);
        if (!survives(self, self->suspect, bad, false)) return bad;
        leap = 2 * leap + self->scale * precision;
        searches += searches < MOST_WHOLE_SEARCHES;
    }
}

static void judge(const margin *self, double limit, struct result *result) {
    const char *name = self->param->name, *way = self->direction < 0 ? "down" : "up";
    double own = self->param->value, held = value_at(self, least_hold(self));
    text line = {0};
    const struct result *worst = limit != 0 ? results_worst(&self->last) : NULL;
    bool settled = worst && result_is_final(worst);
    if (held == own) {
        text_printf(&line, "%s %s go %s from %s", name, settled ? "cannot" : "is not known to", way,
                    number_exact(own).digits);
    } else {
        text_printf(&line, "%s holds from %s %s to %s", name, number_exact(own).digits, way,
                    number_exact(held).digits);
        if (own != 0) text_printf(&line, " (%+.0f%%)", 100 * (held - own) / fabs(own));
    }
    result_detail(result, "param", json_of_text(name));
    result_detail(result, "direction", json_string(way));
    result_detail(result, "value", json_of_number(own));
    result_detail(result, "holds", json_of_number(held));
    if (!worst) {
        result_judge(result, OUTCOME_PASS, "unlimited", "%s, which is as far as was tried",
                     line.items);
    } else if (strcmp(worst->kind, KIND_TIME) == 0 || strcmp(worst->kind, KIND_INTERRUPTED) == 0) {
        result_judge(result, OUTCOME_UNKNOWN, worst->kind, "%s; beyond that: %s", line.items,
                     worst->message);
    } else {
        result_judge(result, settled ? OUTCOME_PASS : OUTCOME_UNKNOWN,
                     settled ? "limit" : "unsettled", "%s; at %s this level %s", line.items,
                     number_exact(value_at(self, limit)).digits,
                     settled ? "fails" : "is not settled");
        result_cite(result, worst);
        result_detail(result, "fails", json_of_number(value_at(self, limit)));
    }
    result_approximate(result,
                       "a level is taken to hold at every value between two at which it does");
    result->ticks = self->ticks;
    LIST_FREE(&line);
}

static void measure(job *wanted, double direction) {
    const struct session *base = wanted->session;
    const setting *param = wanted->context;
    size_t count = base->levels.count;
    margin self = {.job = wanted,
                   .base = base,
                   .param = param,
                   .type = variant_param_type(base, param->name),
                   .direction = direction,
                   .scale = param->value != 0 ? fabs(param->value) : 1,
                   .levels = memory_copy(base->levels.items, count * sizeof *self.levels),
                   .holds = memory_new(count, sizeof *self.holds)};
    double limit = find_limit(&self);
    judge(&self, limit, results_add(&wanted->results, wanted->study, NULL));
    results_free(&self.last);
    for (size_t i = 0; i < count; i++) {
        if (self.levels[i].saved == base->levels.items[i].saved) continue;
        replay_free(self.levels[i].saved);
        free(self.levels[i].saved);
    }
    free(self.levels);
    free(self.holds);
}

static void work_down(job *wanted) {
    measure(wanted, -1);
}

static void work_up(job *wanted) {
    measure(wanted, 1);
}

bool margins_add_jobs(const struct session *session, const string_list *chosen, job_list *jobs,
                      struct error *error) {
    for (size_t i = 0; i < chosen->count; i++) {
        const setting *param = settings_find(&session->settings, chosen->items[i]);
        if (!param) return game_info_refuse_param(&session->game, chosen->items[i], error);
        if (!isfinite(param->value))
            return FAIL(error, "%s is %s, which cannot be moved; give it a value with --set",
                        param->name, number_exact(param->value).digits);
    }
    for (size_t i = 0; i < session->settings.count; i++) {
        const setting *param = &session->settings.items[i];
        if ((chosen->count && string_list_find(chosen, param->name) < 0) || !isfinite(param->value))
            continue;
        bool is_bool = variant_param_type(session, param->name) == FH_PARAM_BOOL;
        job each = {.session = session, .label = param->name, .study = "margins", .context = param};
        each.work = work_down;
        if (!is_bool || param->value) jobs_push(jobs, each);
        each.work = work_up;
        if (!is_bool || !param->value) jobs_push(jobs, each);
    }
    return true;
}
