/* `foothold play` in pygame's own window, with real key presses. */
#include "base/file.h"
#include "base/text.h"
#include "play/desktop.h"
#include "support/real_engine.h"

#define FIXTURE SOURCE_DIR "/tests/pygame/window"

static void a_win_in_the_window_is_a_route_that_wins_headless(void **unused) {
    (void)unused;
    const char *project =
        real_engine_project("pygame", FIXTURE "/main.py", FIXTURE "/adapter.py", "");
    /* In a UTF-8 locale, SDL gives the title an encoding that xdotool cannot read. */
    cli_run *run =
        cli_start(WORDS("play", "--save"),
                  (cli_options){.folder = project,
                                .environment = WORDS("SDL_AUDIODRIVER=dummy", "LC_ALL=C")});
    win_in_witness();
    assert_status(cli_wait(run), 0);
    assert_status(FOOTHOLD("replay", FORMAT("%s/routes/game.replay", project)), 0);
    assert_false(file_exists(FIXTURE "/saved.txt"));
}

static void a_path_that_needs_windows_paths_is_explained(void **unused) {
    (void)unused;
    scratch_write("cased/Hero.txt", "");
    const char *game = scratch_write(
        "cased/main.py", FORMAT("open('hero.txt')\n%s", scratch_read(FIXTURE "/main.py")));
    const char *project =
        real_engine_project("pygame", game, FIXTURE "/adapter.py", "windows_paths = true\n");
    const cli_run *run = cli_wait(
        cli_start(WORDS("play"),
                  (cli_options){.folder = project, .environment = WORDS("SDL_AUDIODRIVER=dummy")}));
    assert_contains(FORMAT("%s%s", run->out, run->err),
                    "there is \"Hero.txt\", which `foothold play` needs exactly");
}

int main(void) {
    if (!real_engine_set_up(PYGAME_PACKAGE) || !desktop_exists()) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_win_in_the_window_is_a_route_that_wins_headless),
        cmocka_unit_test(a_path_that_needs_windows_paths_is_explained),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
