#include "search/strategy/islands.h"

#include "run/island.h"
#include "search/core/migration.h"

enum {
    HARD_TICKS = 100000, /* spent by the strategies that join in when exploring stalls */
    LEAST_EPOCH = 60000,
    EPOCH_DIVISOR = 64, /* an epoch may be this share of the search so far, up to: */
    LONG_EPOCH = 250000,
    EPOCH_PER_ELITE = 4 /* each epoch ends with a look at every elite */
};

/* To the second island, followed by tidings. */
typedef struct orders {
    uint64_t epoch;
    uint64_t ticks;      /* that it may not pass, even to finish a turn */
    size_t memory_bytes; /* that it may add */
    bool renew;
} orders;

/* From the second island, followed by its route, its lines and tidings. */
typedef struct account {
    verdict reached;
    size_t memory_bytes;
    bool halted, has_void, left_bounds;
} account;

struct islands {
    struct explorer *explorer;
    const search_options *options;
    scheduler *strategies;
    bool parted;
    migration news;
    text answer;       /* the second island's last */
    wire unheard;      /* the tidings in that */
    account other;     /* and the rest of it */
    string_list lines; /* likewise */
};

struct islands *islands_open(struct explorer *explorer, const search_options *options) {
    struct islands *self = memory_new(1, sizeof *self);
    *self = (struct islands){explorer, options,
                             .strategies = scheduler_open(explorer, options->memory_bytes)};
    return self;
}

void islands_close(struct islands *self) {
    if (self->parted) island_close();
    migration_close(&self->news, self->explorer);
    scheduler_close(self->strategies);
    LIST_FREE(&self->answer);
    string_list_free(&self->lines);
    free(self);
}

static size_t memory_in_use(const struct islands *self) {
    return scheduler_bytes(self->strategies) + migration_bytes(&self->news);
}

/* What each island does with its orders and the other's tidings. */
static verdict climb_epoch(struct islands *self, const orders *given, wire *heard) {
    struct stepper *stepper = &self->explorer->stepper;
    uint64_t began = target_ticks(stepper->target);
    size_t room = scheduler_bytes(self->strategies) + given->memory_bytes;
    stepper_extend(stepper, given->ticks);
    migration_hear(&self->news, self->explorer, heard);
    uint64_t spent = target_ticks(stepper->target) - began;
    /* There is always time for a turn, or an island could never say that it is dry. */
    return scheduler_climb_part(self->strategies, spent < given->epoch ? given->epoch - spent : 1,
                                room);
}

static void serve(void *context, const text *request, text *answer) {
    struct islands *self = context;
    struct explorer *explorer = self->explorer;
    if (!self->parted) scheduler_part(self->strategies, ISLAND_SECOND);
    self->parted = true;
    wire in = wire_open(request);
    orders given;
    WIRE_GET(&in, given);
    if (given.renew) scheduler_renew(self->strategies);
    account made = {.reached = climb_epoch(self, &given, &in)};
    made.memory_bytes = memory_in_use(self);
    made.halted = explorer->stepper.halt != HALT_NONE;
    made.has_void = explorer->has_void;
    made.left_bounds = explorer->left_bounds;
    WIRE_PUT(answer, made);
    wire_put_inputs(answer, &explorer->stepper.route);
    string_list lines = {0};
    scheduler_describe_second(self->strategies, self->options->unit, &lines);
    wire_put_strings(answer, &lines);
    string_list_free(&lines);
    migration_tell(&self->news, explorer, answer);
}

/* If both islands find a route in one epoch, the first island's stands. */
static void take_answer(struct islands *self) {
    struct explorer *explorer = self->explorer;
    island_await(&self->answer);
    self->unheard = wire_open(&self->answer);
    WIRE_GET(&self->unheard, self->other);
    inputs route = {0};
    wire_get_inputs(&self->unheard, &route);
    if (self->other.reached == VERDICT_FOUND && explorer->stepper.halt != HALT_FOUND) {
        inputs_copy(&explorer->stepper.route, &route);
        explorer->stepper.halt = HALT_FOUND;
    }
    LIST_FREE(&route);
    if (self->other.halted && !explorer->stepper.halt) explorer->stepper.halt = HALT_BUDGET;
    string_list_free(&self->lines);
    wire_get_strings(&self->unheard, &self->lines);
}

/* Islands wait for each other less in long epochs, but hear of new ground later. */
static uint64_t epoch_length(const struct explorer *explorer) {
    uint64_t share =
        (target_ticks(explorer->stepper.target) - explorer->stepper.first_tick) / EPOCH_DIVISOR;
    uint64_t ticks = share < LEAST_EPOCH ? LEAST_EPOCH : share < LONG_EPOCH ? share : LONG_EPOCH;
    uint64_t for_elites = EPOCH_PER_ELITE * explorer->archive.elites.count;
    return ticks > for_elites ? ticks : for_elites;
}

/* Each island may use half of the ticks and half of the memory that are left. */
static orders next_orders(const struct islands *self, bool renew) {
    const struct stepper *stepper = &self->explorer->stepper;
    uint64_t now = target_ticks(stepper->target);
    size_t used = memory_in_use(self) + self->other.memory_bytes;
    size_t allowed = self->options->memory_bytes;
    return (orders){.epoch = epoch_length(self->explorer),
                    .ticks = now < stepper->last_tick ? (stepper->last_tick - now) / 2 : 0,
                    .memory_bytes = used < allowed ? (allowed - used) / 2 : 0,
                    .renew = renew};
}

/* VERDICT_BUDGET with no halt means that there is more to do. */
static verdict run_epoch(struct islands *self, bool renew) {
    struct stepper *stepper = &self->explorer->stepper;
    orders given = next_orders(self, renew);
    text request = {0};
    WIRE_PUT(&request, given);
    migration_tell(&self->news, self->explorer, &request);
    island_ask(&request);
    uint64_t last_tick = stepper->last_tick;
    verdict own = climb_epoch(self, &given, &self->unheard);
    stepper->last_tick = last_tick;
    take_answer(self);
    if (stepper->halt == HALT_FOUND) return VERDICT_FOUND;
    if (own == VERDICT_EXHAUSTED || own == VERDICT_MEMORY) return own;
    if (self->other.reached == VERDICT_MEMORY) return VERDICT_MEMORY;
    bool dry = own == VERDICT_STALLED && self->other.reached == VERDICT_STALLED && !self->unheard.left &&
               !migration_are_due(&self->news, self->explorer);
    return dry ? VERDICT_STALLED : VERDICT_BUDGET;
}

static verdict climb_in_islands(struct islands *self) {
    struct explorer *explorer = self->explorer;
    verdict reached = VERDICT_BUDGET;
    for (bool renew = false; reached == VERDICT_BUDGET && !explorer->stepper.halt;) {
        reached = run_epoch(self, renew);
        renew = reached == VERDICT_STALLED && scheduler_may_renew(self->strategies);
        if (!renew) continue;
        scheduler_renew(self->strategies);
        reached = VERDICT_BUDGET;
    }
    explorer->has_void |= self->other.has_void;
    explorer->left_bounds |= self->other.left_bounds;
    return reached;
}

static bool part(struct islands *self) {
    migration_open(&self->news, self->explorer);
    self->parted = island_open(serve, self);
    if (self->parted) scheduler_part(self->strategies, ISLAND_FIRST);
    return self->parted;
}

verdict islands_climb(struct islands *self) {
    const struct stepper *stepper = &self->explorer->stepper;
    if (stepper->halt == HALT_FOUND) return VERDICT_FOUND;
    if (self->parted) return climb_in_islands(self);
    if (!self->options->in_islands) return scheduler_run(self->strategies, UINT64_MAX);
    verdict reached = scheduler_climb_while_easy(self->strategies, HARD_TICKS);
    if (reached != VERDICT_BUDGET || stepper->halt) return reached;
    if (part(self)) return climb_in_islands(self);
    migration_close(&self->news, self->explorer);
    return scheduler_run(self->strategies, UINT64_MAX);
}

void islands_describe(const struct islands *self, string_list *lines) {
    scheduler_describe_with(self->strategies, self->options->unit, &self->lines, lines);
}
