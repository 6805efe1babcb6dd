/* The real window, on an X server of the test's own, with real key presses. The window's title says
 * what it shows, so nothing here waits for a fixed time. */
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "support/cli.h"

enum { MOST_LOOKS = 600 };

static pid_t server;

static pid_t spawn(const char *const *words, int output) {
    pid_t child = fork();
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(output, STDOUT_FILENO);
    if (freopen("/dev/null", "w", stderr)) execv(words[0], (char *const *)words);
    _exit(127);
}

static int start_server(void **unused) {
    (void)unused;
    int ends[2];
    char display[16] = ":";
    if (pipe(ends) != 0) return -1;
    server = spawn(WORDS(XVFB, "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp",
                         "-noreset"),
                   ends[1]);
    close(ends[1]);
    for (size_t i = 1; i < sizeof display - 1 && read(ends[0], &display[i], 1) == 1; i++)
        if (display[i] == '\n') break;
    if (!strchr(display, '\n')) return -1;
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
    setenv("SDL_VIDEODRIVER", "x11", 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    return 0;
}

static int stop_server(void **unused) {
    (void)unused;
    return server <= 0 || kill(server, SIGTERM) != 0 || waitpid(server, NULL, 0) < 0;
}

static bool succeeds(const char *const *words) {
    int status = 1;
    waitpid(spawn(words, STDOUT_FILENO), &status, 0);
    return status == 0;
}

#define XDO(...) assert_true(succeeds(WORDS(XDOTOOL, __VA_ARGS__)))

/* It also gives the window the keyboard, which no window manager is here to do. */
static void await_title(const char *pattern) {
    for (int look = 0; look < MOST_LOOKS; look++) {
        if (succeeds(WORDS(XDOTOOL, "search", "--onlyvisible", "--name", pattern, "windowfocus")))
            return;
        usleep(50000);
    }
    fail_msg("no window was ever called \"%s\"", pattern);
}

static void hold_until(const char *key, const char *pattern) {
    XDO("keydown", key);
    await_title(pattern);
    XDO("keyup", key);
}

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
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_win_and_the_recording_replays),
        cmocka_unit_test(puff_is_watched_stepped_and_taken_over),
        cmocka_unit_test(a_crash_is_said_and_kept),
        cmocka_unit_test(a_later_level_that_will_not_start_fails),
        cmocka_unit_test(an_interrupt_keeps_the_recording),
        cmocka_unit_test(what_cannot_be_shown_is_refused),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
