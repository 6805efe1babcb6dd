/* Slips in an adapter or a command must not give a green run, and their sound twins must. A pit of
 * 30 or 60 can be jumped, and one of 120 cannot. */
#include <fcntl.h>
#include <sys/stat.h>

#include "base/file.h"
#include "ledge.h"
#include "support/cli.h"

#define CHECK(checks, ...) FOOTHOLD("check", "--only", checks, "--budget", "2M", __VA_ARGS__)
#define ENDING(which) "--set", FORMAT("ENDING=%d", which)

/* Each project has a folder of its own, and so no saved routes. */
static const char *project_of(const char *module, const char *levels, const char *more) {
    static int count;
    return scratch_write(FORMAT("%d/foothold.ini", count++),
                         FORMAT("[game]\nmodule = %s\nlevels = %s\n%s", module, levels, more));
}

static const char *ledge(const char *levels, const char *more) {
    return project_of(TEST_GAME("ledge"), levels, more);
}

static void assert_quiet_pass(const cli_run *run) {
    assert_status(run, 0);
    if (strstr(run->out, "warning: it")) fail_msg("a false warning in:\n%s", run->out);
}

static void assert_warned(const cli_run *run, const char *words) {
    assert_status(run, 0);
    assert_contains(run->out, words);
}

static void assert_doubted(const cli_run *run, const char *check, const char *words) {
    assert_status(run, 3);
    assert_result(run, check, NULL, "unknown", "doubtful-win");
    assert_contains(run->out, words);
}

static void a_win_with_no_play_is_unknown(void **state) {
    (void)state;
    const char *game = ledge("30", "");
    assert_doubted(CHECK("reach", game, ENDING(TIMER), "--set", "WAIT=0"), "reach",
                   "before the first tick");
    assert_doubted(CHECK("reach", game, ENDING(TIMER)), "reach", "on the first tick");
    assert_doubted(CHECK("reach", game, ENDING(TIMER), "--set", "WAIT=9"), "reach", "no input");
    assert_doubted(CHECK("softlock", game, ENDING(TIMER)), "softlock", "on the first tick");
    assert_warned(CHECK("reach", game, ENDING(TIMER), "--set", "WAIT=180"), "standing still");
    assert_doubted(
        CHECK("reach", game, ENDING(TIMER), "--set", "WAIT=180", "--set", "SHOWS_GOAL=true"),
        "reach", "away from view.goal");
}

static void a_death_that_is_reported_as_a_win_is_unknown(void **state) {
    (void)state;
    static const char *const views[] = {"SHOWS_GOAL=false", "SHOWS_GOAL=true",
                                        "SHOWS_GROUND=false"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        assert_doubted(CHECK("reach", ledge("120", ""), ENDING(GAME_OVER), "--set", views[i]),
                       "reach", "status = game_over");
        assert_quiet_pass(CHECK("reach", ledge("30, 60", ""), "--set", views[i]));
    }
    assert_doubted(CHECK("reach", ledge("30", ""), ENDING(GAME_OVER)), "reach", "in a fall");
    assert_doubted(CHECK("softlock", ledge("120", ""), ENDING(GAME_OVER)), "softlock", "in a fall");
}

static void a_saved_route_is_doubted_too(void **state) {
    (void)state;
    const char *game = ledge("120", "");
    assert_quiet_pass(CHECK("reach", game, ENDING(PIT_EXIT_AND_SPIKES), "--save"));
    const cli_run *run = CHECK("reach", game, ENDING(GAME_OVER));
    assert_doubted(run, "reach", "in a fall");
    assert_string_equal(json_text(cli_result(run, "reach", "120"), "route"), "saved");
    assert_doubted(CHECK("reach", game, ENDING(TIMER), "--set", "WAIT=20"), "reach", "no input");
}

static void an_exit_in_a_pit_passes(void **state) {
    (void)state;
    assert_quiet_pass(
        CHECK("reach", ledge("30, 120", ""), ENDING(PIT_EXIT), "--set", "SHOWS_GOAL=true"));
    assert_quiet_pass(CHECK("reach", ledge("30, 120", ""), ENDING(PIT_EXIT_AND_SPIKES)));
    assert_warned(CHECK("reach", ledge("30", ""), ENDING(PIT_EXIT)), "put view.goal on it");
}

static void levels_that_play_the_same_are_named(void **state) {
    (void)state;
    const char *game = ledge("60, 45, 30", "");
    assert_quiet_pass(CHECK("reach", game));
    const cli_run *run = CHECK("reach", game, "--set", "IGNORES_LEVEL=true");
    assert_warned(run, "exactly as level 60");
    assert_string_equal(json_text(cli_result(run, "reach", "30"), "same_as"), "60");

    run = CHECK("reach", ledge("60, 30, 30b", ""), "--jobs", "1");
    assert_string_equal(json_text(cli_result(run, "reach", "30b"), "same_as"), "30");
    assert_null(json_object_get(cli_result(run, "reach", "30"), "same_as"));

    assert_refused(CHECK("reach", project_of(TEST_GAME("startless"), "30, 120", "")),
                   "fh_game.start is NULL");
    assert_quiet_pass(CHECK("reach", project_of(TEST_GAME("startless"), "30", "")));
}

static void a_module_older_than_its_source_is_named(void **state) {
    (void)state;
    const char *copy = scratch_path("copy.so"), *game = project_of(copy, "30", "");
    text bytes = {0};
    struct error error;
    assert_true(file_read(TEST_GAME("ledge"), 1 << 30, &bytes, &error));
    assert_true(file_write(copy, bytes.items, bytes.count, &error));
    LIST_FREE(&bytes);
    const cli_run *run = CHECK("reach", game);
    assert_status(run, 0);
    assert_null(strstr(run->out, "older than"));

    struct stat source;
    assert_int_equal(stat(SOURCE_DIR "/tests/accidents/ledge.c", &source), 0);
    struct timespec before = {.tv_sec = source.st_mtim.tv_sec - 1};
    assert_int_equal(utimensat(AT_FDCWD, copy, (struct timespec[]){before, before}, 0), 0);
    run = CHECK("reach", game);
    assert_status(run, 0);
    const json_t *warning = json_array_get(json_object_get(run->json, "warnings"), 0);
    assert_non_null(warning);
    assert_contains(json_string_value(warning), "copy.so is older than its source /");
    assert_contains(FORMAT("%s%s", run->out, run->err), json_string_value(warning));
}

static void a_rule_whose_search_was_cut_short_is_unknown(void **state) {
    (void)state;
    static const char *const rules[] = {"[rules]\nneeds = jump", "[rules]\nmin_finish_seconds = 1"};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const char *game = ledge("60", rules[i]);
        assert_status(CHECK("reach,rules", game, "--save"), 0);
        const cli_run *run = FOOTHOLD("check", game, "--only", "reach,rules", "--budget", "2000");
        assert_contains(
            json_text(assert_result(run, "rules", "60", "unknown", "budget"), "message"),
            "cut short");
    }
}

static void a_check_that_needs_a_route_reports_that_there_is_none(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"softlock", ""},
        {"rules", "[rules]\nneeds = jump"},
        {"rules", "[rules]\nmin_finish_seconds = 1"},
        {"bot", "[bot a]\nruns = 5"},
        {"bot", "[bot a]\nhold = right\ntap = jump\nmin_wins = 5%"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const cli_run *run = CHECK(rows[i][0], ledge("30, 120", rows[i][1]));
        assert_status(run, 1);
        assert_result(run, rows[i][0], "30", "pass", NULL);
        assert_result(run, rows[i][0], "120", "fail", "impossible");
    }
    const cli_run *run = CHECK("reach,bot", ledge("120", "[bot a]\nmin_wins = 5%\nruns = 5"));
    assert_result(run, "bot", "120", "fail", "impossible");
}

static void a_player_that_no_button_moves_is_pointed_out(void **state) {
    (void)state;
    const char *words = "no button moved the player";
    const cli_run *stuck = CHECK("reach", ledge("30", "inputs = none, left"));
    assert_status(stuck, 1);
    assert_contains(stuck->out, words);
    const cli_run *walled = CHECK("reach", ledge("120", ""));
    assert_status(walled, 1);
    assert_null(strstr(walled->out, words));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_win_with_no_play_is_unknown),
        cmocka_unit_test(a_death_that_is_reported_as_a_win_is_unknown),
        cmocka_unit_test(a_saved_route_is_doubted_too),
        cmocka_unit_test(an_exit_in_a_pit_passes),
        cmocka_unit_test(levels_that_play_the_same_are_named),
        cmocka_unit_test(a_module_older_than_its_source_is_named),
        cmocka_unit_test(a_rule_whose_search_was_cut_short_is_unknown),
        cmocka_unit_test(a_check_that_needs_a_route_reports_that_there_is_none),
        cmocka_unit_test(a_player_that_no_button_moves_is_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
