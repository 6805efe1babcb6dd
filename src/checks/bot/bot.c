/* How often does a player with human limits win? docs/bot.md has the model. */
#include <inttypes.h>
#include <math.h>

#include "checks/bot/summary.h"
#include "checks/check.h"
#include "result/json.h"

enum { MOST_NOTED = 3 };

/* The level_effort at which a bot thinks for longest. Below it, thought is cut by the square
 * root, because a plan needs some tries however slow the game is. */
static const double full_effort = 200e6;

typedef LIST(const bot_profile *) lineup;

/* What is known of the way through a level. */
typedef struct way {
    bool sought, unsettled;
    position gap;
} way;

static void play_job(struct target *target, const void *context) {
    const bot_task *task = context;
    struct stepper stepper;
    stepper_open(&stepper, target, &task->search.stepper);
    stepper_calibrate(&stepper);
    if (stepper.halt == HALT_FOUND) stepper.halt = HALT_NONE;
    run_list all = {.unit_x = stepper.unit_x, .unit_y = stepper.unit_y};
    (bot_is_scripted(task->bot) ? script_play : human_play)(&stepper, task, &all);
    text reply = {0};
    WIRE_PUT(&reply, all.unit_x);
    WIRE_PUT(&reply, all.unit_y);
    WIRE_PUT(&reply, all.by_rote);
    for (size_t i = 0; i < all.runs.count; i++) {
        bot_run *run = &all.runs.items[i];
        WIRE_PUT(&reply, run->end);
        WIRE_PUT(&reply, run->ticks);
        WIRE_PUT(&reply, run->obstacle);
        wire_put_inputs(&reply, &run->played);
        LIST_FREE(&run->played);
    }
    worker_reply(&reply);
    LIST_FREE(&all.runs);
    stepper_close(&stepper);
}

static bool play(level_context *level, const bot_task *task, run_list *all, struct result *result) {
    text reply = {0};
    if (!level_work(level, START_SEARCH, play_job, task, &reply, result)) return false;
    wire in = wire_open(&reply);
    WIRE_GET(&in, all->unit_x);
    WIRE_GET(&in, all->unit_y);
    WIRE_GET(&in, all->by_rote);
    while (in.left && !in.cut_short) {
        bot_run run = {0};
        WIRE_GET(&in, run.end);
        WIRE_GET(&in, run.ticks);
        WIRE_GET(&in, run.obstacle);
        wire_get_inputs(&in, &run.played);
        LIST_PUSH(&all->runs, run);
    }
    LIST_FREE(&reply);
    return true;
}

static way way_after(const level_context *level, const results *so_far) {
    for (size_t i = 0; i < so_far->count; i++) {
        const struct result *one = so_far->items[i];
        if (strcmp(one->check, reach_check.name) == 0 && !level->finished)
            return (way){true, one->outcome == OUTCOME_UNKNOWN, one->at};
    }
    return (way){.sought = level->finished};
}

/* Has reach find a route, as it would have done had it been chosen. False if the game stopped. */
static bool seek_way(level_context *level, way *known, struct result *result) {
    results found = {0};
    reach_check.run(level, &found);
    *known = way_after(level, &found);
    struct result *reached = found.items[0];
    result->ticks += reached->ticks;
    if (level->stopped_in) {
        level->stopped_in = result->check;
        result_judge(result, reached->outcome, reached->kind, "%s", reached->message);
        result->at = reached->at;
        for (size_t i = 0; i < reached->notes.count; i++)
            string_list_add(&result->notes, reached->notes.items[i]);
        result->replay_text = string_copy(reached->replay_text);
    } else if (!level->finished) {
        result_note(result, "reach finds no route: %s", reached->message);
    }
    results_free(&found);
    return !level->stopped_in;
}

static const char *how(const bot_run *run) {
    return run->end == RUN_DIED ? "died" : "stuck";
}

static void add_details(const level_context *level, const summary *sum, struct result *result) {
    result_detail(result, "wins", json_integer((json_int_t)sum->wins));
    result_detail(result, "runs", json_integer((json_int_t)sum->runs));
    result_detail(result, "interval",
                  json_pack("[oo]", json_of_figure(sum->low), json_of_figure(sum->high)));
    result_detail(result, "median_seconds",
                  json_of_figure(sum->median_ticks / level->game->traits.tick_hz));
    json_t *endings = json_array();
    for (size_t i = 0; i < sum->endings.count; i++) {
        const ending *one = &sum->endings.items[i];
        const position *at = &one->typical->obstacle;
        json_array_append_new(endings,
                              json_pack("{so so sI sI ss}", "x", json_of_figure(at->x), "y",
                                        json_of_figure(at->y), "room", (json_int_t)at->room,
                                        "count", (json_int_t)one->count, "how", how(one->typical)));
    }
    result_detail(result, "endings", endings);
}

static void note_endings(const summary *sum, struct result *result) {
    text line = {0};
    size_t others = sum->runs - sum->wins;
    for (size_t i = 0; i < sum->endings.count && i < MOST_NOTED; i++) {
        const ending *one = &sum->endings.items[i];
        char *where = position_describe(one->typical->obstacle);
        text_printf(&line, "%s%zu %s at %s", i ? ", " : "", one->count, how(one->typical), where);
        others -= one->count;
        free(where);
    }
    if (others) text_printf(&line, ", %zu elsewhere", others);
    if (line.count) LIST_PUSH(&result->notes, text_take(&line));
}

static void note_model(const level_context *level, const bot_profile *bot, const run_list *all,
                       struct result *result) {
    result_approximate(result, "a model, not calibrated against people: timing error %s ms",
                       number_exact(bot->timing_ms).digits);
    if (bot_is_scripted(bot)) return;
    result_approximate(result,
                       "it reacts in %s ms, makes at most %" PRIu64 " presses a second, and keeps "
                       "to the ledges of one route; there may be an easier way",
                       number_exact(bot->reaction_ms).digits, bot->presses_per_second);
    if (all->by_rote && level->finished)
        result_note(result, "it could not finish ledge by ledge, even with no timing error, so it "
                            "plays the route as a whole; a person may do much better");
}

static void judge(const level_context *level, const bot_task *task, const summary *sum,
                  bool unsettled, struct result *result) {
    const bot_profile *bot = task->bot;
    text line = {0};
    text_printf(&line, "%s wins %zu of %zu (%.0f%% to %.0f%%)", bot->name, sum->wins, sum->runs,
                100 * sum->low, 100 * sum->high);
    if (sum->wins)
        text_printf(&line, ", typically in %s",
                    level_seconds(level, (uint64_t)sum->median_ticks).digits);
    if (sum->runs < task->runs) {
        result_judge(result, OUTCOME_UNKNOWN, "budget",
                     "%" PRIu64 " runs do not fit in %s ticks (raise --budget); so far %s",
                     task->runs, number_brief(task->search.stepper.budget).digits, line.items);
    } else if (unsettled) {
        result_judge(result, OUTCOME_UNKNOWN, "no-route",
                     "reach did not settle this level, so there is no route to follow; %s",
                     line.items);
    } else if (sum->high < bot->min_wins) {
        result_judge(result, OUTCOME_FAIL, "too-hard", "too hard: %s; min_wins is %g%%", line.items,
                     100 * bot->min_wins);
    } else if (sum->low > bot->max_wins) {
        result_judge(result, OUTCOME_FAIL, "too-easy", "too easy: %s; max_wins is %g%%", line.items,
                     100 * bot->max_wins);
    } else {
        result_judge(result, OUTCOME_PASS, "measured", "%s", line.items);
        double rate = (double)sum->wins / (double)sum->runs;
        if (rate < bot->min_wins || rate > bot->max_wins)
            result_note(result, "that rate is outside the band, but its interval is not; more runs "
                                "would settle it");
    }
    LIST_FREE(&line);
}

/* A level that is too easy is shown by a win, and any other by its commonest loss. */
static void record_typical(level_context *level, const bot_profile *bot, const summary *sum,
                           struct result *result) {
    const bot_run *shown = sum->endings.count ? sum->endings.items[0].typical : NULL;
    if (sum->low > bot->max_wins) shown = sum->first_win;
    if (!shown) return;
    result->at = shown->obstacle;
    replay again;
    level_record(level, START_COLD, &shown->played, &again, result);
    replay_free(&again);
}

static void measure(level_context *level, const bot_profile *bot, const way *known,
                    struct result *result) {
    const char *name = level->name;
    bot_task task = {.bot = bot,
                     .runs = level->runs ? level->runs : bot->runs,
                     .seed = hash_add(hash_bytes(name, strlen(name)), level->project->seed),
                     .search = level_search_options(level),
                     .effort = sqrt((double)level_effort(level) / full_effort),
                     .route = &level->route,
                     .gap = known->gap,
                     .hold = bot_mask(&bot->hold, &level->game->buttons),
                     .tap = bot_mask(&bot->tap, &level->game->buttons)};
    run_list all = {0};
    if (!play(level, &task, &all, result)) return;
    summary sum = summary_make(&all);
    judge(level, &task, &sum, known->unsettled && !bot_is_scripted(bot), result);
    add_details(level, &sum, result);
    note_endings(&sum, result);
    note_model(level, bot, &all, result);
    record_typical(level, bot, &sum, result);
    LIST_FREE(&sum.endings);
    for (size_t i = 0; i < all.runs.count; i++) LIST_FREE(&all.runs.items[i].played);
    LIST_FREE(&all.runs);
}

/* Those that were named, or else those that foothold.ini has for every check. */
static lineup asked_for(const level_context *level) {
    const bot_list *declared = &level->project->bots;
    lineup bots = {0};
    struct error unknown; /* session_open has refused those */
    for (size_t i = 0; i < level->bots->count; i++)
        LIST_PUSH(&bots, bots_find(declared, level->bots->items[i], &unknown));
    for (size_t i = 0; !level->bots->count && i < declared->count; i++)
        if (!declared->items[i].sweep_only) LIST_PUSH(&bots, &declared->items[i]);
    return bots;
}

static void run(level_context *level, results *out) {
    lineup bots = asked_for(level);
    struct error never;
    if (!bots.count) LIST_PUSH(&bots, bots_find(&level->project->bots, BOT_DEFAULT_NAME, &never));
    way known = way_after(level, out);
    for (size_t i = 0; i < bots.count; i++) {
        const bot_profile *bot = bots.items[i];
        struct result *result = results_add(out, "bot", level->name);
        result_detail(result, "bot", json_of_text(bot->name));
        if (level->stopped_in) {
            result_judge(result, OUTCOME_SKIPPED, "stopped", "the level cannot be run; see %s",
                         level->stopped_in);
        } else if (bot_is_scripted(bot) || known.sought || seek_way(level, &known, result)) {
            measure(level, bot, &known, result);
        }
    }
    LIST_FREE(&bots);
}

static bool by_default(const level_context *level) {
    lineup bots = asked_for(level);
    bool any = bots.count > 0;
    LIST_FREE(&bots);
    return any;
}

const check bot_check = {.name = "bot", .run = run, .by_default = by_default};
