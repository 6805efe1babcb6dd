/* One sitting at the window: what each key does, and what is shown. It reads no clock and no
 * device.
 *
 * Playing and watching are one thing: a tape of inputs, and a place on it. Playing writes the tape
 * from that place on, and watching only moves along it. */
#ifndef PLAY_PLAYBACK_H
#define PLAY_PLAYBACK_H

#include <foothold/loop.h>

#include "play/bindings.h"
#include "play/takes.h"

typedef struct play_options {
    const struct session *session;
    string_list levels;    /* borrowed: those to move through */
    size_t first_level;    /* an index into them */
    const replay *watched; /* of the first level, bound to the game's buttons; or NULL */
    const char *notice;    /* something to know about it; or NULL */
    const char *record;    /* may be NULL */
    const char *out;       /* the folder for the replay of a crash */
} play_options;

typedef struct playback {
    play_options options;
    bindings bound;
    runner runner;
    takes takes;
    size_t level;

    inputs tape;
    uint32_t length, goal; /* the tape's ticks, and the tick that is to be shown */
    bool watching, paused;
    bool waiting; /* paused until a button is pressed */
    bool written; /* the player has changed the tape since it was last recorded */
    bool helping, dragging, quit;
    bool crashed; /* at any time */
    char *crash_file;

    window_state window;
    bool down[CONTROL_COUNT];
    uint32_t held;
    fh_loop loop;
    LIST(fh_event) events;
    double ended_at;

    picture origins; /* of the shapes in the runner's picture */
    uint32_t stride; /* the ticks between the two */
} playback;

/* Starts the first level. Release `*out` with playback_close, whether or not this succeeds. */
bool playback_open(const play_options *options, playback *out, struct error *error);

/* Acts on one frame's news from the window. */
void playback_frame(playback *self, const window_news *news);

/* Replaces `out` with what the window should show. */
void playback_show(const playback *self, scene *out);

/* Whether the run has ended at the tick that is shown. */
bool playback_is_over(const playback *self);

/* Records what is still unrecorded. The flags stay readable. */
void playback_close(playback *self);

#endif
