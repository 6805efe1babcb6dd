/* A session with no window, on a clock that the test winds. */
#ifndef TESTS_PLAY_SITTING_H
#define TESTS_PLAY_SITTING_H

#include "play/playback.h"
#include "support/cli.h"

typedef struct sitting {
    struct session session;
    playback playback;
    window_news news;
    double hz;
} sitting;

/* `change` is a NAME=VALUE. It and the last two may be NULL. */
void sitting_open(sitting *self, const char *module, const char *change, const char *record,
                  const replay *watched);
void sitting_close(sitting *self);

void sitting_frames(sitting *self, int count);

/* Adds a gesture to the next frame. */
void sitting_gesture(sitting *self, int which, gesture_kind kind);

/* Holds a control down for some frames, and runs one more. */
void sitting_hold(sitting *self, int which, int frames);

/* Fails the test unless `foothold replay` matches the file and says `ending`. */
void assert_replays(const char *path, const char *ending);

#endif
