/* A wrong call, config, game or file gets status 2 and a message that says what to change. */
#include "cli/fixture.h"

static void wrong_calls_name_the_nearest(void **state) {
    (void)state;
    const char *project = hop_project("flat, gap", "");
    assert_refused(RUN(project, "chekc"), "did you mean \"check\"?");
    assert_refused(RUN(project, "check", "--levle", "gap"), "did you mean \"--level\"?");
    assert_refused(RUN(project, "check", "--only", "raech"), "did you mean \"reach\"?");
    assert_refused(RUN(project, "check", "--level", "falt"), "did you mean \"flat\"?");
    assert_refused(RUN(project, "check", "--set", "jump_v=3"), "did you mean \"JUMP_V\"?");
    assert_refused(RUN(project, "check", "--set", "WIND=3"), "PIT_X");
    assert_string_equal(files_in(project), "foothold.ini\n");
}

static void wrong_values_name_their_flag(void **state) {
    (void)state;
    static const struct {
        const char *flag, *value, *message;
    } calls[] = {
        {"--jobs", "0", "--jobs"},
        {"--jobs", "many", "--jobs"},
        {"--budget", "0", "--budget"},
        {"--budget", "-5", "--budget"},
        {"--seed", "1.5", "--seed"},
        {"--seed", NULL, "--seed"},
        {"--out", "", "--out"},
        {"--only", "", "--only"},
        {"--fresh=no", NULL, "--fresh"},
        {"--set", "JUMP_V", "NAME=VALUE"},
        {"--set", "JUMP_V=high", "high"},
        {"--set", "JUMP_V=1.5", "JUMP_V is an int"},
        {"--set", "MENDED=2", "MENDED is a bool"},
        {".", "surplus", "surplus"},
    };
    const char *project = hop_project("flat", "");
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_refused(RUN(project, "check", calls[i].flag, calls[i].value), calls[i].message);
    assert_refused(RUN(project, "replay"), "FILE");
}

static void help_is_no_error(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("--help");
    assert_status(run, 0);
    assert_contains(run->out, "replay");
    run = FOOTHOLD("check", "--help");
    assert_status(run, 0);
    assert_contains(run->out, "--budget");
    assert_status(FOOTHOLD("--version"), 0);
    assert_refused(FOOTHOLD(NULL), "check");
}

static void a_missing_game_is_refused(void **state) {
    (void)state;
    assert_refused(FOOTHOLD("check"), "foothold.ini");
    assert_refused(FOOTHOLD("check", "nowhere"), "nowhere");
    assert_refused(FOOTHOLD("check", "absent.so"), "absent.so");
    const cli_run *run =
        FOOTHOLD("check", scratch_write("unbuilt/foothold.ini", "[game]\nmodule = hop.so\n"));
    assert_refused(run, "foothold.ini:2: ");
    assert_refused(run, "build the game first");
    assert_refused(FOOTHOLD("check", scratch_write("text.so", "text")), "cannot load the module");
    assert_refused(FOOTHOLD("check", TEST_GAME("stranger")), "does not export foothold_game");
}

static void a_game_that_breaks_the_contract_is_refused(void **state) {
    (void)state;
    static const char *const flaws[][2] = {
        {"future", "upgrade foothold"},
        {"unversioned", "set it to FH_GAME_VERSION"},
        {"null", "returned NULL"},
        {"tickless", "fh_game.tick is NULL"},
        {"blind", "fh_game.observe is NULL"},
        {"backward", "tick_hz is -60"},
        {"abort", "in loading, after printing: no assets here"},
        {"empty", "no levels"},
    };
    for (size_t i = 0; i < COUNT_OF(flaws); i++) {
        cli_options flawed = {.environment = WORDS(FORMAT("HOP_FLAW=%s", flaws[i][0]))};
        assert_refused(cli_wait(cli_start(WORDS("check", TEST_GAME("hop")), flawed)), flaws[i][1]);
    }
}

static void a_level_that_will_not_start_is_refused_alone(void **state) {
    (void)state;
    const cli_run *run = REACH(hop_project("refused, flat", ""), NULL);
    assert_refused(run, "no such map");
    assert_result(run, "reach", "refused", "unknown", "refused");
    assert_result(run, "reach", "flat", "pass", "finished");
}

static void a_bad_config_line_is_named(void **state) {
    (void)state;
    assert_refused(REACH(hop_project("flat", "bugdet = 5"), NULL),
                   "foothold.ini:5: unknown [check] key \"bugdet\"; did you mean \"budget\"?");
    assert_refused(REACH(hop_project("flat", "just words"), NULL), "foothold.ini:5: ");
    assert_refused(REACH(hop_project("*.tmx", ""), NULL), "foothold.ini:3: ");
    const cli_run *run = REACH(hop_project("flat\ninputs = right+jmup", ""), NULL);
    assert_refused(run, "foothold.ini:4: ");
    assert_refused(run, "did you mean \"jump\"?");
}

static void a_damaged_replay_is_refused(void **state) {
    (void)state;
    static const char *const damage[][3] = {
        {"foothold replay 1", "foothold replay 9", "flat.replay:1: "},
        {"end won", "# end won", "flat.replay"},
        {"inputs\n", "inputs\n<<<<<<< HEAD\n", "conflict"},
        {" right", " rihgt", "did you mean \"right\"?"},
        {"level flat", "level refused", "no such map"},
    };
    const char *project = hop_project("flat", "");
    assert_status(REACH(project, "--save"), 0);
    const char *route = FORMAT("%s/routes/flat.replay", project), *sound = scratch_read(route);
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        scratch_write(route, sound);
        edit_file(route, damage[i][0], damage[i][1]);
        assert_refused(RUN(project, "replay", route), damage[i][2]);
    }
    assert_refused(RUN(project, "replay", "absent.replay"), "absent.replay");
}

static void a_damaged_saved_route_is_refused_until_replaced(void **state) {
    (void)state;
    const char *project = hop_project("flat", "");
    scratch_write(FORMAT("%s/routes/flat.replay", project), "foothold replay 1\nnonsense\n");
    const cli_run *run = REACH(project, NULL);
    assert_refused(run, "flat.replay:2: ");
    assert_refused(run, "--fresh --save");
    assert_status(REACH(project, "--fresh", "--save"), 0);
    assert_status(REACH(project, NULL), 0);
}

static void what_cannot_be_written_is_refused(void **state) {
    (void)state;
    const char *project = hop_project("flat", "");
    const cli_run *run = REACH(project, "--out", "foothold.ini/out");
    assert_refused(run, "foothold.ini: cannot make this folder");
    assert_string_equal(run->out, ""); /* before any search */
    scratch_write(FORMAT("%s/routes", project), "a file in the way");
    assert_refused(REACH(project, "--save"), "routes");
}

static void a_game_that_no_longer_loads_leaves_no_old_pass(void **state) {
    (void)state;
    const char *project = hop_project("flat", "");
    const char *results = cli_file(REACH(project, NULL), "results.json");
    assert_true(file_exists(results));
    assert_refused(REACH(project, "--module", TEST_GAME("stranger")), "foothold_game");
    assert_false(file_exists(results));
}

int run_errors_tests(void) {
    const struct CMUnitTest errors[] = {
        cmocka_unit_test(wrong_calls_name_the_nearest),
        cmocka_unit_test(wrong_values_name_their_flag),
        cmocka_unit_test(help_is_no_error),
        cmocka_unit_test(a_missing_game_is_refused),
        cmocka_unit_test(a_game_that_breaks_the_contract_is_refused),
        cmocka_unit_test(a_level_that_will_not_start_is_refused_alone),
        cmocka_unit_test(a_bad_config_line_is_named),
        cmocka_unit_test(a_damaged_replay_is_refused),
        cmocka_unit_test(a_damaged_saved_route_is_refused_until_replaced),
        cmocka_unit_test(what_cannot_be_written_is_refused),
        cmocka_unit_test(a_game_that_no_longer_loads_leaves_no_old_pass),
    };
    return cmocka_run_group_tests(errors, NULL, NULL);
}
