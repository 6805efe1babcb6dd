/* Wherever the budget happens to end, a check keeps to it and says nothing false. */
#include "base/text.h"
#include "planted.h"

/* The replay of a route, or of the best attempt, and of a candidate trap. */
enum { REPLAY_TICKS = 2000 };

static const cli_run *check_with(const char *game, const char *checks, unsigned budget) {
    const char *target = planted_project(TEST_GAME("games"), game, "[check]\nwait_seconds = 8");
    return FOOTHOLD("check", target, "--only", checks, "--budget",
                    scratch_keep(string_format("%u", budget)));
}

/* These twins let the player out only after a wait or a search, which a small budget cuts off. */
static void a_way_out_that_is_not_found_in_time_is_no_trap(void **state) {
    (void)state;
    static const char *const games[] = {"slow-death", "hard-way", "lift"};
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        for (unsigned budget = 1000; budget < 100000; budget *= run_is_brief() ? 9 : 3) {
            const cli_run *run = check_with(games[i], "softlock", budget);
            const json_t *result = cli_result(run, "softlock", games[i]);
            assert_int_not_equal(run->status, 1);
            assert_in_range((uint64_t)json_number(result, "ticks"), 1, budget + REPLAY_TICKS);
        }
    }
}

static void an_exploration_that_is_cut_short_passes_nothing(void **state) {
    (void)state;
    assert_result(check_with("pool", "rules", 500), "rules", "pool", "unknown", "budget");
    assert_result(check_with("pool", "softlock", 500), "softlock", "pool", "unknown", "budget");
}

static void one_exploration_serves_both_checks(void **state) {
    (void)state;
    const cli_run *both = check_with("pool", "rules,softlock", 1000000);
    const json_t *rules = assert_result(both, "rules", "pool", "pass", "held");
    const json_t *second = assert_result(both, "softlock", "pool", "pass", "free");
    const json_t *alone =
        assert_result(check_with("pool", "softlock", 1000000), "softlock", "pool", "pass", "free");
    assert_true(json_number(second, "ticks") > 0);
    assert_near(json_number(rules, "ticks") + json_number(second, "ticks"),
                json_number(alone, "ticks"), 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_way_out_that_is_not_found_in_time_is_no_trap),
        cmocka_unit_test(an_exploration_that_is_cut_short_passes_nothing),
        cmocka_unit_test(one_exploration_serves_both_checks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
