#include "search/route/elite_table.h"

static const climb_rules plain_rules = {.patience = 32, .most_gains = 40, .least_gain = 1e-4};

/* A repeated move gains on every tick for many seconds, which would use up all the gains. */
static const climb_rules repeating_rules = {
    .patience = 32, .most_gains = 40, .least_gain = 1e-4, .one_gain_a_trial = true};

static const double run_up_seconds = 0.5;         /* kept before the last take-off */
static const double follow_through_seconds = 0.1; /* and after the best tick */
static const double longest_repeat_seconds = 1;

enum {
    NEW_ENDING_ODDS = 8, /* one variation in so many; the others are mutations */
    REPEATING_NEW_ENDING_ODDS = 2,
    TYPICAL_TRAJECTORY_BYTES = 256
};

void elite_table_offer(struct explorer *explorer, elite_table *elites, uint64_t key, double score) {
    bool added;
    uint32_t *number = table_put(&elites->numbers, key, &added);
    if (added) {
        *number = (uint32_t)elites->climbs.count;
        LIST_PUSH(&elites->climbs,
                  hill_climb_begin(elites->repeats ? &repeating_rules : &plain_rules));
    }
    hill_climb *climb = &elites->climbs.items[*number];
    bool was_open = climb->tries;
    if (!hill_climb_offer(&explorer->stepper, climb, elites->playing, score)) return;
    if (climb->tries && !was_open) LIST_PUSH(&elites->open, *number);
    if (score > elites->climbs.items[elites->highest].score) elites->highest = *number;
}

void elite_table_play(struct explorer *explorer, elite_table *elites, trajectory *trial) {
    elites->playing = trial;
    elites->played++;
    trajectory_play(explorer, trial, elites->watch, elites->context);
    trajectory_release(&explorer->stepper, trial);
}

/* What gained a little once, such as a flap or a hop, may gain as much again. */
static void repeat_ending(struct stepper *stepper, inputs *moves) {
    uint32_t longest = stepper_ticks_in(stepper, longest_repeat_seconds);
    uint64_t end = inputs_ticks(moves), period = 1 + rng_span(&stepper->random, longest);
    inputs loop = {0};
    inputs_add_slice(&loop, moves, end > period ? end - period : 0, end);
    for (uint64_t added = 0; added < end + longest; added += period)
        inputs_add_slice(moves, &loop, 0, period);
    LIST_FREE(&loop);
}

static void vary(struct explorer *explorer, elite_table *elites, hill_climb *climb) {
    struct stepper *stepper = &explorer->stepper;
    rng *random = &stepper->random;
    /* Trajectories grow as they are varied. Only the run-up and the last jump are worth replaying.
     */
    uint32_t run_up = stepper_ticks_in(stepper, run_up_seconds);
    if (climb->takeoff >= 2 * run_up) {
        explorer_restore(explorer, &climb->best->base);
        input_cursor at = inputs_begin(&climb->best->moves);
        for (uint32_t tick = run_up; tick < climb->takeoff && inputs_next(&at); tick++)
            explorer_step(explorer, at.held);
        hill_climb_rebase(stepper, climb, climb->takeoff - run_up);
    }
    trajectory *trial;
    if (rng_one_in(random, elites->repeats ? REPEATING_NEW_ENDING_ODDS : NEW_ENDING_ODDS)) {
        trial = hill_climb_prefix(climb, rng_below(random, climb->tick + 1));
        if (elites->repeats && rng_one_in(random, 2)) {
            repeat_ending(stepper, &trial->moves);
        } else {
            trajectory_improvise(stepper, &trial->moves);
        }
    } else {
        uint32_t kept = climb->tick + stepper_ticks_in(stepper, follow_through_seconds);
        trial = hill_climb_mutant(stepper, climb, kept, climb->tick);
    }
    elite_table_play(explorer, elites, trial);
}

void elite_table_vary_open(struct explorer *explorer, elite_table *elites) {
    uint32_t slot = rng_below(&explorer->stepper.random, (uint32_t)elites->open.count);
    hill_climb *climb = &elites->climbs.items[elites->open.items[slot]];
    if (!--climb->tries) elites->open.items[slot] = elites->open.items[--elites->open.count];
    vary(explorer, elites, climb);
}

void elite_table_vary_highest(struct explorer *explorer, elite_table *elites) {
    vary(explorer, elites, &elites->climbs.items[elites->highest]);
}

size_t elite_table_bytes(const elite_table *elites) {
    return table_bytes(&elites->numbers) + LIST_BYTES(&elites->climbs) + LIST_BYTES(&elites->open) +
           elites->climbs.count * TYPICAL_TRAJECTORY_BYTES;
}

void elite_table_clear(struct explorer *explorer, elite_table *elites) {
    for (size_t i = 0; i < elites->climbs.count; i++)
        trajectory_release(&explorer->stepper, elites->climbs.items[i].best);
    table_free(&elites->numbers);
    LIST_FREE(&elites->climbs);
    LIST_FREE(&elites->open);
    elites->highest = 0;
}
