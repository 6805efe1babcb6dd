#include "search/strategy/patience.h"

#include <math.h>

#include "run/budget.h"
#include "search/gap/ledge.h"

/* Tuning, in ticks. Judge a change by `test_search_obstacles 10` and `./dev bench`. */
enum {
    LEAST = 70000, /* on a small level; between these, what fits in `usual_seconds` */
    MOST = 560000,
    PER_LEDGE_END = 12000,
    PER_TICK_TAKEN = 2, /* to reach the frontier */
    RACE_FACTOR = 24,   /* a race is lost all along its way, so no one place can be worked on */
    RACE_TILES = 8,     /* of ground that one countdown must be seen to last for */

    /* In a small level, a flag beyond ground that took HARD_WON ticks may have to be carried back,
     * and the way back shows no new ground. */
    HARD_WON = 10000,
    FETCH_FACTOR = 5,

    REROUTE_LEAST = 10000, /* or what fits in `reroute_seconds` */
    /* The ticks taken to reach the frontier count twice up to here. More than that were mostly
     * stalls themselves, and count once. */
    REROUTE_DOUBLED = 20000,
    REROUTE_PER_LEDGE_END = 3000, /* in a small level, and for each end beyond that: */
    REROUTE_PER_FURTHER_END = 500,
    REROUTE_PER_ROUTE_TICK = 10,
    LONG_ROUTE = 30000,          /* the most that comes to, since a route may wander for minutes, */
    LONG_ROUTE_PER_GROUND = 500, /* and this much more for each tile of ground */

    /* The most that one new thing takes off a stall. A share alone would let a trickle, such as the
     * last corners of a ledge or of a long fall, hold a long stall off for ever. */
    AIR_WORTH_DIVISOR = 300, /* of the limit, */
    LEAST_AIR_WORTH = 200,   /* or this */
    /* A player who swims or flies makes progress in the air alone. So there is no such cap on
       FLIGHT new cells at once, in a level with AIRY cells for each one of ground. */
    FLIGHT = 4,
    AIRY = 10,
    REROUTE_GROUND_WORTH = 4000,
    LIMITS_FOR_SETS = 3,

    STRAGGLER_DIVISOR = 8, /* this share of the ground, found last, is only corners */
    CORNER_TILES = 2,      /* and so is this much of the way */
    MODE_SWITCHES = 2,     /* ranks that may be a power-up or a key, and no collection */
    MANY_MODES = 32,       /* beyond which more are only other sets of the same things */
    BURST_TILES = 4,       /* of new ground that make a breakthrough, if found within: */
    BURST_TICKS = 5000,
    MOST_HELD = 16,     /* flags, beyond which carrying more to a tile is nothing new */
    SURVEY_EVERY = 2000 /* or as many ticks as there are cells */
};

static const double usual_seconds = 1.5, reroute_seconds = 0.4;

/* Where a tick costs more than this, the ticks allowed for a level's size shrink, as the budget
 * does, with the inverse square root of that cost. */
static const double slow_tick_ns = 40e3, least_cost_scale = 1.0 / 3;

/* The part of a stall that is left after each new thing. */
static const double left_by_ground = 0.75, left_by_air = 0.97;

static uint64_t between(uint64_t least, uint64_t value, uint64_t most) {
    return value < least ? least : value > most ? most : value;
}

patience patience_begin(const struct explorer *explorer, bool rerouting, uint64_t route_ticks) {
    const target_costs *costs = &target_traits(explorer->stepper.target)->costs;
    uint64_t least = rerouting
                         ? between(REROUTE_LEAST, budget_count(reroute_seconds, costs->tick), MOST)
                         : between(LEAST, budget_count(usual_seconds, costs->tick), MOST);
    double budgets = (double)explorer->stepper.options.budget / (double)budget_default(costs);
    double cost_scale = fmax(least_cost_scale, fmin(sqrt(slow_tick_ns / costs->tick), 1));
    return (patience){.rerouting = rerouting,
                      .least = least,
                      .route_ticks = route_ticks,
                      .cost_scale = cost_scale,
                      .budget_scale = fmax(budgets, 1)};
}

/* Measures the frontier. Returns how many more flags have been carried to the tiles of ground. */
static uint64_t scan_archive(patience *self, const struct explorer *explorer) {
    const struct archive *archive = &explorer->archive;
    /* Where the game's memory cannot be watched, any other mode may be a countdown. */
    bool sees_timers = target_traits(explorer->stepper.target)->has_words;
    uint64_t timed = 0, held = 0, held_before = self->flags_held;
    /* A flag may have many bits, which is no reason to carry it round again. */
    uint64_t most_held = between(0, flags_progress(&explorer->flags), MOST_HELD);
    table tiles = {0};
    self->ledge_ends = 0;
    for (size_t i = 0; i < archive->cells.count; i++) {
        const cell *in = &archive->cells.items[i];
        if (!in->ground || in->duplicate) continue;
        const pose *at = &archive->elites.items[in->first_elite].at.pose;
        if (table_add(&tiles, hash_add(0, in->tile)))
            self->ledge_ends +=
                ledge_ends(archive, in->address, -1) || ledge_ends(archive, in->address, 1);
        timed += sees_timers ? at->timers != 0 : at->mode != explorer->stepper.start.pose.mode;
    }
    for (size_t i = 0; i < archive->tiles.count; i++)
        if (archive->tiles.items[i].ground)
            held += between(0, archive->tiles.items[i].most_flags, most_held);
    table_free(&tiles);
    self->is_race = timed >= RACE_TILES;
    self->flags_held = held;
    self->scan_tick = self->ticks;
    return held - held_before;
}

/* A way round a break leads somewhere new. Old ground with another count in the game's bytes does
 * not, nor does another set of coins, and those would give more of it for ever. */
static uint64_t ground_so_far(const patience *self, const struct archive *archive) {
    return self->rerouting ? archive->ground_tiles + self->modes - self->sets
                           : archive->ground_found;
}

/* The most ticks that these finds take off a stall. */
static double worth(const patience *self, uint64_t ground, uint64_t sites) {
    bool flying = sites >= FLIGHT && self->sites > AIRY * self->ground_ticks.count;
    if (flying || (ground && !self->rerouting)) return INFINITY;
    double air = fmax((double)patience_limit(self) / AIR_WORTH_DIVISOR, LEAST_AIR_WORTH);
    return air * (double)sites + self->budget_scale * REROUTE_GROUND_WORTH * (double)ground;
}

/* Leaves the share `left` of a stall, but takes off no more than `most`. */
static uint64_t shortened(uint64_t stall, double left, double most) {
    return (uint64_t)fmax((double)stall * left, (double)stall - most);
}

/* What is left to collect may lie anywhere, and so be no farther from the start. But a new ledge is
 * found several tiles at once, as the corners of old ones are not. */
static bool is_breakthrough(const patience *self) {
    size_t count = self->ground_ticks.count;
    return count >= BURST_TILES &&
           self->ticks - self->ground_ticks.items[count - BURST_TILES] < BURST_TICKS;
}

void patience_update(patience *self, const struct explorer *explorer) {
    const struct archive *archive = &explorer->archive;
    uint64_t now =
        target_ticks(explorer->stepper.target) - explorer->stepper.first_tick - self->before;
    self->stalled += now - self->ticks;
    self->stalled_in_view += now - self->ticks;
    self->ticks = now;

    if (self->rerouting && self->modes >= MANY_MODES && archive_is_collecting(archive))
        self->sets += archive->modes.all.count - self->modes;
    self->modes = archive->modes.all.count;
    uint64_t ground = ground_so_far(self, archive) - self->ground_ticks.count;
    uint64_t sites = archive->cells.count - archive->duplicates - self->sites;
    /* Unless rerouting, these show as ground. */
    uint64_t records = self->rerouting ? archive->most_counter_steps + self->sets : 0;
    uint64_t hidden = flags_progress(&explorer->flags) + records - self->flags;
    self->sites += sites;
    self->flags += hidden;
    if (records) sites = archive->tiles.count - self->tiles; /* each count has cells of its own */
    self->tiles = archive->tiles.count;
    for (uint64_t i = 0; i < ground; i++) LIST_PUSH(&self->ground_ticks, now);
    while (self->rerouting && self->distance_ticks.count <= archive->most_distance &&
           self->distance_ticks.count < archive->cells.count)
        LIST_PUSH(&self->distance_ticks, now);
    /* Only what the game reports is trusted so far, since a sampled counter may be a score. */
    uint64_t rank = archive->cells.count
                        ? modes_rank(&archive->modes, archive->cells.items[archive->highest].mode)
                        : 0;
    bool richer = rank > self->rank;
    if (richer) self->rank = rank;
    if (richer && rank > MODE_SWITCHES && archive_is_collecting(archive))
        self->collected_tick = now;
    /* The sets that follow from these no longer end the stall, so they do that themselves. */
    if (self->sets && (richer || (ground && is_breakthrough(self)))) {
        self->collected_tick = now;
        self->stalled = self->stalled_in_view = 0;
    }
    uint64_t since = now - self->scan_tick, carried = 0;
    if (since >= SURVEY_EVERY && since >= archive->cells.count)
        carried = scan_archive(self, explorer);
    if (!(ground || sites || hidden || carried)) return;

    double left = pow(left_by_ground, (double)ground) * pow(left_by_air, (double)sites);
    double most = richer ? INFINITY : worth(self, ground, sites);
    self->stalled_in_view = shortened(self->stalled_in_view, left, most);
    self->stalled = shortened(self->stalled, left, most);
    left = pow(self->flags > MANY_FLAGS ? left_by_air : left_by_ground, (double)hidden) *
           pow(left_by_air, (double)carried);
    /* A false counter sets hundreds of records, so together they take off at most one limit. Twenty
     * coins make a million sets, but those are the game's own word, so they get a few. */
    double credit = (double)patience_limit(self) * (self->sets ? LIMITS_FOR_SETS : 1);
    most = records ? fmax(credit - (double)self->counter_credit, 0) : INFINITY;
    uint64_t stalled = shortened(self->stalled, left, most);
    if (records) self->counter_credit += self->stalled - stalled;
    self->stalled = stalled;
    /* Flags are known to be noise only after the first of them have shortened the stall, so that is
     * undone. */
    if (flags_are_noisy(&explorer->flags, archive->ground_found))
        self->stalled = self->stalled_in_view;
}

/* When all but this share of the ground had been found, or with 0, all of it. */
static uint64_t ground_tick(const patience *self, size_t divisor) {
    size_t count = self->ground_ticks.count;
    return count ? self->ground_ticks.items[count - 1 - (divisor ? count / divisor : 0)] : 0;
}

/* When the search had come about as far from the start as it has now, and collected as much. What
 * it finds later, off to the side, may be most of the ground, and would put the limit off faster
 * than a stall grows. */
static uint64_t frontier_tick(const patience *self) {
    size_t count = self->distance_ticks.count;
    uint64_t tick = count > CORNER_TILES ? self->distance_ticks.items[count - 1 - CORNER_TILES] : 0;
    return tick > self->collected_tick ? tick : self->collected_tick;
}

static uint64_t reroute_limit(const patience *self) {
    uint64_t few = between(0, self->ledge_ends, FEW_LEDGE_ENDS), taken = frontier_tick(self);
    uint64_t by_size = REROUTE_PER_LEDGE_END * few +
                       REROUTE_PER_FURTHER_END * (self->ledge_ends - few) + taken +
                       between(0, taken, REROUTE_DOUBLED);
    uint64_t by_route = between(0, REROUTE_PER_ROUTE_TICK * self->route_ticks,
                                LONG_ROUTE + LONG_ROUTE_PER_GROUND * self->ground_ticks.count);
    return between(self->least, by_size > by_route ? by_size : by_route, UINT64_MAX);
}

uint64_t patience_limit(const patience *self) {
    uint64_t ticks;
    if (self->rerouting) {
        ticks = reroute_limit(self);
    } else {
        uint64_t by_size = PER_LEDGE_END * self->ledge_ends +
                           PER_TICK_TAKEN * ground_tick(self, STRAGGLER_DIVISOR);
        bool fetching =
            self->flags && self->ledge_ends <= FEW_LEDGE_ENDS && ground_tick(self, 0) > HARD_WON;
        ticks = between(self->least * (self->is_race ? RACE_FACTOR
                                       : fetching    ? FETCH_FACTOR
                                                     : 1),
                        (uint64_t)((double)by_size * self->cost_scale), UINT64_MAX);
    }
    return (uint64_t)fmin((double)ticks * self->budget_scale, (double)INT64_MAX);
}

static search_stall stall_since(const patience *self, uint64_t tick) {
    return (search_stall){self->rerouting, tick, self->before + self->ticks - tick};
}

search_stall patience_stall(const patience *self) {
    return stall_since(self, self->rerouting ? frontier_tick(self) : ground_tick(self, 0));
}

search_stall patience_since_ground(const patience *self) {
    return stall_since(self, ground_tick(self, 0));
}

void patience_free(patience *self) {
    LIST_FREE(&self->ground_ticks);
    LIST_FREE(&self->distance_ticks);
}
