/* Every input on every tick from every state, breadth first, merging only states whose identities
 * are equal. If that ends, it is a proof. It can end only in a small space, so it gives up when
 * its share of the budget will not do, and at once in a game whose state counts the ticks. */
#include "base/number.h"
#include "search/rung.h"
#include "search/visited.h"

enum { LEAST_ALLOWANCE = 4000000, FAIR_TRIAL = 1000000 /* ticks */, BUDGET_DIVISOR = 24 };

typedef LIST(mark) marks;

typedef enum progress { NOT_BEGUN, UNDER_WAY, NEVER_REPEATS, TOO_LARGE, CLOSED } progress;

typedef struct exhauster {
    progress progress;
    visited seen;
    table spots; /* of the atlas, that those states are in */
    marks layer, next_layer;
    size_t next, states;
    uint64_t ticks;
    bool counted_time; /* when the proof began */
} exhauster;

static void close_work(survey *land, void *memory) {
    exhauster *work = memory;
    for (size_t i = 0; i < work->layer.count; i++)
        walker_release(&land->walk, &work->layer.items[i]);
    for (size_t i = 0; i < work->next_layer.count; i++)
        walker_release(&land->walk, &work->next_layer.items[i]);
    LIST_FREE(&work->layer);
    LIST_FREE(&work->next_layer);
    visited_free(&work->seen);
    table_free(&work->spots);
}

/* Whether doing nothing leads to an end, or back to an earlier state. */
static bool idling_closes(survey *land) {
    walker *walk = &land->walk;
    table seen = {0};
    survey_return(land, &walk->start);
    uint32_t left = 4 * walk->longest_wait;
    while (left && table_add(&seen, host_identity(walk->host)) &&
           walker_step(walk, walk->options.masks[0]))
        left--;
    table_free(&seen);
    return left > 0;
}

static void add_edge(survey *land, bool playing) {
    state_graph *graph = land->graph;
    uint32_t to = GRAPH_END;
    if (playing) {
        bool added;
        uint32_t *number = table_put(&graph->numbers, host_identity(land->walk.host), &added);
        if (added) *number = (uint32_t)graph->numbers.count - 1;
        to = *number;
    }
    LIST_PUSH(&graph->edges, to);
}

static void add_if_new(survey *land, exhauster *work) {
    if (!visited_add(&work->seen, host_identity(land->walk.host))) return;
    if (work->states && survey_note(land) == STEP_MAPPED)
        table_add(&work->spots, hash_add(0, land->map.places.items[land->map.here].spot));
    LIST_PUSH(&work->next_layer, walker_mark(&land->walk));
    work->states++;
}

static void expand_next(survey *land, exhauster *work) {
    walker *walk = &land->walk;
    mark *from = &work->layer.items[work->next++];
    for (size_t i = 0; i < walk->options.mask_count; i++) {
        survey_return(land, from);
        bool playing = walker_step(walk, walk->options.masks[i]);
        if (land->graph) add_edge(land, playing);
        if (playing) add_if_new(land, work);
    }
    work->ticks += walk->options.mask_count;
    walker_release(walk, from);
}

/* A proof must cover every spot that the other rungs have found, so what the spots so far have cost
 * shows early when the rest cannot be afforded. */
static bool is_too_large(const survey *land, const exhauster *work) {
    if (work->ticks < FAIR_TRIAL) return false;
    uint64_t share = land->walk.options.budget / BUDGET_DIVISOR;
    double allowance = (double)(share > LEAST_ALLOWANCE ? share : LEAST_ALLOWANCE);
    double covered = (double)work->spots.count / (double)land->map.spots.count;
    return (double)work->ticks > allowance * covered * covered;
}

static void advance(survey *land, exhauster *work) {
    if (host_counts_time(land->walk.host) != work->counted_time) {
        /* The game has begun to read its clock, so states that were merged may differ. */
        work->progress = NEVER_REPEATS;
        close_work(land, work);
    } else if (is_too_large(land, work)) {
        work->progress = TOO_LARGE;
        close_work(land, work);
    } else if (work->next < work->layer.count) {
        expand_next(land, work);
    } else if (work->next_layer.count) {
        marks done = work->layer;
        work->layer = work->next_layer;
        work->next_layer = done;
        work->next = work->next_layer.count = 0;
    } else {
        work->progress = CLOSED;
    }
}

static turn take_turn(survey *land, void *memory) {
    exhauster *work = memory;
    if (work->progress == NOT_BEGUN) {
        work->counted_time = host_counts_time(land->walk.host);
        work->progress = idling_closes(land) ? UNDER_WAY : NEVER_REPEATS;
        survey_return(land, &land->walk.start);
        if (land->graph) table_add(&land->graph->numbers, host_identity(land->walk.host));
        add_if_new(land, work);
    }
    if (work->progress != UNDER_WAY) return TURN_IDLE;
    for (int i = 0; i < 64 && work->progress == UNDER_WAY && !land->walk.halt; i++)
        advance(land, work);
    return work->progress == CLOSED ? TURN_EXHAUSTED : TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const exhauster *work = memory;
    return visited_bytes(&work->seen) + LIST_BYTES(&work->layer) + LIST_BYTES(&work->next_layer);
}

static void describe(const survey *land, const void *memory, const char *unit, string_list *lines) {
    (void)unit;
    const exhauster *work = memory;
    const char *told_by = host_game(land->walk.host)->key ? "fh_game.key" : "their bytes";
    number_text states = number_brief(work->states);
    if (work->progress == CLOSED) {
        LIST_PUSH(lines, string_format("proof: all %s states were visited, told apart by a 64-bit "
                                       "hash of %s",
                                       states.digits, told_by));
    } else if (work->progress == NEVER_REPEATS) {
        LIST_PUSH(lines, string_format("no proof: by %s, no two ticks of standing still are the "
                                       "same state",
                                       told_by));
    } else if (work->progress != NOT_BEGUN) {
        LIST_PUSH(lines, string_format("no proof: there are more than %s states", states.digits));
    }
}

const rung exhaust_rung = {sizeof(exhauster), take_turn, bytes, describe, close_work, NULL};
