#include "search/ledge.h"

#include <math.h>

#include "base/heap.h"

enum { SIGHT = 12 /* spots; how far to look for one that was reached */, MOST_CANDIDATES = 200 };

/* What "last" means for this level. */
typedef struct bearing {
    gap_guide guide;
    pose origin; /* the ledge wanted is nearest to this, or for GUIDE_DISTANCE, farthest */
    pose aim;
} bearing;

bool ledge_holds(survey *land, const mark *from) {
    walker *walk = &land->walk;
    survey_return(land, from);
    for (uint32_t left = walker_ticks_in(walk, 0.2); left; left--)
        if (!walker_step(walk, walk->options.masks[0]) || !walk->now.grounded) return false;
    return true;
}

static pose pose_of_box(const walker *walk, fh_box box, uint32_t room) {
    return (pose){.x = box.x + box.w / 2, .height = walker_height_of(walk, &box), .room = room};
}

static const spot *spot_near(const survey *land, const pose *at, int64_t across, int64_t up) {
    address where = atlas_address(&land->walk, at);
    where.column += across;
    where.row += up;
    uint32_t number = atlas_spot_at(&land->map, &where);
    return number == ATLAS_NONE ? NULL : &land->map.spots.items[number];
}

/* In spots, up to SIGHT. */
static int64_t distance_from_reached(const survey *land, const pose *at) {
    int64_t nearest = SIGHT;
    for (int64_t across = -SIGHT; across <= SIGHT; across++)
        for (int64_t up = -SIGHT; up <= SIGHT; up++)
            if (llabs(across) + llabs(up) < nearest && spot_near(land, at, across, up))
                nearest = llabs(across) + llabs(up);
    return nearest;
}

/* Between two visits to ground that is still reached, the old route may cross sky that is not. The
 * gap is where it strays farthest, since a lower jump that still lands strays only a little. */
static bool bearing_of_route(const survey *land, const replay *old, fh_box player, bearing *out) {
    pose last_ground = land->walk.start.pose, first_astray = {0};
    int64_t farthest = 0;
    bool astray = false;
    for (size_t i = 0; i < old->steps.count && farthest < SIGHT; i++) {
        const replay_step *step = &old->steps.items[i];
        if (!step->placed) continue;
        pose at =
            pose_of_box(&land->walk, (fh_box){step->x, step->y, player.w, player.h}, step->room);
        const spot *square = spot_near(land, &at, 0, 0);
        if (square && square->ground) last_ground = at, astray = false;
        if (square) continue;
        int64_t distance = distance_from_reached(land, &at);
        if (!astray || (distance > 1 && distance_from_reached(land, &first_astray) <= 1))
            first_astray = at;
        astray = true;
        if (distance <= farthest) continue;
        farthest = distance;
        *out = (bearing){GUIDE_OLD_ROUTE, last_ground, first_astray};
    }
    return farthest > 0;
}

/* The first state in the room that took longest to get to. */
static const cell *entry_of_last_room(const atlas *map) {
    table entries = {0};
    for (uint32_t i = 0; i < map->cells.count; i++) {
        bool added;
        uint32_t *entry =
            table_put(&entries, hash_add(0, map->cells.items[i].at.pose.room), &added);
        if (added || snapshot_depth(map->cells.items[i].at.state) <
                         snapshot_depth(map->cells.items[*entry].at.state))
            *entry = i;
    }
    const cell *last = &map->cells.items[0];
    for (uint32_t i = 0; i < map->cells.count; i++) {
        const cell *candidate = &map->cells.items[i];
        if (*table_find(&entries, hash_add(0, candidate->at.pose.room)) == i &&
            (candidate->at.pose.room == last->at.pose.room ||
             snapshot_depth(candidate->at.state) > snapshot_depth(last->at.state)))
            last = candidate;
    }
    table_free(&entries);
    return last;
}

/* A goal may move on as the level does (the key, then the door), so it is read in the newest mode.
 */
static fh_view latest_view(survey *land, uint32_t room) {
    table modes = {0};
    const cell *latest = &land->map.cells.items[0];
    for (size_t i = 0; i < land->map.cells.count; i++) {
        const cell *candidate = &land->map.cells.items[i];
        if (candidate->at.pose.room == room &&
            table_add(&modes, hash_add(0, candidate->at.pose.mode)))
            latest = candidate;
    }
    table_free(&modes);
    survey_return(land, &latest->at);
    return *host_observe(land->walk.host);
}

static bearing choose_bearing(survey *land, const replay *old_route) {
    pose entry = entry_of_last_room(&land->map)->at.pose;
    if (entry.room == land->walk.start.pose.room) entry = land->walk.start.pose;
    fh_view view = latest_view(land, entry.room);
    bearing chosen = {GUIDE_DISTANCE, entry, entry};
    if (old_route && bearing_of_route(land, old_route, view.player, &chosen)) return chosen;
    pose goal = pose_of_box(&land->walk, view.goal, entry.room);
    bool has_goal = view.goal.x != 0 || view.goal.y != 0 || view.goal.w != 0 || view.goal.h != 0;
    if (has_goal && isfinite(goal.x + goal.height)) chosen = (bearing){GUIDE_GOAL, goal, goal};
    return chosen;
}

/* The best cell whose ground holds, else the best on ground, else the best of all. */
static const mark *choose_stand(survey *land, const bearing *toward) {
    heap ranked = {0};
    for (uint32_t i = 0; i < land->map.cells.count; i++) {
        const pose *at = &land->map.cells.items[i].at.pose;
        double apart = hypot(at->x - toward->origin.x, at->height - toward->origin.height);
        uint64_t rank = (uint64_t)fmin(apart / land->walk.unit_x * 256, 0xFFFFFFFF);
        if (toward->guide == GUIDE_DISTANCE) rank = 0xFFFFFFFF - rank;
        rank |= (uint64_t)(at->room != toward->origin.room) << 33 | (uint64_t)!at->grounded << 34;
        heap_push(&ranked, rank, i);
    }
    uint32_t best = ranked.items[0].value;
    for (int tried = 0; tried < MOST_CANDIDATES && ranked.count; tried++) {
        uint32_t number = heap_pop(&ranked).value;
        const mark *candidate = &land->map.cells.items[number].at;
        if (!candidate->pose.grounded || !ledge_holds(land, candidate)) continue;
        best = number;
        break;
    }
    LIST_FREE(&ranked);
    return &land->map.cells.items[best].at;
}

/* Walks toward the gap with `held`. The brink becomes the last state on the ground. */
static gap_edge walk_to_edge(survey *land, uint32_t held, double stop_x, int direction,
                             mark *brink) {
    walker *walk = &land->walk;
    survey_return(land, brink);
    uint32_t patience = walker_ticks_in(walk, 0.5);
    for (uint32_t stalled = 0, left = walk->longest_wait; stalled < patience && left;
         stalled++, left--) {
        if ((brink->pose.x - stop_x) * direction >= 0) return EDGE_NONE;
        if (!walker_step(walk, held)) return walk->halt ? EDGE_NONE : EDGE_HAZARD;
        if (!walk->now.grounded || walk->now.room != brink->pose.room) return EDGE_DROP;
        if ((walk->now.x - brink->pose.x) * direction <= 0) continue;
        walker_release(walk, brink);
        *brink = walker_mark(walk);
        stalled = 0;
    }
    return EDGE_WALL;
}

static void find_brink(survey *land, const bearing *toward, ledge *out, gap *named) {
    walker *walk = &land->walk;
    double stop_x =
        toward->guide == GUIDE_GOAL ? toward->aim.x : named->direction * (double)INFINITY;
    out->brink = mark_share(&out->stand);
    for (size_t i = 0; named->on_ground && i < walk->options.mask_count; i++) {
        uint32_t held = walk->options.masks[i];
        if (i && __builtin_popcount(held) > 1) continue;
        mark brink = mark_share(&out->stand);
        gap_edge edge = walk_to_edge(land, held, stop_x, named->direction, &brink);
        if (i == 0 || (brink.pose.x - out->brink.pose.x) * named->direction > 0) {
            walker_release(walk, &out->brink);
            out->brink = mark_share(&brink);
            out->walk_input = held;
            named->edge = edge;
        }
        walker_release(walk, &brink);
    }
}

/* One walk stops up to a step short of the edge. The search has usually stood nearer. */
static double farthest_foothold(const survey *land, const pose *brink, int direction) {
    double x = brink->x, reach = 1.5 * fmax(fabsf(brink->dx), land->walk.speed_x);
    address at = atlas_address(&land->walk, brink);
    for (size_t i = 0; i < land->map.places.count; i++) {
        const place *other = &land->map.places.items[i];
        if (!other->ground || other->address.row != at.row || other->address.room != at.room)
            continue;
        double edge = direction > 0 ? other->right : other->left;
        if ((edge - x) * direction > 0 && fabs(edge - brink->x) <= reach) x = edge;
    }
    return x;
}

void ledge_find_last(survey *land, const replay *old_route, ledge *out, gap *named) {
    walker *walk = &land->walk;
    bearing toward = choose_bearing(land, old_route);
    *out = (ledge){.stand = mark_share(choose_stand(land, &toward)),
                   .aim_x = toward.aim.x,
                   .aim_height = toward.aim.height};
    bool aim_is_right = toward.aim.x > out->stand.pose.x;
    *named = (gap){.named = true,
                   .on_ground = out->stand.pose.grounded,
                   .direction = aim_is_right == (toward.guide != GUIDE_DISTANCE) ? 1 : -1,
                   .guide = toward.guide,
                   .aim_x = toward.aim.x,
                   .aim_y = walker_y_of(walk, toward.aim.height)};
    find_brink(land, &toward, out, named);
    survey_return(land, &out->brink);
    double width = host_observe(walk->host)->player.w;
    out->width = isfinite(width) ? width : 0;
    /* A box hangs on a ledge by its trailing side, and meets a wall with its leading one. */
    const pose *brink = &out->brink.pose;
    double side = named->edge == EDGE_DROP ? -0.5 : named->edge == EDGE_NONE ? 0 : 0.5;
    named->x =
        named->edge == EDGE_NONE ? brink->x : farthest_foothold(land, brink, named->direction);
    named->x += side * out->width * named->direction;
    named->y = walker_y_of(walk, brink->height);
    named->room = brink->room;
}
