#include "session/duplicates.h"

#include "checks/coverage/coverage.h"
#include "result/json.h"
#include "run/budget.h"
#include "search/strategy/scheduler.h"

enum {
    LEAST_LEVELS = 2,
    MOST_LEVELS = 64,
    ALLOWANCE_DIVISOR = 8 /* for exploring one level */
};

static const double start_seconds = 1; /* that one start of each compared level may add up to */

typedef struct fingerprint {
    fh_canvas canvas;
    uint64_t hash;
} fingerprint;

/* Text is left out, since a game may show the name of a level that it did not load. */
static void add_shape(fh_canvas *canvas, const fh_shape *shape) {
    fingerprint *print = (fingerprint *)canvas;
    if (shape->kind == FH_SHAPE_TEXT) return;
    print->hash = hash_add(hash_add(print->hash, shape->color),
                           hash_bytes(shape->numbers, sizeof shape->numbers));
}

static bool add_view(void *context, const fh_view *view) {
    fingerprint *print = context;
    observation seen = observation_of(view);
    print->hash = hash_add(print->hash, observation_hash(&seen));
    return false;
}

static void fingerprint_job(struct target *target, const void *context) {
    const level_context *level = context;
    fingerprint print = {.canvas = {add_shape, true}};
    search_options options = level_search_options(level);
    uint64_t ticks = coverage_allowance(level) / ALLOWANCE_DIVISOR;
    options.stepper.budget = ticks;
    options.stepper.goal = (goal_predicate){add_view, &print};
    struct explorer explorer;
    explorer_open(&explorer, target, &options.stepper);
    stepper_extend(&explorer.stepper, inputs_ticks(&level->route) + ticks);
    scheduler *strategies = scheduler_open(&explorer, options.memory_bytes);
    explorer_follow(&explorer, &level->route);
    scheduler_run(strategies, ticks);
    scheduler_close(strategies);
    explorer_close(&explorer);
    target_reset(target);
    target_draw(target, &print.canvas);
    text reply = {0};
    WIRE_PUT(&reply, print.hash);
    worker_reply(&reply);
}

/* 0 if the game did not live through it. */
static uint64_t take_fingerprint(const launch *wanted, const level_context *level) {
    worker_report report;
    worker_run(wanted, fingerprint_job, level, &report);
    uint64_t hash = 0;
    wire in = wire_open(&report.reply);
    if (report.end == WORKER_DONE) WIRE_GET(&in, hash);
    worker_report_free(&report);
    return hash;
}

static bool plays_the_same(const struct session *session, const level_context *level,
                           const char *name) {
    launch own = session_launch(session, level->name), other = session_launch(session, name);
    recording there;
    recorder_play_steps(&other, level->game, &level->route, &there);
    bool wins = there.worker == WORKER_DONE && there.replay.end == REPLAY_WON &&
                there.ticks == inputs_ticks(&level->route);
    recording_free(&there);
    uint64_t hash = wins ? take_fingerprint(&other, level) : 0;
    return hash && hash == take_fingerprint(&own, level);
}

void duplicates_warn(const struct session *session, const level_entry *entry,
                     const level_context *level, struct result *result) {
    const level_entry *first = session->levels.items, *same = NULL;
    size_t index = (size_t)(entry - first);
    uint64_t affordable = budget_count(start_seconds, level->game->traits.costs.start);
    if (!index || index >= MOST_LEVELS || (index >= LEAST_LEVELS && index >= affordable)) return;
    /* It was compared when its route was found, and a saved route is to cost one start. */
    const char *origin = json_text_at(result->details, "route");
    if (origin && strcmp(origin, "saved") == 0 &&
        budget_starts_are_slow(&level->game->traits.costs))
        return;
    if (plays_the_same(session, level, first->name)) {
        same = first;
    } else if (index > 1 && plays_the_same(session, level, entry[-1].name)) {
        same = entry - 1;
    }
    if (!same) return;
    result_note(result,
                "warning: it starts and plays exactly as level %s does; see that the adapter's "
                "`start` loads the level that it is given",
                same->name);
    result_detail(result, "same_as", json_of_text(same->name));
}
