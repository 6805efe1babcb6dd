/* What the game's `draw` shows along a run. Most shapes are the same from frame to frame, so a
 * level keeps each one once, and a frame lists them by number.
 *
 * A shape is its kind plus 256 times its length in words, its color, its numbers, and any text.
 * A frame is its tick, the player's patch, a count of ranges, and each range's first and length. */
#pragma once

#include "report/picture/stream.h"
#include "target/target.h"

/* Past this, a level gains no shapes and a run no frames. */
enum { FRAMES_MOST_WORDS = 200 * 1000 };

typedef struct frame_plan {
    const stream *shapes; /* those that the level has already */
    uint32_t frames;      /* about the most to take for motion */
    uint32_t most_frames; /* with those taken because the player has gone somewhere new */
} frame_plan;

/* For a worker: plays `route` from the present state, and sends the new shapes and the frames. */
void frames_capture(struct target *target, const inputs *route, frame_plan plan);
