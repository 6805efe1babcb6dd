/* What a LÖVE game meets under Foothold. The cases are in engine/adapter.lua. */
#include "base/text.h"
#include "support/real_engine.h"

#define FIXTURE SOURCE_DIR "/tests/love/engine"

static const cli_run *check(const char *game, const char *checks, const char *level) {
    const char *folder =
        real_engine_project("love", game, FIXTURE "/adapter.lua", FORMAT("levels = %s\n", level));
    return FOOTHOLD("check", folder, "--only", checks, "--budget", "7k");
}

static void sizes_errors_keys_sounds_and_locals_are_true(void **state) {
    (void)state;
    assert_result(check(FIXTURE, "reach", "truths"), "reach", "truths", "pass", "finished");
}

static void a_love_file_runs_as_its_folder_does(void **state) {
    (void)state;
    const char *archive = scratch_path("my game.love");
    assert_status(cli_wait(cli_start(
                      WORDS("-E", "tar", "cf", archive, "--format=zip", "main.lua", "conf.lua"),
                      (cli_options){.folder = FIXTURE, .program = "cmake"})),
                  0);
    assert_result(check(archive, "reach", "truths"), "reach", "truths", "pass", "finished");
}

static void snapshots_hold_threads_saves_chance_and_compiled_code(void **state) {
    (void)state;
    const cli_run *run = check(FIXTURE, "reach,doctor", "restless");
    assert_result(run, "reach", "restless", "pass", "finished");
    assert_result(run, "doctor", "restless", "pass", "deterministic");
}

static void an_error_is_a_crash_whatever_the_games_handler_does(void **state) {
    (void)state;
    const cli_run *run = check(FIXTURE, "reach", "crash");
    assert_result(run, "reach", "crash", "fail", "crash");
    assert_contains(run->out, "main.lua:32: attempt to index local 'thing'");
    assert_contains(run->out, "at main.lua:22: in function");
}

static void quitting_is_a_crash(void **state) {
    (void)state;
    const cli_run *run = check(FIXTURE, "reach", "quit");
    assert_result(run, "reach", "quit", "fail", "crash");
    assert_contains(run->out, "the game quit");
}

static void reading_a_canvas_is_refused_by_name(void **state) {
    (void)state;
    assert_refused(check(FIXTURE, "reach", "pixels"), "(ImageData:getPixel)");
}

static void a_folder_without_a_game_is_named(void **state) {
    (void)state;
    assert_refused(check(SOURCE_DIR "/tests/love", "reach", "truths"), "has no main.lua");
}

int main(void) {
    if (!real_engine_set_up(LOVE_PROGRAM)) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_errors_keys_sounds_and_locals_are_true),
        cmocka_unit_test(a_love_file_runs_as_its_folder_does),
        cmocka_unit_test(snapshots_hold_threads_saves_chance_and_compiled_code),
        cmocka_unit_test(an_error_is_a_crash_whatever_the_games_handler_does),
        cmocka_unit_test(quitting_is_a_crash),
        cmocka_unit_test(reading_a_canvas_is_refused_by_name),
        cmocka_unit_test(a_folder_without_a_game_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
