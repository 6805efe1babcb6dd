/* The bots, through the command line: against the normal distribution, and on puff. */
#include "base/text.h"
#include "support/cli.h"

#define CHECK(target, ...) FOOTHOLD("check", target, "--only", "bot", __VA_ARGS__)

enum { FLIGHT = 40, RUN_UP = 100, PUFF_LEVELS = 7 };

static int seeds = 1; /* the argument */

static const char puff_folder[] = SOURCE_DIR "/examples/puff";
static const char puff_module[] = BUILD_DIR "/puff.so";

/* `bots` begins on line 4. */
static const char *leap(const char *levels, const char *bots) {
    return scratch_write("leap/foothold.ini", FORMAT("[game]\nmodule = %s\nlevels = %s\n%s",
                                                     TEST_GAME("leap"), levels, bots));
}

static const char *with_window(int ticks) {
    return FORMAT("WIDTH=%d", FLIGHT - ticks);
}

static const json_t *result_of(const cli_run *run, const char *bot, const char *level) {
    const json_t *all = json_object_get(run->json, "results");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *one = json_array_get(all, i);
        if (json_object_get(one, "bot") && strcmp(json_text(one, "bot"), bot) == 0 &&
            strcmp(json_text(one, "level"), level) == 0)
            return one;
    }
    fail_msg("no result for %s on %s in:\n%s%s", bot, level, run->out, run->err);
    return NULL;
}

static double rate_of(const json_t *result) {
    return json_number(result, "wins") / json_number(result, "runs");
}

static const json_t *worst_ending(const json_t *result) {
    const json_t *first = json_array_get(json_object_get(result, "endings"), 0);
    assert_non_null(first);
    return first;
}

static double predicted(int window, double timing_ms) {
    return erf(window / 2.0 / (timing_ms * 60 / 1000) / sqrt(2));
}

static void assert_rate(const json_t *result, double expected) {
    const json_t *interval = json_object_get(result, "interval");
    double low = json_number_value(json_array_get(interval, 0));
    double high = json_number_value(json_array_get(interval, 1));
    assert_near(expected, (low + high) / 2, (high - low) / 2 + 1e-6);
}

static void one_gap_follows_the_normal_distribution(void **state) {
    (void)state;
    skip_when_brief();
    static const int windows[] = {12, 7, 4, 2, 1}, sigmas[] = {20, 36, 61, 100};
    text bots = {0};
    text_printf(&bots, "[bot exact]\ntiming_ms = 0\n");
    for (size_t i = 0; i < COUNT_OF(sigmas); i++)
        text_printf(&bots, "[bot %d]\ntiming_ms = %d\nruns = 400\n", sigmas[i], sigmas[i]);
    const char *project = leap("pits", scratch_keep(text_take(&bots)));
    double before[COUNT_OF(sigmas)] = {2, 2, 2, 2};
    for (size_t w = 0; w < COUNT_OF(windows); w++) {
        const cli_run *run = CHECK(project, "--set", with_window(windows[w]));
        assert_status(run, 0);
        assert_near(rate_of(result_of(run, "exact", "pits")), 1, 0);
        for (size_t s = 0; s < COUNT_OF(sigmas); s++) {
            const json_t *result = result_of(run, FORMAT("%d", sigmas[s]), "pits");
            assert_rate(result, predicted(windows[w], sigmas[s]));
            assert_true(rate_of(result) < before[s]);
            before[s] = rate_of(result);
        }
    }
}

static void errors_do_not_add_up(void **state) {
    (void)state;
    const char *project = leap("pits", "[bot a]\nruns = 400\n");
    double one = predicted(8, 50);
    assert_rate(result_of(CHECK(project, "--set", with_window(8), "--set", "PITS=4"), "a", "pits"),
                pow(one, 4));
    /* This pit comes before any slip in setting off could be seen. */
    assert_rate(
        result_of(CHECK(project, "--set", with_window(8), "--set", "RUN_UP=14"), "a", "pits"), one);
}

/* Holding jump from the start would clear the first of these pits every time. */
static void it_does_not_bounce_up_to_a_gap(void **state) {
    (void)state;
    const char *project = leap("bouncy", "[bot a]\nruns = 200\n");
    for (int run_up = 41; run_up < 130; run_up += 20) {
        const cli_run *run =
            CHECK(project, "--set", with_window(5), "--set", FORMAT("RUN_UP=%d", run_up));
        assert_rate(result_of(run, "a", "bouncy"), predicted(5, 50));
    }
}

static void a_slow_reaction_cannot_correct_slips(void **state) {
    (void)state;
    const char *project =
        leap("pits", "[bot quick]\nruns = 300\n[bot slow]\nruns = 300\nreaction_ms = 10000\n");
    const cli_run *run = CHECK(project, "--set", with_window(12), "--set", "PITS=3");
    assert_true(rate_of(result_of(run, "slow", "pits")) + 0.08 <
                rate_of(result_of(run, "quick", "pits")));
}

static void presses_are_capped(void **state) {
    (void)state;
    const cli_run *run = CHECK(leap("pump", "[bot quick]\ntiming_ms = 0\npresses_per_second = 12\n"
                                            "[bot slow]\ntiming_ms = 0\npresses_per_second = 5\n"),
                               "--fresh");
    assert_near(rate_of(result_of(run, "quick", "pump")), 1, 0);
    assert_near(rate_of(result_of(run, "slow", "pump")), 0, 0);
}

static void having_no_plan_is_not_too_hard(void **state) {
    (void)state;
    const char *slow = "[bot slow]\ntiming_ms = 0\npresses_per_second = 5\nmin_wins = 50%\n";
    assert_result(CHECK(leap("pump", slow), "--fresh"), "bot", "pump", "unknown", "no-plan");
}

static void it_goes_back_for_what_the_view_does_not_show(void **state) {
    (void)state;
    const cli_run *run = CHECK(leap("lever", ""), "--set", with_window(25));
    assert_true(rate_of(result_of(run, "default", "lever")) > 0.9);
}

static void where_a_miss_costs_only_time_it_wins_in_the_end(void **state) {
    (void)state;
    for (int seed = 1; seed <= seeds; seed++) {
        const cli_run *run =
            CHECK(TEST_GAME("orchard"), "--seed", FORMAT("%d", seed), "--runs", "20");
        assert_near(rate_of(result_of(run, "default", "which")), 1, 0);
        assert_near(rate_of(result_of(run, "default", "count")), 1, 0);
    }
}

static void a_band_fails_only_when_the_interval_is_outside(void **state) {
    (void)state;
    const char *project = leap("pits", "[bot a]\nmin_wins = 40%\nmax_wins = 0.8\n");
    const cli_run *hard = FOOTHOLD("check", project, "--set", with_window(1));
    assert_status(hard, 1);
    const json_t *result = assert_result(hard, "bot", "pits", "fail", "too-hard");
    assert_string_equal(json_text(worst_ending(result), "how"), "died");
    assert_near(json_number(worst_ending(result), "x"), RUN_UP, 8);
    assert_near(json_number(worst_ending(result), "count"), 40 - json_number(result, "wins"), 0);
    assert_contains(scratch_read(cli_file(hard, json_text(result, "replay"))), "end dead");

    const cli_run *easy = CHECK(project, "--set", with_window(30));
    result = assert_result(easy, "bot", "pits", "fail", "too-easy");
    const json_t *interval = json_object_get(result, "interval");
    assert_near(json_number_value(json_array_get(interval, 0)), 0.9124, 1e-4);
    assert_near(json_number_value(json_array_get(interval, 1)), 1, 0);
    assert_near(json_number(result, "median_seconds"), 200 / 60.0, 0.2);
    assert_contains(scratch_read(cli_file(easy, json_text(result, "replay"))), "end won");

    assert_result(CHECK(project, "--set", with_window(5)), "bot", "pits", "pass", "measured");
    const char *few = leap("pits", "[bot a]\nmax_wins = 0.8\nruns = 5\n");
    assert_result(CHECK(few, "--set", with_window(30)), "bot", "pits", "pass", "measured");
}

static void it_runs_by_default_only_for_bots_that_ask(void **state) {
    (void)state;
    const char *project = leap("pits", "[bot a]\nsweep_only = on\n");
    assert_null(cli_result(FOOTHOLD("check", project), "bot", "pits"));
    assert_near(json_number(result_of(CHECK(project, "--fresh"), "default", "pits"), "runs"), 40,
                0);
}

static void a_script_plays_blind(void **state) {
    (void)state;
    const char *project = leap("pits", "[bot walker]\nhold = right\n[bot idler]\nhold = left\n"
                                       "[bot hopper]\nhold = right\ntap = jump\nperiod_ms = 1000\n"
                                       "runs = 400\n");
    const cli_run *run = CHECK(project, "--set", with_window(15));
    assert_string_equal(json_text(worst_ending(result_of(run, "walker", "pits")), "how"), "died");
    assert_string_equal(json_text(worst_ending(result_of(run, "idler", "pits")), "how"), "stuck");
    assert_rate(result_of(run, "hopper", "pits"), 15 / 60.0);
}

static void a_spent_budget_or_a_crash_is_no_measurement(void **state) {
    (void)state;
    const cli_run *run = CHECK(leap("pits", "[bot a]\nruns = 50000\n"), "--budget", "300k");
    assert_status(run, 3);
    assert_result(run, "bot", "pits", "unknown", "budget");
    const char *tapper = "[bot a]\nhold = right\ntap = jump\nruns = 400\n";
    assert_result(CHECK(leap("pits", tapper), "--set", "CRASH_AT=7"), "bot", "pits", "fail",
                  "crash");
    assert_result(CHECK(leap("pits", ""), "--set", "CRASH_AT=7"), "bot", "pits", "fail", "crash");
}

/* Every run of either bot would win, so any loss is a run that was cut short. */
static void the_bots_share_one_budget_and_lose_no_run_to_it(void **state) {
    (void)state;
    const char *project = leap("pits", "[bot a]\nhold = right\nruns = 10\n[bot b]\nruns = 5000\n");
    static const int budgets[] = {1, 500, 2500, 20000, 100000};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        const cli_run *run = CHECK(project, "--set", "PITS=0", "--set", "RUN_UP=200", "--budget",
                                   FORMAT("%d", budgets[i]));
        const json_t *a = result_of(run, "a", "pits"), *b = result_of(run, "b", "pits");
        assert_status(run, 3);
        assert_string_equal(json_text(a, "outcome"), budgets[i] < 2500 ? "unknown" : "pass");
        assert_near(json_number(a, "wins"), json_number(a, "runs"), 0);
        assert_near(json_number(b, "wins"), json_number(b, "runs"), 0);
        enum { ROUTE_TICKS = 200 }; /* for the replay that confirms reach's route */
        assert_true(json_number(a, "ticks") + json_number(b, "ticks") <= budgets[i] + ROUTE_TICKS);
    }
}

static size_t cold_starts(const char *bots, const char *outcome) {
    const char *log = scratch_write("starts", "");
    const cli_run *run = cli_wait(
        cli_start(WORDS("check", leap("pits", bots), "--only", "bot"),
                  (cli_options){.engine = true,
                                .environment = WORDS(FORMAT("FOOTHOLD_TEST_STARTS=%s", log))}));
    assert_non_null(json_text(assert_result(run, "bot", "pits", outcome, NULL), "replay"));
    size_t count = 0;
    for (const char *at = scratch_read(log); (at = strstr(at, "pits")); at++) count++;
    return count;
}

static void only_a_failure_costs_a_cold_start(void **state) {
    (void)state;
    const char *walker = "hold = right\nruns = 10\n";
    size_t one = cold_starts(FORMAT("[bot a]\n%s", walker), "pass");
    assert_int_equal(cold_starts(FORMAT("[bot a]\n%s[bot b]\n%s", walker, walker), "pass"), one);
    assert_true(cold_starts(FORMAT("[bot a]\n%smin_wins = 0.9\n", walker), "fail") > one);
}

static void a_failure_that_a_cold_start_does_not_repeat_is_unknown(void **state) {
    (void)state;
    const char *project = leap("pits", "[bot a]\nhold = right\nmax_wins = 0.5\n");
    assert_result(CHECK(project, "--set", "WORN_AFTER=2"), "bot", "pits", "unknown",
                  "nondeterministic");
    assert_result(CHECK(project, "--set", "WIDTH=0"), "bot", "pits", "fail", "too-easy");
}

static void bad_bots_are_refused(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"hold = rihgt", "ini:5: hold: unknown button \"rihgt\"; did you mean \"right\"?"},
        {"hold = right\ntap = right+jmp", "ini:6: tap: unknown button \"jmp\""},
        {"hold = right\ntap = right", "ini:6: tap: right is also held"},
        {"min_wins = 30", "ini:5: min_wins: expected a share"},
        {"min_wins = 60%\nmax_wins = 0.5", "ini:4: [bot a] has min_wins above max_wins"},
        {"timing_ms = -1", "ini:5: timing_ms"},
        {"period_ms = 100", "ini:5: period_ms is the time between taps"},
        {"tap = jump\nreaction_ms = 100", "ini:6: reaction_ms means nothing"},
        {"sweep_only = perhaps", "ini:5: sweep_only: \"perhaps\" is neither true nor false"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_refused(FOOTHOLD("check", leap("pits", FORMAT("[bot a]\n%s\n", rows[i][0]))),
                       rows[i][1]);
}

static const char *puff_level(int number) {
    return FORMAT("levels/%d.tmx", number);
}

/* The example, with its bots playing in every check. */
static const char *puff_with_bots(void) {
    for (int i = 1; i <= PUFF_LEVELS; i++) {
        const char *files[] = {puff_level(i), FORMAT("routes/levels--%d.tmx.replay", i)};
        for (size_t j = 0; j < COUNT_OF(files); j++)
            scratch_write(FORMAT("puff/%s", files[j]),
                          scratch_read(FORMAT("%s/%s", puff_folder, files[j])));
    }
    char *ini = string_copy(scratch_read(FORMAT("%s/foothold.ini", puff_folder)));
    for (char *key = ini; (key = strstr(key, "sweep_only"));) *key = ';';
    return scratch_write("puff/foothold.ini", scratch_keep(ini));
}

static void the_default_bot_wins_puff_alike_on_any_cores(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *one = CHECK(puff_folder, "--module", puff_module, "--jobs", "1");
    const cli_run *two = CHECK(puff_folder, "--module", puff_module, "--jobs", "2");
    for (int i = 1; i <= PUFF_LEVELS; i++) {
        const json_t *a = result_of(one, "default", puff_level(i));
        const json_t *b = result_of(two, "default", puff_level(i));
        assert_true(rate_of(a) > 0.5);
        assert_string_equal(json_text(a, "message"), json_text(b, "message"));
        assert_near(json_number(a, "ticks"), json_number(b, "ticks"), 0);
    }
}

static void the_climbing_cost_stops_the_cruiser(void **state) {
    (void)state;
    skip_when_brief();
    const char *project = puff_with_bots();
    double cruised = 0;
    const cli_run *flat = CHECK(project, "--module", puff_module, "--set", "PUFF_RAMP=0");
    const cli_run *climbing = CHECK(project, "--module", puff_module);
    for (int i = 1; i <= PUFF_LEVELS; i++) {
        assert_true(rate_of(result_of(flat, "cruiser", puff_level(i))) >= 0.9);
        cruised += rate_of(result_of(climbing, "cruiser", puff_level(i))) / PUFF_LEVELS;
        assert_true(rate_of(result_of(climbing, "careful", puff_level(i))) > 0.75);
    }
    assert_true(cruised < 0.25);
}

static void under_the_ceiling_runs_end_at_the_gap(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *run = FOOTHOLD("check", puff_with_bots(), "--module", puff_module, "--only",
                                  "reach,bot", "--set", "ROOF=80", "--level", puff_level(2));
    const json_t *gap = assert_result(run, "reach", puff_level(2), "fail", "blocked");
    const json_t *careful = result_of(run, "careful", puff_level(2)), *at = worst_ending(careful);
    assert_near(rate_of(careful), 0, 0);
    assert_true(json_number(at, "count") >= 35);
    assert_near(json_number(at, "x"), json_number(json_object_get(gap, "at"), "x"), 60);
    assert_near(json_number(at, "y"), json_number(json_object_get(gap, "at"), "y"), 1);
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_gap_follows_the_normal_distribution),
        cmocka_unit_test(errors_do_not_add_up),
        cmocka_unit_test(it_does_not_bounce_up_to_a_gap),
        cmocka_unit_test(a_slow_reaction_cannot_correct_slips),
        cmocka_unit_test(presses_are_capped),
        cmocka_unit_test(having_no_plan_is_not_too_hard),
        cmocka_unit_test(it_goes_back_for_what_the_view_does_not_show),
        cmocka_unit_test(where_a_miss_costs_only_time_it_wins_in_the_end),
        cmocka_unit_test(a_band_fails_only_when_the_interval_is_outside),
        cmocka_unit_test(it_runs_by_default_only_for_bots_that_ask),
        cmocka_unit_test(a_script_plays_blind),
        cmocka_unit_test(a_spent_budget_or_a_crash_is_no_measurement),
        cmocka_unit_test(the_bots_share_one_budget_and_lose_no_run_to_it),
        cmocka_unit_test(only_a_failure_costs_a_cold_start),
        cmocka_unit_test(a_failure_that_a_cold_start_does_not_repeat_is_unknown),
        cmocka_unit_test(bad_bots_are_refused),
        cmocka_unit_test(the_default_bot_wins_puff_alike_on_any_cores),
        cmocka_unit_test(the_climbing_cost_stops_the_cruiser),
        cmocka_unit_test(under_the_ceiling_runs_end_at_the_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
