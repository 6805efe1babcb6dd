#include "checks/reach/immobile.h"

#include <math.h>

#include "base/wire.h"

/* In seconds of the game. */
static const double hold_seconds = 0.25, watch_seconds = 10;

/* Holds each input in turn, and replies only if the player stays where it began. */
static void watch_job(struct target *target, const void *context) {
    const level_context *level = context;
    double tick_hz = level->game->traits.tick_hz;
    uint64_t hold = (uint64_t)ceil(hold_seconds * tick_hz);
    fh_box start = target_observe(target)->player;
    for (uint64_t tick = 0; (double)tick < watch_seconds * tick_hz; tick++) {
        const fh_view *view = target_step(
            target, level->inputs->masks.items[tick / hold % level->inputs->masks.count]);
        if (view->status != FH_PLAYING || view->player.x != start.x || view->player.y != start.y)
            return;
    }
    text reply = {0};
    WIRE_PUT(&reply, (uint8_t){true});
    worker_reply(&reply);
}

void immobile_note(const level_context *level, struct result *result) {
    launch wanted = level_launch(level, START_SEARCH);
    wanted.log = NULL;
    worker_report report;
    worker_run(&wanted, watch_job, level, &report);
    result->ticks += report.ticks;
    if (report.end == WORKER_DONE && report.reply.count)
        result_note(result,
                    "no button moved the player in the first %.0f s; check the buttons, and that "
                    "`start` gets past any title screen",
                    watch_seconds);
    worker_report_free(&report);
}
