#include "checks/doctor/keys.h"

#include <string.h>

enum {
    MOST_HOLDERS = 60000,
    MOST_PAIRS = 3000,
    MOST_MB = 128,
    PASSES = 3,
    LINK_PASSES = 8,
    FUTURE_TICKS = 90,
    MOST_SUSPECTS = 64
};

/* A restore to the same depth makes a false link, which costs no more than one poor future. */
static void link_to(key_watch *watch, const struct target *target, uint32_t holder) {
    if (watch->holders.count && target_depth(target) == watch->last_depth + 1 &&
        holder != watch->last)
        LIST_PUSH(&watch->links, (key_link){watch->last, holder, target_last_input(target)});
    watch->last = holder;
    watch->last_depth = target_depth(target);
}

void key_watch_look(key_watch *watch, struct target *target) {
    if (!target_traits(target)->has_key || target_memory(target) > (size_t)MOST_MB << 20) return;
    uint64_t key = target_identity(target);
    const uint32_t *number = table_find(&watch->numbers, key);
    if (!number && watch->holders.count < MOST_HOLDERS) {
        link_to(watch, target, (uint32_t)watch->holders.count);
        *table_put(&watch->numbers, key, NULL) = (uint32_t)watch->holders.count;
        LIST_PUSH(&watch->holders, (key_holder){.state = target_save(target)});
    }
    if (!number) return;
    link_to(watch, target, *number);
    /* An even sample of all the pairs met. */
    uint64_t slot = watch->met < MOST_PAIRS ? watch->met : rng_next(&watch->random) % watch->met;
    watch->met++;
    if (slot >= MOST_PAIRS) return;
    if (slot == watch->pairs.count) LIST_PUSH(&watch->pairs, (key_pair){0});
    target_release(target, watch->pairs.items[slot].second);
    watch->pairs.items[slot] = (key_pair){*number, target_save(target)};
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

/* Most pairs differ in the same few counters. Each other byte that differs gets as many tests. */
static bool is_worth_testing(table *tests, const state_changes *differing, uint32_t quota) {
    bool worth = false;
    for (int counting = 0; counting <= worth; counting++) {
        for (size_t i = 0; i < differing->count; i++) {
            uint64_t flipped = differing->items[i].flipped;
            for (uint32_t byte = 0; flipped; byte++, flipped >>= 8) {
                if (!(flipped & 0xFF)) continue;
                uint32_t *count = table_put(tests, hash_add(differing->items[i].word, byte), NULL);
                worth |= *count < quota;
                *count += (uint32_t)counting;
            }
        }
    }
    return worth;
}

static void follow(struct target *target, const input_set *allowed, const inputs *future,
                   sightings *out) {
    static const variation none;
    trial_play(target, &none, allowed, future, 0, out);
}

/* The first tick of the future that differs, or 0. Before any tick, only the key has to agree. */
static size_t parting_tick(const sightings *a, const sightings *b) {
    for (size_t tick = 1; tick < a->count && tick < b->count; tick++)
        if (sight_compare(&a->sights[tick], &b->sights[tick], PLAY_FIELDS) >= 0) return tick;
    return 0;
}

static bool futures_differ(struct target *target, const input_set *allowed, snapshot *const pair[2],
                           const inputs *future) {
    sightings *seen[2];
    for (int i = 0; i < 2; i++) {
        seen[i] = memory_new(1, sizeof(sightings) + (inputs_ticks(future) + 1) * sizeof(sight));
        target_restore(target, pair[i]);
        follow(target, allowed, future, seen[i]);
    }
    bool differ = parting_tick(seen[0], seen[1]) != 0;
    free(seen[0]);
    free(seen[1]);
    return differ;
}

/* What a key leaves out may matter only far ahead, as a pickup does at its door. The route is the
 * one future that is known to get there. */
static void pair_with_route(key_watch *watch, struct target *target, const inputs *route) {
    for (size_t i = 0; i < route->count; i++) {
        for (uint32_t tick = 0; tick < route->items[i].ticks; tick++) {
            if (target_step(target, route->items[i].held)->status != FH_PLAYING) return;
            const uint32_t *number = table_find(&watch->numbers, target_identity(target));
            if (!number) continue;
            watch->holders.items[*number].route_tick = target_depth(target) + 1;
            if (tick == 0) LIST_PUSH(&watch->pairs, (key_pair){*number, target_save(target)});
        }
    }
}

static bool leads_to_route(const key_holder *holder) {
    return holder->route_tick || holder->onward;
}

/* A pickup may lie off the route. Links are in the order of play, so each backward pass follows
 * whole runs. */
static void find_ways_to_route(key_watch *watch) {
    key_holder *holders = watch->holders.items;
    for (int pass = 0; pass < LINK_PASSES; pass++) {
        for (size_t i = watch->links.count; i--;) {
            key_link link = watch->links.items[i];
            if (!leads_to_route(&holders[link.from]) && leads_to_route(&holders[link.to]))
                holders[link.from].onward = (uint32_t)i + 1;
        }
    }
}

static void invent_future(key_watch *watch, const input_set *allowed, const inputs *route,
                          const key_holder *from, inputs *out) {
    rng *random = &watch->random;
    out->count = 0;
    if (leads_to_route(from) && !rng_one_in(random, 3)) {
        while (!from->route_tick) {
            key_link link = watch->links.items[from->onward - 1];
            inputs_add(out, link.held, 1);
            from = &watch->holders.items[link.to];
        }
        inputs_add_slice(out, route, from->route_tick - 1, UINT64_MAX);
    }
    while (inputs_ticks(out) < FUTURE_TICKS)
        inputs_add(out, allowed->masks.items[rng_below(random, (uint32_t)allowed->masks.count)],
                   rng_span(random, FUTURE_TICKS / 2));
}

void key_watch_test(key_watch *watch, struct target *target, const input_set *allowed,
                    const inputs *route, uint64_t ticks, key_findings *out) {
    if (!watch->holders.count) return;
    pair_with_route(watch, target, route);
    find_ways_to_route(watch);
    uint64_t last_tick = target_ticks(target) + ticks;
    table tests = {0};
    state_changes differing = {0};
    /* Every other pass keeps to pairs that can join the route, and each has twice the last one's
     * quota. */
    size_t count = watch->pairs.count;
    for (size_t i = 0; i < 2 * PASSES * count && !out->broken && target_ticks(target) < last_tick;
         i++) {
        key_pair met = watch->pairs.items[rng_below(&watch->random, (uint32_t)count)];
        const key_holder *holder = &watch->holders.items[met.first];
        if (i / count % 2 == 0 && !leads_to_route(holder)) continue;
        snapshot *pair[] = {holder->state, met.second};
        compare_states(target, pair[0], pair[1], &differing);
        if (!is_worth_testing(&tests, &differing, 6u << i / count)) continue;
        invent_future(watch, allowed, route, holder, &out->future);
        out->tested++;
        out->broken = futures_differ(target, allowed, pair, &out->future);
        for (int way = 0; way < 2 && out->broken; way++) {
            target_restore(target, pair[way]);
            target_inputs(target, &out->ways[way]);
        }
    }
    LIST_FREE(&differing);
    table_free(&tests);
}

typedef struct retest {
    const key_findings *found;
    const input_set *allowed;
    sightings *seen[2];
} retest;

/* Names the first byte that, copied alone from the first state to the second, mends its future. */
static char *name_left_out(struct target *target, const retest *self, snapshot *const pair[2]) {
    state_changes differing = {0};
    compare_states(target, pair[0], pair[1], &differing);
    sightings *patched = sightings_new(&self->found->future);
    char *name = NULL;
    for (size_t i = 0; i < differing.count && i < MOST_SUSPECTS && !name; i++) {
        state_change change = differing.items[i];
        target_restore(target, pair[0]);
        uint64_t word = target_read_word(target, change.word);
        target_restore(target, pair[1]);
        target_write_word(target, change.word, word);
        follow(target, self->allowed, &self->found->future, patched);
        if (!parting_tick(self->seen[0], patched))
            name = string_copy(target_variable_at(target, change.word,
                                                  (unsigned)__builtin_ctzll(change.flipped) / 8)
                                   .name);
    }
    LIST_FREE(&differing);
    return name;
}

static void retest_job(struct target *target, const void *context) {
    const retest *self = context;
    snapshot *start = target_save(target), *pair[2];
    uint64_t keys[2];
    for (int way = 0; way < 2; way++) {
        const inputs *moves = &self->found->ways[way];
        target_restore(target, start);
        for (size_t i = 0; i < moves->count; i++)
            for (uint32_t tick = 0; tick < moves->items[i].ticks; tick++)
                if (target_step(target, moves->items[i].held)->status != FH_PLAYING) return;
        keys[way] = target_identity(target);
        pair[way] = target_save(target);
        if (keys[way] == keys[0])
            follow(target, self->allowed, &self->found->future, self->seen[way]);
    }
    /* Patching bytes can crash a game, so the answer is in `seen` before that. */
    char *name =
        parting_tick(self->seen[0], self->seen[1]) ? name_left_out(target, self, pair) : NULL;
    text reply = {0};
    text_printf(&reply, "%s", name ? name : "");
    worker_reply(&reply);
    free(name);
}

bool key_findings_confirm(const level_context *level, key_findings *found, difference *out,
                          char **left_out, struct result *result) {
    retest self = {
        found, level->inputs, {sightings_new(&found->future), sightings_new(&found->future)}};
    worker_report report;
    trial_run_job(level, (conditions){0}, retest_job, &self, &report, result);
    size_t tick = parting_tick(self.seen[0], self.seen[1]);
    if (tick) {
        const sight *was = &self.seen[0]->sights[tick], *is = &self.seen[1]->sights[tick];
        free(out->words);
        *out = (difference){tick, sight_position(&self.seen[1]->sights[0]),
                            sight_describe(sight_compare(was, is, PLAY_FIELDS), is, was)};
        free(*left_out);
        *left_out = text_take(&report.reply);
    }
    worker_report_free(&report);
    for (int way = 0; way < 2; way++) sightings_free(self.seen[way], &found->future);
    if (tick) inputs_truncate(&found->future, tick);
    return tick != 0;
}

void wire_put_key_findings(text *out, const key_findings *found) {
    WIRE_PUT(out, found->tested);
    WIRE_PUT(out, found->broken);
    for (int way = 0; way < 2; way++) wire_put_inputs(out, &found->ways[way]);
    wire_put_inputs(out, &found->future);
}

void wire_get_key_findings(wire *in, key_findings *found) {
    WIRE_GET(in, found->tested);
    WIRE_GET(in, found->broken);
    for (int way = 0; way < 2; way++) wire_get_inputs(in, &found->ways[way]);
    wire_get_inputs(in, &found->future);
}

void key_findings_free(key_findings *found) {
    for (int way = 0; way < 2; way++) LIST_FREE(&found->ways[way]);
    LIST_FREE(&found->future);
}
