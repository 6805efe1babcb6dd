#include "fixture.h"

void fixture_open(fixture *self, const char *module, const char *change, const char *record,
                  const replay *watched) {
    *self = (fixture){.hz = 60, .input.state = {.width = 800, .height = 500}};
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

void fixture_close(fixture *self) {
    playback_close(&self->playback);
    session_free(&self->session);
    LIST_FREE(&self->input.events);
}

void fixture_frames(fixture *self, int count) {
    for (int i = 0; i < count; i++) {
        self->input.state.now += 1 / self->hz;
        playback_frame(&self->playback, &self->input);
        self->input.events.count = 0;
    }
}

void fixture_event(fixture *self, int which, control_action action) {
    LIST_PUSH(&self->input.events, (control_event){self->input.state.now, (control)which, action});
}

void fixture_hold(fixture *self, int which, int frames) {
    fixture_event(self, which, CONTROL_DOWN);
    fixture_frames(self, frames);
    fixture_event(self, which, CONTROL_UP);
    fixture_frames(self, 1);
}

void assert_replays(const char *path, const char *ending) {
    const cli_run *run = FOOTHOLD("replay", path);
    assert_status(run, 0);
    assert_contains(run->out, ending);
}
