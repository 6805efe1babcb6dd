/* A playback with no window, on a clock that the test advances. */
#ifndef TESTS_PLAY_FIXTURE_H
#define TESTS_PLAY_FIXTURE_H

#include "play/playback.h"
#include "support/cli.h"

typedef struct fixture {
    struct session session;
    playback playback;
    window_input input;
    double hz;
} fixture;

/* `change` is a NAME=VALUE. It and the last two may be NULL. */
void fixture_open(fixture *self, const char *module, const char *change, const char *record,
                  const replay *watched);
void fixture_close(fixture *self);

void fixture_frames(fixture *self, int count);

/* Adds an event to the next frame. */
void fixture_event(fixture *self, int which, control_action action);

/* Holds a control down for some frames, and runs one more. */
void fixture_hold(fixture *self, int which, int frames);

/* Fails the test unless `foothold replay` matches the file and says `ending`. */
void assert_replays(const char *path, const char *ending);

#endif
