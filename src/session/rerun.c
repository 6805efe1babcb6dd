#include "session/rerun.h"

#include <inttypes.h>
#include <string.h>

#include "checks/displays/judge.h"

enum { SHOWN_LOG_LINES = 5 };

static position position_of(const replay_step *step) {
    return (position){step->placed, step->x, step->y, step->room};
}

/* With every digit, since a replay may stray by a hair. */
static char *describe_exactly(position at) {
    if (!at.known) return string_copy("no finite position");
    text out = {0};
    text_printf(&out, "(%s, %s)", number_exact(at.x).digits, number_exact(at.y).digits);
    if (at.room) text_printf(&out, " in room %" PRIu32, at.room);
    return text_take(&out);
}

/* "wins on tick 35 at (1, 2)". */
static char *describe_ending(const replay *run) {
    text out = {0};
    text_printf(&out, "%s on tick %" PRIu64, replay_end_verb(run->end), replay_ticks(run));
    if (run->steps.count && LIST_LAST(&run->steps).placed) {
        char *where = position_describe(position_of(&LIST_LAST(&run->steps)));
        text_printf(&out, " at %s", where);
        free(where);
    }
    return text_take(&out);
}

static bool step_matches(const replay_step *old, const replay_step *now) {
    if (now->ticks != old->ticks) return false;
    return !old->placed || (now->placed && now->x == replay_round(old->x) &&
                            now->y == replay_round(old->y) && now->room == old->room);
}

static void explain_step(const replay_step *old, const replay_step *now, uint64_t tick,
                         const char *path, struct result *result) {
    char *was = describe_exactly(position_of(old)), *is = describe_exactly(position_of(now));
    result->at = position_of(now);
    if (now->ticks == old->ticks) {
        result_judge(result, OUTCOME_FAIL, "diverged",
                     "stops matching by tick %" PRIu64 " (%s:%d): the player is at %s, not %s",
                     tick + now->ticks, path, old->line, is, was);
    } else {
        result_judge(result, OUTCOME_FAIL, "diverged",
                     "stops matching on tick %" PRIu64 " (%s:%d): the run ends early",
                     tick + now->ticks, path, old->line);
    }
    if (tick) result_note(result, "it matched up to tick %" PRIu64, tick);
    free(is);
    free(was);
}

static void compare(const replay *old, const replay *now, const char *path, struct result *result) {
    static const replay_step never_run;
    size_t step = 0;
    uint64_t tick = 0;
    for (; step < old->steps.count && step < now->steps.count &&
           step_matches(&old->steps.items[step], &now->steps.items[step]);
         step++)
        tick += old->steps.items[step].ticks;
    char *was = describe_ending(old), *is = describe_ending(now);
    if (step < old->steps.count) {
        explain_step(&old->steps.items[step],
                     step < now->steps.count ? &now->steps.items[step] : &never_run, tick, path,
                     result);
    } else if (old->end != now->end) {
        result_judge(result, OUTCOME_FAIL, "diverged",
                     "stops matching on tick %" PRIu64 ": the ending differs", tick);
    } else {
        result_judge(result, OUTCOME_PASS, "matches", "matches: the run %s", is);
    }
    if (result->outcome == OUTCOME_FAIL) {
        result_note(result, "as recorded, the run %s", was);
        result_note(result, "now it %s", is);
    }
    free(is);
    free(was);
}

static void note_last_lines(text *log, struct result *result) {
    string_list lines = {0};
    char *rest = NULL;
    for (char *line = log->count ? strtok_r(log->items, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        string_list_add(&lines, line);
    for (size_t i = lines.count > SHOWN_LOG_LINES ? lines.count - SHOWN_LOG_LINES : 0;
         i < lines.count; i++)
        result_note(result, "it printed: %.300s", lines.items[i]);
    string_list_free(&lines);
}

void rerun_compare(const struct session *session, const replay *recorded, const char *path,
                   struct result *result) {
    if (recorded->display.hz != 0 && !session->game.traits.has_frame) {
        result_judge(result, OUTCOME_UNKNOWN, KIND_REFUSED,
                     "the replay is for a display, but the game has no `frame` entry");
        return;
    }
    inputs steps = {0};
    for (size_t i = 0; i < recorded->steps.count; i++)
        LIST_PUSH(&steps,
                  (input_run){recorded->steps.items[i].held, recorded->steps.items[i].ticks});
    text log = {0};
    launch wanted = session_launch(session, recorded->level);
    wanted.respawns = recorded->respawns;
    wanted.log = &log;
    recording again;
    if (recorded->display.hz != 0) {
        trace seen;
        display_run run = {.display = recorded->display, .script = &steps};
        display_run_record(&wanted, &session->game, &run, &again, &seen);
        if (seen.violation.kind) LIST_PUSH(&result->notes, violation_describe(&seen.violation));
        LIST_FREE(&seen.samples);
        wanted.log = NULL;
        char *smear = smear_find_again(&wanted, &session->game.traits, &run, &result->ticks);
        if (smear) LIST_PUSH(&result->notes, smear);
    } else {
        recorder_play_steps(&wanted, &session->game, &steps, &again);
    }
    result->ticks += again.ticks;
    if (again.worker != WORKER_DONE && !worker_end_is_games_fault(again.worker)) {
        result_judge_ending(result, again.worker, again.cause);
    } else {
        compare(recorded, &again.replay, path, result);
        result_note_lines(result, again.cause);
        if (again.cause) note_last_lines(&log, result);
    }
    if (strcmp(recorded->game, session->game.name) != 0)
        result_note(result, "it was recorded from a game called \"%s\"", recorded->game);
    recording_free(&again);
    LIST_FREE(&log);
    LIST_FREE(&steps);
}
