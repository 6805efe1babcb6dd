#include "search/strategy/beam.h"

#include <math.h>

#include "search/core/action_set.h"
#include "search/core/state_key.h"
#include "search/route/shorten.h"
#include "search/strategy/scheduler.h"

enum {
    FINEST = 6,           /* rounds, each on a finer grid */
    NARROW_EXTRA = 2,     /* how much finer still its narrow beams go */
    EXPLORE_DIVISOR = 32, /* of the budget, for exploring in each round */
    TIDYING_DIVISOR = 16, /* of the budget, for dropping presses at the end */
    FAIR_TRIAL = 48,      /* an input that has done nothing of its own in so many tries */
    RETRY_ONE_IN = 16,    /* is then tried only this often */
    LONGEST_FREEZE = 4,   /* ticks of standing still that are told apart */
    CORRIDOR = 1,         /* tiles to each side of the best route, for a narrow beam */
    TELEPORT = 2          /* player sizes in one tick */
};

static const double refinement = 1.5;          /* of the grid, in each round */
static const double window_seconds = 0.05;     /* more in each round; see `window` */
static const double lead_seconds = 1.0 / 6;    /* how far ahead a state's lead is measured */
static const double least_lead = 0.02;         /* of a cell, for a late state to count as farther */
static const double height_weight = 1.0 / 256; /* of two that are level, the higher leads */
static const double absurd_speed = 1e15;       /* a view with this much has none */

typedef enum heading { HEADING_RIGHT, HEADING_LEFT, HEADING_UP, HEADING_DOWN, HEADINGS } heading;

/* The states that lead in one cell on one tick. Often they are all the same. */
typedef struct leaders {
    checkpoint at[HEADINGS];
    double leads[HEADINGS];
} leaders;

typedef LIST(leaders) leaders_list;

/* When a cell was first reached, and how far any state has led in it. */
typedef struct history {
    uint32_t first_tick;
    double leads[HEADINGS];
} history;

typedef struct beam {
    struct explorer *explorer;
    action_set actions;
    resolution grid;
    uint32_t window; /* ticks for which a new cell takes any state */
    table history_numbers;
    LIST(history) histories;
    uint32_t tick; /* that `next` is for */
    table next_numbers;
    leaders_list next;
    double per_vx, per_vy; /* what a tick moves for each unit of the view's speeds; or 0 */
    bool prompt;           /* an input has been seen to show in the tick that it was held on */
    table futile;          /* situation and input -> tries that did nothing new, or UINT32_MAX */
    table corridor;        /* of a narrow beam: tile -> the last tick with the best route near it */
} beam;

/* Many games move before they read the buttons, so only the view's speeds show a jump at once. */
static pose pose_with_speeds(const beam *self) {
    const struct stepper *stepper = &self->explorer->stepper;
    pose at = stepper->now;
    if (self->per_vx != 0 && fabs(stepper->view->vx) < absurd_speed)
        at.dx = (float)(stepper->view->vx * self->per_vx);
    if (self->per_vy != 0 && fabs(stepper->view->vy) < absurd_speed)
        at.dy = (float)(stepper->view->vy * self->per_vy);
    return at;
}

static uint64_t tile_beside(const struct stepper *stepper, int across, int upward) {
    pose at = stepper->now;
    at.x += across * stepper->unit_x;
    at.height += upward * stepper->unit_y;
    return state_key(stepper, &at, TILE_RESOLUTION);
}

static bool is_in_corridor(const beam *self) {
    if (!self->corridor.count) return true;
    const uint32_t *last = table_find(&self->corridor, tile_beside(&self->explorer->stepper, 0, 0));
    return last && self->tick <= *last + self->window;
}

/* Lays the corridor. The view's speeds are in any unit, so they are also fitted to the motion, by
 * least squares. */
static void study_route(beam *self, const inputs *route, bool narrow) {
    struct stepper *stepper = &self->explorer->stepper;
    double x_moved = 0, x_said = 0, y_moved = 0, y_said = 0;
    stepper_restore(stepper, &stepper->start);
    for (input_cursor at = inputs_begin(route);
         inputs_next(&at) && stepper_step(stepper, at.held);) {
        for (int across = -CORRIDOR; narrow && across <= CORRIDOR; across++)
            for (int upward = -CORRIDOR; upward <= CORRIDOR; upward++)
                *table_put(&self->corridor, tile_beside(stepper, across, upward), NULL) =
                    target_depth(stepper->target);
        if (stepper_apart(stepper, stepper->now.dx, stepper->now.dy) > TELEPORT) continue;
        double vx = stepper->view->vx, vy = stepper->view->vy;
        if (stepper->now.dx != 0) x_moved += vx * stepper->now.dx, x_said += vx * vx;
        if (stepper->now.dy != 0) y_moved += vy * stepper->now.dy, y_said += vy * vy;
    }
    self->per_vx = isnormal(x_moved / x_said) ? x_moved / x_said : 0;
    self->per_vy = isnormal(y_moved / y_said) ? y_moved / y_said : 0;
}

/* Whether a state gets farther than any before it in its cell, or comes soon after the first. */
static bool is_timely(beam *self, uint64_t key, const double leads[HEADINGS]) {
    bool added;
    uint32_t *number = table_put(&self->history_numbers, key, &added);
    if (added) {
        *number = (uint32_t)self->histories.count;
        LIST_PUSH(&self->histories, (history){.first_tick = self->tick});
    }
    history *past = &self->histories.items[*number];
    bool timely = self->tick <= past->first_tick + self->window;
    for (heading way = 0; way < HEADINGS; way++) {
        if (!added && leads[way] < past->leads[way] + least_lead / self->grid.x) continue;
        past->leads[way] = leads[way];
        timely = true;
    }
    return timely;
}

/* Offers the present state, which `held` led to, to the beam of the next tick. */
static void offer(beam *self, uint32_t held, bool however_late) {
    struct stepper *stepper = &self->explorer->stepper;
    pose at = pose_with_speeds(self);
    bool frozen = at.still && (at.dx != 0 || at.dy != 0) && at.still <= LONGEST_FREEZE;
    uint64_t key = hash_add(state_key(stepper, &at, self->grid), frozen ? at.still : 0);
    key = hash_add(key, self->prompt ? 0 : action_set_class(&self->actions, held));

    /* Where the player will be in a moment, so that speed counts as well as place. */
    double ahead = stepper->tick_hz * lead_seconds;
    double x = (at.x + at.dx * ahead) / stepper->unit_x;
    double height = (at.height + at.dy * ahead) / stepper->unit_y, tie = height * height_weight;
    const double leads[HEADINGS] = {tie + x, tie - x, height, -height};
    if (!is_timely(self, key, leads) && !however_late) return;

    bool added;
    uint32_t *number = table_put(&self->next_numbers, key, &added);
    if (added) {
        *number = (uint32_t)self->next.count;
        LIST_PUSH(&self->next, (leaders){0});
    }
    leaders *best = &self->next.items[*number];
    checkpoint here = {0};
    for (heading way = 0; way < HEADINGS; way++) {
        if (!added && leads[way] <= best->leads[way]) continue;
        if (!here.state) here = stepper_save(stepper);
        stepper_release(stepper, &best->at[way]);
        best->at[way] = checkpoint_share(&here);
        best->leads[way] = leads[way];
    }
    stepper_release(stepper, &here);
}

static void expand(beam *self, const checkpoint *from) {
    struct stepper *stepper = &self->explorer->stepper;
    const pose *was = &from->pose;
    uint64_t situation = hash_add(pose_mode(was), (uint64_t)!was->still << 1 | was->grounded);
    uint64_t outcomes[ACTION_SET_MOST_TRIES];
    size_t count = 0;
    bool frozen = true;
    for (size_t i = 0; i < self->actions.tries; i++) {
        uint32_t held = action_set_input(&self->actions, stepper, i);
        uint32_t *futile = table_put(&self->futile, hash_add(situation, held), NULL);
        bool dull = *futile >= FAIR_TRIAL && *futile != UINT32_MAX;
        if (dull && !rng_one_in(&stepper->random, RETRY_ONE_IN)) continue;
        explorer_restore(self->explorer, from);
        if (explorer_step(self->explorer, held) != STEP_MAPPED) continue;
        pose at = pose_with_speeds(self);
        uint64_t outcome = pose_hash(&at);
        size_t same = 0;
        while (same < count && outcomes[same] != outcome) same++;
        if (same == count) {
            outcomes[count++] = outcome;
            self->prompt |= count > 1;
            *futile = UINT32_MAX;
        }
        *futile += self->prompt && *futile < FAIR_TRIAL;
        frozen &= stepper->now.still > 0;
        if (is_in_corridor(self)) offer(self, held, false);
    }
    /* A player who cannot move may be in a cutscene, so one state stays in the beam although it is
     * late. The longest wait ends that, or a player who is stuck would stay for ever. */
    if (!frozen || was->still > stepper->longest_wait) return;
    explorer_restore(self->explorer, from);
    uint32_t any = stepper_any_input(stepper);
    if (explorer_step(self->explorer, any) == STEP_MAPPED && is_in_corridor(self))
        offer(self, any, true);
}

static void leaders_free(struct stepper *stepper, leaders_list *list) {
    for (size_t i = 0; i < list->count; i++)
        for (heading way = 0; way < HEADINGS; way++)
            stepper_release(stepper, &list->items[i].at[way]);
    LIST_FREE(list);
}

static void advance(beam *self) {
    leaders_list now = self->next;
    self->next = (leaders_list){0};
    table_free(&self->next_numbers);
    self->tick++;
    for (size_t i = 0; i < now.count; i++) {
        const checkpoint *at = now.items[i].at;
        for (heading way = 0; way < HEADINGS; way++) {
            heading first = 0;
            while (at[first].state != at[way].state) first++;
            if (first == way) expand(self, &at[way]);
        }
    }
    leaders_free(&self->explorer->stepper, &now);
}

static void run_beam(struct explorer *explorer, const inputs *route, unsigned fineness, bool narrow,
                     size_t memory_bytes) {
    struct stepper *stepper = &explorer->stepper;
    double steps = pow(refinement, fineness);
    beam self = {.explorer = explorer,
                 .grid = {steps, steps, steps, steps, steps, KEY_MODE | KEY_GROUNDED},
                 .window = stepper_ticks_in(stepper, window_seconds * (1 + fineness))};
    if (!narrow && fineness) self.grid.parts |= KEY_FLAG_SET | KEY_TIMERS; /* many times slower */
    action_set_learn(&self.actions, explorer);
    study_route(&self, route, narrow);
    explorer_restore(explorer, &stepper->start);
    stepper->view = target_observe(stepper->target);
    offer(&self, 0, true);
    checkpoint on_route = checkpoint_share(&stepper->start);
    input_cursor along = inputs_begin(route);
    while ((self.next.count || on_route.state) && !stepper->halt &&
           target_memory(stepper->target) < memory_bytes) {
        advance(&self);
        if (!on_route.state) continue;
        /* Late states are dropped, so the beam dies where the player must wait, as for a moving
         * platform. The route is played beside it, and seeds it again after the wait. */
        explorer_restore(explorer, &on_route);
        stepper_release(stepper, &on_route);
        if (!inputs_next(&along) || explorer_step(explorer, along.held) != STEP_MAPPED) continue;
        offer(&self, along.held, false);
        on_route = stepper_save(stepper);
    }
    leaders_free(stepper, &self.next);
    stepper_release(stepper, &on_route);
    table_free(&self.next_numbers);
    table_free(&self.history_numbers);
    table_free(&self.futile);
    table_free(&self.corridor);
    LIST_FREE(&self.histories);
    LIST_FREE(&self.actions.masks);
}

/* The fastest route so far. The goal predicates below replace it whenever they see a faster win. */
typedef struct incumbent {
    struct explorer *explorer;
    inputs *route;
    uint64_t ticks;
    double enough_seconds;
    size_t memory_bytes;
} incumbent;

static bool is_enough(const incumbent *best) {
    return (double)best->ticks / best->explorer->stepper.tick_hz < best->enough_seconds;
}

static bool wins(void *context, const fh_view *view) {
    incumbent *best = context;
    struct stepper *stepper = &best->explorer->stepper;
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

/* Runs a beam and shortens the best route. True if that is now faster. */
static bool improve(incumbent *best, unsigned fineness, bool narrow) {
    struct stepper *stepper = &best->explorer->stepper;
    if (stepper->halt || is_enough(best)) return false;
    uint64_t before = best->ticks;
    inputs route = {0};
    inputs_copy(&route, best->route);
    run_beam(best->explorer, &route, fineness, narrow, best->memory_bytes);
    inputs_copy(&route, best->route);
    if (!stepper->halt) shorten(stepper, (goal_predicate){wins, best}, SHORTEN_ALL, &route);
    LIST_FREE(&route);
    return best->ticks < before;
}

/* Each round looks everywhere for other ways, and then, far more cheaply, close to the best. */
bool beam_search(struct explorer *explorer, inputs *route, double enough_seconds,
                 size_t memory_bytes) {
    struct stepper *stepper = &explorer->stepper;
    incumbent best = {explorer, route, inputs_ticks(route), enough_seconds, memory_bytes};
    stepper_options own = stepper->options;
    stepper->options.goal = (goal_predicate){wins_soon_enough, &best};
    stepper->options.deadline = (uint32_t)best.ticks;
    stepper->halt = HALT_NONE;
    scheduler *strategies = scheduler_open(explorer, memory_bytes);
    inputs followed = {0};
    bool swept = false;
    for (unsigned fineness = 0; fineness <= FINEST; fineness++) {
        if (stepper->halt || is_enough(&best)) break;
        inputs_copy(&followed, route);
        explorer_follow(explorer, &followed);
        if (scheduler_run(strategies, own.budget / EXPLORE_DIVISOR) == VERDICT_EXHAUSTED) {
            swept = true;
            break;
        }
        improve(&best, fineness, true);
        improve(&best, fineness, false);
        swept |= !stepper->halt;
        for (unsigned finer = fineness + 1; finer <= fineness + NARROW_EXTRA; finer++)
            while (improve(&best, finer, true)) continue;
    }
    LIST_FREE(&followed);
    scheduler_close(strategies);
    stepper->options = own;
    return swept;
}

void beam_shorten(struct target *target, const search_options *options, inputs *route) {
    struct explorer explorer;
    struct stepper *stepper = &explorer.stepper;
    explorer_open(&explorer, target, &options->stepper);
    uint64_t last_tick = stepper->last_tick;
    stepper->last_tick -= options->stepper.budget / TIDYING_DIVISOR;
    beam_search(&explorer, route, 0, options->memory_bytes);
    stepper->last_tick = last_tick;
    stepper->options.deadline = (uint32_t)inputs_ticks(route);
    shorten(stepper, (goal_predicate){0}, SHORTEN_ALL, route);
    explorer_close(&explorer);
}
