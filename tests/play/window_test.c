/* Foothold's own window, with real key presses. */
#include <signal.h>

#include "play/desktop.h"

static void assert_replays(const char *path, const char *ending) {
    const cli_run *run = FOOTHOLD("replay", path);
    assert_status(run, 0);
    assert_contains(run->out, ending);
}

static void keys_win_and_the_recording_replays(void **unused) {
    (void)unused;
    cli_run *run =
        cli_start(WORDS("play", TEST_GAME("walk"), "--record", "won.replay"), (cli_options){0});
    await_title("walk: a, playing");
    hold_until("Left", "a, dead");
    XDO("key", "Return");
    hold_until("Right", "a, won");
    XDO("key", "Return");
    await_title("b, playing");
    XDO("key", "Escape");
    assert_status(cli_wait(run), 0);
    assert_replays("won.replay", "wins");
}

static void puff_is_watched_stepped_and_taken_over(void **unused) {
    (void)unused;
    const char *route = SOURCE_DIR "/examples/puff/routes/levels--1.tmx.replay";
    const char *module = BUILD_DIR "/puff.so";
    cli_run *run = cli_start(WORDS("play", route, "--module", module, "--record", "taken.replay"),
                             (cli_options){0});
    await_title("puff: levels/1.tmx");
    XDO("key", "End");
    await_title("won on tick");
    XDO("key", "Home", "period", "period", "Right", "comma");
    await_title("paused on tick 2$");
    XDO("search", "--name", "puff:", "windowsize", "500", "400", "key", "--window", "0", "t");
    await_title("your turn on tick 2$");
    hold_until("Right", "dead on tick");
    XDO("key", "Escape");
    assert_status(cli_wait(run), 0);
    const cli_run *again = FOOTHOLD("replay", "taken.replay", "--module", module);
    assert_status(again, 0);
    assert_contains(again->out, "dies");
}

static void a_crash_is_said_and_kept(void **unused) {
    (void)unused;
    cli_run *run =
        cli_start(WORDS("play", TEST_GAME("walk"), "--set", "JUMP_CRASHES=1"), (cli_options){0});
    await_title("a, playing");
    hold_until("space", "a, stopped");
    XDO("key", "Escape");
    assert_status(cli_wait(run), 1);
    assert_contains(run->err, "the game was killed by SIGABRT");
    assert_replays("foothold-out/crash-1.replay", "crashes");
}

static void a_later_level_that_will_not_start_fails(void **unused) {
    (void)unused;
    cli_run *run = cli_start(WORDS("play", TEST_GAME("walk"), "--level", "b"), (cli_options){0});
    await_title("b, playing");
    XDO("key", "Next");
    await_title("shut, stopped");
    XDO("key", "Escape");
    assert_status(cli_wait(run), 1);
    assert_contains(run->err, "it is shut");
}

static void an_interrupt_keeps_the_recording(void **unused) {
    (void)unused;
    cli_run *run =
        cli_start(WORDS("play", TEST_GAME("walk"), "--record", "cut.replay"), (cli_options){0});
    await_title("a, playing");
    XDO("key", "p", "keydown", "space", "key", "period", "keyup", "space", "key", "Home");
    await_title("paused on tick 0$");
    kill(-run->pid, SIGINT);
    assert_status(cli_wait(run), 0);
    assert_replays("cut.replay", "still playing");
    assert_contains(scratch_read(scratch_path("cut.replay")), "jump");
}

static void what_cannot_be_shown_is_refused(void **unused) {
    (void)unused;
    assert_refused(FOOTHOLD("play", TEST_GAME("walk"), "--level", "shut"), "it is shut");
    cli_options blind = {.environment = WORDS("SDL_VIDEODRIVER=none")};
    assert_refused(cli_wait(cli_start(WORDS("play", TEST_GAME("walk")), blind)),
                   "cannot open a window");
}

int main(void) {
    if (!desktop_exists()) return DESKTOP_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_win_and_the_recording_replays),
        cmocka_unit_test(puff_is_watched_stepped_and_taken_over),
        cmocka_unit_test(a_crash_is_said_and_kept),
        cmocka_unit_test(a_later_level_that_will_not_start_fails),
        cmocka_unit_test(an_interrupt_keeps_the_recording),
        cmocka_unit_test(what_cannot_be_shown_is_refused),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
