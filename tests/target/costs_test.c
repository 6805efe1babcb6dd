/* What a check may cost: cold starts where those are dear, and ticks under --budget. */
#include "base/text.h"
#include "support/cli.h"

#define PUFF (SOURCE_DIR "/examples/puff"), "--module", (BUILD_DIR "/puff.so")

enum { MOST_COLD_STARTS = 5 };

static void expect_few_cold_starts(const char *route_option) {
    const char *starts = scratch_write("starts", "");
    const char *counting = scratch_keep(string_format("FOOTHOLD_TEST_STARTS=%s", starts));
    const cli_run *run =
        cli_wait(cli_start(WORDS("check", PUFF, "--level", "levels/1.tmx", route_option),
                           (cli_options){.environment = WORDS(counting), .engine = true}));
    assert_status(run, 0);
    static const char *const checks[] = {"reach", "doctor", "rules", "softlock", "displays"};
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        assert_result(run, checks[i], "levels/1.tmx", "pass", NULL);
    size_t count = 0;
    for (const char *line = scratch_read(starts); (line = strchr(line, '\n')); line++) count++;
    assert_in_range(count, 2, MOST_COLD_STARTS);
}

static void a_passing_level_takes_few_cold_starts(void **state) {
    (void)state;
    skip_when_sanitized();
    expect_few_cold_starts("--fresh");
    expect_few_cold_starts(NULL);
}

/* Only the replays that confirm a verdict may go beyond the budget. */
static void expect_capped(const char *check, uint64_t budget, const char *change) {
    enum { ROUTE_TICKS = 600, CONFIRMATIONS = 3 };
    const cli_run *run =
        FOOTHOLD("check", PUFF, "--level", "levels/3.tmx", "--only", check, "--set", change,
                 "--budget", scratch_keep(string_format("%u", (unsigned)budget)));
    size_t index;
    json_t *result;
    double ticks = 0;
    json_array_foreach(json_object_get(run->json, "results"), index, result) {
        ticks += json_number(result, "ticks");
    }
    assert_int_not_equal(index, 0);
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
        cmocka_unit_test(the_budget_caps_every_check),
        cmocka_unit_test(a_budget_of_nothing_passes_nothing_that_needs_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
