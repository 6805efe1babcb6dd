#include "run/recorder.h"

#include "base/wire.h"
#include "target/view.h"

/* A run of one input that lasts longer than the first is split: at a landing that is at least the
 * second into a step, and whenever a step reaches the third. */
static const double long_run_seconds = 0.5, least_step_seconds = 0.1, longest_step_seconds = 2;

typedef struct script {
    const inputs *played;
    bool split;
} script;

typedef struct descent {
    double y;
    bool falling, grounded, reports_ground;
} descent;

typedef struct played_step {
    replay_step step;
    fh_status status;
    bool respawns; /* the run has gone on after a death */
} played_step;

/* A run that stops as its first death begins has no need of respawns, and so ends dead. */
static void send_step(const life *now, const fh_view *view, uint32_t held, uint32_t ticks) {
    bool just_died = now->deaths == 1 && now->dead_ticks == 1;
    position at = position_of_view(view);
    played_step played = {{.held = held,
                           .ticks = ticks,
                           .placed = at.known,
                           .x = replay_round(at.x),
                           .y = replay_round(at.y),
                           .room = at.room},
                          just_died ? FH_DEAD : view->status,
                          now->deaths && !just_died};
    text reply = {0};
    WIRE_PUT(&reply, played);
    worker_reply(&reply);
}

/* Where a game reports no ground, the end of a descent stands for it. */
static bool has_landed(descent *last, const fh_view *view, bool y_up) {
    descent was = *last;
    *last = (descent){.y = view->player.y,
                      .falling = y_up ? view->player.y < was.y : view->player.y > was.y,
                      .grounded = view->grounded,
                      .reports_ground = was.reports_ground || view->grounded};
    return last->reports_ground ? last->grounded && !was.grounded : was.falling && !last->falling;
}

/* Each step is sent as it ends, so that those before a crash are kept. */
static void play(struct target *target, const void *context) {
    const script *wanted = context;
    const game_traits *game = target_traits(target);
    const fh_view *view = target_observe(target);
    descent last = {.y = view->player.y, .grounded = view->grounded};
    send_step(target_life(target), view, 0, 0);
    for (size_t i = 0; i < wanted->played->count && view->status == FH_PLAYING; i++) {
        input_run run = wanted->played->items[i];
        bool split = wanted->split && run.ticks > long_run_seconds * game->tick_hz;
        for (uint32_t left = run.ticks, ticks = 1; left-- && view->status == FH_PLAYING; ticks++) {
            view = target_step(target, run.held);
            bool due =
                has_landed(&last, view, game->y_up) && ticks >= least_step_seconds * game->tick_hz;
            due |= ticks + 1 > longest_step_seconds * game->tick_hz;
            if (left && view->status == FH_PLAYING && !(split && due)) continue;
            send_step(target_life(target), view, run.held, ticks);
            ticks = 0;
        }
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
    string_list_append(&out->buttons, &game->buttons);
}

static void fill_steps(const worker_report *report, const inputs *played, bool respawns,
                       replay *out) {
    wire in = wire_open(&report->reply);
    uint64_t ticks = 0;
    for (played_step next; WIRE_GET(&in, next); ticks += next.step.ticks) {
        if (next.step.ticks) LIST_PUSH(&out->steps, next.step);
        out->end = replay_end_of(next.status);
        out->respawns = next.respawns;
    }
    if (!worker_end_is_games_fault(report->end)) return;
    out->respawns = respawns; /* a death may have come in the step that was never sent */
    out->end = report->end == WORKER_HUNG ? REPLAY_HANG : REPLAY_CRASH;
    inputs fatal = {0};
    if (report->ticks > ticks) inputs_add_slice(&fatal, played, ticks, report->ticks);
    if (fatal.count)
        LIST_PUSH(&out->steps,
                  (replay_step){.held = fatal.items[0].held, .ticks = fatal.items[0].ticks});
    LIST_FREE(&fatal);
}

static void record(const launch *wanted, const game_info *game, script what, recording *out) {
    launch careful = *wanted;
    careful.keep_last_line = true;
    careful.known_crashes.count = 0;
    careful.skipped = NULL;
    worker_report report;
    worker_run(&careful, play, &what, &report);
    *out = (recording){.worker = report.end,
                       .signature = report.signature,
                       .survivable = report.survivable,
                       .ticks = report.ticks};
    out->cause = string_copy(report.cause);
    fill_header(wanted, game, &out->replay);
    fill_steps(&report, what.played, wanted->respawns, &out->replay);
    worker_report_free(&report);
}

void recorder_play_steps(const launch *wanted, const game_info *game, const inputs *played,
                         recording *out) {
    record(wanted, game, (script){played, false}, out);
}

void recorder_play(const launch *wanted, const game_info *game, const inputs *played,
                   recording *out) {
    record(wanted, game, (script){played, true}, out);
}

void recording_free(recording *recorded) {
    replay_free(&recorded->replay);
    free(recorded->cause);
}
