/* A fair-share scheduler: the strategy that is farthest behind its share of the ticks goes next.
 * Go-Explore has a head start, and pays little for ticks that find new ground. So the costlier
 * strategies join in only when it stalls, and whatever they find sends the ticks back to it. */
#include "search/strategy/scheduler.h"

#include "base/number.h"
#include "search/strategy/patience.h"

/* Tuning. Judge a change by `test_search_obstacles 10` and `./dev bench`. */
enum {
    /* The head start is this share of the budget, within the two limits. */
    HEAD_START_DIVISOR = 256,
    MOST_HEAD_START = 60000, /* ticks */
    LEAST_HEAD_START_SECONDS = 400,
    /* Ticks that find ground count this much less against Go-Explore. They count a little, and in a
     * large archive fully, or an endless floor would starve the other strategies. */
    PROGRESS_DISCOUNT = 8,
    CLIMB_DISCOUNT = 16, /* likewise for ticks that follow a counter which is setting records */
    NOISY_CLIMB_DISCOUNT = 2,  /* in its place, where most counters are noise */
    LARGE_ARCHIVE = 60000,     /* cells */
    SMALL_ARCHIVE = 1500,      /* elites; below this, both islands hill climb */
    RESTART_DIVISOR = 25,      /* a search that stalls within this share of the budget restarts */
    RACE_RESTART_DIVISOR = 10, /* a close race is won by luck as much as by method */
    MOST_RESTARTS = 4,
    /* In terms of the longest stall, where that is limited. */
    STALL_HEAD_START_DIVISOR = 8,
    STALL_FLAGS_DIVISOR = 4,   /* flags are learnt by then, since new ones prolong the stall */
    STALL_WAIT_DIVISOR = 16,   /* no longer wait is begun, to see a ferry or to begin a proof */
    STALL_PROOFS = 4,          /* a proof that looks set to end within so many is finished */
    STALL_RESTART_DIVISOR = 4, /* rollouts and flag inference restart by this share of it */
    FLAGS_SOONER = 4,          /* flag inference joins in after this share of the head start */
    RACE_GRID_FACTOR = 4,      /* on its share, since it keeps the earliest states */
    LEARNING_FACTOR = 4,       /* on its share, in a stall, until it has learnt anything */
    REROUTE_FLAGS_FACTOR = 6,  /* on its share, since a short stall leaves it little time */
    REROUTE_GAP_FACTOR = 3,    /* likewise, for the jump that has become hard */
    SAMPLING_STALL = 4000,     /* ticks before sampling; it doubles with each route, */
    SAMPLING_LATER = 3,        /* and this many times more if that seems needless */
    TOUR_STALL_DIVISOR = 8,    /* tours begin after this share of it with no new ground, */
    TOUR_DIVISOR = 4,          /* and add at most this share to the ticks of a search that fails */
    LONG_STALL = 1000000,      /* ticks; migration would eat much of a shorter one */
    FIRST_REVIEW = 500000,     /* ticks */
    PLAIN_COST = 10,           /* of a tick of Go-Explore, in the table below */
    SPENT_PICKS = 1 << 20      /* more than any cell is allowed */
};

enum { EXPLORE, UNIFORM, FLAGS, SAMPLING, TOUR, FRONTIER, GAP, WAIT, GRID, EXHAUSTIVE, STRATEGIES };

static const struct {
    const strategy *strategy;
    uint64_t share;
    uint64_t cost;   /* of a tick, roughly: some strategies restore for nearly every one */
    bool first_only; /* of two islands */
} strategies[STRATEGIES] = {[EXPLORE] = {&explore_strategy, 4, PLAIN_COST, false},
                            [UNIFORM] = {&uniform_strategy, 6, PLAIN_COST, true},
                            [FLAGS] = {&flags_strategy, 1, PLAIN_COST, false},
                            [SAMPLING] = {&sampling_strategy, 1, PLAIN_COST, false},
                            [TOUR] = {&tour_strategy, 1, PLAIN_COST, true},
                            [FRONTIER] = {&frontier_strategy, 2, PLAIN_COST, true},
                            [GAP] = {&gap_strategy, 4, PLAIN_COST, false},
                            [WAIT] = {&wait_strategy, 2, 7, true},
                            [GRID] = {&grid_strategy, 2, 15, false},
                            [EXHAUSTIVE] = {&exhaustive_strategy, 1, 11, true}};

struct scheduler {
    struct explorer *explorer;
    size_t memory_bytes;
    void *work[STRATEGIES];
    uint64_t charged[STRATEGIES];     /* ticks */
    uint64_t stalled;                 /* ticks of Go-Explore since the last new ground */
    uint64_t ticks, hard_ticks, cost; /* of all turns; of all but Go-Explore's; weighted */
    uint64_t ground;                  /* that had been found when the last epoch ended */
    uint64_t new_tile_tick;           /* when ground was last found in a new tile, or a new mode */
    uint64_t reviewed_ticks, reviewed_ground;
    unsigned restarts, early_restarts;
    bool idle[STRATEGIES], proved;
    bool limits_stall;
    patience patience;
    repairer *repair; /* or NULL */
};

scheduler *scheduler_open(struct explorer *explorer, size_t memory_bytes) {
    scheduler *self = memory_new(1, sizeof *self);
    *self = (scheduler){.explorer = explorer, .memory_bytes = memory_bytes};
    for (size_t i = 0; i < STRATEGIES; i++)
        self->work[i] = memory_new(1, strategies[i].strategy->size);
    return self;
}

void scheduler_close(scheduler *self) {
    store_limit(self->explorer->stepper.target, SIZE_MAX);
    for (size_t i = 0; i < STRATEGIES; i++) {
        if (strategies[i].strategy->close)
            strategies[i].strategy->close(self->explorer, self->work[i]);
        free(self->work[i]);
    }
    patience_free(&self->patience);
    free(self);
}

void scheduler_limit_stall(scheduler *self, const replay *old_route, bool rerouting) {
    uint64_t route_ticks = 0;
    for (size_t i = 0; old_route && i < old_route->steps.count; i++)
        route_ticks += old_route->steps.items[i].ticks;
    self->limits_stall = true;
    self->patience = patience_begin(self->explorer, rerouting, route_ticks);
    if (rerouting) {
        flags_strategy_hurry(self->work[FLAGS]);
        uniform_hurry(self->work[UNIFORM]);
    }
    if (!rerouting) sampling_strategy_allow_wandering(self->work[SAMPLING]);
    gap_strategy_prepare(self->work[GAP], old_route,
                         patience_limit(&self->patience) / STALL_WAIT_DIVISOR);
}

void scheduler_prolong_stall(scheduler *self, double factor) {
    self->patience.budget_scale *= factor;
}

void scheduler_rejoin(scheduler *self, repairer *repair) {
    self->repair = repair;
    if (repair) self->patience.before = repair_futile_ticks(repair);
}

search_stall scheduler_stall(const scheduler *self) {
    return patience_stall(&self->patience);
}

/* The first island decides for both. No verdict comes before hidden state has been looked for. */
static bool is_out_of_patience(const scheduler *self) {
    return self->limits_stall && self->explorer->island != ISLAND_SECOND &&
           self->patience.stalled > patience_limit(&self->patience);
}

/* In a large state, whichever of SAMPLING and TOUR is due, or else STRATEGIES. These two run when
 * due, and have no share of the ticks. Sampling a route is slow, so only the first comes early, and
 * not even that if `mode` already counts what is collected. */
static size_t due_in_large_state(const scheduler *self) {
    if (!self->explorer->has_large_state) return STRATEGIES;
    bool last_chance = is_out_of_patience(self) || self->idle[EXPLORE];
    uint64_t stalled = self->limits_stall ? self->patience.stalled : self->stalled;
    uint64_t routes = sampling_strategy_routes(self->work[SAMPLING]);
    bool collecting = archive_is_collecting(&self->explorer->archive);
    if (collecting) routes += SAMPLING_LATER;
    uint64_t sampling_stall = (uint64_t)SAMPLING_STALL << routes;
    bool counts = collecting && !self->explorer->archive.most_counter_steps;
    /* A false counter would cost a rerouting search more than all the rest of it. */
    if (!self->idle[SAMPLING] && !(counts && self->patience.rerouting) &&
        (last_chance || stalled + self->ticks / PROGRESS_DISCOUNT > sampling_stall))
        return SAMPLING;
    if (!self->limits_stall || self->idle[TOUR] || self->explorer->island == ISLAND_SECOND)
        return STRATEGIES;
    uint64_t limit = patience_limit(&self->patience);
    uint64_t others = self->ticks - self->charged[TOUR] + (stalled < limit ? limit - stalled : 0);
    /* Old ground with more collected is progress too, if `mode` says so. A sampled counter may be
     * false. */
    bool stuck =
        last_chance || (counts ? stalled > limit / 2
                               : self->ticks - self->new_tile_tick > limit / TOUR_STALL_DIVISOR);
    return stuck && self->charged[TOUR] < others / TOUR_DIVISOR ? TOUR : STRATEGIES;
}

/* What must still be done when patience has run out, or STRATEGIES. */
static size_t due_before_verdict(const scheduler *self) {
    bool rerouting = self->patience.rerouting;
    if (!self->idle[FLAGS] && !(rerouting && self->explorer->flags.in_use)) return FLAGS;
    if (due_in_large_state(self) < STRATEGIES) return due_in_large_state(self);
    if (uniform_is_due(self->explorer, self->work[UNIFORM])) return UNIFORM;
    /* So short a stall may not have carried a flag over a jump that was hard the first time. */
    if (self->explorer->scans_slowly && self->explorer->flags.newest && !rerouting &&
        !self->idle[TOUR] &&
        self->charged[TOUR] < (self->ticks - self->charged[TOUR]) / TOUR_DIVISOR)
        return TOUR;
    if (!self->idle[WAIT] && !rerouting && self->patience.ledge_ends <= FEW_LEDGE_ENDS &&
        self->charged[WAIT] < patience_limit(&self->patience) / 2)
        return WAIT;
    uint64_t allowance = STALL_PROOFS * patience_limit(&self->patience);
    return exhaustive_is_promising(self->explorer, self->work[EXHAUSTIVE], allowance) ? EXHAUSTIVE
                                                                                      : STRATEGIES;
}

bool scheduler_gives_up(scheduler *self) {
    patience_update(&self->patience, self->explorer);
    return is_out_of_patience(self) && due_before_verdict(self) == STRATEGIES;
}

size_t scheduler_bytes(const scheduler *self) {
    size_t bytes = store_bytes(self->explorer->stepper.target) +
                   archive_bytes(&self->explorer->archive) +
                   roadmap_bytes(&self->explorer->roadmap);
    for (size_t i = 0; i < STRATEGIES; i++)
        if (strategies[i].strategy->bytes) bytes += strategies[i].strategy->bytes(self->work[i]);
    return bytes;
}

/* Snapshots get the memory that all else leaves. When evicting them is not enough, the proof is
 * given up, since the other strategies can settle the level without it. */
static bool fit_in_memory(scheduler *self) {
    struct target *target = self->explorer->stepper.target;
    do {
        size_t rest = scheduler_bytes(self) - store_bytes(target);
        if (rest < self->memory_bytes && store_limit(target, self->memory_bytes - rest))
            return true;
    } while (exhaustive_abandon(self->explorer, self->work[EXHAUSTIVE]));
    return false;
}

/* What hill climbing finds depends on chance, so both islands do it where that costs little. */
static bool is_ours(const scheduler *self, size_t which) {
    /* Where ticks are slow, a stall is too short for random play to come upon every leap. */
    bool is_short =
        self->limits_stall && (self->patience.rerouting || self->patience.cost_scale < 1);
    if (which == UNIFORM && !is_short) return false;
    if (which == SAMPLING || which == TOUR) return false;
    if (which == GAP && !self->limits_stall) return false;
    if (self->limits_stall && (which == WAIT || which == EXHAUSTIVE) &&
        patience_limit(&self->patience) / STALL_WAIT_DIVISOR < self->explorer->stepper.longest_wait)
        return false;
    if (self->explorer->island != ISLAND_SECOND || !strategies[which].first_only) return true;
    return which == FRONTIER &&
           (self->restarts || self->explorer->archive.elites.count < SMALL_ARCHIVE);
}

/* STRATEGIES if all are idle. */
static size_t next_strategy(const scheduler *self) {
    const struct stepper *stepper = &self->explorer->stepper;
    uint64_t head_start = stepper->options.budget / HEAD_START_DIVISOR;
    uint64_t shortest = stepper_ticks_in(stepper, LEAST_HEAD_START_SECONDS), least = UINT64_MAX;
    if (head_start > MOST_HEAD_START) head_start = MOST_HEAD_START;
    if (head_start < shortest) head_start = shortest;
    uint64_t longest = patience_limit(&self->patience) / STALL_HEAD_START_DIVISOR;
    if (self->limits_stall && head_start > longest) head_start = longest;
    if (self->limits_stall && !self->explorer->flags.in_use && !self->idle[FLAGS] &&
        self->patience.stalled > patience_limit(&self->patience) / STALL_FLAGS_DIVISOR)
        return FLAGS;
    if (due_in_large_state(self) < STRATEGIES) return due_in_large_state(self);
    size_t chosen = STRATEGIES;
    for (size_t i = 0; i < STRATEGIES; i++) {
        uint64_t due =
            (self->charged[i] + (i == EXPLORE ? self->stalled : 0)) / strategies[i].share;
        if (i == GRID && self->patience.is_race) due /= RACE_GRID_FACTOR;
        if (i == GAP && self->patience.rerouting) due /= REROUTE_GAP_FACTOR;
        if (i == FLAGS && self->patience.rerouting) {
            due /= REROUTE_FLAGS_FACTOR;
        } else if (i == FLAGS && self->charged[GAP] && !self->explorer->flags.in_use) {
            due /= LEARNING_FACTOR;
        }
        if (i != EXPLORE && !(i == UNIFORM && self->patience.rerouting))
            due += head_start / strategies[EXPLORE].share / (i == FLAGS ? FLAGS_SOONER : 1);
        if (!self->idle[i] && is_ours(self, i) && due < least) chosen = i, least = due;
    }
    return chosen;
}

/* Each island explores from its own tiles, and takes the others as tried already. The second has a
 * quarter of them, as its grid searches are the longer job. */
static void skip_if_other_islands(struct explorer *explorer, uint32_t number) {
    cell *in = &explorer->archive.cells.items[number];
    uint64_t key = hash_add(hash_add(0, (uint64_t)in->address.column), (uint64_t)in->address.row);
    if (explorer->island == (key >> 62 ? ISLAND_SECOND : ISLAND_FIRST)) in->picks = SPENT_PICKS;
}

static void wake_all(scheduler *self) {
    for (size_t i = 0; i < STRATEGIES; i++) self->idle[i] = false;
}

static void note_progress(scheduler *self) {
    bool large = self->explorer->archive.cells.count > LARGE_ARCHIVE;
    self->charged[EXPLORE] += self->stalled / (large ? 1 : PROGRESS_DISCOUNT);
    self->stalled = 0;
}

static void take_turn(scheduler *self, size_t which) {
    struct explorer *explorer = self->explorer;
    const struct archive *archive = &explorer->archive;
    if (which == EXPLORE && explorer->island != ISLAND_ONLY)
        for (size_t i = 0; i < archive->news.count; i++)
            skip_if_other_islands(explorer, archive->news.items[i]);
    uint64_t began = target_ticks(explorer->stepper.target), ground = archive->ground_found;
    size_t elites = archive->elites.count;
    uint64_t tiles = archive->ground_tiles + archive->modes.all.count;
    turn taken = strategies[which].strategy->take_turn(explorer, self->work[which]);
    uint64_t spent = target_ticks(explorer->stepper.target) - began;
    bool climbing = which == FLAGS && explorer->flags.counters.climbing;
    bool noisy = flags_are_noisy(&explorer->flags, archive->ground_found);
    *(which == EXPLORE ? &self->stalled : &self->charged[which]) +=
        climbing ? spent / (noisy ? NOISY_CLIMB_DISCOUNT : CLIMB_DISCOUNT) : spent;
    self->ticks += spent;
    if (archive->ground_tiles + archive->modes.all.count != tiles)
        self->new_tile_tick = self->ticks;
    if (which == TOUR) self->patience.before += spent; /* tours do not count toward the stall */
    self->hard_ticks += which == EXPLORE ? 0 : spent;
    self->cost += spent * strategies[which].cost;
    if (archive->ground_found != ground) note_progress(self);
    self->proved |= taken == TURN_EXHAUSTED && !explorer->stepper.halt;
    self->idle[which] = taken == TURN_IDLE;
    if (self->repair && !self->proved) repair_rejoin(self->repair);
    if (archive->elites.count != elites) wake_all(self);
    if (archive->news.count) self->idle[EXPLORE] = false;
    if (self->limits_stall) patience_update(&self->patience, explorer);
}

bool scheduler_may_restart(const scheduler *self) {
    const struct stepper *stepper = &self->explorer->stepper;
    uint64_t spent = target_ticks(stepper->target) - stepper->first_tick;
    uint64_t divisor = self->patience.is_race ? RACE_RESTART_DIVISOR : RESTART_DIVISOR;
    return self->restarts < MOST_RESTARTS && spent <= stepper->options.budget / divisor;
}

void scheduler_restart(scheduler *self) {
    self->restarts++;
    for (size_t i = 0; i < STRATEGIES; i++)
        if (strategies[i].strategy->restart)
            strategies[i].strategy->restart(self->explorer, self->work[i]);
    wake_all(self);
}

/* A search whose archive keeps growing never stalls, so a hard jump near the start would get only
 * one try. The random strategies therefore restart each time that its ticks have doubled. */
static void review(scheduler *self) {
    if (self->ticks < FIRST_REVIEW || self->ticks < 2 * self->reviewed_ticks) return;
    uint64_t ground = self->explorer->archive.ground_found;
    if (self->reviewed_ticks && ground > self->reviewed_ground + self->reviewed_ground / 2) {
        explore_strategy.restart(self->explorer, self->work[EXPLORE]);
        frontier_strategy.restart(self->explorer, self->work[FRONTIER]);
    }
    self->reviewed_ticks = self->ticks;
    self->reviewed_ground = ground;
}

/* With a limit on the stall, rollouts cannot wait for the slower strategies to end before they
 * restart. What flags they have not shown by now are looked for again. */
static void explore_again(scheduler *self) {
    if (!self->limits_stall || self->patience.is_race || self->early_restarts == MOST_RESTARTS)
        return;
    bool overdue = !self->early_restarts && !self->patience.rerouting &&
                   self->patience.stalled > patience_limit(&self->patience) / STALL_RESTART_DIVISOR;
    if (!self->idle[EXPLORE] && !overdue) return;
    explore_strategy.restart(self->explorer, self->work[EXPLORE]);
    if (self->idle[FLAGS]) flags_strategy.restart(self->explorer, self->work[FLAGS]);
    wait_strategy.restart(self->explorer, self->work[WAIT]);
    self->early_restarts++;
    wake_all(self);
}

/* Runs until `*meter`, which is one of the scheduler's own, has risen by `amount`. */
static verdict run(scheduler *self, const uint64_t *meter, uint64_t amount) {
    const struct stepper *stepper = &self->explorer->stepper;
    wake_all(self); /* the caller may have added to the archive */
    if (self->limits_stall) patience_update(&self->patience, self->explorer);
    for (uint64_t began = *meter; !stepper->halt;) {
        if (self->proved) return VERDICT_EXHAUSTED;
        if (*meter - began >= amount) break;
        if (!fit_in_memory(self)) return VERDICT_MEMORY;
        review(self);
        bool impatient = is_out_of_patience(self);
        size_t which = impatient ? due_before_verdict(self) : next_strategy(self);
        if (which == UNIFORM) uniform_set_last(self->work[UNIFORM], impatient);
        if (which < STRATEGIES) {
            take_turn(self, which);
            if (which == EXPLORE) explore_again(self);
        } else if (!impatient && self->explorer->island == ISLAND_ONLY &&
                   scheduler_may_restart(self)) {
            scheduler_restart(self);
        } else {
            return VERDICT_STALLED;
        }
    }
    return stepper->halt == HALT_FOUND ? VERDICT_FOUND : VERDICT_BUDGET;
}

verdict scheduler_run(scheduler *self, uint64_t ticks) {
    return run(self, &self->ticks, ticks);
}

verdict scheduler_run_while_easy(scheduler *self, uint64_t ticks) {
    verdict reached = run(self, &self->hard_ticks, ticks);
    while (reached == VERDICT_BUDGET && !self->explorer->stepper.halt && self->limits_stall &&
           patience_limit(&self->patience) < LONG_STALL)
        reached = run(self, &self->hard_ticks, ticks);
    return reached;
}

verdict scheduler_run_epoch(scheduler *self, uint64_t ticks, size_t memory_bytes) {
    self->memory_bytes = memory_bytes;
    if (self->explorer->archive.ground_found != self->ground) note_progress(self);
    verdict reached = run(self, &self->cost, ticks * PLAIN_COST);
    self->ground = self->explorer->archive.ground_found;
    return reached;
}

void scheduler_become_island(scheduler *self, which_island island) {
    struct explorer *explorer = self->explorer;
    explorer->island = island;
    if (island == ISLAND_SECOND)
        explorer->stepper.random = (rng){rng_next(&explorer->stepper.random)};
    for (uint32_t number = 0; number < explorer->archive.cells.count; number++)
        skip_if_other_islands(explorer, number);
}

bool scheduler_favor(scheduler *self, const strategy *which, uint64_t ticks) {
    size_t number = 0;
    while (number + 1 < STRATEGIES && strategies[number].strategy != which) number++;
    self->idle[number] = false;
    uint64_t began = self->ticks;
    while (!self->explorer->stepper.halt && !self->proved && !self->idle[number] &&
           self->ticks - began < ticks && fit_in_memory(self))
        take_turn(self, number);
    return self->proved;
}

void scheduler_describe(const scheduler *self, const char *unit, string_list *lines) {
    scheduler_describe_with(self, unit, NULL, lines);
}

char *scheduler_describe_grid(const scheduler *self, const char *unit) {
    return grid_strategy.describe(self->explorer, self->work[GRID], unit);
}

void scheduler_describe_with(const scheduler *self, const char *unit, const char *grid_line,
                             string_list *lines) {
    for (size_t i = self->proved ? EXHAUSTIVE : 0; i < STRATEGIES; i++) {
        char *line = i == GRID && grid_line
                         ? string_copy(grid_line)
                         : strategies[i].strategy->describe(self->explorer, self->work[i], unit);
        if (line) LIST_PUSH(lines, line);
    }
    if (is_out_of_patience(self) && !self->proved) {
        search_stall seen = patience_since_ground(&self->patience);
        LIST_PUSH(
            lines,
            string_format("patience: the last new ground took %s ticks, and %s more found none; a "
                          "--budget above the default buys more",
                          number_brief(seen.reached_in).digits, number_brief(seen.ticks).digits));
    }
    if (self->explorer->has_void && !self->proved)
        string_list_add(lines,
                        "falls: the player can fall for ever, so only some falls far below the "
                        "lowest ground were followed");
    if (self->explorer->horizons.any_endless && !self->proved)
        string_list_add(lines, "floors: a level floor seems to go on for ever, so the player was "
                               "not followed far along it");
    if (self->explorer->left_bounds && !self->proved)
        string_list_add(lines, "bounds: the player was not followed far outside view.bounds");
}
