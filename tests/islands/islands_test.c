/* A hard level is searched in two processes, and nothing but the time taken shows on how many
 * cores. */
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "support/cli.h"

static const char *cliff(const char *module, const char *level, const char *keys) {
    char *ini = string_format("[game]\nmodule = %s\nlevels = %s\n[check]\nwait_seconds = 2\n%s\n",
                              module, level, keys);
    return scratch_write("foothold.ini", scratch_keep(ini));
}

static const cli_run *reach(const char *project, const char *jobs) {
    const cli_run *run = FOOTHOLD("check", project, "--only", "reach", "--jobs", jobs);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1); /* no process is left */
    return run;
}

static const char *replay_of(const cli_run *run, const json_t *result) {
    return scratch_read(cli_file(run, json_text(result, "replay")));
}

/* The result, which must be the same on one core and on two, and so must its replay. */
static const json_t *agreed(const char *module, const char *level, const char *keys,
                            const char *outcome, const char *kind) {
    json_t *made[2];
    const char *replays[2];
    for (size_t i = 0; i < 2; i++) {
        const cli_run *run = reach(cliff(module, level, keys), i ? "2" : "1");
        made[i] = (json_t *)assert_result(run, "reach", level, outcome, kind);
        replays[i] = replay_of(run, made[i]);
        json_object_del(made[i], "seconds");
    }
    assert_string_equal(scratch_keep(json_dumps(made[0], 0)), scratch_keep(json_dumps(made[1], 0)));
    assert_string_equal(replays[0], replays[1]);
    return made[0];
}

static double x_of(const json_t *result) {
    return json_number(json_object_get(result, "at"), "x");
}

static void cores_change_no_verdict(void **state) {
    (void)state;
    const json_t *result = agreed(TEST_GAME("cliff"), "plain", "budget = 20M", "fail", "blocked");
    assert_in_range(x_of(result), 590, 610);
#ifdef HAS_AUTOMATIC
    result = agreed(TEST_GAME("automatic"), "plain", "budget = 20M", "fail", "blocked");
    assert_in_range(x_of(result), 590, 610);
#endif
}

static void the_budget_bounds_both_islands(void **state) {
    (void)state;
    const json_t *result =
        agreed(TEST_GAME("cliff"), "quiet", "budget = 600k", "unknown", "budget");
    assert_in_range(json_number(result, "ticks"), 500000, 605000);
}

static void the_second_island_can_find_the_route(void **state) {
    (void)state;
    agreed(TEST_GAME("cliff"), "prize", "", "pass", "finished");
}

static void a_fault_in_the_second_island_is_a_finding(void **state) {
    (void)state;
    static const char *const faults[][3] = {{"abort", "crash", "SIGABRT"},
                                            {"exit", "crash", "exited with status 0 in tick"},
                                            {"hang", "hang", "did not return from tick"},
                                            {"both-die", "crash", "in tick"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const json_t *result =
            agreed(TEST_GAME("cliff"), faults[i][0], "hang_seconds = 0.5", "fail", faults[i][1]);
        assert_contains(json_text(result, "message"), faults[i][2]);
        assert_true(x_of(result) >= 300); /* so the inputs are those that led there */
    }
}

/* The first island of "meet" waits, inside a tick, for the second to run. */
static void islands_run_at_once_only_on_a_spare_core(void **state) {
    (void)state;
    const char *project = cliff(TEST_GAME("cliff"), "meet", "budget = 600k");
    assert_result(reach(project, "2"), "reach", "meet", "unknown", "budget");
    project = cliff(TEST_GAME("cliff"), "meet", "budget = 600k\nhang_seconds = 0.3");
    assert_result(reach(project, "1"), "reach", "meet", "fail", "hang");
}

static void a_game_with_threads_is_not_forked(void **state) {
    (void)state;
    const char *project = cliff(TEST_GAME("cliff"), "threaded", "budget = 600k");
    assert_result(reach(project, "2"), "reach", "threaded", "unknown", "budget");
}

static void each_island_has_its_own_place_in_an_open_file(void **state) {
    (void)state;
#ifndef HAS_AUTOMATIC
    skip(); /* the place is the agent's to keep */
#endif
    const char *project = cliff(TEST_GAME("cliff"), "reader", "budget = 600k");
    assert_result(reach(project, "1"), "reach", "reader", "unknown", "budget");
}

static void a_stop_leaves_no_island(void **state) {
    (void)state;
    const char *marker = scratch_path("hanging");
    unlink(marker);
    assert_int_equal(mkfifo(marker, 0600), 0);
    const char *project = cliff(TEST_GAME("cliff"), "hang", "hang_seconds = 200");
    cli_run *run = cli_start(WORDS("check", project, "--only", "reach"), (cli_options){0});
    close(open(marker, O_RDONLY));
    kill(-run->pid, SIGINT);
    assert_status(cli_wait(run), 128 + SIGINT);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

int main(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that a process left behind becomes our child */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cores_change_no_verdict),
        cmocka_unit_test(the_budget_bounds_both_islands),
        cmocka_unit_test(the_second_island_can_find_the_route),
        cmocka_unit_test(a_fault_in_the_second_island_is_a_finding),
        cmocka_unit_test(islands_run_at_once_only_on_a_spare_core),
        cmocka_unit_test(a_game_with_threads_is_not_forked),
        cmocka_unit_test(each_island_has_its_own_place_in_an_open_file),
        cmocka_unit_test(a_stop_leaves_no_island),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
