/* Is the game the same on every display? Its own `frame` and `draw` run on simulated displays, and
 * are held against what its `tick` makes of the same inputs. docs/displays.md has the method. */
#include "checks/check.h"
#include "checks/displays/envelope.h"
#include "checks/displays/soak.h"
#include "checks/displays/trial.h"
#include "result/json.h"

static const double rehearsal_seconds = 4;

static void rehearse(stage *on) {
    inputs script = {0};
    probe_fidget(on, UINT32_MAX, rehearsal_seconds, &script);
    stage_rehearse(on, &script);
    LIST_FREE(&script);
}

static void describe_coverage(const probe_list *probes, double soaked, struct result *result) {
    result_detail(result, "probes", json_integer((json_int_t)probes->count));
    result_detail(result, "soak_seconds", json_of_figure(soaked));
    if (soaked < SOAK_LEAST_SECONDS)
        result_note(result,
                    "the level ends too soon, even with no input, to tell whether the heap grows");
    result_approximate(result, "%zu probes from the level's start, judged by the view alone",
                       probes->count);
    result_approximate(
        result, "allowed: %.0f%% in speed, a frame in the timing of input, and the time of a stall",
        100 * SPEED_TOLERANCE);
}

static void judge(stage *on, const probe_list *probes, const findings *all, double soaked,
                  results *out) {
    struct result *result = on->result;
    const finding *best = findings_best(all);
    if (best) {
        finding_report(best, on, result);
    } else if (!all->leak.fault) {
        bool is_long = soaked >= 120;
        result_judge(result, OUTCOME_PASS, "same",
                     "the same on %zu displays, in %zu probes and a soak of %.0f %s",
                     findings_displays(all), probes->count, is_long ? soaked / 60 : soaked,
                     is_long ? "min" : "s");
    }
    if (all->leak.fault)
        finding_report(&all->leak, on,
                       best ? results_add(out, result->check, result->level) : result);
    findings_tabulate(all, best, on->tick_hz, result);
    describe_coverage(probes, soaked, result);
}

static void run(level_context *level, results *out) {
    stage on = {.level = level,
                .result = results_add(out, "displays", level->name),
                .tick_hz = level->game->traits.tick_hz};
    probe_list probes = {0};
    rehearse(&on);
    probes_make(&on, &probes);
    findings all = {0};
    double soaked = soak_run(&on, trials_run(&on, &probes, &all), &all);
    if (!on.stopped) judge(&on, &probes, &all, soaked, out);
    findings_free(&all);
    probes_free(&probes);
}

static const char *obstacle(const level_context *level) {
    return level->game->traits.has_frame ? NULL : "the game has no `frame` entry to drive";
}

const check displays_check = {.name = "displays", .run = run, .obstacle = obstacle};
