#include "search/strategy/patience.h"

#include <math.h>

#include "run/budget.h"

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

    HASTY_LEAST = 10000, /* or what fits in `hasty_seconds` */
    HASTY_PER_TICK_TAKEN = 3,
    HASTY_PER_LEDGE_END = 3000,
    HASTY_PER_ROUTE_TICK = 20,

    ADVANCE_DIVISOR = 8, /* the frontier has moved once the ground has grown by this share */
    MOST_HELD = 16,      /* flags, beyond which carrying more to a tile is nothing new */
    MANY_FLAGS = 24,
    SURVEY_EVERY = 2000 /* or as many ticks as there are cells */
};

static const double usual_seconds = 1.5, hasty_seconds = 0.4;

/* The part of a stall that is left after each new thing. */
static const double left_by_ground = 0.75, left_by_air = 0.97;

static uint64_t between(uint64_t least, uint64_t value, uint64_t most) {
    return value < least ? least : value > most ? most : value;
}

patience patience_begin(const struct explorer *explorer, bool hasty, uint64_t route_ticks) {
    const target_costs *costs = &target_traits(explorer->stepper.target)->costs;
    uint64_t least = hasty ? between(HASTY_LEAST, budget_count(hasty_seconds, costs->tick), MOST)
                           : between(LEAST, budget_count(usual_seconds, costs->tick), MOST);
    if (hasty && least < HASTY_PER_ROUTE_TICK * route_ticks)
        least = HASTY_PER_ROUTE_TICK * route_ticks;
    double budgets = (double)explorer->stepper.options.budget / (double)budget_default(costs);
    return (patience){.hasty = hasty, .least = least, .generosity = fmax(budgets, 1)};
}

static bool is_ledge_end(const struct archive *archive, const cell *ground) {
    for (int64_t step = -1; step <= 1; step += 2) {
        address beside = ground->address;
        beside.column += step;
        uint32_t number = archive_tile_at(archive, &beside);
        if (number == ARCHIVE_NONE || !archive->tiles.items[number].ground) return true;
    }
    return false;
}

/* Measures the frontier. Returns how many more flags have been carried to the tiles of ground. */
static uint64_t scan_archive(patience *self, const struct explorer *explorer) {
    const struct archive *archive = &explorer->archive;
    /* Where the game's memory cannot be watched, any other mode may be a countdown. */
    bool sees_timers = target_traits(explorer->stepper.target)->has_words;
    uint64_t timed = 0, held = 0, held_before = self->flags_held;
    self->ledge_ends = 0;
    for (size_t i = 0; i < archive->cells.count; i++) {
        const cell *in = &archive->cells.items[i];
        if (!in->ground || in->duplicate) continue;
        const pose *at = &archive->elites.items[in->first_elite].at.pose;
        self->ledge_ends += is_ledge_end(archive, in);
        timed += sees_timers ? at->timers != 0 : at->mode != explorer->stepper.start.pose.mode;
    }
    for (size_t i = 0; i < archive->tiles.count; i++)
        if (archive->tiles.items[i].ground)
            held += between(0, archive->tiles.items[i].most_flags, MOST_HELD);
    self->is_race = timed >= RACE_TILES;
    self->flags_held = held;
    self->scan_tick = self->ticks;
    return held - held_before;
}

void patience_update(patience *self, const struct explorer *explorer) {
    const struct archive *archive = &explorer->archive;
    uint64_t now =
        target_ticks(explorer->stepper.target) - explorer->stepper.first_tick - self->before;
    self->stalled += now - self->ticks;
    self->ticks = now;

    uint64_t ground = archive->ground_found - self->ground;
    uint64_t hidden = flags_news(&explorer->flags) - self->hidden;
    uint64_t lesser = archive->sites.count - self->sites;
    self->ground += ground;
    self->hidden += hidden;
    self->sites += lesser;
    /* Where flags are many, most are the noise of a heap, and surely so where they far outnumber
     * the places to set them in. Counters are followed to their end regardless. */
    bool noisy = self->hidden > MANY_FLAGS && self->hidden > 2 * self->ground;
    if (self->hidden > MANY_FLAGS) {
        if (!noisy) lesser += hidden;
        hidden = 0;
    }
    if (ground) self->ground_tick = now;
    if (self->ground > self->advance_ground + self->advance_ground / ADVANCE_DIVISOR + 1) {
        self->advance_ground = self->ground;
        self->advance_tick = now;
    }
    uint64_t since = now - self->scan_tick;
    if (since >= SURVEY_EVERY && since >= archive->cells.count) {
        uint64_t carried = scan_archive(self, explorer);
        if (!noisy) lesser += carried;
    }
    if (ground || hidden || lesser)
        self->stalled =
            (uint64_t)((double)self->stalled * pow(left_by_ground, (double)(ground + hidden)) *
                       pow(left_by_air, (double)lesser));
}

uint64_t patience_limit(const patience *self) {
    uint64_t ticks;
    if (self->hasty) {
        ticks = between(self->least,
                        HASTY_PER_LEDGE_END * self->ledge_ends +
                            HASTY_PER_TICK_TAKEN * self->ground_tick,
                        UINT64_MAX);
    } else {
        bool fetching =
            self->hidden && self->ledge_ends <= FEW_LEDGE_ENDS && self->ground_tick > HARD_WON;
        ticks = between(self->least * (self->is_race ? RACE_FACTOR
                                       : fetching    ? FETCH_FACTOR
                                                     : 1),
                        PER_LEDGE_END * self->ledge_ends + PER_TICK_TAKEN * self->advance_tick,
                        UINT64_MAX);
    }
    return (uint64_t)fmin((double)ticks * self->generosity, (double)INT64_MAX);
}

search_stall patience_stall(const patience *self) {
    return (search_stall){self->hasty, self->ground_tick,
                          self->before + self->ticks - self->ground_tick};
}
