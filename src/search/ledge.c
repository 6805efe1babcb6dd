#include "search/ledge.h"

#include <math.h>

#include "base/heap.h"

enum {
    SIGHT = 12,      /* spots; how far to look for one that was reached */
    EDGE_BEYOND = 6, /* player sizes; how far before an edge a jump may be at its highest */
    MOST_CANDIDATES = 200,
    WALK_SAMPLES = 8
};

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

stands ledge_samples(const atlas *map, size_t most) {
    stands all = {0}, chosen = {0};
    table spots = {0};
    for (size_t i = 0; i < map->cells.count; i++) {
        const cell *candidate = &map->cells.items[i];
        if (candidate->at.pose.grounded &&
            table_add(&spots, hash_add(0, map->places.items[candidate->place].spot)))
            LIST_PUSH(&all, candidate->at);
    }
    size_t count = all.count < most ? all.count : most;
    for (size_t i = 0; i < count; i++) LIST_PUSH(&chosen, all.items[i * all.count / count]);
    table_free(&spots);
    LIST_FREE(&all);
    return chosen;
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

static bool is_reached_ground(const survey *land, const pose *at) {
    const spot *square = spot_near(land, at, 0, 0);
    return square && square->ground;
}

static bool room_has_ground(const atlas *map, uint32_t room) {
    for (size_t i = 0; i < map->places.count; i++)
        if (map->places.items[i].ground && map->places.items[i].address.room == room) return true;
    return false;
}

typedef LIST(pose) path;

static path path_of(const walker *walk, const replay *old, fh_box player) {
    path points = {0};
    LIST_PUSH(&points, walk->start.pose);
    for (size_t i = 0; i < old->steps.count; i++) {
        const replay_step *step = &old->steps.items[i];
        fh_box box = {step->x, step->y, player.w, player.h};
        if (step->placed) LIST_PUSH(&points, pose_of_box(walk, box, step->room));
    }
    return points;
}

/* A route's points are up to seconds apart, so its last ground is often between two of them. */
static void pass_over_ground(const survey *land, const pose *from, const pose *to, pose *ground) {
    if (from->room != to->room) return;
    double dx = to->x - from->x, dy = to->height - from->height;
    int parts = (int)fmin(2 * walker_apart(&land->walk, dx, dy), 1000);
    for (int i = 1; i < parts; i++) {
        pose at = {.x = from->x + dx * i / parts,
                   .height = from->height + dy * i / parts,
                   .room = from->room};
        if (is_reached_ground(land, &at)) *ground = at;
    }
}

static bool turns_back(const path *points, size_t i) {
    const pose *at = &points->items[i], *before = at, *after = at;
    while (before > points->items && before->x == at->x) before--;
    while (after < &LIST_LAST(points) && after->x == at->x) after++;
    return before->room == at->room && after->room == at->room &&
           (at->x - before->x) * (after->x - at->x) < 0;
}

/* The route may have flown over ledges that are still reached on its way to `far`, no higher than
 * `top`. The last of those is the one to name. A floor beneath them is not on the way. */
static void skip_flown_ground(const survey *land, const pose *far, double top, bearing *toward) {
    const pose from = toward->origin;
    if (far->room != from.room) return;
    double direction = far->x < from.x ? -1 : 1, slack = land->walk.unit_y / 2;
    for (size_t i = 0; i < land->map.cells.count; i++) {
        const pose *at = &land->map.cells.items[i].at.pose;
        if (at->grounded && at->room == from.room && at->height > from.height - 2 * slack &&
            at->height < top + slack && (at->x - toward->origin.x) * direction > 0 &&
            (far->x - at->x) * direction > 0)
            toward->origin = *at;
    }
    if ((toward->aim.x - toward->origin.x) * direction <= 0) toward->aim = *far;
}

/* Between two visits to ground that is still reached, the old route may cross sky that is not. The
 * gap is where it strays farthest, since a lower jump that still lands strays only a little. But
 * where it turns back it fetched something, and the locked door farther on is only a symptom. */
static bool bearing_of_path(const survey *land, const path *points, bearing *out) {
    pose ground = points->items[0], first_astray = {0}, far = {0};
    double top = 0, top_before_far = 0;
    int64_t farthest = 0;
    bool astray = false;
    for (size_t i = 1; i < points->count && farthest < SIGHT; i++) {
        const pose *at = &points->items[i];
        if (!astray) pass_over_ground(land, at - 1, at, &ground);
        if (is_reached_ground(land, at)) ground = *at, astray = false;
        top = fmax(astray ? top : fmax(ground.height, at[-1].height), at->height);
        int64_t distance = distance_from_reached(land, at);
        if (!distance) continue;
        if (!astray || (distance > 1 && distance_from_reached(land, &first_astray) <= 1))
            first_astray = *at;
        astray = true;
        if (distance > 2 && turns_back(points, i)) distance = SIGHT;
        if (distance <= farthest) continue;
        farthest = distance, far = *at, top_before_far = top;
        *out = (bearing){GUIDE_OLD_ROUTE, ground, first_astray};
    }
    if (farthest) skip_flown_ground(land, &far, top_before_far, out);
    return farthest > 0;
}

/* False if all of the route is still reached, or it is first lost in a room without reached ground,
 * whose coordinates say nothing about this side of the gap. */
static bool bearing_of_route(const survey *land, const replay *old, fh_box player, bearing *out) {
    path points = path_of(&land->walk, old, player);
    bearing found = {0};
    bool usable =
        bearing_of_path(land, &points, &found) && room_has_ground(&land->map, found.aim.room);
    LIST_FREE(&points);
    if (!usable) return false;
    if (found.origin.room != found.aim.room) found.origin = found.aim;
    *out = found;
    return true;
}

/* The first state on the ground in the room where that took longest. A room that was only flown or
 * fallen through is a part of the gap. */
static const cell *entry_of_last_room(const atlas *map) {
    table entries = {0};
    for (uint32_t i = 0; i < map->cells.count; i++) {
        const mark *at = &map->cells.items[i].at;
        if (!at->pose.grounded) continue;
        bool added;
        uint32_t *entry = table_put(&entries, hash_add(0, at->pose.room), &added);
        if (added || snapshot_depth(at->state) < snapshot_depth(map->cells.items[*entry].at.state))
            *entry = i;
    }
    const cell *last = NULL;
    for (uint32_t i = 0; i < map->cells.count; i++) {
        const cell *candidate = &map->cells.items[i];
        const uint32_t *entry = table_find(&entries, hash_add(0, candidate->at.pose.room));
        if (entry && *entry == i &&
            (!last || snapshot_depth(candidate->at.state) > snapshot_depth(last->at.state)))
            last = candidate;
    }
    table_free(&entries);
    return last ? last : &map->cells.items[0];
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
    uint32_t best = ranked.count ? ranked.items[0].value : 0;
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

/* How far `held` moves the player along the ground in half a second. */
static double stride_from(survey *land, const mark *from, uint32_t held) {
    walker *walk = &land->walk;
    survey_return(land, from);
    double x = from->pose.x;
    for (uint32_t left = walker_ticks_in(walk, 0.5); left; left--) {
        if (!walker_step(walk, held) || !walk->now.grounded || walk->now.room != from->pose.room)
            break;
        x = walk->now.x;
    }
    return x - from->pose.x;
}

/* The input that walks in `direction`, judged all over the level, since at the very edge none gets
 * anywhere. False if there is no such input. */
static bool choose_walk(survey *land, int direction, uint32_t *chosen) {
    const walk_options *options = &land->walk.options;
    stands samples = ledge_samples(&land->map, WALK_SAMPLES);
    double best = 0;
    *chosen = options->masks[0];
    for (size_t i = 0; i < options->mask_count; i++) {
        int buttons = __builtin_popcount(options->masks[i]);
        double total = 0;
        for (size_t j = 0; buttons <= 2 && j < samples.count; j++)
            total += direction * stride_from(land, &samples.items[j], options->masks[i]);
        if (buttons == 2) total /= 2;
        if (total > best) best = total, *chosen = options->masks[i];
    }
    LIST_FREE(&samples);
    return best > 0;
}

/* Walks toward `stop_x`, over slopes and small steps. The brink becomes the last state on the
 * ground. */
static gap_edge walk_to_edge(survey *land, uint32_t held, double stop_x, int direction,
                             mark *brink) {
    walker *walk = &land->walk;
    survey_return(land, brink);
    uint32_t patience = walker_ticks_in(walk, 0.5), longest = walker_ticks_in(walk, 60);
    for (uint32_t stalled = 0; stalled < patience; stalled++) {
        if ((brink->pose.x - stop_x) * direction >= 0 || !longest--) return EDGE_NONE;
        bool was_grounded = walk->now.grounded, alive = walker_step(walk, held);
        if (walk->halt) return EDGE_NONE;
        if (!alive) return was_grounded ? EDGE_HAZARD : EDGE_DROP;
        if (walk->now.room != brink->pose.room) return was_grounded ? EDGE_NONE : EDGE_DROP;
        if (!walk->now.grounded && brink->pose.height - walk->now.height > walk->unit_y / 2)
            return EDGE_DROP;
        if (!walk->now.grounded || (walk->now.x - brink->pose.x) * direction <= 0) continue;
        if (brink->pose.height - walk->now.height > walk->unit_y / 2) return EDGE_DROP;
        walker_release(walk, brink);
        *brink = walker_mark(walk);
        stalled = 0;
    }
    return walk->now.grounded ? EDGE_WALL : EDGE_DROP;
}

static void find_brink(survey *land, const bearing *toward, ledge *out, gap *named) {
    int direction = named->direction;
    out->brink = mark_share(&out->stand);
    if (!named->on_ground || !choose_walk(land, direction, &out->walk_input)) return;
    double stop_x = toward->guide == GUIDE_DISTANCE ? direction * (double)INFINITY : toward->aim.x;
    named->edge = walk_to_edge(land, out->walk_input, stop_x, direction, &out->brink);
    if (named->edge != EDGE_NONE || toward->guide != GUIDE_OLD_ROUTE) return;

    /* The route was lost above the ledge. It was bound either upward, or over an edge nearby. */
    mark farther = mark_share(&out->brink);
    stop_x += direction * EDGE_BEYOND * land->walk.unit_x;
    named->edge = walk_to_edge(land, out->walk_input, stop_x, direction, &farther);
    walker_release(&land->walk, named->edge == EDGE_NONE ? &farther : &out->brink);
    if (named->edge != EDGE_NONE) out->brink = farther;
}

static int direction_of(const bearing *toward, const pose *stand) {
    if (toward->guide == GUIDE_DISTANCE) return stand->x < toward->origin.x ? -1 : 1;
    return toward->aim.x < (toward->aim.x == toward->origin.x ? stand->x : toward->origin.x) ? -1
                                                                                             : 1;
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
    *named = (gap){.named = true,
                   .on_ground = out->stand.pose.grounded,
                   .direction = direction_of(&toward, &out->stand.pose),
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
