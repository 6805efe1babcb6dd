/* What the human bot takes from a route: not its timing, but the places where it stands.
 *
 * A station is a stretch of ground that the route touches, measured by walking on it. The bot gets
 * from each to a later one in its own way. A bot that strays adds another route, from where it is.
 */
#ifndef CHECKS_BOT_COURSE_H
#define CHECKS_BOT_COURSE_H

#include "search/core/stepper.h"

typedef enum station_kind {
    STATION_GROUND,
    STATION_AIR, /* a point to pass: in a long flight, or one that may hide a key */
    STATION_WIN,
    STATION_GAP /* where a route that does not win ends */
} station_kind;

typedef struct station {
    station_kind kind;
    double left, right, low, high;
    uint64_t mode;
    uint32_t room;
    bool fatal;        /* a gap at which the route dies */
    uint32_t moment;   /* when the route gets here */
    uint32_t first;    /* the station at which its route starts */
    uint32_t last;     /* and ends */
    uint32_t farthest; /* the last one that the bot may go straight on to */
} station;

/* A tick of a route: the pose before it, and what is held in it. */
typedef struct moment {
    pose pose;
    uint32_t held;
} moment;

typedef struct course {
    LIST(moment) moments;
    LIST(station) stations;
} course;

/* How closely the bot is held to a route. */
typedef enum course_grain {
    COURSE_LEDGES, /* it has to reach the same ground */
    COURSE_TURNS,  /* and to pass wherever the route turns round or tops a jump */
    COURSE_WHOLE   /* there is no station but the end */
} course_grain;

/* Adds `route`, which is played from `from`, and returns its first station. */
uint32_t course_add(course *way, struct stepper *stepper, const checkpoint *from,
                    const inputs *route, course_grain grain);

bool station_holds(const station *place, const pose *at);

/* How long the player must stay on the ground to have landed. */
uint32_t course_landing_ticks(const struct stepper *stepper);

void course_free(course *way);

#endif
