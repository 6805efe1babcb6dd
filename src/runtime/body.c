/* A step is a chain of legs, each with a constant acceleration. A leg ends when an edge of the body
 * lines up with an edge of a nearby solid or the bounds, or the body reaches terminal velocity.
 * What the body then touches decides the next leg. */
#include <foothold/body.h>

#include "axis.h"

typedef struct sweep {
    const fh_world *world;
    axis x, y;
    double now;
    uint32_t contacts;
    int32_t ground;
} sweep;

/* What ends a leg, `after` seconds into it. */
typedef struct event {
    double after;
    axis *along; /* NULL for terminal velocity */
    double at;
} event;

static inline span span_x(const sweep *s, const fh_solid *solid) {
    double x = solid->box.x + solid->vx * s->now;
    span result = {x - s->x.size, x + solid->box.w, solid->vx};
    return result;
}

static inline span span_y(const sweep *s, const fh_solid *solid) {
    double y = solid->box.y + solid->vy * s->now;
    span result = {y - s->y.size, y + solid->box.h, solid->vy};
    return result;
}

/* Narrows `room` by the walls among solids `from` up to `to`. A solid met corner to corner counts
 * only with `corners`, which needs the vertical motion to be settled. */
static inline void meet_walls(const sweep *s, size_t from, size_t to, bool corners, leeway *room) {
    for (size_t i = from; i < to; i++) {
        const fh_solid *solid = &s->world->solids[i];
        span x = span_x(s, solid);
        if (solid->one_way || span_entered(x, s->x.at, 0) || !span_touched(x, s->x.at)) continue;
        span y = span_y(s, solid);
        double closing = axis_speed(&s->y, s->now) - y.speed;
        double heading = !corners ? 0 : closing != 0 ? closing : s->y.pull;
        if (!span_touched(y, s->y.at) || !span_entered(y, s->y.at, heading)) continue;
        if (s->x.at <= x.first + SKIN) {
            room->most = lesser(room->most, x.speed);
        } else {
            room->least = greater(room->least, x.speed);
        }
    }
}

/* Narrows `room` by floors and ceilings, and returns the floor that rises fastest, or -1. */
static inline int32_t meet_floors(const sweep *s, size_t from, size_t to, double vx, leeway *room) {
    int32_t ground = -1;
    for (size_t i = from; i < to; i++) {
        const fh_solid *solid = &s->world->solids[i];
        span x = span_x(s, solid), y = span_y(s, solid);
        if (!span_touched(x, s->x.at) || !span_entered(x, s->x.at, vx - x.speed)) continue;
        if (fabs(s->y.at - y.first) <= SKIN && y.speed < room->most) {
            room->most = y.speed;
            ground = (int32_t)i;
        } else if (fabs(s->y.at - y.last) <= SKIN && !solid->one_way) {
            room->least = greater(room->least, y.speed);
        }
    }
    return ground;
}

static inline void note_limits(sweep *s, const axis *a, leeway room, double wanted, uint32_t low,
                               uint32_t high) {
    if (wanted >= room.least && wanted <= room.most) return;
    bool too_low = wanted < room.least;
    s->contacts |= too_low ? low : high;
    if (room.least > room.most) s->contacts |= FH_BODY_CRUSHED;
    if (too_low ? a->at <= a->least + SKIN : a->at >= a->most - SKIN)
        s->contacts |= FH_BODY_CLAMPED;
}

static inline void steer_y(sweep *s, leeway room, int32_t floor) {
    const fh_world *world = s->world;
    axis *y = &s->y;
    double pull = world->gravity;
    if (world->max_fall > 0 && y->own >= world->max_fall) {
        y->own = world->max_fall;
        pull = lesser(pull, 0);
    }
    /* A rider stays on a floor that sinks, or it would hop at each turn of a lift. */
    bool stands =
        room.most < DBL_MAX && pull >= 0 && greater(y->own, room.least) >= lesser(room.most, 0);
    note_limits(s, y, room, y->own, FH_BODY_CEILING, 0);
    double speed = leeway_limit(room, stands ? room.most : y->own);
    if (stands || (pull < 0 && speed == room.least)) pull = 0;
    if (stands && floor >= 0) y->at = span_y(s, &world->solids[floor]).first;
    y->own = stands ? 0 : speed;
    s->ground = stands ? floor : -1;
    s->contacts = (s->contacts & ~(uint32_t)FH_BODY_GROUNDED) | (stands ? FH_BODY_GROUNDED : 0);
    axis_steer(y, s->now, speed, pull);
}

static inline void steer_x(sweep *s, leeway room) {
    axis *x = &s->x;
    double carried = s->ground >= 0 ? s->world->solids[s->ground].vx : 0;
    double wanted = x->own + carried, speed = leeway_limit(room, wanted);
    note_limits(s, x, room, wanted, FH_BODY_LEFT, FH_BODY_RIGHT);
    /* A wall takes velocity away, but a push gives none that lasts. */
    if (speed != wanted)
        x->own = lesser(greater(speed - carried, lesser(x->own, 0)), greater(x->own, 0));
    axis_steer(x, s->now, speed, 0);
}

/* Chooses the next leg. Plain walls go first and corners last, so that the seam between two solids
 * catches neither a body that walks over it nor one that slides down it. */
static inline void steer(sweep *s) {
    size_t from = 0, to = 0;
    for (size_t i = 0; i < s->world->solid_count; i++) {
        const fh_solid *solid = &s->world->solids[i];
        if (!span_touched(span_y(s, solid), s->y.at) || !span_touched(span_x(s, solid), s->x.at))
            continue;
        if (to == 0) from = i;
        to = i + 1;
    }
    leeway across = leeway_in_bounds(&s->x), down = leeway_in_bounds(&s->y);
    meet_walls(s, from, to, false, &across);
    int32_t floor = meet_floors(s, from, to, leeway_limit(across, s->x.own), &down);
    steer_y(s, down, floor);
    meet_walls(s, from, to, true, &across);
    steer_x(s, across);
}

/* Brings `next` forward if the body meets sooner an edge that is at `edge` and moves at `speed`. */
static void watch_edge(const sweep *s, axis *a, double edge, double speed, event *next) {
    double after = time_to_cover(edge - a->at, axis_speed(a, s->now) - speed, a->pull);
    if (after > next->after) return;
    next->after = after;
    next->along = a;
    next->at = edge + speed * after;
}

/* A range that holds every position of the next `seconds`, seen from something at `speed`. */
static inline span reach(const sweep *s, const axis *a, double speed, double seconds) {
    double straight = (axis_speed(a, s->now) - speed) * seconds;
    double curved = straight + a->pull * seconds * seconds / 2;
    span result = {a->at + lesser(0, lesser(straight, curved)),
                   a->at + greater(0, greater(straight, curved)), speed};
    return result;
}

static inline void watch_span(const sweep *s, axis *a, span of, span path, event *next) {
    if (path.first == path.last) return;
    if (span_touched(path, of.first)) watch_edge(s, a, of.first, of.speed, next);
    if (span_touched(path, of.last)) watch_edge(s, a, of.last, of.speed, next);
}

static inline void watch_bounds(const sweep *s, axis *a, double seconds, event *next) {
    span inside = {a->least, a->most, 0};
    watch_span(s, a, inside, reach(s, a, 0, seconds), next);
}

/* Finds what ends this leg within `seconds`, if anything does. */
static inline bool find_event(sweep *s, double seconds, event *next) {
    const fh_world *world = s->world;
    next->after = seconds;
    next->along = NULL;
    bool terminal =
        world->max_fall > 0 && s->y.pull > 0 && s->y.own + s->y.pull * seconds > world->max_fall;
    if (terminal) next->after = lesser(greater(world->max_fall - s->y.own, 0) / s->y.pull, seconds);
    watch_bounds(s, &s->x, seconds, next);
    watch_bounds(s, &s->y, seconds, next);
    for (size_t i = 0; i < world->solid_count; i++) {
        span y = span_y(s, &world->solids[i]), down = reach(s, &s->y, y.speed, seconds);
        if (spans_apart(down, y)) continue;
        span x = span_x(s, &world->solids[i]), across = reach(s, &s->x, x.speed, seconds);
        if (spans_apart(across, x)) continue;
        watch_span(s, &s->x, x, across, next);
        watch_span(s, &s->y, y, down, next);
    }
    return terminal || next->along;
}

static inline void advance(sweep *s, double now) {
    s->now = now;
    s->x.at = axis_position(&s->x, now);
    s->y.at = axis_position(&s->y, now);
    if (!(s->contacts & FH_BODY_GROUNDED)) s->y.own = axis_speed(&s->y, now);
}

static inline void load(sweep *s, const fh_body *body, fh_box bounds, double margin) {
    s->x = axis_within(body->box.x, body->box.w, body->vx, bounds.x, bounds.w, margin);
    s->y = axis_within(body->box.y, body->box.h, body->vy, bounds.y, bounds.h, margin);
}

static inline bool clamp(sweep *s) {
    bool across = axis_clamp(&s->x), down = axis_clamp(&s->y);
    return across || down;
}

static inline void store(const sweep *s, fh_body *body) {
    body->box.x = s->x.at;
    body->box.y = s->y.at;
    body->vx = s->x.own;
    body->vy = s->y.own;
}

bool fh_body_clamp(fh_body *body, fh_box bounds, double margin) {
    sweep s;
    load(&s, body, bounds, margin);
    bool changed = clamp(&s);
    store(&s, body);
    return changed;
}

static inline void begin(sweep *s, const fh_body *body, const fh_world *world, uint32_t contacts) {
    s->world = world;
    s->now = 0;
    s->contacts = contacts;
    s->ground = -1;
    load(s, body, world->bounds, world->margin);
}

static inline void finish(const sweep *s, fh_body *body) {
    store(s, body);
    body->contacts = s->contacts;
    body->ground = s->ground;
}

/* The side on which a still wall is flush with the body all along `down`, or 0. */
static inline uint32_t flush_wall(const sweep *s, const fh_solid *solid, span down) {
    span x = span_x(s, solid), y = span_y(s, solid);
    if (s->x.at != x.first && s->x.at != x.last) return 0;
    if (solid->one_way || x.speed != 0 || y.speed != 0 || !span_within(down, y.first, y.last))
        return 0;
    return s->x.at == x.first ? FH_BODY_RIGHT : FH_BODY_LEFT;
}

/* Whether the only solids within reach are flush walls and, if the body stands, a still floor. */
static inline bool way_is_plain(sweep *s, double seconds) {
    span across = reach(s, &s->x, 0, seconds), down = reach(s, &s->y, 0, seconds);
    if (!span_within(across, s->x.least, s->x.most) || !span_within(down, s->y.least, s->y.most))
        return false;
    bool stands = s->contacts & FH_BODY_GROUNDED;
    for (size_t i = 0; i < s->world->solid_count; i++) {
        const fh_solid *solid = &s->world->solids[i];
        span x = span_x(s, solid), y = span_y(s, solid);
        bool still = x.speed == 0 && y.speed == 0;
        if (spans_apart(still ? down : reach(s, &s->y, y.speed, seconds), y) ||
            spans_apart(still ? across : reach(s, &s->x, x.speed, seconds), x))
            continue;
        if (stands && still && s->y.at == y.first && span_within(across, x.first, x.last)) {
            if (s->ground < 0) s->ground = (int32_t)i;
            continue;
        }
        uint32_t side = flush_wall(s, solid, down);
        if (!side) return false;
        if (side == FH_BODY_RIGHT ? s->x.own > 0 : s->x.own < 0) {
            s->contacts |= side;
            s->x.own = s->x.speed = 0;
        }
    }
    return !stands || s->ground >= 0;
}

/* Most steps are one leg: through open air, or along a still floor or wall. This takes such a step
 * at much less cost, with the same result to the bit, and returns false for any other. */
static inline bool step_in_one_leg(fh_body *body, const fh_world *world, double seconds) {
    bool stands = body->contacts & FH_BODY_GROUNDED && body->vy == 0 && world->gravity >= 0;
    sweep s;
    begin(&s, body, world, stands ? FH_BODY_GROUNDED : 0);
    axis_steer(&s.x, 0, body->vx, 0);
    axis_steer(&s.y, 0, body->vy, stands ? 0 : world->gravity);
    if (world->max_fall > 0 && body->vy + greater(s.y.pull, 0) * seconds >= world->max_fall)
        return false;
    if (!way_is_plain(&s, seconds)) return false;
    /* Stopped by a wall, it may be caught by something that it would have outrun. */
    if (s.x.own != body->vx && !way_is_plain(&s, seconds)) return false;
    advance(&s, seconds);
    finish(&s, body);
    return true;
}

static void step_leg_by_leg(fh_body *body, const fh_world *world, double seconds) {
    sweep s;
    begin(&s, body, world, 0);
    if (axis_contain(&s.x)) s.contacts = FH_BODY_CLAMPED;
    if (axis_contain(&s.y)) s.contacts = FH_BODY_CLAMPED;
    s.x.own = finite_or_zero(s.x.own);
    s.y.own = finite_or_zero(s.y.own);

    /* An arc lines up with a solid's edges at most six times. Should the legs run out all the
     * same, the body loses the rest of the step, which is safer than going on unchecked. */
    for (size_t legs = 16 + 8 * world->solid_count; legs > 0; legs--) {
        steer(&s);
        event next;
        if (!find_event(&s, seconds - s.now, &next)) {
            advance(&s, seconds);
            break;
        }
        advance(&s, lesser(s.now + next.after, seconds));
        if (next.along) {
            next.along->at = next.at;
        } else {
            s.y.own = world->max_fall;
        }
    }
    if (clamp(&s)) s.contacts |= FH_BODY_CLAMPED;
    finish(&s, body);
}

void fh_body_step(fh_body *body, const fh_world *world, double seconds) {
    seconds = greater(finite_or_zero(seconds), 0);
    if (!step_in_one_leg(body, world, seconds)) step_leg_by_leg(body, world, seconds);
}
