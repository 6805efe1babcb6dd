#include "search/gap/bearing.h"

#include <math.h>

enum {
    SIGHT = 12,    /* tiles; how far to look for one that was reached */
    NEAR_MISS = 1, /* tiles from one, within which the old route has hardly strayed */
    FETCHING = 2,  /* and beyond which its turning back means that it fetched something */
    DETOUR = 4,    /* player widths that it must go out and back for that */
    FEW_TURNS = 6, /* that a route may make, beyond one in each `turn_seconds`, and have an aim */
    MOST_PARTS = 1000 /* that one step of the old route is looked at in */
};

static const double level_within = 0.02; /* player heights */
static const double turn_seconds = 2, take_off_seconds = 0.3;

static pose pose_of_box(const struct stepper *stepper, fh_box box, uint32_t room) {
    return (pose){.x = box.x + box.w / 2, .height = stepper_height_of(stepper, &box), .room = room};
}

static const tile *tile_near(const struct explorer *explorer, const pose *at, int64_t across,
                             int64_t up) {
    address where = archive_address(&explorer->stepper, at);
    where.column += across;
    where.row += up;
    uint32_t number = archive_tile_at(&explorer->archive, &where);
    return number == ARCHIVE_NONE ? NULL : &explorer->archive.tiles.items[number];
}

/* In tiles, up to SIGHT. */
static int64_t distance_from_reached(const struct explorer *explorer, const pose *at) {
    int64_t nearest = SIGHT;
    for (int64_t across = -SIGHT; across <= SIGHT; across++)
        for (int64_t up = -SIGHT; up <= SIGHT; up++)
            if (llabs(across) + llabs(up) < nearest && tile_near(explorer, at, across, up))
                nearest = llabs(across) + llabs(up);
    return nearest;
}

static bool is_reached_ground(const struct explorer *explorer, const pose *at) {
    const tile *there = tile_near(explorer, at, 0, 0);
    return there && there->ground;
}

static bool room_has_ground(const struct archive *archive, uint32_t room) {
    for (size_t i = 0; i < archive->cells.count; i++)
        if (archive->cells.items[i].ground && archive->cells.items[i].address.room == room)
            return true;
    return false;
}

typedef LIST(pose) path;

/* The old route, as it was recorded. */
typedef struct old_way {
    path points;
    LIST(uint32_t) held;  /* all the buttons on the way to each point */
    size_t first_changed; /* the first point that the old inputs no longer lead to */
    uint64_t ticks;
} old_way;

/* A route's points are up to seconds apart, so its last ground is often between two of them. */
static void pass_over_ground(const struct explorer *explorer, const pose *from, const pose *to,
                             pose *ground) {
    if (from->room != to->room) return;
    double dx = to->x - from->x, dy = to->height - from->height;
    int parts = (int)fmin(2 * stepper_apart(&explorer->stepper, dx, dy), MOST_PARTS);
    for (int i = 1; i < parts; i++) {
        pose at = {.x = from->x + dx * i / parts,
                   .height = from->height + dy * i / parts,
                   .room = from->room};
        if (is_reached_ground(explorer, &at)) *ground = at;
    }
}

/* Whether the route, followed from point `i` by `step`, gets well away to the side `way` before it
 * passes that point on the other. */
static bool leaves_toward(const struct explorer *explorer, const path *points, size_t i, int step,
                          int way) {
    const pose *at = &points->items[i];
    for (i += (size_t)step; i < points->count && points->items[i].room == at->room;
         i += (size_t)step) {
        double across = (points->items[i].x - at->x) * way;
        if (across < 0) return false;
        if (across > DETOUR * explorer->stepper.unit_x) return true;
    }
    return false;
}

/* A wiggle in mid-air, of which an unshortened route has many, does not count. */
static bool turns_back(const struct explorer *explorer, const path *points, size_t i) {
    for (int way = -1; way <= 1; way += 2)
        if (leaves_toward(explorer, points, i, -1, way) &&
            leaves_toward(explorer, points, i, 1, way))
            return true;
    return false;
}

/* A slow game's route is hardly shortened, so its going somewhere does not show that it had to. */
static bool wanders(const struct explorer *explorer, const old_way *old) {
    uint64_t turns = 0;
    double heading = 0;
    for (size_t i = 1; i < old->points.count; i++) {
        double dx = old->points.items[i].x - old->points.items[i - 1].x;
        turns += dx * heading < 0;
        if (dx != 0) heading = dx;
    }
    return turns > FEW_TURNS + old->ticks / stepper_ticks_in(&explorer->stepper, turn_seconds);
}

/* The route may have flown over ledges that are still reached on its way to `far`, no higher than
 * `top`. The last of those is the one to name. A floor beneath them is not on the way. */
static void skip_flown_ground(const struct explorer *explorer, const pose *far, double top,
                              bearing *toward) {
    const pose from = toward->origin;
    if (far->room != from.room) return;
    double direction = far->x < from.x ? -1 : 1, slack = explorer->stepper.unit_y / 2;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const pose *at = &explorer->archive.elites.items[i].at.pose;
        if (at->grounded && at->room == from.room && at->height > from.height - 2 * slack &&
            at->height < top + slack && (at->x - toward->origin.x) * direction > 0 &&
            (far->x - at->x) * direction > 0)
            toward->origin = *at;
    }
    if ((toward->aim.x - toward->origin.x) * direction <= 0) toward->aim = *far;
}

static bool are_level(const struct explorer *explorer, const pose *a, const pose *b) {
    return a->room == b->room &&
           fabs(a->height - b->height) < level_within * explorer->stepper.unit_y;
}

/* Whether the route stood at this point, on ground that the search never did. Its tile may well
 * have been reached, by a jump that falls just short. */
static bool is_lost_ledge(const struct explorer *explorer, const path *points, size_t i) {
    const pose *at = &points->items[i];
    if (!are_level(explorer, at, at - 1) &&
        !(i + 1 < points->count && are_level(explorer, at, at + 1)))
        return false;
    for (size_t each = 0; each < explorer->archive.elites.count; each++) {
        const pose *reached = &explorer->archive.elites.items[each].at.pose;
        if (reached->room == at->room &&
            reached->height >= at->height - level_within * explorer->stepper.unit_y &&
            reached->grounded &&
            stepper_apart(&explorer->stepper, reached->x - at->x, reached->height - at->height) <
                FETCHING)
            return false;
    }
    return true;
}

/* A stretch of the old route that the search did not reach. */
typedef struct stray {
    int64_t distance; /* of its farthest point, in tiles; 0 if there is none */
    pose far;
    double top;        /* the route's greatest height, up to there */
    double top_at_aim; /* and up to where it was lost */
    uint32_t held;     /* the buttons from its last ground to there */
    bearing toward;
} stray;

/* Whether any one of `buttons` lifts a player who stands on the ground nearest to `place`. */
static bool has_jump(struct explorer *explorer, const pose *place, uint32_t buttons) {
    struct stepper *stepper = &explorer->stepper;
    const checkpoint *stand = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const checkpoint *at = &explorer->archive.elites.items[i].at;
        double apart =
            stepper_apart(stepper, at->pose.x - place->x, at->pose.height - place->height);
        if (at->pose.grounded && at->pose.room == place->room && apart < least)
            stand = at, least = apart;
    }
    for (; stand && buttons; buttons &= buttons - 1) {
        uint32_t button = buttons & -buttons;
        if (!stepper_allows(stepper, button) || !explorer_restore(explorer, stand)) continue;
        bool playing = stepper_step(stepper, stepper->options.masks[0]);
        for (uint32_t left = stepper_ticks_in(stepper, take_off_seconds); playing && left; left--) {
            playing = stepper_step(stepper, button);
            if (!stepper->now.grounded && stepper->now.dy > 0 && stepper->now.earlier_dy > 0 &&
                fabsf(stepper->now.dx) < stepper->now.dy)
                return true;
        }
    }
    return false;
}

/* Whether the route left the reached ground without rising, and went on at that level. A whole
 * jump may lie between two of its points, so the buttons have a say too. */
static bool walks_through(struct explorer *explorer, const stray *last) {
    const pose *ground = &last->toward.origin;
    return last->far.room == ground->room && are_level(explorer, ground, &last->toward.aim) &&
           last->toward.aim.height >= last->top_at_aim - explorer->stepper.unit_y / 2 &&
           !has_jump(explorer, ground, last->held);
}

/* Finds where the old route strays farthest from the tiles that the search reached, and the last
 * reached ground before that. A jump that is now lower, but still lands, strays only a little.
 *
 * A key or a switch is the gap, and not the locked door farther on. The route fetched one if it
 * turned back while astray; or if it later walked through what is now a wall, and then most likely
 * on a ledge that is now out of reach, or else on its highest jump that has changed. A route that
 * wanders turns back for no reason, so it is followed to where it leaves the reached ground for
 * good. */
static bool bearing_of_path(struct explorer *explorer, const old_way *old, bearing *out) {
    const path *points = &old->points;
    bool wandering = wanders(explorer, old);
    pose ground = points->items[0], first_astray = {0};
    stray worst = {0}, returned = {0}; /* the second ended on reached ground */
    stray highest = {0};               /* of the jumps that no longer go as they did */
    stray latest = {0};                /* since the last reached ground */
    uint32_t held = 0, held_at_first = 0;
    double top = 0, top_at_first = 0, highest_rise = explorer->stepper.unit_y;
    bool astray = false, on_ledge = false;
    for (size_t i = 1; i < points->count && (wandering || worst.distance < SIGHT); i++) {
        const pose *at = &points->items[i];
        held |= old->held.items[i];
        if (!astray) pass_over_ground(explorer, at - 1, at, &ground);
        if (is_reached_ground(explorer, at)) {
            ground = *at;
            astray = false;
            returned = worst;
            latest = (stray){0};
            held = 0;
        }
        top = fmax(astray ? top : fmax(ground.height, at[-1].height), at->height);
        if (i >= old->first_changed && at->room == ground.room && worst.distance <= NEAR_MISS &&
            at->height - ground.height > highest_rise) {
            highest_rise = at->height - ground.height;
            highest = (stray){1, *at, top, top, held, {GUIDE_OLD_ROUTE, ground, *at, false}};
        }
        int64_t distance = distance_from_reached(explorer, at);
        bool lost_ledge = distance <= NEAR_MISS && is_lost_ledge(explorer, points, i);
        if (lost_ledge) distance = NEAR_MISS + 1;
        if (!distance) continue;
        if (!astray || (distance > NEAR_MISS && !on_ledge &&
                        distance_from_reached(explorer, &first_astray) <= NEAR_MISS)) {
            first_astray = *at;
            top_at_first = top;
            held_at_first = held;
            on_ledge = lost_ledge;
        }
        astray = true;
        if (distance > FETCHING && turns_back(explorer, points, i)) distance = SIGHT;
        bearing toward = {GUIDE_OLD_ROUTE, ground, first_astray, false};
        stray here = {distance, *at, top, top_at_first, held_at_first, toward};
        if (distance > latest.distance) latest = here;
        if (distance > worst.distance) worst = here;
    }
    if (wandering && latest.distance > FETCHING && !walks_through(explorer, &latest))
        worst = latest;
    if (returned.distance <= NEAR_MISS) returned = highest;
    if (returned.distance && returned.distance < worst.distance &&
        walks_through(explorer, &worst)) {
        worst = returned;
        worst.toward.behind_door = true;
    }
    *out = worst.toward;
    if (worst.distance) skip_flown_ground(explorer, &worst.far, worst.top, out);
    return worst.distance > 0;
}

/* False if all of the route is still reached, or it is first lost in a room without reached ground,
 * whose coordinates say nothing about this side of the gap. */
static bool bearing_of_route(struct explorer *explorer, const replay *old, fh_box player,
                             bearing *out) {
    struct stepper *stepper = &explorer->stepper;
    old_way way = {.first_changed = SIZE_MAX};
    LIST_PUSH(&way.points, stepper->start.pose);
    LIST_PUSH(&way.held, 0);
    uint32_t held = 0;
    stepper_restore(stepper, &stepper->start);
    for (size_t i = 0; i < old->steps.count; i++) {
        const replay_step *step = &old->steps.items[i];
        fh_box box = {step->x, step->y, player.w, player.h};
        bool follows =
            way.first_changed == SIZE_MAX && stepper_hold(stepper, step->held, step->ticks);
        way.ticks += step->ticks;
        held |= step->held;
        if (!step->placed) continue;
        pose point = pose_of_box(stepper, box, step->room);
        if (way.first_changed == SIZE_MAX &&
            (!follows || stepper_apart(stepper, point.x - stepper->now.x,
                                       point.height - stepper->now.height) > level_within))
            way.first_changed = way.points.count;
        LIST_PUSH(&way.points, point);
        LIST_PUSH(&way.held, held);
        held = 0;
    }
    bool usable =
        bearing_of_path(explorer, &way, out) && room_has_ground(&explorer->archive, out->aim.room);
    LIST_FREE(&way.points);
    LIST_FREE(&way.held);
    if (out->origin.room != out->aim.room) out->origin = out->aim;
    return usable;
}

/* The first state on the ground in the room where that took longest. A room that was only flown or
 * fallen through is a part of the gap. */
static pose entry_of_last_room(const struct archive *archive) {
    const elite *elites = archive->elites.items, *last = NULL;
    table entries = {0};
    for (uint32_t i = 0; i < archive->elites.count; i++) {
        if (!elites[i].at.pose.grounded) continue;
        bool added;
        uint32_t *entry = table_put(&entries, hash_add(0, elites[i].at.pose.room), &added);
        if (added || elites[i].depth < elites[*entry].depth) *entry = i;
    }
    for (uint32_t i = 0; i < archive->elites.count; i++) {
        const uint32_t *entry = table_find(&entries, hash_add(0, elites[i].at.pose.room));
        if (entry && *entry == i && (!last || elites[i].depth > last->depth)) last = &elites[i];
    }
    table_free(&entries);
    return (last ? last : elites)->at.pose;
}

/* The last state of a tour in the room and mode of `like`, or NULL. */
static const elite *end_of_tour(const struct archive *archive, uint32_t tour, const pose *like) {
    const elite *end = NULL;
    for (size_t i = 0; i < archive->elites.count; i++) {
        const pose *at = &archive->elites.items[i].at.pose;
        if (at->flag_set == tour && at->room == like->room && at->mode == like->mode &&
            (!end || at->flags > end->at.pose.flags))
            end = &archive->elites.items[i];
    }
    return end;
}

/* A goal may move on with the level (the key, then the door), so it is read in the newest mode. */
static fh_view latest_view(struct explorer *explorer, uint32_t room) {
    table modes = {0};
    const elite *latest = &explorer->archive.elites.items[0];
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const elite *candidate = &explorer->archive.elites.items[i];
        if (candidate->at.pose.room == room &&
            table_add(&modes, hash_add(0, candidate->at.pose.mode)))
            latest = candidate;
    }
    table_free(&modes);
    explorer_restore(explorer, &latest->at);
    fh_view view = *target_observe(explorer->stepper.target);
    /* If `mode` leaves the key out, the goal may have moved on by the end of some tour. */
    for (uint32_t tour = 1; explorer->has_large_state; tour++) {
        const elite *end = end_of_tour(&explorer->archive, tour, &latest->at.pose);
        if (!end || !explorer_restore(explorer, &end->at)) break;
        const fh_view *later = target_observe(explorer->stepper.target);
        if (later->goal.x != view.goal.x || later->goal.y != view.goal.y) return *later;
    }
    return view;
}

bearing bearing_choose(struct explorer *explorer, const replay *old_route) {
    pose entry = entry_of_last_room(&explorer->archive);
    if (entry.room == explorer->stepper.start.pose.room) entry = explorer->stepper.start.pose;
    fh_view view = latest_view(explorer, entry.room);
    bearing chosen = {0};
    if (old_route && bearing_of_route(explorer, old_route, view.player, &chosen)) return chosen;
    pose goal = pose_of_box(&explorer->stepper, view.goal, entry.room);
    bool has_goal = view.goal.x != 0 || view.goal.y != 0 || view.goal.w != 0 || view.goal.h != 0;
    if (has_goal && isfinite(goal.x + goal.height)) return (bearing){GUIDE_GOAL, goal, goal, false};
    return (bearing){GUIDE_DISTANCE, entry, entry, false};
}
