/* Rollouts from the cells that have been tried and crossed least. A new cell has been neither, so
 * the effort follows the frontier. That alone would send it back over the whole of a long level at
 * each hard tile, so most rollouts also favor the cells that lie farthest along. */
#include "base/heap.h"
#include "base/number.h"
#include "search/core/rollout.h"
#include "search/strategy/strategy.h"

enum {
    GROUND_PICKS = 64,
    AIR_PICKS = 16,
    BRIEF_PICKS = 6,
    DUPLICATE_DIVISOR = 8,
    CROWDED_TILE = 8
};

enum { NEAR = 6, LAG_STEP = 4 /* both in places crossed */, STEP_PENALTY = 16 };

/* An endless floor or sky always has a newer cell, so some rollouts keep near the start. */
typedef enum leaning { LEAN_AHEAD, LEAN_NOWHERE, LEAN_BACK, LEANINGS } leaning;

typedef struct agenda {
    heap queue;
    LIST(bool) queued;
} agenda;

struct selection {
    agenda agendas[LEANINGS];
    uint64_t rollouts;
};

static bool is_spent(const cell *candidate) {
    uint32_t quota = candidate->ground ? GROUND_PICKS : AIR_PICKS;
    return candidate->picks >= (candidate->duplicate ? quota / DUPLICATE_DIVISOR : quota);
}

/* How far a cell is behind the farthest one; 0 if it is near. */
static uint64_t lag_of(const struct archive *archive, const cell *candidate) {
    uint32_t front = archive->cells.items[archive->farthest].steps, near = candidate->steps + NEAR;
    return front > near ? (front - near) / LAG_STEP : 0;
}

/* Lower is sooner. Among equals, the newest cell goes first. */
static uint64_t priority_of(const struct explorer *explorer, uint32_t number, leaning way) {
    const cell *candidate = &explorer->archive.cells.items[number];
    const tile *square = &explorer->archive.tiles.items[candidate->tile];
    uint64_t score = 2 + 4 * (uint64_t)candidate->picks + 2 * (uint64_t)square->picks +
                     (candidate->visits < 100000 ? candidate->visits : 100000);
    if (!candidate->ground) score *= 3;
    if (candidate->duplicate) score = 2 * score + 8;
    /* When `mode` has a bit for each coin, follow the states that have collected the most. */
    uint64_t changed = candidate->address.mode ^ explorer->stepper.start.pose.mode;
    if (square->cells > CROWDED_TILE &&
        (uint32_t)__builtin_popcountll(changed) < square->most_mode_bits)
        score *= 8;
    if (way == LEAN_AHEAD) score += score * lag_of(&explorer->archive, candidate);
    if (way == LEAN_BACK) score += (uint64_t)candidate->steps * STEP_PENALTY;
    return (score < UINT32_MAX ? score : UINT32_MAX) << 32 | (UINT32_MAX - number);
}

static void add_news(const struct explorer *explorer, agenda *list, leaning way) {
    const struct archive *archive = &explorer->archive;
    while (list->queued.count < archive->cells.count) LIST_PUSH(&list->queued, false);
    for (size_t i = 0; i < archive->news.count; i++) {
        uint32_t number = archive->news.items[i];
        if (!list->queued.items[number])
            heap_push(&list->queue, priority_of(explorer, number, way), number);
        list->queued.items[number] = true;
    }
}

/* Priorities mostly rise, so they are brought up to date only when they reach the front. */
static uint32_t most_promising(const struct explorer *explorer, agenda *list, leaning way) {
    while (list->queue.count) {
        heap_entry front = list->queue.items[0];
        uint64_t priority = priority_of(explorer, front.value, way);
        bool spent = is_spent(&explorer->archive.cells.items[front.value]);
        if (!spent && priority <= front.priority) return front.value;
        heap_pop(&list->queue);
        if (!spent) heap_push(&list->queue, priority, front.value);
        list->queued.items[front.value] = !spent;
    }
    return ARCHIVE_NONE;
}

static elite *least_tried_elite(struct explorer *explorer, const cell *in) {
    elite *best = NULL;
    uint32_t least = UINT32_MAX;
    for (uint32_t number = in->first_elite; number != ARCHIVE_NONE;) {
        elite *candidate = &explorer->archive.elites.items[number];
        uint32_t score = (candidate->picks + 1) * (candidate->at.pose.grounded ? 4 : 12) +
                         rng_below(&explorer->stepper.random, 4);
        if (score < least) best = candidate, least = score;
        number = candidate->next;
    }
    return best;
}

static void roll_from(struct explorer *explorer, uint32_t number) {
    struct stepper *stepper = &explorer->stepper;
    cell *in = &explorer->archive.cells.items[number];
    elite *from = least_tried_elite(explorer, in);
    if (!from) return;
    bool stubborn = in->picks >= 3;
    /* Most cells soon lead somewhere new, so the first tries are kept brief. */
    double seconds = in->picks < BRIEF_PICKS && !in->duplicate ? 0.2 : 0.6;
    in->picks++;
    from->picks++;
    explorer->archive.tiles.items[in->tile].picks++;
    uint64_t style = rng_one_in(&stepper->random, 8) ? from->style : rng_next(&stepper->random);
    uint32_t patience =
        stepper_ticks_in(stepper, stubborn && rng_one_in(&stepper->random, 16) ? 4 : seconds);
    explorer_restore(explorer, &from->at);
    bool pause = stubborn && stepper->now.grounded && rng_one_in(&stepper->random, 4);
    if (pause && !rollout_idle(explorer, rng_span(&stepper->random, stepper_ticks_in(stepper, 4))))
        return;
    rollout(explorer, style, patience);
}

static turn take_turn(struct explorer *explorer, void *memory) {
    struct selection *work = memory;
    for (leaning way = 0; way < LEANINGS; way++) add_news(explorer, &work->agendas[way], way);
    explorer->archive.news.count = 0;
    leaning way = work->rollouts % 4 ? LEAN_AHEAD : work->rollouts % 16 ? LEAN_NOWHERE : LEAN_BACK;
    uint32_t number = most_promising(explorer, &work->agendas[way], way);
    if (number == ARCHIVE_NONE) return TURN_IDLE;
    work->rollouts++;
    roll_from(explorer, number);
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const struct selection *work = memory;
    size_t total = 0;
    for (leaning way = 0; way < LEANINGS; way++)
        total += LIST_BYTES(&work->agendas[way].queue) + LIST_BYTES(&work->agendas[way].queued);
    return total;
}

static void describe(const struct explorer *explorer, const void *memory, const char *unit,
                     string_list *lines) {
    const struct selection *work = memory;
    LIST_PUSH(lines, string_format("random play: %s runs from %s places of %s by %s %s",
                                   number_brief(work->rollouts).digits,
                                   number_brief(explorer->archive.cells.count).digits,
                                   number_rounded(explorer->stepper.unit_x).digits,
                                   number_rounded(explorer->stepper.unit_y).digits, unit));
}

static void close_work(struct explorer *explorer, void *memory) {
    (void)explorer;
    struct selection *work = memory;
    for (leaning way = 0; way < LEANINGS; way++) {
        LIST_FREE(&work->agendas[way].queue);
        LIST_FREE(&work->agendas[way].queued);
    }
}

static void renew(struct explorer *explorer, void *memory) {
    (void)memory;
    struct archive *archive = &explorer->archive;
    for (uint32_t number = 0; number < archive->cells.count; number++) {
        archive->cells.items[number].picks = 0;
        LIST_PUSH(&archive->news, number);
    }
}

void explore_alone(struct explorer *explorer) {
    struct selection *work = memory_new(1, sizeof *work);
    while (!explorer->stepper.halt && take_turn(explorer, work) != TURN_IDLE) continue;
    close_work(explorer, work);
    free(work);
}

const strategy explore_strategy = {
    sizeof(struct selection), take_turn, bytes, describe, close_work, renew};
