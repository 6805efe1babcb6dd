#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "support/cli.h"

static const char *const weak = TEST_GAME("stride_weak"), *const later = TEST_GAME("stride_later"),
                         *const later_weak = TEST_GAME("stride_later_weak");

static const char *project(const char *more) {
    return scratch_write("foothold.ini", scratch_keep(string_format("[game]\nmodule = %s\n%s",
                                                                    TEST_GAME("stride"), more)));
}

static int save_routes(void **state) {
    (void)state;
    return FOOTHOLD("check", project(""), "--only", "reach", "--save")->status;
}

static const char *as_text(const json_t *value) {
    return scratch_keep(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));
}

static const char *blamed(const cli_run *run) {
    const json_t *failed = assert_result(run, "reach", "7", "fail", "impossible");
    return as_text(json_object_get(json_object_get(failed, "blame"), "params"));
}

#define REACH(...)                                                                                 \
    FOOTHOLD("check", project(""), "--only", "reach", "--level", "7", "--verbose", __VA_ARGS__)

static void blame_names_the_smallest_set(void **state) {
    (void)state;
    const cli_run *run = REACH("--set", "AIR=7", "--set", "HAT=true", "--set", "GRIP=0.9");
    assert_string_equal(blamed(run), "[\"AIR\"]");
    assert_contains(run->out, "blame: AIR (7, was 10) broke it");

    run = REACH("--set", "AIR=7", "--set", "HAT=true", "--set", "GRIP=0.1");
    assert_string_equal(blamed(run), "[\"AIR\",\"GRIP\"]");
    assert_contains(run->out, "with all of those put back");

    run = REACH("--set", "AIR=8", "--set", "LIFT=-2", "--set", "HAT=true");
    assert_string_equal(blamed(run), "[\"AIR\",\"LIFT\"]");
    assert_contains(run->out, "broke it together; putting back AIR is enough");
}

static void blame_turns_to_the_code_when_no_value_fixes_it(void **state) {
    (void)state;
    const cli_run *run = REACH("--module", weak);
    assert_string_equal(blamed(run), "[]");
    assert_contains(
        run->out, "no parameter differs from the saved route's, so the code or the level changed");
    run = REACH("--module", weak, "--set", "HAT=1");
    assert_string_equal(blamed(run), "[]");
    assert_contains(run->out, "values too, so the code or the level changed");
    assert_null(
        json_object_get(cli_result(REACH("--set", "AIR=7", "--fresh"), "reach", "7"), "blame"));
}

static void blame_knows_a_parameter_that_is_newer_than_the_route(void **state) {
    (void)state;
    const cli_run *run = REACH("--module", later, "--set", "WIND=5", "--set", "HAT=1");
    assert_string_equal(blamed(run), "[\"WIND\"]");
    assert_contains(run->out, "WIND (5, newer than the saved route, by default 1) broke it");

    run = REACH("--module", later_weak);
    assert_string_equal(as_text(json_object_get(cli_result(run, "reach", "7"), "blame")),
                        "{\"params\":[],\"saved\":{},\"unsettled\":true,\"untried\":[\"WIND\"]}");
    assert_contains(run->out, "the cause may be WIND (newer than the saved route)");
    assert_null(strstr(run->out, "so the code"));
}

static void blame_knows_the_seed(void **state) {
    (void)state;
    assert_contains(REACH("--seed", "99")->out, "blame: the seed (99, was ");
    assert_contains(REACH("--seed", "98", "--module", weak)->out, "so the code or the level");
}

static void only_a_pass_is_a_fix(void **state) {
    (void)state;
    /* With AIR put back the level cannot be finished, so softlock does not pass then either. */
    for (const char *const *only = WORDS("softlock", "reach,softlock"); *only; only++) {
        const cli_run *run = FOOTHOLD("check", project(""), "--only", *only, "--level", "7",
                                      "--module", later_weak, "--set", "AIR=14", "--verbose");
        assert_result(run, "softlock", "7", "fail", NULL);
        assert_null(strstr(run->out, "broke it"));
        assert_string_equal(json_text(cli_result(run, "softlock", "7"), "kind"), "trapped");
    }
    /* The game refuses to start with the saved value, which says nothing of the code. */
    const char *path = scratch_path("routes/7.replay"), *route = scratch_read(path);
    char *edited = string_copy(route);
    strstr(edited, "AIR 10")[4] = '7';
    scratch_write("routes/7.replay", scratch_keep(edited));
    const cli_run *run = REACH("--set", "AIR=7");
    scratch_write("routes/7.replay", route);
    assert_string_equal(blamed(run), "[]");
    assert_contains(run->out, "reach neither passes nor fails");
}

static const json_t *result_at(const cli_run *run, size_t number) {
    return json_array_get(json_object_get(run->json, "results"), number);
}

static void a_crash_on_the_way_is_blamed_apart_from_the_verdict(void **state) {
    (void)state;
    skip_when_brief(); /* only the agent lets a search go on after a crash */
    const cli_run *run = REACH("--module", TEST_GAME("stride_brittle"), "--set", "AIR=7");
    assert_string_equal(json_text(result_at(run, 0), "kind"), "crash");
    assert_contains(as_text(result_at(run, 1)), "AIR (7, was 10) broke it");
}

static void a_sweep_is_a_full_factorial_with_effects(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("sweep", project(""), "--vary", "AIR=default,6", "--vary", "GRIP=default,0.1");
    assert_status(run, 1);
    assert_int_equal(json_array_size(json_object_get(run->json, "results")), 12);
    assert_string_equal(as_text(json_object_get(result_at(run, 7), "variant")),
                        "{\"AIR\":6,\"GRIP\":1}");
    assert_string_equal(json_text(result_at(run, 7), "outcome"), "fail");
    assert_contains(run->out,
                    "  reach  6             default (1)    ok  FAIL         ok  2/3   67%\n");
    assert_contains(run->out, "AIR=6     alone: 3 to 2 of 3  with the others on: adds nothing\n");
    assert_contains(run->out, "GRIP=0.1  alone: 3 to 0 of 3  with the others on: 2 to 0 of 3\n");
    const char *csv = scratch_read(cli_file(run, "sweep.csv"));
    assert_contains(csv, "AIR,GRIP,check,bot,level,outcome,");
    assert_contains(csv, "\r\n6,1,reach,,7,fail,impossible,");
    assert_contains(csv, ",\"'=5, \"\"odd\"\"\",pass,");
}

static void a_level_that_is_not_settled_is_no_effect(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("sweep", project(""), "--vary", "AIR=default,70", "--verbose");
    assert_contains(run->out, "3 passed, 3 unknown");
    const json_t *effect = json_array_get(json_object_get(run->json, "effects"), 0);
    assert_string_equal(as_text(json_object_get(effect, "alone")),
                        "{\"from\":0,\"to\":0,\"of\":0,\"clear\":false,\"unsettled\":3}");
    assert_contains(run->out, "alone: 3 not settled");
}

static void a_sweep_takes_ranges_and_modules(void **state) {
    (void)state;
    const char *modules = scratch_keep(string_format("module=default,%s", weak));
    const cli_run *run = FOOTHOLD("sweep", project(""), "--level", "7", "--vary", modules, "--vary",
                                  "GRIP=0.1..0.5:0.2");
    const char *outcomes[] = {"fail", "fail", "pass", "fail", "fail", "fail"};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        assert_string_equal(json_text(result_at(run, i), "outcome"), outcomes[i]);
    assert_near(json_number(json_object_get(result_at(run, 1), "variant"), "GRIP"), 0.3, 0);
    assert_string_not_equal(json_text(result_at(run, 0), "build"),
                            json_text(result_at(run, 3), "build"));
}

static void a_wrong_sweep_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"AIRR=1,2", "did you mean \"AIR\""}, {"AIR=1.5", "is an int"},
        {"AIR=1,,2", "empty value"},          {"AIR", "is not NAME=A,B"},
        {"AIR=1..9:0", "cannot be 0"},        {"AIR=1:9:2", "LOW..HIGH:STEP"},
        {"GRIP=0..1e9", "more than 1000"},    {"AIR=3,3", "twice"},
        {"module=gone.so", "does not exist"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(FOOTHOLD("sweep", project(""), "--vary", cases[i][0]), cases[i][1]);
    assert_refused(FOOTHOLD("sweep", project("")), "--vary");
    assert_refused(FOOTHOLD("sweep", project(""), "--vary", "AIR=1", "--set", "AIR=2"),
                   "both set and varied");
}

static const char *timeless(const cli_run *run) {
    json_object_del(run->json, "seconds");
    for (size_t i = 0; result_at(run, i); i++)
        json_object_del((json_t *)result_at(run, i), "seconds");
    return scratch_keep(json_dumps(run->json, JSON_SORT_KEYS));
}

#define SWEEP "sweep", "foothold.ini", "--vary", "AIR=4,10,13,14"

static void a_stopped_sweep_resumes(void **state) {
    (void)state;
    project("");
    const char *whole = timeless(FOOTHOLD(SWEEP, "--out", "whole")),
               *stall = scratch_write("stall", "");
    cli_run *first = cli_start(WORDS(SWEEP, "--jobs", "1", "--out", "resumed"), (cli_options){0});
    for (bool stalled = false; !stalled; usleep(10000)) {
        glob_t entries;
        stalled = glob(scratch_path("resumed/unfinished/*-5"), 0, NULL, &entries) == 0;
        globfree(&entries);
    }
    kill(first->pid, SIGKILL);
    cli_wait(first);
    remove(stall);
    const cli_run *second = FOOTHOLD(SWEEP, "--out", "resumed");
    assert_contains(second->out, "resuming: 6 of 12");
    assert_string_equal(timeless(second), whole);
    assert_false(folder_exists(scratch_path("resumed/unfinished")));
}

static void expect_merge_to_match(const char *command, const char *flag, const char *value) {
    const cli_run *whole = FOOTHOLD(command, flag, value, "--out", "whole");
    FOOTHOLD(command, flag, value, "--shard", "1/2", "--out", "a");
    FOOTHOLD(command, flag, value, "--shard", "2/2", "--out", "b");
    const cli_run *merged = FOOTHOLD("merge", "b", "a/results.json", "--out", "merged");
    assert_status(merged, whole->status);
    assert_string_equal(timeless(merged), timeless(whole));
    for (size_t i = 0; result_at(whole, i); i++) {
        for (const char *const *key = WORDS("replay", "log"); *key; key++) {
            const char *name = json_string_value(json_object_get(result_at(whole, i), *key));
            if (name)
                assert_string_equal(scratch_read(cli_file(merged, name)),
                                    scratch_read(cli_file(whole, name)));
        }
    }
}

static void merged_shards_are_the_whole_run(void **state) {
    (void)state;
    project("");
    expect_merge_to_match("check", "--set", "AIR=6");
    expect_merge_to_match("mutate", "--only", "reach");
    expect_merge_to_match("sweep", "--vary", "AIR=4..7");
    assert_string_equal(scratch_read(scratch_path("merged/sweep.csv")),
                        scratch_read(scratch_path("whole/sweep.csv")));
}

static void merge_refuses_what_is_not_one_whole_run(void **state) {
    (void)state;
    project("");
#define SHARD(which, out, ...)                                                                     \
    FOOTHOLD("check", "--only", "reach", "--shard", which, "--out", out, __VA_ARGS__)
    SHARD("1/3", "a", "--fresh");
    SHARD("2/3", "b", "--fresh");
    assert_refused(FOOTHOLD("merge", "a", "b"), "shards are missing: 3/3");
    assert_refused(FOOTHOLD("merge", "a", "b", "a"), "both shard 1/3");
    SHARD("3/3", "c", "--fresh", "--module", weak);
    assert_refused(FOOTHOLD("merge", "a", "b", "c"), "another build");
    SHARD("3/3", "c", "--fresh", "--budget", "1M");
    assert_refused(FOOTHOLD("merge", "a", "b", "c"), "other options");
    scratch_write("c/results.json", "{\n\"schema\": 1,\n");
    assert_refused(FOOTHOLD("merge", "a", "b", "c"), "c/results.json:3");
    assert_refused(SHARD("0/3", "c", "--fresh"), "from 1 to N");
}

static void merge_names_what_differs(void **state) {
    (void)state;
    project("");
    static const char *const cases[][3] = {
        {"--shorten", "2k", "--shorten is 2000 in b, and not given in a"},
        {"--runs", "5", "--runs is 5 in b"},
        {"--bot", "default", "--bot is default in b"},
        {"--set", "AIR=11", "AIR is 11 in b, and 10 in a"},
        {"--seed", "5", "another seed"},
        {"--level", "7", "(--level)"},
        {"--only", "doctor", "(--only)"},
        {"--fresh", "--fresh", "(--fresh)"}};
    SHARD("1/2", "a", "--jobs", "1");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SHARD("2/2", "b", cases[i][0], cases[i][1]);
        assert_refused(FOOTHOLD("merge", "a", "b"), cases[i][2]);
    }
    project("[check]\nwait_seconds = 1\n");
    SHARD("2/2", "b", "--jobs", "2");
    assert_refused(FOOTHOLD("merge", "a", "b"), "another foothold.ini");
    project("");
    SHARD("2/2", "b", "--jobs", "2");
    assert_status(FOOTHOLD("merge", "a", "b"), 0);

    FOOTHOLD("sweep", "--vary", "HAT=0", "--shard", "1/2", "--out", "a");
    FOOTHOLD("sweep", "--vary", "LIFT=0", "--shard", "2/2", "--out", "b");
    assert_refused(FOOTHOLD("merge", "a", "b"), "(--vary)");
}

static const char *fate(const cli_run *run, const char *mutant) {
    for (size_t i = 0; result_at(run, i); i++)
        if (strcmp(json_text(result_at(run, i), "mutant"), mutant) == 0)
            return json_text(result_at(run, i), "kind");
    return "absent";
}

static void mutants_are_caught_or_listed(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("mutate", project("[mutant short]\nset = AIR=8, LIFT=-2\ncaught_by = reach\n"),
                 "--only", "reach");
    assert_status(run, 0);
    assert_string_equal(fate(run, "short"), "caught");
    assert_string_equal(fate(run, "AIR=5"), "caught");
    assert_string_equal(fate(run, "AIR=20"), "survived");
    assert_string_equal(fate(run, "HAT=1"), "survived");
    assert_contains(run->out, "LIFT=-1 survived reach");
}

static void a_named_mutant_must_be_caught_by_its_own_check(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("mutate", project("[mutant short]\nset = AIR=5\ncaught_by = doctor\n"), "--named");
    assert_status(run, 1);
    assert_string_equal(fate(run, "short"), "survived");
    assert_string_equal(fate(run, "AIR=5"), "absent");
    assert_refused(FOOTHOLD("mutate", project("[mutant short]\nset = AIR=5\ncaught_by = raech\n")),
                   "foothold.ini:5: unknown check");
    assert_refused(FOOTHOLD("mutate", project("[mutant short]\nset = AR=5\n")),
                   "foothold.ini:4: unknown parameter");
    assert_refused(FOOTHOLD("mutate", project("[mutant short]\n")),
                   "foothold.ini:3: mutant short changes nothing");
}

static void a_mutant_does_not_survive_a_check_that_was_skipped(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("mutate",
                                  project("[mutant short]\nset = AIR=5\ncaught_by = softlock\n"
                                          "[mutant hat]\nset = HAT=1\ncaught_by = displays\n"),
                                  "--named");
    assert_status(run, 3);
    assert_string_equal(fate(run, "short"), "caught"); /* softlock reports that there is no route */
    assert_string_equal(fate(run, "hat"), "unsettled");
}

static void a_red_baseline_stops_a_study(void **state) {
    (void)state;
    for (const char *const *command = WORDS("mutate", "margins"); *command; command++) {
        const cli_run *run = FOOTHOLD(*command, project(""), "--set", "AIR=6");
        assert_status(run, 1);
        assert_result(run, "reach", "7", "fail", "impossible");
        assert_null(cli_result(run, *command, NULL));
    }
}

static void margins_are_the_true_limits(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("margins", project(""));
    assert_status(run, 0);
    assert_contains(run->out, "AIR holds from 10 down to 8 (-20%); at 7 this level fails");
    assert_string_equal(json_text(result_at(run, 0), "level"), "7");
    assert_near(json_number(json_object_get(result_at(run, 0), "at"), "x"), 6, 1);
    assert_contains(run->out, "AIR holds from 10 up to 60 (+500%); at 61 this level fails");
    assert_contains(run->out, "LIFT holds from 0 down to -2; at -3");
    assert_near(json_number(result_at(run, 4), "holds"), 0.306, 0.0059);
    assert_near(json_number(result_at(run, 4), "fails"), 0.295, 0.0051);
    assert_string_equal(json_text(result_at(run, 6), "kind"), "unlimited");
    assert_null(result_at(run, 7));
    assert_refused(FOOTHOLD("margins", "--param", "GRIPP"), "did you mean \"GRIP\"");
}

static void margins_keep_what_held_when_time_runs_out(void **state) {
    (void)state;
    const char *stall = scratch_write("stall", ""); /* at AIR=13, the second step up */
    const cli_run *run = FOOTHOLD("margins", project("[check]\nhang_seconds = 60\n"), "--param",
                                  "AIR", "--level", "3", "--time-limit", "4");
    remove(stall);
    assert_status(run, 3);
    assert_string_equal(json_text(result_at(run, 1), "kind"), "time");
    assert_near(json_number(result_at(run, 1), "holds"), 11, 0);
    assert_null(json_object_get(result_at(run, 1), "fails"));
    assert_contains(run->out, "AIR holds from 10 up to 11 (+10%)");
}

static double ticks_of_first(const cli_run *run) {
    return json_number(result_at(run, 0), "ticks");
}

static void mutants_start_from_the_routes_of_the_baseline(void **state) {
    (void)state;
    const char *config = project("[mutant hat]\nset = HAT=1\ncaught_by = reach\n");
    double replayed = ticks_of_first(FOOTHOLD("mutate", config, "--named"));
    assert_true(ticks_of_first(FOOTHOLD("mutate", config, "--named", "--fresh")) > 2 * replayed);
    config = project("routes = none\n[mutant hat]\nset = HAT=1\ncaught_by = reach\n");
    assert_near(ticks_of_first(FOOTHOLD("mutate", config, "--named")), replayed, 0);
}

/* These files stay as they are in every later release. */
static void what_version_1_stored_still_opens(void **state) {
    (void)state;
    const char *folder = SOURCE_DIR "/tests/study/version-1", *module = TEST_GAME("stride");
    assert_status(FOOTHOLD("mutate", folder, "--module", module, "--named"), 0);
    const char *shard = scratch_keep(string_format("%s/shard", folder));
    const cli_run *run = FOOTHOLD("merge", shard);
    assert_status(run, 1);
    const json_t *failed = assert_result(run, "reach", "7", "fail", "impossible");
    assert_string_equal(json_text(json_object_get(failed, "gap"), "direction"), "right");
    assert_status(FOOTHOLD("replay", cli_file(run, json_text(failed, "replay")), "--target", folder,
                           "--module", module),
                  0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blame_names_the_smallest_set),
        cmocka_unit_test(blame_turns_to_the_code_when_no_value_fixes_it),
        cmocka_unit_test(blame_knows_a_parameter_that_is_newer_than_the_route),
        cmocka_unit_test(blame_knows_the_seed),
        cmocka_unit_test(only_a_pass_is_a_fix),
        cmocka_unit_test(a_crash_on_the_way_is_blamed_apart_from_the_verdict),
        cmocka_unit_test(a_sweep_is_a_full_factorial_with_effects),
        cmocka_unit_test(a_level_that_is_not_settled_is_no_effect),
        cmocka_unit_test(a_sweep_takes_ranges_and_modules),
        cmocka_unit_test(a_wrong_sweep_is_refused),
        cmocka_unit_test(a_stopped_sweep_resumes),
        cmocka_unit_test(merged_shards_are_the_whole_run),
        cmocka_unit_test(merge_refuses_what_is_not_one_whole_run),
        cmocka_unit_test(merge_names_what_differs),
        cmocka_unit_test(mutants_are_caught_or_listed),
        cmocka_unit_test(a_named_mutant_must_be_caught_by_its_own_check),
        cmocka_unit_test(a_mutant_does_not_survive_a_check_that_was_skipped),
        cmocka_unit_test(a_red_baseline_stops_a_study),
        cmocka_unit_test(margins_are_the_true_limits),
        cmocka_unit_test(margins_keep_what_held_when_time_runs_out),
        cmocka_unit_test(mutants_start_from_the_routes_of_the_baseline),
        cmocka_unit_test(what_version_1_stored_still_opens),
    };
    return cmocka_run_group_tests(tests, save_routes, NULL);
}
