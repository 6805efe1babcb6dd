/* Can the game be made to break its own rules? docs/rules.md lists them. */
#include "checks/check.h"
#include "checks/coverage/coverage.h"
#include "checks/rules/finish.h"

typedef struct inquiry {
    level_context *level;
    level_rules wanted;
    const coverage_run *taken;
    results findings;
    struct result
        *summary; /* the pass, if there are no findings; it gathers the ticks of what held */
    text held;
} inquiry;

static struct result *new_finding(inquiry *self) {
    return results_add(&self->findings, rules_check.name, self->level->name);
}

/* The newest finding turned out to be none. */
static void withdraw(inquiry *self) {
    results last = {0};
    struct result *none = self->findings.items[--self->findings.count];
    self->summary->ticks += none->ticks;
    for (size_t i = 0; i < none->approximated.count; i++)
        string_list_add(&self->summary->approximated, none->approximated.items[i]);
    LIST_PUSH(&last, none);
    results_free(&last);
}

static void report_breaches(inquiry *self) {
    const rule_report *report = &self->taken->rules;
    for (size_t i = 0; i < report->breaches.count && !self->level->stopped_in; i++)
        breach_confirm(self->level, &report->breaches.items[i], &self->wanted,
                       self->taken->covered.reports_ground, new_finding(self));
}

static void check_finishing(inquiry *self) {
    level_context *level = self->level;
    const level_rules *wanted = &self->wanted;
    if (!wanted->finish_without && !wanted->needs && !(wanted->min_finish_seconds > 0)) return;
    /* That no way through is known is one finding, and it is that of `reach` if that runs. */
    if (!level->finished)
        result_note(
            self->summary,
            "no way to finish the level is known, so the rules on finishing it were not tried");
    if (!level->finished && level->checks & CHECK_SET(CHECK_REACH)) return;
    for (unsigned button = 0; button < level->game->buttons.count && !level->stopped_in; button++) {
        if (wanted->finish_without >> button & 1 &&
            !finish_check_without(level, button, &self->held, new_finding(self)))
            withdraw(self);
        if (wanted->needs >> button & 1 && level->finished &&
            !finish_check_needs(level, button, &self->held, new_finding(self)))
            withdraw(self);
    }
    if (wanted->min_finish_seconds > 0 && level->finished && !level->stopped_in &&
        !finish_check_time(level, wanted, &self->held, new_finding(self)))
        withdraw(self);
}

static void describe_flights(inquiry *self) {
    const extremes *seen = &self->taken->rules.seen;
    const level_rules *wanted = &self->wanted;
    if (wanted->max_air_seconds > 0)
        text_printf(&self->held, "; the longest flight took %s",
                    level_seconds(self->level, seen->air_ticks).digits);
    if (wanted->max_air_distance > 0)
        text_printf(&self->held, "; the farthest flight went %s %s",
                    number_rounded(seen->air_distance).digits, self->level->project->unit);
    if (!(wanted->max_air_seconds > 0 || wanted->max_air_distance > 0)) return;
    result_approximate(self->summary,
                       "flights: the longest that tuning found, not the longest there is");
    if (!self->taken->covered.reports_ground)
        result_approximate(
            self->summary,
            "flights: view.grounded is never set, so a level glide counts as standing");
}

static void pass(inquiry *self) {
    char *covered = coverage_describe(self->taken);
    result_judge(self->summary, OUTCOME_PASS, "held", "held in %s%s", covered,
                 self->held.count ? self->held.items : "");
    coverage_account(self->level, self->taken, self->summary);
    if (!self->taken->rules.seen.has_bounds)
        result_approximate(self->summary,
                           "bounds: view.bounds is never set, so the player may go anywhere");
    free(covered);
}

static void run(level_context *level, results *out) {
    results summary = {0};
    inquiry self = {.level = level,
                    .wanted =
                        rulebook_for(&level->project->rules, &level->game->buttons, level->name),
                    .summary = results_add(&summary, rules_check.name, level->name)};
    self.taken = coverage_take(level, self.summary);
    if (self.taken) {
        report_breaches(&self);
        describe_flights(&self);
        check_finishing(&self);
        if (!self.findings.count) pass(&self);
    }
    if (self.findings.count) self.findings.items[0]->ticks += self.summary->ticks;
    results_take(out, self.findings.count ? &self.findings : &summary);
    results_free(&self.findings);
    results_free(&summary);
    LIST_FREE(&self.held);
}

static void close_rules(level_context *level) {
    coverage_free(level->coverage_run);
}

const check rules_check = {.close = close_rules, .name = "rules", .run = run};
