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

typedef struct frame_capture frame_capture;

/* For a worker: takes the first frame of a run of about `ticks`, from the present state. */
frame_capture *frames_begin(struct target *target, uint64_t ticks, frame_plan plan);

/* Takes a frame if one is due, now that a tick has given `view`. False once there is no room. */
bool frames_after_tick(frame_capture *self, const fh_view *view);

/* Sends the new shapes and the frames, and frees `self`. */
void frames_end(frame_capture *self);
