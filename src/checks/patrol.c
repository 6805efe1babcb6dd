#include "checks/patrol.h"

#include "checks/check.h"
#include "checks/rules/hunt.h"
#include "checks/softlock/exact.h"
#include "checks/softlock/sweep.h"
#include "search/ladder.h"
#include "search/rollout.h"

enum {
    SHARE_DIVISOR = 100,
    LEAST_SHARE = 50000,
    AUTOMATIC_DIVISOR = 4,
    PROOF_DIVISOR = 4,
    LONG_WAITS = 4
};

typedef struct guide {
    const subject *level;
    search_options options;
    survey land;
    state_graph graph;
    watch rules;
    suspects suspects;
    bool gathering, won;
} guide;

uint64_t patrol_share(const subject *level) {
    uint64_t effort = subject_effort(level), share = effort / SHARE_DIVISOR;
    /* Exploring saves and compares states all the time, which is dear if they are automatic. */
    if (!level->setup->game.traits.state_size) share /= AUTOMATIC_DIVISOR;
    uint64_t least = effort / 4 < LEAST_SHARE ? effort / 4 : LEAST_SHARE;
    return share > least ? share : least;
}

uint64_t patrol_reserve(const subject *level) {
    uint64_t chosen = level->setup->project.budget;
    return chosen ? chosen : subject_effort(level);
}

/* The quest of the patrol, which is never reached. */
static bool look(void *context, const fh_view *view) {
    guide *self = context;
    self->won |= view->status == FH_WON;
    watch_tick(&self->rules, &self->land.walk);
    if (self->gathering && view->status == FH_PLAYING)
        suspects_notice(&self->suspects, &self->land);
    return false;
}

/* Some things go wrong only with time, which play that hurries on never gives them. */
static void wait_around(survey *land) {
    for (unsigned i = 0; i < LONG_WAITS; i++) {
        uint32_t any = rng_below(&land->walk.random, (uint32_t)land->map.cells.count);
        survey_return(land, i ? &land->map.cells.items[any].at : &land->walk.start);
        rollout_idle(land, land->walk.longest_wait);
    }
}

/* True if every state was visited. */
static bool explore(guide *self, ladder *rungs, uint64_t share) {
    survey *land = &self->land;
    survey_follow(land, &self->level->route);
    if (ladder_favor(rungs, &exhaust_rung, share / PROOF_DIVISOR) ||
        ladder_climb(rungs, share / 8) == VERDICT_EXHAUSTED)
        return true;
    ladder_favor(rungs, &facts_rung, share / 8);
    survey_follow(land, &self->level->route);
    wait_around(land);
    if (ladder_climb(rungs, share * 3 / 4) == VERDICT_EXHAUSTED) return true;
    if (!land->facts.in_use) ladder_favor(rungs, &facts_rung, share / 8);
    return false;
}

static void look_for_traps(guide *self, patrol *out) {
    const subject *level = self->level;
    trap_options options = {.search = &self->options,
                            .allowed = &level->setup->inputs,
                            .route = &level->route,
                            .route_wins = level->finished,
                            .share = patrol_share(level),
                            .reserve = patrol_reserve(level),
                            .leaves_spoiled = level->checks & check_set_of(&rules_check)};
    if (out->covered.proved) {
        exact_traps(&self->land.walk, &self->graph, &options, &out->traps);
    } else {
        sweep_for_traps(&self->land, &self->suspects, &options, &out->traps);
    }
}

static void walk_round(guide *self, patrol *out) {
    survey *land = &self->land;
    uint64_t share = patrol_share(self->level);
    ladder *rungs = ladder_open(land, self->options.memory_bytes);
    land->graph = &self->graph;
    self->gathering = true;
    bool proved = explore(self, rungs, share);
    if (!proved) hunt_for_edges(land, &self->rules, share / 2);
    hunt_in_the_air(land, &self->rules, share / 2);
    self->gathering = false;
    out->covered = (coverage){.won = self->won,
                              .proved = proved,
                              .reports_ground = land->walk.reports_ground,
                              .states = self->graph.numbers.count,
                              .places = land->map.places.count - land->map.echoes,
                              .ticks = host_ticks(land->walk.host)};
    ladder_describe(rungs, self->options.unit, &out->approximated);
    ladder_close(rungs);
}

static void patrol_job(host *running, const void *context) {
    const subject *level = context;
    const setup *ready = level->setup;
    guide self = {.level = level, .options = subject_search_options(level)};
    self.rules.wanted =
        rulebook_for(&ready->project.rules, &ready->game.buttons, level->level->name);
    walk_options walk = self.options.walk;
    walk.quest = (quest){look, &self};
    walk.budget = UINT64_MAX; /* each stage counts its own ticks */
    bool playing = host_observe(running)->status == FH_PLAYING;
    survey_open(&self.land, running, &walk);
    self.land.walk.options.budget = subject_effort(level) / 8;

    patrol *out = memory_new(1, sizeof *out);
    if (playing) {
        walk_round(&self, out);
    } else {
        out->covered = (coverage){.won = self.won, .proved = true, .states = 1};
    }
    watch_finish(&self.rules, &self.land.walk, &ready->inputs, patrol_share(level), &out->rules);
    if (playing && self.won && level->checks & check_set_of(&softlock_check))
        look_for_traps(&self, out);

    text reply = {0};
    WIRE_PUT(&reply, out->covered);
    wire_put_strings(&reply, &out->approximated);
    wire_put_rule_report(&reply, &out->rules);
    wire_put_trap_report(&reply, &out->traps);
    worker_reply(&reply);
    patrol_free(out);
    suspects_free(&self.suspects, &self.land.walk);
    state_graph_free(&self.graph);
    survey_close(&self.land);
}

/* Under --only, `reach` is run for its route alone. False if the game did not live through that. */
static bool find_route(subject *level, result *made) {
    if (level->checks & check_set_of(&reach_check)) return true;
    results found = {0};
    reach_check.run(level, &found);
    result *theirs = found.items[0];
    made->ticks += theirs->ticks;
    if (level->stopped_in) {
        result ours = *made;
        *made = *theirs;
        *theirs = ours;
        theirs->check = made->check;
        level->stopped_in = made->check = ours.check;
    }
    results_free(&found);
    return !level->stopped_in;
}

const patrol *patrol_take(subject *level, result *made) {
    if (level->patrol) return level->patrol;
    text reply = {0};
    if (!find_route(level, made) || !subject_work(level, patrol_job, level, &reply, made))
        return NULL;
    patrol *taken = level->patrol = memory_new(1, sizeof *taken);
    wire in = wire_open(&reply);
    WIRE_GET(&in, taken->covered);
    wire_get_strings(&in, &taken->approximated);
    wire_get_rule_report(&in, &taken->rules);
    wire_get_trap_report(&in, &taken->traps);
    LIST_FREE(&reply);
    return taken;
}

void patrol_free(patrol *taken) {
    if (!taken) return;
    string_list_free(&taken->approximated);
    rule_report_free(&taken->rules);
    trap_report_free(&taken->traps);
    free(taken);
}

char *patrol_describe(const patrol *taken) {
    const coverage *covered = &taken->covered;
    if (covered->proved)
        return string_format("all %s states", number_brief(covered->states).digits);
    return string_format("%s ticks of play in %s places", number_brief(covered->ticks).digits,
                         number_brief(covered->places).digits);
}

void patrol_account(const subject *level, const patrol *taken, result *made) {
    result_approximate(made, "inputs: %s", level->setup->inputs.description);
    for (size_t i = 0; i < taken->approximated.count; i++)
        string_list_add(&made->approximated, taken->approximated.items[i]);
    const coverage *covered = &taken->covered;
    result_detail(made, "coverage",
                  json_pack("{sb sI sI}", "exhaustive", covered->proved, "places",
                            (json_int_t)covered->places, "ticks", (json_int_t)covered->ticks));
}
