/* Input windows whose timers count frames, and their sound twins. */
#include "base/text.h"
#include "support/cli.h"

static const struct {
    const char *level, *words;
} faults[] = {{"cooldown", "a cooldown is shorter"},
              {"coyote", "coyote time is shorter"},
              {"buffer", "the jump buffer is shorter"}};

static const char *project_with(const char *levels) {
    return scratch_write("timers/foothold.ini",
                         FORMAT("[game]\nmodule = %s\nlevels = %s\n", TEST_GAME("timers"), levels));
}

static void each_timer_that_counts_frames_is_named(void **state) {
    (void)state;
    const char *project = project_with("cooldown, coyote, buffer, variable cooldown, "
                                       "variable coyote, variable buffer");
    const cli_run *run = FOOTHOLD_QUICK_ENGINE("check", project, "--only", "reach,displays");
    for (size_t i = 0; i < 2 * COUNT_OF(faults); i++) {
        const char *level = FORMAT("%s%s", i % 2 ? "variable " : "", faults[i / 2].level);
        const json_t *found = assert_result(run, "displays", level, "fail", "differs");
        assert_contains(json_text(found, "message"), faults[i / 2].words);
        assert_status(FOOTHOLD("replay", cli_file(run, json_text(found, "replay"))), 0);
    }
}

static void timers_that_count_time_pass_at_any_length(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD_QUICK_ENGINE("sweep", project_with("fixed, variable"), "--only", "reach,displays",
                              "--vary", "GRACE=0,0.05,0.085,0.1,0.135,0.2,0.3");
    assert_status(run, 0);
    assert_contains(run->out, "passes displays, with every value tried");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_timer_that_counts_frames_is_named),
        cmocka_unit_test(timers_that_count_time_pass_at_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
