/* Covering tours, for a state too large for flags. A key that `view.mode` leaves out cannot be seen
 * there, and the archive drops the state that holds it at the first tile of the way back.
 *
 * So one unbroken run visits all the ground, by the roadmap (search/core/roadmap.h), and then all
 * of it again: whatever it picked up the first time is tried at every door the second. It finishes
 * each region before it takes a drop that has no way back. Its states have a flag set of their own,
 * so the other strategies go on from them.
 *
 * A region is the tiles that the roadmap has a way to and back from. A stop is a checkpoint, made
 * after each move that worked; a move that fails goes back to it. */
#include "base/number.h"
#include "search/core/rollout.h"
#include "search/strategy/strategy.h"

/* Tuning. `test_fetching` holds it in place. */
enum {
    MOST_TOURS = 8,    /* that find no ground */
    LAPS = 2,          /* of a region */
    STRAGGLERS = 3,    /* tiles of new ground, beyond which a new tour sets off from there */
    STOPS = 8,         /* that are kept, to go back to */
    MOST_SETBACKS = 4, /* in a row, before it does so */
    MOST_TRIES = 12,   /* that get no nearer to a goal */
    END_TRIPS = 1,     /* from the end of a ledge, besides a push */
    RANDOM_HOLDS = 4,
    JUMP_ROWS = 3,       /* above a tile, where a tour looks whether it has been */
    FRONTIER_FACTOR = 4, /* on the tries, for the farthest ground */
    PUSH_TILES = 3,      /* that a push may walk */
    TRIP_DEPTH = 2,      /* player heights, that one may fall */
    MASH_TICKS = 2,      /* for which a walk presses its spare buttons, and lets go of them */
    RANDOM_ONE_IN = 3,   /* side trips are random play, which may press what no leap does */
    LIKE_LEAPS = 24      /* drawn, of which the most like a guess is played for it */
};

static const double brief_seconds = 0.25, walk_seconds = 1, pause_seconds = 3, flight_seconds = 4;
static const double stray_seconds = 1; /* on the roadmap, that a landing may be off its way */

/* What the run has done at a tile. */
typedef struct visit {
    uint32_t stop; /* the one that came after it in this lap, or 0 */
    bool touched;  /* in this tour */
    bool toured;   /* in any */
} visit;

typedef struct tour_work {
    unsigned tours, futile_tours, laps;
    uint64_t ground; /* tiles, when this tour began */
    uint64_t ticks;

    checkpoint stops[STOPS]; /* a ring, by their numbers */
    uint32_t stop;           /* the present one's, or 0 between tours */
    unsigned setbacks, side_trips;
    int push;     /* not 0: a side trip is to walk this way */
    bool jump;    /* and one is to go straight up */
    double floor; /* a move that falls below this has failed */
    LIST(visit) visits;
    number_list path; /* the tiles since that stop */

    bool has_goal, goal_is_beyond; /* it lies outside the present region */
    uint32_t goal, nearest, tries, most_tries;
    number_list to_goal, to_here, from_here;
} tour_work;

static visit *visit_of(tour_work *self, uint32_t tile_number) {
    while (self->visits.count <= tile_number) LIST_PUSH(&self->visits, (visit){0});
    return &self->visits.items[tile_number];
}

static uint32_t ticks_at(const number_list *ticks, uint32_t tile_number) {
    return tile_number < ticks->count ? ticks->items[tile_number] : ROADMAP_FAR;
}

static const checkpoint *present_stop(const tour_work *self) {
    return &self->stops[self->stop % STOPS];
}

static bool step(struct explorer *explorer, tour_work *self, uint32_t held) {
    if (explorer_step(explorer, held) != STEP_MAPPED) return false;
    const pose *now = &explorer->stepper.now;
    if (now->height < self->floor && now->room == present_stop(self)->pose.room) return false;
    if (!self->path.count || LIST_LAST(&self->path) != explorer_tile(explorer))
        LIST_PUSH(&self->path, explorer_tile(explorer));
    return true;
}

static bool hold(struct explorer *explorer, tour_work *self, uint32_t held, uint32_t ticks) {
    while (ticks--)
        if (!step(explorer, self, held)) return false;
    return true;
}

static bool land(struct explorer *explorer, tour_work *self, uint32_t held) {
    const struct stepper *stepper = &explorer->stepper;
    for (uint32_t left = stepper_ticks_in(stepper, flight_seconds); !stepper->now.grounded; left--)
        if (!left || !step(explorer, self, held)) return false;
    return true;
}

/* Walks, or with no `direction` rides, until the player is in another tile or has stopped. While
 * collecting it presses the buttons that make no difference to that, for a lever's sake. */
static bool leave_tile(struct explorer *explorer, tour_work *self, int direction) {
    struct stepper *stepper = &explorer->stepper;
    uint32_t from = explorer_tile(explorer), brief = stepper_ticks_in(stepper, brief_seconds);
    uint32_t plain = roadmap_walk(&explorer->roadmap, stepper, direction);
    uint32_t busy = self->laps ? plain : roadmap_any_walk(&explorer->roadmap, stepper, direction);
    for (uint32_t tick = 0; tick < stepper_ticks_in(stepper, walk_seconds); tick++) {
        if (!step(explorer, self, tick / MASH_TICKS % 2 ? busy : plain)) return false;
        if (explorer_tile(explorer) != from || (tick >= brief && stepper->now.still >= brief))
            break;
    }
    return land(explorer, self, plain);
}

static bool walk_to(struct explorer *explorer, tour_work *self, double x) {
    const struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now;
    int direction = x > now->x ? 1 : -1;
    uint32_t held = roadmap_walk(&explorer->roadmap, stepper, direction);
    uint32_t brief = stepper_ticks_in(stepper, brief_seconds);
    for (uint32_t tick = 0; tick < stepper_ticks_in(stepper, walk_seconds); tick++) {
        if ((x - now->x - now->dx / 2) * direction <= 0 || (tick > brief && now->still)) break;
        if (!step(explorer, self, held)) return false;
    }
    return true;
}

/* The first input is held until the player is off the ground, and the last until it is back. */
static bool leap(struct explorer *explorer, tour_work *self, const inputs *recorded) {
    struct stepper *stepper = &explorer->stepper;
    if (!recorded->count) return false;
    inputs moves = {0}; /* the roadmap may replace its own meanwhile */
    inputs_copy(&moves, recorded);
    uint32_t wind_up = stepper_ticks_in(stepper, brief_seconds);
    bool playing = true;
    do {
        playing = step(explorer, self, moves.items[0].held);
    } while (playing && stepper->now.grounded && --wind_up);
    input_cursor at = inputs_begin(&moves);
    inputs_next(&at);
    while (playing && !stepper->now.grounded && inputs_next(&at))
        playing = step(explorer, self, at.held);
    playing = playing && land(explorer, self, LIST_LAST(&moves).held);
    LIST_FREE(&moves);
    return playing;
}

/* The roadmap must have some. */
static const hop *any_leap(struct explorer *explorer) {
    const roadmap *map = &explorer->roadmap;
    uint32_t drawn = rng_below(&explorer->stepper.random, (uint32_t)map->leaps.count);
    return &map->hops.items[map->leaps.items[drawn]];
}

/* One from elsewhere in the level that gets as high, and about as far. */
static uint32_t leap_like(struct explorer *explorer, const hop *wanted) {
    const hop *best = NULL;
    double least = INFINITY;
    for (int i = 0; i < LIKE_LEAPS; i++) {
        const hop *other = any_leap(explorer);
        double miss = stepper_apart(&explorer->stepper, other->across - wanted->across,
                                    other->rise - wanted->rise);
        if (!best || miss < least) best = other, least = miss;
    }
    return (uint32_t)(best - explorer->roadmap.hops.items);
}

static bool play_hop(struct explorer *explorer, tour_work *self, uint32_t number) {
    struct stepper *stepper = &explorer->stepper;
    const roadmap *map = &explorer->roadmap;
    const hop plan = map->hops.items[number];
    int direction = plan.across < 0 ? -1 : 1;
    self->floor = stepper->now.height + fmin(plan.rise, 0) - stepper->unit_y;
    uint32_t idle = stepper->options.masks[0], brief = stepper_ticks_in(stepper, brief_seconds);
    /* A hop that has failed is tried in other ways. */
    enum { AFTER_PAUSE, WITH_RUN_UP, AT_FULL_STRETCH, AS_IT_WAS };
    uint32_t retry = plan.failures ? rng_below(&stepper->random, AS_IT_WAS) : AS_IT_WAS;
    if (retry == AFTER_PAUSE &&
        !hold(explorer, self, idle,
              rng_span(&stepper->random, stepper_ticks_in(stepper, pause_seconds))))
        return false;
    if (plan.is_walk) return leave_tile(explorer, self, plan.across == 0 ? 0 : direction);
    if (retry == WITH_RUN_UP && !hold(explorer, self, roadmap_walk(map, stepper, -direction),
                                      1 + rng_below(&stepper->random, brief)))
        return false;
    if (plan.is_guess && map->leaps.count) number = leap_like(explorer, &plan);
    /* The tick between lets go of the button that the last leap ended with. */
    if (!self->path.count && !step(explorer, self, roadmap_walk(map, stepper, direction)))
        return false;
    if (!walk_to(explorer, self, plan.x)) return false;
    const inputs *moves = &map->hops.items[number].leap;
    if (retry != AT_FULL_STRETCH || !moves->count) return leap(explorer, self, moves);
    /* What was recorded may have only just got there. */
    uint32_t held =
        stepper_legal(stepper, moves->items[0].held | roadmap_walk(map, stepper, direction));
    return step(explorer, self, held) && land(explorer, self, held);
}

static void mark_visited(tour_work *self, uint32_t tile_number) {
    visit *at = visit_of(self, tile_number);
    *at = (visit){at->stop ? at->stop : self->stop, true, true};
}

/* The side on which the ledge ends within a tile, or 0. Its last tile is marked as visited from
 * here, since a player who walks into that may not be able to stop. */
static int look_for_end(const roadmap *map, tour_work *self, uint32_t here, int ahead) {
    int found = 0;
    for (int i = 0, side = -ahead; i < 2; i++, side = -side) {
        uint32_t next = roadmap_beside(map, here, side);
        if (next != ARCHIVE_NONE && roadmap_beside(map, next, side) != ARCHIVE_NONE) continue;
        if (next != ARCHIVE_NONE) mark_visited(self, next);
        found = side;
    }
    return found;
}

static bool is_touched_above(const struct explorer *explorer, tour_work *self) {
    address where = archive_address(&explorer->stepper, &explorer->stepper.now);
    uint32_t top = explorer_tile(explorer);
    for (int rows = 0; rows < JUMP_ROWS; rows++) {
        where.row++;
        uint32_t above = archive_tile_at(&explorer->archive, &where);
        if (above == ARCHIVE_NONE) return rows && visit_of(self, top)->touched;
        top = above;
        if (explorer->archive.tiles.items[top].ground) break;
    }
    return visit_of(self, top)->touched;
}

/* Makes the present state the next stop. The ends of ledges are looked over in the first tour, and
 * all tiles in the later ones. */
static void arrive(struct explorer *explorer, tour_work *self) {
    struct stepper *stepper = &explorer->stepper;
    uint32_t here = explorer_tile(explorer);
    stepper->now.flags += stepper->now.flags < UINT16_MAX;
    checkpoint *kept = &self->stops[++self->stop % STOPS];
    stepper_release(stepper, kept);
    *kept = (checkpoint){store_save_lazily(stepper->target), stepper->now};
    for (size_t i = 0; i < self->path.count; i++)
        visit_of(self, self->path.items[i])->touched = true;
    self->setbacks = 0;
    if (visit_of(self, here)->stop) return;
    mark_visited(self, here);
    bool collecting = self->laps == 0;
    self->push = look_for_end(&explorer->roadmap, self, here, stepper->now.dx < 0 ? -1 : 1);
    self->side_trips = self->push ? 1 + (collecting ? END_TRIPS : 0) : 0;
    self->jump = collecting && self->tours > 1 && !is_touched_above(explorer, self);
    self->side_trips += self->jump + (collecting && self->futile_tours > 1);
}

/* A stop may be doomed, as with an enemy about to strike. */
static void set_back(struct explorer *explorer, tour_work *self) {
    if (++self->setbacks >= MOST_SETBACKS && self->stops[(self->stop - 1) % STOPS].state) {
        stepper_release(&explorer->stepper, &self->stops[self->stop % STOPS]);
        for (size_t i = 0; i < self->visits.count; i++)
            if (self->visits.items[i].stop == self->stop) self->visits.items[i].stop = 0;
        self->stop--;
        self->setbacks = MOST_SETBACKS / 2;
    }
    explorer_restore(explorer, present_stop(self));
}

/* A side trip from the present stop, to touch what hangs in the air, or opens at a push or a press.
 * The first from the end of a ledge walks into whatever is there. */
static void side_trip(struct explorer *explorer, tour_work *self) {
    struct stepper *stepper = &explorer->stepper;
    const roadmap *map = &explorer->roadmap;
    int side = self->push;
    bool pushing = side != 0;
    self->push = 0;
    self->floor = stepper->now.height - (pushing ? 0.5 : TRIP_DEPTH) * stepper->unit_y;
    bool jumping = !pushing && self->jump;
    self->jump &= pushing;
    bool at_random =
        !pushing && !jumping && (!map->leaps.count || rng_one_in(&stepper->random, RANDOM_ONE_IN));
    self->side_trips--;
    bool playing = true;
    if (pushing) {
        for (int i = 0; playing && i < PUSH_TILES && !(i && stepper->now.still); i++)
            playing = leave_tile(explorer, self, side);
        playing = playing && stepper->now.still;
    } else if (jumping) {
        uint32_t held = roadmap_jump(map, stepper);
        playing = step(explorer, self, stepper->options.masks[0]) &&
                  hold(explorer, self, held, stepper_ticks_in(stepper, brief_seconds)) &&
                  land(explorer, self, held);
    } else if (at_random) {
        for (int i = 0; playing && i < RANDOM_HOLDS; i++)
            playing = hold(explorer, self, stepper_any_input(stepper),
                           rng_span(&stepper->random, stepper_ticks_in(stepper, brief_seconds)));
        playing = playing && land(explorer, self, stepper->options.masks[0]);
    } else {
        playing = step(explorer, self, stepper->options.masks[0]) &&
                  leap(explorer, self, &any_leap(explorer)->leap);
    }
    bool gained = pushing || at_random;
    for (size_t i = 0; i < self->path.count; i++)
        gained |= !visit_of(self, self->path.items[i])->touched;
    if (playing && gained &&
        ticks_at(&self->to_here, explorer_tile(explorer)) <=
            LAPS * stepper_ticks_in(stepper, stray_seconds)) {
        arrive(explorer, self);
    } else {
        explorer_restore(explorer, present_stop(self));
    }
}

/* The nearest tile that this lap has not been to, within the region or `beyond` it. */
static bool aim_at_nearest(tour_work *self, bool beyond) {
    uint32_t least = ROADMAP_FAR;
    for (uint32_t i = 0; i < self->from_here.count; i++) {
        if (self->from_here.items[i] >= least || visit_of(self, i)->stop ||
            (self->to_here.items[i] == ROADMAP_FAR) != beyond)
            continue;
        least = self->from_here.items[i];
        self->goal = i;
    }
    self->goal_is_beyond = beyond;
    self->nearest = ROADMAP_FAR;
    self->tries = 0;
    self->most_tries = MOST_TRIES;
    return self->has_goal = least != ROADMAP_FAR;
}

/* A hop that failed may only have been tried at a bad time, or before its door was open. */
static void decay_failures(roadmap *map) {
    for (size_t i = 0; i < map->hops.count; i++) map->hops.items[i].failures /= 4;
}

static bool choose_goal(struct explorer *explorer, tour_work *self) {
    uint32_t here = explorer_tile(explorer);
    roadmap_measure(&explorer->roadmap, here, ROADMAP_FROM, &self->from_here);
    if (aim_at_nearest(self, false)) return true;
    if (self->laps + 1 < LAPS) {
        self->laps++;
        decay_failures(&explorer->roadmap);
        roadmap_measure(&explorer->roadmap, here, ROADMAP_FROM, &self->from_here);
        roadmap_measure(&explorer->roadmap, here, ROADMAP_TO, &self->to_here);
        for (uint32_t i = 0; i < self->from_here.count; i++)
            if (i != here && self->from_here.items[i] != ROADMAP_FAR) visit_of(self, i)->stop = 0;
        if (aim_at_nearest(self, false)) {
            /* The farthest ground is the likeliest place for a door. */
            uint32_t farthest = explorer->archive.cells.items[explorer->archive.farthest].tile;
            if (farthest != here && ticks_at(&self->to_here, farthest) != ROADMAP_FAR &&
                ticks_at(&self->from_here, farthest) != ROADMAP_FAR)
                self->goal = farthest, self->most_tries *= FRONTIER_FACTOR;
            return true;
        }
    }
    return aim_at_nearest(self, true);
}

static void approach_goal(struct explorer *explorer, tour_work *self) {
    roadmap *map = &explorer->roadmap;
    roadmap_measure(map, self->goal, ROADMAP_TO, &self->to_goal);
    uint32_t here = explorer_tile(explorer), was = self->to_goal.items[here];
    if (was < self->nearest) self->nearest = was, self->tries = 0;
    const hop *next = roadmap_next(map, here, &self->to_goal);
    if (!next || ++self->tries > self->most_tries) {
        if (next) visit_of(self, self->goal)->stop = 1; /* given up */
        self->has_goal = false;
        return;
    }
    uint32_t number = (uint32_t)(next - map->hops.items);
    bool playing = play_hop(explorer, self, number);
    uint64_t is = playing ? ticks_at(&self->to_goal, explorer_tile(explorer)) : ROADMAP_FAR;
    if (is >= was) map->hops.items[number].failures++;
    bool leaves_region = ticks_at(&self->to_here, explorer_tile(explorer)) == ROADMAP_FAR;
    if (is <= (uint64_t)was + stepper_ticks_in(&explorer->stepper, stray_seconds) &&
        (self->goal_is_beyond || !leaves_region)) {
        if (leaves_region) self->laps = 0;
        arrive(explorer, self);
    } else {
        set_back(explorer, self);
    }
}

static void end_tour(struct explorer *explorer, tour_work *self) {
    for (size_t i = 0; i < STOPS; i++) stepper_release(&explorer->stepper, &self->stops[i]);
    self->stop = 0;
}

/* After new ground, the newest, which holds whatever opened the way there. Otherwise by turns the
 * start, and the newest ground that no tour has got to, or failing that the end of the longest. */
static const elite *departure(const struct explorer *explorer, tour_work *self,
                              bool on_new_ground) {
    const struct archive *archive = &explorer->archive;
    const elite *best = NULL;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < archive->elites.count; i++) {
        const elite *one = &archive->elites.items[i];
        uint32_t tile_number = archive->cells.items[one->cell].tile;
        if (!one->at.pose.grounded || tile_number >= explorer->roadmap.tiles.count) continue;
        bool resuming = self->futile_tours % 2;
        bool inviting = on_new_ground || (resuming && !visit_of(self, tile_number)->toured);
        uint64_t order = UINT32_MAX - (inviting   ? 1u + UINT16_MAX + tile_number
                                       : resuming ? one->at.pose.flags
                                                  : 0);
        order = order << 32 | one->depth;
        if (order < least) best = one, least = order;
    }
    return best;
}

static bool begin_tour(struct explorer *explorer, tour_work *self, bool on_new_ground) {
    const elite *from = departure(explorer, self, on_new_ground);
    if (!from || !explorer_restore(explorer, &from->at)) return false;
    explorer->stepper.now.flag_set = (uint16_t)++self->tours;
    explorer_remap(explorer);
    for (size_t i = 0; i < self->visits.count; i++)
        self->visits.items[i] = (visit){.toured = self->visits.items[i].toured};
    decay_failures(&explorer->roadmap);
    self->ground = explorer->archive.ground_tiles;
    self->has_goal = false;
    self->laps = 0;
    self->path.count = 0;
    arrive(explorer, self);
    return true;
}

static turn take_turn(struct explorer *explorer, void *memory) {
    enum { TURN_TICKS = 400, TURN_MOVES = 200 };
    tour_work *self = memory;
    struct stepper *stepper = &explorer->stepper;
    uint64_t began = target_ticks(stepper->target);
    bool on_new_ground = self->tours && explorer->archive.ground_tiles > self->ground + STRAGGLERS;
    if (on_new_ground) {
        end_tour(explorer, self);
        self->futile_tours = 0;
    }
    if (self->futile_tours == MOST_TOURS) return TURN_IDLE;
    if (!(self->stop ? explorer_restore(explorer, present_stop(self))
                     : begin_tour(explorer, self, on_new_ground)))
        return TURN_IDLE;
    for (int moves = 0; moves < TURN_MOVES && self->stop && !stepper->halt &&
                        target_ticks(stepper->target) < began + TURN_TICKS;
         moves++) {
        self->path.count = 0;
        roadmap_measure(&explorer->roadmap, explorer_tile(explorer), ROADMAP_TO, &self->to_here);
        if (self->side_trips) {
            side_trip(explorer, self);
        } else if ((self->has_goal && !visit_of(self, self->goal)->stop) ||
                   choose_goal(explorer, self)) {
            approach_goal(explorer, self);
        } else {
            end_tour(explorer, self);
            self->futile_tours++;
        }
    }
    self->ticks += target_ticks(stepper->target) - began;
    return TURN_WORKED;
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    (void)unit;
    const tour_work *self = memory;
    if (!self->tours) return NULL;
    size_t toured = 0;
    for (size_t i = 0; i < self->visits.count; i++) toured += self->visits.items[i].toured;
    return string_format(
        "long runs: %s ticks of unbroken runs stood on %zu of %s tiles of ground, to "
        "carry any key or switch to where it is needed",
        number_brief(self->ticks).digits, toured,
        number_brief(explorer->archive.ground_tiles).digits);
}

static void close_work(struct explorer *explorer, void *memory) {
    tour_work *self = memory;
    end_tour(explorer, self);
    LIST_FREE(&self->visits);
    LIST_FREE(&self->path);
    LIST_FREE(&self->to_goal);
    LIST_FREE(&self->to_here);
    LIST_FREE(&self->from_here);
}

const strategy tour_strategy = {sizeof(tour_work), take_turn, NULL, describe, close_work, NULL};
