#include "checks/displays/finding.h"

#include <math.h>

#include "result/json.h"

static const char *const kinds[] = {NULL,         "differs",       "stall",      "smear", "arc",
                                    "unwinnable", "doubled-press", "lost-press", "speed", "draw",
                                    "broken",     "bounds",        "leak"};

/* A replay goes on this many seconds past its finding. */
static const double aftermath = 0.25;

static void finding_free(finding *found) {
    free(found->what);
    free(found->probe);
    LIST_FREE(&found->script);
}

void finding_offer(finding *kept, fault kind, char *what, const sample *at, const char *name,
                   const display_run *run) {
    if (kind <= kept->fault) {
        free(what);
        return;
    }
    finding_free(kept);
    *kept = (finding){kind, what, *at, string_copy(name), run->display, {0}};
    kept->display = display_run_whole(run, &kept->script).display;
}

/* A loop that is wrong on ordinary displays will be wrong in a stall too, so those come first. */
static int weight(const findings *all, size_t row) {
    int sort = (int)all->rows[row].found.fault, rank = display_rows[row].rank;
    return sort ? (rank ? 1000 : 0) + 10 * sort + rank : 0;
}

/* Of one sort, or with FAULT_NONE of any. */
static const finding *best_of(const findings *all, fault sort) {
    const finding *best = NULL;
    int most = 0;
    for (size_t row = 0; row < ROWS; row++) {
        if (weight(all, row) <= most || (sort && all->rows[row].found.fault != sort)) continue;
        most = weight(all, row);
        best = &all->rows[row].found;
    }
    return best;
}

const finding *findings_best(const findings *all) {
    return best_of(all, FAULT_NONE);
}

int findings_weight(const findings *all) {
    int most = 0;
    for (size_t row = 0; row < ROWS; row++)
        if (weight(all, row) > most) most = weight(all, row);
    return 2 * most + (all->leak.fault != FAULT_NONE);
}

static bool shows_again(const finding *found, const trace *cold) {
    /* That one compares two runs through `tick`, which have both had a cold start already. */
    if (found->fault == FAULT_DRAW) return true;
    if (found->fault == FAULT_BOUNDS || found->fault == FAULT_INVARIANT)
        return cold->violation.kind != VIOLATION_NONE;
    for (size_t i = 0; i < cold->samples.count; i++)
        if (cold->samples.items[i].time == found->at.time)
            return samples_agree(&cold->samples.items[i], &found->at);
    return false;
}

void finding_report(const finding *found, display_runner *runner, struct result *result) {
    trace cold;
    runner_record(runner, &(display_run){.display = found->display, .script = &found->script},
                  found->at.time + aftermath, result, &cold);
    bool confirmed = shows_again(found, &cold);
    LIST_FREE(&cold.samples);
    result_judge(result, confirmed ? OUTCOME_FAIL : OUTCOME_UNKNOWN,
                 confirmed ? kinds[found->fault] : "nondeterministic", "at %s, %s%s",
                 display_describe(&found->display).words, found->what,
                 confirmed ? "" : "; but the same inputs gave another run from a cold start");
    result_note(result, "inputs: %s", found->probe);
    result->at = position_of_observation(&found->at.view);
    result_detail(result, "display_hz", json_of_number(round(found->display.hz * 100) / 100));
    result_detail(result, "moment", json_of_figure(found->at.time));
}

static json_t *row_to_json(const row_record *row, const char *name, double tick_hz) {
    double rate = row->idle_ticks > 0 ? row->idle_ticks / row->idle_seconds : NAN;
    return json_pack("{ss so so so so so}", "display", name, "ticks_per_second",
                     json_of_figure(rate), "drift_per_frame", json_of_figure(row->drift),
                     "seconds_to_leave_bounds",
                     json_of_figure(row->found.fault == FAULT_BOUNDS ? row->found.at.time : NAN),
                     "bytes_per_tick", json_of_figure(row->allocated / (row->seconds * tick_hz)),
                     "found", json_of_text(kinds[row->found.fault]));
}

void findings_tabulate(const findings *all, const finding *told, double tick_hz,
                       struct result *result) {
    for (int sort = FAULT_BOUNDS; told && sort > FAULT_STALL; sort--) {
        const finding *other = sort == (int)told->fault ? NULL : best_of(all, (fault)sort);
        if (other)
            result_note(result, "also, at %s, %s", display_describe(&other->display).words,
                        other->what);
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < ROWS; i++)
        if (all->rows[i].seconds > 0)
            json_array_append_new(rows, row_to_json(&all->rows[i], display_rows[i].name, tick_hz));
    result_detail(result, "displays", rows);
}

static void own_copies(finding *found) {
    if (!found->fault) return;
    inputs borrowed = found->script;
    found->what = string_copy(found->what);
    found->probe = string_copy(found->probe);
    found->script = (inputs){0};
    inputs_copy(&found->script, &borrowed);
}

void findings_copy(findings *to, const findings *from) {
    findings_free(to);
    *to = *from;
    for (size_t row = 0; row < ROWS; row++) own_copies(&to->rows[row].found);
    own_copies(&to->leak);
}

void findings_free(findings *all) {
    for (size_t row = 0; row < ROWS; row++) finding_free(&all->rows[row].found);
    finding_free(&all->leak);
    *all = (findings){0};
}
