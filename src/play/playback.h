/* The state of `foothold play`: what each key does, and what is shown. It reads no clock and no
 * device.
 *
 * Playing and watching share one model: a timeline of inputs, and a playhead on it. Playing
 * overwrites the timeline from the playhead on, and watching only moves the playhead. */
#pragma once

#include <foothold/loop.h>
#include <signal.h>

#include "play/saver.h"
#include "play/scene.h"
#include "session/session.h"

typedef struct play_options {
    const struct session *session;
    string_list levels;    /* borrowed: those to move through */
    size_t first_level;    /* an index into them */
    const replay *watched; /* of the first level, bound to the game's buttons; or NULL */
    const char *notice;    /* shown while it is watched; or NULL */
    const char *record;    /* may be NULL */
    const char *out;       /* the folder for the replay of a crash */
    bool save;             /* a win becomes its level's saved route */
    bool own_window;       /* the game is shown in a window of its own (target/window.h) */
    bool in_browser;       /* that window is a page in the user's browser */
} play_options;

typedef struct playback {
    play_options options;
    bindings bound;
    runner runner;
    saver saver;
    size_t level;

    inputs timeline;
    uint32_t length, playhead; /* the timeline's ticks, and the tick that is to be shown */
    uint32_t stride;           /* ticks between the runner's two pictures; 0: do not blend them */
    double speed;              /* 1: the game's own */
    bool watching, paused;
    bool waiting; /* paused until a button is pressed */
    bool unsaved; /* the player has changed the timeline since it was last saved */
    bool shows_help, dragging, quit;
    bool failed; /* a worker has died or been refused its level, at any time */
    char *crash_file;

    /* A game in its own window is compared with the watched replay, as it runs. */
    size_t matched_steps;
    uint32_t matched_ticks;
    bool parted; /* that has been said, and no more is compared */

    window_state window;
    bool down[CONTROL_COUNT];
    uint32_t held;
    fh_loop loop;
    LIST(fh_event) events;
    double ended_at;
} playback;

/* Set by a signal that asks to quit. Ctrl+C reaches the worker too, and that is no failure. */
extern volatile sig_atomic_t playback_interrupted;

/* Starts the first level. Release `*out` with playback_close, whether or not this succeeds. */
bool playback_open(const play_options *options, playback *out, struct error *error);

/* Acts on one frame's input from the window. */
void playback_frame(playback *self, const window_input *input);

/* Ends the run, after runner_show has failed. */
void playback_stop(playback *self);

/* Replaces `out` with what the window should show. */
void playback_show(const playback *self, scene *out);

/* Saves what is still unsaved. The flags stay readable. */
void playback_close(playback *self);
