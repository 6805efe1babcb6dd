/* Rare crashes: those that the default check must find, and those that take a hunt. The argument is
 * a number of seeds. */
#include "base/text.h"
#include "support/cli.h"

#define CHECK(level, ...) FOOTHOLD("check", TEST_GAME("manor"), "--level", level, __VA_ARGS__)

static int seeds = 1;

static const json_t *member(const cli_run *run, const char *check, const char *key) {
    return json_object_get(cli_result(run, check, NULL), key);
}

static void crashes_at_transitions_are_found_by_default(void **state) {
    (void)state;
    static const char *const levels[] = {"door", "scene", "pause"};
    for (int seed = 1; seed <= seeds; seed++) {
        for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
            const char *number = FORMAT("%d", seed);
            const cli_run *run = CHECK(levels[i], "--only", "rules", "--seed", number);
            assert_result(run, "rules", levels[i], "fail", "crash");
            run = CHECK(levels[i], "--only", "rules", "--seed", number, "--set", "BUG=0");
            assert_status(run, 0);
            assert_true(json_number(member(run, "rules", "coverage"), "transitions") > 0);
        }
    }
}

static void they_are_found_with_momentum_and_a_pause_button(void **state) {
    (void)state;
    static const char *const levels[] = {"pipe", "parade"};
    for (int seed = 1; seed <= seeds; seed++) {
        for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
            const cli_run *run = FOOTHOLD("check", TEST_GAME("rink"), "--level", levels[i],
                                          "--only", "rules", "--seed", FORMAT("%d", seed));
            assert_result(run, "rules", levels[i], "fail", "crash");
        }
    }
    assert_status(FOOTHOLD("check", TEST_GAME("rink"), "--only", "rules", "--set", "BUG=0"), 0);
}

static void a_hunt_finds_the_same_with_or_without_a_clock(void **state) {
    (void)state;
    const cli_run *run = CHECK("tally", "--only", "hunt", "--time-limit", "600");
    const json_t *found = assert_result(run, "hunt", "tally", "fail", "crash");
    const cli_run *replay = FOOTHOLD("replay", cli_file(run, json_text(found, "replay")));
    assert_true(strstr(replay->out, "SIGABRT") || strstr(replay->err, "SIGABRT"));
    const json_t *again =
        assert_result(CHECK("tally", "--only", "hunt"), "hunt", "tally", "fail", "crash");
    assert_true(json_number(found, "ticks") == json_number(again, "ticks"));
}

static void a_hunt_ends_with_its_budget(void **state) {
    (void)state;
    const cli_run *run = CHECK("tally", "--only", "hunt", "--set", "BUG=0", "--budget", "1M");
    const json_t *held = assert_result(run, "hunt", "tally", "pass", "held");
    assert_true(json_number(held, "ticks") <= 1e6);
    assert_true(json_number(member(run, "hunt", "hunt"), "rounds") > 1);
    assert_string_equal(json_text(member(run, "hunt", "hunt"), "ended_by"), "budget");
}

static void a_hunt_that_the_clock_ends_loses_no_pass(void **state) {
    (void)state;
    const cli_run *run =
        CHECK("tally", "--only", "reach,rules,hunt", "--set", "BUG=0", "--time-limit", "3");
    /* On a very busy machine, the clock may come before the hunt does. */
    if (!member(run, "hunt", "hunt")) skip();
    assert_status(run, 0);
    assert_result(run, "rules", "tally", "pass", "held");
    assert_string_equal(json_text(member(run, "hunt", "hunt"), "ended_by"), "time");
}

static void a_long_time_limit_adds_a_hunt_to_a_plain_check(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *run = CHECK("tally", "--set", "BUG=0", "--time-limit", "100");
    assert_status(run, 0);
    assert_null(strstr(run->out, "hunt"));

    run = CHECK("tally", "--set", "BUG=0", "--time-limit", "200");
    assert_status(run, 0);
    assert_true(json_number(member(run, "hunt", "hunt"), "rounds") >= 1);
    assert_string_equal(json_text(member(run, "hunt", "hunt"), "ended_by"), "budget");

    run = CHECK("tally", "--set", "BUG=0", "--time-limit", "3600", "--budget", "1M");
    assert_null(strstr(run->out, "hunt"));
}

static void a_larger_budget_explores_further(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *usual = CHECK("tally", "--only", "rules", "--set", "BUG=0");
    const cli_run *more = CHECK("tally", "--only", "rules", "--set", "BUG=0", "--budget", "240M");
    assert_true(json_number(member(more, "rules", "coverage"), "ticks") >
                3 * json_number(member(usual, "rules", "coverage"), "ticks"));
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crashes_at_transitions_are_found_by_default),
        cmocka_unit_test(they_are_found_with_momentum_and_a_pause_button),
        cmocka_unit_test(a_hunt_finds_the_same_with_or_without_a_clock),
        cmocka_unit_test(a_hunt_ends_with_its_budget),
        cmocka_unit_test(a_hunt_that_the_clock_ends_loses_no_pass),
        cmocka_unit_test(a_long_time_limit_adds_a_hunt_to_a_plain_check),
        cmocka_unit_test(a_larger_budget_explores_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
