#include "planted.h"

#include "project/replay.h"

static const char *games;
static unsigned turn;
static const char *budget = "3M"; /* more on a run with more seeds, to outlast the unlucky ones */
static unsigned seeds;            /* 0: those of each fault */

const char *planted_project(const char *module, const char *levels, const char *more) {
    char *content = string_format("[game]\nmodule = %s\nlevels = %s\n%s\n", module, levels, more);
    return scratch_write("foothold.ini", scratch_keep(content));
}

static uint64_t presses_in(const char *path) {
    replay shown;
    inputs played = {0};
    struct error error;
    assert_true(replay_read(path, &shown, &error));
    replay_inputs(&shown, &played);
    uint64_t presses = inputs_presses(&played);
    LIST_FREE(&played);
    replay_free(&shown);
    return presses;
}

static void assert_caught(const planted *fault, const cli_run *run) {
    const json_t *found = assert_result(run, fault->check, fault->game, "fail", fault->kind);
    assert_status(run, 1);
    assert_int_equal(json_array_size(json_object_get(run->json, "results")), 1);
    assert_contains(json_text(found, "message"), fault->words);
    const json_t *at = json_object_get(found, "at");
    double x = json_number(at, "x"), y = json_number(at, "y");
    if (fault->at.w > 0) {
        assert_near(x, fault->at.x + fault->at.w / 2, fault->at.w / 2);
        assert_near(y, fault->at.y + fault->at.h / 2, fault->at.h / 2);
    }
    const char *path = cli_file(run, json_text(found, "replay"));
    assert_in_range(presses_in(path), 0, fault->most_presses);
    assert_status(FOOTHOLD("replay", path), 0);
}

/* On the first seed, with the default budget. */
static void expect_the_same_at_an_engines_costs(const planted *fault) {
    char *more = string_format("[check]\nwait_seconds = 1\n[rules]\n%s", fault->rules);
    const char *target = planted_project(games, fault->game, scratch_keep(more));
    assert_result(FOOTHOLD_QUICK_ENGINE("check", target, "--only", "rules", "--set", "FAULTY=true"),
                  "rules", fault->game, "fail", fault->kind);
    assert_result(FOOTHOLD_QUICK_ENGINE("check", target, "--only", "rules"), "rules", fault->game,
                  "pass", NULL);
}

static void is_caught_and_its_twin_passes(void **state) {
    const planted *fault = *state;
    if (fault->seeds == 1 && turn++ % 2) skip_when_brief(); /* half of the rarer faults */
    char *more = string_format("[check]\nbudget = %s\nwait_seconds = %d\n[rules]\n%s", budget,
                               strcmp(fault->check, "softlock") == 0 ? 8 : 1, fault->rules);
    const char *target = planted_project(games, fault->game, scratch_keep(more));
    for (unsigned i = 1; i <= (seeds ? seeds : fault->seeds); i++) {
        const char *seed = scratch_keep(string_format("%u", i));
        assert_caught(fault, FOOTHOLD("check", target, "--only", fault->check, "--seed", seed,
                                      "--set", "FAULTY=true"));
        const cli_run *twin = FOOTHOLD("check", target, "--only", fault->check, "--seed", seed);
        assert_result(twin, fault->check, fault->game, "pass", NULL);
        assert_status(twin, 0);
    }
    if (!run_is_brief() && strcmp(fault->check, "rules") == 0)
        expect_the_same_at_an_engines_costs(fault);
}

int planted_run(const char *module, const planted *faults, size_t count, int argc, char **argv) {
    games = module;
    seeds = run_is_brief() ? 1 : 0;
    if (argc > 1) seeds = (unsigned)strtoul(argv[1], NULL, 10), budget = "20M";
    if (argc > 2) cmocka_set_test_filter(argv[2]);
    struct CMUnitTest *tests = memory_new(count, sizeof *tests);
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){.name = faults[i].game,
                                       .test_func = is_caught_and_its_twin_passes,
                                       .initial_state = (void *)&faults[i]};
    int failed = _cmocka_run_group_tests("planted faults", tests, count, NULL, NULL);
    free(tests);
    return failed;
}
