#include "checks/reach/salvage.h"

#include <string.h>

#include "checks/reach/immobile.h"
#include "run/progress.h"

/* False, with `result` as it was, unless the route wins and nothing about that is cut short. */
static bool confirm(level_context *level, const inputs *route, const char *origin,
                    struct result *result) {
    results trial = {0};
    struct result *judged = results_add(&trial, result->check, result->level);
    judged->ticks = result->ticks;
    unsigned cuts = own_progress->cuts;
    replay again = {0};
    bool won = level_record(level, START_COLD, route, &again, judged) && again.end == REPLAY_WON;
    if (won) reach_pass(level, &again, origin, judged);
    won &= own_progress->cuts == cuts;
    result->ticks = judged->ticks;
    if (won) {
        struct result unsettled = *result;
        *result = *judged;
        *judged = unsettled;
    }
    replay_free(&again);
    results_free(&trial);
    return won;
}

/* Without the time to play it, the replay has the inputs alone. */
static void offer(const level_context *level, const inputs *route, bool won,
                  struct result *result) {
    recording run;
    launch wanted = level_launch(level, START_SEARCH);
    wanted.log = NULL;
    recorder_play(&wanted, level->game, route, &run);
    result->ticks += run.ticks;
    if (run.worker != WORKER_DONE) {
        run.replay.steps.count = 0;
        for (size_t i = 0; i < route->count; i++)
            LIST_PUSH(&run.replay.steps,
                      (replay_step){.held = route->items[i].held, .ticks = route->items[i].ticks});
        run.replay.end = won ? REPLAY_WON : REPLAY_PLAYING;
    }
    result_set_replay(result, &run.replay);
    recording_free(&run);
}

void reach_salvage(level_context *level, const char *origin, struct result *result) {
    const best_run *best = best_current(&own_progress->best);
    bool won = level->finished || best->won;
    inputs route = {0};
    if (level->finished) {
        inputs_copy(&route, &level->route);
    } else {
        best_inputs(best, &route);
    }
    if (won && confirm(level, &route, origin ? origin : "found", result)) {
        if (!origin || level->shorten)
            result_note(result, "the run ended before this route was fully shortened");
    } else if (won) {
        level->finished = false;
        result_judge(result, OUTCOME_UNKNOWN, result->kind,
                     "%s; a route won in %s, but is unconfirmed", result->message,
                     level_seconds(level, inputs_ticks(&route)).digits);
        result_detail(result, "unconfirmed", json_true());
        offer(level, &route, true, result);
    } else if (route.count) {
        result->at = best->at;
        char *where = position_describe(best->at);
        result_judge(result, OUTCOME_UNKNOWN, result->kind, "%s; the farthest point so far is %s",
                     result->message, where);
        free(where);
        offer(level, &route, false, result);
    }
    if (!won) immobile_note(level, result);
    LIST_FREE(&route);
}
