#include "search/team.h"

#include "host/lane.h"
#include "search/tidings.h"

enum {
    HARD_TICKS = 100000, /* spent by the rungs that join in when exploring stalls */
    LEAST_EPOCH = 60000,
    EPOCH_DIVISOR = 64, /* an epoch may be this share of the search so far, up to: */
    LONG_EPOCH = 250000,
    EPOCH_PER_CELL = 4 /* each epoch ends with a look at every cell */
};

/* To the second lane, followed by tidings. */
typedef struct orders {
    uint64_t epoch;
    uint64_t ticks;      /* that it may not pass, even to finish a turn */
    size_t memory_bytes; /* that it may add */
    bool renew;
} orders;

/* From the second lane, followed by its route, its lines and tidings. */
typedef struct account {
    verdict reached;
    size_t memory_bytes;
    bool halted, has_void, left_bounds;
} account;

struct team {
    survey *land;
    const search_options *options;
    ladder *rungs;
    bool parted;
    tidings news;
    text answer;       /* the second lane's last */
    wire unheard;      /* the tidings in that */
    account other;     /* and the rest of it */
    string_list lines; /* likewise */
};

team *team_open(survey *land, const search_options *options) {
    team *self = memory_new(1, sizeof *self);
    *self = (team){land, options, .rungs = ladder_open(land, options->memory_bytes)};
    return self;
}

void team_close(team *self) {
    if (self->parted) lane_close();
    tidings_close(&self->news, self->land);
    ladder_close(self->rungs);
    LIST_FREE(&self->answer);
    string_list_free(&self->lines);
    free(self);
}

static size_t memory_in_use(const team *self) {
    return ladder_bytes(self->rungs) + tidings_bytes(&self->news);
}

/* What each lane does with its orders and the other's tidings. */
static verdict climb_epoch(team *self, const orders *given, wire *heard) {
    walker *walk = &self->land->walk;
    uint64_t began = host_ticks(walk->host);
    size_t room = ladder_bytes(self->rungs) + given->memory_bytes;
    walker_extend(walk, given->ticks);
    tidings_hear(&self->news, self->land, heard);
    uint64_t spent = host_ticks(walk->host) - began;
    /* There is always time for a turn, or a lane could never say that it is dry. */
    return ladder_climb_part(self->rungs, spent < given->epoch ? given->epoch - spent : 1, room);
}

static void serve(void *context, const text *request, text *answer) {
    team *self = context;
    survey *land = self->land;
    if (!self->parted) ladder_part(self->rungs, LANE_SECOND);
    self->parted = true;
    wire in = wire_open(request);
    orders given;
    WIRE_GET(&in, given);
    if (given.renew) ladder_renew(self->rungs);
    account made = {.reached = climb_epoch(self, &given, &in)};
    made.memory_bytes = memory_in_use(self);
    made.halted = land->walk.halt != HALT_NONE;
    made.has_void = land->has_void;
    made.left_bounds = land->left_bounds;
    WIRE_PUT(answer, made);
    wire_put_inputs(answer, &land->walk.route);
    string_list lines = {0};
    ladder_describe_second(self->rungs, self->options->unit, &lines);
    wire_put_strings(answer, &lines);
    string_list_free(&lines);
    tidings_tell(&self->news, land, answer);
}

/* If both lanes find a route in one epoch, the first lane's stands. */
static void take_answer(team *self) {
    survey *land = self->land;
    lane_await(&self->answer);
    self->unheard = wire_open(&self->answer);
    WIRE_GET(&self->unheard, self->other);
    inputs route = {0};
    wire_get_inputs(&self->unheard, &route);
    if (self->other.reached == VERDICT_FOUND && land->walk.halt != HALT_FOUND) {
        inputs_copy(&land->walk.route, &route);
        land->walk.halt = HALT_FOUND;
    }
    LIST_FREE(&route);
    if (self->other.halted && !land->walk.halt) land->walk.halt = HALT_BUDGET;
    string_list_free(&self->lines);
    wire_get_strings(&self->unheard, &self->lines);
}

/* Lanes wait for each other less in long epochs, but hear of new ground later. */
static uint64_t epoch_length(const survey *land) {
    uint64_t share = (host_ticks(land->walk.host) - land->walk.first_tick) / EPOCH_DIVISOR;
    uint64_t ticks = share < LEAST_EPOCH ? LEAST_EPOCH : share < LONG_EPOCH ? share : LONG_EPOCH;
    uint64_t for_cells = EPOCH_PER_CELL * land->map.cells.count;
    return ticks > for_cells ? ticks : for_cells;
}

/* Each lane may use half of the ticks and half of the memory that are left. */
static orders next_orders(const team *self, bool renew) {
    const walker *walk = &self->land->walk;
    uint64_t now = host_ticks(walk->host);
    size_t used = memory_in_use(self) + self->other.memory_bytes;
    size_t allowed = self->options->memory_bytes;
    return (orders){.epoch = epoch_length(self->land),
                    .ticks = now < walk->last_tick ? (walk->last_tick - now) / 2 : 0,
                    .memory_bytes = used < allowed ? (allowed - used) / 2 : 0,
                    .renew = renew};
}

/* VERDICT_BUDGET with no halt means that there is more to do. */
static verdict run_epoch(team *self, bool renew) {
    walker *walk = &self->land->walk;
    orders given = next_orders(self, renew);
    text request = {0};
    WIRE_PUT(&request, given);
    tidings_tell(&self->news, self->land, &request);
    lane_ask(&request);
    uint64_t last_tick = walk->last_tick;
    verdict own = climb_epoch(self, &given, &self->unheard);
    walk->last_tick = last_tick;
    take_answer(self);
    if (walk->halt == HALT_FOUND) return VERDICT_FOUND;
    if (own == VERDICT_EXHAUSTED || own == VERDICT_MEMORY) return own;
    if (self->other.reached == VERDICT_MEMORY) return VERDICT_MEMORY;
    bool dry = own == VERDICT_DRY && self->other.reached == VERDICT_DRY && !self->unheard.left &&
               !tidings_are_due(&self->news, self->land);
    return dry ? VERDICT_DRY : VERDICT_BUDGET;
}

static verdict climb_in_lanes(team *self) {
    survey *land = self->land;
    verdict reached = VERDICT_BUDGET;
    for (bool renew = false; reached == VERDICT_BUDGET && !land->walk.halt;) {
        reached = run_epoch(self, renew);
        renew = reached == VERDICT_DRY && ladder_may_renew(self->rungs);
        if (!renew) continue;
        ladder_renew(self->rungs);
        reached = VERDICT_BUDGET;
    }
    land->has_void |= self->other.has_void;
    land->left_bounds |= self->other.left_bounds;
    return reached;
}

static bool part(team *self) {
    tidings_open(&self->news, self->land);
    self->parted = lane_open(serve, self);
    if (self->parted) ladder_part(self->rungs, LANE_FIRST);
    return self->parted;
}

verdict team_climb(team *self) {
    const walker *walk = &self->land->walk;
    if (walk->halt == HALT_FOUND) return VERDICT_FOUND;
    if (self->parted) return climb_in_lanes(self);
    if (!self->options->in_lanes) return ladder_climb(self->rungs, UINT64_MAX);
    verdict reached = ladder_climb_while_easy(self->rungs, HARD_TICKS);
    if (reached != VERDICT_BUDGET || walk->halt) return reached;
    if (part(self)) return climb_in_lanes(self);
    tidings_close(&self->news, self->land);
    return ladder_climb(self->rungs, UINT64_MAX);
}

void team_describe(const team *self, string_list *lines) {
    ladder_describe_with(self->rungs, self->options->unit, &self->lines, lines);
}
