/* Holds the search's verdicts against a plain exhaustive search, on the random levels of grid.c.
 * `test_search_agreement N` tries N times as many levels. */
#include <stdio.h>

#include "plain.h"
#include "support/test.h"
#include "trial.h"

static unsigned multiple = 1;

static bool is_finishable(const char *level) {
    static const uint32_t masks[] = {0, 1, 2, 4, 5, 6};
    plain_graph truth = plain_search(foothold_game(), level, masks, COUNT_OF(masks));
    bool finishable = truth.finishable;
    plain_free(&truth);
    return finishable;
}

/* `unfinishable` is the verdict that a level with no way through must get. */
static void compare(const char *series, unsigned count, const char *changes, verdict unfinishable) {
    count = count * multiple / (run_is_brief() ? 10 : 1);
    unsigned finishable = 0, disagreements = 0;
    for (unsigned i = 0; i < count; i++) {
        char level[32];
        snprintf(level, sizeof level, "%s-%u", series, i);
        bool truth = is_finishable(level);
        outcome seen = trial_run(&(trial){.target = GAMES_DIR "/grid.so",
                                          .level = level,
                                          .settings = changes,
                                          .seed = i,
                                          .budget = 5000000,
                                          .wait_seconds = 2});
        finishable += truth;
        if (seen.verdict == (truth ? VERDICT_FOUND : unfinishable) && seen.route_wins == truth)
            continue;
        print_error("%s is %sfinishable, but was %s\n", level, truth ? "" : "not ",
                    trial_verdict_name(seen.verdict));
        disagreements++;
    }
    print_message("%u of %u levels can be finished\n", finishable, count);
    assert_int_equal(disagreements, 0);
    if (!run_is_brief()) assert_in_range(finishable, count / 4, count * 3 / 4);
}

static void a_level_is_finished_or_proved_impossible(void **state) {
    (void)state;
    compare("exact", 200, NULL, VERDICT_EXHAUSTED);
}

static void without_a_proof_only_impossible_levels_are_blocked(void **state) {
    (void)state;
    compare("counting", 50, "COUNTS_TICKS=true HIDES_KEY=true", VERDICT_STALLED);
}

int main(int argc, char **argv) {
    if (argc > 1) multiple = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_is_finished_or_proved_impossible),
        cmocka_unit_test(without_a_proof_only_impossible_levels_are_blocked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
