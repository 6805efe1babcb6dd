/* `test_doctor SEEDS` tries every fault on that many seeds. */
#include <stdio.h>
#include <stdlib.h>

#include "agent/agent.h"
#include "base/text.h"
#include "support/cli.h"

static int seeds;
static bool thorough;

static const char *const patient = TEST_GAME("patient");

static const struct {
    const char *level, *kind, *cause;
    bool needs_agent, every_seed;
} faults[] = {
    {"generator", "restore", "`wind_random` changes during tick but lies outside the state", true,
     true},
    {"message", "clock", "the system's clock", true, true},
    {"order", "address", "by their pointers", true, true},
    {"unset", "uninitialized", "never set", true, true},
    {"sparkles", "draw", "drawing changes the game", false, true},
    {"rand", "restore", "rand()", true, false},
    {"dash", "restore", "`dash_used` changes during tick but lies outside the state", true, false},
    {"gate", "restore", "the heap behind `gate_open`", true, false},
    {"stack", "uninitialized", "never set", true, false},
    {"fade", "draw", "drawing changes the game", false, false},
    {"pid", "random", "from run to run", false, false},
    {"key", "key", "the key leaves out byte 43 of the state", false, false},
};

static const cli_run *examine(const char *level, int seed, const char *sound) {
    char digits[16];
    snprintf(digits, sizeof digits, "%d", seed);
    return FOOTHOLD("check", patient, "--only", "doctor", "--level", level, "--seed", digits,
                    "--set", sound, "--budget", thorough ? "200M" : "40M");
}

static void each_fault_is_named_and_its_twin_passes(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (faults[i].needs_agent && !agent_exists) continue;
        for (int seed = 1; seed <= (faults[i].every_seed || thorough ? seeds : 1); seed++) {
            const cli_run *run = examine(faults[i].level, seed, "SOUND=0");
            const json_t *found =
                assert_result(run, "doctor", faults[i].level, "fail", faults[i].kind);
            assert_contains(json_text(found, "message"), faults[i].cause);
            assert_true(json_number(found, "tick") > 70);
            assert_status(examine(faults[i].level, seed, "SOUND=1"), 0);
        }
    }
}

static void each_fault_is_named_at_an_engines_costs(void **state) {
    (void)state;
    skip_when_brief();
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *level = faults[i].level;
        /* Reach is slow to give up on these two. */
        bool blocks = strcmp(level, "message") == 0 || strcmp(level, "fade") == 0;
        const char *checks = blocks ? "doctor" : "reach,doctor";
        assert_result(FOOTHOLD_QUICK_ENGINE("check", patient, "--only", checks, "--level", level),
                      "doctor", level, "fail", faults[i].kind);
    }
    assert_status(
        FOOTHOLD_QUICK_ENGINE("check", patient, "--only", "reach,doctor", "--set", "SOUND=1"), 0);
}

static void true_chance_is_not_taken_for_another_cause(void **state) {
    (void)state;
    skip_when_brief();
    for (int seed = 1; seed <= 3; seed++)
        assert_result(examine("luck", seed, "SOUND=0"), "doctor", "luck", "fail", "random");
    assert_status(examine("luck", 1, "SOUND=1"), 0);
}

static void a_finding_has_a_short_replay_that_ends_on_its_tick(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", patient, "--only", "doctor", "--level", "sparkles");
    const json_t *found = assert_result(run, "doctor", "sparkles", "fail", "draw");
    const char *path = cli_file(run, json_text(found, "replay")), *content = scratch_read(path);
    char ending[64];
    snprintf(ending, sizeof ending, "end playing %.0f\n", json_number(found, "tick"));
    assert_contains(content, ending);
    int steps = 0;
    for (const char *at = content; (at = strchr(at + 1, '@'));) steps++;
    assert_in_range(steps, 4, 14);
    assert_true(json_number(json_object_get(found, "at"), "x") > 300);
    assert_status(FOOTHOLD("replay", path), 0);
}

static void reach_does_not_call_a_level_of_an_unsound_game_blocked(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", patient, "--only", "reach", "--level", "fade");
    assert_status(run, 3);
    assert_contains(
        json_text(assert_result(run, "reach", "fade", "unknown", "nondeterministic"), "message"),
        "drawing changes the game");
    run = FOOTHOLD("check", patient, "--only", "reach", "--level", "dash", "--set", "SOUND=1",
                   "--set", "LAST_PIT=300");
    assert_result(run, "reach", "dash", "fail", "impossible");
}

/* With no key there is no proof, so these searches stall. */
static void a_brief_round_sees_unsound_restores(void **state) {
    (void)state;
    skip_when_brief();
    static const char *const levels[] = {"generator", "dash", "gate"};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        assert_result(FOOTHOLD_QUICK_ENGINE("check", TEST_GAME("patient_keyless"), "--only",
                                            "reach", "--level", levels[i], "--set", "LAST_PIT=300"),
                      "reach", levels[i], "unknown", "nondeterministic");
    assert_result(FOOTHOLD_QUICK_ENGINE("check", TEST_GAME("patient_keyless"), "--only", "reach",
                                        "--level", "generator", "--set", "LAST_PIT=300", "--set",
                                        "SOUND=1"),
                  "reach", "generator", "fail", "blocked");
}

static void automatic_snapshots_cure_some_faults_and_not_others(void **state) {
    (void)state;
    if (!agent_exists) skip();
    const cli_run *run =
        FOOTHOLD("check", TEST_GAME("patient_automatic"), "--only", "doctor", "--level", "message",
                 "--level", "order", "--level", "unset", "--level", "dash");
    assert_result(run, "doctor", "message", "pass", "deterministic");
    assert_result(run, "doctor", "order", "fail", "address");
    assert_result(run, "doctor", "unset", "fail", "uninitialized");
    assert_contains(json_text(assert_result(run, "doctor", "dash", "fail", "key"), "message"),
                    "the key leaves out `dash_used`");
}

/* Behind an engine's costs. `*starts` is how many times the level started cold. */
static const cli_run *check_engine(const char *checks, const char *level, const char *sound,
                                   int *starts) {
    const char *path = scratch_write("starts", "");
    const char *variable = scratch_keep(string_format("FOOTHOLD_TEST_STARTS=%s", path));
    const cli_run *run = cli_wait(
        cli_start(WORDS("check", patient, "--only", checks, "--level", level, "--set", sound),
                  (cli_options){.environment = WORDS(variable), .engine = true}));
    *starts = 0;
    for (const char *at = scratch_read(path); (at = strstr(at, level)); at++) ++*starts;
    return run;
}

static void a_reset_that_differs_from_a_cold_start_fails(void **state) {
    (void)state;
    if (!agent_exists) skip();
    int starts;
    const json_t *found = assert_result(check_engine("reach,doctor", "trophy", "SOUND=0", &starts),
                                        "doctor", "trophy", "fail", "restore");
    assert_true(json_number(found, "tick") == 0);
    assert_in_range(starts, 1, 120);
    found = assert_result(check_engine("doctor", "assist", "SOUND=0", &starts), "doctor", "assist",
                          "fail", "restore");
    assert_contains(json_text(found, "message"), "a run after a reset differs");
    assert_in_range(starts, 1, 120);
    assert_status(check_engine("doctor", "assist", "SOUND=1", &starts), 0);
}

static void a_sound_level_costs_one_cold_start_where_those_are_slow(void **state) {
    (void)state;
    if (!agent_exists) skip();
    int starts;
    assert_result(check_engine("reach,doctor", "trophy", "SOUND=1", &starts), "doctor", "trophy",
                  "pass", "deterministic");
    /* Reach searches in one and confirms in another. The picture trusts the reset. */
    assert_int_equal(starts, 2 + 1);
}

static void a_mode_may_be_an_address_in_another_process(void **state) {
    (void)state;
    if (!agent_exists) skip();
    int starts;
    assert_status(check_engine("doctor", "order", "SOUND=1", &starts), 0);
}

static const cli_run *check_within(const char *checks, const char *level, const char *budget) {
    return FOOTHOLD("check", patient, "--only", checks, "--level", level, "--set", "SOUND=1",
                    "--budget", budget);
}

static void the_budget_is_a_cap_and_too_little_is_no_pass(void **state) {
    (void)state;
    const json_t *found = assert_result(check_within("doctor", "dash", "4799"), "doctor", "dash",
                                        "unknown", "budget");
    assert_contains(json_text(found, "message"), "a budget of 4800 ticks");
    assert_true(json_number(found, "ticks") == 0);
    found = assert_result(check_within("doctor", "dash", "4800"), "doctor", "dash", "pass",
                          "deterministic");
    assert_in_range(json_number(found, "ticks"), 1200, 4800);
    found = assert_result(check_within("reach,doctor", "dash", "20k"), "doctor", "dash", "pass",
                          "deterministic");
    assert_in_range(json_number(found, "ticks"), 1200, 20000);
}

int main(int count, char **arguments) {
    thorough = count > 1;
    seeds = thorough ? (int)strtol(arguments[1], NULL, 10) : run_is_brief() ? 1 : 10;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named_and_its_twin_passes),
        cmocka_unit_test(each_fault_is_named_at_an_engines_costs),
        cmocka_unit_test(true_chance_is_not_taken_for_another_cause),
        cmocka_unit_test(a_finding_has_a_short_replay_that_ends_on_its_tick),
        cmocka_unit_test(reach_does_not_call_a_level_of_an_unsound_game_blocked),
        cmocka_unit_test(a_brief_round_sees_unsound_restores),
        cmocka_unit_test(automatic_snapshots_cure_some_faults_and_not_others),
        cmocka_unit_test(a_reset_that_differs_from_a_cold_start_fails),
        cmocka_unit_test(a_sound_level_costs_one_cold_start_where_those_are_slow),
        cmocka_unit_test(a_mode_may_be_an_address_in_another_process),
        cmocka_unit_test(the_budget_is_a_cap_and_too_little_is_no_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
