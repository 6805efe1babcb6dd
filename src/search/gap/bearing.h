/* Which way a level goes, from the saved route, or else the goal, or else distance. */
#pragma once

#include "project/replay.h"
#include "search/core/explorer.h"
#include "search/gap/gap.h"

/* What "last" means for this level. */
typedef struct bearing {
    gap_guide guide;
    pose origin; /* the ledge wanted is nearest to this, or for GUIDE_DISTANCE, farthest */
    pose aim;
    bool behind_door; /* as in gap.h */
} bearing;

bearing bearing_choose(struct explorer *explorer, const replay *old_route);
