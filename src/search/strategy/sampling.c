/* Looks for counters in a large state (search/core/sampled_counters.h), by playing the routes to a
 * few distant elites again. Each turn is one route. The first also samples idling and random play,
 * to rule out clocks and counters of moves.
 *
 * Those routes are short, and may hold too few hits on a boss to show a count. So if they show
 * none, some long runs of random play are sampled too. */
#include "search/core/rollout.h"
#include "search/strategy/strategy.h"

enum {
    ROUTES = 4,
    WANDERS = 4,
    MOST_DEATHS = 100,   /* in one, */
    STEP_BACK_EVERY = 4, /* and after so many of them, the state before may be doomed too */
    MOST_SAMPLES = 100,  /* of one; a longer route is sampled at its end */
    RANDOM_SAMPLES = 10,
    IN_PLACE_SAMPLES = 24,
    HOLDS_A_SAMPLE = 12,
    REST_SECONDS = 1,
    IDLE_SECONDS = 3,
    IDLE_SAMPLES = 4 /* a clock may step only every few seconds, and an enemy may not wait */
};

static const double sample_seconds = 0.25, hold_seconds = 0.1, wander_seconds = 0.5;

typedef struct watcher {
    unsigned routes;
    bool may_wander;
    table tiles; /* that they passed through */
} watcher;

/* The deepest elite on ground that no route has passed, or NULL. */
static const checkpoint *next_route(const struct explorer *explorer, const watcher *work) {
    const struct archive *archive = &explorer->archive;
    const elite *best = NULL;
    for (size_t i = 0; i < archive->elites.count; i++) {
        const elite *one = &archive->elites.items[i];
        if (one->at.pose.grounded && !explorer_is_roundabout(explorer, one) &&
            (!best || one->depth > best->depth) &&
            !table_find(&work->tiles, hash_add(0, archive->cells.items[one->cell].tile)))
            best = one;
    }
    return best ? &best->at : NULL;
}

static void watch_rest(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, &stepper->start);
    if (!rollout_idle(explorer, stepper_ticks_in(stepper, REST_SECONDS))) return;
    sampled_counters_begin_run(&explorer->sampled, stepper);
    for (int i = 0;
         i < IDLE_SAMPLES && rollout_idle(explorer, stepper_ticks_in(stepper, IDLE_SECONDS)); i++)
        sampled_counters_sample(&explorer->sampled, stepper, SAMPLE_REST);
}

/* Nothing is collected on the spot. What changes all the same counts moves, or an interpreter's
 * first runs through its code. */
static void watch_in_place(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now;
    explorer_restore(explorer, &stepper->start);
    if (!rollout_idle(explorer, stepper_ticks_in(stepper, REST_SECONDS))) return;
    const pose spot = *now;
    for (int i = 0; i < IN_PLACE_SAMPLES; i++) {
        sampled_counters_begin_run(&explorer->sampled, stepper);
        for (int hold = 0; hold < HOLDS_A_SAMPLE; hold++) {
            bool strays = fabs(now->x - spot.x) > stepper->unit_x / 2;
            uint32_t held =
                strays ? roadmap_walk(&explorer->roadmap, stepper, now->x < spot.x ? 1 : -1)
                       : stepper_any_input(stepper);
            if (!stepper_hold(stepper, held, stepper_ticks_in(stepper, hold_seconds / 2))) return;
        }
        sampled_counters_sample(&explorer->sampled, stepper, SAMPLE_IN_PLACE);
    }
}

static void watch_random_play(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, explorer_any_elite(explorer));
    sampled_counters_begin_run(&explorer->sampled, stepper);
    bool playing = true;
    for (int i = 0; playing && i < HOLDS_A_SAMPLE; i++)
        playing = stepper_hold(stepper, stepper_any_input(stepper),
                               stepper_ticks_in(stepper, hold_seconds));
    if (playing) sampled_counters_sample(&explorer->sampled, stepper, SAMPLE_RANDOM);
}

static void watch_route(struct explorer *explorer, watcher *work, const inputs *route) {
    struct stepper *stepper = &explorer->stepper;
    uint32_t stride = stepper_ticks_in(stepper, sample_seconds);
    uint64_t left = inputs_ticks(route);
    bool begun = false;
    explorer_restore(explorer, &stepper->start);
    for (input_cursor at = inputs_begin(route);
         inputs_next(&at) && explorer_step(explorer, at.held) == STEP_MAPPED;) {
        if (--left > (uint64_t)MOST_SAMPLES * stride) continue;
        table_add(&work->tiles, hash_add(0, explorer_tile(explorer)));
        if (left % stride) continue;
        if (begun) {
            sampled_counters_sample(&explorer->sampled, stepper, SAMPLE_ROUTE);
        } else {
            sampled_counters_begin_run(&explorer->sampled, stepper);
        }
        begun = true;
    }
}

/* Random play from `from`, for as long as a route is sampled. A step that dies is played anew. It
 * leaves the target at the end. */
static void wander(struct explorer *explorer, const checkpoint *from) {
    struct stepper *stepper = &explorer->stepper;
    uint32_t step = stepper_ticks_in(stepper, wander_seconds), deaths = 0;
    uint32_t end =
        checkpoint_depth(from) + MOST_SAMPLES * stepper_ticks_in(stepper, sample_seconds);
    checkpoint last = checkpoint_share(from), before = checkpoint_share(from);
    while (checkpoint_depth(&last) < end && deaths < MOST_DEATHS && !stepper->halt) {
        stepper_restore(stepper, &last);
        uint64_t style = rng_next(&stepper->random);
        bool playing = true;
        for (uint32_t played = 0; playing && played < step;) {
            input_run run = style_next(stepper, style);
            if (run.ticks > step - played) run.ticks = step - played;
            playing = stepper_hold(stepper, run.held, run.ticks);
            played += run.ticks;
        }
        if (playing) {
            stepper_release(stepper, &before);
            before = last;
            last = stepper_save(stepper);
        } else if (++deaths % STEP_BACK_EVERY == 0) {
            stepper_release(stepper, &last);
            last = checkpoint_share(&before);
        }
    }
    stepper_restore(stepper, &last);
    stepper_release(stepper, &before);
    stepper_release(stepper, &last);
}

/* The archive has merged states whose counters differ. The rest come apart as they are played from.
 */
static void remap_ground(struct explorer *explorer) {
    for (size_t i = 0, count = explorer->archive.cells.count; i < count; i++) {
        const cell *in = &explorer->archive.cells.items[i];
        if (in->ground && !in->duplicate &&
            explorer_restore(explorer, &explorer->archive.elites.items[in->first_elite].at))
            explorer_remap(explorer);
    }
}

static turn take_turn(struct explorer *explorer, void *memory) {
    watcher *work = memory;
    struct stepper *stepper = &explorer->stepper;
    /* An adapter that counts anything in `mode` most likely counts what matters. */
    bool counts = archive_rank(&explorer->archive, explorer->archive.highest) > 1;
    bool wanders = work->may_wander && !explorer->sampled.count && !counts;
    if (work->routes >= ROUTES + (wanders ? WANDERS : 0) ||
        explorer->sampled.count == MOST_SAMPLED_COUNTERS)
        return TURN_IDLE;
    if (!work->routes++) {
        watch_rest(explorer);
        watch_in_place(explorer);
        for (int i = 0; i < RANDOM_SAMPLES; i++) watch_random_play(explorer);
    }
    inputs whole = {0}, own = {0};
    if (work->routes > ROUTES) {
        wander(explorer, explorer_any_elite(explorer));
        target_inputs(stepper->target, &whole);
    } else {
        const checkpoint *end = next_route(explorer, work);
        if (!end) return TURN_WORKED;
        store_inputs(stepper->target, end->state, &whole);
    }
    inputs_add_slice(&own, &whole, checkpoint_depth(&stepper->start), UINT64_MAX);
    watch_route(explorer, work, &own);
    LIST_FREE(&whole);
    LIST_FREE(&own);
    if (!stepper->halt &&
        sampled_counters_choose(&explorer->sampled, stepper, work->routes > ROUTES))
        remap_ground(explorer);
    return TURN_WORKED;
}

void sampling_strategy_allow_wandering(void *work) {
    ((watcher *)work)->may_wander = true;
}

unsigned sampling_strategy_routes(const void *work) {
    return ((const watcher *)work)->routes;
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    (void)memory, (void)unit;
    if (!explorer->has_large_state) return NULL;
    unsigned count = explorer->sampled.count;
    return string_format("hidden state: states were told apart by view.mode and by %u count%s "
                         "found in their bytes; this game's memory is too large to be watched for "
                         "flags, so to be sure, report every key and switch in view.mode",
                         count, count == 1 ? "" : "s");
}

static void close_work(struct explorer *explorer, void *memory) {
    (void)explorer;
    table_free(&((watcher *)memory)->tiles);
}

const strategy sampling_strategy = {sizeof(watcher), take_turn, NULL, describe, close_work, NULL};
