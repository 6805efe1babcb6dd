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
    front now, next;
} wave;

static uint64_t cell_of(const wave *self) {
    const walker *walk = &self->land->walk;
    const pose *at = &walk->now;
    double per = self->divisions;
    uint64_t key =
        hash_add(pose_mode(at), (uint64_t)at->room << 32 | (uint64_t)at->layer << 1 | at->grounded);
    key = hash_add(key, (uint64_t)grid_index(at->x / walk->unit_x * per) << 32 ^
                            (uint32_t)grid_index(at->height / walk->unit_y * per));
    double range = walk->most_resource - walk->least_resource;
    int64_t meter = range > 0 ? grid_index(at->resource / range * per) : 0;
    return hash_add(key, (uint64_t)grid_index(at->dx / walk->speed_x * per + 0.5) << 40 ^
                             (uint64_t)grid_index(at->dy / walk->speed_y * per + 0.5) << 16 ^
                             (uint64_t)meter);
}

/* Where the player will be in a moment, so that speed counts as well as place. */
static double lead_of(const walker *walk, heading way) {
    const pose *at = &walk->now;
    double ahead = walk->tick_hz / 6;
    double x = (at->x + at->dx * ahead) / walk->unit_x;
    double height = (at->height + at->dy * ahead) / walk->unit_y;
    const double leads[HEADINGS] = {x + height / 256, height / 256 - x, height, -height};
    return leads[way];
}

/* Whether the state gets farther than any before it in its cell, or comes soon after the first. */
static bool is_timely(wave *self, uint64_t key) {
    bool added;
    uint32_t *number = table_put(&self->numbers, key, &added);
    if (added) {
        *number = (uint32_t)self->cells.count;
        LIST_PUSH(&self->cells, (history){.first_tick = self->tick});
    }
    history *past = &self->cells.items[*number];
    bool timely = self->tick <= past->first_tick + self->window;
    for (heading way = 0; way < HEADINGS; way++) {
        double lead = lead_of(&self->land->walk, way);
        if (!added && lead < past->leads[way] + 0.02 / self->divisions) continue;
        past->leads[way] = lead;
        timely = true;
    }
    return timely;
}

static void offer(wave *self, bool however_late) {
    walker *walk = &self->land->walk;
    uint64_t key = cell_of(self);
    if (!is_timely(self, key) && !however_late) return;
    mark here = {0};
    for (heading way = 0; way < HEADINGS; way++) {
        bool added;
        uint32_t *number = table_put(&self->next.numbers, hash_add(key, way), &added);
        if (added) {
            *number = (uint32_t)self->next.leaders.count;
            LIST_PUSH(&self->next.leaders, (leader){.lead = -INFINITY});
        }
        leader *held = &self->next.leaders.items[*number];
        double lead = lead_of(walk, way);
        if (lead <= held->lead) continue;
        if (!here.state) here = walker_mark(walk);
        walker_release(walk, &held->at);
        *held = (leader){mark_share(&here), lead};
    }
    walker_release(walk, &here);
}

static void expand(wave *self, const mark *from) {
    walker *walk = &self->land->walk;
    bool frozen = true;
    for (size_t i = 0; i < self->moves.tries; i++) {
        survey_return(self->land, from);
        if (survey_step(self->land, repertoire_input(&self->moves, walk, i)) != STEP_MAPPED)
            continue;
        frozen &= walk->now.still > 0;
        offer(self, false);
    }
    if (!frozen) return;
    /* A cutscene must not end the wave. */
    survey_return(self->land, from);
    if (survey_step(self->land, walker_any_input(walk)) == STEP_MAPPED) offer(self, true);
}

/* A wave cannot wait for a ferry, so it springs up again wherever the pacer gets to first. */
static void advance_pacer(wave *self, const inputs *pacer, mark *at) {
    walker *walk = &self->land->walk;
    inputs one = {0};
    inputs_add_slice(&one, pacer, self->tick - 1, self->tick);
    survey_return(self->land, at);
    walker_release(walk, at);
    if (one.count && survey_step(self->land, one.items[0].held) == STEP_MAPPED) {
        offer(self, false);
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

void race(survey *land, const inputs *pacer, unsigned fineness, size_t memory_bytes) {
    walker *walk = &land->walk;
    wave self = {.land = land,
                 .window = walker_ticks_in(walk, 0.05 * (1 + fineness)),
                 .divisions = pow(1.5, fineness)};
    repertoire_learn(&self.moves, land);
    survey_return(land, &walk->start);
    offer(&self, true);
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

/* Each round finds ways that beat the record, races down them, and trims the winner. */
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
        inputs_copy(&pacer, route);
        race(land, &pacer, fineness, memory_bytes);
        inputs_copy(&pacer, route);
        if (!walk->halt) shorten(walk, (quest){wins, &best}, SHORTEN_ALL, &pacer);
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
