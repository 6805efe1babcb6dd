/* Traps in a complete state graph: reachability backward from the ends, then union-find. */
#include "checks/softlock/trap.h"
#include "search/route/shorten.h"

enum { MOST_VISITS = 64 /* to further groups of trapped states, once one has been reported */ };

#define FREE UINT32_MAX

typedef struct analysis {
    struct stepper *stepper;
    const state_graph *graph;
    size_t states, fan; /* fan: edges from each state, one for each input */
    size_t *first_edge; /* by state: the edge by which it was first reached */

    /* The edges into state s are into[starts[s]] up to into[starts[s + 1]]. */
    size_t *starts;
    uint32_t *into;

    /* By state, for the question that is being asked. */
    uint32_t *groups; /* FREE, or an earlier state of the same trap, or itself */
    bool *shows;      /* it is trapped, and the kind of state that a replay should end in */
    uint32_t group;   /* the trap being reported */
} analysis;

static void index_edges(analysis *self) {
    const uint32_t *edges = self->graph->edges.items;
    size_t count = self->graph->edges.count;
    self->first_edge = memory_new(self->states, sizeof *self->first_edge);
    self->starts = memory_new(self->states + 1, sizeof *self->starts);
    self->into = memory_new(count + 1, sizeof *self->into);
    for (size_t i = 0; i < count; i++)
        if (edges[i] != GRAPH_END) self->starts[edges[i]]++;
    for (size_t s = 0; s < self->states; s++) self->starts[s + 1] += self->starts[s];
    for (size_t i = count; i--;) {
        if (edges[i] == GRAPH_END) continue;
        self->into[--self->starts[edges[i]]] = (uint32_t)i;
        self->first_edge[edges[i]] = i;
    }
}

/* By state, for free(): whether it leads to an edge with one of the `wanted` marks. The way there
 * takes no edge with a `barred` mark; and if `idle`, only those of the first input. */
static bool *leads_to(const analysis *self, unsigned wanted, unsigned barred, bool idle) {
    const uint8_t *marks = self->graph->marks.items;
    bool *leads = memory_new(self->states, sizeof *leads);
    LIST(uint32_t) pending = {0};
    for (size_t i = 0; i < self->graph->edges.count; i += idle ? self->fan : 1)
        if (marks[i] & wanted) LIST_PUSH(&pending, (uint32_t)(i / self->fan));
    while (pending.count) {
        uint32_t state = pending.items[--pending.count];
        if (leads[state]) continue;
        leads[state] = true;
        for (size_t i = self->starts[state]; i < self->starts[state + 1]; i++) {
            uint32_t edge = self->into[i];
            if (!(marks[edge] & barred) && !(idle && edge % self->fan))
                LIST_PUSH(&pending, (uint32_t)(edge / self->fan));
        }
    }
    LIST_FREE(&pending);
    return leads;
}

static bool state_has(const analysis *self, size_t state, unsigned mark) {
    return state && self->graph->marks.items[self->first_edge[state]] & mark;
}

/* Each of these sets `shows`, and returns by state whether there is a way out, for free(). */

static bool *ask_can_end(analysis *self) {
    bool *out = leads_to(self, MARK_WON | MARK_DEAD, 0, false);
    for (size_t s = 0; s < self->states; s++) self->shows[s] = !out[s];
    return out;
}

/* A state that cannot win is shown if it is a respawn, or if not even a game over follows. */
static bool *ask_can_win(analysis *self) {
    const state_graph *graph = self->graph;
    bool *out = leads_to(self, MARK_WON | MARK_CRASHED, 0, false);
    bool *lives = leads_to(self, MARK_ALIVE, 0, false);
    for (size_t i = 0; i < graph->edges.count; i++) {
        uint32_t to = graph->edges.items[i];
        if (graph->marks.items[i] & MARK_DEAD && (to == GRAPH_END || !lives[to]))
            graph->marks.items[i] |= MARK_GAME_OVER;
    }
    bool *ends = leads_to(self, MARK_GAME_OVER, 0, false);
    for (size_t s = 0; s < self->states; s++) self->shows[s] = !out[s] && lives[s] && !ends[s];
    for (size_t i = 0; i < graph->edges.count; i++) {
        uint32_t to = graph->edges.items[i];
        if (to != GRAPH_END && graph->marks.items[i] & MARK_ALIVE &&
            state_has(self, i / self->fan, MARK_DEAD))
            self->shows[to] |= !out[to];
    }
    free(lives);
    free(ends);
    return out;
}

static bool *ask_can_win_alive(analysis *self) {
    bool *out = leads_to(self, MARK_WON | MARK_CRASHED, MARK_DEAD, false);
    bool *unsafe = leads_to(self, MARK_DEAD, 0, true),
         *lands = leads_to(self, MARK_GROUNDED, 0, true);
    for (size_t s = 0; s < self->states; s++) {
        out[s] |= state_has(self, s, MARK_DEAD); /* which keeps apart the ground that deaths join */
        self->shows[s] = !out[s] && !unsafe[s] && lands[s];
    }
    free(unsafe);
    free(lands);
    return out;
}

/* The earliest state of a trapped state's trap. */
static uint32_t group_of(const analysis *self, uint32_t state) {
    uint32_t *groups = self->groups;
    while (groups[state] != state) state = groups[state] = groups[groups[state]];
    return state;
}

static void form_groups(analysis *self, const bool *has_way_out) {
    for (uint32_t s = 0; s < self->states; s++) self->groups[s] = has_way_out[s] ? FREE : s;
    for (size_t i = 0; i < self->graph->edges.count; i++) {
        uint32_t from = (uint32_t)(i / self->fan), to = self->graph->edges.items[i];
        if (has_way_out[from] || to == GRAPH_END || has_way_out[to]) continue;
        uint32_t a = group_of(self, from), b = group_of(self, to);
        self->groups[a > b ? a : b] = a > b ? b : a;
    }
}

static const uint32_t *present_state(const analysis *self) {
    return table_find(&self->graph->numbers, target_identity(self->stepper->target));
}

static bool is_in_the_trap(void *context, const fh_view *view) {
    const analysis *self = context;
    if (view->status != FH_PLAYING) return false;
    const uint32_t *state = present_state(self);
    return state && self->shows[*state] && group_of(self, *state) == self->group;
}

/* `route` ends in the trap. `found` is left as it is if the budget ends first. */
static bool visit(const analysis *self, const inputs *route, trap *found) {
    struct stepper *stepper = self->stepper;
    stepper_restore(stepper, &stepper->start);
    uint32_t no_return = 0;
    for (input_cursor at = inputs_begin(route); inputs_next(&at);) {
        const uint32_t *state = present_state(self);
        if (!state || self->groups[*state] == FREE) no_return = target_depth(stepper->target) + 1;
        if (!stepper_step(stepper, at.held)) return false;
    }
    if (!trap_settle_or_stay(stepper)) return false;
    trap_locate(stepper, found);
    found->facts.no_return_tick = no_return;
    return true;
}

static void report_group(analysis *self, size_t state, question asked, const coverage_run *run,
                         trap_report *out) {
    struct stepper *stepper = self->stepper;
    trap found = {
        .facts = {.asked = asked, .verdict = VERDICT_EXHAUSTED, .precision = PRECISION_EXACT}};
    inputs route = {0};
    LIST(uint32_t) backward = {0};
    for (; state; state = self->first_edge[state] / self->fan)
        LIST_PUSH(&backward, stepper->options.masks[self->first_edge[state] % self->fan]);
    while (backward.count) inputs_add(&route, backward.items[--backward.count], 1);
    LIST_FREE(&backward);
    if (!visit(self, &route, &found)) {
        out->counts.cut_short = true;
    } else if (trap_is_new(run, out)) {
        uint64_t whole = trap_limit_ticks(stepper, run->allowance);
        shorten(stepper, (goal_predicate){is_in_the_trap, self}, SHORTEN_ALL, &route);
        trap_lift_limit(stepper, whole);
        visit(self, &route, &found);
        LIST_PUSH(&out->traps, found);
    } else {
        LIST_FREE(&found.route);
    }
    LIST_FREE(&route);
}

void traps_find_exact(coverage_run *run, question asked, trap_report *out) {
    analysis self = {.stepper = &run->explorer.stepper,
                     .graph = &run->graph,
                     .states = run->graph.numbers.count,
                     .fan = run->explorer.stepper.options.mask_count};
    self.groups = memory_new(self.states, sizeof *self.groups);
    self.shows = memory_new(self.states, sizeof *self.shows);
    index_edges(&self);
    bool *has_way_out = asked == CAN_END   ? ask_can_end(&self)
                        : asked == CAN_WIN ? ask_can_win(&self)
                                           : ask_can_win_alive(&self);
    form_groups(&self, has_way_out);
    out->counts.needs_death |= asked == CAN_WIN_ALIVE && !has_way_out[0];
    bool *reported = memory_new(self.states, sizeof *reported);
    unsigned visits = 0;
    for (uint32_t s = 0;
         s < self.states && out->traps.count < MOST_TRAPS && !out->counts.needs_death; s++) {
        if (!self.shows[s]) continue;
        self.group = group_of(&self, s);
        if (!reported[self.group] && (!out->traps.count || visits++ < MOST_VISITS))
            report_group(&self, s, asked, run, out);
        reported[self.group] = true;
    }
    free(reported);
    free(has_way_out);
    free(self.groups);
    free(self.shows);
    free(self.first_edge);
    free(self.starts);
    free(self.into);
}
