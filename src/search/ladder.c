/* Exploring has all the ticks for as long as it finds new ground; when it stalls, the costlier
 * rungs join in, and whatever they find sends the ticks back to it. */
#include "search/ladder.h"

enum {
    GRACE_SECONDS = 400, /* of play without new ground, before exploring has stalled */
    /* Ticks that find ground count this much less against exploring. They must count a little, or
     * an endless floor would starve the other rungs. */
    FRUITFUL_DISCOUNT = 8,
    /* A search that dries up within this share of the budget can afford to try again. */
    RENEWAL_DIVISOR = 25,
    MOST_RENEWALS = 4
};

static const struct {
    const rung *rung;
    uint64_t share;
} rungs[] = {{&explore_rung, 4}, {&facts_rung, 1},  {&attack_rung, 2},
             {&wait_rung, 1},    {&refine_rung, 2}, {&exhaust_rung, 1}};

enum { RUNGS = COUNT_OF(rungs), EXPLORING = 0, EXHAUSTING = RUNGS - 1 };

struct ladder {
    survey *land;
    size_t memory_bytes;
    void *work[RUNGS];
    uint64_t charged[RUNGS];
    uint64_t stalled; /* ticks of exploring since the last new ground */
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

static size_t memory_in_use(const ladder *self) {
    size_t bytes = host_memory(self->land->walk.host) + atlas_bytes(&self->land->map);
    for (size_t i = 0; i < RUNGS; i++)
        if (rungs[i].rung->bytes) bytes += rungs[i].rung->bytes(self->work[i]);
    return bytes;
}

/* The rung that is farthest behind its share, or RUNGS if all are idle. */
static size_t next_rung(const ladder *self) {
    uint64_t grace = walker_ticks_in(&self->land->walk, GRACE_SECONDS), least = UINT64_MAX;
    size_t chosen = RUNGS;
    for (size_t i = 0; i < RUNGS; i++) {
        uint64_t due = i == EXPLORING ? (self->charged[i] + self->stalled) / rungs[i].share
                                      : (self->charged[i] / rungs[i].share) + grace / 4;
        if (!self->idle[i] && due < least) chosen = i, least = due;
    }
    return chosen;
}

static void take_turn(ladder *self, size_t which) {
    const atlas *map = &self->land->map;
    uint64_t began = host_ticks(self->land->walk.host), ground = map->ground_found;
    size_t cells = map->cells.count;
    turn taken = rungs[which].rung->take_turn(self->land, self->work[which]);
    uint64_t spent = host_ticks(self->land->walk.host) - began;
    *(which == EXPLORING ? &self->stalled : &self->charged[which]) += spent;
    if (map->ground_found != ground) {
        self->charged[EXPLORING] += self->stalled / FRUITFUL_DISCOUNT;
        self->stalled = 0;
    }
    self->proved |= taken == TURN_EXHAUSTED && !self->land->walk.halt;
    self->idle[which] = taken == TURN_IDLE;
    if (map->cells.count != cells)
        for (size_t i = 0; i < RUNGS; i++) self->idle[i] = false;
    if (map->news.count) self->idle[EXPLORING] = false;
}

static bool renew(ladder *self) {
    const walker *walk = &self->land->walk;
    uint64_t spent = host_ticks(walk->host) - walk->first_tick;
    if (self->renewals == MOST_RENEWALS || spent > walk->options.budget / RENEWAL_DIVISOR)
        return false;
    self->renewals++;
    for (size_t i = 0; i < RUNGS; i++) {
        if (rungs[i].rung->renew) rungs[i].rung->renew(self->land, self->work[i]);
        self->idle[i] = false;
    }
    return true;
}

verdict ladder_climb(ladder *self, uint64_t ticks) {
    const walker *walk = &self->land->walk;
    /* The caller may have added to the map. */
    for (size_t i = 0; i < RUNGS; i++) self->idle[i] = false;
    for (uint64_t began = host_ticks(walk->host); !walk->halt;) {
        if (self->proved) return VERDICT_EXHAUSTED;
        if (host_ticks(walk->host) - began >= ticks) break;
        if (memory_in_use(self) > self->memory_bytes) return VERDICT_MEMORY;
        size_t which = next_rung(self);
        if (which == RUNGS && renew(self)) continue;
        if (which == RUNGS) return VERDICT_DRY;
        take_turn(self, which);
    }
    return walk->halt == HALT_FOUND ? VERDICT_FOUND : VERDICT_BUDGET;
}

bool ladder_favor(ladder *self, const rung *which, uint64_t ticks) {
    const walker *walk = &self->land->walk;
    size_t number = 0;
    while (number < EXHAUSTING && rungs[number].rung != which) number++;
    self->idle[number] = false;
    uint64_t began = host_ticks(walk->host);
    while (!walk->halt && !self->proved && !self->idle[number] &&
           host_ticks(walk->host) - began < ticks && memory_in_use(self) <= self->memory_bytes)
        take_turn(self, number);
    return self->proved;
}

void ladder_describe(const ladder *self, const char *unit, string_list *lines) {
    const survey *land = self->land;
    bool proved = self->proved;
    for (size_t i = proved ? EXHAUSTING : 0; i < RUNGS; i++)
        rungs[i].rung->describe(land, self->work[i], unit, lines);
    if (land->has_void && !proved)
        string_list_add(lines,
                        "falls: the player can fall for ever, so only some falls far below the "
                        "lowest ground were followed");
    if (land->left_bounds && !proved)
        string_list_add(lines, "bounds: the player was not followed far outside view.bounds");
}
