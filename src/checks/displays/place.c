/* Probes that begin at places along the route, and those that are fitted to the game's own moves.
 *
 * Timings that differ by a frame soon part, so the route as a whole can only be compared near its
 * start. From a place they all begin in one state again. */
#include <math.h>

#include "checks/displays/probe.h"

/* In seconds. */
static const double moves_seconds = 1.5, ride_seconds = 1.5, least_ride = 0.4;
static const double ride_spacing = 0.5; /* between places on the same ground */
static const double settle_seconds = 0.25, longest_rise = 1.5;
/* Before where the route parts on a fast display. One begins after it, and so after any tap there,
 * which a display may lose. */
static const double run_ups[] = {0.5, 0.05, -0.05};

/* How many places are tried, and how many where ticks are slow. */
enum { MOST_MOVES = 40, MOST_RIDES = 120, FEW_MOVES = 4, FEW_RIDES = 12 };

static probe probe_at(const route_survey *route, probe_kind kind, uint32_t tick, const char *what) {
    return (probe){
        .kind = kind,
        .name = string_format("the level's route for %.2f s, then %s", tick / route->hz, what),
        .lead = {&route->framed, tick, route->hz}};
}

/* Whether to take item `i` of `count`, so that at most `most` are taken, evenly spread. */
static bool is_chosen(size_t i, size_t count, size_t most) {
    return (2 * (i + 1) * most + count) / (2 * count) != (2 * i * most + count) / (2 * count);
}

static uint32_t held_in(const route_survey *route, uint32_t tick) {
    return lead_in_held(&(lead_in){&route->framed, tick + 1, route->hz});
}

/* The buttons that the route presses in the air, in the jump that begins after `tick`. */
static uint32_t air_presses(const route_survey *route, uint32_t tick) {
    uint32_t pressed = 0;
    for (uint32_t i = tick + 1;
         i < route->steady.samples.count && !trace_is_grounded(&route->steady, i); i++)
        pressed |= held_in(route, i) & ~held_in(route, i - 1);
    return pressed;
}

void probes_add_places(const display_runner *runner, const route_survey *route, probe_list *out) {
    const trace *steady = &route->steady;
    if (steady->samples.count < 2) return;
    uint32_t end = (uint32_t)steady->samples.count - 1,
             stretch = runner_ticks(runner, moves_seconds);
    LIST(uint32_t) rests = {0};
    for (uint32_t tick = 1, last = 0; tick < end; tick++) {
        bool lands = !trace_is_grounded(steady, tick - 1);
        if (trace_is_grounded(steady, tick) &&
            (lands || tick >= last + runner_ticks(runner, ride_spacing)))
            LIST_PUSH(&rests, last = tick);
    }
    bool is_slow = runner_stride(runner) > 1;
    size_t rest = 0, stretches = (end + stretch - 1) / stretch;
    uint32_t tried_in_air = 0;
    for (uint32_t tick = 0; tick < end; tick++) {
        bool suspect = false;
        for (size_t i = 0; i < COUNT_OF(run_ups); i++)
            suspect |= route->parts && tick + round(run_ups[i] * route->hz) == route->parts;
        if (suspect || (tick % stretch == 0 &&
                        is_chosen(tick / stretch, stretches, is_slow ? FEW_MOVES : MOST_MOVES))) {
            probe moves = probe_at(route, PROBE_MOVES, tick, "its next moves");
            moves.suspect = suspect;
            inputs_add_slice(&moves.script, &route->framed, tick, tick + stretch);
            LIST_PUSH(out, moves);
        }
        if (rest < rests.count && rests.items[rest] == tick &&
            is_chosen(rest++, rests.count, is_slow ? FEW_RIDES : MOST_RIDES))
            LIST_PUSH(out, probe_at(route, PROBE_RIDE, tick, "no input"));

        /* The player may have gained a double jump on the way. */
        uint32_t pressed = trace_is_grounded(steady, tick) ? air_presses(route, tick) : 0;
        uint32_t took_off = tick ? held_in(route, tick) & ~held_in(route, tick - 1) : 0;
        uint32_t again = pressed & took_off & ~tried_in_air;
        inputs alone = {.items = &(input_run){again, 1}, .count = 1};
        if (!again || !input_set_allows(runner->level->inputs, &alone)) continue;
        tried_in_air |= again;
        probe jump = probe_at(route, PROBE_AIR, tick, "a jump, and another at its top");
        jump.held = again;
        jump.begin = runner_ticks(runner, settle_seconds);
        LIST_PUSH(out, jump);
    }
    LIST_FREE(&rests);
}

/* The probe's script as its envelope would play it. NULL if the runner has stopped. */
static trace *play_reference(display_runner *runner, const probe *input) {
    display_run run = {.display.hz = input->lead.hz, .script = &input->script, .lead = input->lead};
    return runner_play(runner, &run, 1);
}

/* The first sample from `from` on at which the player is highest, and how far it has risen. */
static size_t top_of(const display_runner *runner, const trace *run, size_t from, double *risen) {
    double up = runner->level->game->traits.y_up ? 1 : -1;
    size_t top = from;
    *risen = 0;
    for (size_t i = from; i < run->samples.count; i++) {
        double height =
            up * (run->samples.items[i].view.player.y - run->samples.items[from].view.player.y);
        if (!(height > *risen)) continue;
        *risen = height;
        top = i;
    }
    return top;
}

/* At the top of a jump the player hardly moves, so the height of a second one from there depends
 * little on its timing, and can be compared finely. */
static bool fit_air_move(display_runner *runner, probe *out) {
    uint32_t rise = runner_ticks(runner, longest_rise), tap = probe_tap_ticks(runner);
    inputs_add(&out->script, 0, out->begin);
    inputs_add(&out->script, out->held, rise);
    trace *single = play_reference(runner, out);
    if (!single) return false;
    double once, twice = 0, half = single->samples.items[0].view.player.h / 2;
    size_t top = top_of(runner, single, out->begin, &once);
    if (once > half && top >= out->begin + 2 * tap && top + 1 < single->samples.count) {
        inputs_truncate(&out->script, top - tap);
        inputs_add(&out->script, 0, tap);
        inputs_add(&out->script, out->held, rise);
        trace *both = play_reference(runner, out);
        if (both) top_of(runner, both, out->begin, &twice);
        traces_free(both, 1);
    }
    traces_free(single, 1);
    return twice > once + half;
}

/* It ends before the player leaves the ground, where a pixel could decide what follows. */
static bool fit_ride(display_runner *runner, probe *out) {
    uint32_t least = runner_ticks(runner, least_ride), ticks = 0;
    bool rides = true;
    /* Most places are firm ground, which a short run shows. */
    for (int pass = 0; pass < 2 && rides; pass++) {
        out->script.count = 0;
        inputs_add(&out->script, 0, pass ? runner_ticks(runner, ride_seconds) : least);
        trace *seen = play_reference(runner, out);
        if (!seen) return false;
        for (ticks = 0; ticks + 1 < seen->samples.count && trace_is_grounded(seen, ticks + 1);)
            ticks++;
        const sample *at = seen->samples.items;
        rides = ticks >= least && !samples_agree(&at[least - 1], &at[least]);
        traces_free(seen, 1);
    }
    inputs_truncate(&out->script, ticks);
    return rides;
}

bool probe_fit_to_game(display_runner *runner, const probe *input, probe *out) {
    *out = *input;
    out->script = (inputs){0};
    return (input->kind == PROBE_AIR ? fit_air_move : fit_ride)(runner, out);
}
