#include "checks/targets/ledger.h"

#include <math.h>
#include <string.h>

enum {
    SLOW_INTERVAL = 32, /* ticks between readings in a script or an engine, */
    NEAR_INTERVAL = 4,  /* and there, near a target */
    TARGETS_A_TICK = 16 /* that native code lists in about the time of one */
};

static const double slow_tick_ns = 2000;

/* A target that leaves the list was taken if the player is this near, in its own sizes, or has
 * touched it this lately: a coin may sparkle for a while before it is freed. Otherwise it has timed
 * out, or scrolled away. Where the game unloads targets, only a touch counts. */
static const double near_gap = 1, touching_gap = 0.1, lately_seconds = 2;

static const double waypoint_seconds = 0.5; /* the longest between two */

uint32_t ledger_interval(const ledger *self, const struct target *target) {
    if (target_traits(target)->costs.tick > slow_tick_ns) return SLOW_INTERVAL;
    return 1 + (uint32_t)self->entries.count / TARGETS_A_TICK;
}

static void add_entry(ledger *self, const char *name) {
    *table_put(&self->numbers, hash_string(name), NULL) = (uint32_t)self->entries.count;
    LIST_PUSH(&self->entries, (ledger_entry){.name = string_copy(name),
                                             .route_gap = INFINITY,
                                             .refined_gap = INFINITY,
                                             .facts = {.gap = INFINITY}});
}

static void read_list(ledger *self, struct target *target, bool adding) {
    for (size_t i = 0; i < self->entries.count; i++)
        self->entries.items[i].listed = self->entries.items[i].taken = false;
    target_listing list = target_list(target);
    for (const fh_target *one = list.items; one < list.items + list.count; one++) {
        uint64_t key = hash_string(one->name);
        if (adding && !table_find(&self->numbers, key)) add_entry(self, one->name);
        const uint32_t *number = table_find(&self->numbers, key);
        if (!number) continue;
        ledger_entry *entry = &self->entries.items[*number];
        entry->listed = true;
        entry->taken = one->taken;
        if (!one->taken) entry->box = one->box; /* a game may put a taken one anywhere */
    }
}

void ledger_read(ledger *self, struct target *target) {
    read_list(self, target, false);
}

double boxes_gap(const fh_box *player, const fh_box *box) {
    double dx = fmax(0, fmax(box->x - player->x - player->w, player->x - box->x - box->w));
    double dy = fmax(0, fmax(box->y - player->y - player->h, player->y - box->y - box->h));
    double size = fmax(player->w, player->h);
    return isfinite(player->x + player->y) ? sqrt(dx * dx + dy * dy) / (size > 0 ? size : 1)
                                           : INFINITY;
}

/* An entry's past, along a route. */
typedef struct history {
    fh_box box;
    bool listed, moved;
    bool near;              /* on any tick since the last reading */
    uint32_t touched_until; /* a tick */
} history;

typedef struct follower {
    ledger *ledger;
    struct target *target;
    LIST(history) pasts;
    uint32_t tick, read_at, takeoff;
    uint32_t room, deaths; /* at the last reading */
} follower;

static bool boxes_equal(const fh_box *a, const fh_box *b) {
    return a->x == b->x && a->y == b->y && a->w == b->w && a->h == b->h;
}

static bool has_left(const follower *self, size_t number) {
    return self->pasts.items[number].listed && !self->ledger->entries.items[number].listed;
}

/* Names that are places in a list that shrinks: a target that stood still is now where the one that
 * left was. Every answer would then be about the wrong one. */
static void look_for_misnaming(const follower *self, const history *left) {
    ledger *book = self->ledger;
    for (size_t i = 0; i < self->pasts.count && !left->moved && !book->misnamed; i++) {
        const ledger_entry *entry = &book->entries.items[i];
        const history *past = &self->pasts.items[i];
        if (entry->listed && past->listed && !past->moved &&
            !boxes_equal(&entry->box, &past->box) && boxes_equal(&entry->box, &left->box))
            book->misnamed = string_copy(entry->name);
    }
}

/* Whether the game may have dropped targets since the last reading, wherever they were. */
static bool is_unloading(const follower *self, const fh_view *view) {
    const life *now = target_life(self->target);
    if (view->status != FH_PLAYING || view->room != self->room || now->dead_ticks ||
        now->deaths != self->deaths)
        return true;
    for (size_t i = 0; i < self->pasts.count; i++) {
        const history *past = &self->pasts.items[i];
        if (has_left(self, i) && !self->ledger->entries.items[i].on_route && !past->near &&
            self->read_at >= past->touched_until)
            return true;
    }
    return false;
}

bool ledger_is_put_back(const ledger_entry *entry, const struct target *target,
                        const fh_view *view) {
    return view->status == FH_PLAYING && target_life(target)->deaths && entry->listed &&
           !entry->taken;
}

static void take_reading(follower *self, const fh_view *view) {
    ledger *book = self->ledger;
    /* Once the run has ended, the list may be the next level's. */
    bool playing = view->status == FH_PLAYING || !self->tick;
    read_list(book, self->target, playing && book->entries.count < MOST_TARGETS);
    while (self->pasts.count < book->entries.count) LIST_PUSH(&self->pasts, (history){0});
    for (size_t i = 0; playing && i < book->entries.count; i++)
        if (has_left(self, i)) look_for_misnaming(self, &self->pasts.items[i]);
    bool unloading = is_unloading(self, view);
    for (size_t i = 0; i < book->entries.count; i++) {
        ledger_entry *entry = &book->entries.items[i];
        history *past = &self->pasts.items[i];
        bool was_there = self->read_at < past->touched_until || (past->near && !unloading);
        entry->on_route |= entry->taken || (has_left(self, i) && was_there);
        if (entry->on_route && ledger_is_put_back(entry, self->target, view)) {
            entry->on_route = false;
            entry->facts.put_back = true;
            past->touched_until = 0;
        }
        past->moved |= past->listed && !boxes_equal(&past->box, &entry->box);
        past->listed = entry->listed;
        past->box = entry->box;
        past->near &= entry->listed && boxes_gap(&view->player, &entry->box) <= near_gap;
    }
    self->read_at = self->tick;
    self->room = view->room;
    self->deaths = target_life(self->target)->deaths;
}

/* Whether the player is near a target that the route has not taken. */
static bool note_place(follower *self, const fh_view *view) {
    uint32_t until = self->tick + (uint32_t)(lately_seconds * target_traits(self->target)->tick_hz);
    bool near = false;
    if (view->grounded) self->takeoff = self->tick;
    for (size_t i = 0; i < self->pasts.count; i++) {
        ledger_entry *entry = &self->ledger->entries.items[i];
        history *past = &self->pasts.items[i];
        if (entry->on_route || !past->listed) continue;
        double gap = boxes_gap(&view->player, &entry->box);
        if (gap < entry->route_gap) {
            entry->route_gap = gap;
            entry->route_tick = self->tick;
            entry->route_takeoff = self->takeoff ? self->takeoff : self->tick;
        }
        if (gap <= near_gap) past->near = near = true;
        if (gap <= touching_gap) past->touched_until = until;
    }
    return near;
}

/* A step ends with each change of buttons and each landing. */
static void add_waypoint(replay *out, uint32_t held, const fh_view *view, bool is_new,
                         double tick_hz) {
    const replay_step *last = out->steps.count ? &LIST_LAST(&out->steps) : NULL;
    if (is_new || !last || last->held != held || last->ticks >= waypoint_seconds * tick_hz)
        LIST_PUSH(&out->steps, (replay_step){.held = held});
    replay_step *step = &LIST_LAST(&out->steps);
    position at = position_of_view(view);
    *step = (replay_step){held, step->ticks + 1, at.known, at.x, at.y, at.room, 0};
}

static void credit(ledger *self, const inputs *moves, uint32_t ticks) {
    ledger_route route = {0};
    inputs_add_slice(&route.moves, moves, 0, ticks);
    for (uint32_t i = 0; i < self->entries.count; i++) {
        if (!self->entries.items[i].on_route) continue;
        self->entries.items[i].facts.had = true;
        LIST_PUSH(&route.takes, i);
    }
    LIST_PUSH(&self->routes, route);
}

static void entry_free(ledger_entry *entry) {
    free(entry->name);
    LIST_FREE(&entry->way);
    string_list_free(&entry->approximated);
}

static void forget_from(ledger *self, size_t first) {
    if (self->entries.count == first) return;
    while (self->entries.count > first) entry_free(&self->entries.items[--self->entries.count]);
    table_free(&self->numbers);
    for (uint32_t i = 0; i < first; i++)
        *table_put(&self->numbers, hash_string(self->entries.items[i].name), NULL) = i;
}

bool ledger_follow(ledger *self, struct target *target, const inputs *moves, replay *waypoints) {
    size_t known = self->entries.count;
    for (size_t i = 0; i < known; i++) {
        self->entries.items[i].on_route = false;
        self->entries.items[i].route_gap = INFINITY;
    }
    follower run = {.ledger = self, .target = target};
    if (target_depth(target)) target_reset(target);
    fh_view view = *target_observe(target);
    take_reading(&run, &view);
    note_place(&run, &view);
    bool landed = false;
    for (input_cursor at = inputs_begin(moves); view.status == FH_PLAYING && inputs_next(&at);) {
        bool was_grounded = view.grounded, was_dead = target_life(target)->dead_ticks;
        view = *target_step(target, at.held);
        run.tick++;
        if (waypoints)
            add_waypoint(waypoints, at.held, &view, landed, target_traits(target)->tick_hz);
        landed = view.grounded && !was_grounded;
        uint32_t interval = ledger_interval(self, target);
        if (note_place(&run, &view) && interval > NEAR_INTERVAL) interval = NEAR_INTERVAL;
        if (was_dead && !target_life(target)->dead_ticks) interval = 1;
        if (run.tick - run.read_at >= interval) take_reading(&run, &view);
    }
    if (run.read_at < run.tick) take_reading(&run, &view);
    LIST_FREE(&run.pasts);
    if (view.status == FH_WON) {
        credit(self, moves, run.tick);
    } else {
        forget_from(self, known);
    }
    return view.status == FH_WON;
}

size_t ledger_missing(const ledger *self) {
    size_t missing = 0;
    for (size_t i = 0; i < self->entries.count; i++) missing += !self->entries.items[i].facts.had;
    return missing;
}

void wire_put_ledger(text *out, const ledger *self) {
    WIRE_PUT(out, self->entries.count);
    for (size_t i = 0; i < self->entries.count; i++) {
        const ledger_entry *entry = &self->entries.items[i];
        wire_put_string(out, entry->name);
        WIRE_PUT(out, entry->box);
        WIRE_PUT(out, entry->facts);
        wire_put_inputs(out, &entry->way);
        wire_put_strings(out, &entry->approximated);
    }
    WIRE_PUT(out, self->routes.count);
    for (size_t i = 0; i < self->routes.count; i++) {
        const ledger_route *route = &self->routes.items[i];
        wire_put_inputs(out, &route->moves);
        WIRE_PUT(out, route->takes.count);
        for (size_t at = 0; at < route->takes.count; at++) WIRE_PUT(out, route->takes.items[at]);
    }
    if (self->misnamed) wire_put_string(out, self->misnamed);
}

void wire_get_ledger(wire *in, ledger *self) {
    ledger_free(self);
    size_t count, takes;
    for (WIRE_GET(in, count); count; count--) {
        char *name = wire_get_string(in);
        add_entry(self, name);
        free(name);
        ledger_entry *entry = &LIST_LAST(&self->entries);
        WIRE_GET(in, entry->box);
        WIRE_GET(in, entry->facts);
        wire_get_inputs(in, &entry->way);
        wire_get_strings(in, &entry->approximated);
    }
    for (WIRE_GET(in, count); count; count--) {
        ledger_route route = {0};
        wire_get_inputs(in, &route.moves);
        for (WIRE_GET(in, takes); takes; takes--) {
            uint32_t number;
            WIRE_GET(in, number);
            LIST_PUSH(&route.takes, number);
        }
        LIST_PUSH(&self->routes, route);
    }
    if (in->left) self->misnamed = wire_get_string(in);
}

void ledger_free(ledger *self) {
    for (size_t i = 0; i < self->entries.count; i++) entry_free(&self->entries.items[i]);
    for (size_t i = 0; i < self->routes.count; i++) {
        LIST_FREE(&self->routes.items[i].moves);
        LIST_FREE(&self->routes.items[i].takes);
    }
    LIST_FREE(&self->entries);
    LIST_FREE(&self->routes);
    table_free(&self->numbers);
    free(self->misnamed);
    self->misnamed = NULL;
}
