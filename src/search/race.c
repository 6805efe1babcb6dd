#include "search/race.h"

#include <math.h>

#include "search/ladder.h"
#include "search/repertoire.h"
#include "search/shorten.h"

enum {
    FINEST_RACE = 6,
    CLIMB_DIVISOR = 32,  /* of the budget, for exploring in each round */
    TIDYING_DIVISOR = 16 /* of the budget, for dropping presses at the end */
};

/* An input that has done nothing of its own in this many tries is then tried only now and then. */
enum { FAIR_TRIAL = 48, RETRY_ONE_IN = 16 };

enum { LONGEST_FREEZE = 4 /* ticks of standing still that are told apart */ };

enum { LANE = 1 /* player sizes to each side of the pacer, for a narrow wave */ };

typedef enum heading { HEADING_RIGHT, HEADING_LEFT, HEADING_UP, HEADING_DOWN, HEADINGS } heading;

typedef struct leader {
    mark at;
    double lead;
} leader;

typedef struct front {
    table numbers; /* cell and heading -> leader */
    LIST(leader) leaders;
} front;

typedef struct history {
    uint32_t first_tick;
    double leads[HEADINGS];
} history;

typedef struct wave {
    survey *land;
    repertoire moves;
    table numbers; /* of cells */
    LIST(history) cells;
    uint32_t tick;   /* that `next` is for */
    uint32_t window; /* ticks for which a new cell takes any state */
    double divisions;
    bool layered;          /* tells states apart by their hidden facts, at many times the cost */
    double per_vx, per_vy; /* what a tick moves for each unit of the view's speeds; or 0 */
    bool prompt;           /* an input has been seen to show in the tick that it was held on */
    table futile;          /* situation and input -> tries that did nothing new, or UINT32_MAX */
    table lane;            /* of a narrow wave: square -> the last tick with the pacer near it */
    front now, next;
} wave;

/* Many games move before they read the buttons, so only the view's speeds show a jump at once. */
static pose outlook(const wave *self) {
    const walker *walk = &self->land->walk;
    pose at = walk->now;
    if (self->per_vx != 0 && fabs(walk->view->vx) < 1e15)
        at.dx = (float)(walk->view->vx * self->per_vx);
    if (self->per_vy != 0 && fabs(walk->view->vy) < 1e15)
        at.dy = (float)(walk->view->vy * self->per_vy);
    return at;
}

static uint64_t square_of(const walker *walk, int across, int upward) {
    address where = atlas_address(walk, &walk->now);
    return hash_add(hash_add(where.room, (uint64_t)(where.column + across)),
                    (uint64_t)(where.row + upward));
}

static void widen_lane(wave *self) {
    const walker *walk = &self->land->walk;
    for (int across = -LANE; across <= LANE; across++)
        for (int upward = -LANE; upward <= LANE; upward++)
            *table_put(&self->lane, square_of(walk, across, upward), NULL) = host_depth(walk->host);
}

static bool keeps_pace(const wave *self) {
    if (!self->lane.count) return true;
    const uint32_t *last = table_find(&self->lane, square_of(&self->land->walk, 0, 0));
    return last && self->tick <= *last + self->window;
}

/* Lays the lane. The view's speeds are in any unit, so they are also fitted to the motion. */
static void study_pacer(wave *self, const inputs *pacer, bool narrow) {
    walker *walk = &self->land->walk;
    double x_moved = 0, x_said = 0, y_moved = 0, y_said = 0;
    walker_return(walk, &walk->start);
    for (size_t i = 0; i < pacer->count; i++) {
        for (uint32_t left = pacer->items[i].ticks; left; left--) {
            if (!walker_step(walk, pacer->items[i].held)) break;
            if (narrow) widen_lane(self);
            if (walker_apart(walk, walk->now.dx, walk->now.dy) > 2) continue; /* a teleport */
            double vx = walk->view->vx, vy = walk->view->vy;
            if (walk->now.dx != 0) x_moved += vx * walk->now.dx, x_said += vx * vx;
            if (walk->now.dy != 0) y_moved += vy * walk->now.dy, y_said += vy * vy;
        }
    }
    self->per_vx = isnormal(x_moved / x_said) ? x_moved / x_said : 0;
    self->per_vy = isnormal(y_moved / y_said) ? y_moved / y_said : 0;
}

static uint64_t cell_of(const wave *self, const pose *at, uint32_t held) {
    const walker *walk = &self->land->walk;
    double per = self->divisions;
    uint64_t key = hash_add(at->mode, (uint64_t)at->room << 1 | at->grounded);
    if (self->layered) key = hash_add(key, (uint64_t)at->layer << 8 | at->timers);
    key = hash_add(key, (uint64_t)grid_index(at->x / walk->unit_x * per) << 32 ^
                            (uint32_t)grid_index(at->height / walk->unit_y * per));
    bool frozen = at->still && (at->dx != 0 || at->dy != 0) && at->still <= LONGEST_FREEZE;
    key = hash_add(hash_add(key, frozen ? at->still : 0),
                   self->prompt ? 0 : repertoire_class(&self->moves, held));
    double range = walk->most_resource - walk->least_resource;
    int64_t meter = range > 0 ? grid_index(at->resource / range * per) : 0;
    return hash_add(key, (uint64_t)grid_index(at->dx / walk->speed_x * per + 0.5) << 40 ^
                             (uint64_t)grid_index(at->dy / walk->speed_y * per + 0.5) << 16 ^
                             (uint64_t)meter);
}

/* Where the player will be in a moment, so that speed counts as well as place. */
static double lead_of(const walker *walk, const pose *at, heading way) {
    double ahead = walk->tick_hz / 6;
    double x = (at->x + at->dx * ahead) / walk->unit_x;
    double height = (at->height + at->dy * ahead) / walk->unit_y;
    const double leads[HEADINGS] = {x + height / 256, height / 256 - x, height, -height};
    return leads[way];
}

/* Whether the state gets farther than any before it in its cell, or comes soon after the first. */
static bool is_timely(wave *self, const pose *at, uint64_t key) {
    bool added;
    uint32_t *number = table_put(&self->numbers, key, &added);
    if (added) {
        *number = (uint32_t)self->cells.count;
        LIST_PUSH(&self->cells, (history){.first_tick = self->tick});
    }
    history *past = &self->cells.items[*number];
    bool timely = self->tick <= past->first_tick + self->window;
    for (heading way = 0; way < HEADINGS; way++) {
        double lead = lead_of(&self->land->walk, at, way);
        if (!added && lead < past->leads[way] + 0.02 / self->divisions) continue;
        past->leads[way] = lead;
        timely = true;
    }
    return timely;
}

static void offer(wave *self, uint32_t input, bool however_late) {
    walker *walk = &self->land->walk;
    pose at = outlook(self);
    uint64_t key = cell_of(self, &at, input);
    if (!is_timely(self, &at, key) && !however_late) return;
    mark here = {0};
    for (heading way = 0; way < HEADINGS; way++) {
        bool added;
        uint32_t *number = table_put(&self->next.numbers, hash_add(key, way), &added);
        if (added) {
            *number = (uint32_t)self->next.leaders.count;
            LIST_PUSH(&self->next.leaders, (leader){.lead = -INFINITY});
        }
        leader *held = &self->next.leaders.items[*number];
        double lead = lead_of(walk, &at, way);
        if (lead <= held->lead) continue;
        if (!here.state) here = walker_mark(walk);
        walker_release(walk, &held->at);
        *held = (leader){mark_share(&here), lead};
    }
    walker_release(walk, &here);
}

static uint32_t *futility_of(wave *self, const pose *from, uint32_t held) {
    uint64_t situation = hash_add(pose_mode(from), (uint64_t)!from->still << 1 | from->grounded);
    return table_put(&self->futile, hash_add(situation, held), NULL);
}

/* Adds the present state to the `*count` outcomes of one expansion, and says if it was new. */
static bool is_new_outcome(wave *self, uint64_t *outcomes, size_t *count) {
    pose at = outlook(self);
    uint64_t outcome = pose_hash(&at);
    for (size_t i = 0; i < *count; i++)
        if (outcomes[i] == outcome) return false;
    outcomes[(*count)++] = outcome;
    self->prompt |= *count > 1;
    return true;
}

static void expand(wave *self, const mark *from) {
    walker *walk = &self->land->walk;
    uint64_t outcomes[REPERTOIRE_MOST_TRIES];
    size_t count = 0;
    bool frozen = true;
    for (size_t i = 0; i < self->moves.tries; i++) {
        uint32_t held = repertoire_input(&self->moves, walk, i);
        uint32_t *futile = futility_of(self, &from->pose, held);
        bool dull = *futile >= FAIR_TRIAL && *futile != UINT32_MAX;
        if (dull && !rng_one_in(&walk->random, RETRY_ONE_IN)) continue;
        survey_return(self->land, from);
        if (survey_step(self->land, held) != STEP_MAPPED) continue;
        if (is_new_outcome(self, outcomes, &count)) *futile = UINT32_MAX;
        *futile += self->prompt && *futile < FAIR_TRIAL;
        frozen &= walk->now.still > 0;
        if (keeps_pace(self)) offer(self, held, false);
    }
    if (!frozen || from->pose.still > walk->longest_wait) return;
    /* A cutscene must not end the wave, nor a wedged player keep it going for ever. */
    survey_return(self->land, from);
    uint32_t any = walker_any_input(walk);
    if (survey_step(self->land, any) == STEP_MAPPED && keeps_pace(self)) offer(self, any, true);
}

/* A wave cannot wait for a ferry, so it springs up again wherever the pacer gets to first. */
static void advance_pacer(wave *self, const inputs *pacer, mark *at) {
    walker *walk = &self->land->walk;
    inputs one = {0};
    inputs_add_slice(&one, pacer, self->tick - 1, self->tick);
    survey_return(self->land, at);
    walker_release(walk, at);
    if (one.count && survey_step(self->land, one.items[0].held) == STEP_MAPPED) {
        offer(self, one.items[0].held, false);
        *at = walker_mark(walk);
    }
    LIST_FREE(&one);
}

/* The leaders of one cell are neighbours in the list, and often one state. */
static bool is_repeat(const front *line, size_t number) {
    for (size_t i = number - number % HEADINGS; i < number; i++)
        if (line->leaders.items[i].at.state == line->leaders.items[number].at.state) return true;
    return false;
}

static void front_free(walker *walk, front *line) {
    for (size_t i = 0; i < line->leaders.count; i++)
        walker_release(walk, &line->leaders.items[i].at);
    LIST_FREE(&line->leaders);
    table_free(&line->numbers);
}

static void run_wave(survey *land, const inputs *pacer, unsigned fineness, bool narrow,
                     size_t memory_bytes) {
    walker *walk = &land->walk;
    wave self = {.land = land,
                 .window = walker_ticks_in(walk, 0.05 * (1 + fineness)),
                 .divisions = pow(1.5, fineness),
                 .layered = !narrow && fineness};
    repertoire_learn(&self.moves, land);
    study_pacer(&self, pacer, narrow);
    survey_return(land, &walk->start);
    walk->view = host_observe(walk->host);
    offer(&self, 0, true);
    mark pace = mark_share(&walk->start);
    while ((self.next.leaders.count || pace.state) && !walk->halt &&
           host_memory(walk->host) < memory_bytes) {
        self.now = self.next;
        self.next = (front){0};
        self.tick++;
        for (size_t i = 0; i < self.now.leaders.count; i++)
            if (!is_repeat(&self.now, i)) expand(&self, &self.now.leaders.items[i].at);
        front_free(walk, &self.now);
        if (pace.state) advance_pacer(&self, pacer, &pace);
    }
    front_free(walk, &self.next);
    walker_release(walk, &pace);
    table_free(&self.numbers);
    table_free(&self.futile);
    table_free(&self.lane);
    LIST_FREE(&self.cells);
    LIST_FREE(&self.moves.masks);
}

typedef struct record {
    walker *walk;
    inputs *route;
    uint64_t ticks;
    double enough_seconds;
} record;

static bool is_enough(const record *best) {
    return (double)best->ticks / best->walk->tick_hz < best->enough_seconds;
}

static bool wins(void *context, const fh_view *view) {
    record *best = context;
    walker *walk = best->walk;
    if (view->status != FH_WON) return false;
    if (host_depth(walk->host) < best->ticks) {
        host_inputs(walk->host, best->route);
        best->ticks = walk->options.deadline = host_depth(walk->host);
    }
    return true;
}

static bool wins_soon_enough(void *context, const fh_view *view) {
    return wins(context, view) && is_enough(context);
}

/* Runs a wave and trims the winner. True if that broke the record. */
static bool chase(survey *land, record *best, unsigned fineness, bool narrow, size_t memory_bytes) {
    walker *walk = &land->walk;
    if (walk->halt || is_enough(best)) return false;
    uint64_t before = best->ticks;
    inputs pacer = {0};
    inputs_copy(&pacer, best->route);
    run_wave(land, &pacer, fineness, narrow, memory_bytes);
    inputs_copy(&pacer, best->route);
    if (!walk->halt) shorten(walk, (quest){wins, best}, SHORTEN_ALL, &pacer);
    LIST_FREE(&pacer);
    return best->ticks < before;
}

/* Each round looks everywhere for other ways, and then, far more cheaply, close to the best. */
void race_for_record(survey *land, inputs *route, double enough_seconds, size_t memory_bytes) {
    walker *walk = &land->walk;
    record best = {walk, route, inputs_ticks(route), enough_seconds};
    walk_options own = walk->options;
    walk->options.quest = (quest){wins_soon_enough, &best};
    walk->options.deadline = (uint32_t)best.ticks;
    walk->halt = HALT_NONE;
    ladder *rungs = ladder_open(land, memory_bytes);
    inputs pacer = {0};
    for (unsigned fineness = 0; fineness <= FINEST_RACE; fineness++) {
        if (walk->halt || is_enough(&best)) break;
        inputs_copy(&pacer, route);
        survey_follow(land, &pacer);
        if (ladder_climb(rungs, own.budget / CLIMB_DIVISOR) == VERDICT_EXHAUSTED) break;
        chase(land, &best, fineness, true, memory_bytes);
        chase(land, &best, fineness, false, memory_bytes);
        for (unsigned finer = fineness + 1; finer <= fineness + 2; finer++)
            while (chase(land, &best, finer, true, memory_bytes)) continue;
    }
    LIST_FREE(&pacer);
    ladder_close(rungs);
    walk->options = own;
}

void race_hasten(host *running, const search_options *options, inputs *route) {
    survey land;
    walker *walk = &land.walk;
    survey_open(&land, running, &options->walk);
    uint64_t last_tick = walk->last_tick;
    walk->last_tick -= options->walk.budget / TIDYING_DIVISOR;
    race_for_record(&land, route, 0, options->memory_bytes);
    walk->last_tick = last_tick;
    walk->options.deadline = (uint32_t)inputs_ticks(route);
    shorten(walk, (quest){0}, SHORTEN_ALL, route);
    survey_close(&land);
}
