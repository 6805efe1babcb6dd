#include "checks/rules/hunt.h"

#include <math.h>

#include "search/records.h"

enum {
    REGION = 6,       /* player sizes that share a record */
    IMPACT_STEPS = 8, /* speeds told apart, in each multiple of the usual one */
    PHASE_STEPS = 32, /* and distances, in each player size */
    MOST_RECORDS = 20000,
    FLIGHTS_A_CELL = 24, /* on the ground, after which a small level has been hunted enough */
    CONTESTANTS = 8
};

typedef struct hunter {
    records book;
    rule quarry;
    pose before; /* the last tick */
} hunter;

static uint64_t region_key(const walker *walk, double x, double height, uint64_t what) {
    uint64_t key = hash_add(what, walk->now.room);
    key = hash_add(key, (uint64_t)grid_index(x / walk->unit_x / REGION));
    return hash_add(key, (uint64_t)grid_index(height / walk->unit_y / REGION));
}

static void offer_here(survey *land, hunter *self, uint64_t what, double value) {
    const walker *walk = &land->walk;
    if (self->book.all.count < MOST_RECORDS)
        records_offer(land, &self->book, region_key(walk, walk->now.x, walk->now.height, what),
                      value);
}

/* Whether a body passes through a wall depends on its speed, and on how far from the wall its last
 * tick left it. Each new pair of those is worth varying. */
static void offer_axis(survey *land, hunter *self, uint64_t axis, double speed, double earlier,
                       double from) {
    if (fabs(speed) > 1) offer_here(land, self, axis * 3 + sign_class(speed), fabs(speed));
    if (fabs(earlier) <= 1 || speed * earlier > 0.9 * earlier * earlier) return;
    uint64_t impact = hash_add(hash_add(axis, (uint64_t)grid_index(earlier * IMPACT_STEPS)),
                               (uint64_t)grid_index(from * PHASE_STEPS));
    offer_here(land, self, impact, fabs(earlier));
}

static void watch_speed(survey *land, void *context) {
    hunter *self = context;
    const walker *walk = &land->walk;
    const pose *now = &walk->now, *old = self->book.tick > 1 ? &self->before : now;
    if (!now->spoiled && now->room == old->room) {
        offer_axis(land, self, 0, now->dx / walk->speed_x, old->dx / walk->speed_x,
                   old->x / walk->unit_x);
        offer_axis(land, self, 1, now->dy / walk->speed_y, old->dy / walk->speed_y,
                   old->height / walk->unit_y);
    }
    self->before = *now;
}

/* A record is for a strip that runs toward one side, and is worth less the farther off that is. */
static void watch_bounds(survey *land, void *context) {
    hunter *self = context;
    const walker *walk = &land->walk;
    const fh_box *player = &walk->view->player, *bounds = &walk->view->bounds;
    if (walk->now.spoiled || !(bounds->w > 0 && bounds->h > 0)) return;
    const double gaps[] = {(player->x - bounds->x) / walk->unit_x,
                           (bounds->x + bounds->w - player->x - player->w) / walk->unit_x,
                           (player->y - bounds->y) / walk->unit_y,
                           (bounds->y + bounds->h - player->y - player->h) / walk->unit_y};
    for (uint64_t side = 0; side < COUNT_OF(gaps); side++) {
        bool sideways = side < 2;
        uint64_t key =
            region_key(walk, sideways ? 0 : walk->now.x, sideways ? walk->now.height : 0, side);
        if (isfinite(gaps[side])) records_offer(land, &self->book, key, -gaps[side]);
    }
}

/* A flight that is still high and has meter left will go on to be the longer one, so that is a
 * record of its own at each stage. */
static void watch_air(survey *land, void *context) {
    hunter *self = context;
    const walker *walk = &land->walk;
    const pose *now = &walk->now;
    if (now->spoiled || !now->air_ticks) return;
    double seconds = now->air_ticks / walk->tick_hz;
    double value = self->quarry == RULE_AIR_TIME ? seconds : fabs(now->air_x) / walk->unit_x;
    uint64_t key = region_key(walk, now->x - now->air_x, 0, sign_class(now->air_x));
    records_offer(land, &self->book, key, value);
    if (now->air_ticks % walker_ticks_in(walk, 0.5)) return;
    double range = walk->most_resource - walk->least_resource;
    double promise = now->height / walk->unit_y + (range > 0 ? now->resource / range * REGION : 0);
    /* These stay below every record above, the highest of which gets the most attention. */
    records_offer(land, &self->book, hash_add(sign_class(now->air_x), now->air_ticks),
                  promise - 1e6);
}

/* Mostly on the ground, and often the highest of a few, since speed and flight come from height. */
static const mark *choose_base(survey *land) {
    rng *random = &land->walk.random;
    bool high = rng_one_in(random, 2), airborne = rng_one_in(random, 8);
    const mark *best = NULL;
    for (unsigned i = 0; i < CONTESTANTS * (high ? 4 : 2); i++) {
        const mark *one =
            &land->map.cells.items[rng_below(random, (uint32_t)land->map.cells.count)].at;
        if (one->pose.spoiled || (!one->pose.grounded && !airborne)) continue;
        if (!best || (high && one->pose.height > best->pose.height)) best = one;
    }
    return best ? best : &land->walk.start;
}

/* Two inputs in a steady beat, which is how a player flaps or hops, and chance never does. */
static void drum(walker *walk, inputs *moves) {
    uint32_t down = walker_any_input(walk);
    uint32_t up = walker_legal(walk, down & ~walker_any_button(walk));
    uint32_t longest = walker_ticks_in(walk, 0.5);
    uint32_t on = rng_span(&walk->random, longest), off = rng_span(&walk->random, longest);
    for (uint32_t ticks = 0; ticks < walker_ticks_in(walk, 2); ticks += on + off) {
        inputs_add(moves, down, on);
        inputs_add(moves, up, off);
    }
}

/* A move that set a record in one place may do harm in another. */
static void borrow(walker *walk, const records *book, inputs *moves) {
    const record *best = &book->all.items[book->highest];
    for (unsigned i = 0; i < CONTESTANTS * 2; i++) {
        const record *one = &book->all.items[rng_below(&walk->random, (uint32_t)book->all.count)];
        if (!i || one->best > best->best) best = one;
    }
    uint32_t run_up = walker_ticks_in(walk, 0.5);
    inputs_add_slice(moves, &best->flight->moves,
                     best->takeoff > run_up ? best->takeoff - run_up : 0, best->tick + 1);
}

static void set_off(survey *land, records *book) {
    inputs moves = {0};
    if (book->all.count && rng_one_in(&land->walk.random, 2)) {
        borrow(&land->walk, book, &moves);
    } else if (rng_one_in(&land->walk.random, 3)) {
        drum(&land->walk, &moves);
    } else {
        flight_improvise(&land->walk, &moves);
    }
    records_fly(land, book, choose_base(land), SEED_PLAIN, moves);
}

static void hunt(survey *land, const watch *rules, rule quarry, flight_watcher *score,
                 uint64_t ticks) {
    walker *walk = &land->walk;
    hunter self = {.book = {.watch = score, .context = &self, .repeats = true}, .quarry = quarry};
    uint64_t began = host_ticks(walk->host), seeds = 0;
    while (host_ticks(walk->host) - began < ticks && !walk->halt &&
           !watch_has_seen(rules, quarry)) {
        if (!self.book.open.count && seeds > FLIGHTS_A_CELL * land->map.ground_found + 100) break;
        uint32_t choice = rng_below(&walk->random, 4);
        if (choice == 0 && self.book.all.count) {
            records_vary_highest(land, &self.book);
        } else if (choice > 1 && self.book.open.count) {
            records_vary_open(land, &self.book);
        } else {
            seeds++;
            set_off(land, &self.book);
        }
    }
    records_clear(land, &self.book);
}

void hunt_for_edges(survey *land, const watch *rules, uint64_t ticks) {
    hunt(land, rules, RULE_BOUNDS, watch_speed, ticks * 2 / 3);
    if (rules->found.seen.has_bounds) hunt(land, rules, RULE_BOUNDS, watch_bounds, ticks / 3);
}

void hunt_in_the_air(survey *land, const watch *rules, uint64_t ticks) {
    const level_rules *wanted = &rules->wanted;
    uint32_t usual = land->longest_flight;
    land->longest_flight += walker_ticks_in(&land->walk, wanted->max_air_seconds);
    if (wanted->max_air_seconds > 0) hunt(land, rules, RULE_AIR_TIME, watch_air, ticks);
    land->longest_flight = usual + land->walk.longest_wait;
    if (wanted->max_air_distance > 0) hunt(land, rules, RULE_AIR_DISTANCE, watch_air, ticks);
    land->longest_flight = usual;
}
