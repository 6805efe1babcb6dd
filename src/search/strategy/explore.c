/* Go-Explore: selects a cell of the archive, returns to it, and plays at random from there.
 *
 * The least picked and least visited cell goes first. A new cell has been neither, so the effort
 * follows the frontier. That alone would send it back over the whole of a long level at each hard
 * spot, so most selections also favor the cells that lie farthest along, and shun
 * those that led only to a death. How to play from a cell is learnt as the search goes. */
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
    AIR_FACTOR = 3,
    DUPLICATE_FACTOR = 2,
    DUPLICATE_PENALTY = 8,
    CROWDED_TILE = 8, /* cells; in such a tile, those with fewer bits of `mode` get: */
    POORER_FACTOR = 8,
    NEAR = 2,          /* steps behind the farthest cell that BIAS_AHEAD does not mind */
    LAG_STEP = 4,      /* each this many more add the score again */
    LAG_PENALTY = 4,   /* and each one adds this */
    STEP_PENALTY = 16, /* for each step from the start, under BIAS_BACK */
    UNBIASED_EVERY = 8,
    BACK_EVERY = 16,
    ELITE_NOISE = 4, /* the weight of one pick of an elite, and the noise added to that */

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

/* An endless floor or sky always has a newer cell, so some selections keep near the start. */
typedef enum bias { BIAS_AHEAD, BIAS_NONE, BIAS_BACK, BIASES } bias;

typedef struct cell_queue {
    heap cells;
    LIST(bool) queued;
} cell_queue;

struct selection {
    cell_queue queues[BIASES];
    style_bandit styles;
    uint64_t rollouts;
};

static bool is_spent(const cell *candidate) {
    uint32_t quota = candidate->ground ? GROUND_PICKS : AIR_PICKS;
    return candidate->picks >= (candidate->duplicate ? quota / DUPLICATE_DIVISOR : quota);
}

/* Lower is sooner. Among equals, the newest cell goes first. */
static uint64_t priority_of(const struct explorer *explorer, uint32_t number, bias way) {
    const cell *candidate = &explorer->archive.cells.items[number];
    const tile *square = &explorer->archive.tiles.items[candidate->tile];
    uint64_t score =
        SELECT_BASE + PER_CELL_PICK * (uint64_t)candidate->picks +
        PER_TILE_PICK * (uint64_t)square->picks + PER_DEATH * (uint64_t)candidate->deaths +
        PER_VISIT * (uint64_t)(candidate->visits < MOST_VISITS ? candidate->visits : MOST_VISITS);
    if (!candidate->ground) score *= AIR_FACTOR;
    if (candidate->duplicate) score = DUPLICATE_FACTOR * score + DUPLICATE_PENALTY;
    /* When `mode` has a bit for each coin, follow the states that have collected the most. */
    uint64_t changed = candidate->address.mode ^ explorer->stepper.start.pose.mode;
    if (square->cells > CROWDED_TILE &&
        (uint32_t)__builtin_popcountll(changed) < square->most_mode_bits)
        score *= POORER_FACTOR;
    uint32_t front = explorer->archive.cells.items[explorer->archive.farthest].steps;
    uint32_t near = candidate->steps + NEAR;
    if (way == BIAS_AHEAD && front > near)
        score += score * ((front - near) / LAG_STEP) + LAG_PENALTY * (uint64_t)(front - near);
    if (way == BIAS_BACK) score += (uint64_t)candidate->steps * STEP_PENALTY;
    return (score < UINT32_MAX ? score : UINT32_MAX) << 32 | (UINT32_MAX - number);
}

static void add_news(const struct explorer *explorer, cell_queue *list, bias way) {
    const struct archive *archive = &explorer->archive;
    LIST_RESERVE(&list->queued, 1);
    while (list->queued.count < archive->cells.count) LIST_PUSH(&list->queued, false);
    for (size_t i = 0; i < archive->news.count; i++) {
        uint32_t number = archive->news.items[i];
        if (!list->queued.items[number])
            heap_push(&list->cells, priority_of(explorer, number, way), number);
        list->queued.items[number] = true;
    }
}

/* Priorities mostly rise, so they are brought up to date only when they reach the front. */
static uint32_t select_cell(const struct explorer *explorer, cell_queue *list, bias way) {
    while (list->cells.count) {
        heap_entry front = list->cells.items[0];
        uint64_t priority = priority_of(explorer, front.value, way);
        bool spent = is_spent(&explorer->archive.cells.items[front.value]);
        if (!spent && priority <= front.priority) return front.value;
        heap_pop(&list->cells);
        if (!spent) heap_push(&list->cells, priority, front.value);
        list->queued.items[front.value] = !spent;
    }
    return ARCHIVE_NONE;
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
static void roll_and_learn(struct explorer *explorer, style_bandit *styles, uint32_t from,
                           uint64_t style, double seconds) {
    struct stepper *stepper = &explorer->stepper;
    struct archive *archive = &explorer->archive;
    size_t first = archive->cells.count;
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
    style_bandit_learn(styles, stepper, style, gain, target_ticks(stepper->target) - began);
}

static void roll_from(struct explorer *explorer, style_bandit *styles, uint32_t number) {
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
                    : style_bandit_draw(styles, stepper);
    if (stubborn && rng_one_in(&stepper->random, LONG_ONE_IN)) seconds = long_patience;
    explorer_restore(explorer, &from->at);
    bool pause = stubborn && stepper->now.grounded && rng_one_in(&stepper->random, PAUSE_ONE_IN);
    if (pause && !rollout_idle(explorer, rng_span(&stepper->random,
                                                  stepper_ticks_in(stepper, longest_pause))))
        return;
    roll_and_learn(explorer, styles, number, style, seconds);
}

static turn take_turn(struct explorer *explorer, void *memory) {
    struct selection *work = memory;
    for (bias way = 0; way < BIASES; way++) add_news(explorer, &work->queues[way], way);
    explorer->archive.news.count = 0;
    bias way = work->rollouts % UNBIASED_EVERY ? BIAS_AHEAD
               : work->rollouts % BACK_EVERY   ? BIAS_NONE
                                               : BIAS_BACK;
    uint32_t number = select_cell(explorer, &work->queues[way], way);
    if (number == ARCHIVE_NONE) return TURN_IDLE;
    work->rollouts++;
    roll_from(explorer, &work->styles, number);
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const struct selection *work = memory;
    size_t total = 0;
    for (bias way = 0; way < BIASES; way++)
        total += LIST_BYTES(&work->queues[way].cells) + LIST_BYTES(&work->queues[way].queued);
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
        LIST_FREE(&work->queues[way].cells);
        LIST_FREE(&work->queues[way].queued);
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
