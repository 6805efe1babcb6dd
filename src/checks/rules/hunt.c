#include "checks/rules/hunt.h"

#include <math.h>

#include "search/route/elite_table.h"

enum {
    REGION = 6,       /* player sizes that share a record */
    IMPACT_STEPS = 8, /* speeds told apart, in each multiple of the usual one */
    PHASE_STEPS = 32, /* and distances, in each player size */
    MOST_RECORDS = 20000,
    FLIGHTS_A_ELITE = 24, /* on the ground, after which a small level has been hunted enough */
    CONTESTANTS = 8
};

typedef struct hunter {
    records book;
    rule quarry;
    pose before; /* the last tick */
} hunter;

static uint64_t region_key(const struct stepper *stepper, double x, double height, uint64_t what) {
    uint64_t key = hash_add(what, stepper->now.room);
    key = hash_add(key, (uint64_t)grid_index(x / stepper->unit_x / REGION));
    return hash_add(key, (uint64_t)grid_index(height / stepper->unit_y / REGION));
}

static void offer_here(struct explorer *explorer, hunter *self, uint64_t what, double value) {
    const struct stepper *stepper = &explorer->stepper;
    if (self->book.all.count < MOST_RECORDS)
        records_offer(explorer, &self->book,
                      region_key(stepper, stepper->now.x, stepper->now.height, what), value);
}

/* Whether a body passes through a wall depends on its speed, and on how far from the wall its last
 * tick left it. Each new pair of those is worth varying. */
static void offer_axis(struct explorer *explorer, hunter *self, uint64_t axis, double speed,
                       double earlier, double from) {
    if (fabs(speed) > 1) offer_here(explorer, self, axis * 3 + sign_class(speed), fabs(speed));
    if (fabs(earlier) <= 1 || speed * earlier > 0.9 * earlier * earlier) return;
    uint64_t impact = hash_add(hash_add(axis, (uint64_t)grid_index(earlier * IMPACT_STEPS)),
                               (uint64_t)grid_index(from * PHASE_STEPS));
    offer_here(explorer, self, impact, fabs(earlier));
}

static void watch_speed(struct explorer *explorer, void *context) {
    hunter *self = context;
    const struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now, *old = self->book.tick > 1 ? &self->before : now;
    if (!now->spoiled && now->room == old->room) {
        offer_axis(explorer, self, 0, now->dx / stepper->speed_x, old->dx / stepper->speed_x,
                   old->x / stepper->unit_x);
        offer_axis(explorer, self, 1, now->dy / stepper->speed_y, old->dy / stepper->speed_y,
                   old->height / stepper->unit_y);
    }
    self->before = *now;
}

/* A record is for a strip that runs toward one side, and is worth less the farther off that is. */
static void watch_bounds(struct explorer *explorer, void *context) {
    hunter *self = context;
    const struct stepper *stepper = &explorer->stepper;
    const fh_box *player = &stepper->view->player, *bounds = &stepper->view->bounds;
    if (stepper->now.spoiled || !(bounds->w > 0 && bounds->h > 0)) return;
    const double gaps[] = {(player->x - bounds->x) / stepper->unit_x,
                           (bounds->x + bounds->w - player->x - player->w) / stepper->unit_x,
                           (player->y - bounds->y) / stepper->unit_y,
                           (bounds->y + bounds->h - player->y - player->h) / stepper->unit_y};
    for (uint64_t side = 0; side < COUNT_OF(gaps); side++) {
        bool sideways = side < 2;
        uint64_t key = region_key(stepper, sideways ? 0 : stepper->now.x,
                                  sideways ? stepper->now.height : 0, side);
        if (isfinite(gaps[side])) records_offer(explorer, &self->book, key, -gaps[side]);
    }
}

/* A flight that is still high and has meter left will go on to be the longer one, so that is a
 * record of its own at each stage. */
static void watch_air(struct explorer *explorer, void *context) {
    hunter *self = context;
    const struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now;
    if (now->spoiled || !now->air_ticks) return;
    double seconds = now->air_ticks / stepper->tick_hz;
    double value = self->quarry == RULE_AIR_TIME ? seconds : fabs(now->air_x) / stepper->unit_x;
    uint64_t key = region_key(stepper, now->x - now->air_x, 0, sign_class(now->air_x));
    records_offer(explorer, &self->book, key, value);
    if (now->air_ticks % stepper_ticks_in(stepper, 0.5)) return;
    double range = stepper->most_resource - stepper->least_resource;
    double promise =
        now->height / stepper->unit_y + (range > 0 ? now->resource / range * REGION : 0);
    /* These stay below every record above, the highest of which gets the most attention. */
    records_offer(explorer, &self->book, hash_add(sign_class(now->air_x), now->air_ticks),
                  promise - 1e6);
}

/* Mostly on the ground, and often the highest of a few, since speed and flight come from height. */
static const checkpoint *choose_base(struct explorer *explorer) {
    rng *random = &explorer->stepper.random;
    bool high = rng_one_in(random, 2), airborne = rng_one_in(random, 8);
    const checkpoint *best = NULL;
    for (unsigned i = 0; i < CONTESTANTS * (high ? 4 : 2); i++) {
        const checkpoint *one =
            &explorer->archive.elites
                 .items[rng_below(random, (uint32_t)explorer->archive.elites.count)]
                 .at;
        if (one->pose.spoiled || (!one->pose.grounded && !airborne)) continue;
        if (!best || (high && one->pose.height > best->pose.height)) best = one;
    }
    return best ? best : &explorer->stepper.start;
}

/* Two inputs in a steady beat, which is how a player flaps or hops, and chance never does. */
static void drum(struct stepper *stepper, inputs *moves) {
    uint32_t down = stepper_any_input(stepper);
    uint32_t up = stepper_legal(stepper, down & ~stepper_any_button(stepper));
    uint32_t longest = stepper_ticks_in(stepper, 0.5);
    uint32_t on = rng_span(&stepper->random, longest), off = rng_span(&stepper->random, longest);
    for (uint32_t ticks = 0; ticks < stepper_ticks_in(stepper, 2); ticks += on + off) {
        inputs_add(moves, down, on);
        inputs_add(moves, up, off);
    }
}

/* A move that set a record in one cell may do harm in another. */
static void borrow(struct stepper *stepper, const records *book, inputs *moves) {
    const record *best = &book->all.items[book->highest];
    for (unsigned i = 0; i < CONTESTANTS * 2; i++) {
        const record *one =
            &book->all.items[rng_below(&stepper->random, (uint32_t)book->all.count)];
        if (!i || one->best > best->best) best = one;
    }
    uint32_t run_up = stepper_ticks_in(stepper, 0.5);
    inputs_add_slice(moves, &best->flight->moves,
                     best->takeoff > run_up ? best->takeoff - run_up : 0, best->tick + 1);
}

static void set_off(struct explorer *explorer, records *book) {
    inputs moves = {0};
    if (book->all.count && rng_one_in(&explorer->stepper.random, 2)) {
        borrow(&explorer->stepper, book, &moves);
    } else if (rng_one_in(&explorer->stepper.random, 3)) {
        drum(&explorer->stepper, &moves);
    } else {
        flight_improvise(&explorer->stepper, &moves);
    }
    records_fly(explorer, book, choose_base(explorer), SEED_PLAIN, moves);
}

static void hunt(struct explorer *explorer, const watch *rules, rule quarry, flight_watcher *score,
                 uint64_t ticks) {
    struct stepper *stepper = &explorer->stepper;
    hunter self = {.book = {.watch = score, .context = &self, .repeats = true}, .quarry = quarry};
    uint64_t began = target_ticks(stepper->target), seeds = 0;
    while (target_ticks(stepper->target) - began < ticks && !stepper->halt &&
           !watch_has_seen(rules, quarry)) {
        if (!self.book.open.count && seeds > FLIGHTS_A_ELITE * explorer->archive.ground_found + 100)
            break;
        uint32_t choice = rng_below(&stepper->random, 4);
        if (choice == 0 && self.book.all.count) {
            records_vary_highest(explorer, &self.book);
        } else if (choice > 1 && self.book.open.count) {
            records_vary_open(explorer, &self.book);
        } else {
            seeds++;
            set_off(explorer, &self.book);
        }
    }
    records_clear(explorer, &self.book);
}

void hunt_for_edges(struct explorer *explorer, const watch *rules, uint64_t ticks) {
    hunt(explorer, rules, RULE_BOUNDS, watch_speed, ticks * 2 / 3);
    if (rules->found.seen.has_bounds) hunt(explorer, rules, RULE_BOUNDS, watch_bounds, ticks / 3);
}

void hunt_in_the_air(struct explorer *explorer, const watch *rules, uint64_t ticks) {
    const level_rules *wanted = &rules->wanted;
    uint32_t usual = explorer->longest_flight;
    explorer->longest_flight += stepper_ticks_in(&explorer->stepper, wanted->max_air_seconds);
    if (wanted->max_air_seconds > 0) hunt(explorer, rules, RULE_AIR_TIME, watch_air, ticks);
    explorer->longest_flight = usual + explorer->stepper.longest_wait;
    if (wanted->max_air_distance > 0) hunt(explorer, rules, RULE_AIR_DISTANCE, watch_air, ticks);
    explorer->longest_flight = usual;
}
