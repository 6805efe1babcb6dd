#include "checks/rules/stress.h"

#include <math.h>

#include "search/route/elite_table.h"

enum {
    REGION = 6,       /* player sizes that share an elite */
    IMPACT_STEPS = 8, /* speeds of impact told apart, in each multiple of the typical speed */
    PHASE_STEPS = 32, /* and positions before it, in each player size */
    MOST_SPEED_ELITES = 20000,
    TOURNAMENT = 16, /* entrants; twice as many when the highest base is wanted */
    AIRBORNE_BASE_ONE_IN = 8,
    LONGEST_QUICK_BEAT = 8, /* ticks */

    /* A small level is done after this many new trajectories, and more for each ground cell. */
    LEAST_SEEDS = 100,
    SEEDS_PER_GROUND = 24
};

static const double impact_slowdown = 0.9; /* a speed that falls to this part of itself has hit */
static const double flight_stage_seconds = 0.5, run_up_seconds = 0.5;
static const double longest_beat_seconds = 0.5, rhythm_seconds = 2;

/* Keeps the elites for promising flights below those for long ones, so that the table's highest,
 * which is varied most, is a long one. */
static const double promise_penalty = 1e6;

typedef struct stress_test {
    elite_table elites;
    stress_measure measure;
    pose before; /* the last tick */
} stress_test;

/* A pose's region. Without `across` or `up`, that is a strip which runs that way. */
static uint64_t region_key(const struct stepper *stepper, const pose *at, bool across, bool up,
                           uint64_t what) {
    resolution steps = {.x = (double)across / REGION, .y = (double)up / REGION};
    return hash_add(state_key(stepper, at, steps), what);
}

/* Whether a body passes through a wall depends on its speed, and on how far from the wall its last
 * tick left it. Each new pair of those is worth varying. Speeds are in typical ones. */
static void offer_axis(struct explorer *explorer, stress_test *self, uint64_t axis, double speed,
                       double earlier, double from) {
    const struct stepper *stepper = &explorer->stepper;
    if (self->elites.climbs.count >= MOST_SPEED_ELITES) return;
    if (fabs(speed) > 1) {
        uint64_t key = region_key(stepper, &stepper->now, true, true, axis * 3 + sign_class(speed));
        elite_table_offer(explorer, &self->elites, key, fabs(speed));
    }
    if (fabs(earlier) <= 1 || speed / earlier > impact_slowdown) return;
    uint64_t impact = hash_add(hash_add(axis, (uint64_t)grid_index(earlier * IMPACT_STEPS)),
                               (uint64_t)grid_index(from * PHASE_STEPS));
    elite_table_offer(explorer, &self->elites,
                      region_key(stepper, &stepper->now, true, true, impact), fabs(earlier));
}

static void score_speed(struct explorer *explorer, void *context) {
    stress_test *self = context;
    const struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now, *old = self->elites.playing->tick > 1 ? &self->before : now;
    if (!now->tainted && now->room == old->room) {
        offer_axis(explorer, self, 0, now->dx / stepper->speed_x, old->dx / stepper->speed_x,
                   old->x / stepper->unit_x);
        offer_axis(explorer, self, 1, now->dy / stepper->speed_y, old->dy / stepper->speed_y,
                   old->height / stepper->unit_y);
    }
    self->before = *now;
}

/* Each strip that runs toward a side keeps the state that came nearest to that side. */
static void score_bounds(struct explorer *explorer, void *context) {
    stress_test *self = context;
    const struct stepper *stepper = &explorer->stepper;
    const fh_box *player = &stepper->view->player, *bounds = &stepper->view->bounds;
    if (stepper->now.tainted || !(bounds->w > 0 && bounds->h > 0)) return;
    const double gaps[] = {(player->x - bounds->x) / stepper->unit_x,
                           (bounds->x + bounds->w - player->x - player->w) / stepper->unit_x,
                           (player->y - bounds->y) / stepper->unit_y,
                           (bounds->y + bounds->h - player->y - player->h) / stepper->unit_y};
    for (uint64_t side = 0; side < COUNT_OF(gaps); side++) {
        uint64_t key = region_key(stepper, &stepper->now, side >= 2, side < 2, side);
        if (isfinite(gaps[side])) elite_table_offer(explorer, &self->elites, key, -gaps[side]);
    }
}

static void score_flight(struct explorer *explorer, void *context) {
    stress_test *self = context;
    const struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now;
    if (now->tainted || !now->air_ticks) return;
    uint64_t direction = sign_class(now->air_x);
    pose takeoff = {.x = now->x - now->air_x, .room = now->room};
    elite_table_offer(explorer, &self->elites,
                      region_key(stepper, &takeoff, true, false, direction),
                      self->measure == STRESS_AIR_TIME ? now->air_ticks / stepper->tick_hz
                                                       : fabs(now->air_x) / stepper->unit_x);

    /* A flight that is still high and has resource left may go on to be the longest, so the best
     * at each stage is kept too. A full resource counts as a region of height. */
    if (now->air_ticks % stepper_ticks_in(stepper, flight_stage_seconds)) return;
    double range = stepper_resource_range(stepper);
    double promise =
        now->height / stepper->unit_y + (range > 0 ? now->resource / range * REGION : 0);
    elite_table_offer(explorer, &self->elites, hash_add(direction, now->air_ticks),
                      promise - promise_penalty);
}

/* Mostly on the ground, and often the highest of a few, since speed and flight come from height. */
static const checkpoint *choose_base(struct explorer *explorer) {
    rng *random = &explorer->stepper.random;
    const struct archive *archive = &explorer->archive;
    bool high = rng_one_in(random, 2), airborne = rng_one_in(random, AIRBORNE_BASE_ONE_IN);
    const checkpoint *best = NULL;
    for (unsigned i = 0; i < TOURNAMENT * (high ? 2 : 1); i++) {
        const checkpoint *one =
            &archive->elites.items[rng_below(random, (uint32_t)archive->elites.count)].at;
        if (one->pose.tainted || (!one->pose.grounded && !airborne)) continue;
        if (!best || (high && one->pose.height > best->pose.height)) best = one;
    }
    return best ? best : &explorer->stepper.start;
}

/* Two inputs in a steady beat, which is how a player flaps or hops, and random play never does. */
static void add_rhythm(struct stepper *stepper, inputs *moves) {
    uint32_t down = stepper_any_input(stepper);
    uint32_t up = stepper_legal(stepper, down & ~stepper_any_button(stepper));
    uint32_t longest = stepper_ticks_in(stepper, longest_beat_seconds);
    uint32_t on = rng_span(&stepper->random, longest), off = rng_span(&stepper->random, longest);
    for (uint32_t ticks = 0; ticks < stepper_ticks_in(stepper, rhythm_seconds); ticks += on + off) {
        inputs_add(moves, down, on);
        inputs_add(moves, up, off);
    }
}

/* A flight may need just one button at just one beat, which chance seldom gives. So each is tried,
 * the quickest beats first: alone, or if it `steers`, while others are held. */
static void try_quick_beats(struct explorer *explorer, elite_table *elites, bool steers,
                            uint64_t ticks) {
    struct stepper *stepper = &explorer->stepper;
    uint64_t last_tick = target_ticks(stepper->target) + ticks;
    uint32_t length = stepper_ticks_in(stepper, rhythm_seconds);
    for (uint32_t beat = 2; beat <= LONGEST_QUICK_BEAT; beat++) {
        for (size_t i = 0; i < stepper->options.mask_count; i++) {
            uint32_t down = stepper->options.masks[i];
            for (uint32_t rest = down; rest; rest &= rest - 1) {
                if (stepper->halt || target_ticks(stepper->target) >= last_tick) return;
                uint32_t up = stepper_legal(stepper, down & ~(rest & -rest));
                if ((up != 0) != steers) continue;
                trajectory *seed = trajectory_new(&stepper->start, SEED_PLAIN);
                while (inputs_ticks(&seed->moves) < length) {
                    inputs_add(&seed->moves, down, 1);
                    inputs_add(&seed->moves, up, beat - 1);
                }
                elite_table_play(explorer, elites, seed);
            }
        }
    }
}

/* A move that scored well in one place may do harm in another. */
static void add_good_move(struct stepper *stepper, const elite_table *elites, inputs *moves) {
    const hill_climb *best = &elites->climbs.items[elites->highest];
    for (unsigned i = 0; i < TOURNAMENT; i++) {
        const hill_climb *one =
            &elites->climbs.items[rng_below(&stepper->random, (uint32_t)elites->climbs.count)];
        if (!i || one->score > best->score) best = one;
    }
    uint32_t run_up = stepper_ticks_in(stepper, run_up_seconds);
    inputs_add_slice(moves, &best->best->moves, best->takeoff > run_up ? best->takeoff - run_up : 0,
                     best->tick + 1);
}

void stress(struct explorer *explorer, stress_measure measure, uint64_t ticks, const bool *broken) {
    static trajectory_watcher *const scorers[] = {score_speed, score_bounds, score_flight,
                                                  score_flight};
    struct stepper *stepper = &explorer->stepper;
    stress_test self = {.elites = {.watch = scorers[measure], .context = &self, .repeats = true},
                        .measure = measure};
    elite_table *elites = &self.elites;
    if (measure >= STRESS_AIR_TIME && !*broken)
        try_quick_beats(explorer, elites, measure == STRESS_AIR_DISTANCE, ticks);
    uint64_t began = target_ticks(stepper->target), seeds = 0;
    while (target_ticks(stepper->target) - began < ticks && !stepper->halt && !*broken) {
        if (!elites->open.count &&
            seeds > LEAST_SEEDS + SEEDS_PER_GROUND * explorer->archive.ground_found)
            break;
        /* A quarter of the trials vary the highest elite, half an open one; the rest are new. */
        uint32_t choice = rng_below(&stepper->random, 4);
        if (choice == 0 && elites->climbs.count) {
            elite_table_vary_highest(explorer, elites);
        } else if (choice > 1 && elites->open.count) {
            elite_table_vary_open(explorer, elites);
        } else {
            seeds++;
            inputs moves = {0};
            if (elites->climbs.count && rng_one_in(&stepper->random, 2)) {
                add_good_move(stepper, elites, &moves);
            } else if (rng_one_in(&stepper->random, 3)) {
                add_rhythm(stepper, &moves);
            } else {
                trajectory_improvise(stepper, &moves);
            }
            trajectory *seed = trajectory_new(choose_base(explorer), SEED_PLAIN);
            seed->moves = moves;
            elite_table_play(explorer, elites, seed);
        }
    }
    elite_table_clear(explorer, elites);
}
