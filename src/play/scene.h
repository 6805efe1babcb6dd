/* The protocol between foothold and its window. They alternate: foothold sends a scene, and the
 * window shows it and answers with the player's input since the last. */
#pragma once

#include "play/bindings.h"
#include "play/picture.h"

#define WINDOW_PROGRAM "foothold-window"

/* The window's end of the channel is its standard input. Its one argument is this, so that two
 * versions never talk. */
#define SCENE_VERSION "scenes-3"

typedef struct point {
    double x, y;
} point;

typedef enum control_action { CONTROL_UP, CONTROL_DOWN, CONTROL_REPEAT } control_action;

typedef struct control_event {
    double time;
    control which;
    control_action action;
} control_event;

/* Lengths are in the window's own units, which on a dense display are more than a pixel. */
typedef struct window_state {
    double now, width, height;
    point mouse;
    bool has_pad, closed;
} window_state;

/* Empty when zeroed. Release `events` with LIST_FREE. */
typedef struct window_input {
    window_state state;
    LIST(control_event) events;
} window_input;

typedef enum play_state {
    PLAY_PLAYING,
    PLAY_WATCHING,
    PLAY_PAUSED,
    PLAY_WAITING, /* a replay has been taken over, and no button pressed yet */
    PLAY_WON,     /* from here on, the run is over */
    PLAY_DEAD,
    PLAY_STOPPED /* the worker has ended */
} play_state;

/* What the overlay shows. */
typedef struct play_status {
    play_state state;
    bool watching, recording, shows_help, on_last_level;
    uint32_t tick, length;
    uint32_t held; /* by the player, or by the replay that is watched */
    double tick_hz;
    bindings bound;
} play_status;

/* Empty when zeroed. Release it with scene_free. */
typedef struct scene {
    char *title;
    char *message; /* may be empty */
    string_list buttons;
    play_status status;
    bool y_up;
    picture game;
} scene;

/* These are false if the other side has gone. */
bool scene_send(int channel, const scene *shown);
bool scene_receive(int channel, scene *out);
bool window_input_send(int channel, const window_input *input);
bool window_input_receive(int channel, window_input *out);

void scene_free(scene *shown);
