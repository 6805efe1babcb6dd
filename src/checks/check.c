#include "checks/check.h"

#include <stdio.h>
#include <string.h>

#include "run/budget.h"

enum { MOST_SURPLUS = 19 /* default budgets */ };

void level_recall_route(level_context *level) {
    if (!level->route.count && level->saved) replay_inputs(level->saved, &level->route);
    if (level->saved && level->saved->by_hand) return;
    if (!input_set_allows(level->inputs, &level->route)) level->route.count = 0;
}

void level_hand_over(const level_context *level, text *out) {
    uint64_t vouched = level->launch.warm ? level->launch.warm->vouched : 0;
    WIRE_PUT(out, vouched);
    WIRE_PUT(out, level->launch.known_crashes);
    wire_put_optional(out, level->stopped_in);
    WIRE_PUT(out, level->stopped_by);
    WIRE_PUT(out, level->finished);
    wire_put_inputs(out, &level->route);
    wire_put_optional(out, level->confirmed);
    WIRE_PUT(out, level->examined);
    wire_put_optional(out, level->distrust);
    WIRE_PUT(out, level->drawing);
    wire_put_optional(out, level->drawing_effect);
    if (level->coverage.count) text_add(out, level->coverage.items, level->coverage.count);
}

void level_take_over(level_context *level, const text *handed) {
    wire in = wire_open(handed);
    uint64_t vouched;
    WIRE_GET(&in, vouched);
    if (level->launch.warm) level->launch.warm->vouched = vouched;
    WIRE_GET(&in, level->launch.known_crashes);
    char *stopped_in = wire_get_optional(&in);
    if (stopped_in)
        level->stopped_in =
            strcmp(stopped_in, doctor_check.name) == 0 ? doctor_check.name : reach_check.name;
    free(stopped_in);
    WIRE_GET(&in, level->stopped_by);
    WIRE_GET(&in, level->finished);
    wire_get_inputs(&in, &level->route);
    level->confirmed = wire_get_optional(&in);
    WIRE_GET(&in, level->examined);
    level->distrust = wire_get_optional(&in);
    WIRE_GET(&in, level->drawing);
    level->drawing_effect = wire_get_optional(&in);
    if (in.left) text_add(&level->coverage, in.next, in.left);
}

bool level_needs_drawing(level_context *level, char *effect) {
    if (!level->launch.skipped) {
        free(effect);
        return false;
    }
    level->launch.skipped = NULL;
    level->drawing = DRAWING_NEEDED;
    level->drawing_effect = effect;
    level->examined = false;
    return true;
}

static bool route_respawns(const level_context *level) {
    if (!level->confirmed) return level->saved && level->saved->respawns;
    replay won;
    struct error error;
    bool respawns =
        replay_parse(level->name, level->confirmed, strlen(level->confirmed), &won, &error) &&
        won.respawns;
    replay_free(&won);
    return respawns;
}

void level_run_check(level_context *level, const check *chosen, results *out) {
    const function_set *skippable = &level->game->traits.skippable;
    bool on_trust = chosen == &reach_check || chosen == &doctor_check;
    bool skips = skippable->count && (level->drawing == DRAWING_IDLE ||
                                      (level->drawing == DRAWING_UNTESTED && on_trust));
    level->launch.skipped = skips ? skippable : NULL;
    /* A death on one tick may fall between two frames, and then runs cannot be lined up. */
    level->launch.respawns =
        level->project->respawns && (chosen != &displays_check || route_respawns(level));
    size_t first = out->count;
    crash_set known = level->launch.known_crashes;
    chosen->run(level, out);
    if (skips && !level->launch.skipped) {
        results misled = results_split_off(out, first);
        level->launch.known_crashes = known;
        level->stopped_in = NULL;
        chosen->run(level, out);
        for (size_t i = 0; i < misled.count; i++)
            out->items[first]->ticks += misled.items[i]->ticks;
        results_free(&misled);
    } else if (skips && !(chosen == &reach_check && level->finished)) {
        for (size_t i = first; i < out->count; i++)
            result_approximate(out->items[i], "drawing: skipped, except in replays and in the runs "
                                              "that doctor compares");
    }
}

launch level_launch(const level_context *level, start_mode start) {
    launch wanted = level->launch;
    wanted.start = start;
    return wanted;
}

bool level_resume(level_context *level) {
    crash_set *known = &level->launch.known_crashes;
    uint64_t signature = level->stopped_by;
    level->stopped_by = 0;
    if (!level->stopped_in || !signature || crash_set_holds(known, signature)) return false;
    known->signatures[known->count++] = signature;
    /* An examination that a crash cut short says nothing about the game's determinism. */
    if (level->distrust && strcmp(level->stopped_in, doctor_check.name) == 0) {
        level->examined = false;
        free(level->distrust);
        level->distrust = NULL;
    }
    level->stopped_in = NULL;
    return true;
}

uint64_t level_budget(const level_context *level) {
    uint64_t chosen = level->project->budget;
    return chosen ? chosen : budget_default(&level->game->traits.costs);
}

uint64_t level_ticks_left(const level_context *level) {
    uint64_t budget = level_budget(level), spent = 0;
    for (size_t i = level->first_result; level->results && i < level->results->count; i++)
        spent += level->results->items[i]->ticks;
    return spent < budget ? budget - spent : 0;
}

uint64_t level_effort(const level_context *level) {
    uint64_t usual = budget_default(&level->game->traits.costs), chosen = level_budget(level);
    return chosen < usual ? chosen : usual;
}

uint64_t level_surplus(const level_context *level) {
    uint64_t effort = level_effort(level), surplus = level_budget(level) - effort;
    return surplus < MOST_SURPLUS * effort ? surplus : MOST_SURPLUS * effort;
}

search_options level_search_options(const level_context *level) {
    return (search_options){.stepper = {.masks = level->inputs->masks.items,
                                        .mask_count = level->inputs->masks.count,
                                        .seed = level->project->seed,
                                        .budget = level_ticks_left(level),
                                        .wait_seconds = level->project->wait_seconds},
                            .memory_bytes = (size_t)level->project->memory_mb << 20,
                            .unit = level->project->unit};
}

static void search_job(struct target *target, const void *context) {
    search_result found;
    search_options options = *(const search_options *)context;
    options.in_islands = true;
    if (own_progress->searching) options.stepper.best = &own_progress->best;
    search_run(target, &options, &found);
    text reply = {0};
    wire_put_search_result(&reply, &found);
    worker_reply(&reply);
    search_result_free(&found);
}

bool level_search(level_context *level, const search_options *options, search_result *out,
                  struct result *result) {
    *out = (search_result){0};
    text reply = {0};
    if (own_progress->searching && !progress_must_stop()) best_forget(&own_progress->best);
    if (!level_work(level, START_SEARCH, search_job, options, &reply, result)) return false;
    wire in = wire_open(&reply);
    wire_get_search_result(&in, out);
    LIST_FREE(&reply);
    return true;
}

number_text level_seconds(const level_context *level, uint64_t ticks) {
    number_text shown;
    double seconds = (double)ticks / level->game->traits.tick_hz;
    snprintf(shown.digits, sizeof shown.digits, "%.*f s", seconds < 10 ? 2 : 1, seconds);
    return shown;
}
