#include "search/strategy/islands.h"

#include "run/island.h"
#include "search/core/migration.h"

/* Tuning, in ticks. Islands wait for each other less in long epochs, but hear of new ground later.
 * Judge a change by `./dev bench`. */
enum {
    HARD_TICKS = 100000, /* spent by the strategies other than Go-Explore, before the fork */
    EPOCH_DIVISOR = 64,  /* an epoch is this share of the search so far, within: */
    LEAST_EPOCH = 60000,
    MOST_EPOCH = 250000,
    EPOCH_PER_ELITE = 4 /* or longer, since each ends with a look at every elite */
};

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
    migration migration;

    /* The second island's last answer, and its parts. */
    text answer;
    epoch_report second;
    string_list grid_line;
    wire migrants;
};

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
    migration_close(&self->migration, self->explorer);
    scheduler_close(self->scheduler);
    LIST_FREE(&self->answer);
    string_list_free(&self->grid_line);
    free(self);
}

static size_t memory_in_use(const struct islands *self) {
    return scheduler_bytes(self->scheduler) + migration_bytes(&self->migration);
}

/* What each island does in an epoch. */
static verdict run_own_epoch(struct islands *self, const epoch_request *epoch, wire *migrants) {
    struct stepper *stepper = &self->explorer->stepper;
    uint64_t began = target_ticks(stepper->target);
    stepper_extend(stepper, epoch->most_ticks);
    migration_receive(&self->migration, self->explorer, migrants);
    uint64_t spent = target_ticks(stepper->target) - began;
    size_t taken = migration_bytes(&self->migration);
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
    string_list_free(&self->grid_line);
    scheduler_describe_grid(self->scheduler, self->unit, &self->grid_line);
    wire_put_strings(answer, &self->grid_line);
    migration_send(&self->migration, explorer, answer);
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
    string_list_free(&self->grid_line);
    wire_get_strings(&in, &self->grid_line);
    self->migrants = in;
}

static uint64_t epoch_length(const struct explorer *explorer) {
    uint64_t share =
        (target_ticks(explorer->stepper.target) - explorer->stepper.first_tick) / EPOCH_DIVISOR;
    uint64_t ticks = share < LEAST_EPOCH ? LEAST_EPOCH : share < MOST_EPOCH ? share : MOST_EPOCH;
    uint64_t for_elites = EPOCH_PER_ELITE * explorer->archive.elites.count;
    return ticks > for_elites ? ticks : for_elites;
}

/* Each island may use half of the ticks that are left, and add half of the memory that is. The
 * verdict is VERDICT_BUDGET, with no halt, if there is more to do. */
static verdict run_epoch(struct islands *self, bool restart) {
    struct stepper *stepper = &self->explorer->stepper;
    size_t plus_second = self->memory_bytes + self->second.memory_bytes, own = memory_in_use(self);
    size_t for_second = plus_second > own ? (plus_second - own) / 2 : 0;
    if (for_second > self->memory_bytes) for_second = self->memory_bytes;
    epoch_request epoch = {epoch_length(self->explorer), stepper_ticks_left(stepper) / 2,
                           for_second, restart};
    text request = {0};
    WIRE_PUT(&request, epoch);
    migration_send(&self->migration, self->explorer, &request);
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
                   !self->migrants.left && !migration_is_due(&self->migration, self->explorer);
    return stalled ? VERDICT_STALLED : VERDICT_BUDGET;
}

verdict islands_run(struct islands *self) {
    struct explorer *explorer = self->explorer;
    if (explorer->stepper.halt == HALT_FOUND) return VERDICT_FOUND;
    if (self->may_fork && !self->forked) {
        verdict reached = scheduler_run_while_easy(self->scheduler, HARD_TICKS);
        if (reached != VERDICT_BUDGET || explorer->stepper.halt) return reached;
        migration_open(&self->migration, explorer);
        self->may_fork = self->forked = island_open(serve_as_second, self);
        if (self->forked) scheduler_become_island(self->scheduler, ISLAND_FIRST);
        self->second.memory_bytes = memory_in_use(self);
    }
    if (!self->forked) return scheduler_run(self->scheduler, UINT64_MAX);

    verdict reached = VERDICT_BUDGET;
    for (bool restart = false; reached == VERDICT_BUDGET && !explorer->stepper.halt;) {
        reached = run_epoch(self, restart);
        restart = reached == VERDICT_STALLED && scheduler_may_restart(self->scheduler);
        if (restart) reached = VERDICT_BUDGET;
    }
    explorer->has_void |= self->second.has_void;
    explorer->left_bounds |= self->second.left_bounds;
    return reached;
}

void islands_describe(const struct islands *self, string_list *lines) {
    scheduler_describe_with(self->scheduler, self->unit, &self->grid_line, lines);
}
