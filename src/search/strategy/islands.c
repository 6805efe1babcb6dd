#include "search/strategy/islands.h"

#include "base/wire.h"
#include "run/island.h"

/* Tuning, in ticks. Islands wait for each other less in long epochs, but hear of new ground later.
 * Judge a change by `./dev bench`. */
enum {
    HARD_TICKS = 100000, /* spent by the strategies other than Go-Explore, before the fork */
    EPOCH_DIVISOR = 64,  /* an epoch is this share of the search so far, within: */
    LEAST_EPOCH = 60000,
    MOST_EPOCH = 250000,
    EPOCH_PER_ELITE = 4 /* or longer, since each ends with a look at every elite */
};

/* Tuning of migration. */
enum {
    STRIDE = 32, /* ticks between waypoints */
    MOST_WAYPOINTS = 4096,
    MOST_BYTES = 1 << 20, /* of one migration, and one route more */
    /* An elite migrates again when it gains this share of the resource's range, or saves this share
     * of its ticks. The costly strategies set out from the ground, so smaller gains count there. */
    GROUND_GAIN_DIVISOR = 32,
    AIR_GAIN_DIVISOR = 8,
    SAVING_DIVISOR = 8
};

/* An elite, as it was when both islands last knew of it. */
typedef struct shared_elite {
    double resource;
    uint32_t depth;
    uint16_t flags;
    bool due; /* it is yet to be sent */
} shared_elite;

/* To the second island, followed by migrants. */
typedef struct epoch_request {
    uint64_t length;
    uint64_t most_ticks; /* that it may not pass, even to finish a turn */
    size_t memory_bytes;
    bool restart;
} epoch_request;

/* From the second island, followed by its route, its line on the grid, and migrants. */
typedef struct epoch_report {
    verdict reached;
    size_t memory_bytes;
    bool halted, has_void, left_bounds;
} epoch_report;

struct islands {
    struct explorer *explorer;
    scheduler *scheduler;
    size_t memory_bytes;
    const char *unit;
    bool may_fork, forked;

    /* Migration. */
    LIST(shared_elite) elites;
    table prefixes; /* a route's beginning -> its index in `waypoints` */
    LIST(checkpoint) waypoints;

    /* The second island's last answer, and its parts. */
    text answer;
    epoch_report second;
    char *grid_line; /* or NULL */
    wire migrants;
};

/* Migration carries what one island has found to the other, as the inputs that lead to its new and
 * much improved elites. Inputs mean the same in any process. Routes share their beginnings, so the
 * receiver keeps states along them and plays little more than the ends. */

static shared_elite as_shared(const elite *now, bool due) {
    return (shared_elite){now->at.pose.resource, now->depth, now->at.pose.flags, due};
}

static bool has_improved(const struct stepper *stepper, const elite *now,
                         const shared_elite *shared) {
    const pose *at = &now->at.pose;
    if (at->flags != shared->flags) return at->flags > shared->flags;
    double notable =
        stepper_resource_range(stepper) / (at->grounded ? GROUND_GAIN_DIVISOR : AIR_GAIN_DIVISOR);
    if (at->resource > shared->resource + notable) return true;
    return at->grounded && now->depth + now->depth / SAVING_DIVISOR + 2 < shared->depth;
}

static void take_as_known(struct islands *self) {
    const struct explorer *explorer = self->explorer;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const elite *now = &explorer->archive.elites.items[i];
        if (i == self->elites.count) LIST_PUSH(&self->elites, as_shared(now, false));
        shared_elite *shared = &self->elites.items[i];
        if (has_improved(&explorer->stepper, now, shared)) *shared = as_shared(now, shared->due);
    }
}

static void forget_waypoints(struct islands *self) {
    while (self->waypoints.count)
        stepper_release(&self->explorer->stepper, &self->waypoints.items[--self->waypoints.count]);
    table_free(&self->prefixes);
}

/* Whether there is anything to send. */
static bool migration_is_due(struct islands *self) {
    const struct explorer *explorer = self->explorer;
    bool any = false;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const elite *now = &explorer->archive.elites.items[i];
        if (i == self->elites.count) LIST_PUSH(&self->elites, as_shared(now, true));
        shared_elite *shared = &self->elites.items[i];
        shared->due |= has_improved(&explorer->stepper, now, shared);
        any |= shared->due;
    }
    return any;
}

/* Appends what is new, or a good part of it. */
static void migration_send(struct islands *self, text *out) {
    struct explorer *explorer = self->explorer;
    if (!migration_is_due(self)) return;
    struct stepper *stepper = &explorer->stepper;
    size_t began = out->count;
    inputs whole = {0}, own = {0};
    for (size_t i = 0; i < self->elites.count && out->count - began < MOST_BYTES; i++) {
        if (!self->elites.items[i].due) continue;
        const elite *now = &explorer->archive.elites.items[i];
        self->elites.items[i] = as_shared(now, false);
        store_inputs(stepper->target, now->at.state, &whole);
        own.count = 0;
        inputs_add_slice(&own, &whole, checkpoint_depth(&stepper->start), UINT64_MAX);
        wire_put_inputs(out, &own);
    }
    explorer_restore(explorer, &stepper->start);
    LIST_FREE(&whole);
    LIST_FREE(&own);
}

/* Plays `route` from the last waypoint on it, and leaves new waypoints on the way. */
static void follow(struct islands *self, const inputs *route) {
    struct explorer *explorer = self->explorer;
    if (self->waypoints.count >= MOST_WAYPOINTS) forget_waypoints(self);
    const checkpoint *from = &explorer->stepper.start;
    input_cursor at = inputs_begin(route), ahead = at;
    uint64_t prefix = 0, prefix_ahead = 0;
    for (uint32_t tick = 1; inputs_next(&ahead); tick++) {
        prefix_ahead = hash_add(prefix_ahead, ahead.held);
        if (tick % STRIDE) continue;
        const uint32_t *index = table_find(&self->prefixes, prefix_ahead);
        if (!index) break;
        from = &self->waypoints.items[*index];
        at = ahead;
        prefix = prefix_ahead;
    }
    explorer_restore(explorer, from);
    for (uint32_t tick = 1; inputs_next(&at) && explorer_step(explorer, at.held) != STEP_ENDED;
         tick++) {
        prefix = hash_add(prefix, at.held);
        if (tick % STRIDE) continue;
        *table_put(&self->prefixes, prefix, NULL) = (uint32_t)self->waypoints.count;
        LIST_PUSH(&self->waypoints, stepper_save(&explorer->stepper));
    }
}

/* Plays the rest of `in`. What has been found here since the last migration_send is never sent. */
static void migration_receive(struct islands *self, wire *in) {
    struct explorer *explorer = self->explorer;
    if (!in->left) return;
    while (in->left && !explorer->stepper.halt) {
        inputs route = {0};
        wire_get_inputs(in, &route);
        follow(self, &route);
        LIST_FREE(&route);
    }
    take_as_known(self);
}

static size_t migration_bytes(const struct islands *self) {
    return LIST_BYTES(&self->elites) + LIST_BYTES(&self->waypoints) + table_bytes(&self->prefixes);
}

struct islands *islands_open(struct explorer *explorer, size_t memory_bytes, const char *unit,
                             bool may_fork) {
    struct islands *self = memory_new(1, sizeof *self);
    *self = (struct islands){explorer, scheduler_open(explorer, memory_bytes), memory_bytes, unit,
                             .may_fork =
                                 may_fork && target_traits(explorer->stepper.target)->in_worker};
    return self;
}

void islands_close(struct islands *self) {
    if (self->forked) island_close();
    forget_waypoints(self);
    LIST_FREE(&self->waypoints);
    LIST_FREE(&self->elites);
    scheduler_close(self->scheduler);
    LIST_FREE(&self->answer);
    free(self->grid_line);
    free(self);
}

scheduler *islands_scheduler(const struct islands *self) {
    return self->scheduler;
}

static size_t memory_in_use(const struct islands *self) {
    return scheduler_bytes(self->scheduler) + migration_bytes(self);
}

/* What each island does in an epoch. */
static verdict run_own_epoch(struct islands *self, const epoch_request *epoch, wire *migrants) {
    struct stepper *stepper = &self->explorer->stepper;
    uint64_t began = target_ticks(stepper->target);
    stepper_extend(stepper, epoch->most_ticks);
    migration_receive(self, migrants);
    uint64_t spent = target_ticks(stepper->target) - began;
    size_t taken = migration_bytes(self);
    /* There is always time for a turn, or an island could never say that it has stalled. */
    return scheduler_run_epoch(self->scheduler, spent < epoch->length ? epoch->length - spent : 1,
                               epoch->memory_bytes > taken ? epoch->memory_bytes - taken : 0);
}

static void serve_as_second(void *context, const text *request, text *answer) {
    struct islands *self = context;
    struct explorer *explorer = self->explorer;
    if (explorer->island == ISLAND_ONLY) scheduler_become_island(self->scheduler, ISLAND_SECOND);
    wire in = wire_open(request);
    epoch_request epoch;
    WIRE_GET(&in, epoch);
    if (epoch.restart) scheduler_restart(self->scheduler);
    verdict reached = run_own_epoch(self, &epoch, &in);
    epoch_report report = {reached, memory_in_use(self), explorer->stepper.halt != HALT_NONE,
                           explorer->has_void, explorer->left_bounds};
    WIRE_PUT(answer, report);
    wire_put_inputs(answer, &explorer->stepper.route);
    char *grid_line = scheduler_describe_grid(self->scheduler, self->unit);
    wire_put_optional(answer, grid_line);
    free(grid_line);
    migration_send(self, answer);
}

/* If both islands find a route in one epoch, the first island's stands. */
static void await_second(struct islands *self) {
    struct stepper *stepper = &self->explorer->stepper;
    island_await(&self->answer);
    wire in = wire_open(&self->answer);
    WIRE_GET(&in, self->second);
    inputs route = {0};
    wire_get_inputs(&in, &route);
    if (self->second.reached == VERDICT_FOUND && stepper->halt != HALT_FOUND) {
        inputs_copy(&stepper->route, &route);
        stepper->halt = HALT_FOUND;
    }
    LIST_FREE(&route);
    if (self->second.halted && !stepper->halt) stepper->halt = HALT_BUDGET;
    free(self->grid_line);
    self->grid_line = wire_get_optional(&in);
    self->migrants = in;
}

/* Each island may use half of the ticks that are left, and add half of the memory that is. The
 * verdict is VERDICT_BUDGET, with no halt, if there is more to do. */
static verdict run_epoch(struct islands *self, bool restart) {
    struct stepper *stepper = &self->explorer->stepper;
    size_t plus_second = self->memory_bytes + self->second.memory_bytes, own = memory_in_use(self);
    size_t for_second = plus_second > own ? (plus_second - own) / 2 : 0;
    if (for_second > self->memory_bytes) for_second = self->memory_bytes;
    uint64_t share = (target_ticks(stepper->target) - stepper->first_tick) / EPOCH_DIVISOR;
    uint64_t length = share < LEAST_EPOCH ? LEAST_EPOCH : share < MOST_EPOCH ? share : MOST_EPOCH;
    uint64_t for_elites = EPOCH_PER_ELITE * self->explorer->archive.elites.count;
    epoch_request epoch = {length > for_elites ? length : for_elites,
                           stepper_ticks_left(stepper) / 2, for_second, restart};
    text request = {0};
    WIRE_PUT(&request, epoch);
    migration_send(self, &request);
    island_ask(&request);

    if (restart) scheduler_restart(self->scheduler);
    epoch.memory_bytes = self->memory_bytes - for_second;
    uint64_t last_tick = stepper->last_tick, budget_end = stepper->budget_end;
    verdict first = run_own_epoch(self, &epoch, &self->migrants);
    stepper->last_tick = last_tick;
    stepper->budget_end = budget_end;
    await_second(self);

    if (stepper->halt == HALT_FOUND) return VERDICT_FOUND;
    if (first == VERDICT_EXHAUSTED || first == VERDICT_MEMORY) return first;
    if (self->second.reached == VERDICT_MEMORY) return VERDICT_MEMORY;
    bool stalled = first == VERDICT_STALLED && self->second.reached == VERDICT_STALLED &&
                   !self->migrants.left && !migration_is_due(self);
    return stalled ? VERDICT_STALLED : VERDICT_BUDGET;
}

verdict islands_run(struct islands *self) {
    struct explorer *explorer = self->explorer;
    if (explorer->stepper.halt == HALT_FOUND) return VERDICT_FOUND;
    if (self->may_fork && !self->forked) {
        verdict reached = scheduler_run_while_easy(self->scheduler, HARD_TICKS);
        if (reached != VERDICT_BUDGET || explorer->stepper.halt) return reached;
        take_as_known(self);
        self->may_fork = self->forked = island_open(serve_as_second, self);
        if (self->forked) scheduler_become_island(self->scheduler, ISLAND_FIRST);
        self->second.memory_bytes = memory_in_use(self);
    }
    if (!self->forked) return scheduler_run(self->scheduler, UINT64_MAX);

    verdict reached = VERDICT_BUDGET;
    for (bool restart = false; reached == VERDICT_BUDGET && !explorer->stepper.halt;) {
        reached = run_epoch(self, restart);
        if (reached == VERDICT_BUDGET && scheduler_gives_up(self->scheduler)) {
            migration_receive(self, &self->migrants);
            if (explorer->stepper.halt == HALT_FOUND) return VERDICT_FOUND;
            if (!explorer->stepper.halt && scheduler_gives_up(self->scheduler))
                reached = VERDICT_STALLED;
        }
        restart = reached == VERDICT_STALLED && !scheduler_gives_up(self->scheduler) &&
                  scheduler_may_restart(self->scheduler);
        if (restart) reached = VERDICT_BUDGET;
    }
    explorer->has_void |= self->second.has_void;
    explorer->left_bounds |= self->second.left_bounds;
    return reached;
}

void islands_describe(const struct islands *self, string_list *lines) {
    scheduler_describe_with(self->scheduler, self->unit, self->grid_line, lines);
}
