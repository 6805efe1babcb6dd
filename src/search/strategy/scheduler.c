/* Exploring has all the ticks for as long as it finds new ground; when it stalls, the costlier
 * strategies join in, and whatever they find sends the ticks back to it. */
#include "search/strategy/scheduler.h"

enum {
    GRACE_TICKS = 60000, /* without new ground, before exploring has stalled; at most: */
    GRACE_DIVISOR = 256, /* this share of the budget, but at least: */
    GRACE_SECONDS = 400,
    /* Ticks that find ground count this much less against exploring. They count a little, and in
     * a vast map fully, or an endless floor would starve the other strategies. */
    FRUITFUL_DISCOUNT = 8,
    VAST_MAP = 60000, /* cells */
    /* A search that dries up within this share of the budget can afford to try again. */
    RENEWAL_DIVISOR = 25,
    MOST_RENEWALS = 4,
    FIRST_REVIEW = 500000 /* ticks */
};

enum { PLAIN_COST = 10, SPENT_PICKS = 1 << 20, SMALL_MAP = 1500 /* elites */ };

static const struct {
    const strategy *strategy;
    uint64_t share;
    uint64_t
        cost; /* of a tick, roughly: some strategies go back to a snapshot for nearly every one */
    bool first_only; /* of two islands */
} strategies[] = {{&explore_strategy, 4, PLAIN_COST, false},
                  {&flags_strategy, 1, PLAIN_COST, false},
                  {&frontier_strategy, 2, PLAIN_COST, true},
                  {&wait_strategy, 1, 7, true},
                  {&grid_strategy, 2, 15, false},
                  {&exhaustive_strategy, 1, 11, true}};

enum {
    STRATEGIES = COUNT_OF(strategies),
    EXPLORING = 0,
    ATTACKING = 2,
    REFINING = STRATEGIES - 2,
    EXHAUSTING = STRATEGIES - 1
};

struct scheduler {
    struct explorer *explorer;
    size_t memory_bytes;
    void *work[STRATEGIES];
    uint64_t charged[STRATEGIES];
    uint64_t stalled;                 /* ticks of exploring since the last new ground */
    uint64_t ticks, hard_ticks, cost; /* of all turns; of all but exploring's; weighted */
    uint64_t ground;                  /* that had been found when the last epoch ended */
    uint64_t reviewed_ticks, reviewed_ground;
    which_island island;
    unsigned renewals;
    bool idle[STRATEGIES], proved;
};

scheduler *scheduler_open(struct explorer *explorer, size_t memory_bytes) {
    scheduler *self = memory_new(1, sizeof *self);
    *self = (scheduler){.explorer = explorer, .memory_bytes = memory_bytes};
    for (size_t i = 0; i < STRATEGIES; i++)
        self->work[i] = memory_new(1, strategies[i].strategy->size);
    return self;
}

void scheduler_close(scheduler *self) {
    for (size_t i = 0; i < STRATEGIES; i++) {
        if (strategies[i].strategy->close)
            strategies[i].strategy->close(self->explorer, self->work[i]);
        free(self->work[i]);
    }
    free(self);
}

size_t scheduler_bytes(const scheduler *self) {
    size_t bytes =
        target_memory(self->explorer->stepper.target) + archive_bytes(&self->explorer->archive);
    for (size_t i = 0; i < STRATEGIES; i++)
        if (strategies[i].strategy->bytes) bytes += strategies[i].strategy->bytes(self->work[i]);
    return bytes;
}

/* The attack's finds are a matter of luck, so both islands try theirs where that costs little: on a
 * small map, or once the search has been renewed. */
static bool is_ours(const scheduler *self, size_t which) {
    if (self->island != ISLAND_SECOND || !strategies[which].first_only) return true;
    return strategies[which].strategy == &frontier_strategy &&
           (self->renewals || self->explorer->archive.elites.count < SMALL_MAP);
}

static uint64_t grace_of(const struct stepper *stepper) {
    uint64_t share = stepper->options.budget / GRACE_DIVISOR;
    uint64_t ticks = share < GRACE_TICKS ? share : GRACE_TICKS;
    uint64_t least = stepper_ticks_in(stepper, GRACE_SECONDS);
    return ticks > least ? ticks : least;
}

/* The strategy that is farthest behind its share, or RUNGS if all are idle. */
static size_t next_strategy(const scheduler *self) {
    uint64_t grace = grace_of(&self->explorer->stepper), least = UINT64_MAX;
    size_t chosen = STRATEGIES;
    for (size_t i = 0; i < STRATEGIES; i++) {
        uint64_t due = i == EXPLORING ? (self->charged[i] + self->stalled) / strategies[i].share
                                      : (self->charged[i] / strategies[i].share) + grace / 4;
        if (!self->idle[i] && is_ours(self, i) && due < least) chosen = i, least = due;
    }
    return chosen;
}

/* Each island explores from its own tiles, and takes the others as tried already. The second has a
 * quarter of them, as its sweeps are the longer job. */
static void leave_if_others(scheduler *self, uint32_t number) {
    cell *in = &self->explorer->archive.cells.items[number];
    uint64_t key = hash_add(hash_add(0, (uint64_t)in->address.column), (uint64_t)in->address.row);
    if (self->island == (key >> 62 ? ISLAND_SECOND : ISLAND_FIRST)) in->picks = SPENT_PICKS;
}

static void wake(scheduler *self) {
    for (size_t i = 0; i < STRATEGIES; i++) self->idle[i] = false;
}

static void forgive_exploring(scheduler *self) {
    bool vast = self->explorer->archive.cells.count > VAST_MAP;
    self->charged[EXPLORING] += self->stalled / (vast ? 1 : FRUITFUL_DISCOUNT);
    self->stalled = 0;
}

static void take_turn(scheduler *self, size_t which) {
    const struct archive *archive = &self->explorer->archive;
    for (size_t i = 0; which == EXPLORING && self->island != ISLAND_ONLY && i < archive->news.count;
         i++)
        leave_if_others(self, archive->news.items[i]);
    uint64_t began = target_ticks(self->explorer->stepper.target), ground = archive->ground_found;
    size_t elites = archive->elites.count;
    turn taken = strategies[which].strategy->take_turn(self->explorer, self->work[which]);
    uint64_t spent = target_ticks(self->explorer->stepper.target) - began;
    *(which == EXPLORING ? &self->stalled : &self->charged[which]) += spent;
    self->ticks += spent;
    self->hard_ticks += which == EXPLORING ? 0 : spent;
    self->cost += spent * strategies[which].cost;
    if (archive->ground_found != ground) forgive_exploring(self);
    self->proved |= taken == TURN_EXHAUSTED && !self->explorer->stepper.halt;
    self->idle[which] = taken == TURN_IDLE;
    if (archive->elites.count != elites) wake(self);
    if (archive->news.count) self->idle[EXPLORING] = false;
}

bool scheduler_may_renew(const scheduler *self) {
    const struct stepper *stepper = &self->explorer->stepper;
    uint64_t spent = target_ticks(stepper->target) - stepper->first_tick;
    return self->renewals < MOST_RENEWALS && spent <= stepper->options.budget / RENEWAL_DIVISOR;
}

void scheduler_renew(scheduler *self) {
    self->renewals++;
    for (size_t i = 0; i < STRATEGIES; i++)
        if (strategies[i].strategy->renew)
            strategies[i].strategy->renew(self->explorer, self->work[i]);
    wake(self);
}

/* A map that never stops growing never dries up to be renewed, and a hard jump near the start would
 * get only one try. So the lucky strategies start over each time the ticks have doubled. */
static void review(scheduler *self) {
    if (self->ticks < FIRST_REVIEW || self->ticks < 2 * self->reviewed_ticks) return;
    uint64_t ground = self->explorer->archive.ground_found;
    if (self->reviewed_ticks && ground > self->reviewed_ground + self->reviewed_ground / 2) {
        explore_strategy.renew(self->explorer, self->work[EXPLORING]);
        frontier_strategy.renew(self->explorer, self->work[ATTACKING]);
    }
    self->reviewed_ticks = self->ticks;
    self->reviewed_ground = ground;
}

/* Climbs until `*meter`, which is one of the scheduler's own, has risen by `amount`. */
static verdict climb(scheduler *self, const uint64_t *meter, uint64_t amount) {
    const struct stepper *stepper = &self->explorer->stepper;
    wake(self); /* the caller may have added to the map */
    for (uint64_t began = *meter; !stepper->halt;) {
        if (self->proved) return VERDICT_EXHAUSTED;
        if (*meter - began >= amount) break;
        if (scheduler_bytes(self) > self->memory_bytes) return VERDICT_MEMORY;
        review(self);
        size_t which = next_strategy(self);
        if (which < STRATEGIES) {
            take_turn(self, which);
        } else if (self->island == ISLAND_ONLY && scheduler_may_renew(self)) {
            scheduler_renew(self);
        } else {
            return VERDICT_STALLED;
        }
    }
    return stepper->halt == HALT_FOUND ? VERDICT_FOUND : VERDICT_BUDGET;
}

verdict scheduler_run(scheduler *self, uint64_t ticks) {
    return climb(self, &self->ticks, ticks);
}

verdict scheduler_climb_while_easy(scheduler *self, uint64_t ticks) {
    return climb(self, &self->hard_ticks, ticks);
}

void scheduler_part(scheduler *self, which_island island) {
    self->island = island;
    if (island == ISLAND_SECOND)
        self->explorer->stepper.random = (rng){rng_next(&self->explorer->stepper.random)};
    for (uint32_t number = 0; number < self->explorer->archive.cells.count; number++)
        leave_if_others(self, number);
    refine_part(self->explorer, self->work[REFINING], island);
}

verdict scheduler_climb_part(scheduler *self, uint64_t ticks, size_t memory_bytes) {
    self->memory_bytes = memory_bytes;
    if (self->explorer->archive.ground_found != self->ground) forgive_exploring(self);
    verdict reached = climb(self, &self->cost, ticks * PLAIN_COST);
    self->ground = self->explorer->archive.ground_found;
    return reached;
}

bool scheduler_favor(scheduler *self, const strategy *which, uint64_t ticks) {
    const struct stepper *stepper = &self->explorer->stepper;
    size_t number = 0;
    while (number < EXHAUSTING && strategies[number].strategy != which) number++;
    self->idle[number] = false;
    uint64_t began = target_ticks(stepper->target);
    while (!stepper->halt && !self->proved && !self->idle[number] &&
           target_ticks(stepper->target) - began < ticks &&
           scheduler_bytes(self) <= self->memory_bytes)
        take_turn(self, number);
    return self->proved;
}

void scheduler_describe(const scheduler *self, const char *unit, string_list *lines) {
    scheduler_describe_with(self, unit, &(string_list){0}, lines);
}

void scheduler_describe_second(const scheduler *self, const char *unit, string_list *lines) {
    grid_strategy.describe(self->explorer, self->work[REFINING], unit, lines);
}

void scheduler_describe_with(const scheduler *self, const char *unit, const string_list *second,
                             string_list *lines) {
    const struct explorer *explorer = self->explorer;
    bool proved = self->proved;
    for (size_t i = proved ? EXHAUSTING : 0; i < STRATEGIES; i++) {
        if (i == REFINING && second->count) {
            string_list_add(lines, second->items[0]);
        } else {
            strategies[i].strategy->describe(explorer, self->work[i], unit, lines);
        }
    }
    if (explorer->has_void && !proved)
        string_list_add(lines,
                        "falls: the player can fall for ever, so only some falls far below the "
                        "lowest ground were followed");
    if (explorer->left_bounds && !proved)
        string_list_add(lines, "bounds: the player was not followed far outside view.bounds");
}
