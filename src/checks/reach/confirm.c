#include "checks/reach/confirm.h"

#include <string.h>

#include "result/json.h"
#include "run/scratch.h"

/* What was seen at the level's start, and after each tick. */
typedef LIST(observation) trace;

static void send_view(const fh_view *view) {
    observation seen = observation_of(view);
    text reply = {0};
    WIRE_PUT(&reply, seen);
    worker_reply(&reply);
}

static void trace_job(struct target *target, const void *route) {
    const fh_view *view = target_observe(target);
    send_view(view);
    for (input_cursor at = inputs_begin(route); view->status == FH_PLAYING && inputs_next(&at);)
        send_view(view = target_step(target, at.held));
}

/* `folder` is as launch.confirm. Release both `*report` and what is returned. */
static trace play(const level_context *level, const char *folder, worker_report *report) {
    launch wanted = level_launch(level, START_COLD);
    wanted.confirm = folder;
    wanted.log = NULL;
    worker_run(&wanted, trace_job, &level->route, report);
    trace seen = {0};
    wire in = wire_open(&report->reply);
    for (observation next; WIRE_GET(&in, next);) LIST_PUSH(&seen, next);
    return seen;
}

static bool agree(const observation *a, const observation *b) {
    position one = position_of_observation(a), other = position_of_observation(b);
    return a->status == b->status && one.known == other.known && one.room == other.room &&
           (!one.known || (replay_round(one.x) == replay_round(other.x) &&
                           replay_round(one.y) == replay_round(other.y)));
}

static char *describe(const observation *seen) {
    static const char *const states[] = {
        [FH_PLAYING] = "is", [FH_WON] = "has won", [FH_DEAD] = "is dead"};
    return string_format("%s at (%s, %s)", states[seen->status],
                         number_exact(replay_round(seen->player.x)).digits,
                         number_exact(replay_round(seen->player.y)).digits);
}

/* Where the real run first differs from the imitation's, for free(); or NULL. */
static char *find_parting(const level_context *level, const trace *real, struct result *result) {
    if (!real->count) return NULL;
    worker_report report;
    trace imitated = play(level, NULL, &report);
    size_t tick = 0, both = real->count < imitated.count ? real->count : imitated.count;
    while (tick < both && agree(&real->items[tick], &imitated.items[tick])) tick++;
    char *words = NULL;
    if (tick < both) {
        char *there = describe(&real->items[tick]), *here = describe(&imitated.items[tick]);
        words = string_format("the runs part on tick %zu, where the player %s in %s and %s in the "
                              "sandbox",
                              tick, there, level->confirm_in, here);
        result->at = position_of_observation(&imitated.items[tick]);
        result_detail(result, "parts_on_tick", json_integer((json_int_t)tick));
        free(there);
        free(here);
    }
    LIST_FREE(&imitated);
    worker_report_free(&report);
    return words;
}

static void judge_unconfirmed(const level_context *level, const trace *real,
                              const worker_report *report, struct result *result) {
    char *parting = find_parting(level, real, result);
    const char *cause = report->cause ? report->cause : parting ? parting : "the run does not end";
    bool is_games = report->end == WORKER_DONE || worker_end_is_games_fault(report->end);
    text why = {0};
    text_printf(&why, "%.*s", (int)strcspn(cause, "\n"), cause);
    if (report->cause && real->count) text_printf(&why, ", on tick %zu", real->count);
    result_judge(result, OUTCOME_UNKNOWN, "unconfirmed",
                 "a route wins in the sandbox, but %s %s: %s",
                 is_games ? "not in" : "could not be played in", level->confirm_in, why.items);
    const char *first_end = strchr(cause, '\n');
    if (first_end) result_note_lines(result, first_end + 1);
    if (report->cause && parting) result_note(result, "before that, %s", parting);
    LIST_FREE(&why);
    free(parting);
}

void confirm_win(const level_context *level, const replay *won, struct result *result) {
    scratch_folder folder = scratch_folder_make();
    worker_report report;
    trace real = play(level, folder.path, &report);
    scratch_folder_remove(&folder);
    bool confirmed = report.end == WORKER_DONE && real.count && LIST_LAST(&real).status == FH_WON;
    result_detail(result, "confirmed", json_boolean(confirmed));
    if (confirmed) {
        result_judge(result, result->outcome, result->kind, "%s; confirmed in %s", result->message,
                     level->confirm_in);
    } else {
        judge_unconfirmed(level, &real, &report, result);
        result_set_replay(result, won);
    }
    LIST_FREE(&real);
    worker_report_free(&report);
}
