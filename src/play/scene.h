/* What foothold and its window say to each other. They take turns: foothold sends a scene, and the
 * window shows it and answers with what the player has done since the last. */
#ifndef PLAY_SCENE_H
#define PLAY_SCENE_H

#include "play/picture.h"

#define WINDOW_PROGRAM "foothold-window"

/* The window's end of the channel is its standard input. Its one argument is this, so that two
 * versions never talk. */
#define SCENE_VERSION "scenes-1"

/* The window's height that the bar takes, under the game. */
enum { SCENE_BAR = 64 };

/* A key that types a character is that character, in lower case. Others follow. */
typedef enum control {
    CONTROL_NONE,
    KEY_TAB = '\t',
    KEY_ENTER = '\r',
    KEY_ESCAPE = 27,
    KEY_LEFT = 128,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_SHIFT,
    KEY_HOME,
    KEY_END,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    PAD_LEFT,
    PAD_RIGHT,
    PAD_UP,
    PAD_DOWN,
    PAD_A,
    PAD_B,
    PAD_X,
    PAD_Y,
    PAD_LB,
    PAD_RB,
    PAD_LT,
    PAD_RT,
    PAD_BACK,
    PAD_START,
    MOUSE_BUTTON,
    CONTROL_COUNT
} control;

typedef enum gesture_kind { GESTURE_UP, GESTURE_DOWN, GESTURE_REPEAT } gesture_kind;

typedef struct gesture {
    double time;
    control which;
    gesture_kind kind;
} gesture;

/* Lengths are in the window's own units, which on a dense display are more than a pixel. */
typedef struct window_state {
    double now, width, height, mouse_x, mouse_y;
    bool has_pad, closed;
} window_state;

/* Empty when zeroed. Release `gestures` with LIST_FREE. */
typedef struct window_news {
    window_state state;
    LIST(gesture) gestures;
} window_news;

/* Empty when zeroed. Release it with scene_free. */
typedef struct scene {
    char *title;
    bool y_up;
    picture game, overlay; /* the overlay's camera is the whole window */
} scene;

/* These are false if the other side has gone. */
bool scene_send(int channel, const scene *shown);
bool scene_receive(int channel, scene *out);
bool news_send(int channel, const window_news *news);
bool news_receive(int channel, window_news *out);

void scene_free(scene *shown);

#endif
