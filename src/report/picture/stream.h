/* A picture is made of streams of 32-bit words, each a count, a color or a float. They leave the
 * worker as they are and reach the page as base64, since printing so many numbers would take longer
 * than checking the level. report/page/picture.js reads them. */
#pragma once

#include <foothold/game.h>
#include <jansson.h>

#include "base/wire.h"

typedef LIST(uint32_t) stream;

/* What a worker sends of one run. */
typedef enum stream_kind {
    STREAM_TRACK,   /* for each sample: tick, buttons held, and the player's patch */
    STREAM_TWIN,    /* for a run on a display, the track of its inputs through `tick` */
    STREAM_TARGETS, /* for each, a patch, the words that its name takes, and the name */
    STREAM_GOAL,    /* patches, as are the next four */
    STREAM_GROUND,  /* stood on */
    STREAM_AIR,     /* passed through */
    STREAM_DEATHS,
    STREAM_TRAP,   /* all that can be reached from the run's end */
    STREAM_SHAPES, /* see frames.h */
    STREAM_FRAMES,
    STREAM_KINDS
} stream_kind;

/* The track of a run on a display counts in these parts of a tick. */
enum { STREAM_TICK_PARTS = 1024 };

void stream_add_number(stream *out, double value);

/* A patch is five words: the room, and x, y, w and h. */
void stream_add_patch(stream *out, uint32_t room, fh_box box);

/* Up to `most` bytes of `string`, padded with zeros to whole words. */
void stream_add_text(stream *out, const char *string, size_t most);

/* For a worker: sends the words from `first` on. */
void stream_send(stream_kind kind, const stream *words, size_t first);

/* Appends each whole stream of a worker's reply to the one of its kind. Bit `kind` of the result
 * says that it came. */
unsigned streams_receive(const text *reply, stream out[STREAM_KINDS]);

/* A new reference to a string of base64. */
json_t *stream_to_json(const stream *words);
