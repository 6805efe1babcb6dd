#include "checks/doctor/keys.h"

#include <string.h>

#include "checks/doctor/symbols.h"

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
static void link_to(key_watch *watch, const host *running, uint32_t holder) {
    if (watch->holders.count && host_depth(running) == watch->last_depth + 1 &&
        holder != watch->last)
        LIST_PUSH(&watch->links, (key_link){watch->last, holder, host_last_input(running)});
    watch->last = holder;
    watch->last_depth = host_depth(running);
}

void key_watch_look(key_watch *watch, host *running) {
    if (!host_game(running)->key || host_memory(running) > (size_t)MOST_MB << 20) return;
    uint64_t key = host_identity(running);
    const uint32_t *number = table_find(&watch->numbers, key);
    if (!number && watch->holders.count < MOST_HOLDERS) {
        link_to(watch, running, (uint32_t)watch->holders.count);
        *table_put(&watch->numbers, key, NULL) = (uint32_t)watch->holders.count;
        LIST_PUSH(&watch->holders, (key_holder){.state = host_save(running)});
    }
    if (!number) return;
    link_to(watch, running, *number);
    /* An even sample of all the pairs met. */
    uint64_t slot = watch->met < MOST_PAIRS ? watch->met : rng_next(&watch->random) % watch->met;
    watch->met++;
    if (slot >= MOST_PAIRS) return;
    if (slot == watch->pairs.count) LIST_PUSH(&watch->pairs, (key_pair){0});
    host_release(running, watch->pairs.items[slot].second);
    watch->pairs.items[slot] = (key_pair){*number, host_save(running)};
}

/* Replaces `out` with the words in which two states differ. The second is left restored. */
static void compare_states(host *running, const snapshot *first, const snapshot *second,
                           state_changes *out) {
    state_changes a = {0}, b = {0};
    host_restore(running, first);
    host_changes(running, &a);
    host_restore(running, second);
    host_changes(running, &b);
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

static void follow(host *running, const input_set *allowed, const inputs *future, sightings *out) {
    static const variation none;
    trial_play(running, &none, allowed, future, (region){0}, out);
}

/* The first tick of the future that differs, or 0. Before any tick, only the key has to agree. */
static size_t parting_tick(const sightings *a, const sightings *b) {
    for (size_t tick = 1; tick < a->count && tick < b->count; tick++)
        if (sight_compare(&a->sights[tick], &b->sights[tick], PLAY_FIELDS) >= 0) return tick;
    return 0;
}

static bool futures_differ(host *running, const input_set *allowed, snapshot *const pair[2],
                           const inputs *future) {
    sightings *seen[2];
    for (int i = 0; i < 2; i++) {
        seen[i] = memory_new(1, sizeof(sightings) + (inputs_ticks(future) + 1) * sizeof(sight));
        host_restore(running, pair[i]);
        follow(running, allowed, future, seen[i]);
    }
    bool differ = parting_tick(seen[0], seen[1]) != 0;
    free(seen[0]);
    free(seen[1]);
    return differ;
}

/* What a key leaves out may matter only far ahead, as a pickup does at its door. The route is the
 * one future that is known to get there. */
static void pair_with_route(key_watch *watch, host *running, const inputs *route) {
    for (size_t i = 0; i < route->count; i++) {
        for (uint32_t tick = 0; tick < route->items[i].ticks; tick++) {
            if (host_step(running, route->items[i].held)->status != FH_PLAYING) return;
            const uint32_t *number = table_find(&watch->numbers, host_identity(running));
            if (!number) continue;
            watch->holders.items[*number].route_tick = host_depth(running) + 1;
            if (tick == 0) LIST_PUSH(&watch->pairs, (key_pair){*number, host_save(running)});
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

void key_watch_test(key_watch *watch, host *running, const input_set *allowed, const inputs *route,
                    uint64_t ticks, key_findings *out) {
    if (!watch->holders.count) return;
    pair_with_route(watch, running, route);
    find_ways_to_route(watch);
    uint64_t last_tick = host_ticks(running) + ticks;
    table tests = {0};
    state_changes differing = {0};
    /* Every other pass keeps to pairs that can join the route, and each has twice the last one's
     * quota. */
    size_t count = watch->pairs.count;
    for (size_t i = 0; i < 2 * PASSES * count && !out->broken && host_ticks(running) < last_tick;
         i++) {
        key_pair met = watch->pairs.items[rng_below(&watch->random, (uint32_t)count)];
        const key_holder *holder = &watch->holders.items[met.first];
        if (i / count % 2 == 0 && !leads_to_route(holder)) continue;
        snapshot *pair[] = {holder->state, met.second};
        compare_states(running, pair[0], pair[1], &differing);
        if (!is_worth_testing(&tests, &differing, 6u << i / count)) continue;
        invent_future(watch, allowed, route, holder, &out->future);
        out->tested++;
        out->broken = futures_differ(running, allowed, pair, &out->future);
        for (int way = 0; way < 2 && out->broken; way++) {
            host_restore(running, pair[way]);
            host_inputs(running, &out->ways[way]);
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
static char *name_left_out(host *running, const retest *self, snapshot *const pair[2]) {
    state_changes differing = {0};
    compare_states(running, pair[0], pair[1], &differing);
    sightings *patched = sightings_new(&self->found->future);
    char *name = NULL;
    for (size_t i = 0; i < differing.count && i < MOST_SUSPECTS && !name; i++) {
        char *address = host_word_address(running, differing.items[i].word);
        uint64_t word;
        host_restore(running, pair[0]);
        memcpy(&word, address, sizeof word);
        host_restore(running, pair[1]);
        memcpy(address, &word, sizeof word);
        follow(running, self->allowed, &self->found->future, patched);
        if (!parting_tick(self->seen[0], patched))
            name = symbols_describe(running,
                                    address + __builtin_ctzll(differing.items[i].flipped) / 8);
    }
    LIST_FREE(&differing);
    return name;
}

static void retest_job(host *running, const void *context) {
    const retest *self = context;
    snapshot *start = host_save(running), *pair[2];
    uint64_t keys[2];
    for (int way = 0; way < 2; way++) {
        const inputs *moves = &self->found->ways[way];
        host_restore(running, start);
        for (size_t i = 0; i < moves->count; i++)
            for (uint32_t tick = 0; tick < moves->items[i].ticks; tick++)
                if (host_step(running, moves->items[i].held)->status != FH_PLAYING) return;
        keys[way] = host_identity(running);
        pair[way] = host_save(running);
        if (keys[way] == keys[0])
            follow(running, self->allowed, &self->found->future, self->seen[way]);
    }
    /* Patching bytes can crash a game, so the answer is in `seen` before that. */
    char *name =
        parting_tick(self->seen[0], self->seen[1]) ? name_left_out(running, self, pair) : NULL;
    text reply = {0};
    text_printf(&reply, "%s", name ? name : "");
    worker_reply(&reply);
    free(name);
}

bool key_findings_confirm(const subject *level, key_findings *found, difference *out,
                          char **left_out, result *made) {
    retest self = {found,
                   &level->setup->inputs,
                   {sightings_new(&found->future), sightings_new(&found->future)}};
    worker_report report;
    trial_run_job(level, (conditions){0}, retest_job, &self, &report, made);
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
