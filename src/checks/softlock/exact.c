/* Traps in a complete state graph: reachability backward from the ends, then union-find. */
#include "checks/softlock/trap.h"
#include "search/route/shorten.h"

enum { MOST_VISITS = 64 /* to further groups of trapped states, once one has been reported */ };

#define CAN_END UINT32_MAX

typedef struct analysis {
    struct stepper *stepper;
    const state_graph *graph;
    size_t states, fan; /* fan: edges from each state, one for each input */
    uint32_t *groups;   /* by state: CAN_END, or an earlier state of the same trap, or itself */
    size_t *first_edge; /* by state: the edge by which it was first reached */
    uint32_t group;     /* the trap being reported */
} analysis;

static void mark_states_that_can_end(analysis *self) {
    const uint32_t *edges = self->graph->edges.items;
    size_t count = self->graph->edges.count;

    /* The edges into state s come from sources[starts[s]] up to sources[starts[s + 1]]. */
    size_t *starts = memory_new(self->states + 1, sizeof *starts);
    uint32_t *sources = memory_new(count + 1, sizeof *sources);
    LIST(uint32_t) pending = {0};
    for (size_t i = 0; i < count; i++)
        if (edges[i] != GRAPH_END) starts[edges[i]]++;
    for (size_t s = 0; s < self->states; s++) starts[s + 1] += starts[s];
    for (size_t i = count; i--;) {
        uint32_t source = (uint32_t)(i / self->fan);
        if (edges[i] == GRAPH_END) {
            LIST_PUSH(&pending, source);
        } else {
            sources[--starts[edges[i]]] = source;
            self->first_edge[edges[i]] = i;
        }
    }

    for (size_t s = 0; s < self->states; s++) self->groups[s] = (uint32_t)s;
    while (pending.count) {
        uint32_t state = pending.items[--pending.count];
        if (self->groups[state] == CAN_END) continue;
        self->groups[state] = CAN_END;
        for (size_t i = starts[state]; i < starts[state + 1]; i++) LIST_PUSH(&pending, sources[i]);
    }
    LIST_FREE(&pending);
    free(starts);
    free(sources);
}

/* The earliest state of a trapped state's trap. */
static uint32_t group_of(const analysis *self, uint32_t state) {
    uint32_t *groups = self->groups;
    while (groups[state] != state) state = groups[state] = groups[groups[state]];
    return state;
}

static bool is_in_the_trap(void *context, const fh_view *view) {
    const analysis *self = context;
    if (view->status != FH_PLAYING) return false;
    const uint32_t *state =
        table_find(&self->graph->numbers, target_identity(self->stepper->target));
    return state && self->groups[*state] != CAN_END && group_of(self, *state) == self->group;
}

/* `route` ends on the tick of no return. `found` is left as it is if the budget ends first. */
static bool visit(struct stepper *stepper, const inputs *route, trap *found) {
    if (!trap_rest_after(stepper, route)) return false;
    trap_locate(stepper, found);
    found->facts.no_return_tick = (uint32_t)inputs_ticks(route);
    return true;
}

static void report_group(analysis *self, const coverage_run *run, trap_report *out) {
    struct stepper *stepper = self->stepper;
    trap found = {.facts = {.verdict = VERDICT_EXHAUSTED, .precision = PRECISION_EXACT}};
    inputs route = {0};
    LIST(uint32_t) backward = {0};
    for (size_t state = self->group; state; state = self->first_edge[state] / self->fan)
        LIST_PUSH(&backward, stepper->options.masks[self->first_edge[state] % self->fan]);
    while (backward.count) inputs_add(&route, backward.items[--backward.count], 1);
    LIST_FREE(&backward);
    if (!visit(stepper, &route, &found)) {
        out->tally.cut_short = true;
    } else if (trap_is_new(run, out)) {
        uint64_t whole = trap_limit_ticks(stepper, run->allowance);
        shorten(stepper, (goal_predicate){is_in_the_trap, self}, SHORTEN_ALL, &route);
        trap_lift_limit(stepper, whole);
        visit(stepper, &route, &found);
        LIST_PUSH(&out->traps, found);
    } else {
        LIST_FREE(&found.route);
    }
    LIST_FREE(&route);
}

void traps_find_exact(coverage_run *run, trap_report *out) {
    analysis self = {.stepper = &run->explorer.stepper,
                     .graph = &run->graph,
                     .states = run->graph.numbers.count,
                     .fan = run->explorer.stepper.options.mask_count};
    self.groups = memory_new(self.states, sizeof *self.groups);
    self.first_edge = memory_new(self.states, sizeof *self.first_edge);
    mark_states_that_can_end(&self);
    for (size_t i = 0; i < run->graph.edges.count; i++) {
        if (self.groups[i / self.fan] == CAN_END) continue;
        uint32_t a = group_of(&self, (uint32_t)(i / self.fan)),
                 b = group_of(&self, run->graph.edges.items[i]);
        self.groups[a > b ? a : b] = a > b ? b : a;
    }
    for (unsigned visits = 0; self.group < self.states && out->traps.count < MOST_TRAPS;
         self.group++)
        if (self.groups[self.group] == self.group && (!out->traps.count || visits++ < MOST_VISITS))
            report_group(&self, run, out);
    free(self.groups);
    free(self.first_edge);
}
