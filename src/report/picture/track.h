/* Where the player is along a run, which goes through `tick` or, on a display, through `frame`. */
#pragma once

#include "project/replay.h"
#include "report/picture/frames.h"

typedef struct track {
    stream samples, goal; /* as STREAM_TRACK and STREAM_GOAL */
    uint64_t ticks;       /* that the run lasted */
} track;

/* For a worker: plays `route` from the level's start, where the target must be, on `display` if
 * that has a rate. `frames` may be NULL. Release the result with track_free. */
track track_play(struct target *target, const inputs *route, const replay_display *display,
                 frame_capture *frames);

void track_free(track *self);
