#include "checks/coverage/coverage.h"

#include "checks/check.h"
#include "checks/rules/hunt.h"
#include "checks/softlock/exact.h"
#include "checks/softlock/sweep.h"
#include "search/core/rollout.h"
#include "search/core/scheduler.h"

enum {
    SHARE_DIVISOR = 100,
    LEAST_SHARE = 50000,
    AUTOMATIC_DIVISOR = 4,
    PROOF_DIVISOR = 4,
    LONG_WAITS = 4
};

typedef struct guide {
    const level_context *level;
    search_options options;
    struct explorer explorer;
    state_graph graph;
    watch rules;
    suspects suspects;
    bool gathering, won;
} guide;

uint64_t coverage_share(const level_context *level) {
    uint64_t effort = level_effort(level), share = effort / SHARE_DIVISOR;
    /* Exploring saves and compares states all the time, which is dear if they are automatic. */
    if (level->game->traits.holds_all) share /= AUTOMATIC_DIVISOR;
    uint64_t least = effort / 4 < LEAST_SHARE ? effort / 4 : LEAST_SHARE;
    return share > least ? share : least;
}

uint64_t coverage_reserve(const level_context *level) {
    uint64_t chosen = level->project->budget;
    return chosen ? chosen : level_effort(level);
}

/* The goal of the coverage run, which is never reached. */
static bool look(void *context, const fh_view *view) {
    guide *self = context;
    self->won |= view->status == FH_WON;
    watch_tick(&self->rules, &self->explorer.stepper);
    if (self->gathering && view->status == FH_PLAYING)
        suspects_notice(&self->suspects, &self->explorer);
    return false;
}

/* Some things go wrong only with time, which play that hurries on never gives them. */
static void wait_around(struct explorer *explorer) {
    for (unsigned i = 0; i < LONG_WAITS; i++) {
        uint32_t any =
            rng_below(&explorer->stepper.random, (uint32_t)explorer->archive.elites.count);
        explorer_restore(explorer,
                         i ? &explorer->archive.elites.items[any].at : &explorer->stepper.start);
        rollout_idle(explorer, explorer->stepper.longest_wait);
    }
}

/* True if every state was visited. */
static bool explore(guide *self, scheduler *strategies, uint64_t share) {
    struct explorer *explorer = &self->explorer;
    explorer_follow(explorer, &self->level->route);
    if (scheduler_favor(strategies, &exhaustive_strategy, share / PROOF_DIVISOR) ||
        scheduler_run(strategies, share / 8) == VERDICT_EXHAUSTED)
        return true;
    scheduler_favor(strategies, &flags_strategy, share / 8);
    explorer_follow(explorer, &self->level->route);
    wait_around(explorer);
    if (scheduler_run(strategies, share * 3 / 4) == VERDICT_EXHAUSTED) return true;
    if (!explorer->flags.in_use) scheduler_favor(strategies, &flags_strategy, share / 8);
    return false;
}

static void look_for_traps(guide *self, coverage_run *out) {
    const level_context *level = self->level;
    trap_options options = {.search = &self->options,
                            .allowed = level->inputs,
                            .route = &level->route,
                            .route_wins = level->finished,
                            .share = coverage_share(level),
                            .reserve = coverage_reserve(level),
                            .leaves_spoiled = level->checks & CHECK_SET(CHECK_RULES)};
    if (out->covered.proved) {
        exact_traps(&self->explorer.stepper, &self->graph, &options, &out->traps);
    } else {
        sweep_for_traps(&self->explorer, &self->suspects, &options, &out->traps);
    }
}

static void walk_round(guide *self, coverage_run *out) {
    struct explorer *explorer = &self->explorer;
    uint64_t share = coverage_share(self->level);
    scheduler *strategies = scheduler_open(explorer, self->options.memory_bytes);
    explorer->graph = &self->graph;
    self->gathering = true;
    bool proved = explore(self, strategies, share);
    if (!proved) hunt_for_edges(explorer, &self->rules, share / 2);
    hunt_in_the_air(explorer, &self->rules, share / 2);
    self->gathering = false;
    out->covered = (coverage){.won = self->won,
                              .proved = proved,
                              .reports_ground = explorer->stepper.reports_ground,
                              .states = self->graph.numbers.count,
                              .cells = explorer->archive.cells.count - explorer->archive.duplicates,
                              .ticks = target_ticks(explorer->stepper.target)};
    scheduler_describe(strategies, self->options.unit, &out->approximated);
    scheduler_close(strategies);
}

static void coverage_job(struct target *target, const void *context) {
    const level_context *level = context;
    guide self = {.level = level, .options = level_search_options(level)};
    self.rules.wanted = rulebook_for(&level->project->rules, &level->game->buttons, level->name);
    stepper_options stepper = self.options.stepper;
    stepper.goal = (goal_predicate){look, &self};
    stepper.budget = UINT64_MAX; /* each stage counts its own ticks */
    bool playing = target_observe(target)->status == FH_PLAYING;
    explorer_open(&self.explorer, target, &stepper);
    self.explorer.stepper.options.budget = level_effort(level) / 8;

    coverage_run *out = memory_new(1, sizeof *out);
    if (playing) {
        walk_round(&self, out);
    } else {
        out->covered = (coverage){.won = self.won, .proved = true, .states = 1};
    }
    watch_finish(&self.rules, &self.explorer.stepper, level->inputs, coverage_share(level),
                 &out->rules);
    if (playing && self.won && level->checks & CHECK_SET(CHECK_SOFTLOCK))
        look_for_traps(&self, out);

    text reply = {0};
    WIRE_PUT(&reply, out->covered);
    wire_put_strings(&reply, &out->approximated);
    wire_put_rule_report(&reply, &out->rules);
    wire_put_trap_report(&reply, &out->traps);
    worker_reply(&reply);
    coverage_free(out);
    suspects_free(&self.suspects, &self.explorer.stepper);
    state_graph_free(&self.graph);
    explorer_close(&self.explorer);
}

/* Under --only, `reach` is run for its route alone. False if the game did not live through that. */
static bool find_route(level_context *level, struct result *result) {
    if (level->checks & CHECK_SET(CHECK_REACH)) return true;
    results found = {0};
    reach_check.run(level, &found);
    struct result *theirs = found.items[0];
    result->ticks += theirs->ticks;
    if (level->stopped_in) {
        struct result ours = *result;
        *result = *theirs;
        *theirs = ours;
        theirs->check = result->check;
        level->stopped_in = result->check = ours.check;
    }
    results_free(&found);
    return !level->stopped_in;
}

const coverage_run *coverage_take(level_context *level, struct result *result) {
    if (level->coverage_run) return level->coverage_run;
    text reply = {0};
    if (!find_route(level, result) ||
        !level_work(level, START_SEARCH, coverage_job, level, &reply, result))
        return NULL;
    coverage_run *taken = level->coverage_run = memory_new(1, sizeof *taken);
    wire in = wire_open(&reply);
    WIRE_GET(&in, taken->covered);
    wire_get_strings(&in, &taken->approximated);
    wire_get_rule_report(&in, &taken->rules);
    wire_get_trap_report(&in, &taken->traps);
    LIST_FREE(&reply);
    return taken;
}

void coverage_free(coverage_run *taken) {
    if (!taken) return;
    string_list_free(&taken->approximated);
    rule_report_free(&taken->rules);
    trap_report_free(&taken->traps);
    free(taken);
}

char *coverage_describe(const coverage_run *taken) {
    const coverage *covered = &taken->covered;
    if (covered->proved)
        return string_format("all %s states", number_brief(covered->states).digits);
    return string_format("%s ticks of play in %s places", number_brief(covered->ticks).digits,
                         number_brief(covered->cells).digits);
}

void coverage_account(const level_context *level, const coverage_run *taken,
                      struct result *result) {
    result_approximate(result, "inputs: %s", level->inputs->description);
    for (size_t i = 0; i < taken->approximated.count; i++)
        string_list_add(&result->approximated, taken->approximated.items[i]);
    const coverage *covered = &taken->covered;
    result_detail(result, "coverage",
                  json_pack("{sb sI sI}", "exhaustive", covered->proved, "places",
                            (json_int_t)covered->cells, "ticks", (json_int_t)covered->ticks));
}
