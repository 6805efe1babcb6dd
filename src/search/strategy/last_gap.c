/* Works on the gap that would be named if the search stopped now (search/gap/ledge.h), since that
 * is what a failure will claim cannot be crossed.
 *
 * Each round runs up to the edge afresh, and hill climbs on the outline of what can be reached from
 * there: the farthest at each height, and the highest at each distance. Between the first rounds it
 * waits at the edge, in case something comes. */
#include <math.h>

#include "base/number.h"
#include "search/gap/ledge.h"
#include "search/route/elite_table.h"
#include "search/strategy/strategy.h"

/* Tuning. The exact jumps and the glides of `test_search_obstacles` hold it in place. */
enum {
    SEEDS = 64,           /* trajectories that begin a round */
    IMPROVISE_ONE_IN = 3, /* of those; the others hold a button or two from the edge on */
    TIMINGS = 4,          /* one take-off in so many is early, and one is late */
    ROUNDS = 12,          /* at one gap, before it is idle */
    RUN_UP = 8,           /* player sizes, at most */
    BEHIND = 2,           /* player sizes before the edge, from which on a trajectory counts */
    DEPTHS = 3,           /* rounds, in which it counts ever farther below the ledge: */
    DEEPER = 4,           /* this many times, from one player size */
    AIM_DIVISOR = 8       /* choosing the gap again takes at most this share of the ticks */
};

static const double height_weight = 0.25; /* against a wall, the higher trajectory is the better */
static const double brief_seconds = 0.12, leap_seconds = 0.3, longest_run_up_seconds = 3;

typedef struct gap_work {
    const replay *old_route;
    uint64_t longest_wait; /* ticks */

    ledge last;
    gap named;
    uint64_t news;          /* the search's, when the gap was chosen */
    uint64_t ticks_to_stay; /* before it may be chosen again */
    bool waited;

    elite_table elites;
    unsigned rounds, seeds; /* at this gap; in this round */
} gap_work;

void gap_strategy_prepare(void *memory, const replay *old_route, uint64_t longest_wait) {
    gap_work *self = memory;
    self->old_route = old_route;
    self->longest_wait = longest_wait;
}

static void watch(struct explorer *explorer, void *context) {
    gap_work *self = context;
    const struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now, *brink = &self->last.brink.pose;
    if (now->room != brink->room) return;
    double past = (now->x - brink->x) / stepper->unit_x * self->named.direction;
    double rise = (now->height - brink->height) / stepper->unit_y;
    bool either_way = self->named.edge == EDGE_NONE;
    if ((past < -BEHIND && !either_way) || rise < -pow(DEEPER, self->rounds % DEPTHS)) return;
    bool back = either_way && past < 0;
    elite_table_offer(explorer, &self->elites, hash_add(1 + back, (uint64_t)grid_index(rise)),
                      (back ? -past : past) + height_weight * rise);
    elite_table_offer(explorer, &self->elites, hash_add(0, (uint64_t)grid_index(past / 2)), rise);
}

static bool is_on_run_up(const struct explorer *explorer, const gap_work *self, const elite *from) {
    const pose *at = &from->at.pose, *brink = &self->last.brink.pose;
    return at->grounded == brink->grounded && at->room == brink->room &&
           fabs(at->x - brink->x) < RUN_UP * explorer->stepper.unit_x &&
           fabs(at->height - brink->height) < RUN_UP * explorer->stepper.unit_y &&
           explorer_seed_class(explorer, from) != SEED_NOT;
}

/* Adds a walk that mostly ends on the last tick before the edge. It begins with a shuffle, since an
 * exact jump depends on where within a step the edge falls. */
static void run_up(struct explorer *explorer, const gap_work *self, trajectory *trial) {
    struct stepper *stepper = &explorer->stepper;
    rng *random = &stepper->random;
    uint32_t walk = stepper_legal(stepper, self->last.walk_input), ticks = 0;
    uint32_t brief = stepper_ticks_in(stepper, brief_seconds);
    inputs_add(&trial->moves, walk, rng_span(random, brief));
    inputs_add(&trial->moves, stepper->options.masks[0], rng_span(random, brief));
    explorer_restore(explorer, &trial->base);
    bool playing = explorer_play(explorer, &trial->moves);
    uint32_t longest = stepper_ticks_in(stepper, longest_run_up_seconds);
    while (playing && ticks < longest && explorer_step(explorer, walk) == STEP_MAPPED &&
           stepper->now.grounded && stepper->now.still < brief)
        ticks++;
    uint32_t way = rng_below(random, TIMINGS);
    if (way == 0) ticks = rng_below(random, ticks + 1); /* early, as for a wall */
    if (way == 1) ticks += rng_span(random, brief);     /* late, as many games allow */
    if (ticks) inputs_add(&trial->moves, walk, ticks);
}

static void seed(struct explorer *explorer, gap_work *self) {
    struct stepper *stepper = &explorer->stepper;
    const checkpoint *from = &self->last.stand;
    uint32_t seen = 1;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const elite *candidate = &explorer->archive.elites.items[i];
        if (is_on_run_up(explorer, self, candidate) && rng_one_in(&stepper->random, ++seen))
            from = &candidate->at;
    }
    trajectory *trial = trajectory_new(from, SEED_PLAIN);
    bool has_edge = self->named.edge != EDGE_NONE;
    if (has_edge) run_up(explorer, self, trial);
    if (has_edge && !rng_one_in(&stepper->random, IMPROVISE_ONE_IN)) {
        uint32_t leap = self->last.walk_input | stepper_any_button(stepper);
        if (rng_one_in(&stepper->random, 2)) leap |= stepper_any_button(stepper);
        inputs_add(&trial->moves, stepper_legal(stepper, leap),
                   stepper_ticks_in(stepper, leap_seconds));
    } else {
        trajectory_improvise(stepper, &trial->moves);
    }
    elite_table_play(explorer, &self->elites, trial);
}

static void close_work(struct explorer *explorer, void *memory) {
    gap_work *self = memory;
    elite_table_clear(explorer, &self->elites);
    stepper_release(&explorer->stepper, &self->last.stand);
    stepper_release(&explorer->stepper, &self->last.brink);
}

/* The climbs go on if the gap is still the same. */
static void aim(struct explorer *explorer, gap_work *self) {
    struct stepper *stepper = &explorer->stepper;
    ledge last;
    gap named;
    ledge_find_last(explorer, self->old_route, &last, &named);
    const pose *was = &self->last.brink.pose, *is = &last.brink.pose;
    if (self->named.named && named.direction == self->named.direction && is->room == was->room &&
        stepper_apart(stepper, is->x - was->x, is->height - was->height) < 1) {
        stepper_release(stepper, &last.stand);
        stepper_release(stepper, &last.brink);
        return;
    }
    close_work(explorer, self);
    self->last = last;
    self->named = named;
    self->rounds = self->seeds = 0;
    self->elites.played = 0;
    self->waited = false;
}

static turn take_turn(struct explorer *explorer, void *memory) {
    gap_work *self = memory;
    struct stepper *stepper = &explorer->stepper;
    self->elites.watch = watch;
    self->elites.context = self;
    uint64_t began = target_ticks(stepper->target), news = explorer->archive.ground_found;
    bool done = self->rounds == ROUNDS;
    if (!self->named.named || (news != self->news && (done || !self->ticks_to_stay))) {
        aim(explorer, self);
        self->news = news;
        self->ticks_to_stay = AIM_DIVISOR * (target_ticks(stepper->target) - began);
        return TURN_WORKED;
    }
    if (done) return TURN_IDLE;
    if (self->seeds < SEEDS) {
        self->seeds++;
        seed(explorer, self);
    } else if (!self->waited && self->named.on_ground) {
        self->waited = true;
        wait_on_ledge(explorer, &self->last.stand,
                      (uint32_t)fmin((double)self->longest_wait, stepper->longest_wait));
    } else if (self->elites.open.count) {
        elite_table_vary_open(explorer, &self->elites);
    } else {
        elite_table_clear(explorer, &self->elites);
        self->seeds = 0;
        self->rounds++;
    }
    uint64_t spent = target_ticks(stepper->target) - began;
    self->ticks_to_stay -= spent < self->ticks_to_stay ? spent : self->ticks_to_stay;
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    return elite_table_bytes(&((const gap_work *)memory)->elites);
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    (void)explorer, (void)unit;
    const gap_work *self = memory;
    if (!self->elites.played) return NULL;
    return string_format("last gap: %s more trajectories, tuned from the ledge at (%s, %s)",
                         number_brief(self->elites.played).digits,
                         number_rounded(self->named.x).digits,
                         number_rounded(self->named.y).digits);
}

static void restart(struct explorer *explorer, void *memory) {
    (void)explorer;
    ((gap_work *)memory)->rounds = 0;
}

const strategy gap_strategy = {sizeof(gap_work), take_turn, bytes, describe, close_work, restart};
