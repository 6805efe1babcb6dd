/* `foothold play` in LÖVE's own window, with real key presses. */
#include "base/text.h"
#include "base/tree.h"
#include "play/desktop.h"
#include "support/real_engine.h"

static void count_file(const char *path, const struct stat *info, void *count) {
    (void)path, (void)info;
    ++*(int *)count;
}

static void a_win_in_the_window_is_a_route_that_wins_headless(void **unused) {
    (void)unused;
    const char *project =
        real_engine_project("love", SOURCE_DIR "/tests/love/window", "adapter.lua", "");
    cli_run *run =
        cli_start(WORDS("play", "--save"),
                  (cli_options){.folder = project, .environment = WORDS("ALSOFT_DRIVERS=null")});
    win_in_witness();
    assert_status(cli_wait(run), 0);
    if (strstr(run->err, "foothold:")) fail_msg("%s", run->err);
    assert_status(FOOTHOLD("replay", FORMAT("%s/routes/game.replay", project)), 0);

    int in_home = 0;
    tree_visit(getenv("HOME"), count_file, &in_home);
    assert_int_equal(in_home, 1); /* its .profile */
}

int main(void) {
    if (!real_engine_set_up(LOVE_PROGRAM) || !desktop_exists()) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_win_in_the_window_is_a_route_that_wins_headless),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
