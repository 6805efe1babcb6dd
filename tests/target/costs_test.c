/* What a check may cost: cold starts and ticks where those are slow, and ticks under --budget. */
#include "base/text.h"
#include "support/cli.h"

#define PUFF (SOURCE_DIR "/examples/puff"), "--module", (BUILD_DIR "/puff.so")

enum { MOST_COLD_STARTS = 5 };

static const char *const default_checks[] = {"reach", "doctor", "rules", "softlock", "displays"};

static void expect_few_cold_starts(const char *route_option) {
    const char *starts = scratch_write("starts", "");
    const char *counting = scratch_keep(string_format("FOOTHOLD_TEST_STARTS=%s", starts));
    const cli_run *run =
        cli_wait(cli_start(WORDS("check", PUFF, "--level", "levels/1.tmx", route_option),
                           (cli_options){.environment = WORDS(counting), .engine = true}));
    assert_status(run, 0);
    for (size_t i = 0; i < COUNT_OF(default_checks); i++)
        assert_result(run, default_checks[i], "levels/1.tmx", "pass", NULL);
    size_t count = 0;
    for (const char *line = scratch_read(starts); (line = strchr(line, '\n')); line++) count++;
    assert_in_range(count, 2, MOST_COLD_STARTS);
}

static void a_passing_level_takes_few_cold_starts(void **state) {
    (void)state;
    skip_when_brief();
    expect_few_cold_starts("--fresh");
    expect_few_cold_starts(NULL);
}

static void a_saved_route_and_its_picture_share_one_start(void **state) {
    (void)state;
    skip_when_brief();
    const char *starts = scratch_write("starts", "");
    const char *counting = scratch_keep(string_format("FOOTHOLD_TEST_STARTS=%s", starts));
    const cli_run *run =
        cli_wait(cli_start(WORDS("check", PUFF, "--level", "levels/1.tmx", "--only", "reach"),
                           (cli_options){.environment = WORDS(counting), .engine = true}));
    assert_status(run, 0);
    assert_string_equal(scratch_read(starts), "(loaded only)\nlevels/1.tmx\n");
}

static void a_picture_that_a_reset_has_spoilt_is_taken_from_a_cold_start(void **state) {
    (void)state;
    skip_when_brief();
    const char *config = scratch_write("veteran/foothold.ini",
                                       FORMAT("[game]\nmodule = %s\n", TEST_GAME("veteran")));
    scratch_write(
        "veteran/routes/one.replay",
        "foothold replay 1\ngame veteran\nlevel one\nseed 1\ninputs\n40 right\nend won 40\n");
    const char *starts = scratch_write("starts", "");
    const char *counting = FORMAT("FOOTHOLD_TEST_STARTS=%s", starts);
    const cli_run *run =
        cli_wait(cli_start(WORDS("check", config, "--only", "reach"),
                           (cli_options){.environment = WORDS(counting), .engine = true}));
    assert_status(run, 0);
    assert_string_equal(scratch_read(starts), "(loaded only)\none\none\n");
}

/* A NULL `level` stands for all. */
static double ticks_on(const cli_run *run, const char *level) {
    size_t index;
    json_t *result;
    double ticks = 0;
    json_array_foreach(json_object_get(run->json, "results"), index, result) {
        if (!level || strcmp(json_text(result, "level"), level) == 0)
            ticks += json_number(result, "ticks");
    }
    return ticks;
}

/* No result counts the picture, which plays the route a few times and explores a little. */
static void expect_few_ticks(const char *route_option) {
    enum { LEVELS = 7, MOST_TICKS = 300000, PICTURE_TICKS = 6000 };
    const cli_run *run = FOOTHOLD_QUICK_ENGINE("check", PUFF, route_option);
    assert_status(run, 0);
    for (int number = 1; number <= LEVELS; number++) {
        const char *level = scratch_keep(string_format("levels/%d.tmx", number));
        for (size_t i = 0; i < COUNT_OF(default_checks); i++)
            assert_result(run, default_checks[i], level, "pass", NULL);
        assert_in_range(ticks_on(run, level), 1, MOST_TICKS - PICTURE_TICKS);
    }
}

static void a_passing_level_takes_few_ticks(void **state) {
    (void)state;
    skip_when_brief();
    expect_few_ticks("--fresh");
    expect_few_ticks(NULL);
}

static void those_ticks_catch_the_mutants(void **state) {
    (void)state;
    skip_when_brief();
    const char *level = "levels/3.tmx";
    assert_result(FOOTHOLD_QUICK_ENGINE("check", PUFF, "--level", level, "--only", "reach",
                                        "--fresh", "--set", "ROOF=80"),
                  "reach", level, "fail", "blocked");
    assert_result(FOOTHOLD_QUICK_ENGINE("check", PUFF, "--level", level, "--only", "rules", "--set",
                                        "PUFF_RAMP=0"),
                  "rules", level, "fail", "air_time");
}

static void a_budget_above_the_default_buys_more(void **state) {
    (void)state;
    skip_when_brief();
    static const char *const checks[] = {"doctor", "rules", "displays"};
    const char *level = "levels/1.tmx", *only = "doctor,rules,displays";
    const cli_run *usual = FOOTHOLD_QUICK_ENGINE("check", PUFF, "--level", level, "--only", only);
    const cli_run *more =
        FOOTHOLD_QUICK_ENGINE("check", PUFF, "--level", level, "--only", only, "--budget", "16M");
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        assert_true(json_number(assert_result(more, checks[i], level, "pass", NULL), "ticks") >
                    1.5 * json_number(cli_result(usual, checks[i], level), "ticks"));
}

/* Only the replays that confirm a verdict may go beyond the budget. */
static void expect_capped(const char *check, uint64_t budget, const char *change) {
    enum { ROUTE_TICKS = 600, CONFIRMATIONS = 3 };
    const cli_run *run =
        FOOTHOLD("check", PUFF, "--level", "levels/3.tmx", "--only", check, "--set", change,
                 "--budget", scratch_keep(string_format("%u", (unsigned)budget)));
    assert_non_null(cli_result(run, check, NULL));
    double ticks = ticks_on(run, NULL);
    if (ticks > (double)budget + ROUTE_TICKS * CONFIRMATIONS)
        fail_msg("%s spent %.0f ticks", run->command, ticks);
}

static void the_budget_caps_every_check(void **state) {
    (void)state;
    static const char *const checks[] = {"reach", "doctor", "rules", "softlock", "displays", "bot"};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        for (uint64_t budget = 1; budget < 500000; budget *= 60) {
            expect_capped(checks[i], budget, "ROOF=-100");
            expect_capped(checks[i], budget, "ROOF=80");
        }
    }
}

static void a_huge_budget_buys_no_endless_pass(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD_QUICK_ENGINE("check", PUFF, "--level", "levels/1.tmx", "--only",
                                               "doctor", "--budget", "1000G");
    assert_status(run, 0);
    assert_in_range(ticks_on(run, NULL), 100000, 300000);
}

static void a_budget_of_nothing_passes_nothing_that_needs_play(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", PUFF, "--level", "levels/3.tmx", "--budget", "1", "--fresh");
    size_t index;
    json_t *result;
    json_array_foreach(json_object_get(run->json, "results"), index, result) {
        assert_string_not_equal(json_text(result, "outcome"), "pass");
        assert_string_not_equal(json_text(result, "outcome"), "fail");
    }
    assert_int_not_equal(run->status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_passing_level_takes_few_cold_starts),
        cmocka_unit_test(a_saved_route_and_its_picture_share_one_start),
        cmocka_unit_test(a_picture_that_a_reset_has_spoilt_is_taken_from_a_cold_start),
        cmocka_unit_test(a_passing_level_takes_few_ticks),
        cmocka_unit_test(those_ticks_catch_the_mutants),
        cmocka_unit_test(a_budget_above_the_default_buys_more),
        cmocka_unit_test(the_budget_caps_every_check),
        cmocka_unit_test(a_huge_budget_buys_no_endless_pass),
        cmocka_unit_test(a_budget_of_nothing_passes_nothing_that_needs_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
