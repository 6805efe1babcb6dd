/* The targets check as a user meets it, on the level "field" of hoard.c.
 * `test_targets_faults N` tries N seeds. */
#include "base/text.h"
#include "support/cli.h"

#define CHECK "check", project(), "--only", "reach,targets"

static unsigned seeds = 1;

static const char *project(void) {
    return scratch_write("foothold.ini",
                         "[game]\nmodule = " GAMES_DIR "/hoard.so\n[check]\nwait_seconds = 2\n");
}

static const json_t *finding(const cli_run *run, const char *kind, const char *name) {
    assert_status(run, 1);
    const json_t *result = assert_result(run, "targets", "field", "fail", kind);
    assert_string_equal(json_text(result, "target"), name);
    return result;
}

static void each_fault_is_named_and_its_twin_passes(void **state) {
    (void)state;
    for (unsigned i = 0; i < seeds; i++) {
        const char *seed = scratch_keep(string_format("%u", i + 1));
        assert_result(FOOTHOLD(CHECK, "--seed", seed), "targets", "field", "pass", "collected");
        const cli_run *run = FOOTHOLD(CHECK, "--seed", seed, "--set", "HIGH_Y=4");
        const json_t *high = finding(run, "impossible", "high coin");
        assert_contains(json_text(high, "message"), "px below it");
        assert_near(json_number(json_object_get(high, "at"), "y"), 4, 0);
        assert_status(FOOTHOLD("replay", cli_file(run, json_text(high, "replay"))), 0);
        finding(FOOTHOLD(CHECK, "--seed", seed, "--set", "WELL=3"), "stranded", "low <coin>");
        assert_status(FOOTHOLD(CHECK, "--seed", seed, "--set", "WELL=3", "--set", "LADDER=1"), 0);
    }
}

static void a_target_that_vanishes_is_taken_only_with_the_player_there(void **state) {
    (void)state;
    assert_status(FOOTHOLD_ENGINE(CHECK, "--set", "SHRINKS=true"), 0);
    finding(FOOTHOLD(CHECK, "--set", "SHRINKS=true", "--set", "LIFETIME=1"), "blocked",
            "high coin");
    finding(FOOTHOLD(CHECK, "--set", "ALONE=true", "--set", "LIFETIME=1"), "blocked", "high coin");
}

static void a_near_miss_does_not_take_a_target_that_then_scrolls_away(void **state) {
    (void)state;
    const char *ini = scratch_write("scroll.ini", "[game]\nmodule = " GAMES_DIR "/hoard.so\n"
                                                  "routes = scroll\n[check]\nwait_seconds = 2\n");
#define SCROLLING                                                                                  \
    "check", ini, "--only", "reach,targets", "--set", "ALONE=true", "--set", "SCROLL_X=30"
    assert_status(FOOTHOLD(SCROLLING, "--set", "HIGH_Y=12", "--save"), 0);
    finding(FOOTHOLD(SCROLLING, "--set", "HIGH_Y=8"), "blocked", "high coin");
#undef SCROLLING
}

static void a_target_that_a_death_puts_back_is_not_had(void **state) {
    (void)state;
    const char *ini =
        scratch_write("respawns.ini", "[game]\nmodule = " GAMES_DIR "/hoard.so\nrespawns = true\n"
                                      "[check]\nwait_seconds = 2\n");
    for (const char *const *list = WORDS("SHRINKS=false", "SHRINKS=true"); *list; list++) {
        assert_status(
            FOOTHOLD("check", ini, "--only", "targets", "--set", *list, "--set", "POISON=2"), 0);
        const cli_run *run =
            FOOTHOLD("check", ini, "--only", "targets", "--set", *list, "--set", "POISON=1");
        assert_contains(json_text(finding(run, "stranded", "high coin"), "message"),
                        "a death puts it back");
    }
    finding(FOOTHOLD_ENGINE("check", ini, "--only", "targets", "--set", "POISON=1"), "stranded",
            "high coin");
}

static void a_target_that_a_death_beside_it_unloads_is_not_had(void **state) {
    (void)state;
    const char *ini =
        scratch_write("unloads.ini", "[game]\nmodule = " GAMES_DIR "/hoard.so\nrespawns = true\n"
                                     "[check]\nwait_seconds = 2\n");
    finding(FOOTHOLD("check", ini, "--only", "targets", "--set", "ALONE=true", "--set",
                     "GUARDED=true", "--set", "HIGH_Y=12"),
            NULL, "high coin");
}

static void a_sweep_of_rules_alone_says_where_it_met_no_win(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("sweep", project(), "--only", "rules", "--set", "ALONE=true",
                                  "--vary", "WELL=1,5");
    assert_status(run, 0);
    assert_contains(run->out, "no win was met in 1 of 2");
    assert_contains(run->out, "unwon");
    assert_contains(run->out, "1 passed, 1 never won");
}

static void what_is_not_settled_is_unknown(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD(CHECK, "--set", "HIGH_Y=4", "--budget", "20k");
    assert_result(run, "targets", "field", "unknown", "budget");
}

static void each_finding_is_a_junit_case_of_its_own(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD(CHECK, "--set", "HIGH_Y=1", "--set", "WELL=3");
    const char *junit = scratch_read(cli_file(run, "junit.xml"));
    assert_contains(junit, "name=\"field, high coin\"");
    assert_contains(junit, "name=\"field, low &#60;coin&#62;\"");
}

static void a_bad_list_is_refused(void **state) {
    (void)state;
    static const char *const words[] = {"target number 2 in the list has no name",
                                        "lists the target \"high coin\" twice", "must be finite",
                                        "the limit is 4096", "not by its place in the list"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const cli_run *run = FOOTHOLD(CHECK, "--set", "SHRINKS=true", "--set",
                                      scratch_keep(string_format("BAD_LIST=%zu", i + 1)));
        assert_status(run, 2);
        assert_contains(json_text(cli_result(run, "targets", "field"), "message"), words[i]);
    }
    if (SANITIZED) return;
    const cli_run *run = FOOTHOLD(CHECK, "--set", "BAD_LIST=6");
    assert_contains(json_text(assert_result(run, "targets", "field", "fail", "crash"), "message"),
                    "in targets");
}

static void sweeps_and_shards_have_it(void **state) {
    (void)state;
    assert_status(FOOTHOLD("sweep", project(), "--only", "targets", "--vary", "WELL=1,3", "--shard",
                           "1/2", "--out", "one"),
                  0);
    FOOTHOLD("sweep", project(), "--only", "targets", "--vary", "WELL=1,3", "--shard", "2/2",
             "--out", "two");
    const cli_run *run = FOOTHOLD("merge", "one", "two", "--out", "both");
    assert_status(run, 1);
    assert_contains(scratch_read(cli_file(run, "junit.xml")), "low &#60;coin&#62;, WELL=3");
}

/* It is last, since it leaves routes in the project. */
static void saved_routes_spare_the_search_and_serve_blame(void **state) {
    (void)state;
    assert_status(FOOTHOLD(CHECK, "--save"), 0);
    const char *first = scratch_path("routes/field.targets/1.replay"), *saved = scratch_read(first);
    assert_status(FOOTHOLD("replay", first), 0);
    const json_t *again =
        assert_result(FOOTHOLD(CHECK, "--save"), "targets", "field", "pass", NULL);
    assert_contains(json_text(again, "message"), "saved route");
    assert_in_range((long)json_number(again, "ticks"), 1, 400);
    assert_string_equal(scratch_read(first), saved);

    const cli_run *run = FOOTHOLD(CHECK, "--set", "HIGH_Y=4", "--set", "SHRINKS=true");
    assert_contains(run->out, "\nHIGH_Y (4, was 16) broke ");

    scratch_write("routes/field.targets/1.replay", "foothold replay 99\n");
    assert_refused(FOOTHOLD(CHECK), "1.replay:1: replay version 99");
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named_and_its_twin_passes),
        cmocka_unit_test(a_target_that_vanishes_is_taken_only_with_the_player_there),
        cmocka_unit_test(a_near_miss_does_not_take_a_target_that_then_scrolls_away),
        cmocka_unit_test(a_target_that_a_death_puts_back_is_not_had),
        cmocka_unit_test(a_target_that_a_death_beside_it_unloads_is_not_had),
        cmocka_unit_test(a_sweep_of_rules_alone_says_where_it_met_no_win),
        cmocka_unit_test(what_is_not_settled_is_unknown),
        cmocka_unit_test(each_finding_is_a_junit_case_of_its_own),
        cmocka_unit_test(a_bad_list_is_refused),
        cmocka_unit_test(sweeps_and_shards_have_it),
        cmocka_unit_test(saved_routes_spare_the_search_and_serve_blame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
