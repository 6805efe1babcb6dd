/* The [rules] sections, and how the two checks sit among the others. */
#include "base/text.h"
#include "planted.h"

static const cli_run *check_with(const char *levels, const char *sections) {
    char *more = string_format("[check]\nbudget = 2M\nwait_seconds = 2\n%s", sections);
    const char *target = planted_project(TEST_GAME("games"), levels, scratch_keep(more));
    return FOOTHOLD("check", target, "--only", "rules", "--set", "FAULTY=true");
}

static void mistakes_name_their_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[rules]\nneeds = jump,\n  itme",
         "foothold.ini:9: needs: unknown button \"itme\"; did you mean \"item\"?"},
        {"[rules hop]\nfinish_without = fly", "foothold.ini:8: finish_without: unknown button"},
        {"[rules hopp]", "foothold.ini:7: unknown level \"hopp\"; did you mean \"hop\"?"},
        {"[rules]\nfinish_without = item\nneeds = item",
         "foothold.ini:9: needs: \"item\" is also in"},
        {"[rules]\nmax_air_seconds = 0", "foothold.ini:8: max_air_seconds: must be more than 0"},
        {"[rules]\nmin_finish_seconds = -1", "foothold.ini:8: min_finish_seconds: -1 is not from"},
        {"[rules]\nmax_air_distance = far", "foothold.ini:8: max_air_distance: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(check_with("hop", cases[i][0]), cases[i][1]);
}

static void a_level_has_the_last_word(void **state) {
    (void)state;
    const cli_run *run = check_with(
        "hop, flap, flap-far", "[rules flap]\nmax_air_seconds = none\n"
                               "[rules]\nmax_air_seconds = 0.3\n[rules hop]\nmax_air_seconds = 1");
    assert_result(run, "rules", "hop", "pass", "held");
    assert_result(run, "rules", "flap", "pass", "held");
    assert_result(run, "rules", "flap-far", "fail", "air_time");

    run = check_with("hop, lost-boost",
                     "[rules]\nfinish_without = item\n[rules lost-boost]\nneeds = item");
    assert_status(run, 0);
    assert_contains(json_text(cli_result(run, "rules", "hop"), "message"), "finished without item");
    assert_contains(json_text(cli_result(run, "rules", "lost-boost"), "message"),
                    "no way found without item");
}

static void a_pass_says_what_it_covered(void **state) {
    (void)state;
    const json_t *held = assert_result(check_with("hop", ""), "rules", "hop", "pass", "held");
    assert_true(json_number(json_object_get(held, "coverage"), "places") > 24);
    const json_t *lines = json_object_get(held, "approximated");
    assert_contains(json_string_value(json_array_get(lines, json_array_size(lines) - 1)),
                    "view.bounds is never set");
}

static void a_level_that_cannot_be_finished_fails_once(void **state) {
    (void)state;
    const char *target =
        planted_project(TEST_GAME("games"), "boosted-gap",
                        "[check]\nbudget = 8M\nwait_seconds = 2\n[rules]\nfinish_without = item");
    const cli_run *run =
        FOOTHOLD("check", target, "--only", "reach,rules,softlock", "--set", "FAULTY=true");
    assert_result(run, "reach", "boosted-gap", "fail", "blocked");
    assert_result(run, "rules", "boosted-gap", "pass", "held");
    assert_result(run, "softlock", "boosted-gap", "skipped", "unfinished");
}

static void what_follows_a_broken_rule_is_not_also_a_softlock(void **state) {
    (void)state;
    const char *target =
        planted_project(TEST_GAME("games"), "dash", "[check]\nbudget = 8M\nwait_seconds = 2");
    const cli_run *both =
        FOOTHOLD("check", target, "--only", "rules,softlock", "--set", "FAULTY=true");
    assert_result(both, "rules", "dash", "fail", "nan");
    assert_result(both, "softlock", "dash", "pass", "free");
    const cli_run *alone = FOOTHOLD("check", target, "--only", "softlock", "--set", "FAULTY=true");
    assert_result(alone, "softlock", "dash", "fail", "trapped");
}

static void puff_keeps_its_rules_until_floating_is_cheap(void **state) {
    (void)state;
    const char *const puff = SOURCE_DIR "/examples/puff", *const level = "levels/4.tmx";
    const char *const module = BUILD_DIR "/puff.so";
    assert_status(FOOTHOLD("check", puff, "--module", module, "--level", level, "--only",
                           "rules,softlock", "--budget", "10M"),
                  0);
    const cli_run *run = FOOTHOLD("check", puff, "--module", module, "--level", level, "--only",
                                  "rules", "--budget", "10M", "--set", "PUFF_RAMP=0");
    const json_t *cruise = assert_result(run, "rules", level, "fail", "air_time");
    assert_status(
        FOOTHOLD("replay", cli_file(run, json_text(cruise, "replay")), "--module", module), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(a_level_has_the_last_word),
        cmocka_unit_test(a_pass_says_what_it_covered),
        cmocka_unit_test(a_level_that_cannot_be_finished_fails_once),
        cmocka_unit_test(what_follows_a_broken_rule_is_not_also_a_softlock),
        cmocka_unit_test(puff_keeps_its_rules_until_floating_is_cheap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
