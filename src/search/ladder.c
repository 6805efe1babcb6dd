/* Shares the ticks among the rungs. Exploring has them all for as long as it finds new ground; when
 * it stalls, the costlier rungs join in, and whatever they find sends the ticks back to it. */
#include "search/attempt.h"
#include "search/repair.h"
#include "search/rung.h"
#include "search/search.h"
#include "search/shorten.h"

enum {
    GRACE_SECONDS = 400, /* of play without new ground, before exploring has stalled */
    /* Ticks that find ground count this much less against exploring. They must count a little, or
     * an endless floor would starve the other rungs. */
    FRUITFUL_DISCOUNT = 8,
    /* A gap is named even when the budget is spent, from this share of it. */
    NAMING_DIVISOR = 16,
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

typedef struct ladder {
    survey land;
    const search_options *options;
    void *work[RUNGS];
    uint64_t charged[RUNGS];
    uint64_t first_tick;
    uint64_t stalled; /* ticks of exploring since the last new ground */
    unsigned renewals;
    bool idle[RUNGS];
} ladder;

static size_t memory_in_use(const ladder *self) {
    size_t bytes = host_memory(self->land.walk.host) + atlas_bytes(&self->land.map);
    for (size_t i = 0; i < RUNGS; i++)
        if (rungs[i].rung->bytes) bytes += rungs[i].rung->bytes(self->work[i]);
    return bytes;
}

/* The rung that is farthest behind its share, or RUNGS if all are idle. */
static size_t next_rung(const ladder *self) {
    uint64_t grace = walker_ticks_in(&self->land.walk, GRACE_SECONDS), least = UINT64_MAX;
    size_t chosen = RUNGS;
    for (size_t i = 0; i < RUNGS; i++) {
        uint64_t due = i == EXPLORING ? (self->charged[i] + self->stalled) / rungs[i].share
                                      : (self->charged[i] / rungs[i].share) + grace / 4;
        if (!self->idle[i] && due < least) chosen = i, least = due;
    }
    return chosen;
}

static turn take_turn(ladder *self, size_t which) {
    const atlas *map = &self->land.map;
    uint64_t began = host_ticks(self->land.walk.host), ground = map->ground_found;
    size_t cells = map->cells.count;
    turn taken = rungs[which].rung->take_turn(&self->land, self->work[which]);
    uint64_t spent = host_ticks(self->land.walk.host) - began;
    *(which == EXPLORING ? &self->stalled : &self->charged[which]) += spent;
    if (map->ground_found != ground) {
        self->charged[EXPLORING] += self->stalled / FRUITFUL_DISCOUNT;
        self->stalled = 0;
    }
    self->idle[which] = taken == TURN_IDLE;
    if (map->cells.count != cells)
        for (size_t i = 0; i < RUNGS; i++) self->idle[i] = false;
    if (map->news.count) self->idle[EXPLORING] = false;
    return taken;
}

static bool renew(ladder *self) {
    const walker *walk = &self->land.walk;
    uint64_t spent = host_ticks(walk->host) - self->first_tick;
    if (self->renewals == MOST_RENEWALS || spent > walk->options.budget / RENEWAL_DIVISOR)
        return false;
    self->renewals++;
    for (size_t i = 0; i < RUNGS; i++) {
        if (rungs[i].rung->renew) rungs[i].rung->renew(&self->land, self->work[i]);
        self->idle[i] = false;
    }
    return true;
}

static verdict climb(ladder *self) {
    const walker *walk = &self->land.walk;
    while (!walk->halt) {
        if (memory_in_use(self) > self->options->memory_bytes) return VERDICT_MEMORY;
        size_t which = next_rung(self);
        if (which == RUNGS && renew(self)) continue;
        if (which == RUNGS) return VERDICT_DRY;
        if (take_turn(self, which) == TURN_EXHAUSTED && !walk->halt) return VERDICT_EXHAUSTED;
    }
    return walk->halt == HALT_FOUND ? VERDICT_FOUND : VERDICT_BUDGET;
}

/* Naming the gap ends in an attack on it, which may cross it. Then the climb goes on. */
static verdict climb_to_the_gap(ladder *self, search_result *out) {
    walker *walk = &self->land.walk;
    uint64_t reserve = walk->options.budget / NAMING_DIVISOR, last_tick = walk->last_tick;
    for (;;) {
        walk->last_tick = last_tick - reserve;
        verdict reached = climb(self);
        out->explore_ticks = host_ticks(walk->host);
        walk->last_tick = last_tick;
        if (reached == VERDICT_FOUND) return reached;
        walk->halt = HALT_NONE;
        uint64_t ground = self->land.map.ground_found;
        attempt_the_gap(&self->land, self->options->old_route, &out->gap, &out->route);
        if (walk->halt == HALT_FOUND) return VERDICT_FOUND;
        if (reached != VERDICT_DRY) return reached;
        if (walk->halt) return VERDICT_BUDGET;
        if (self->land.map.ground_found == ground) return reached;
        for (size_t i = 0; i < RUNGS; i++) self->idle[i] = false;
    }
}

static void describe(const ladder *self, search_result *out) {
    const survey *land = &self->land;
    bool proved = out->verdict == VERDICT_EXHAUSTED;
    for (size_t i = proved ? EXHAUSTING : 0; i < RUNGS; i++)
        rungs[i].rung->describe(land, self->work[i], self->options->unit, &out->approximated);
    if (land->has_void && !proved)
        string_list_add(&out->approximated,
                        "falls: the player can fall for ever, so only some falls far below the "
                        "lowest ground were followed");
    if (land->left_bounds && !proved)
        string_list_add(&out->approximated,
                        "bounds: the player was not followed far outside view.bounds");
}

static verdict find(ladder *self, search_result *out) {
    walker *walk = &self->land.walk;
    if (walk->halt == HALT_FOUND) return VERDICT_FOUND;
    if (host_observe(walk->host)->status != FH_PLAYING) return VERDICT_EXHAUSTED;
    out->repaired = self->options->old_route && repair(&self->land, self->options->old_route);
    return climb_to_the_gap(self, out);
}

void search_run(host *running, const search_options *options, search_result *out) {
    *out = (search_result){0};
    ladder self = {.options = options, .first_tick = host_ticks(running)};
    walker *walk = &self.land.walk;
    survey_open(&self.land, running, &options->walk);
    for (size_t i = 0; i < RUNGS; i++) self.work[i] = memory_new(1, rungs[i].rung->size);
    out->verdict = find(&self, out);
    if (out->verdict == VERDICT_FOUND) {
        inputs_copy(&out->route, &walk->route);
        shorten(walk, walk->options.quest, out->repaired ? SHORTEN_PRESSES : SHORTEN_ALL,
                &out->route);
    } else {
        describe(&self, out);
    }
    for (size_t i = 0; i < RUNGS; i++) {
        if (rungs[i].rung->close) rungs[i].rung->close(&self.land, self.work[i]);
        free(self.work[i]);
    }
    walker_return(walk, &walk->start);
    survey_close(&self.land);
}
