/* Exploring has all the ticks for as long as it finds new ground; when it stalls, the costlier
 * rungs join in, and whatever they find sends the ticks back to it. */
#include "search/ladder.h"

enum {
    GRACE_TICKS = 60000, /* without new ground, before exploring has stalled; at most: */
    GRACE_DIVISOR = 256, /* this share of the budget, but at least: */
    GRACE_SECONDS = 400,
    /* Ticks that find ground count this much less against exploring. They count a little, and in
     * a vast map fully, or an endless floor would starve the other rungs. */
    FRUITFUL_DISCOUNT = 8,
    VAST_MAP = 60000, /* places */
    /* A search that dries up within this share of the budget can afford to try again. */
    RENEWAL_DIVISOR = 25,
    MOST_RENEWALS = 4,
    FIRST_REVIEW = 500000 /* ticks */
};

enum { PLAIN_COST = 10, SPENT_PICKS = 1 << 20, SMALL_MAP = 1500 /* cells */ };

static const struct {
    const rung *rung;
    uint64_t share;
    uint64_t cost;   /* of a tick, roughly: some rungs go back to a snapshot for nearly every one */
    bool first_only; /* of two lanes */
} rungs[] = {{&explore_rung, 4, PLAIN_COST, false}, {&facts_rung, 1, PLAIN_COST, false},
             {&attack_rung, 2, PLAIN_COST, true},   {&wait_rung, 1, 7, true},
             {&refine_rung, 2, 15, false},          {&exhaust_rung, 1, 11, true}};

enum {
    RUNGS = COUNT_OF(rungs),
    EXPLORING = 0,
    ATTACKING = 2,
    REFINING = RUNGS - 2,
    EXHAUSTING = RUNGS - 1
};

struct ladder {
    survey *land;
    size_t memory_bytes;
    void *work[RUNGS];
    uint64_t charged[RUNGS];
    uint64_t stalled;                 /* ticks of exploring since the last new ground */
    uint64_t ticks, hard_ticks, cost; /* of all turns; of all but exploring's; weighted */
    uint64_t ground;                  /* that had been found when the last epoch ended */
    uint64_t reviewed_ticks, reviewed_ground;
    which_lane lane;
    unsigned renewals;
    bool idle[RUNGS], proved;
};

ladder *ladder_open(survey *land, size_t memory_bytes) {
    ladder *self = memory_new(1, sizeof *self);
    *self = (ladder){.land = land, .memory_bytes = memory_bytes};
    for (size_t i = 0; i < RUNGS; i++) self->work[i] = memory_new(1, rungs[i].rung->size);
    return self;
}

void ladder_close(ladder *self) {
    for (size_t i = 0; i < RUNGS; i++) {
        if (rungs[i].rung->close) rungs[i].rung->close(self->land, self->work[i]);
        free(self->work[i]);
    }
    free(self);
}

size_t ladder_bytes(const ladder *self) {
    size_t bytes = host_memory(self->land->walk.host) + atlas_bytes(&self->land->map);
    for (size_t i = 0; i < RUNGS; i++)
        if (rungs[i].rung->bytes) bytes += rungs[i].rung->bytes(self->work[i]);
    return bytes;
}

/* The attack's finds are a matter of luck, so both lanes try theirs where that costs little: on a
 * small map, or once the search has been renewed. */
static bool is_ours(const ladder *self, size_t which) {
    if (self->lane != LANE_SECOND || !rungs[which].first_only) return true;
    return rungs[which].rung == &attack_rung &&
           (self->renewals || self->land->map.cells.count < SMALL_MAP);
}

static uint64_t grace_of(const walker *walk) {
    uint64_t share = walk->options.budget / GRACE_DIVISOR;
    uint64_t ticks = share < GRACE_TICKS ? share : GRACE_TICKS;
    uint64_t least = walker_ticks_in(walk, GRACE_SECONDS);
    return ticks > least ? ticks : least;
}

/* The rung that is farthest behind its share, or RUNGS if all are idle. */
static size_t next_rung(const ladder *self) {
    uint64_t grace = grace_of(&self->land->walk), least = UINT64_MAX;
    size_t chosen = RUNGS;
    for (size_t i = 0; i < RUNGS; i++) {
        uint64_t due = i == EXPLORING ? (self->charged[i] + self->stalled) / rungs[i].share
                                      : (self->charged[i] / rungs[i].share) + grace / 4;
        if (!self->idle[i] && is_ours(self, i) && due < least) chosen = i, least = due;
    }
    return chosen;
}

/* Each lane explores from its own spots, and takes the others as tried already. The second has a
 * quarter of them, as its sweeps are the longer job. */
static void leave_if_others(ladder *self, uint32_t number) {
    place *in = &self->land->map.places.items[number];
    uint64_t key = hash_add(hash_add(0, (uint64_t)in->address.column), (uint64_t)in->address.row);
    if (self->lane == (key >> 62 ? LANE_SECOND : LANE_FIRST)) in->picks = SPENT_PICKS;
}

static void wake(ladder *self) {
    for (size_t i = 0; i < RUNGS; i++) self->idle[i] = false;
}

static void forgive_exploring(ladder *self) {
    bool vast = self->land->map.places.count > VAST_MAP;
    self->charged[EXPLORING] += self->stalled / (vast ? 1 : FRUITFUL_DISCOUNT);
    self->stalled = 0;
}

static void take_turn(ladder *self, size_t which) {
    const atlas *map = &self->land->map;
    for (size_t i = 0; which == EXPLORING && self->lane != LANE_ONLY && i < map->news.count; i++)
        leave_if_others(self, map->news.items[i]);
    uint64_t began = host_ticks(self->land->walk.host), ground = map->ground_found;
    size_t cells = map->cells.count;
    turn taken = rungs[which].rung->take_turn(self->land, self->work[which]);
    uint64_t spent = host_ticks(self->land->walk.host) - began;
    *(which == EXPLORING ? &self->stalled : &self->charged[which]) += spent;
    self->ticks += spent;
    self->hard_ticks += which == EXPLORING ? 0 : spent;
    self->cost += spent * rungs[which].cost;
    if (map->ground_found != ground) forgive_exploring(self);
    self->proved |= taken == TURN_EXHAUSTED && !self->land->walk.halt;
    self->idle[which] = taken == TURN_IDLE;
    if (map->cells.count != cells) wake(self);
    if (map->news.count) self->idle[EXPLORING] = false;
}

bool ladder_may_renew(const ladder *self) {
    const walker *walk = &self->land->walk;
    uint64_t spent = host_ticks(walk->host) - walk->first_tick;
    return self->renewals < MOST_RENEWALS && spent <= walk->options.budget / RENEWAL_DIVISOR;
}

void ladder_renew(ladder *self) {
    self->renewals++;
    for (size_t i = 0; i < RUNGS; i++)
        if (rungs[i].rung->renew) rungs[i].rung->renew(self->land, self->work[i]);
    wake(self);
}

/* A map that never stops growing never dries up to be renewed, and a hard jump near the start would
 * get only one try. So the lucky rungs start over each time the ticks have doubled. */
static void review(ladder *self) {
    if (self->ticks < FIRST_REVIEW || self->ticks < 2 * self->reviewed_ticks) return;
    uint64_t ground = self->land->map.ground_found;
    if (self->reviewed_ticks && ground > self->reviewed_ground + self->reviewed_ground / 2) {
        explore_rung.renew(self->land, self->work[EXPLORING]);
        attack_rung.renew(self->land, self->work[ATTACKING]);
    }
    self->reviewed_ticks = self->ticks;
    self->reviewed_ground = ground;
}

/* Climbs until `*meter`, which is one of the ladder's own, has risen by `amount`. */
static verdict climb(ladder *self, const uint64_t *meter, uint64_t amount) {
    const walker *walk = &self->land->walk;
    wake(self); /* the caller may have added to the map */
    for (uint64_t began = *meter; !walk->halt;) {
        if (self->proved) return VERDICT_EXHAUSTED;
        if (*meter - began >= amount) break;
        if (ladder_bytes(self) > self->memory_bytes) return VERDICT_MEMORY;
        review(self);
        size_t which = next_rung(self);
        if (which < RUNGS) {
            take_turn(self, which);
        } else if (self->lane == LANE_ONLY && ladder_may_renew(self)) {
            ladder_renew(self);
        } else {
            return VERDICT_DRY;
        }
    }
    return walk->halt == HALT_FOUND ? VERDICT_FOUND : VERDICT_BUDGET;
}

verdict ladder_climb(ladder *self, uint64_t ticks) {
    return climb(self, &self->ticks, ticks);
}

verdict ladder_climb_while_easy(ladder *self, uint64_t ticks) {
    return climb(self, &self->hard_ticks, ticks);
}

void ladder_part(ladder *self, which_lane lane) {
    self->lane = lane;
    if (lane == LANE_SECOND) self->land->walk.random = (rng){rng_next(&self->land->walk.random)};
    for (uint32_t number = 0; number < self->land->map.places.count; number++)
        leave_if_others(self, number);
    refine_part(self->land, self->work[REFINING], lane);
}

verdict ladder_climb_part(ladder *self, uint64_t ticks, size_t memory_bytes) {
    self->memory_bytes = memory_bytes;
    if (self->land->map.ground_found != self->ground) forgive_exploring(self);
    verdict reached = climb(self, &self->cost, ticks * PLAIN_COST);
    self->ground = self->land->map.ground_found;
    return reached;
}

bool ladder_favor(ladder *self, const rung *which, uint64_t ticks) {
    const walker *walk = &self->land->walk;
    size_t number = 0;
    while (number < EXHAUSTING && rungs[number].rung != which) number++;
    self->idle[number] = false;
    uint64_t began = host_ticks(walk->host);
    while (!walk->halt && !self->proved && !self->idle[number] &&
           host_ticks(walk->host) - began < ticks && ladder_bytes(self) <= self->memory_bytes)
        take_turn(self, number);
    return self->proved;
}

void ladder_describe(const ladder *self, const char *unit, string_list *lines) {
    ladder_describe_with(self, unit, &(string_list){0}, lines);
}

void ladder_describe_second(const ladder *self, const char *unit, string_list *lines) {
    refine_rung.describe(self->land, self->work[REFINING], unit, lines);
}

void ladder_describe_with(const ladder *self, const char *unit, const string_list *second,
                          string_list *lines) {
    const survey *land = self->land;
    bool proved = self->proved;
    for (size_t i = proved ? EXHAUSTING : 0; i < RUNGS; i++) {
        if (i == REFINING && second->count) {
            string_list_add(lines, second->items[0]);
        } else {
            rungs[i].rung->describe(land, self->work[i], unit, lines);
        }
    }
    if (land->has_void && !proved)
        string_list_add(lines,
                        "falls: the player can fall for ever, so only some falls far below the "
                        "lowest ground were followed");
    if (land->left_bounds && !proved)
        string_list_add(lines, "bounds: the player was not followed far outside view.bounds");
}
