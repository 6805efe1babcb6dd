#include "sitting.h"

void sitting_open(sitting *self, const char *module, const char *change, const char *record,
                  const replay *watched) {
    *self = (sitting){.hz = 60, .news.state = {.width = 800, .height = 500}};
    session_options wanted = {.target = module};
    struct error error;
    if (change) assert_true(settings_parse(&wanted.changes, change, &error));
    if (!session_open_game(&wanted, &self->session, &error)) fail_msg("%s", error.message);
    session_options_free(&wanted);
    play_options options = {.session = &self->session,
                            .levels = self->session.game.levels,
                            .watched = watched,
                            .record = record,
                            .out = scratch_path("out")};
    if (!playback_open(&options, &self->playback, &error)) fail_msg("%s", error.message);
}

void sitting_close(sitting *self) {
    playback_close(&self->playback);
    session_free(&self->session);
    LIST_FREE(&self->news.gestures);
}

void sitting_frames(sitting *self, int count) {
    for (int i = 0; i < count; i++) {
        self->news.state.now += 1 / self->hz;
        playback_frame(&self->playback, &self->news);
        self->news.gestures.count = 0;
    }
}

void sitting_gesture(sitting *self, int which, gesture_kind kind) {
    LIST_PUSH(&self->news.gestures, (gesture){self->news.state.now, (control)which, kind});
}

void sitting_hold(sitting *self, int which, int frames) {
    sitting_gesture(self, which, GESTURE_DOWN);
    sitting_frames(self, frames);
    sitting_gesture(self, which, GESTURE_UP);
    sitting_frames(self, 1);
}

void assert_replays(const char *path, const char *ending) {
    const cli_run *run = FOOTHOLD("replay", path);
    assert_status(run, 0);
    assert_contains(run->out, ending);
}
