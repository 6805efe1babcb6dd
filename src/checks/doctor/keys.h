/* Tests the promise of fh_game.key: states whose keys are equal have equal futures.
 *
 * While a level is explored, a sampler keeps a graph of the keys met, and pairs of states that
 * share one. Then both states of a pair play the same future: a random one, or a path through the
 * graph to the known route, and on along that. */
#pragma once

#include "checks/doctor/trial.h"

/* The first state that had a key. */
typedef struct key_node {
    snapshot *state;
    uint32_t route_tick; /* one more than the tick at which the route has this key; or 0 */
    uint32_t onward; /* one more than the number of the edge that leads toward the route; or 0 */
} key_node;

/* A tick that led from one key to another. */
typedef struct key_edge {
    uint32_t from, to, held;
} key_edge;

typedef struct key_pair {
    uint32_t first; /* a node */
    snapshot *second;
} key_pair;

/* Empty when zeroed, and lasts as long as its worker. */
typedef struct key_sampler {
    table numbers; /* key -> node */
    LIST(key_node) nodes;
    LIST(key_pair) pairs;
    LIST(key_edge) edges;
    uint32_t last, last_depth; /* the node that was seen last, and when */
    uint64_t met;
    rng random;
} key_sampler;

/* Empty when zeroed. */
typedef struct key_findings {
    uint64_t tested;
    bool broken;
    inputs ways[2], future; /* the two ways to one key, and the inputs that tell them apart */
} key_findings;

void key_sampler_add(key_sampler *sampler, struct target *target);

/* Plays the same futures from both states of a pair, for about `ticks` in all. The target is at the
 * level's start, from which `route` leads far in. */
void key_sampler_test(key_sampler *sampler, struct target *target, const level_context *level,
                      const inputs *route, uint64_t ticks, key_findings *out);

/* Plays the findings again from a cold start. If they hold, cuts `future` at the first difference
 * and replaces `*out`. Then `*left_out`, if that is asked for, names the variable that the key
 * lacks, or is empty; it is for free(). */
bool key_findings_confirm(const level_context *level, key_findings *found, difference *out,
                          char **left_out, struct result *result);
