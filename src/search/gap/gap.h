/* Where the way through a level ends, and what the real code was measured to do there. Positions
 * are in the game's own coordinates, and lengths in its own unit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What chose this ledge over the others. */
typedef enum gap_guide { GUIDE_DISTANCE, GUIDE_GOAL, GUIDE_OLD_ROUTE } gap_guide;

/* What stops a player who walks on. */
typedef enum gap_edge {
    EDGE_NONE, /* nothing: the way on is above or below, or there was no ground at all */
    EDGE_DROP,
    EDGE_WALL,
    EDGE_HAZARD
} gap_edge;

typedef struct gap {
    bool named;
    bool on_ground; /* false: no ground was reached, and x, y is the farthest point */
    double x, y;    /* the edge of the last ledge, at the level of the player's feet */
    uint32_t room;
    int direction; /* of x: 1 or -1 */
    gap_edge edge;

    gap_guide guide;
    double aim_x, aim_y; /* unless guided by distance: the goal, or where the old route went next */

    double rise_here;      /* of a standing jump; negative if no button jumps */
    double rise_elsewhere; /* what is usual on the other ledges, if that is clearly more; else 0 */

    /* Not 0: ground that sinks was followed this far down from here, and passed over. */
    double descent, descent_x, descent_y;
    uint32_t descent_room;

    bool behind_door; /* the saved route walked through a wall farther on, after fetching something
                       */

    bool attempted;
    double attempt_past; /* how far the best attempt's leading side gets beyond the edge, before
                            its feet are below the ledge */
    double attempt_rise; /* how far they get above it */
    bool attempt_dies;
    double attempt_x, attempt_y; /* where it ends: the least corner, as in a replay */
    uint32_t attempt_room;
} gap;
