/* Saved routes and replays, and results that do not depend on the number of cores. */
#include "cli/fixture.h"

static void assert_route(const cli_run *run, const char *level, const char *origin) {
    assert_string_equal(json_text(assert_result(run, "reach", level, "pass", "finished"), "route"),
                        origin);
}

static void only_save_writes_in_the_project(void **state) {
    (void)state;
    const char *project = hop_project("flat, gap, chasm", "");
    assert_status(REACH(project, "--out", "../elsewhere"), 1);
    assert_string_equal(files_in(project), "foothold.ini\n");
    const cli_run *run = REACH(project, "--out", "../elsewhere", "--save");
    assert_contains(run->out, "saved 2 routes");
    assert_string_equal(files_in(project), "foothold.ini\nroutes/flat.replay\nroutes/gap.replay\n");
}

static void a_saved_route_is_used_unless_fresh(void **state) {
    (void)state;
    const char *project = hop_project("gap", ""), *route = FORMAT("%s/routes/gap.replay", project);
    assert_route(REACH(project, "--save"), "gap", "found");
    const char *saved = scratch_read(route);
    const cli_run *run = REACH(project, "--save");
    assert_route(run, "gap", "saved");
    const json_t *result = cli_result(run, "reach", "gap");
    assert_true(json_number(result, "ticks") <= 2 * json_number(result, "route_ticks"));
    assert_string_equal(scratch_read(route), saved);
    assert_route(REACH(project, "--fresh"), "gap", "found");
}

static void a_saved_route_lists_buttons_in_the_games_order(void **state) {
    (void)state;
    const char *project = hop_project("flat", "");
    const char *route = scratch_write(FORMAT("%s/routes/flat.replay", project),
                                      "foothold replay 1\ngame hop\nlevel flat\nseed 1\ninputs\n"
                                      "1 jump\n39 right\n1 jump right\nend won 41\n");
    assert_route(REACH(project, "--save"), "flat", "saved");
    assert_contains(scratch_read(route), "right jump");
}

static void check_uses_todays_values_and_replay_the_saved_ones(void **state) {
    (void)state;
    const char *project = hop_project("chasm", "");
    assert_status(REACH(project, "--set", "JUMP_V=12", "--save"), 0);
    const char *saved = scratch_read(FORMAT("%s/routes/chasm.replay", project));
    assert_result(REACH(project, "--save"), "reach", "chasm", "fail", NULL);
    assert_string_equal(scratch_read(FORMAT("%s/routes/chasm.replay", project)), saved);

    const cli_run *run = RUN(project, "replay", "routes/chasm.replay");
    assert_status(run, 0);
    assert_contains(run->out, "JUMP_V=12");
    assert_status(RUN(project, "replay", "routes/chasm.replay", "--set", "JUMP_V=6"), 1);
}

static void an_outgrown_route_is_replaced_only_by_save(void **state) {
    (void)state;
    const char *project = hop_project("gap", ""), *route = FORMAT("%s/routes/gap.replay", project);
    assert_status(REACH(project, "--save"), 0);
    const char *saved = scratch_read(route);
    const cli_run *run = REACH(project, "--set", "GOAL_X=300");
    assert_status(run, 0);
    assert_contains(run->out, "no longer wins");
    assert_string_equal(scratch_read(route), saved);
    assert_status(REACH(project, "--set", "GOAL_X=300", "--save"), 0);
    assert_route(REACH(project, "--set", "GOAL_X=300"), "gap", "saved");
}

static void replay_says_where_it_stops_matching(void **state) {
    (void)state;
    const char *project = hop_project("flat", "");
    scratch_write(FORMAT("%s/run.replay", project),
                  "foothold replay 1\ngame hop\nlevel flat\nseed 1\ninputs\n"
                  "5 right @ 20 0\n1 right jump @ 24 6\nend playing 6\n");
    assert_status(RUN(project, "replay", "run.replay"), 0);
    const cli_run *run = RUN(project, "replay", "run.replay", "--set", "JUMP_V=5");
    assert_status(run, 1);
    assert_contains(run->out, "tick 6 (run.replay:7): the player is at (24, 5), not (24, 6)");
    assert_contains(run->out, "it matched up to tick 5");
}

static json_t *without_times(const cli_run *run) {
    assert_int_equal(json_object_del(run->json, "seconds"), 0);
    const json_t *list = json_object_get(run->json, "results");
    for (size_t i = 0; i < json_array_size(list); i++)
        json_object_del(json_array_get(list, i), "seconds");
    return run->json;
}

static void assert_same_on_one_core_and_two(const char *target, const char *module, int status) {
    const cli_run *runs[2];
    for (int i = 0; i < 2; i++) {
        runs[i] = FOOTHOLD("check", target, "--only", "reach", "--fresh", "--jobs", i ? "2" : "1",
                           "--out", FORMAT("jobs-%d-%d", status, i), "--module", module);
        assert_status(runs[i], status);
    }
    assert_true(json_equal(without_times(runs[0]), without_times(runs[1])));
    const json_t *list = json_object_get(runs[0]->json, "results");
    assert_true(json_array_size(list) > 2);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_text(json_array_get(list, i), "replay");
        assert_string_equal(scratch_read(cli_file(runs[0], name)),
                            scratch_read(cli_file(runs[1], name)));
    }
}

static void jobs_change_no_result(void **state) {
    (void)state;
    assert_same_on_one_core_and_two(hop_project("chasm, flat, abort-tick, gap", ""),
                                    TEST_GAME("hop"), 1);
    assert_same_on_one_core_and_two(SOURCE_DIR "/examples/puff", BUILD_DIR "/puff.so", 0);
}

static void odd_level_names_survive_the_round_trip(void **state) {
    (void)state;
    static const char *const levels[] = {
        "two words", "it's",    "say \"hi\"", "back\\slash", "\033[31mred", "line\nbreak",
        "caf\xe9",   "caf\xe8", "café",       "a/b",         "a-b",         "../up",
        "/root",     "A-B",     "-dash",      "# hash",      "%s%n"};
    text names = {0};
    for (size_t i = 0; i < COUNT_OF(levels); i++) text_printf(&names, "%s|", levels[i]);
    const char *project = hop_project("flat", "");
    edit_file(FORMAT("%s/foothold.ini", project), "levels = flat\n", "");
    cli_options odd = {.folder = project,
                       .environment = WORDS(FORMAT("HOP_LEVELS=%s", names.items))};
    LIST_FREE(&names);
    assert_status(cli_wait(cli_start(WORDS("check", "--only", "reach", "--save"), odd)), 0);
    assert_int_equal(count_of(files_in(project), "routes/"), COUNT_OF(levels));

    const cli_run *run = cli_wait(cli_start(WORDS("check", "--only", "reach"), odd));
    assert_int_equal(count_of(run->out, "by the saved route"), COUNT_OF(levels));
    size_t alike = COUNT_OF(levels) - 1; /* the game knows none of these names */
    assert_int_equal(count_of(run->out, "plays exactly as"), alike);
    assert_int_equal(count_of(run->out, "\n"), COUNT_OF(levels) + alike + 2);
    assert_null(strpbrk(run->out, "\033\xe9"));
    const json_t *list = json_object_get(run->json, "results");
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        const char *file = cli_file(run, json_text(json_array_get(list, i), "replay"));
        const cli_run *again = cli_wait(cli_start(WORDS("replay", file), odd));
        assert_status(again, 0);
        assert_contains(again->out, scratch_keep(string_printable(levels[i])));
        again = cli_wait(cli_start(
            WORDS("check", "--only", "reach", "--out", "one", "--level", levels[i]), odd));
        assert_contains(again->out, "1 passed");
    }
}

int run_routes_tests(void) {
    const struct CMUnitTest routes[] = {
        cmocka_unit_test(only_save_writes_in_the_project),
        cmocka_unit_test(a_saved_route_is_used_unless_fresh),
        cmocka_unit_test(a_saved_route_lists_buttons_in_the_games_order),
        cmocka_unit_test(check_uses_todays_values_and_replay_the_saved_ones),
        cmocka_unit_test(an_outgrown_route_is_replaced_only_by_save),
        cmocka_unit_test(replay_says_where_it_stops_matching),
        cmocka_unit_test(jobs_change_no_result),
        cmocka_unit_test(odd_level_names_survive_the_round_trip),
    };
    return cmocka_run_group_tests(routes, NULL, NULL);
}
