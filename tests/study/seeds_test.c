/* --seeds, on a game whose every fifth seed cannot be finished. */
#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "support/cli.h"

static const char *project(const char *check) {
    char *content = string_format("[game]\nmodule = %s\n[check]\n%s\n", TEST_GAME("chasms"), check);
    return scratch_write("foothold.ini", scratch_keep(content));
}

static const char *read_file(const char *path) {
    text content = {0};
    assert_true(file_read(path, 1 << 24, &content, &(struct error){0}));
    return scratch_keep(text_take(&content));
}

static size_t count_in(const char *whole, const char *part) {
    size_t count = 0;
    for (const char *at = whole; (at = strstr(at, part)); at++) count++;
    return count;
}

static const json_t *row_of(const cli_run *run, size_t which) {
    return json_array_get(json_object_get(run->json, "seeds"), which);
}

static void assert_seeds(const json_t *row, const char *key, const char *wanted) {
    assert_string_equal(scratch_keep(json_dumps(json_object_get(row, key), 0)), wanted);
}

static void bad_seeds_are_named_and_equal_ones_told_once(void **state) {
    (void)state;
    const char *summary = scratch_write("summary.md", "");
    const char *variable = scratch_keep(string_format("GITHUB_STEP_SUMMARY=%s", summary));
    const cli_run *run =
        cli_wait(cli_start(WORDS("check", project("seeds = 1..20, 25"), "--only=reach"),
                           (cli_options){.environment = WORDS(variable, "GITHUB_ACTIONS=true")}));
    assert_status(run, 1);
    assert_seeds(row_of(run, 0), "failed", "[5, 10, 15, 20, 25]");
    /* Wilson's interval for 16 of 21 is 0.5491 to 0.8937. */
    assert_contains(run->out,
                    "cave: 16 of 21 seeds can be finished (95% interval: 54.9% to 89.4%)");
    assert_contains(run->out, "cave, seed 5: reach (impossible) is the same on seeds 15, 25");
    assert_int_equal(count_in(run->out, "FAIL "), 2);
    assert_int_equal(count_in(run->out, "::error "), 2);
    assert_int_equal(count_in(read_file(summary), "| fail |"), 2);
    assert_contains(read_file(summary), "the same on seed 20");
    assert_int_equal(count_in(read_file(cli_file(run, "junit.xml")), "<failure"), 5);
    assert_contains(read_file(cli_file(run, "junit.xml")), "name=\"cave, seed 25\"");
    assert_int_equal(count_in(read_file(cli_file(run, "report.html")), "\"kind\":\"impossible\""),
                     2);

    const json_t *last = json_array_get(json_object_get(run->json, "results"), 20);
    assert_int_equal(json_number(last, "seed"), 25);
    assert_non_null(json_object_get(last, "gap"));
    assert_string_equal(json_text(last, "replay"), "replays/reach-cave@25.replay");
    assert_contains(FOOTHOLD("replay", cli_file(run, json_text(last, "replay")))->out, "seed 25");
}

static void an_unsettled_seed_is_never_counted_as_finished(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", project(""), "--only=reach", "--seeds=4..6", "--budget=9");
    assert_status(run, 3);
    assert_seeds(row_of(run, 0), "unknown", "[4, 5, 6]");
    assert_contains(run->out, "0 of 3 seeds can be finished (95% interval: 0% to 100%)");
}

static void each_seed_has_a_saved_route_of_its_own(void **state) {
    (void)state;
    const char *target = project("seeds = 9..11");
    assert_status(FOOTHOLD("check", target, "--only=reach", "--set=WIDE=3", "--seed=11", "--save"),
                  0);
    assert_status(
        FOOTHOLD("check", target, "--only=reach", "--set=WIDE=3", "--seeds=10,9", "--save"), 0);
    const cli_run *run = FOOTHOLD("check", target, "--only=reach", "--set=WIDE=3");
    assert_int_equal(count_in(read_file(cli_file(run, "results.json")), "\"route\": \"saved\""), 3);
    assert_contains(FOOTHOLD("check", target, "--only=reach")->out, "\nWIDE (");
}

static void shards_merge_to_the_same_count(void **state) {
    (void)state;
    const char *target = project("seeds = 1..10, 18446744073709551615");
    const cli_run *whole = FOOTHOLD("check", target, "--only=reach");
    assert_seeds(row_of(whole, 0), "failed", "[5, 10, \"18446744073709551615\"]");
    FOOTHOLD("check", target, "--only=reach", "--shard=1/2", "--out=a");
    FOOTHOLD("check", target, "--only=reach", "--shard=2/2", "--out=b");
    assert_true(json_equal(row_of(whole, 0), row_of(FOOTHOLD("merge", "b", "a"), 0)));
    FOOTHOLD("check", target, "--only=reach", "--shard=2/2", "--out=b", "--seeds=1..11");
    assert_refused(FOOTHOLD("merge", "a", "b"), "other seeds");
}

static void a_sweep_counts_seeds_in_each_cell(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("sweep", project(""), "--vary=WIDE=3,12", "--seeds=1..10", "--verbose");
    assert_seeds(row_of(run, 0), "failed", "[]");
    assert_seeds(row_of(run, 1), "failed", "[5, 10]");
    assert_contains(run->out, "alone: 10 to 8 of 10");
    assert_contains(read_file(cli_file(run, "sweep.csv")), "x,y,seed,message");
}

static void a_stopped_run_goes_on_from_there(void **state) {
    (void)state;
    const char *const *words =
        WORDS("check", project("seeds = 1..60"), "--only=reach", "--jobs=1", "--out=long");
    cli_run *first = cli_start(words, (cli_options){0});
    while (!file_exists(cli_file(first, "replays/reach-cave@7.replay"))) usleep(1000);
    kill(first->pid, SIGTERM);
    if (cli_wait(first)->status == 1) skip(); /* it ended before the signal came */
    assert_true(json_array_size(json_object_get(row_of(first, 0), "unknown")) > 0);
    const cli_run *second = cli_wait(cli_start(words, (cli_options){0}));
    assert_contains(second->out, "resuming: ");
    assert_contains(second->out, "48 of 60 seeds can be finished");
    assert_contains(second->out, "FAIL reach    cave, seed 5 ");
    assert_true(file_exists(cli_file(second, "replays/reach-cave@5.replay")));
}

static void wrong_lists_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1-30", "as 1..30"},          {"9..3", "runs backwards"},
        {"1..", "not a whole number"}, {"1..1,000", "write 1000"},
        {"1..1.000", "write 1000"},    {"0..18446744073709551615", "limit of 100000"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(FOOTHOLD("check", project(""), "--seeds", cases[i][0]), cases[i][1]);
        const char *line = scratch_keep(string_format("seeds = %s", cases[i][0]));
        const cli_run *run = FOOTHOLD("check", project(line));
        assert_refused(run, cases[i][1]);
        assert_contains(run->err, "foothold.ini:4");
    }
    assert_refused(FOOTHOLD("check", project(""), "--seeds=1..3", "--seed=2"), "not both");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_seeds_are_named_and_equal_ones_told_once),
        cmocka_unit_test(an_unsettled_seed_is_never_counted_as_finished),
        cmocka_unit_test(shards_merge_to_the_same_count),
        cmocka_unit_test(a_sweep_counts_seeds_in_each_cell),
        cmocka_unit_test(a_stopped_run_goes_on_from_there),
        cmocka_unit_test(wrong_lists_are_refused),
        cmocka_unit_test(each_seed_has_a_saved_route_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
