/* Tests the promise of fh_game.key: states whose keys are equal have equal futures. */
#ifndef CHECKS_DOCTOR_KEYS_H
#define CHECKS_DOCTOR_KEYS_H

#include "checks/doctor/trial.h"

typedef struct key_holder {
    snapshot *state;
    uint32_t route_tick; /* one more than the tick at which the route has this key; or 0 */
    uint32_t onward; /* one more than the number of the link that leads toward the route; or 0 */
} key_holder;

/* A tick that led from one holder's key to another's. */
typedef struct key_link {
    uint32_t from, to, held;
} key_link;

typedef struct key_pair {
    uint32_t first;
    snapshot *second;
} key_pair;

/* Collects pairs of states with equal keys, in a worker that it lasts as long as. */
typedef struct key_watch {
    table numbers;
    LIST(key_holder) holders;
    LIST(key_pair) pairs;
    LIST(key_link) links;
    uint32_t last, last_depth; /* the holder that was seen last, and when */
    uint64_t met;
    rng random;
} key_watch;

/* Empty when zeroed. */
typedef struct key_findings {
    uint64_t tested;
    bool broken;
    inputs ways[2], future; /* the two ways to one key, and the inputs that tell them apart */
} key_findings;

void key_watch_look(key_watch *watch, struct target *target);

/* Plays the same futures from both states of a pair, for about `ticks` in all. The target is at the
 * level's start, from which `route` leads far in. */
void key_watch_test(key_watch *watch, struct target *target, const input_set *allowed,
                    const inputs *route, uint64_t ticks, key_findings *out);

/* Plays the findings again in a fresh process. If they hold, cuts `future` at the first difference,
 * and replaces `*out` and `*left_out`, which names the memory in which the two states differ. */
bool key_findings_confirm(const level_context *level, key_findings *found, difference *out,
                          char **left_out, struct result *result);

void wire_put_key_findings(text *out, const key_findings *found);
void wire_get_key_findings(wire *in, key_findings *found);
void key_findings_free(key_findings *found);

#endif
