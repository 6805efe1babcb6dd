/* A gamepad of SDL's own making plays a game. */
#include "fixture.h"

#include "play/window/controls.h"

typedef struct bench {
    fixture it;
    controls pads;
    SDL_Joystick *stick;
} bench;

static void run(bench *self, int frames) {
    for (SDL_Event event; SDL_PollEvent(&event);)
        controls_handle(&self->pads, &event, self->it.input.state.now, &self->it.input);
    fixture_frames(&self->it, frames);
}

static void press(bench *self, SDL_GameControllerButton button, int frames) {
    SDL_JoystickSetVirtualButton(self->stick, button, SDL_PRESSED);
    run(self, frames);
    SDL_JoystickSetVirtualButton(self->stick, button, SDL_RELEASED);
    run(self, 1);
}

static uint32_t held_at(bench *self, Sint16 tilt) {
    SDL_JoystickSetVirtualAxis(self->stick, SDL_CONTROLLER_AXIS_LEFTX, tilt);
    run(self, 1);
    return self->it.playback.held;
}

static void a_pad_plays(void **unused) {
    (void)unused;
    bench self = {0};
    playback *played = &self.it.playback;
    fixture_open(&self.it, TEST_GAME("walk"), NULL, scratch_path("pad.replay"), NULL);
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_DPAD_RIGHT + 1, 0);
    self.stick = SDL_JoystickOpen(index);
    assert_non_null(self.stick);
    run(&self, 1);
    assert_true(played->window.has_pad);

    press(&self, SDL_CONTROLLER_BUTTON_DPAD_LEFT, 30);
    assert_int_equal(played->runner.seen.status, FH_DEAD);
    press(&self, SDL_CONTROLLER_BUTTON_START, 1);
    press(&self, SDL_CONTROLLER_BUTTON_A, 3);
    assert_int_equal(held_at(&self, 12000), 0);
    assert_int_equal(held_at(&self, -20000), 1);
    assert_int_equal(held_at(&self, 20000), 2);
    assert_int_equal(held_at(&self, 12000), 2);
    press(&self, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 1);
    run(&self, 30);
    assert_int_equal(played->runner.seen.status, FH_WON);

    SDL_JoystickDetachVirtual(index);
    run(&self, 1);
    assert_int_equal(played->held, 0);
    SDL_JoystickClose(self.stick);
    controls_free(&self.pads);
    SDL_Quit();
    fixture_close(&self.it);
    assert_replays(scratch_path("pad.replay"), "wins");
    assert_contains(scratch_read(scratch_path("pad.replay")), "jump");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_pad_plays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
