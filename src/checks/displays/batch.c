#include "checks/displays/batch.h"

#include <math.h>

enum { NOISE_SEEDS = 1000000 };

/* In seconds. */
static const double blip_margin = 0.035;   /* of a stall, before and after the blip inside it */
static const double settle_seconds = 0.05; /* from a probe's last change of a button to a stall */
static const double stall_step = 0.1, stall_step_growth = 0.03; /* from one stall to the next */
static const double after_stall = 1;         /* that a run goes on for, at least */
static const double slow_after_stall = 1.25; /* and at most, where ticks are slow */

static replay_display *add_run(batch *to, size_t row) {
    display_run *run = &to->runs[to->count];
    *run = (display_run){.display = display_rows[row].display,
                         .script = &to->input->script,
                         .lead = to->input->lead};
    if (run->display.noise_ms != 0) run->display.seed = rng_below(&to->random, NOISE_SEEDS);
    to->rows[to->count++] = row;
    return &run->display;
}

static double to_milliseconds(double seconds) {
    return round(seconds * 1000);
}

void batch_plan(const display_runner *runner, const probe *input, size_t turn, batch *out) {
    double tick_hz = runner->tick_hz;
    size_t stride = runner_stride(runner);
    *out = (batch){.input = input, .random = {input->seed}};
    if (input->kind == PROBE_BLIP) {
        replay_display *display = add_run(out, ROW_STALLS);
        display->at = fmax(0, to_milliseconds(input->begin / tick_hz - blip_margin) / 1000);
        display->stall_ms =
            to_milliseconds(input->script.items[1].ticks / tick_hz + 2 * blip_margin);
        display->stall_ms += tick_hz < 30 ? to_milliseconds(1 / tick_hz) : 0;
        return;
    }
    /* Where ticks are slow, the route has one display at a time: counterpart.c plays it on more. */
    if (input->suspect) stride = 1;
    if (stride > 1 && (input->kind == PROBE_ROUTE || input->kind == PROBE_MOVES)) {
        add_run(out, input->kind == PROBE_ROUTE || turn % stride == 0 ? ROW_30 : ROW_120);
        return;
    }
    bool is_simple = input->kind < PROBE_BLIP;
    for (size_t row = 0; row < ROW_STALLS; row++) {
        bool usual = row == ROW_STEADY || (row == ROW_144 && input->kind != PROBE_SEQUENCE);
        bool in_turn = input->kind == PROBE_IDLE || (row + turn) % stride == 0;
        if (input->lead.script) usual = row == ROW_144 || row == ROW_360;
        usual |= is_simple || input->kind == PROBE_AIR;
        if (row == ROW_30 || row == ROW_120 || (usual && in_turn)) add_run(out, row);
    }

    /* Stalls come after the last change of a button, whose timing they would blur. They follow one
     * another closely enough that each moment of a fall or a run is inside one. */
    double end = (double)inputs_ticks(&input->script) / tick_hz;
    double first = end - LIST_LAST(&input->script).ticks / tick_hz + settle_seconds + 1 / tick_hz;
    for (int i = 0; is_simple && i < MOST_STALLS; i++) {
        double at = to_milliseconds(first + stall_step * i + stall_step_growth * i * i) / 1000;
        if (at + after_stall > end) break;
        if (input->kind != PROBE_IDLE && (i + turn) % stride) continue;
        size_t from = out->count;
        add_run(out, ROW_STALLS)->at = at;
        if (i == 2 || i == 5) add_run(out, ROW_BACK)->at = at;
        if (stride == 1) continue;
        inputs_add_slice(&out->cut[i], &input->script, 0,
                         runner_ticks(runner, at + slow_after_stall));
        while (from < out->count) out->runs[from++].script = &out->cut[i];
    }
}

void batch_free(batch *plan) {
    for (size_t i = 0; i < MOST_STALLS; i++) LIST_FREE(&plan->cut[i]);
}
