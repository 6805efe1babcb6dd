/* Looks for inputs that reach a goal from the target's present state, and when there are none, says
 * where the way ends. docs/search.md explains the method. The same game, options and seed give the
 * same result. */
#pragma once

#include "base/wire.h"
#include "project/replay.h"
#include "search/core/stepper.h"
#include "search/core/verdict.h"
#include "search/gap/gap.h"

typedef struct search_options {
    stepper_options stepper;
    size_t memory_bytes;
    const char *unit;        /* what to call lengths in `approximated` */
    const replay *old_route; /* optional: a route that used to win, bound to the game's buttons */
    bool rerouting;  /* look only for a way round the break in `old_route`, with a short stall */
    bool in_islands; /* a hard level may take a second process */
} search_options;

typedef struct search_result {
    verdict verdict;
    inputs route;  /* from the level's start: the one found, shortened, or else the best attempt */
    bool repaired; /* the route is the old one with its timing repaired */
    bool moved;    /* unless found: the player was seen to move */
    gap gap;       /* unless found */
    search_stall stall; /* if VERDICT_STALLED */
    string_list approximated;
} search_result;

/* Finding, naming the gap and shortening together run at most `options->stepper.budget` ticks.
 * Release `*out` with search_result_free. */
void search_run(struct target *target, const search_options *options, search_result *out);

void search_result_free(search_result *found);

void wire_put_search_result(text *out, const search_result *found);
void wire_get_search_result(wire *in, search_result *found);
