#include "host/recorder.h"

#include <math.h>

#include "base/wire.h"

enum { LONGEST_STEP_SECONDS = 2 };

typedef struct played_step {
    replay_step step;
    fh_status status;
} played_step;

static played_step note_step(const fh_view *view, uint32_t held, uint32_t ticks) {
    replay_step step = {.held = held, .ticks = ticks};
    step.placed = isfinite(view->player.x) && isfinite(view->player.y);
    if (step.placed) {
        step.x = replay_round(view->player.x);
        step.y = replay_round(view->player.y);
        step.room = view->room;
    }
    return (played_step){step, view->status};
}

static void send_step(played_step played) {
    text reply = {0};
    WIRE_PUT(&reply, played);
    worker_reply(&reply);
}

/* Each step is sent as it ends, so that those before a crash are kept. */
static void play(host *running, const void *context) {
    const inputs *played = context;
    const fh_view *view = host_observe(running);
    send_step(note_step(view, 0, 0));
    for (size_t i = 0; i < played->count && view->status == FH_PLAYING; i++) {
        input_run run = played->items[i];
        uint32_t ticks = 0;
        for (; ticks < run.ticks && view->status == FH_PLAYING; ticks++)
            view = host_step(running, run.held);
        send_step(note_step(view, run.held, ticks));
    }
}

static void fill_header(const launch *wanted, const game_info *game, replay *out) {
    out->game = string_copy(game->name);
    out->target = string_copy(wanted->project->target);
    out->level = string_copy(wanted->level);
    out->seed = wanted->seed;
    for (size_t i = 0; i < wanted->settings->count; i++)
        settings_put(&out->params, wanted->settings->items[i].name,
                     wanted->settings->items[i].value);
    for (size_t i = 0; i < game->buttons.count; i++)
        string_list_add(&out->buttons, game->buttons.items[i]);
}

static void fill_steps(const worker_report *report, const inputs *played, replay *out) {
    wire in = wire_open(&report->reply);
    uint64_t ticks = 0;
    for (played_step next; WIRE_GET(&in, next); ticks += next.step.ticks) {
        if (next.step.ticks) LIST_PUSH(&out->steps, next.step);
        if (next.status != FH_PLAYING) out->end = next.status == FH_WON ? REPLAY_WON : REPLAY_DEAD;
    }
    if (report->end != WORKER_CRASHED && report->end != WORKER_HUNG) return;
    out->end = report->end == WORKER_HUNG ? REPLAY_HANG : REPLAY_CRASH;
    if (report->ticks <= ticks || out->steps.count >= played->count) return;
    replay_step fatal = {.held = played->items[out->steps.count].held,
                         .ticks = (uint32_t)(report->ticks - ticks)};
    LIST_PUSH(&out->steps, fatal);
}

void recorder_play_steps(const launch *wanted, const game_info *game, const inputs *played,
                         recording *out) {
    launch careful = *wanted;
    careful.keep_last_line = true;
    worker_report report;
    worker_run(&careful, play, played, &report);
    *out = (recording){.worker = report.end, .ticks = report.ticks};
    out->cause = string_copy(report.cause);
    fill_header(wanted, game, &out->replay);
    fill_steps(&report, played, &out->replay);
    worker_report_free(&report);
}

void recorder_play(const launch *wanted, const game_info *game, const inputs *played,
                   recording *out) {
    uint32_t longest = (uint32_t)(LONGEST_STEP_SECONDS * game->traits.tick_hz);
    inputs split = {0};
    for (size_t i = 0; i < played->count; i++) {
        input_run run = played->items[i];
        for (; run.ticks > longest; run.ticks -= longest)
            LIST_PUSH(&split, (input_run){run.held, longest});
        LIST_PUSH(&split, run);
    }
    recorder_play_steps(wanted, game, &split, out);
    LIST_FREE(&split);
}

void recording_free(recording *made) {
    replay_free(&made->replay);
    free(made->cause);
}
