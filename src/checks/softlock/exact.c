#include "checks/softlock/exact.h"

#include "checks/check.h"
#include "search/route/shorten.h"

enum { MOST_VISITS = 64 };

#define FREE UINT32_MAX

typedef struct chart {
    struct stepper *stepper;
    const state_graph *graph;
    size_t states, fan;
    uint32_t *groups;  /* by state: FREE, or an earlier state of the same trap, or itself */
    size_t *first_way; /* by state: the edge by which it was first reached */
    uint32_t wanted;   /* the trap being shown */
} chart;

/* The edges into state s are `*sources` from starts[s] up to starts[s + 1]. */
static size_t *reverse_edges(const chart *self, uint32_t **sources) {
    const uint32_t *edges = self->graph->edges.items;
    size_t count = self->graph->edges.count;
    size_t *starts = memory_new(self->states + 1, sizeof *starts);
    *sources = memory_new(count + 1, sizeof **sources);
    for (size_t i = 0; i < count; i++)
        if (edges[i] != GRAPH_END) starts[edges[i]]++;
    for (size_t s = 0; s < self->states; s++) starts[s + 1] += starts[s];
    for (size_t i = count; i--;) {
        if (edges[i] == GRAPH_END) continue;
        (*sources)[--starts[edges[i]]] = (uint32_t)(i / self->fan);
        self->first_way[edges[i]] = i;
    }
    return starts;
}

static void free_the_states_that_can_end(chart *self) {
    uint32_t *sources;
    size_t *starts = reverse_edges(self, &sources);
    LIST(uint32_t) pending = {0};
    for (size_t s = 0; s < self->states; s++) self->groups[s] = (uint32_t)s;
    for (size_t i = 0; i < self->graph->edges.count; i++)
        if (self->graph->edges.items[i] == GRAPH_END)
            LIST_PUSH(&pending, (uint32_t)(i / self->fan));
    while (pending.count) {
        uint32_t state = pending.items[--pending.count];
        if (self->groups[state] == FREE) continue;
        self->groups[state] = FREE;
        for (size_t i = starts[state]; i < starts[state + 1]; i++) LIST_PUSH(&pending, sources[i]);
    }
    LIST_FREE(&pending);
    free(starts);
    free(sources);
}

/* The earliest state of a trapped state's trap. */
static uint32_t group_of(const chart *self, uint32_t state) {
    uint32_t *groups = self->groups;
    while (groups[state] != state) state = groups[state] = groups[groups[state]];
    return state;
}

static void join_traps(chart *self) {
    for (size_t i = 0; i < self->graph->edges.count; i++) {
        if (self->groups[i / self->fan] == FREE) continue;
        uint32_t a = group_of(self, (uint32_t)(i / self->fan)),
                 b = group_of(self, self->graph->edges.items[i]);
        self->groups[a > b ? a : b] = a > b ? b : a;
    }
}

static void route_to(const chart *self, uint32_t state, inputs *out) {
    LIST(uint32_t) backward = {0};
    for (; state; state = (uint32_t)(self->first_way[state] / self->fan))
        LIST_PUSH(&backward, self->stepper->options.masks[self->first_way[state] % self->fan]);
    while (backward.count) inputs_add(out, backward.items[--backward.count], 1);
    LIST_FREE(&backward);
}

static bool is_in_the_trap(void *context, const fh_view *view) {
    const chart *self = context;
    if (view->status != FH_PLAYING) return false;
    const uint32_t *state =
        table_find(&self->graph->numbers, target_identity(self->stepper->target));
    return state && self->groups[*state] != FREE && group_of(self, *state) == self->wanted;
}

/* Plays `route`, which ends on the tick of no return, and comes to rest. */
static void visit(struct stepper *stepper, const inputs *route, trap_flags *flags) {
    stepper_restore(stepper, &stepper->start);
    stepper_play(stepper, route);
    flags->no_return = position_of_view(target_observe(stepper->target));
    flags->no_return_tick = target_depth(stepper->target);
    trap_settle(stepper);
}

static void show(chart *self, const trap_options *options, trap_report *out) {
    struct stepper *stepper = self->stepper;
    trap found = {.flags = {.verdict = VERDICT_EXHAUSTED, .exact = true}};
    inputs route = {0};
    route_to(self, self->wanted, &route);
    visit(stepper, &route, &found.flags);
    if (stepper->now.spoiled && options->leaves_spoiled) {
        out->counts.spoiled++;
    } else if (!trap_is_beside_one(stepper, out)) {
        stepper_extend(stepper, options->share);
        shorten(stepper, (goal_predicate){is_in_the_trap, self}, SHORTEN_ALL, &route);
        stepper_extend(stepper, UINT64_MAX);
        visit(stepper, &route, &found.flags);
        trap_describe(stepper, &found);
        LIST_PUSH(&out->traps, found);
    }
    LIST_FREE(&route);
}

void exact_traps(struct stepper *stepper, const state_graph *graph, const trap_options *options,
                 trap_report *out) {
    chart self = {.stepper = stepper,
                  .graph = graph,
                  .states = graph->numbers.count,
                  .fan = stepper->options.mask_count};
    self.groups = memory_new(self.states, sizeof *self.groups);
    self.first_way = memory_new(self.states, sizeof *self.first_way);
    free_the_states_that_can_end(&self);
    join_traps(&self);
    out->counts.suspects = self.states;
    unsigned visits = 0;
    for (; self.wanted < self.states; self.wanted++) {
        out->counts.cleared += self.groups[self.wanted] == FREE;
        if (self.groups[self.wanted] != self.wanted || out->traps.count == MOST_TRAPS) continue;
        if (!out->traps.count || visits++ < MOST_VISITS) show(&self, options, out);
    }
    free(self.groups);
    free(self.first_way);
}
