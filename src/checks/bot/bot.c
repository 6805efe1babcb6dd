/* How often does a player with human limits win? docs/bot.md has the model. */
#include <inttypes.h>
#include <math.h>

#include "base/statistics.h"
#include "checks/bot/player.h"
#include "checks/coverage/plausible.h"
#include "checks/reach/borrow.h"
#include "result/json.h"

/* Runs that ended in the same way and near each other. */
typedef struct ending {
    const bot_run *typical;
    size_t count;
} ending;

/* What a bot's runs add up to: a win rate with its interval, and where the rest ended. */
typedef struct summary {
    size_t wins, runs;
    size_t unplanned;    /* runs that were lost only for want of a plan */
    bool whole_route;    /* as in a run_list */
    double low, high;    /* Wilson's 95% interval for the win rate */
    double median_ticks; /* of the wins */
    const bot_run *first_win;
    LIST(ending) endings; /* the most runs first */
} summary;

static bool never(void *context, const fh_view *view) {
    (void)context, (void)view;
    return false;
}

static uint32_t route_deaths(struct target *target, const inputs *route) {
    if (!target_respawns(target) || !route) return 0;
    target_play(target, route);
    uint32_t deaths = target_life(target)->deaths;
    target_reset(target);
    return deaths;
}

static void play_job(struct target *target, const void *context) {
    const bot_task *task = context;
    stepper_options options = task->search.stepper;
    options.goal.reached = never; /* a win ends one run, and must not halt the stepper */
    struct stepper stepper;
    /* A death is a failed try, unless the route itself takes some. */
    target_allow_deaths(target, route_deaths(target, task->route));
    stepper_open(&stepper, target, &options);
    stepper_calibrate(&stepper);
    player bot = {.task = task,
                  .stepper = &stepper,
                  .sigma = task->profile->timing_ms / 1000 * stepper.tick_hz,
                  .reaction = stepper_ticks_in(&stepper, task->profile->reaction_ms / 1000),
                  .second = (uint32_t)ceil(fmin(stepper.tick_hz, 1e6)),
                  .landing = stepper_ticks_in(&stepper, landing_seconds)};
    run_list all = {.unit_x = stepper.unit_x, .unit_y = stepper.unit_y};
    (bot_is_scripted(task->profile) ? script_play : human_play)(&bot, &all);
    text reply = {0};
    WIRE_PUT(&reply, all.unit_x);
    WIRE_PUT(&reply, all.unit_y);
    WIRE_PUT(&reply, all.whole_route);
    for (size_t i = 0; i < all.runs.count; i++) {
        bot_run *run = &all.runs.items[i];
        /* A run that the budget cut short is neither a win nor a loss. */
        if (!stepper.halt || i + 1 < all.runs.count) {
            WIRE_PUT(&reply, run->end);
            WIRE_PUT(&reply, run->obstacle);
            WIRE_PUT(&reply, run->unplanned);
            wire_put_inputs(&reply, &run->played);
        }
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
    WIRE_GET(&in, all->whole_route);
    while (in.left && !in.cut_short) {
        bot_run run = {0};
        WIRE_GET(&in, run.end);
        WIRE_GET(&in, run.obstacle);
        WIRE_GET(&in, run.unplanned);
        wire_get_inputs(&in, &run.played);
        LIST_PUSH(&all->runs, run);
    }
    LIST_FREE(&reply);
    return true;
}

typedef LIST(const bot_run *) run_refs;

/* From 1 for the same place down to 0, or negative for another obstacle. */
static double nearness(const run_list *all, const bot_run *a, const bot_run *b) {
    if (a->end != b->end || a->obstacle.room != b->obstacle.room) return -1;
    double across = (a->obstacle.x - b->obstacle.x) / all->unit_x;
    double up = (a->obstacle.y - b->obstacle.y) / all->unit_y;
    return 1 - sqrt(across * across + up * up) / obstacle_radius;
}

/* Removes the densest group from `lost`. */
static ending take_ending(const run_list *all, run_refs *lost) {
    ending found = {.typical = lost->items[0]};
    double most = 0;
    for (size_t i = 0; i < lost->count; i += 1 + lost->count / MOST_CENTRES_TRIED) {
        double density = 0;
        for (size_t j = 0; j < lost->count; j++)
            density += fmax(0, nearness(all, lost->items[i], lost->items[j]));
        if (density > most) most = density, found.typical = lost->items[i];
    }
    size_t kept = 0;
    for (size_t i = 0; i < lost->count; i++)
        if (lost->items[i] != found.typical && nearness(all, found.typical, lost->items[i]) < 0)
            lost->items[kept++] = lost->items[i];
    found.count = lost->count - kept;
    lost->count = kept;
    return found;
}

static int by_count(const void *a, const void *b) {
    const ending *one = a, *other = b;
    if (one->count != other->count) return one->count > other->count ? -1 : 1;
    return (one->typical > other->typical) - (one->typical < other->typical);
}

/* It borrows the runs. Release `endings` with LIST_FREE. */
static summary summarize(const run_list *all) {
    summary sum = {.runs = all->runs.count, .whole_route = all->whole_route};
    run_refs lost = {0};
    LIST(double) times = {0};
    for (size_t i = 0; i < all->runs.count; i++) {
        const bot_run *run = &all->runs.items[i];
        if (run->end != FH_WON) {
            LIST_PUSH(&lost, run);
            sum.unplanned += run->unplanned;
        } else {
            if (!sum.wins++) sum.first_win = run;
            LIST_PUSH(&times, (double)inputs_ticks(&run->played));
        }
    }
    sum.median_ticks = doubles_median(times.items, times.count);

    rate_interval rate = wilson_interval(sum.wins, sum.runs);
    sum.low = rate.low;
    sum.high = rate.high;

    while (lost.count) LIST_PUSH(&sum.endings, take_ending(all, &lost));
    if (sum.endings.count) qsort(sum.endings.items, sum.endings.count, sizeof(ending), by_count);
    LIST_FREE(&times);
    LIST_FREE(&lost);
    return sum;
}

/* Whether the bot's own failures to plan would decide the verdict, or much of the figure. */
static bool planner_is_at_fault(const bot_profile *bot, const summary *sum) {
    bool too_hard = sum->high < bot->min_wins;
    double share = (double)sum->unplanned / (double)sum->runs;
    if (too_hard) return sum->whole_route || sum->high + share >= bot->min_wins;
    return share > most_unplanned && sum->low <= bot->max_wins;
}

static void judge(const level_context *level, const bot_task *task, const summary *sum,
                  bool unsettled, struct result *result) {
    const bot_profile *bot = task->profile;
    text line = {0};
    text_printf(&line, "%s wins %zu of %zu (%.0f%% to %.0f%%)", bot->name, sum->wins, sum->runs,
                100 * sum->low, 100 * sum->high);
    if (sum->wins)
        text_printf(&line, ", typically in %s",
                    level_seconds(level, (uint64_t)sum->median_ticks).digits);
    if (unsettled) {
        result_judge(result, OUTCOME_UNKNOWN, "no-route",
                     "reach did not settle this level, so there is no route to follow; %s",
                     line.items);
    } else if (sum->runs < task->runs) {
        result_judge(result, OUTCOME_UNKNOWN, "budget",
                     "%" PRIu64 " runs do not fit in %s ticks (raise --budget); so far %s",
                     task->runs, number_brief(level_budget(level)).digits, line.items);
    } else if (level->finished && planner_is_at_fault(bot, sum)) {
        result_judge(result, OUTCOME_UNKNOWN, "no-plan",
                     "the bot could not plan its way, which says nothing of the level; %s",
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

/* Adds the figures to the result's details, and the worst obstacles to its notes. */
static void describe_runs(const level_context *level, const summary *sum, struct result *result) {
    json_t *endings = json_array();
    text line = {0};
    size_t others = sum->runs - sum->wins;
    for (size_t i = 0; i < sum->endings.count; i++) {
        const ending *one = &sum->endings.items[i];
        position at = one->typical->obstacle;
        const char *how = one->typical->end == FH_DEAD ? "died" : "stuck";
        json_array_append_new(endings, json_pack("{so so sI sI ss}", "x", json_of_figure(at.x), "y",
                                                 json_of_figure(at.y), "room", (json_int_t)at.room,
                                                 "count", (json_int_t)one->count, "how", how));
        if (i >= MOST_OBSTACLES_NOTED) continue;
        char *where = position_describe(at);
        text_printf(&line, "%s%zu %s %s %s", i ? ", " : "", one->count, how,
                    one->typical->end == FH_DEAD ? "after leaving" : "at", where);
        others -= one->count;
        free(where);
    }
    if (others) text_printf(&line, ", %zu elsewhere", others);
    if (line.count) LIST_PUSH(&result->notes, text_take(&line));
    if (sum->unplanned && level->finished)
        result_note(result, "in %zu of those it found no plan, though there may be a way on",
                    sum->unplanned);
    result_detail(result, "unplanned", json_integer((json_int_t)sum->unplanned));
    result_detail(result, "wins", json_integer((json_int_t)sum->wins));
    result_detail(result, "runs", json_integer((json_int_t)sum->runs));
    result_detail(result, "interval",
                  json_pack("[oo]", json_of_figure(sum->low), json_of_figure(sum->high)));
    result_detail(result, "median_seconds",
                  json_of_figure(sum->median_ticks / level->game->traits.tick_hz));
    result_detail(result, "endings", endings);
}

/* Makes a typical run the result's replay. That confirms a failure, so it takes a cold start and
 * may exceed the budget. For any other result it only illustrates, and does neither. */
static void record_run(level_context *level, const bot_run *run, struct result *result) {
    result->at = run->obstacle;
    bool confirms = result->outcome == OUTCOME_FAIL;
    if (!confirms && inputs_ticks(&run->played) > level_ticks_left(level)) return;
    replay again;
    replay_end expected = run->end == FH_WON    ? REPLAY_WON
                          : run->end == FH_DEAD ? REPLAY_DEAD
                                                : REPLAY_PLAYING;
    if (level_record(level, confirms ? START_COLD : START_SEARCH, &run->played, &again, result) &&
        confirms && again.end != expected)
        result_judge(result, OUTCOME_UNKNOWN, "nondeterministic",
                     "a run that ended \"%s\" ends \"%s\" from a cold start; the game depends on "
                     "something outside its state",
                     replay_end_name(expected), replay_end_name(again.end));
    replay_free(&again);
}

/* `reach` is its verdict on the level, or NULL. */
static void measure(level_context *level, const bot_profile *bot, const struct result *reach,
                    struct result *result) {
    bool lacks_route = reach && !level->finished;
    const char *name = level->name;
    bot_task task = {.profile = bot,
                     .runs = level->runs ? level->runs : bot->runs,
                     .seed = hash_add(hash_string(name), level->project->seed),
                     .search = level_search_options(level),
                     .effort = sqrt((double)level_effort(level) / full_effort),
                     .route = &level->route,
                     .gap = lacks_route ? reach->at : (position){0},
                     .hold = bot_mask(&bot->hold, &level->game->buttons),
                     .tap = bot_mask(&bot->tap, &level->game->buttons)};
    task.search.stepper.budget = level_ticks_left(level);
    run_list all = {0};
    if (task.search.stepper.budget && !play(level, &task, &all, result)) return;
    summary sum = summarize(&all);
    bool unsettled = lacks_route && reach->outcome == OUTCOME_UNKNOWN && !bot_is_scripted(bot);
    judge(level, &task, &sum, unsettled, result);
    describe_runs(level, &sum, result);
    result_approximate(result, "a model, not calibrated against people: timing error %s ms",
                       number_exact(bot->timing_ms).digits);
    if (!bot_is_scripted(bot))
        result_approximate(result,
                           "it reacts in %s ms, makes at most %" PRIu64 " presses a second, and "
                           "keeps to the ledges of one route; there may be an easier way",
                           number_exact(bot->reaction_ms).digits, bot->presses_per_second);
    if (all.whole_route && level->finished)
        result_note(result, "it could not finish ledge by ledge, even with no timing error, so it "
                            "plays the route as a whole; a person may do much better");
    if (sum.first_win && sum.low > bot->max_wins) {
        record_run(level, sum.first_win, result);
    } else if (sum.endings.count) {
        record_run(level, sum.endings.items[0].typical, result);
    }
    LIST_FREE(&sum.endings);
    for (size_t i = 0; i < all.runs.count; i++) LIST_FREE(&all.runs.items[i].played);
    LIST_FREE(&all.runs);
}

/* Few runs, or a low min_wins, leave no wins at all inside the band. That must not pass a level
 * that cannot be finished. Neither may a run in which nothing else reports reach's finding. */
static void judge_without_route(const level_context *level, const bot_profile *bot,
                                const struct result *reach, struct result *result) {
    bool is_reported = level->checks & CHECK_SET(CHECK_REACH);
    bool has_won =
        json_number_at(result->details, "wins") > 0 && strcmp(reach->kind, KIND_DOUBTFUL_WIN) != 0;
    if (result->outcome == OUTCOME_PASS && !has_won && (bot->min_wins > 0 || !is_reported)) {
        result_note(result, "%s", result->message);
        reach_adopt(level, reach, result);
    } else if (!is_reported) {
        result_note(result, "reach finds no route: %s", reach->message);
    }
}

static bool by_default(const level_context *level) {
    const bot_list *declared = &level->project->bots;
    for (size_t i = 0; i < declared->count; i++)
        if (!declared->items[i].sweep_only) return true;
    return level->bots->count > 0;
}

/* Plays the bots that were named, or else those that foothold.ini has for every check. */
static void run(level_context *level, results *out) {
    const bot_list *declared = &level->project->bots;
    LIST(const bot_profile *) bots = {0};
    struct error error; /* never set: session_open has refused unknown names */
    for (size_t i = 0; i < level->bots->count; i++)
        LIST_PUSH(&bots, bots_find(declared, level->bots->items[i], &error));
    for (size_t i = 0; !level->bots->count && i < declared->count; i++)
        if (!declared->items[i].sweep_only) LIST_PUSH(&bots, &declared->items[i]);
    if (!bots.count) LIST_PUSH(&bots, bots_find(declared, BOT_DEFAULT_NAME, &error));

    const struct result *reach = NULL;
    for (size_t i = 0; i < out->count; i++) /* its verdict is its last result */
        if (strcmp(out->items[i]->check, reach_check.name) == 0) reach = out->items[i];
    results borrowed = {0};
    for (size_t i = 0; i < bots.count; i++) {
        const bot_profile *bot = bots.items[i];
        struct result *result = results_add(out, "bot", level->name);
        result_detail(result, "bot", json_of_text(bot->name));
        if (level->stopped_in) {
            result_judge(result, OUTCOME_SKIPPED, "stopped", "the level cannot be run; see %s",
                         level->stopped_in);
            continue;
        }
        /* A script follows no route, so it needs one only to say that the level is easy enough. */
        bool scripted = bot_is_scripted(bot);
        if (scripted) measure(level, bot, reach, result);
        if (scripted && !(bot->min_wins > 0 && result->outcome == OUTCOME_PASS)) continue;
        if (!reach && !level->finished) reach = reach_borrow(level, result, out, &borrowed);
        if (level->stopped_in) {
            reach_adopt(level, reach, result);
            continue;
        }
        if (!scripted) measure(level, bot, reach, result);
        if (reach && !level->finished) judge_without_route(level, bot, reach, result);
    }
    results_free(&borrowed);
    LIST_FREE(&bots);
}

const check bot_check = {.name = "bot", .run = run, .by_default = by_default};
