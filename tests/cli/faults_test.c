/* Whatever a game does, the checker reports it, goes on, and leaves no process behind. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/fixture.h"

static const char *const entries[] = {"start", "tick", "observe"};

/* Orphans become children of this program, so any process that a run left behind shows here. */
static int adopt_orphans(void **state) {
    (void)state;
    return prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static void assert_no_process_is_left(void) {
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

static void assert_finding(const char *fault, const char *kind, const char *cause,
                           const char *more) {
    const char *project =
        hop_project(FORMAT("%s-start, %s-tick, %s-observe, gap", fault, fault, fault), more);
    const cli_run *run = REACH(project, "--jobs", "4");
    assert_status(run, 1);
    assert_result(run, "reach", "gap", "pass", "finished");
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        const char *level = FORMAT("%s-%s", fault, entries[i]);
        const char *message =
            json_text(assert_result(run, "reach", level, "fail", kind), "message");
        assert_contains(message, cause);
        assert_contains(message, FORMAT(" %s", entries[i]));
        assert_contains(scratch_read(replay_of(run, level)), FORMAT("\nend %s ", kind));
        const cli_run *again = RUN(project, "replay", replay_of(run, level));
        assert_contains(again->out, cause);
        assert_contains(again->out, "matches: ");
        assert_status(again, 0);
    }
    assert_no_process_is_left();
}

static void a_signal_is_a_crash(void **state) {
    (void)state;
    assert_finding("segv", "crash", "SIGSEGV", "");
    assert_finding("abort", "crash", "SIGABRT", "");
    assert_finding("pipe", "crash", "SIGPIPE", ""); /* which the checker itself survives */
}

static void even_a_clean_exit_is_a_crash(void **state) {
    (void)state;
    assert_finding("exit", "crash", "exited with status", "");
}

static void a_stack_overflow_is_a_crash(void **state) {
    (void)state;
    assert_finding("overflow", "crash", "the game ", ""); /* a sanitizer turns it into an exit */
}

static void a_call_that_never_returns_is_a_hang(void **state) {
    (void)state;
    assert_finding("hang", "hang", "did not return", "hang_seconds = 0.1");
}

static void a_mended_game_passes_and_its_crash_no_longer_replays(void **state) {
    (void)state;
    const char *project = hop_project("abort-tick", "");
    const char *crash = replay_of(REACH(project, "--out", "before"), "abort-tick");
    assert_status(REACH(project, "--set", "MENDED=true"), 0);
    const cli_run *run = RUN(project, "replay", crash, "--set", "MENDED=true");
    assert_status(run, 1);
    assert_null(strstr(run->out, "SIGABRT"));
}

static void untidy_games_pass(void **state) {
    (void)state;
    const cli_run *run =
        REACH(hop_project("fork-start, fork-tick, spawn-tick, close-start, read-tick", ""), NULL);
    assert_status(run, 0);
    assert_no_process_is_left();
}

static void prints_go_to_a_capped_log(void **state) {
    (void)state;
    const char *project = hop_project("print-tick, segv-tick", "");
    const cli_run *run = REACH(project, NULL);
    assert_null(strstr(run->out, "chatter"));
    assert_string_equal(run->err, "");
    const json_t *result = assert_result(run, "reach", "print-tick", "pass", "finished");
    const char *log = scratch_read(cli_file(run, json_text(result, "log")));
    assert_contains(log, "chatter on stderr\n");
    assert_contains(log, "left out");
    assert_contains(log, "chatter 19999\n");
    assert_in_range(strlen(log), 64 * 1024, 65 * 1024);

    result = assert_result(run, "reach", "segv-tick", "fail", "crash");
    assert_contains(scratch_read(cli_file(run, json_text(result, "log"))), "last words");
    assert_contains(run->out, json_text(result, "log"));
    run = RUN(project, "replay", replay_of(run, "print-tick"));
    assert_status(run, 0);
    assert_null(strstr(run->out, "chatter"));
}

/* With one job, "flat" is done by the time that the game hangs, and "gap" has not begun. */
static cli_run *start_and_let_hang(void) {
    const char *project = hop_project("flat, hang-tick, gap", "hang_seconds = 200");
    const char *mark = FORMAT("%s/hanging", project);
    assert_int_equal(mkfifo(mark, 0600), 0);
    cli_run *run = cli_start(WORDS("check", "--only", "reach", "--jobs", "1"),
                             (cli_options){.folder = project});
    close(open(mark, O_RDONLY));
    return run;
}

static void a_stop_keeps_the_results_so_far(void **state) {
    (void)state;
    static const int stops[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        cli_run *run = start_and_let_hang();
        /* A terminal signals the whole group, and a CI runner the one process. */
        kill(stops[i] == SIGINT ? -run->pid : run->pid, stops[i]);
        assert_status(cli_wait(run), 128 + stops[i]);
        assert_result(run, "reach", "flat", "pass", "finished");
        assert_result(run, "reach", "hang-tick", "unknown", "interrupted");
        assert_result(run, "reach", "gap", "unknown", "interrupted");
        assert_no_process_is_left();
    }
}

static void workers_die_with_a_killed_checker(void **state) {
    (void)state;
    cli_run *run = start_and_let_hang();
    kill(run->pid, SIGKILL);
    cli_wait(run);
    int orphans = 0;
    for (int status; wait(&status) > 0; orphans++) assert_int_equal(WTERMSIG(status), SIGKILL);
    assert_true(orphans > 0);
}

static void a_spent_budget_is_unknown(void **state) {
    (void)state;
    const cli_run *run = REACH(hop_project("endless, flat", ""), "--budget", "100k");
    assert_status(run, 3);
    const json_t *result = assert_result(run, "reach", "endless", "unknown", "budget");
    assert_contains(json_text(result, "message"), "--budget");
    /* The best attempt is played once more, in a fresh process. */
    const char *ending = strstr(scratch_read(replay_of(run, "endless")), "end playing ");
    assert_in_range(json_number(result, "ticks") - strtod(strrchr(ending, ' '), NULL), 90000,
                    100000);
    assert_status(REACH(hop_project("endless, chasm", "budget = 500k"), NULL), 1);
}

static void full_memory_is_unknown(void **state) {
    (void)state;
    const cli_run *run = REACH(hop_project("endless, eat-tick, flat", "memory_mb = 1"), NULL);
    assert_status(run, 3);
    assert_contains(json_text(assert_result(run, "reach", "endless", "unknown", NULL), "message"),
                    "memory_mb");
    assert_contains(json_text(assert_result(run, "reach", "eat-tick", "unknown", NULL), "message"),
                    "memory_mb");
    assert_result(run, "reach", "flat", "pass", "finished");
}

static void a_win_that_does_not_replay_is_no_pass(void **state) {
    (void)state;
    const char *project = hop_project("fickle", "");
    const cli_run *run = REACH(project, "--save");
    assert_status(run, 3);
    assert_result(run, "reach", "fickle", "unknown", "nondeterministic");
    assert_contains(json_text(cli_result(run, "reach", "fickle"), "message"), "fresh process");
    assert_null(strstr(files_in(project), "routes/"));
}

int run_faults_tests(void) {
    const struct CMUnitTest faults[] = {
        cmocka_unit_test(a_signal_is_a_crash),
        cmocka_unit_test(even_a_clean_exit_is_a_crash),
        cmocka_unit_test(a_stack_overflow_is_a_crash),
        cmocka_unit_test(a_call_that_never_returns_is_a_hang),
        cmocka_unit_test(a_mended_game_passes_and_its_crash_no_longer_replays),
        cmocka_unit_test(untidy_games_pass),
        cmocka_unit_test(prints_go_to_a_capped_log),
        cmocka_unit_test(a_stop_keeps_the_results_so_far),
        cmocka_unit_test(workers_die_with_a_killed_checker),
        cmocka_unit_test(a_spent_budget_is_unknown),
        cmocka_unit_test(full_memory_is_unknown),
        cmocka_unit_test(a_win_that_does_not_replay_is_no_pass),
    };
    return cmocka_run_group_tests(faults, adopt_orphans, NULL);
}
