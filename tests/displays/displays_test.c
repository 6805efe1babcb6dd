/* The displays check catches each planted fault, with a replay that holds, and passes its twin. */
#include <stdio.h>

#include "base/text.h"
#include "support/cli.h"

#define BILLBOARD billboard_folder, "--module", billboard_module

static const char billboard_folder[] = SOURCE_DIR "/examples/billboard";
static const char billboard_module[] = BUILD_DIR "/billboard.so";

static const char *toy_project(const char *levels) {
    return scratch_write("toy/foothold.ini",
                         FORMAT("[game]\nmodule = %s\nlevels = %s\n", TEST_GAME("toy"), levels));
}

static const cli_run *check_toy(const char *levels) {
    return FOOTHOLD("check", toy_project(levels), "--only", "displays");
}

static const char *replay_of(const cli_run *run, const json_t *result) {
    return cli_file(run, json_text(result, "replay"));
}

static const json_t *row_of(const json_t *result, const char *display) {
    const json_t *rows = json_object_get(result, "displays");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (strcmp(json_text(json_array_get(rows, i), "display"), display) == 0)
            return json_array_get(rows, i);
    fail_msg("the table has no row for %s", display);
    return NULL;
}

static const struct {
    const char *faulty, *twin, *kind, *words;
} faults[] = {
    {"jumper variable euler", "jumper variable counts", "arc", "arc differs"},
    {"dot per_frame", "dot plain", "speed", "at 120 Hz, the game runs at 2 times its speed"},
    {"restarter registers_twice", "restarter latching", "speed", "2 times its speed"},
    {"restarter registers_twice counts", "restarter counts", "speed", "ticks a second"},
    {"door fades_in_draw", "door latching", "draw", "`draw` changes the game"},
    {"jumper distant door fades_in_draw", "jumper distant door", "draw", "changes the game"},
    {"door global fades_in_draw", "door global", "draw", "`draw` changes the game"},
    {"jumper frame_press", "jumper latching euler", "lost-press", "a press is lost"},
    {"gunner shared_press", "gunner latching", "doubled-press", "more than once"},
    {"faller variable unbounded", "faller variable", "stall", "500 ms stall"},
    {"faller variable unbounded asserts", "faller variable asserts", "broken", "under the floor"},
    {"dot unsigned_clock", "dot clamped", "stall", "clock 250 ms back"},
    {"dot leaks", "dot caches", "leak", "keeps growing"},
    {"dot crashes", "dot crashes clamped", "crash", "SIGABRT"},
};

static void each_fault_is_caught_once_and_its_twin_passes(void **state) {
    (void)state;
    const char *levels = "dot churns";
    size_t stride = run_is_brief() ? 6 : 1;
    for (size_t i = 0; i < COUNT_OF(faults); i += stride)
        levels = FORMAT("%s, %s, %s", levels, faults[i].faulty, faults[i].twin);
    const cli_run *run = check_toy(levels);
    assert_status(run, 1);
    assert_int_equal(json_array_size(json_object_get(run->json, "results")),
                     1 + 2 * ((COUNT_OF(faults) + stride - 1) / stride));
    const json_t *churn = assert_result(run, "displays", "dot churns", "pass", "same");
    assert_near(json_number(churn, "soak_seconds"), 1800, 0);
    assert_true(json_number(row_of(churn, "120 Hz"), "bytes_per_tick") >= 47);
    for (size_t i = 0; i < COUNT_OF(faults); i += stride) {
        assert_result(run, "displays", faults[i].twin, "pass", "same");
        const json_t *found =
            assert_result(run, "displays", faults[i].faulty, "fail", faults[i].kind);
        assert_contains(json_text(found, "message"), faults[i].words);
        assert_contains(scratch_read(replay_of(run, found)), "\ndisplay ");
        assert_status(FOOTHOLD("replay", replay_of(run, found)), 0);
    }
}

static void each_fault_is_caught_at_an_engines_costs(void **state) {
    (void)state;
    skip_when_brief();
    const char *levels = "dot churns, dot late leaks";
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        levels = FORMAT("%s, %s, %s", levels, faults[i].faulty, faults[i].twin);
    const cli_run *run = FOOTHOLD_QUICK_ENGINE("check", toy_project(levels), "--only", "displays");
    assert_result(run, "displays", "dot churns", "pass", "same");
    assert_result(run, "displays", "dot late leaks", "fail", "leak");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_result(run, "displays", faults[i].faulty, "fail", faults[i].kind);
        assert_result(run, "displays", faults[i].twin, "pass", "same");
    }
}

static void sound_loops_pass_however_they_are_built(void **state) {
    (void)state;
    skip_when_brief();
    assert_status(check_toy("jumper clamped counts, jumper snapping, jumper interpolated, "
                            "jumper statics from_zero"),
                  0);
    const char *project = toy_project("jumper interpolated counts, gunner runtime, dot plain");
    cli_options slow = {.environment = WORDS("TOY_HZ=30")};
    assert_status(cli_wait(cli_start(WORDS("check", project, "--only", "displays"), slow)), 0);
}

static void a_leak_is_reported_beside_another_fault(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *run = check_toy("dot per_frame leaks");
    const json_t *results = json_object_get(run->json, "results");
    assert_int_equal(json_array_size(results), 2);
    assert_string_equal(json_text(json_array_get(results, 0), "kind"), "speed");
    assert_string_equal(json_text(json_array_get(results, 1), "kind"), "leak");
}

/* One worker for the whole check has virtual clocks, under which this loop would be sound. */
static void a_loop_that_reads_its_own_clock_does_not_pass(void **state) {
    (void)state;
    const cli_run *run = check_toy("dot wall_clock");
    const json_t *result = json_array_get(json_object_get(run->json, "results"), 0);
    assert_string_not_equal(json_text(result, "outcome"), "pass");
}

static void a_level_gets_the_same_test_alone_and_after_others(void **state) {
    (void)state;
    skip_when_brief();
    static const char *const rows[][3] = {{"gunner", "pass", "same"},
                                          {"dot late leaks", "fail", "leak"}};
    const char *project = toy_project("dot, gunner, dot late leaks");
    const cli_run *all = FOOTHOLD("check", project, "--only", "displays");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const cli_run *one =
            FOOTHOLD("check", project, "--only", "displays", "--level", rows[i][0]);
        const json_t *alone = assert_result(one, "displays", rows[i][0], rows[i][1], rows[i][2]);
        const json_t *later = assert_result(all, "displays", rows[i][0], rows[i][1], rows[i][2]);
        static const char *const keys[] = {"message", "ticks", "probes", "soak_seconds",
                                           "displays"};
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            assert_true(
                json_equal(json_object_get(alone, keys[k]), json_object_get(later, keys[k])));
    }
}

static void the_budget_is_kept_and_buys_no_false_verdict(void **state) {
    (void)state;
    skip_when_brief();
    const char *project = toy_project("jumper runtime, jumper frame_press, dot caches");
    static const int too_small[] = {1, 1000, 20000};
    for (size_t i = 0; i < COUNT_OF(too_small); i++) {
        const cli_run *run = FOOTHOLD("check", project, "--only", "displays", "--budget",
                                      FORMAT("%d", too_small[i]));
        assert_result(run, "displays", "jumper frame_press", "unknown", "budget");
        const json_t *sound = assert_result(run, "displays", "jumper runtime", "unknown", "budget");
        assert_true(json_number(sound, "ticks") <= too_small[i]);
    }
    const cli_run *run = FOOTHOLD("check", project, "--only", "displays", "--budget", "200k");
    assert_result(run, "displays", "jumper frame_press", "fail", "lost-press");
    /* Its heap grows through a short soak, and only a full one could tell a cache from a leak. */
    assert_result(run, "displays", "dot caches", "unknown", "budget");
    const json_t *sound = assert_result(run, "displays", "jumper runtime", "pass", "same");
    assert_true(json_number(sound, "ticks") <= 200000);
    assert_contains(scratch_keep(json_dumps(json_object_get(sound, "approximated"), 0)),
                    "left out for the budget");
}

static void a_fault_is_found_behind_an_engine(void **state) {
    (void)state;
    skip_when_brief();
    const char *level = "faller statics variable unbounded asserts";
    const cli_run *run = FOOTHOLD_ENGINE("check", toy_project(level), "--only", "doctor,displays",
                                         "--budget", "25k");
    const json_t *found = assert_result(run, "displays", level, "fail", "broken");
    assert_true(json_number(found, "ticks") < 5 * 25000);
    assert_status(FOOTHOLD("replay", replay_of(run, found)), 0);
}

static void a_game_without_frame_is_skipped(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", toy_project("dot"), "--module", TEST_GAME("frameless"),
                                  "--only", "displays");
    const json_t *skipped = assert_result(run, "displays", NULL, "skipped", "inapplicable");
    assert_contains(json_text(skipped, "message"), "`frame`");
}

static void the_examples_pass(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *run = FOOTHOLD("check", BILLBOARD, "--only", "reach,displays", "--verbose");
    assert_status(run, 0);
    const json_t *same = assert_result(run, "displays", "billboard", "pass", "same");
    assert_near(json_number(row_of(same, "360 Hz"), "ticks_per_second"), 60, 0.2);
    assert_contains(run->out, "ticks/s");
    const char *puff = SOURCE_DIR "/examples/puff", *module = BUILD_DIR "/puff.so";
    assert_status(FOOTHOLD("check", puff, "--module", module, "--only", "displays", "--level",
                           "levels/5.tmx"),
                  0);
}

static void the_double_dispatch_leaves_the_billboard_at_120_hz(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *run = FOOTHOLD("check", BILLBOARD, "--only", "displays", "--set", "LOOP=1");
    const json_t *found = assert_result(run, "displays", "billboard", "fail", "bounds");
    assert_contains(json_text(found, "message"), "at 120 Hz, the player leaves the bounds at 0.7");
    assert_true(json_is_null(json_object_get(row_of(found, "60 Hz, steady"), "found")));
    assert_near(json_number(row_of(found, "120 Hz"), "ticks_per_second"), 120, 1);

    const cli_run *again = FOOTHOLD("replay", replay_of(run, found), "--module", billboard_module);
    assert_status(again, 0);
    assert_contains(again->out, "at 120 Hz");
    assert_contains(again->out, "leaves the bounds at 0.7");
    const cli_run *mended =
        FOOTHOLD("replay", replay_of(run, found), "--module", billboard_module, "--set", "LOOP=0");
    assert_status(mended, 1);
    assert_contains(mended->out, "stops matching");
}

static void capped_steps_run_slow_at_30_hz(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *run = FOOTHOLD("check", BILLBOARD, "--only", "displays", "--set", "LOOP=2");
    const json_t *found = assert_result(run, "displays", "billboard", "fail", "speed");
    assert_contains(json_text(found, "message"), "at 30 Hz");
    assert_near(json_number(row_of(found, "30 Hz"), "ticks_per_second"), 30, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_caught_once_and_its_twin_passes),
        cmocka_unit_test(each_fault_is_caught_at_an_engines_costs),
        cmocka_unit_test(sound_loops_pass_however_they_are_built),
        cmocka_unit_test(a_leak_is_reported_beside_another_fault),
        cmocka_unit_test(a_loop_that_reads_its_own_clock_does_not_pass),
        cmocka_unit_test(a_level_gets_the_same_test_alone_and_after_others),
        cmocka_unit_test(the_budget_is_kept_and_buys_no_false_verdict),
        cmocka_unit_test(a_fault_is_found_behind_an_engine),
        cmocka_unit_test(a_game_without_frame_is_skipped),
        cmocka_unit_test(the_examples_pass),
        cmocka_unit_test(the_double_dispatch_leaves_the_billboard_at_120_hz),
        cmocka_unit_test(capped_steps_run_slow_at_30_hz),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
