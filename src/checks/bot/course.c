#include "checks/bot/course.h"

#include <math.h>

#include "checks/bot/tuning.h"

bool waypoint_contains(const waypoint *point, const pose *at) {
    return at->x >= point->left && at->x <= point->right && at->height >= point->low &&
           at->height <= point->high && at->room == point->room &&
           (point->kind == WAYPOINT_GAP || at->mode == point->mode) &&
           (point->kind != WAYPOINT_GROUND || at->grounded);
}

static waypoint waypoint_around(const struct stepper *stepper, waypoint_kind kind,
                                const course *path, uint32_t tick, double radius) {
    const pose *at = &path->ticks.items[tick].pose;
    return (waypoint){.kind = kind,
                      .left = at->x - radius * stepper->unit_x,
                      .right = at->x + radius * stepper->unit_x,
                      .low = at->height - radius * stepper->unit_y,
                      .high = at->height + radius * stepper->unit_y,
                      .mode = at->mode,
                      .room = at->room,
                      .tick = tick};
}

/* Widens `ledge` to all the ground that holding one button, or none, walks over. False if the
 * player cannot stay on the ground here. The stepper ends where it began. */
static bool measure_ledge(struct stepper *stepper, waypoint *ledge) {
    uint32_t landing = stepper_ticks_in(stepper, landing_seconds);
    uint32_t longest = stepper_ticks_in(stepper, ledge_probe_seconds);
    const pose *at = &stepper->now;
    checkpoint here = stepper_save(stepper);
    bool stands = false;
    for (uint32_t bit = 0; bit <= 32; bit++) {
        uint32_t held = bit ? 1u << (bit - 1) : 0, ticks = 0;
        if (!stepper_allows(stepper, held)) continue;
        while (ticks < longest && stepper_step(stepper, held) && at->grounded &&
               at->room == ledge->room) {
            ledge->left = fmin(ledge->left, at->x - ground_radius * stepper->unit_x);
            ledge->right = fmax(ledge->right, at->x + ground_radius * stepper->unit_x);
            ledge->low = fmin(ledge->low, at->height - ground_radius * stepper->unit_y);
            ledge->high = fmax(ledge->high, at->height + ground_radius * stepper->unit_y);
            /* What a landing refills may take a tick to show in the mode. */
            if (++ticks == landing && !stands) ledge->mode = at->mode;
        }
        stands |= ticks >= landing;
        stepper_restore(stepper, &here);
    }
    stepper_release(stepper, &here);
    return stands;
}

static bool needs_flight_waypoint(const course *path, const struct stepper *stepper, uint32_t now) {
    uint32_t since = now - LIST_LAST(&path->waypoints).tick, to = now, from = now;
    if (since < stepper_ticks_in(stepper, flight_waypoint_seconds)) return false;
    uint32_t wanted = stepper_ticks_in(stepper, long_flight_seconds);
    const route_tick *all = path->ticks.items;
    while (from && now - from < wanted && !all[from].pose.grounded) from--;
    while (to + 1 < path->ticks.count && to - from < wanted && !all[to].pose.grounded) to++;
    return to - from >= wanted;
}

/* Plays the last route from its first tick, `now`, and adds the waypoints between its ends. */
static void add_waypoints(course *path, struct stepper *stepper, uint32_t now,
                          course_detail detail) {
    uint32_t landing = stepper_ticks_in(stepper, landing_seconds);
    float heading = 0; /* the way in which x last moved */
    for (; now + 1 < path->ticks.count && !stepper->halt; now++) {
        const pose *at = &path->ticks.items[now].pose, *next = &path->ticks.items[now + 1].pose;
        const waypoint *last = &LIST_LAST(&path->waypoints);
        if (at->dx != 0) heading = at->dx;
        bool turns = heading * next->dx < 0, tops = !at->grounded && at->dy > 0 && next->dy <= 0;
        bool just_landed = last->kind == WAYPOINT_GROUND && now - last->tick < landing;
        if (detail == COURSE_TURNS && (turns || tops)) {
            waypoint point = waypoint_around(stepper, WAYPOINT_AIR, path, now,
                                             turns ? turn_radius : apex_radius);
            /* A turn may only just touch something, so the bot has to go at least as far. */
            if (turns && heading > 0) point.left = at->x;
            if (turns && heading < 0) point.right = at->x;
            LIST_PUSH(&path->waypoints, point);
        } else if (!at->grounded && needs_flight_waypoint(path, stepper, now)) {
            LIST_PUSH(&path->waypoints,
                      waypoint_around(stepper, WAYPOINT_AIR, path, now, flight_radius));
        } else if (at->grounded && !just_landed && !waypoint_contains(last, at)) {
            waypoint ledge = waypoint_around(stepper, WAYPOINT_GROUND, path, now, ground_radius);
            if (measure_ledge(stepper, &ledge)) LIST_PUSH(&path->waypoints, ledge);
        }
        stepper_step(stepper, path->ticks.items[now].held);
    }
}

/* A route that comes back to where it was must have gone for something, so that is not skipped. */
static bool is_return(const course *path, uint32_t first, uint32_t index) {
    const pose *at = &path->ticks.items[path->waypoints.items[index].tick].pose;
    for (uint32_t i = first; i < index; i++)
        if (waypoint_contains(&path->waypoints.items[i], at)) return true;
    return false;
}

uint32_t course_add(course *path, struct stepper *stepper, const checkpoint *from,
                    const inputs *route, course_detail detail) {
    uint32_t first = (uint32_t)path->waypoints.count, begins = (uint32_t)path->ticks.count;
    stepper_restore(stepper, from);
    fh_status status = FH_PLAYING;
    for (input_cursor at = inputs_begin(route); status == FH_PLAYING && inputs_next(&at);) {
        LIST_PUSH(&path->ticks, (route_tick){stepper->now, at.held});
        if (!stepper_step(stepper, at.held) && stepper->halt) break;
        status = stepper->view->status;
    }
    LIST_PUSH(&path->ticks, (route_tick){stepper->now, route->count ? LIST_LAST(route).held : 0});
    uint32_t ends = (uint32_t)path->ticks.count - 1;

    stepper_restore(stepper, from);
    waypoint start = waypoint_around(stepper, WAYPOINT_GROUND, path, begins, ground_radius);
    if (stepper->now.grounded) measure_ledge(stepper, &start);
    LIST_PUSH(&path->waypoints, start);
    if (detail != COURSE_WHOLE) add_waypoints(path, stepper, begins, detail);

    /* A game may remove a dead player, so a death is placed on the tick before it. */
    waypoint end = waypoint_around(stepper, status == FH_WON ? WAYPOINT_WIN : WAYPOINT_GAP, path,
                                   ends - (status == FH_DEAD), end_radius);
    end.fatal = status == FH_DEAD;
    end.tick = ends;
    LIST_PUSH(&path->waypoints, end);

    waypoint *all = path->waypoints.items;
    uint32_t last = (uint32_t)path->waypoints.count - 1;
    for (uint32_t i = first; i <= last; i++) {
        uint32_t to = i < last ? i + 1 : last;
        while (to < last && to - i <= MOST_SKIPPED_WAYPOINTS && all[to + 1].kind != WAYPOINT_GAP &&
               !(detail == COURSE_TURNS && all[to].kind == WAYPOINT_AIR) &&
               !is_return(path, first, to + 1))
            to++;
        all[i].first = first;
        all[i].last = last;
        all[i].farthest = to;
    }
    return first;
}

void course_free(course *path) {
    LIST_FREE(&path->ticks);
    LIST_FREE(&path->waypoints);
}
