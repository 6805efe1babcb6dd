#include "checks/targets/collect.h"

#include "checks/targets/scout.h"
#include "search/route/shorten.h"
#include "search/strategy/scheduler.h"

enum {
    TURN_TICKS = 2000,    /* of the shared search, between looks at what it has found */
    AIM_DIVISOR = 4,      /* aiming takes this share of that search, */
    LAST_AIMS = 4,        /* and so many climbs at each target once it has stalled */
    RESERVE_DIVISOR = 4,  /* of the ticks left, kept from a search for what comes after it */
    DETOUR_TICKS = 20000, /* the most for getting back to the route after a detour */
    DETOUR_DIVISOR = 4    /* of the budget, for all detours */
};

/* A detour is tried to a box this near the route, in player sizes, and begins so long before the
 * route last leaves the ground. */
static const double detour_gap = 6, run_up_seconds = 0.3;

typedef struct collector {
    ledger *book;
    struct target *target;
    const search_options *options;
    uint64_t last_tick;
    replay waypoints; /* of the newest winning route */
} collector;

static uint64_t ticks_left(const collector *self) {
    uint64_t spent = target_ticks(self->target);
    return spent < self->last_tick ? self->last_tick - spent : 0;
}

static stepper_options stepper_for(const collector *self, uint64_t most_ticks) {
    stepper_options options = self->options->stepper;
    options.budget = ticks_left(self) - ticks_left(self) / RESERVE_DIVISOR;
    if (options.budget > most_ticks) options.budget = most_ticks;
    options.seed = hash_add(options.seed, ticks_left(self));
    return options;
}

static ledger_entry *entry_at(const collector *self, uint32_t number) {
    return &self->book->entries.items[number];
}

/* If `moves` win, they become the route to make detours from. */
static void adopt(collector *self, const inputs *moves) {
    replay waypoints = {0};
    if (ledger_follow(self->book, self->target, moves, &waypoints)) {
        replay_free(&self->waypoints);
        self->waypoints = waypoints;
    } else {
        replay_free(&waypoints);
    }
}

/* The steps of the route from the waypoint that is nearest to the player. They are borrowed. */
static replay rest_of_route(const collector *self, const fh_view *view) {
    replay rest = self->waypoints;
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < rest.steps.count; i++) {
        const replay_step *step = &rest.steps.items[i];
        double apart = hypot(step->x - view->player.x, step->y - view->player.y);
        if (step->placed && step->room == view->room && apart < least) least = apart, nearest = i;
    }
    if (nearest + 1 < rest.steps.count) nearest++;
    rest.steps.items += nearest;
    rest.steps.count -= nearest;
    return rest;
}

/* Looks for a win after the run that takes an entry, first by repairing the rest of the route. */
static void finish(collector *self, uint32_t number, uint64_t most_ticks) {
    search_result found = {0};
    inputs_copy(&found.route, &entry_at(self, number)->way);
    target_reset(self->target);
    const fh_view *view = target_play(self->target, &found.route);
    found.verdict = view->status == FH_WON ? VERDICT_FOUND : VERDICT_EXHAUSTED;
    if (view->status == FH_PLAYING) {
        replay rest = rest_of_route(self, view);
        search_options options = *self->options;
        options.stepper = stepper_for(self, most_ticks);
        options.old_route = rest.steps.count ? &rest : NULL;
        search_result_free(&found);
        search_run(self->target, &options, &found);
    }
    entry_at(self, number)->facts.verdict = found.verdict;
    if (found.verdict == VERDICT_FOUND) adopt(self, &found.route);
    search_result_free(&found);
}

/* A jump on the way often loses no time, and then the rest of the route wins as it is. */
static bool splice(collector *self, uint32_t number) {
    inputs moves = {0};
    inputs_copy(&moves, &entry_at(self, number)->way);
    inputs_add_slice(&moves, &LIST_LAST(&self->book->routes).moves, inputs_ticks(&moves),
                     UINT64_MAX);
    adopt(self, &moves);
    LIST_FREE(&moves);
    return entry_at(self, number)->facts.had;
}

/* Most coins are a jump away from the route. Each detour is made from the route that has all the
 * earlier ones, so that one route takes them all. */
static void make_detour(collector *self, uint32_t number) {
    const inputs *route = &LIST_LAST(&self->book->routes).moves;
    const ledger_entry *entry = entry_at(self, number);
    scout near;
    struct stepper *stepper = &near.explorer.stepper;
    scout_open(&near, self->book, self->target, stepper_for(self, UINT64_MAX), SCOUT_ALL);
    uint32_t run_up = stepper_ticks_in(stepper, run_up_seconds);
    uint32_t first = entry->route_takeoff > run_up ? entry->route_takeoff - run_up : 0;
    /* Whatever calibration has stumbled on would lose the earlier detours. */
    entry_at(self, number)->facts.standing = STANDING_NONE;
    entry_at(self, number)->facts.gap = INFINITY;
    if (stepper_play_slice(stepper, route, 0, first)) {
        checkpoint base = stepper_save(stepper);
        inputs moves = {0};
        inputs_add_slice(&moves, route, first, (uint64_t)entry->route_tick + run_up);
        scout_aim(&near, number, &base, &moves);
        LIST_FREE(&moves);
        stepper_release(stepper, &base);
        scout_refine(&near, number);
    }
    scout_check(&near);
    scout_close(&near);
    if (entry_at(self, number)->facts.standing > STANDING_DEAD && !splice(self, number))
        finish(self, number, DETOUR_TICKS);
}

static void make_detours(collector *self) {
    uint64_t floor = ticks_left(self) - ticks_left(self) / DETOUR_DIVISOR;
    /* In the route's order, which is read once, since checking a sighting follows other runs. */
    LIST(ledger_entry) along = {0};
    size_t routes = 0;
    table tried = {0};
    while (ticks_left(self) > floor) {
        if (routes != self->book->routes.count) along.count = 0;
        routes = self->book->routes.count;
        for (size_t i = along.count; i < self->book->entries.count; i++)
            LIST_PUSH(&along, self->book->entries.items[i]);
        uint32_t next = SCOUT_ALL;
        for (uint32_t i = 0; i < along.count; i++)
            if (!entry_at(self, i)->facts.had && along.items[i].route_gap <= detour_gap &&
                !table_find(&tried, hash_add(0, i)) &&
                (next == SCOUT_ALL || along.items[i].route_tick < along.items[next].route_tick))
                next = i;
        if (next == SCOUT_ALL) break;
        table_add(&tried, hash_add(0, next));
        entry_at(self, next)->route_tick = along.items[next].route_tick;
        entry_at(self, next)->route_takeoff = along.items[next].route_takeoff;
        make_detour(self, next);
    }
    table_free(&tried);
    LIST_FREE(&along);
}

static bool is_unseen(const ledger_entry *entry) {
    return !entry->facts.had && !entry->facts.standing;
}

/* The next entry from `*cursor` on, in a ring, that no run has taken; or SCOUT_ALL. */
static uint32_t next_unseen(const collector *self, uint32_t *cursor) {
    uint32_t count = (uint32_t)self->book->entries.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = (*cursor)++ % count;
        if (is_unseen(entry_at(self, number))) return number;
    }
    return SCOUT_ALL;
}

/* Whether that has opened new ground, so that the search may go on. */
static bool aim_at_all(const collector *self, scout *wide) {
    uint64_t ground = wide->explorer.archive.ground_tiles;
    for (uint32_t number = 0; number < self->book->entries.count; number++) {
        for (int i = 0; i < LAST_AIMS && is_unseen(entry_at(self, number)); i++)
            scout_aim_from_archive(wide, number);
        if (is_unseen(entry_at(self, number))) scout_refine(wide, number);
    }
    return wide->explorer.archive.ground_tiles != ground;
}

typedef struct approach {
    const fh_box *box;
    double gap;
} approach;

static bool is_as_near(void *context, const fh_view *view) {
    const approach *self = context;
    return boxes_gap(&view->player, self->box) <= self->gap;
}

static void conclude_unseen(collector *self, scout *wide, const scheduler *strategies,
                            verdict reached) {
    for (uint32_t number = 0; number < self->book->entries.count; number++) {
        ledger_entry *entry = entry_at(self, number);
        if (!is_unseen(entry)) continue;
        entry->facts.verdict = reached;
        entry->facts.proved =
            reached == VERDICT_EXHAUSTED && wide->interval == 1 && !entry->facts.vanishes;
        scheduler_describe(strategies, self->options->unit, &entry->approximated);
    }
}

/* The nearest approach is a replay for someone to watch. */
static void tidy_approaches(collector *self, struct stepper *stepper) {
    stepper_extend(stepper, ticks_left(self) / RESERVE_DIVISOR);
    for (uint32_t number = 0; number < self->book->entries.count; number++) {
        ledger_entry *entry = entry_at(self, number);
        if (!is_unseen(entry) || !entry->way.count) continue;
        approach wanted = {&entry->facts.box, entry->facts.gap};
        shorten(stepper, (goal_predicate){is_as_near, &wanted}, SHORTEN_ALL, &entry->way);
    }
}

/* One search for every target that no run has taken yet. */
static void search_for_all(collector *self) {
    uint32_t cursor = 0;
    if (next_unseen(self, &cursor) == SCOUT_ALL) return;
    scout wide;
    scout_open(&wide, self->book, self->target, stepper_for(self, UINT64_MAX), SCOUT_ALL);
    scheduler *strategies = scheduler_open(&wide.explorer, self->options->memory_bytes);
    scheduler_limit_stall(strategies, NULL, false);
    explorer_follow(&wide.explorer, &LIST_LAST(&self->book->routes).moves);
    scout_check(&wide);
    verdict reached = VERDICT_BUDGET;
    uint64_t began = target_ticks(self->target), aimed = 0;
    for (uint32_t number; (number = next_unseen(self, &cursor)) != SCOUT_ALL;) {
        if (reached != VERDICT_BUDGET || wide.explorer.stepper.halt) break;
        uint64_t now = target_ticks(self->target);
        ledger_entry *entry = entry_at(self, number);
        if (aimed < (now - began) / AIM_DIVISOR) {
            scout_aim_from_archive(&wide, number);
            if (entry->facts.gap < entry->refined_gap) scout_refine(&wide, number);
        }
        aimed += target_ticks(self->target) - now;
        reached = scheduler_run(strategies, TURN_TICKS);
        if (reached == VERDICT_STALLED && aim_at_all(self, &wide)) reached = VERDICT_BUDGET;
        scout_check(&wide);
    }
    conclude_unseen(self, &wide, strategies, reached);
    scheduler_close(strategies);
    tidy_approaches(self, &wide.explorer.stepper);
    scout_close(&wide);
}

/* One way of taking a target may strand the player when another, after a key perhaps, does not. So
 * the verdict is that of a search of the whole level for a win with the target. */
static void search_for_win_with(collector *self, uint32_t number) {
    scout whole;
    struct explorer *explorer = &whole.explorer;
    scout_open(&whole, self->book, self->target, stepper_for(self, UINT64_MAX), number);
    scheduler *strategies = scheduler_open(explorer, self->options->memory_bytes);
    scheduler_limit_stall(strategies, NULL, false);
    explorer_follow(explorer, &LIST_LAST(&self->book->routes).moves);
    explorer_follow(explorer, &entry_at(self, number)->way);
    verdict reached = scheduler_run(strategies, UINT64_MAX);
    ledger_entry *entry = entry_at(self, number);
    entry->facts.verdict = reached;
    entry->facts.proved =
        reached == VERDICT_EXHAUSTED && whole.interval == 1 && !entry->facts.vanishes;
    scheduler_describe(strategies, self->options->unit, &entry->approximated);
    scheduler_close(strategies);
    if (reached == VERDICT_FOUND) adopt(self, &explorer->stepper.route);
    scout_close(&whole);
}

/* The missing entry with the longest way, which may well take others too; or SCOUT_ALL. */
static uint32_t next_to_finish(const collector *self, const table *tried) {
    uint32_t chosen = SCOUT_ALL;
    for (uint32_t i = 0; i < self->book->entries.count; i++) {
        const ledger_entry *entry = entry_at(self, i);
        if (entry->facts.had || !entry->facts.standing || table_find(tried, hash_add(0, i)))
            continue;
        if (chosen == SCOUT_ALL ||
            inputs_ticks(&entry->way) > inputs_ticks(&entry_at(self, chosen)->way))
            chosen = i;
    }
    return chosen;
}

void targets_collect(ledger *book, struct target *target, const search_options *options) {
    uint64_t spent = target_ticks(target), budget = options->stepper.budget;
    collector self = {book, target, options,
                      .last_tick = budget > UINT64_MAX - spent ? UINT64_MAX : spent + budget};
    const ledger_route *richest = book->routes.items;
    for (const ledger_route *one = richest; one < book->routes.items + book->routes.count; one++)
        if (one->takes.count > richest->takes.count) richest = one;
    inputs first = {0};
    inputs_copy(&first, &richest->moves);
    adopt(&self, &first);
    LIST_FREE(&first);

    make_detours(&self);
    search_for_all(&self);
    table tried = {0};
    for (uint32_t number; (number = next_to_finish(&self, &tried)) != SCOUT_ALL;) {
        table_add(&tried, hash_add(0, number));
        entry_at(&self, number)->facts.verdict = VERDICT_BUDGET;
        if (ticks_left(&self)) finish(&self, number, UINT64_MAX);
    }
    for (uint32_t number = 0; number < book->entries.count; number++) {
        ledger_entry *entry = entry_at(&self, number);
        if (entry->facts.had || !entry->facts.standing || entry->facts.verdict == VERDICT_BUDGET)
            continue;
        search_for_win_with(&self, number);
    }
    table_free(&tried);
    replay_free(&self.waypoints);
}
