/* What a person sees, in a log and on a terminal. */
#include <fcntl.h>
#include <unistd.h>

#include "cli/fixture.h"

static void save_route(const char *project, const char *level) {
    scratch_write(FORMAT("%s/routes/%s.replay", project, level),
                  FORMAT("foothold replay 1\ngame hop\nlevel %s\nseed 1\ninputs\n"
                         "39 right\n1 right jump\nend won 40\n",
                         level));
}

/* A backtrace depends on the compiler and the C library. */
static const char *without_backtrace(const char *out) {
    for (const char *call; (call = strstr(out, "\n          at "));)
        out = FORMAT("%.*s%s", (int)(call - out), out, strchr(call + 1, '\n'));
    return out;
}

/* Saved routes settle these levels, so the search has no say in the text. */
static void the_output_is_as_pinned(void **state) {
    (void)state;
    const char *project = hop_project("flat, segv-start, refused", "");
    save_route(project, "flat");
    const cli_run *run = REACH(project, "--set", "PIT_X=64");
    const char *out = without_backtrace(run->out), *time = strstr(out, " unknown in ");
    assert_non_null(time);
    assert_string_equal(
        FORMAT("%.*s unknown in _%s", (int)(time - out), out, strstr(time, " s;")),
        "hop: 3 levels, with PIT_X=64\n"
        "   PASS reach    flat        finished in 0.67 s with 2 presses, by the saved route\n"
        "   FAIL reach    segv-start  the game was killed by SIGSEGV (Segmentation fault) in "
        "start\n"
        "          what the game printed is in foothold-out/logs/segv-start.log\n"
        "          $ foothold replay foothold-out/replays/reach-segv-start.replay\n"
        "UNKNOWN reach    refused     the game would not start this level: no such map\n"
        "\nthe game crashes in level segv-start\n"
        "level refused not settled: the game would not start\n"
        "1 passed, 1 failed, 1 unknown in _ s; see foothold-out\n");
}

/* All that a run shows on a terminal. It must fit the terminal's buffer, which is read last. */
static const char *shown_on_a_terminal(const char *levels, const char *const *environment) {
    int master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    assert_true(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    cli_options options = {hop_project(levels, "hang_seconds = 0.2"), environment, ptsname(master),
                           false, NULL};
    cli_wait(cli_start(WORDS("check", "--only", "reach"), options));
    text shown = {0};
    char block[4096];
    for (ssize_t got; (got = read(master, block, sizeof block)) > 0;)
        text_add(&shown, block, (size_t)got);
    close(master);
    return scratch_keep(text_take(&shown));
}

static void a_terminal_gets_colour_and_progress(void **state) {
    (void)state;
    const char *shown = shown_on_a_terminal("flat, hang-tick", WORDS("TERM=xterm"));
    assert_contains(shown, "\033[1;32m   PASS\033[0m");
    assert_contains(shown, "1 of 2 done");
    assert_contains(shown, "\r\033[K\033[1;31m   FAIL"); /* the progress line is wiped first */
}

static void no_color_keeps_the_progress(void **state) {
    (void)state;
    const char *shown = shown_on_a_terminal("flat, hang-tick", WORDS("TERM=xterm", "NO_COLOR=1"));
    assert_contains(shown, "1 of 2 done");
    assert_int_equal(count_of(shown, "\033"), count_of(shown, "\033[K"));
}

static void a_dumb_terminal_gets_plain_text(void **state) {
    (void)state;
    const char *shown = shown_on_a_terminal("flat", WORDS("TERM=dumb"));
    assert_contains(shown, "PASS");
    assert_null(strchr(shown, '\033'));
}

int run_output_tests(void) {
    const struct CMUnitTest output[] = {
        cmocka_unit_test(the_output_is_as_pinned),
        cmocka_unit_test(a_terminal_gets_colour_and_progress),
        cmocka_unit_test(no_color_keeps_the_progress),
        cmocka_unit_test(a_dumb_terminal_gets_plain_text),
    };
    return cmocka_run_group_tests(output, NULL, NULL);
}
