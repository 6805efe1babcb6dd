#include "search/gap/bearing.h"

#include <math.h>

enum {
    SIGHT = 12,       /* tiles; how far to look for one that was reached */
    NEAR_MISS = 1,    /* tiles from one, within which the old route has hardly strayed */
    FETCHING = 2,     /* and beyond which its turning back means that it fetched something */
    DETOUR = 4,       /* player widths that it must go out and back for that */
    MOST_PARTS = 1000 /* that one step of the old route is looked at in */
};

static const double level_within = 0.02; /* player heights */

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
    bearing toward;
} stray;

/* Whether the route left the reached ground without rising, and went on at that level. */
static bool walks_through(const struct explorer *explorer, const stray *last) {
    const pose *ground = &last->toward.origin;
    return last->far.room == ground->room && are_level(explorer, ground, &last->toward.aim) &&
           last->toward.aim.height >= last->top_at_aim - explorer->stepper.unit_y / 2;
}

/* Finds where the old route strays farthest from the tiles that the search reached, and the last
 * reached ground before that. A jump that is now lower, but still lands, strays only a little.
 *
 * A key or a switch is the gap, and not the locked door farther on. The route fetched one if it
 * turned back while astray; or if it later walked through what is now a wall, and then most likely
 * on a ledge that is now out of reach, or else on its highest jump that has changed. */
static bool bearing_of_path(const struct explorer *explorer, const path *points,
                            size_t first_changed, bearing *out) {
    pose ground = points->items[0], first_astray = {0};
    stray worst = {0}, returned = {0}; /* the second ended on reached ground */
    stray highest = {0};               /* of the jumps that no longer go as they did */
    double top = 0, top_at_first = 0, highest_rise = explorer->stepper.unit_y;
    bool astray = false, on_ledge = false;
    for (size_t i = 1; i < points->count && worst.distance < SIGHT; i++) {
        const pose *at = &points->items[i];
        if (!astray) pass_over_ground(explorer, at - 1, at, &ground);
        if (is_reached_ground(explorer, at)) {
            ground = *at;
            astray = false;
            returned = worst;
        }
        top = fmax(astray ? top : fmax(ground.height, at[-1].height), at->height);
        if (i >= first_changed && at->room == ground.room && worst.distance <= NEAR_MISS &&
            at->height - ground.height > highest_rise) {
            highest_rise = at->height - ground.height;
            highest = (stray){1, *at, top, top, {GUIDE_OLD_ROUTE, ground, *at, false}};
        }
        int64_t distance = distance_from_reached(explorer, at);
        bool lost_ledge = distance <= NEAR_MISS && is_lost_ledge(explorer, points, i);
        if (lost_ledge) distance = NEAR_MISS + 1;
        if (!distance) continue;
        if (!astray || (distance > NEAR_MISS && !on_ledge &&
                        distance_from_reached(explorer, &first_astray) <= NEAR_MISS)) {
            first_astray = *at;
            top_at_first = top;
            on_ledge = lost_ledge;
        }
        astray = true;
        if (distance > FETCHING && turns_back(explorer, points, i)) distance = SIGHT;
        if (distance > worst.distance)
            worst = (stray){
                distance, *at, top, top_at_first, {GUIDE_OLD_ROUTE, ground, first_astray, false}};
    }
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
    path points = {0};
    LIST_PUSH(&points, stepper->start.pose);
    size_t first_changed = SIZE_MAX; /* the first point that the old inputs no longer lead to */
    stepper_restore(stepper, &stepper->start);
    for (size_t i = 0; i < old->steps.count; i++) {
        const replay_step *step = &old->steps.items[i];
        fh_box box = {step->x, step->y, player.w, player.h};
        bool follows = first_changed == SIZE_MAX && stepper_hold(stepper, step->held, step->ticks);
        if (!step->placed) continue;
        pose point = pose_of_box(stepper, box, step->room);
        if (first_changed == SIZE_MAX &&
            (!follows || stepper_apart(stepper, point.x - stepper->now.x,
                                       point.height - stepper->now.height) > level_within))
            first_changed = points.count;
        LIST_PUSH(&points, point);
    }
    bool usable = bearing_of_path(explorer, &points, first_changed, out) &&
                  room_has_ground(&explorer->archive, out->aim.room);
    LIST_FREE(&points);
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
    return *target_observe(explorer->stepper.target);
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
