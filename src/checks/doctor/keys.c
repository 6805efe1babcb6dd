#include "checks/doctor/keys.h"

enum {
    MOST_NODES = 60000,
    MOST_PAIRS = 3000,
    MOST_MB = 128,     /* of snapshots */
    PASSES = 6,        /* over the pairs; every other keeps to those that can join the route */
    FIRST_QUOTA = 6,   /* tests for each byte that differs; it doubles with each pass */
    EDGE_PASSES = 8,   /* over the graph, for ways to the route */
    FUTURE_TICKS = 90, /* at least */
    RANDOM_ONE_IN = 3, /* futures are random although they could join the route */
    MOST_PATCHES = 64  /* words tried, to name what a key leaves out */
};

void key_sampler_add(key_sampler *sampler, struct target *target) {
    if (!target_traits(target)->has_key || target_memory(target) > (size_t)MOST_MB << 20) return;
    uint64_t key = target_identity(target);
    const uint32_t *number = table_find(&sampler->numbers, key);
    if (!number && sampler->nodes.count == MOST_NODES) return;
    uint32_t node = number ? *number : (uint32_t)sampler->nodes.count;

    /* A restore to the same depth looks like a tick, and makes a false edge. At worst, that sends
     * one test along a future that does not join the route. */
    if (sampler->nodes.count && target_depth(target) == sampler->last_depth + 1 &&
        node != sampler->last)
        LIST_PUSH(&sampler->edges, (key_edge){sampler->last, node, target_last_input(target)});
    sampler->last = node;
    sampler->last_depth = target_depth(target);
    if (!number) {
        *table_put(&sampler->numbers, key, NULL) = node;
        LIST_PUSH(&sampler->nodes, (key_node){.state = target_save(target)});
        return;
    }
    /* An even sample of all the pairs met. */
    uint64_t slot =
        sampler->met < MOST_PAIRS ? sampler->met : rng_next(&sampler->random) % sampler->met;
    sampler->met++;
    if (slot >= MOST_PAIRS) return;
    if (slot == sampler->pairs.count) LIST_PUSH(&sampler->pairs, (key_pair){0});
    target_release(target, sampler->pairs.items[slot].second);
    sampler->pairs.items[slot] = (key_pair){node, target_save(target)};
}

/* Replaces `out` with the words in which two states differ. The second is left restored. */
static void compare_states(struct target *target, const snapshot *first, const snapshot *second,
                           state_changes *out) {
    state_changes a = {0}, b = {0};
    target_restore(target, first);
    target_changes(target, &a);
    target_restore(target, second);
    target_changes(target, &b);
    state_changes_between(&a, &b, out);
    LIST_FREE(&a);
    LIST_FREE(&b);
}

/* Adds `more` to the count of tests for each byte that differs, and returns the least count. */
static uint32_t count_tests(table *tests, const state_changes *differing, uint32_t more) {
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < differing->count; i++) {
        uint64_t flipped = differing->items[i].flipped;
        for (uint32_t byte = 0; flipped; byte++, flipped >>= 8) {
            if (!(flipped & 0xFF)) continue;
            uint32_t *count = table_put(tests, hash_add(differing->items[i].word, byte), NULL);
            *count += more;
            if (*count < least) least = *count;
        }
    }
    return least;
}

/* The first tick of the future that differs, or 0. Before any tick, only the key has to agree. */
static size_t diverging_tick(const view_log *a, const view_log *b) {
    size_t tick = view_logs_differ_at(a, b, 1, VIEW_PLAY);
    return tick == SIZE_MAX ? 0 : tick;
}

static bool futures_differ(struct target *target, const level_context *level,
                           snapshot *const pair[2], const inputs *future) {
    view_log *seen[2]; /* not shared: mapping two for each pair would be slow */
    for (int i = 0; i < 2; i++) {
        seen[i] =
            memory_new(1, sizeof(view_log) + (inputs_ticks(future) + 1) * sizeof(observation));
        target_restore(target, pair[i]);
        trial_play(target, level, &no_variation, future, 0, seen[i]);
    }
    bool differ = diverging_tick(seen[0], seen[1]) != 0;
    free(seen[0]);
    free(seen[1]);
    return differ;
}

/* What a key leaves out may matter only far ahead, as a pickup does at its door. The route is the
 * one future that is known to get there. */
static void pair_with_route(key_sampler *sampler, struct target *target, const inputs *route) {
    for (input_cursor at = inputs_begin(route); inputs_next(&at);) {
        bool input_changes = at.left + 1 == at.next[-1].ticks;
        if (target_step(target, at.held)->status != FH_PLAYING) return;
        const uint32_t *number = table_find(&sampler->numbers, target_identity(target));
        if (!number) continue;
        sampler->nodes.items[*number].route_tick = target_depth(target) + 1;
        if (input_changes) LIST_PUSH(&sampler->pairs, (key_pair){*number, target_save(target)});
    }
}

static bool leads_to_route(const key_node *node) {
    return node->route_tick || node->onward;
}

static void invent_future(key_sampler *sampler, const input_set *allowed, const inputs *route,
                          const key_node *from, inputs *out) {
    rng *random = &sampler->random;
    out->count = 0;
    if (leads_to_route(from) && !rng_one_in(random, RANDOM_ONE_IN)) {
        while (!from->route_tick) {
            key_edge edge = sampler->edges.items[from->onward - 1];
            inputs_add(out, edge.held, 1);
            from = &sampler->nodes.items[edge.to];
        }
        inputs_add_slice(out, route, from->route_tick - 1, UINT64_MAX);
    }
    while (inputs_ticks(out) < FUTURE_TICKS)
        inputs_add(out, allowed->masks.items[rng_below(random, (uint32_t)allowed->masks.count)],
                   rng_span(random, FUTURE_TICKS / 2));
}

void key_sampler_test(key_sampler *sampler, struct target *target, const level_context *level,
                      const inputs *route, uint64_t ticks, key_findings *out) {
    if (!sampler->nodes.count) return;
    pair_with_route(sampler, target, route);

    /* A pickup may lie off the route. Edges are in the order of play, so each backward pass follows
     * whole runs. */
    key_node *nodes = sampler->nodes.items;
    for (int pass = 0; pass < EDGE_PASSES; pass++) {
        for (size_t i = sampler->edges.count; i--;) {
            key_edge edge = sampler->edges.items[i];
            if (!leads_to_route(&nodes[edge.from]) && leads_to_route(&nodes[edge.to]))
                nodes[edge.from].onward = (uint32_t)i + 1;
        }
    }
    uint64_t last_tick = target_ticks(target) + ticks;
    table tests = {0};
    state_changes differing = {0};
    size_t count = sampler->pairs.count;
    for (size_t i = 0; i < PASSES * count && !out->broken && target_ticks(target) < last_tick;
         i++) {
        key_pair met = sampler->pairs.items[rng_below(&sampler->random, (uint32_t)count)];
        const key_node *node = &nodes[met.first];
        if (i / count % 2 == 0 && !leads_to_route(node)) continue;
        snapshot *pair[] = {node->state, met.second};
        compare_states(target, pair[0], pair[1], &differing);
        /* Most pairs differ in the same few counters. Every other byte gets as many tests. */
        if (count_tests(&tests, &differing, 0) >= (uint32_t)FIRST_QUOTA << i / count) continue;
        count_tests(&tests, &differing, 1);
        invent_future(sampler, level->inputs, route, node, &out->future);
        out->tested++;
        out->broken = futures_differ(target, level, pair, &out->future);
        for (int way = 0; way < 2 && out->broken; way++) {
            target_restore(target, pair[way]);
            target_inputs(target, &out->ways[way]);
        }
    }
    LIST_FREE(&differing);
    table_free(&tests);
}

typedef struct confirmation {
    const key_findings *found;
    const level_context *level;
    bool names; /* what the key leaves out */
    view_log *seen[2];
} confirmation;

static void confirm_job(struct target *target, const void *context) {
    const confirmation *self = context;
    const inputs *future = &self->found->future;
    snapshot *pair[2];
    uint64_t keys[2];
    for (int way = 0; way < 2; way++) {
        target_reset(target);
        if (target_play(target, &self->found->ways[way])->status != FH_PLAYING) return;
        keys[way] = target_identity(target);
        pair[way] = target_save(target);
        if (keys[way] == keys[0])
            trial_play(target, self->level, &no_variation, future, 0, self->seen[way]);
    }
    if (!self->names || !diverging_tick(self->seen[0], self->seen[1])) return;

    /* Name the first word that, copied alone from the first state to the second, gives the second
     * the first one's future. That can crash a game, but the verdict is already in `seen`. */
    state_changes differing = {0};
    compare_states(target, pair[0], pair[1], &differing);
    view_log *patched = view_log_new(future);
    text name = {0};
    for (size_t i = 0; i < differing.count && i < MOST_PATCHES && !name.count; i++) {
        state_change change = differing.items[i];
        target_restore(target, pair[0]);
        uint64_t word = target_read_word(target, change.word);
        target_restore(target, pair[1]);
        target_write_word(target, change.word, word);
        trial_play(target, self->level, &no_variation, future, 0, patched);
        unsigned byte = (unsigned)__builtin_ctzll(change.flipped) / 8;
        if (!diverging_tick(self->seen[0], patched))
            text_printf(&name, "%s", target_variable_at(target, change.word, byte).name);
    }
    worker_reply(&name);
    LIST_FREE(&differing);
}

bool key_findings_confirm(const level_context *level, key_findings *found, difference *out,
                          char **left_out, struct result *result) {
    confirmation self = {.found = found, .level = level, .names = left_out != NULL};
    for (int way = 0; way < 2; way++) self.seen[way] = view_log_new(&found->future);
    worker_report report;
    trial_work(level, &no_variation, confirm_job, &self, &report, result);
    size_t tick = diverging_tick(self.seen[0], self.seen[1]);
    if (tick) {
        const observation *was = self.seen[0]->items, *is = self.seen[1]->items;
        free(out->words);
        *out = (difference){tick, position_of_observation(&is[0]),
                            observation_difference(&is[tick], &was[tick])};
        if (left_out) *left_out = text_take(&report.reply);
    }
    worker_report_free(&report);
    for (int way = 0; way < 2; way++) view_log_free(self.seen[way], &found->future);
    if (tick) inputs_truncate(&found->future, tick);
    return tick != 0;
}
