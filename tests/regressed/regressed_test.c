/* What a saved route costs when it wins, when it can be repaired, and when the level is broken. All
 * is at an engine's declared costs, unless a test says otherwise. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/cli.h"

typedef enum pace { MODULE, ENGINE_COSTS, ENGINE } pace;

/* Checks reach on a level, or on all of them, with these further arguments. */
static const cli_run *check_at(pace how, const char *level, const char *const *more) {
    const char *ini = scratch_keep(string_format("[game]\nmodule = %s\n", TEST_GAME("trail")));
    const char *words[32] = {"check", scratch_write("foothold.ini", ini), "--only", "reach"};
    size_t count = 4;
    if (level) words[count++] = "--level", words[count++] = level;
    while (*more) words[count++] = *more++;
    const char *starts =
        scratch_keep(string_format("FOOTHOLD_TEST_STARTS=%s", scratch_write("starts", "")));
    const char *quick = how == ENGINE_COSTS ? "FOOTHOLD_TEST_QUICK=1" : NULL;
    return cli_wait(cli_start(
        words, (cli_options){.engine = how != MODULE, .environment = WORDS(starts, quick)}));
}

#define CHECK(level, ...) check_at(ENGINE_COSTS, level, WORDS(__VA_ARGS__))

/* These jump at each pit and nowhere else. Saving them adds their positions. */
static int save_routes(void **state) {
    (void)state;
    for (const char *const *level = WORDS("40", "100", "400"); *level; level++) {
        text route = {0};
        text_printf(&route, "foothold replay 1\ngame trail\nlevel %s\nseed 1\ninputs\n124 right\n",
                    *level);
        long pits = (strtol(*level, NULL, 10) - 10) / 14 - 1;
        for (long i = 0; i < pits; i++) text_printf(&route, "8 right jump\n104 right\n");
        text_printf(&route, "200 right\nend won %ld\n", 124 + 112 * pits + 200);
        scratch_write(scratch_keep(string_format("routes/%s.replay", *level)),
                      scratch_keep(text_take(&route)));
    }
    return check_at(MODULE, NULL, WORDS("--save"))->status;
}

static double ticks_to_pass(const cli_run *run, const char *level) {
    return json_number(assert_result(run, "reach", level, "pass", "finished"), "ticks");
}

static int starts_of(const char *level) {
    int count = 0;
    const char *line = scratch_keep(string_format("%s\n", level));
    for (const char *at = scratch_read(scratch_path("starts")); (at = strstr(at, line)); at++)
        count++;
    return count;
}

static void a_route_that_wins_costs_its_ticks_and_one_start(void **state) {
    (void)state;
    const cli_run *run = check_at(ENGINE, NULL, WORDS("--jobs", "1"));
    for (const char *const *level = WORDS("40", "100", "400"); *level; level++) {
        const json_t *result = assert_result(run, "reach", *level, "pass", "finished");
        assert_string_equal(json_text(result, "route"), "saved");
        assert_true(json_number(result, "ticks") == json_number(result, "route_ticks"));
        assert_in_range(starts_of(*level), 1, 2); /* the report's picture has one of its own */
    }
}

static void a_small_change_costs_little_more_than_playing_the_route(void **state) {
    (void)state;
    for (const char *const *change = WORDS("SHIFT=3", "SHIFT=-2", "CRATE=true"); *change;
         change++) {
        const cli_run *run = CHECK("400", "--set", *change);
        print_message("%s: %.0f ticks\n", *change, ticks_to_pass(run, "400"));
        const json_t *result = cli_result(run, "reach", "400");
        assert_string_equal(json_text(result, "route"), "repaired");
        /* The route is played three times: to see it break, in the repair, and to confirm it. */
        double length = json_number(result, "route_ticks");
        assert_true(ticks_to_pass(run, "400") < 4 * length);
    }
}

static void break_after_break_is_repaired(void **state) {
    (void)state;
    for (const char *const *change = WORDS("SPEED=1.8", "SPEED=2.3", "LEAP=2.2"); *change;
         change++) {
        const cli_run *run = CHECK("400", "--set", *change);
        print_message("%s: %.0f ticks\n", *change, ticks_to_pass(run, "400"));
        assert_string_equal(json_text(cli_result(run, "reach", "400"), "route"), "repaired");
    }
}

static void a_level_with_another_way_is_no_regression(void **state) {
    (void)state;
    const char *const ways[][3] = {{"WALL=true", "STAIRS=true", "HAT=false"},
                                   {"DOOR=true", "KEY=true", "TELLS_KEY=true"},
                                   {"DOOR=true", "KEY=true", "TELLS_KEY=false"},
                                   {"BEAM=true", "HAT=false", "KEY=false"}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        for (const char *const *level = WORDS("40", "100", "400"); *level; level++) {
            const cli_run *run =
                CHECK(*level, "--set", ways[i][0], "--set", ways[i][1], "--set", ways[i][2]);
            print_message("%s %s, level %s: %.0f ticks\n", ways[i][0], ways[i][2], *level,
                          ticks_to_pass(run, *level));
        }
    }
}

/* The stairs begin with a running jump, 400 tiles back. The corners of 27 pits trickle in as new
 * ground for long after the wall has been reached. */
static void a_long_level_is_soon_settled_either_way(void **state) {
    (void)state;
    double green = ticks_to_pass(CHECK("400", "--set", "WALL=true", "--set", "STAIRS=true"), "400");
    const json_t *red =
        assert_result(CHECK("400", "--set", "WALL=true"), "reach", "400", "fail", "regressed");
    print_message("%.0f ticks with the stairs, %.0f without\n", green, json_number(red, "ticks"));
    assert_in_range(green, 1, 250000);
    assert_in_range(json_number(red, "ticks"), 1, 400000);
}

static void a_broken_level_is_regressed(void **state) {
    (void)state;
    const cli_run *run = CHECK("40", "--set", "LEAP=1", "--set", "HAT=true");
    assert_status(run, 1);
    const json_t *result = assert_result(run, "reach", "40", "fail", "regressed");
    const json_t *stall = json_object_get(result, "stall");
    assert_true(json_number(stall, "ticks") > 2 * json_number(stall, "reached_in"));
    assert_in_range(json_number(result, "ticks"), 1, 80000);
    assert_in_range(json_number(json_object_get(result, "at"), "x"), 446, 450);
    assert_contains(run->out, "the saved route no longer wins, and the search stalled for");
    assert_null(strstr(run->out, "impossible"));
    assert_contains(run->out, "\nLEAP (1, was 6) broke ");

    /* Blame replays the route once for each change, and does not search. */
    const json_t *alone = cli_result(CHECK("40", "--set", "LEAP=1"), "reach", "40");
    assert_in_range(json_number(result, "ticks") - json_number(alone, "ticks"), 1, 500);
}

static void only_a_route_for_this_level_on_a_slow_game_regresses(void **state) {
    (void)state;
    assert_result(check_at(MODULE, "40", WORDS("--set", "LEAP=1")), "reach", "40", "fail",
                  "impossible");
    const cli_run *run = CHECK("40", "--set", "LEAP=1", "--seed", "2");
    assert_string_not_equal(json_text(assert_result(run, "reach", "40", "fail", NULL), "kind"),
                            "regressed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_route_that_wins_costs_its_ticks_and_one_start),
        cmocka_unit_test(a_small_change_costs_little_more_than_playing_the_route),
        cmocka_unit_test(break_after_break_is_repaired),
        cmocka_unit_test(a_level_with_another_way_is_no_regression),
        cmocka_unit_test(a_long_level_is_soon_settled_either_way),
        cmocka_unit_test(a_broken_level_is_regressed),
        cmocka_unit_test(only_a_route_for_this_level_on_a_slow_game_regresses),
    };
    return cmocka_run_group_tests(tests, save_routes, NULL);
}
