/* Can the game be made to break its own rules? docs/rules.md lists them.
 *
 * The check's first result is its pass, and each finding is a result after that. A rule that holds
 * is folded into the pass, and the pass is dropped at the end if there are findings. */
#include "checks/coverage/coverage.h"
#include "checks/rules/finish.h"
#include "checks/rules/monitor.h"

static struct result *add_result(const level_context *level, results *out) {
    return results_add(out, rules_check.name, level->name);
}

/* Frees the result at `index`, and charges its ticks to `heir`. */
static void drop_result(results *out, size_t index, struct result *heir) {
    results dropped = {0};
    LIST_PUSH(&dropped, out->items[index]);
    heir->ticks += out->items[index]->ticks;
    for (out->count--; index < out->count; index++) out->items[index] = out->items[index + 1];
    results_free(&dropped);
}

static void fold_last(results *out, struct result *pass) {
    const string_list *lines = &LIST_LAST(out)->approximated;
    for (size_t i = 0; i < lines->count; i++) string_list_add(&pass->approximated, lines->items[i]);
    drop_result(out, out->count - 1, pass);
}

static void check_finishing(level_context *level, text *held, struct result *pass, results *out) {
    level_rules wanted = rules_of(level);
    if (!wanted.finish_without && !wanted.needs && !(wanted.min_finish_seconds > 0)) return;
    if (!level->finished) {
        result_note(
            pass,
            "no way to finish the level is known, so the rules on finishing it were not tried");
        /* That is one finding: reach's if it runs, and otherwise that of finish_without. */
        if (level->checks & CHECK_SET(CHECK_REACH)) return;
    }
    for (unsigned button = 0; button < level->game->buttons.count && !level->stopped_in; button++) {
        if (wanted.finish_without >> button & 1 &&
            finish_without_holds(level, button, held, add_result(level, out)))
            fold_last(out, pass);
        if (wanted.needs >> button & 1 && level->finished &&
            finish_needs_holds(level, button, held, add_result(level, out)))
            fold_last(out, pass);
    }
    if (wanted.min_finish_seconds > 0 && level->finished && !level->stopped_in &&
        finish_time_holds(level, held, add_result(level, out)))
        fold_last(out, pass);
}

static void describe_flights(const level_context *level, const extremes *seen, bool reports_ground,
                             text *held, struct result *pass) {
    level_rules wanted = rules_of(level);
    if (!(wanted.max_air_seconds > 0 || wanted.max_air_distance > 0)) return;
    if (wanted.max_air_seconds > 0)
        text_printf(held, "; the longest flight took %s",
                    level_seconds(level, seen->air_ticks).digits);
    if (wanted.max_air_distance > 0)
        text_printf(held, "; the farthest flight went %s %s",
                    number_rounded(seen->air_distance).digits, level->project->unit);
    result_approximate(pass,
                       "flights: the longest that hill climbing found, not the longest there is");
    if (!reports_ground)
        result_approximate(
            pass, "flights: view.grounded is never set, so a level glide counts as standing");
}

static void run(level_context *level, results *out) {
    size_t first = out->count;
    struct result *pass = add_result(level, out);
    coverage_report covered;
    if (!level_cover(level, CHECK_RULES, &covered, pass)) return;
    const coverage_summary *summary = &covered.summary;
    wire *in = &covered.findings;
    extremes seen;
    for (WIRE_GET(in, seen); in->left && !level->stopped_in;) {
        violation found = {0};
        WIRE_GET(in, found.rule);
        WIRE_GET(in, found.topic);
        wire_get_inputs(in, &found.route);
        violation_confirm(level, &found, summary->reports_ground, add_result(level, out));
        LIST_FREE(&found.route);
    }
    text held = {0};
    describe_flights(level, &seen, summary->reports_ground, &held, pass);
    check_finishing(level, &held, pass, out);

    if (out->count > first + 1) {
        drop_result(out, first, out->items[first + 1]);
    } else {
        char *extent = coverage_describe(summary);
        result_judge(pass, OUTCOME_PASS, "held", "held in %s%s", extent,
                     held.count ? held.items : "");
        coverage_conclude(level, &covered, summary->cut_short, pass);
        if (!seen.has_bounds)
            result_approximate(pass,
                               "bounds: view.bounds is never set, so the player may go anywhere");
        free(extent);
    }
    LIST_FREE(&held);
    string_list_free(&covered.approximated);
}

const check rules_check = {.name = "rules", .run = run, .observer = &rule_monitor};
