#include "search/strategy/beam.h"

#include <math.h>

#include "search/core/action_set.h"
#include "search/core/scheduler.h"
#include "search/route/shorten.h"

enum {
    FINEST_RACE = 6,
    CLIMB_DIVISOR = 32,  /* of the budget, for exploring in each round */
    TIDYING_DIVISOR = 16 /* of the budget, for dropping presses at the end */
};

/* An input that has done nothing of its own in this many tries is then tried only now and then. */
enum { FAIR_TRIAL = 48, RETRY_ONE_IN = 16 };

enum { LONGEST_FREEZE = 4 /* ticks of standing still that are told apart */ };

enum { ISLAND = 1 /* player sizes to each side of the pacer, for a narrow wave */ };

typedef enum heading { HEADING_RIGHT, HEADING_LEFT, HEADING_UP, HEADING_DOWN, HEADINGS } heading;

typedef struct leader {
    checkpoint at;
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
    struct explorer *explorer;
    action_set moves;
    table numbers; /* of cells */
    LIST(history) cells;
    uint32_t tick;   /* that `next` is for */
    uint32_t window; /* ticks for which a new cell takes any state */
    double divisions;
    bool layered;          /* tells states apart by their hidden flags, at many times the cost */
    double per_vx, per_vy; /* what a tick moves for each unit of the view's speeds; or 0 */
    bool prompt;           /* an input has been seen to show in the tick that it was held on */
    table futile;          /* situation and input -> tries that did nothing new, or UINT32_MAX */
    table island;          /* of a narrow wave: square -> the last tick with the pacer near it */
    front now, next;
} wave;

/* Many games move before they read the buttons, so only the view's speeds show a jump at once. */
static pose outlook(const wave *self) {
    const struct stepper *stepper = &self->explorer->stepper;
    pose at = stepper->now;
    if (self->per_vx != 0 && fabs(stepper->view->vx) < 1e15)
        at.dx = (float)(stepper->view->vx * self->per_vx);
    if (self->per_vy != 0 && fabs(stepper->view->vy) < 1e15)
        at.dy = (float)(stepper->view->vy * self->per_vy);
    return at;
}

static uint64_t square_of(const struct stepper *stepper, int across, int upward) {
    address where = archive_address(stepper, &stepper->now);
    return hash_add(hash_add(where.room, (uint64_t)(where.column + across)),
                    (uint64_t)(where.row + upward));
}

static void widen_island(wave *self) {
    const struct stepper *stepper = &self->explorer->stepper;
    for (int across = -ISLAND; across <= ISLAND; across++)
        for (int upward = -ISLAND; upward <= ISLAND; upward++)
            *table_put(&self->island, square_of(stepper, across, upward), NULL) =
                target_depth(stepper->target);
}

static bool keeps_pace(const wave *self) {
    if (!self->island.count) return true;
    const uint32_t *last = table_find(&self->island, square_of(&self->explorer->stepper, 0, 0));
    return last && self->tick <= *last + self->window;
}

/* Lays the island. The view's speeds are in any unit, so they are also fitted to the motion. */
static void study_pacer(wave *self, const inputs *pacer, bool narrow) {
    struct stepper *stepper = &self->explorer->stepper;
    double x_moved = 0, x_said = 0, y_moved = 0, y_said = 0;
    stepper_restore(stepper, &stepper->start);
    for (size_t i = 0; i < pacer->count; i++) {
        for (uint32_t left = pacer->items[i].ticks; left; left--) {
            if (!stepper_step(stepper, pacer->items[i].held)) break;
            if (narrow) widen_island(self);
            if (stepper_apart(stepper, stepper->now.dx, stepper->now.dy) > 2)
                continue; /* a teleport */
            double vx = stepper->view->vx, vy = stepper->view->vy;
            if (stepper->now.dx != 0) x_moved += vx * stepper->now.dx, x_said += vx * vx;
            if (stepper->now.dy != 0) y_moved += vy * stepper->now.dy, y_said += vy * vy;
        }
    }
    self->per_vx = isnormal(x_moved / x_said) ? x_moved / x_said : 0;
    self->per_vy = isnormal(y_moved / y_said) ? y_moved / y_said : 0;
}

static uint64_t cell_of(const wave *self, const pose *at, uint32_t held) {
    const struct stepper *stepper = &self->explorer->stepper;
    double per = self->divisions;
    uint64_t key = hash_add(at->mode, (uint64_t)at->room << 1 | at->grounded);
    if (self->layered) key = hash_add(key, (uint64_t)at->layer << 8 | at->timers);
    key = hash_add(key, (uint64_t)grid_index(at->x / stepper->unit_x * per) << 32 ^
                            (uint32_t)grid_index(at->height / stepper->unit_y * per));
    bool frozen = at->still && (at->dx != 0 || at->dy != 0) && at->still <= LONGEST_FREEZE;
    key = hash_add(hash_add(key, frozen ? at->still : 0),
                   self->prompt ? 0 : action_set_class(&self->moves, held));
    double range = stepper->most_resource - stepper->least_resource;
    int64_t meter = range > 0 ? grid_index(at->resource / range * per) : 0;
    return hash_add(key, (uint64_t)grid_index(at->dx / stepper->speed_x * per + 0.5) << 40 ^
                             (uint64_t)grid_index(at->dy / stepper->speed_y * per + 0.5) << 16 ^
                             (uint64_t)meter);
}

/* Where the player will be in a moment, so that speed counts as well as place. */
static double lead_of(const struct stepper *stepper, const pose *at, heading way) {
    double ahead = stepper->tick_hz / 6;
    double x = (at->x + at->dx * ahead) / stepper->unit_x;
    double height = (at->height + at->dy * ahead) / stepper->unit_y;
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
        double lead = lead_of(&self->explorer->stepper, at, way);
        if (!added && lead < past->leads[way] + 0.02 / self->divisions) continue;
        past->leads[way] = lead;
        timely = true;
    }
    return timely;
}

static void offer(wave *self, uint32_t input, bool however_late) {
    struct stepper *stepper = &self->explorer->stepper;
    pose at = outlook(self);
    uint64_t key = cell_of(self, &at, input);
    if (!is_timely(self, &at, key) && !however_late) return;
    checkpoint here = {0};
    for (heading way = 0; way < HEADINGS; way++) {
        bool added;
        uint32_t *number = table_put(&self->next.numbers, hash_add(key, way), &added);
        if (added) {
            *number = (uint32_t)self->next.leaders.count;
            LIST_PUSH(&self->next.leaders, (leader){.lead = -INFINITY});
        }
        leader *held = &self->next.leaders.items[*number];
        double lead = lead_of(stepper, &at, way);
        if (lead <= held->lead) continue;
        if (!here.state) here = stepper_save(stepper);
        stepper_release(stepper, &held->at);
        *held = (leader){checkpoint_share(&here), lead};
    }
    stepper_release(stepper, &here);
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

static void expand(wave *self, const checkpoint *from) {
    struct stepper *stepper = &self->explorer->stepper;
    uint64_t outcomes[ACTION_SET_MOST_TRIES];
    size_t count = 0;
    bool frozen = true;
    for (size_t i = 0; i < self->moves.tries; i++) {
        uint32_t held = action_set_input(&self->moves, stepper, i);
        uint32_t *futile = futility_of(self, &from->pose, held);
        bool dull = *futile >= FAIR_TRIAL && *futile != UINT32_MAX;
        if (dull && !rng_one_in(&stepper->random, RETRY_ONE_IN)) continue;
        explorer_restore(self->explorer, from);
        if (explorer_step(self->explorer, held) != STEP_MAPPED) continue;
        if (is_new_outcome(self, outcomes, &count)) *futile = UINT32_MAX;
        *futile += self->prompt && *futile < FAIR_TRIAL;
        frozen &= stepper->now.still > 0;
        if (keeps_pace(self)) offer(self, held, false);
    }
    if (!frozen || from->pose.still > stepper->longest_wait) return;
    /* A cutscene must not end the wave, nor a wedged player keep it going for ever. */
    explorer_restore(self->explorer, from);
    uint32_t any = stepper_any_input(stepper);
    if (explorer_step(self->explorer, any) == STEP_MAPPED && keeps_pace(self))
        offer(self, any, true);
}

/* A wave cannot wait for a ferry, so it springs up again wherever the pacer gets to first. */
static void advance_pacer(wave *self, const inputs *pacer, checkpoint *at) {
    struct stepper *stepper = &self->explorer->stepper;
    inputs one = {0};
    inputs_add_slice(&one, pacer, self->tick - 1, self->tick);
    explorer_restore(self->explorer, at);
    stepper_release(stepper, at);
    if (one.count && explorer_step(self->explorer, one.items[0].held) == STEP_MAPPED) {
        offer(self, one.items[0].held, false);
        *at = stepper_save(stepper);
    }
    LIST_FREE(&one);
}

/* The leaders of one cell are neighbours in the list, and often one state. */
static bool is_repeat(const front *line, size_t number) {
    for (size_t i = number - number % HEADINGS; i < number; i++)
        if (line->leaders.items[i].at.state == line->leaders.items[number].at.state) return true;
    return false;
}

static void front_free(struct stepper *stepper, front *line) {
    for (size_t i = 0; i < line->leaders.count; i++)
        stepper_release(stepper, &line->leaders.items[i].at);
    LIST_FREE(&line->leaders);
    table_free(&line->numbers);
}

static void run_wave(struct explorer *explorer, const inputs *pacer, unsigned fineness, bool narrow,
                     size_t memory_bytes) {
    struct stepper *stepper = &explorer->stepper;
    wave self = {.explorer = explorer,
                 .window = stepper_ticks_in(stepper, 0.05 * (1 + fineness)),
                 .divisions = pow(1.5, fineness),
                 .layered = !narrow && fineness};
    action_set_learn(&self.moves, explorer);
    study_pacer(&self, pacer, narrow);
    explorer_restore(explorer, &stepper->start);
    stepper->view = target_observe(stepper->target);
    offer(&self, 0, true);
    checkpoint pace = checkpoint_share(&stepper->start);
    while ((self.next.leaders.count || pace.state) && !stepper->halt &&
           target_memory(stepper->target) < memory_bytes) {
        self.now = self.next;
        self.next = (front){0};
        self.tick++;
        for (size_t i = 0; i < self.now.leaders.count; i++)
            if (!is_repeat(&self.now, i)) expand(&self, &self.now.leaders.items[i].at);
        front_free(stepper, &self.now);
        if (pace.state) advance_pacer(&self, pacer, &pace);
    }
    front_free(stepper, &self.next);
    stepper_release(stepper, &pace);
    table_free(&self.numbers);
    table_free(&self.futile);
    table_free(&self.island);
    LIST_FREE(&self.cells);
    LIST_FREE(&self.moves.masks);
}

typedef struct record {
    struct stepper *stepper;
    inputs *route;
    uint64_t ticks;
    double enough_seconds;
} record;

static bool is_enough(const record *best) {
    return (double)best->ticks / best->stepper->tick_hz < best->enough_seconds;
}

static bool wins(void *context, const fh_view *view) {
    record *best = context;
    struct stepper *stepper = best->stepper;
    if (view->status != FH_WON) return false;
    if (target_depth(stepper->target) < best->ticks) {
        target_inputs(stepper->target, best->route);
        best->ticks = stepper->options.deadline = target_depth(stepper->target);
    }
    return true;
}

static bool wins_soon_enough(void *context, const fh_view *view) {
    return wins(context, view) && is_enough(context);
}

/* Runs a wave and trims the winner. True if that broke the record. */
static bool chase(struct explorer *explorer, record *best, unsigned fineness, bool narrow,
                  size_t memory_bytes) {
    struct stepper *stepper = &explorer->stepper;
    if (stepper->halt || is_enough(best)) return false;
    uint64_t before = best->ticks;
    inputs pacer = {0};
    inputs_copy(&pacer, best->route);
    run_wave(explorer, &pacer, fineness, narrow, memory_bytes);
    inputs_copy(&pacer, best->route);
    if (!stepper->halt) shorten(stepper, (goal_predicate){wins, best}, SHORTEN_ALL, &pacer);
    LIST_FREE(&pacer);
    return best->ticks < before;
}

/* Each round looks everywhere for other ways, and then, far more cheaply, close to the best. */
void race_for_record(struct explorer *explorer, inputs *route, double enough_seconds,
                     size_t memory_bytes) {
    struct stepper *stepper = &explorer->stepper;
    record best = {stepper, route, inputs_ticks(route), enough_seconds};
    stepper_options own = stepper->options;
    stepper->options.goal = (goal_predicate){wins_soon_enough, &best};
    stepper->options.deadline = (uint32_t)best.ticks;
    stepper->halt = HALT_NONE;
    scheduler *strategies = scheduler_open(explorer, memory_bytes);
    inputs pacer = {0};
    for (unsigned fineness = 0; fineness <= FINEST_RACE; fineness++) {
        if (stepper->halt || is_enough(&best)) break;
        inputs_copy(&pacer, route);
        explorer_follow(explorer, &pacer);
        if (scheduler_run(strategies, own.budget / CLIMB_DIVISOR) == VERDICT_EXHAUSTED) break;
        chase(explorer, &best, fineness, true, memory_bytes);
        chase(explorer, &best, fineness, false, memory_bytes);
        for (unsigned finer = fineness + 1; finer <= fineness + 2; finer++)
            while (chase(explorer, &best, finer, true, memory_bytes)) continue;
    }
    LIST_FREE(&pacer);
    scheduler_close(strategies);
    stepper->options = own;
}

void race_hasten(struct target *target, const search_options *options, inputs *route) {
    struct explorer explorer;
    struct stepper *stepper = &explorer.stepper;
    explorer_open(&explorer, target, &options->stepper);
    uint64_t last_tick = stepper->last_tick;
    stepper->last_tick -= options->stepper.budget / TIDYING_DIVISOR;
    race_for_record(&explorer, route, 0, options->memory_bytes);
    stepper->last_tick = last_tick;
    stepper->options.deadline = (uint32_t)inputs_ticks(route);
    shorten(stepper, (goal_predicate){0}, SHORTEN_ALL, route);
    explorer_close(&explorer);
}
