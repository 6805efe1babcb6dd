/* Go-Explore: selects a cell of the archive, returns to it, and plays at random from there.
 *
 * The least picked and least visited cell goes first. A new cell has been neither, so the effort
 * follows the frontier. That alone would send it back over the whole of a long level at each hard
 * spot, so most selections also favor the cells that lie farthest along, and shun
 * those that led only to a death. How to play from a cell is learnt as the search goes. */
#include <math.h>

#include "base/heap.h"
#include "base/number.h"
#include "search/core/rollout.h"
#include "search/core/style_bandit.h"
#include "search/strategy/strategy.h"

/* Tuning. Judge a change by `test_search_obstacles 10` and `./dev bench`. */
enum {
    /* A cell's score in selection, where the lowest goes first. */
    SELECT_BASE = 2,
    PER_CELL_PICK = 4,
    PER_TILE_PICK = 2,
    PER_VISIT = 4,
    MOST_VISITS = 100000, /* that count */
    PER_DEATH = 8,
    AIR_FACTOR = 3, /* at first; see air_factor */
    MOST_AIR_FACTOR = 16,
    PRIOR_GAIN = 20, /* of the air and of the ground, at the average rate */
    DUPLICATE_FACTOR = 2,
    DUPLICATE_PENALTY = 8,
    NOISE_FACTOR = 4,   /* for a duplicate, where most flags are noise */
    OUTDONE_FACTOR = 8, /* for a lower rank than its tile has had, */
    BEHIND_FACTOR = 16, /* and than the level has */
    NEAR = 2,           /* steps behind the farthest cell that BIAS_AHEAD does not mind */
    LAG_STEP = 4,       /* each this many more add the score again */
    LAG_PENALTY = 4,    /* and each one adds this */
    STEP_PENALTY = 16,  /* for each step from the start, under BIAS_BACK */
    UNBIASED_EVERY = 8,
    BACK_EVERY = 16,
    OUTWARD_ROLLOUTS = 64, /* after the last that got farther out, while collecting */
    ELITE_NOISE = 4,       /* the weight of one pick of an elite, and the noise added to that */

    /* Rollouts from a cell before it is spent. */
    GROUND_PICKS = 64,
    AIR_PICKS = 16,
    DUPLICATE_DIVISOR = 8,

    BRIEF_PICKS = 6,    /* most cells soon lead somewhere new, so the first tries are brief */
    STUBBORN_PICKS = 3, /* after these, some rollouts are long, and some begin with a pause */
    LONG_ONE_IN = 16,
    PAUSE_ONE_IN = 4,
    UNLEARNT_ONE_IN = 2, /* and some take any style, since the learnt ones have failed here */
    SAME_STYLE_ONE_IN = 8,

    /* A rollout gains 1 for each new cell, times these. */
    GROUND_GAIN = 3,
    AHEAD_GAIN = 4 /* beyond the farthest ground */
};

/* Seconds without a new cell that end a rollout, and the longest pause. */
static const double brief_patience = 0.2, usual_patience = 0.6, long_patience = 4,
                    longest_pause = 4;

/* The most steps may lead to a dead end, and the greatest distance may be no way on either, so the
 * two take turns. An endless floor or sky always has a newer cell, so some selections keep near the
 * start. */
typedef enum bias { BIAS_AHEAD, BIAS_OUTWARD, BIAS_NONE, BIAS_BACK, BIASES } bias;

typedef struct cell_queue {
    heap cells;
    LIST(bool) queued;
} cell_queue;

struct selection {
    cell_queue queues[BIASES][2]; /* in the air; on the ground */
    style_arm yields[2];
    style_bandit styles;
    uint64_t rollouts;
    uint64_t outward_rollout; /* by which the archive had this: */
    uint32_t most_distance;
};

static bool is_noise(const struct explorer *explorer, const cell *candidate) {
    return candidate->duplicate &&
           flags_are_noisy(&explorer->flags, explorer->archive.ground_found);
}

static bool is_spent(const struct explorer *explorer, const cell *candidate) {
    if (!candidate->ground && is_noise(explorer, candidate)) return true;
    uint32_t quota = candidate->ground ? GROUND_PICKS : AIR_PICKS;
    return candidate->picks >= (candidate->duplicate ? quota / DUPLICATE_DIVISOR : quota);
}

static uint64_t lagging(uint64_t score, uint64_t along, uint64_t front) {
    uint64_t lag = front > along + NEAR ? front - along - NEAR : 0;
    return score + score * (lag / LAG_STEP) + LAG_PENALTY * lag;
}

/* Lower is sooner. Among equals, the newest cell goes first. */
static uint64_t priority_of(const struct explorer *explorer, uint32_t number, bias way) {
    const struct archive *archive = &explorer->archive;
    const cell *candidate = &archive->cells.items[number];
    const tile *square = &archive->tiles.items[candidate->tile];
    uint64_t score =
        SELECT_BASE + PER_CELL_PICK * (uint64_t)candidate->picks +
        PER_TILE_PICK * (uint64_t)square->picks + PER_DEATH * (uint64_t)candidate->deaths +
        PER_VISIT * (uint64_t)(candidate->visits < MOST_VISITS ? candidate->visits : MOST_VISITS);
    if (candidate->duplicate) score = DUPLICATE_FACTOR * score + DUPLICATE_PENALTY;
    if (is_noise(explorer, candidate)) score *= NOISE_FACTOR;
    uint32_t rank = archive_rank(archive, number);
    bool outdone = rank < archive_rank(archive, square->highest);
    if (way == BIAS_AHEAD) {
        if (outdone) score *= OUTDONE_FACTOR;
        if (rank < archive_rank(archive, archive->highest)) score *= BEHIND_FACTOR;
        /* What is left to collect may lie anywhere. */
        if (!archive_is_collecting(archive))
            score = lagging(score, candidate->steps, archive->cells.items[archive->farthest].steps);
    }
    if (way == BIAS_OUTWARD)
        score = lagging(outdone ? score * OUTDONE_FACTOR : score, candidate->distance,
                        archive->most_distance);
    if (way == BIAS_BACK) score += (uint64_t)candidate->steps * STEP_PENALTY;
    return (score < UINT32_MAX ? score : UINT32_MAX) << 32 | (UINT32_MAX - number);
}

static void add_news(const struct explorer *explorer, cell_queue lists[2], bias way) {
    const struct archive *archive = &explorer->archive;
    for (size_t i = 0; i < archive->news.count; i++) {
        uint32_t number = archive->news.items[i];
        cell_queue *list = &lists[archive->cells.items[number].ground];
        while (list->queued.count <= number) LIST_PUSH(&list->queued, false);
        if (!list->queued.items[number])
            heap_push(&list->cells, priority_of(explorer, number, way), number);
        list->queued.items[number] = true;
    }
}

/* Priorities mostly rise, so they are brought up to date only when they reach the front. NULL if
 * the queue is empty. */
static const heap_entry *front_of(const struct explorer *explorer, cell_queue *list, bias way,
                                  bool ground) {
    while (list->cells.count) {
        heap_entry front = list->cells.items[0];
        const cell *candidate = &explorer->archive.cells.items[front.value];
        uint64_t priority = priority_of(explorer, front.value, way);
        bool gone = is_spent(explorer, candidate) || candidate->ground != ground;
        if (!gone && priority <= front.priority) return &list->cells.items[0];
        heap_pop(&list->cells);
        if (!gone) heap_push(&list->cells, priority, front.value);
        list->queued.items[front.value] = !gone;
    }
    return NULL;
}

/* A dash or a second jump makes the air as good a place to set off from as the ground. Without one,
 * there is little left to decide there. */
static double air_factor(const struct selection *work) {
    const style_arm *air = &work->yields[false], *ground = &work->yields[true];
    double mean = (air->gain + ground->gain + 1) / (air->ticks + ground->ticks + 1);
    double ratio = (ground->gain + PRIOR_GAIN) / (ground->ticks * mean + PRIOR_GAIN) /
                   ((air->gain + PRIOR_GAIN) / (air->ticks * mean + PRIOR_GAIN));
    return fmax(1, fmin(AIR_FACTOR * ratio * ratio, MOST_AIR_FACTOR));
}

static uint32_t select_cell(const struct explorer *explorer, struct selection *work, bias way) {
    const heap_entry *air = front_of(explorer, &work->queues[way][false], way, false);
    const heap_entry *ground = front_of(explorer, &work->queues[way][true], way, true);
    if (air && (!ground || (double)air->priority * air_factor(work) < (double)ground->priority))
        return air->value;
    return ground ? ground->value : ARCHIVE_NONE;
}

static elite *least_tried_elite(struct explorer *explorer, const cell *in) {
    elite *best = NULL;
    uint32_t least = UINT32_MAX;
    for (uint32_t number = in->first_elite; number != ARCHIVE_NONE;) {
        elite *candidate = &explorer->archive.elites.items[number];
        uint32_t score =
            (candidate->picks + 1) * ELITE_NOISE * (candidate->at.pose.grounded ? 1 : AIR_FACTOR) +
            rng_below(&explorer->stepper.random, ELITE_NOISE);
        if (score < least) best = candidate, least = score;
        number = candidate->next;
    }
    return best;
}

/* Rolls out from the present state, which is in cell `from`, and learns from how that went. */
static void roll_and_learn(struct explorer *explorer, struct selection *work, uint32_t from,
                           uint64_t style, double seconds) {
    struct stepper *stepper = &explorer->stepper;
    struct archive *archive = &explorer->archive;
    size_t first = archive->cells.count;
    bool grounded = archive->cells.items[from].ground;
    uint64_t began = target_ticks(stepper->target);
    uint32_t front = archive->cells.items[archive->farthest].steps;
    rollout(explorer, style, stepper_ticks_in(stepper, seconds));
    if (stepper->halt) return;

    /* The cells since the last new ground may all be on the way down a pit. They gain nothing. */
    cell *cells = archive->cells.items;
    size_t end = archive->cells.count;
    if (stepper->view->status == FH_DEAD) {
        for (; end > first && !cells[end - 1].ground; end--) cells[end - 1].deaths++;
        if (end == first && !cells[from].ground) cells[from].deaths++;
    }
    double gain = 0;
    for (const cell *found = cells + first; found < cells + end; found++)
        if (!found->duplicate)
            gain += (found->ground ? GROUND_GAIN : 1) * (found->steps > front ? AHEAD_GAIN : 1);
    uint64_t ticks = target_ticks(stepper->target) - began;
    style_bandit_learn(&work->styles, stepper, style, gain, ticks);
    work->yields[grounded].gain += gain;
    work->yields[grounded].ticks += (double)ticks;
}

static void roll_from(struct explorer *explorer, struct selection *work, uint32_t number) {
    struct stepper *stepper = &explorer->stepper;
    cell *in = &explorer->archive.cells.items[number];
    elite *from = least_tried_elite(explorer, in);
    if (!from) return;
    bool stubborn = in->picks >= STUBBORN_PICKS;
    double seconds = in->picks < BRIEF_PICKS && !in->duplicate ? brief_patience : usual_patience;
    in->picks++;
    from->picks++;
    explorer->archive.tiles.items[in->tile].picks++;
    uint64_t style = from->style;
    if (!rng_one_in(&stepper->random, SAME_STYLE_ONE_IN))
        style = stubborn && rng_one_in(&stepper->random, UNLEARNT_ONE_IN)
                    ? rng_next(&stepper->random)
                    : style_bandit_draw(&work->styles, stepper);
    if (stubborn && rng_one_in(&stepper->random, LONG_ONE_IN)) seconds = long_patience;
    explorer_restore(explorer, &from->at);
    bool pause = stubborn && stepper->now.grounded && rng_one_in(&stepper->random, PAUSE_ONE_IN);
    if (pause && !rollout_idle(explorer, rng_span(&stepper->random,
                                                  stepper_ticks_in(stepper, longest_pause))))
        return;
    roll_and_learn(explorer, work, number, style, seconds);
}

/* Things to collect may be the goal, or only lie on the way to it. */
static bias next_bias(const struct archive *archive, struct selection *work) {
    if (archive->most_distance > work->most_distance) work->outward_rollout = work->rollouts;
    work->most_distance = archive->most_distance;
    if (work->rollouts % UNBIASED_EVERY == 0)
        return work->rollouts % BACK_EVERY ? BIAS_NONE : BIAS_BACK;
    bool outward = work->rollouts % UNBIASED_EVERY == 1 || !archive_is_collecting(archive) ||
                   work->rollouts < work->outward_rollout + OUTWARD_ROLLOUTS;
    return outward && work->rollouts % 2 ? BIAS_OUTWARD : BIAS_AHEAD;
}

static turn take_turn(struct explorer *explorer, void *memory) {
    struct selection *work = memory;
    for (bias way = 0; way < BIASES; way++) add_news(explorer, work->queues[way], way);
    explorer->archive.news.count = 0;
    bias way = next_bias(&explorer->archive, work);
    uint32_t number = select_cell(explorer, work, way);
    if (number == ARCHIVE_NONE) return TURN_IDLE;
    work->rollouts++;
    roll_from(explorer, work, number);
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const struct selection *work = memory;
    size_t total = 0;
    for (bias way = 0; way < BIASES; way++)
        for (const cell_queue *list = work->queues[way]; list < work->queues[way] + 2; list++)
            total += LIST_BYTES(&list->cells) + LIST_BYTES(&list->queued);
    return total;
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    const struct selection *work = memory;
    return string_format("Go-Explore: %s random rollouts from %s cells of %s by %s %s",
                         number_brief(work->rollouts).digits,
                         number_brief(explorer->archive.cells.count).digits,
                         number_rounded(explorer->stepper.unit_x).digits,
                         number_rounded(explorer->stepper.unit_y).digits, unit);
}

static void close_work(struct explorer *explorer, void *memory) {
    (void)explorer;
    struct selection *work = memory;
    for (bias way = 0; way < BIASES; way++) {
        for (cell_queue *list = work->queues[way]; list < work->queues[way] + 2; list++) {
            LIST_FREE(&list->cells);
            LIST_FREE(&list->queued);
        }
    }
}

static void restart(struct explorer *explorer, void *memory) {
    (void)memory;
    struct archive *archive = &explorer->archive;
    for (uint32_t number = 0; number < archive->cells.count; number++) {
        archive->cells.items[number].picks = 0;
        LIST_PUSH(&archive->news, number);
    }
}

void explore_alone(struct explorer *explorer) {
    struct selection work = {0};
    while (!explorer->stepper.halt && take_turn(explorer, &work) != TURN_IDLE) continue;
    close_work(explorer, &work);
}

const strategy explore_strategy = {
    sizeof(struct selection), take_turn, bytes, describe, close_work, restart};
