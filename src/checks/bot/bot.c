/* How often does a player with human limits win? docs/bot.md has the model. */
#include <inttypes.h>
#include <math.h>

#include "checks/bot/summary.h"
#include "checks/check.h"
#include "checks/json.h"

enum { MOST_NOTED = 3 };

/* The subject_effort at which a bot thinks for longest. Below it, thought is cut by the square
 * root, because a plan needs some tries however slow the game is. */
static const double full_effort = 200e6;

typedef LIST(const bot_profile *) lineup;

/* What is known of the way through a level. */
typedef struct way {
    bool sought, unsettled;
    position gap;
} way;

static void play_job(host *running, const void *context) {
    const bot_task *task = context;
    walker walk;
    walker_open(&walk, running, &task->search.walk);
    walker_calibrate(&walk);
    if (walk.halt == HALT_FOUND) walk.halt = HALT_NONE;
    run_list all = {.unit_x = walk.unit_x, .unit_y = walk.unit_y};
    (bot_is_scripted(task->bot) ? script_play : human_play)(&walk, task, &all);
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
    walker_close(&walk);
}

static bool play(subject *level, const bot_task *task, run_list *all, result *made) {
    text reply = {0};
    if (!subject_work(level, play_job, task, &reply, made)) return false;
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

static way way_after(const subject *level, const results *so_far) {
    for (size_t i = 0; i < so_far->count; i++) {
        const result *one = so_far->items[i];
        if (strcmp(one->check, reach_check.name) == 0 && !level->finished)
            return (way){true, one->outcome == OUTCOME_UNKNOWN, one->at};
    }
    return (way){.sought = level->finished};
}

/* Has reach find a route, as it would have done had it been chosen. False if the game stopped. */
static bool seek_way(subject *level, way *known, result *made) {
    results found = {0};
    reach_check.run(level, &found);
    *known = way_after(level, &found);
    result *reached = found.items[0];
    made->ticks += reached->ticks;
    if (level->stopped_in) {
        level->stopped_in = made->check;
        result_judge(made, reached->outcome, reached->kind, "%s", reached->message);
        made->at = reached->at;
        for (size_t i = 0; i < reached->notes.count; i++)
            string_list_add(&made->notes, reached->notes.items[i]);
        made->replay_text = string_copy(reached->replay_text);
    } else if (!level->finished) {
        result_note(made, "reach finds no route: %s", reached->message);
    }
    results_free(&found);
    return !level->stopped_in;
}

static const char *how(const bot_run *run) {
    return run->end == RUN_DIED ? "died" : "stuck";
}

static void add_details(const subject *level, const summary *sum, result *made) {
    result_detail(made, "wins", json_integer((json_int_t)sum->wins));
    result_detail(made, "runs", json_integer((json_int_t)sum->runs));
    result_detail(made, "interval",
                  json_pack("[oo]", json_of_figure(sum->low), json_of_figure(sum->high)));
    result_detail(made, "median_seconds",
                  json_of_figure(sum->median_ticks / level->setup->game.traits.tick_hz));
    json_t *endings = json_array();
    for (size_t i = 0; i < sum->endings.count; i++) {
        const ending *one = &sum->endings.items[i];
        const position *at = &one->typical->obstacle;
        json_array_append_new(endings,
                              json_pack("{so so sI sI ss}", "x", json_of_figure(at->x), "y",
                                        json_of_figure(at->y), "room", (json_int_t)at->room,
                                        "count", (json_int_t)one->count, "how", how(one->typical)));
    }
    result_detail(made, "endings", endings);
}

static void note_endings(const summary *sum, result *made) {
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
    if (line.count) LIST_PUSH(&made->notes, text_take(&line));
}

static void note_model(const subject *level, const bot_profile *bot, const run_list *all,
                       result *made) {
    result_approximate(made, "a model, not calibrated against people: timing error %s ms",
                       number_exact(bot->timing_ms).digits);
    if (bot_is_scripted(bot)) return;
    result_approximate(made,
                       "it reacts in %s ms, makes at most %" PRIu64 " presses a second, and keeps "
                       "to the ledges of one route; there may be an easier way",
                       number_exact(bot->reaction_ms).digits, bot->presses_per_second);
    if (all->by_rote && level->finished)
        result_note(made, "it could not finish ledge by ledge, even with no timing error, so it "
                          "plays the route as a whole; a person may do much better");
}

static void judge(const subject *level, const bot_task *task, const summary *sum, bool unsettled,
                  result *made) {
    const bot_profile *bot = task->bot;
    text line = {0};
    text_printf(&line, "%s wins %zu of %zu (%.0f%% to %.0f%%)", bot->name, sum->wins, sum->runs,
                100 * sum->low, 100 * sum->high);
    if (sum->wins)
        text_printf(&line, ", typically in %s",
                    subject_seconds(level, (uint64_t)sum->median_ticks).digits);
    if (sum->runs < task->runs) {
        result_judge(made, OUTCOME_UNKNOWN, "budget",
                     "%" PRIu64 " runs do not fit in %s ticks (raise --budget); so far %s",
                     task->runs, number_brief(task->search.walk.budget).digits, line.items);
    } else if (unsettled) {
        result_judge(made, OUTCOME_UNKNOWN, "no-route",
                     "reach did not settle this level, so there is no route to follow; %s",
                     line.items);
    } else if (sum->high < bot->min_wins) {
        result_judge(made, OUTCOME_FAIL, "too-hard", "too hard: %s; min_wins is %g%%", line.items,
                     100 * bot->min_wins);
    } else if (sum->low > bot->max_wins) {
        result_judge(made, OUTCOME_FAIL, "too-easy", "too easy: %s; max_wins is %g%%", line.items,
                     100 * bot->max_wins);
    } else {
        result_judge(made, OUTCOME_PASS, "measured", "%s", line.items);
        double rate = (double)sum->wins / (double)sum->runs;
        if (rate < bot->min_wins || rate > bot->max_wins)
            result_note(made, "that rate is outside the band, but its interval is not; more runs "
                              "would settle it");
    }
    LIST_FREE(&line);
}

/* A level that is too easy is shown by a win, and any other by its commonest loss. */
static void record_typical(subject *level, const bot_profile *bot, const summary *sum,
                           result *made) {
    const bot_run *shown = sum->endings.count ? sum->endings.items[0].typical : NULL;
    if (sum->low > bot->max_wins) shown = sum->first_win;
    if (!shown) return;
    made->at = shown->obstacle;
    replay again;
    subject_record(level, &shown->played, &again, made);
    replay_free(&again);
}

static void measure(subject *level, const bot_profile *bot, const way *known, result *made) {
    const setup *ready = level->setup;
    const char *name = level->level->name;
    bot_task task = {.bot = bot,
                     .runs = ready->runs ? ready->runs : bot->runs,
                     .seed = hash_add(hash_bytes(name, strlen(name)), ready->project.seed),
                     .search = subject_search_options(level),
                     .effort = sqrt((double)subject_effort(level) / full_effort),
                     .route = &level->route,
                     .gap = known->gap,
                     .hold = bot_mask(&bot->hold, &ready->game.buttons),
                     .tap = bot_mask(&bot->tap, &ready->game.buttons)};
    run_list all = {0};
    if (!play(level, &task, &all, made)) return;
    summary sum = summary_make(&all);
    judge(level, &task, &sum, known->unsettled && !bot_is_scripted(bot), made);
    add_details(level, &sum, made);
    note_endings(&sum, made);
    note_model(level, bot, &all, made);
    record_typical(level, bot, &sum, made);
    LIST_FREE(&sum.endings);
    for (size_t i = 0; i < all.runs.count; i++) LIST_FREE(&all.runs.items[i].played);
    LIST_FREE(&all.runs);
}

/* Those that were named, or else those that foothold.ini has for every check. */
static lineup asked_for(const setup *ready) {
    const bot_list *declared = &ready->project.bots;
    lineup bots = {0};
    error unknown; /* setup_open has refused those */
    for (size_t i = 0; i < ready->bots.count; i++)
        LIST_PUSH(&bots, bots_find(declared, ready->bots.items[i], &unknown));
    for (size_t i = 0; !ready->bots.count && i < declared->count; i++)
        if (!declared->items[i].sweep_only) LIST_PUSH(&bots, &declared->items[i]);
    return bots;
}

static void run(subject *level, results *out) {
    lineup bots = asked_for(level->setup);
    error never;
    if (!bots.count)
        LIST_PUSH(&bots, bots_find(&level->setup->project.bots, BOT_DEFAULT_NAME, &never));
    way known = way_after(level, out);
    for (size_t i = 0; i < bots.count; i++) {
        const bot_profile *bot = bots.items[i];
        result *made = results_add(out, "bot", level->level->name);
        result_detail(made, "bot", json_of_text(bot->name));
        if (level->stopped_in) {
            result_judge(made, OUTCOME_SKIPPED, "stopped", "the level cannot be run; see %s",
                         level->stopped_in);
        } else if (bot_is_scripted(bot) || known.sought || seek_way(level, &known, made)) {
            measure(level, bot, &known, made);
        }
    }
    LIST_FREE(&bots);
}

static bool by_default(const setup *ready) {
    lineup bots = asked_for(ready);
    bool any = bots.count > 0;
    LIST_FREE(&bots);
    return any;
}

const check bot_check = {.name = "bot", .run = run, .by_default = by_default};
