#include "target/browser/costs.h"

#include <math.h>

#include "target/local/local.h"

/* As measured on the examples and on public games; see docs/performance.md. */
const target_costs browser_least_costs = {
    .start = 200e6, .tick = 40e3, .save = 100e3, .restore = 100e3, .draw = 5e6};
static const double work_ns = 900e3, loaded_byte_ns = 14, written_byte_ns = 0.4;

/* A game that ticks faster than this is quick to check with all its drawing. */
static const double slow_tick_ns = 300e3;

enum {
    PROBE_TICKS = 60,
    PROBE_WORK = 200,   /* a slow game plays fewer ticks */
    ENDLESS_WORK = 5000 /* a start or a tick that hangs is left for the checks to find */
};

static uint64_t work, most_work = UINT64_MAX;

void costs_count_work(void) {
    if (++work > most_work) stop_refused("the game takes too long to weigh");
}

/* In doublings, so that few edits to a game change its budgets. */
static double rounded(double cost, double least) {
    return cost > least ? least * exp2(round(log2(cost / least))) : least;
}

void costs_weigh(driver *game, const target_options *options) {
    most_work = work + ENDLESS_WORK;
    local_start(game, options);
    uint64_t started = work, ticks = 0;
    bool playing = game->observe(game)->status == FH_PLAYING;
    for (; playing && ticks < PROBE_TICKS && work - started < PROBE_WORK; ticks++)
        playing = game->step(game, 0)->status == FH_PLAYING;
    if (!ticks) return;

    const target_costs *least = &browser_least_costs;
    target_costs *costs = &game->traits.costs;
    double loaded = (double)game->heap(game).live, written = (double)local_written_bytes(game);
    costs->start = rounded((double)started * work_ns + loaded * loaded_byte_ns, least->start);
    costs->tick = rounded((double)(work - started) * work_ns / (double)ticks, least->tick);
    costs->save = costs->restore = rounded(written * written_byte_ns, least->save);
    costs->draw = fmax(least->draw, costs->tick);
    game->traits.ticks_draw_slowly = costs->tick >= slow_tick_ns;
}
