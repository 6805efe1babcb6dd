#include "search/route/repair.h"

#include <math.h>

#include "run/budget.h"
#include "search/core/rollout.h"
#include "search/route/hill_climb.h"
#include "search/route/mutation.h"

/* Tuning. Judge a change by `test_regressed`, which prints what each repair cost. */
enum {
    BUDGET_DIVISOR = 4, /* the search gets the rest, if repair fails */
    REJOIN_DIVISOR = 3, /* of that search's ticks, for trying the old inputs from what it finds */
    FIRST_CLIMBS = 2,   /* at a break, that only change timing and aim for the very next waypoint */
    IMPROVISE_ONE_IN = 4,
    SKIP_ONE_IN = 4, /* trials are cut short anywhere, so that the old steps beyond begin early */
    MOST_AIM = 4,    /* waypoints */
    WAIT_GROWTH_DIVISOR = 10, /* a pause grows by a stride, and this share of itself */
    /* A break is given up after this many times the old route's ticks, within the limits below. */
    PATIENCE_PER_TICK = 6,
    /* Climbs are paid for from a token bucket, since a route that breaks at every step is dearer to
     * repair than to replace. It gains this much for each tick of the old route that is passed, */
    CREDIT_PER_TICK = 10,
    CREDIT_DIVISOR = 4 /* and this share of the search's ticks */
};

static const double least_patience_seconds = 40, most_patience_seconds = 200;
static const double unnoticed_seconds =
    0.002; /* at the declared cost; it is never less than that */

/* The bucket holds this much play, or if that is more, what takes this long at the declared cost.
 */
static const double credit_seconds = 60, cheap_credit_seconds = 0.1;

/* A change that does nothing is refused, since it may spoil the rest of the route. */
static const climb_rules rules = {
    .patience = 8, .most_gains = 6, .least_gain = 0.05, .strict = true};

/* How long before the break each climb at it sets off, in turn. */
static const double run_up_seconds[] = {0.25, 0.7, 0.15, 1.4, 0.5, 0.3, 0.9, 3, 0.4};

/* How long before the break to stand and wait: the first of these that has ground that holds. */
static const double stand_seconds[] = {0.1, 0.4, 0.8, 1.3, 2};
static const double wait_stride_seconds = 0.2, longest_wait_seconds = 15;

static const double on_path = 0.5;          /* player sizes from a waypoint */
static const double near_path = 1;          /* and from one that is worth rejoining at */
static const double far_off = 30;           /* and beyond which a miss is no worse */
static const double exact = 0.01;           /* and from one that is hit as it was */
static const double lost_seconds = 0.7;     /* of old inputs that pass none, which end a trial */
static const double look_ahead_seconds = 3; /* of the old route, in which one may be touched */
static const double stretch_seconds = 0.3;  /* that a step may gain, beyond half its length */
static const double checkpoint_seconds = 1; /* between checkpoints */

struct repairer {
    struct explorer *explorer;
    const replay_step *steps;
    size_t count;
    fh_box player;     /* for its size */
    uint64_t *ends;    /* the old route's tick at each waypoint */
    uint64_t patience; /* ticks, for one break */
    uint64_t ticks_left;
    double credit, most_credit; /* ticks that climbs may take before the search goes on */
    uint64_t paused_tick;       /* when they last stopped */

    /* The present break. */
    size_t broken_at, climbs; /* `passed`, when it was met; so far */
    uint64_t futile_ticks;
    bool waited;

    /* The line: the run that has passed the most waypoints. */
    size_t passed;    /* waypoints; the last is passed only by winning */
    inputs line;      /* from the level's start to the last of those */
    uint32_t *depths; /* at which it was at each, or passed it by; later ones are UINT32_MAX */
    LIST(checkpoint) checkpoints; /* along it */
    uint32_t lead;                /* see lead_of */

    /* The trial being played. */
    size_t aim;
    uint32_t *trial_depths;
    double nearest[2]; /* that it has come to that waypoint, and to the next that is not passed */

    /* For repair_rejoin. */
    size_t elites_seen;
    table reached; /* a mode and flag set -> the waypoints that have been passed with those */
    table rejoins; /* pairs of a waypoint and a cell that have been tried */
    uint64_t rejoin_ticks;
};

/* From where the player would be after moving on as it does for `ticks`. */
static double distance_to(const repairer *self, const pose *at, size_t waypoint, int ticks) {
    const struct stepper *stepper = &self->explorer->stepper;
    const replay_step *step = &self->steps[waypoint];
    if (!step->placed || step->room != at->room) return INFINITY;
    fh_box there = {step->x, step->y, self->player.w, self->player.h};
    return stepper_apart(stepper, at->x + ticks * (double)at->dx - there.x - there.w / 2,
                         at->height + ticks * (double)at->dy - stepper_height_of(stepper, &there));
}

static double miss_of(const repairer *self, size_t waypoint) {
    return distance_to(self, &self->explorer->stepper.now, waypoint, 0);
}

static bool is_nearing(const repairer *self, size_t waypoint) {
    return distance_to(self, &self->explorer->stepper.now, waypoint, 1) < miss_of(self, waypoint);
}

/* What the player has. Where things are collected there are too many sets of them to try the old
 * inputs with each, so only how many there are counts. */
static uint64_t holding(const repairer *self, const pose *at) {
    const struct archive *archive = &self->explorer->archive;
    const uint32_t *mode = table_find(&archive->modes.numbers, hash_add(0, at->mode));
    uint64_t had =
        mode && archive_is_collecting(archive) ? modes_rank(&archive->modes, *mode) : at->mode;
    return hash_add(hash_add(0, had), at->flag_set);
}

static uint32_t *reached_as(repairer *self, const pose *at) {
    return table_put(&self->reached, holding(self, at), NULL);
}

static bool advance(repairer *self, uint32_t held) {
    if (explorer_step(self->explorer, held) != STEP_MAPPED) return false;
    self->player = self->explorer->stepper.view->player;
    size_t beyond = self->aim < self->passed ? self->passed : self->aim + 1;
    self->nearest[0] = fmin(self->nearest[0], miss_of(self, self->aim));
    if (beyond < self->count) self->nearest[1] = fmin(self->nearest[1], miss_of(self, beyond));
    return true;
}

/* Adds the present state, which is on the line, unless a checkpoint comes shortly before it. */
static void add_checkpoint(repairer *self) {
    struct stepper *stepper = &self->explorer->stepper;
    uint32_t last = checkpoint_depth(&LIST_LAST(&self->checkpoints));
    if (target_depth(stepper->target) >= last + stepper_ticks_in(stepper, checkpoint_seconds))
        LIST_PUSH(&self->checkpoints, stepper_save(stepper));
}

static void drop_checkpoints_after(repairer *self, uint32_t depth) {
    while (self->checkpoints.count > 1 && checkpoint_depth(&LIST_LAST(&self->checkpoints)) > depth)
        stepper_release(&self->explorer->stepper,
                        &self->checkpoints.items[--self->checkpoints.count]);
}

/* Plays one of the old steps, but for the ticks that are `done`. With `steering`, it ends where it
 * comes nearest to its waypoint, which makes up for another speed or a late start. */
static bool play_step(repairer *self, size_t number, uint32_t done, bool steering) {
    struct stepper *stepper = &self->explorer->stepper;
    const replay_step *step = &self->steps[number];
    uint32_t held = stepper_legal(stepper, step->held);
    uint32_t longest = step->ticks + step->ticks / 2 + stepper_ticks_in(stepper, stretch_seconds);
    bool is_last = number + 1 == self->count; /* a slower game may need only more of it */
    for (uint32_t tick = done + 1; tick <= longest; tick++) {
        if (!advance(self, held)) return false;
        if (is_last) continue;
        double miss = miss_of(self, number);
        bool nearing = steering && miss > exact && is_nearing(self, number);
        bool early = steering && !stepper->now.still && miss <= on_path && 2 * tick > step->ticks;
        if (!nearing && (early || tick >= step->ticks)) break;
    }
    return true;
}

/* Plays the old inputs from `done` ticks into step `first` until they are lost. If they get farther
 * than the line, they take its place, from the depth at which the trial `left` it. */
static void follow(repairer *self, size_t first, uint32_t done, bool steering, uint32_t left) {
    struct stepper *stepper = &self->explorer->stepper;
    uint64_t lost = stepper_ticks_in(stepper, lost_seconds), due = self->ends[first];
    uint32_t front = 0, began = target_depth(stepper->target);
    for (size_t i = first; i < self->count && play_step(self, i, done, steering); i++, done = 0) {
        self->trial_depths[i] = target_depth(stepper->target);
        if (i + 1 == self->count) break;
        if (self->steps[i].placed && miss_of(self, i) > on_path) {
            if (self->ends[i] >= due + lost) break;
            continue;
        }
        due = self->ends[i + 1];
        uint32_t *reached = reached_as(self, &stepper->now);
        if (*reached <= i) *reached = (uint32_t)i + 1;
        if (i < self->passed) continue;
        if (!front) drop_checkpoints_after(self, left);
        front = target_depth(stepper->target);
        self->passed = i + 1;
        add_checkpoint(self);
    }
    if (!front) return;
    for (size_t i = 0; i < self->passed; i++)
        if (i >= first || self->depths[i] > left)
            self->depths[i] = i >= first ? self->trial_depths[i] : began;
    target_inputs(stepper->target, &self->line);
    inputs_truncate(&self->line, front);
}

/* The first waypoint from `first` up to `end`, that `at` is about as near to as it will
 * get; or else `end`. */
static size_t waypoint_at(const repairer *self, const pose *at, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        double miss = distance_to(self, at, i, 0);
        if (miss <= on_path && miss <= distance_to(self, at, i, 1)) return i;
    }
    return end;
}

/* Plays the trial in place of the old steps up to the aim, and then those that follow. With
 * `touching`, it is cut short at any waypoint ahead. Offers it to the climb, and releases it. */
static void try_trial(repairer *self, hill_climb *climb, trajectory *trial, bool touching) {
    struct stepper *stepper = &self->explorer->stepper;
    uint64_t horizon = self->ends[self->aim] + stepper_ticks_in(stepper, look_ahead_seconds);
    size_t first = self->aim < self->passed ? self->aim : self->passed;
    size_t end = self->aim, touched = self->aim;
    while (end + 1 < self->count && self->ends[end] <= horizon) end++;
    self->nearest[0] = self->nearest[1] = far_off;
    bool going = explorer_restore(self->explorer, &trial->base);
    for (input_cursor at = inputs_begin(&trial->moves); going && inputs_next(&at);) {
        going = advance(self, at.held);
        size_t here = going && touching ? waypoint_at(self, &stepper->now, first, end) : end;
        if (here == end) continue;
        touched = here;
        break;
    }
    if (going)
        follow(self, touched + (touched + 1 < self->count), 0, rng_one_in(&stepper->random, 2),
               checkpoint_depth(&trial->base));
    hill_climb_offer(stepper, climb, trial, -self->nearest[0] - self->nearest[1]);
    trajectory_release(stepper, trial);
}

/* The old step that the line is playing at `depth`. */
static size_t step_at(const repairer *self, uint32_t depth) {
    size_t number = self->passed;
    while (number && self->depths[number - 1] > depth) number--;
    return number;
}

/* The line and the step that it misses, from some `seconds` before `lead` ticks into that step. */
static trajectory *run_up(repairer *self, uint32_t lead, double seconds) {
    struct stepper *stepper = &self->explorer->stepper;
    const replay_step *missed = &self->steps[self->passed];
    uint64_t front = inputs_ticks(&self->line) + lead, back = stepper_ticks_in(stepper, seconds);
    uint64_t depth = front > back ? front - back : 0;
    const checkpoint *from = &LIST_LAST(&self->checkpoints);
    while (from > self->checkpoints.items && checkpoint_depth(from) > depth) from--;
    inputs moves = {0};
    inputs_copy(&moves, &self->line);
    inputs_add(&moves, stepper_legal(stepper, missed->held), missed->ticks);
    stepper_restore(stepper, from);
    stepper_play_slice(stepper, &moves, checkpoint_depth(from), depth);
    checkpoint base = stepper_save(stepper);
    trajectory *rest = trajectory_new(&base, SEED_PLAIN);
    inputs_add_slice(&rest->moves, &moves, checkpoint_depth(&base), UINT64_MAX);
    stepper_release(stepper, &base);
    LIST_FREE(&moves);
    return rest;
}

/* A long step may go well for most of its length. This is for how many ticks the player keeps
 * moving on the ground in the one that the line misses. */
static uint32_t lead_of(repairer *self) {
    struct stepper *stepper = &self->explorer->stepper;
    trajectory *rest = run_up(self, 0, 0);
    uint32_t front = (uint32_t)inputs_ticks(&self->line), last = front;
    for (input_cursor at = inputs_begin(&rest->moves);
         inputs_next(&at) && stepper_step(stepper, at.held);)
        if (stepper->now.grounded && !stepper->now.still) last = target_depth(stepper->target);
    trajectory_release(stepper, rest);
    return last > front ? last - front : 0;
}

/* The climb with this `number` at the present break. It ends as soon as the line gets farther. */
static void climb_once(repairer *self, size_t number) {
    struct stepper *stepper = &self->explorer->stepper;
    rng *random = &stepper->random;
    size_t passed = self->passed;
    bool bold = number >= FIRST_CLIMBS;
    uint32_t lead = number % 2 ? 0 : self->lead;
    trajectory *seed = run_up(self, lead, run_up_seconds[number % COUNT_OF(run_up_seconds)]);
    uint32_t base = checkpoint_depth(&seed->base);
    size_t earliest = step_at(self, base);
    self->aim = passed + (bold ? rng_span(random, MOST_AIM) - 1 : 0);
    if (self->aim >= self->count) self->aim = self->count - 1;
    /* A route often drifts for a while before it is lost, and is best put right where that began.
     */
    if (earliest < passed && rng_one_in(random, 2)) {
        self->aim = earliest + rng_span(random, (uint32_t)(passed - earliest)) - 1;
        inputs_truncate(&seed->moves, self->depths[self->aim] - base);
    }
    for (size_t i = passed + 1; i <= self->aim; i++)
        inputs_add(&seed->moves, stepper_legal(stepper, self->steps[i].held), self->steps[i].ticks);
    hill_climb climb = hill_climb_begin(&rules);
    try_trial(self, &climb, seed, true);
    while (self->passed == passed && hill_climb_goes_on(stepper, &climb)) {
        uint32_t ticks = (uint32_t)inputs_ticks(&climb.best->moves);
        if (bold && rng_one_in(random, IMPROVISE_ONE_IN)) {
            trajectory *trial = hill_climb_prefix(&climb, rng_below(random, ticks + 1));
            trajectory_improvise(stepper, &trial->moves);
            inputs_add_slice(&trial->moves, &climb.best->moves, inputs_ticks(&trial->moves), ticks);
            try_trial(self, &climb, trial, true);
        } else if (bold && rng_one_in(random, SKIP_ONE_IN)) {
            trajectory *trial = hill_climb_prefix(&climb, rng_below(random, ticks + 1));
            try_trial(self, &climb, trial, false);
        } else if (!bold || rng_one_in(random, 2)) {
            trajectory *trial = hill_climb_prefix(&climb, ticks);
            mutate_timing(stepper, &trial->moves);
            try_trial(self, &climb, trial, rng_one_in(random, 2));
        } else {
            trajectory *trial = hill_climb_mutant(stepper, &climb, UINT32_MAX, ticks + 1);
            try_trial(self, &climb, trial, rng_one_in(random, 2));
        }
    }
    trajectory_release(stepper, climb.best);
}

/* What moves by the clock may now come at another time. This stands on the last ground that holds
 * before the break, and keeps setting off with the old inputs. */
static void try_waiting(repairer *self) {
    struct stepper *stepper = &self->explorer->stepper;
    size_t passed = self->passed;
    uint32_t longest = stepper_ticks_in(stepper, longest_wait_seconds), waited = 0;
    if (longest > stepper->longest_wait) longest = stepper->longest_wait;
    uint32_t stride = stepper_ticks_in(stepper, wait_stride_seconds);
    for (size_t i = 0; i < COUNT_OF(stand_seconds) && waited <= stride && self->passed == passed;
         i++) {
        trajectory *stand = run_up(self, self->lead, stand_seconds[i]);
        uint32_t left = checkpoint_depth(&stand->base);
        size_t step = step_at(self, left);
        uint32_t done = left - (step ? self->depths[step - 1] : checkpoint_depth(&stepper->start));
        if (done >= self->steps[step].ticks) done = self->steps[step].ticks - 1;
        for (waited = 0; stand->base.pose.grounded && waited < longest && self->passed == passed;) {
            uint32_t ticks = stride + waited / WAIT_GROWTH_DIVISOR;
            if (!explorer_restore(self->explorer, &stand->base) ||
                !rollout_idle(self->explorer, ticks) || !stepper->now.grounded)
                break;
            waited += ticks;
            stepper_release(stepper, &stand->base);
            stand->base = stepper_save(stepper);
            follow(self, step, done, true, left);
        }
        trajectory_release(stepper, stand);
    }
}

static uint64_t ticks_now(const repairer *self) {
    return target_ticks(self->explorer->stepper.target);
}

/* A line that has got farther has a new break, and has earned ticks for it. */
static void note_progress(repairer *self) {
    if (self->broken_at == self->passed) return;
    uint64_t gained = self->ends[self->passed] - self->ends[self->broken_at];
    self->credit = fmin(self->credit + CREDIT_PER_TICK * (double)gained, self->most_credit);
    self->broken_at = self->passed;
    self->futile_ticks = self->climbs = 0;
    self->waited = false;
}

/* Climbs at break after break, until one resists or the credit is spent. */
static void repair_breaks(repairer *self) {
    note_progress(self);
    while (!self->explorer->stepper.halt && self->credit > 0 && self->ticks_left &&
           self->futile_ticks < self->patience) {
        uint64_t began = ticks_now(self);
        if (!self->climbs) self->lead = lead_of(self);
        climb_once(self, self->climbs++);
        uint64_t futile = self->futile_ticks + ticks_now(self) - began;
        if (self->passed == self->broken_at && !self->waited &&
            (futile >= self->patience || (double)futile >= self->most_credit)) {
            self->waited = true;
            try_waiting(self);
        }
        uint64_t spent = ticks_now(self) - began;
        self->futile_ticks += spent;
        self->credit -= (double)spent;
        self->ticks_left -= spent < self->ticks_left ? spent : self->ticks_left;
        note_progress(self);
        self->elites_seen = self->explorer->archive.elites.count;
    }
    self->paused_tick = ticks_now(self);
}

bool repair_run(repairer *self) {
    struct stepper *stepper = &self->explorer->stepper;
    if (!self->count) return false;
    explorer_restore(self->explorer, &stepper->start);
    follow(self, 0, 0, false, 0);
    repair_breaks(self);
    return stepper->halt == HALT_FOUND;
}

/* The last waypoint that `at` is near, from `first` on; or else `count`. */
static size_t last_waypoint_near(const repairer *self, const pose *at, size_t first) {
    for (size_t i = self->count - 1; i-- > first;)
        if (distance_to(self, at, i, 0) <= near_path) return i;
    return self->count;
}

void repair_rejoin(repairer *self) {
    struct explorer *explorer = self->explorer;
    struct stepper *stepper = &explorer->stepper;
    if (!self->count) return;
    double share = (double)(ticks_now(self) - self->paused_tick) / CREDIT_DIVISOR;
    self->credit = fmin(self->credit + share, self->most_credit);
    while (self->elites_seen < explorer->archive.elites.count && !stepper->halt) {
        const checkpoint *found = &explorer->archive.elites.items[self->elites_seen++].at;
        uint64_t began = target_ticks(stepper->target);
        if (self->rejoin_ticks > (began - stepper->first_tick) / REJOIN_DIVISOR) continue;
        size_t known = *reached_as(self, &found->pose);
        if (known < self->passed && !found->pose.grounded) continue;
        size_t here = last_waypoint_near(self, &found->pose, known);
        if (here == self->count) continue;
        bool nearing =
            distance_to(self, &found->pose, here, 1) < distance_to(self, &found->pose, here, 0);
        address where = archive_address(stepper, &found->pose);
        uint64_t key = hash_add(hash_add(holding(self, &found->pose), here),
                                archive_tile_at(&explorer->archive, &where));
        key = hash_add(key, (uint64_t)found->pose.timers << 16 | found->pose.counter_steps);
        if (!table_add(&self->rejoins, hash_add(key, nearing)) ||
            !explorer_restore(explorer, found))
            continue;
        follow(self, here + !nearing, nearing ? self->steps[here].ticks - 1 : 0, true, 0);
        self->rejoin_ticks += target_ticks(stepper->target) - began;
    }
    repair_breaks(self);
}

uint64_t repair_futile_ticks(const repairer *self) {
    return self->futile_ticks;
}

repairer *repair_open(struct explorer *explorer, const replay *old_route) {
    struct stepper *stepper = &explorer->stepper;
    repairer *self = memory_new(1, sizeof *self);
    *self = (repairer){.explorer = explorer,
                       .steps = old_route->steps.items,
                       .count = old_route->steps.count,
                       .ends = memory_new(old_route->steps.count + 1, sizeof *self->ends),
                       .ticks_left = stepper->options.budget / BUDGET_DIVISOR,
                       .player = target_observe(stepper->target)->player};
    uint64_t ticks = 0;
    self->depths = memory_new(self->count + 1, sizeof *self->depths);
    self->trial_depths = memory_new(self->count + 1, sizeof *self->trial_depths);
    for (size_t i = 0; i < self->count; i++) {
        self->ends[i] = ticks += self->steps[i].ticks;
        self->depths[i] = UINT32_MAX;
    }
    self->patience = (uint64_t)fmax(
        stepper_ticks_in(stepper, least_patience_seconds),
        fmin((double)ticks * PATIENCE_PER_TICK, stepper_ticks_in(stepper, most_patience_seconds)));
    uint64_t unnoticed =
        budget_count(unnoticed_seconds, target_traits(stepper->target)->costs.tick);
    if (self->patience < unnoticed) self->patience = unnoticed;
    self->credit = self->most_credit = fmax(
        stepper_ticks_in(stepper, credit_seconds),
        (double)budget_count(cheap_credit_seconds, target_traits(stepper->target)->costs.tick));
    target_inputs(stepper->target, &self->line); /* a search may begin in the middle of a level */
    LIST_PUSH(&self->checkpoints, checkpoint_share(&stepper->start));
    return self;
}

void repair_close(repairer *self) {
    for (size_t i = 0; i < self->checkpoints.count; i++)
        stepper_release(&self->explorer->stepper, &self->checkpoints.items[i]);
    LIST_FREE(&self->checkpoints);
    LIST_FREE(&self->line);
    table_free(&self->reached);
    table_free(&self->rejoins);
    free(self->ends);
    free(self->depths);
    free(self->trial_depths);
    free(self);
}
