/* What the human bot takes from a route: not its timing, but waypoints.
 *
 * Most waypoints are stretches of ground that the route touches, measured by walking on them. The
 * bot gets from each to a later one in its own way. If it strays, it adds a detour: another route,
 * from where it is. */
#pragma once

#include "search/core/stepper.h"

typedef enum waypoint_kind {
    WAYPOINT_GROUND,
    WAYPOINT_AIR, /* a point to pass: in a long flight, or one that may hide a key */
    WAYPOINT_WIN,
    WAYPOINT_GAP /* where a route that does not win ends */
} waypoint_kind;

typedef struct waypoint {
    waypoint_kind kind;
    double left, right, low, high;
    uint64_t mode;
    uint32_t room;
    bool fatal;           /* a gap at which the route dies */
    uint32_t tick;        /* of the course, when the route gets here */
    uint32_t first, last; /* the waypoints at which its route starts and ends */
    uint32_t farthest;    /* the last one that the bot may go straight on to */
} waypoint;

typedef struct route_tick {
    pose pose; /* before it */
    uint32_t held;
} route_tick;

/* The level's route, followed by each detour. Empty when zeroed. */
typedef struct course {
    LIST(route_tick) ticks;
    LIST(waypoint) waypoints;
} course;

/* How closely the bot is held to a route. */
typedef enum course_detail {
    COURSE_LEDGES, /* it has to reach the same ground */
    COURSE_TURNS,  /* and to pass wherever the route turns round or tops a jump */
    COURSE_WHOLE   /* there is no waypoint but the end */
} course_detail;

/* Adds `route`, which is played from `from`, and returns its first waypoint. */
uint32_t course_add(course *path, struct stepper *stepper, const checkpoint *from,
                    const inputs *route, course_detail detail);

bool waypoint_contains(const waypoint *point, const pose *at);

void course_free(course *path);
