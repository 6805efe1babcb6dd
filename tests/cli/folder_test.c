/* The output folder holds one run's files, never an old pass, and the user's files untouched. */
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/fixture.h"

static const char *inside(const char *project, const char *name) {
    return FORMAT("%s/%s", project, name);
}

static void a_second_run_is_refused_until_the_first_is_killed(void **state) {
    (void)state;
    const char *project = hop_project("flat, gap, endless", "");
    assert_status(REACH(project, "--level", "gap"), 0);
    cli_run *first = cli_start(WORDS("check", "--only", "reach", "--level", "flat", "--level",
                                     "endless", "--jobs", "1", "--budget", "1000G"),
                               (cli_options){.folder = project});
    while (!file_exists(cli_file(first, "replays/reach-flat.replay"))) usleep(10000);
    while (!file_exists(cli_file(first, "results.json"))) usleep(10000);
    assert_refused(REACH(project, "--level", "gap"), "foothold-out: is in use by another run");
    assert_refused(REACH(project, "--levle", "gap"), "--level");
    kill(first->pid, SIGKILL);
    assert_status(cli_wait(first), 128 + SIGKILL);
    assert_string_equal(files_in(first->folder),
                        ".foothold-files\nreplays/reach-flat.replay\nresults.json\n");
    assert_null(cli_result(first, "reach", "gap"));
    assert_result(first, "reach", "flat", "pass", "finished");
    assert_result(first, "reach", "endless", "unknown", "interrupted");

    scratch_write(cli_file(first, FORMAT("replays/.foothold-%d.tmp", (int)first->pid)), "half");
    assert_status(REACH(project, "--level", "gap"), 0);
    assert_string_equal(files_in(cli_file(first, "replays")), "reach-gap.replay\n");
}

static void a_wrong_call_leaves_no_old_pass(void **state) {
    (void)state;
    static const char *const calls[][3] = {
        {"check", "--levle", "flat"}, {"check", "--jobs", "0"}, {"check", "--level", "none"},
        {"check", "one", "two"},      {"chekc", "--jobs", "1"}, {"sweep", "--jobs", "1"},
        {"merge", "no", "shards"},
    };
    const char *project = hop_project("flat", "");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_status(REACH(project, "--out", "out"), 0);
        assert_status(RUN(project, calls[i][0], calls[i][1], calls[i][2], "--out", "out"), 2);
        assert_string_equal(files_in(project), "foothold.ini\n");
    }
}

static void only_our_own_files_are_removed(void **state) {
    (void)state;
    const char *project = hop_project("flat, gap, segv-start", "");
    const char *log = scratch_write(inside(project, "logs/segv-start.log"), "mine");
    scratch_write(inside(project, "sweep.csv"), "mine");
    assert_status(REACH(project, "--out", ".", "--save"), 1);
    const char *route = scratch_read(inside(project, "replays/reach-flat.replay"));
    scratch_write(inside(project, "replays/reach-kept.replay"), route);
    scratch_write(inside(project, "replays/reach-gap.replay"), "changed");
    assert_status(RUN(project, "replay", "replays/reach-flat.replay"), 0);
    assert_true(file_exists(inside(project, "junit.xml")));

    assert_status(REACH(project, "--out", ".", "--level", "none"), 2);
    assert_string_equal(files_in(project),
                        "foothold.ini\nlogs/segv-start.log\nreplays/reach-gap.replay\n"
                        "replays/reach-kept.replay\nroutes/flat.replay\nroutes/gap.replay\n"
                        "sweep.csv\n");
    assert_string_equal(scratch_read(log), "mine");

    assert_refused(RUN(project, "sweep", "--vary", "JUMP_V=6,7", "--out", "."),
                   "sweep.csv: is not");
    assert_status(REACH(project, "--out", ".", "--level", "flat"), 0);
    const char *page = scratch_write(inside(project, "report.html"), "mine");
    assert_refused(REACH(project, "--out", "."), "report.html: is not from a run of foothold");
    assert_string_equal(scratch_read(page), "mine");
}

static void results_stand_in_for_a_lost_manifest(void **state) {
    (void)state;
    const char *project = hop_project("flat, gap, segv-start", "");
    const cli_run *run = REACH(project, "--out", "out");
    assert_int_equal(unlink(cli_file(run, ".foothold-files")), 0);
    edit_file(cli_file(run, "results.json"), "replays/reach-gap.replay",
              "replays/../../foothold.ini");
    assert_status(REACH(project, "--out", "out", "--level", "none"), 2);
    assert_string_equal(files_in(project), "foothold.ini\nout/replays/reach-gap.replay\n");
}

static void merge_may_write_over_a_shard(void **state) {
    (void)state;
    const char *project = hop_project("segv-start, flat", "");
    const char *one = REACH(project, "--shard", "1/2", "--out", "one")->folder;
    const char *before = files_in(one);
    assert_status(REACH(project, "--shard", "2/2", "--out", "two"), 0);
    assert_refused(RUN(project, "merge", "one", "--out", "./one/"), "missing");
    assert_refused(RUN(project, "merge", "--wrong", "one/results.json", "--out", "one"), "--wrong");
    assert_string_equal(files_in(one), before);
    assert_status(RUN(project, "merge", "one", "two", "--out", "one"), 1);
    assert_string_equal(files_in(one),
                        ".foothold-files\njunit.xml\nlogs/segv-start.log\n"
                        "replays/reach-flat.replay\nreplays/reach-segv-start.replay\n"
                        "report.html\nresults.json\n");
}

static const cli_run *run_within(rlim_t bytes, const char *const *arguments, cli_options options) {
    /* The run inherits the limit, and this program writes nothing but empty files under it. */
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max}), 0);
    cli_run *run = cli_start(arguments, options);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    return cli_wait(run);
}

static void a_limit_on_files_leaves_none_half_written(void **state) {
    (void)state;
    const char *project = hop_project("flat", "");
    const char *const *save = WORDS("check", "--only", "reach", "--fresh", "--save");
    const cli_run *run = run_within(8192, save, (cli_options){.folder = project});
    assert_refused(run, "foothold-out/report.html: cannot write: File too large");
    assert_result(run, "reach", "flat", "pass", "finished");
    assert_string_equal(files_in(run->folder),
                        ".foothold-files\njunit.xml\nreplays/reach-flat.replay\nresults.json\n");

    const char *path = inside(project, "routes/flat.replay"), *route = scratch_read(path);
    assert_status(run_within(16, save, (cli_options){.folder = project, .terminal = "/dev/null"}),
                  2);
    assert_string_equal(files_in(project), "foothold.ini\nroutes/flat.replay\n");
    assert_string_equal(scratch_read(path), route);
}

static void a_sweep_that_cannot_report_loses_no_work(void **state) {
    (void)state;
    const char *project = hop_project("flat", "");
    const char *const *sweep = WORDS("sweep", "--vary", "JUMP_V=6,7");
    assert_refused(run_within(8192, sweep, (cli_options){.folder = project}), "report.html");
    assert_refused(RUN(project, "sweep", "--wrong"), "--wrong");
    const cli_run *run = cli_wait(cli_start(sweep, (cli_options){.folder = project}));
    assert_status(run, 0);
    assert_contains(run->out, "resuming: 2 of 2");
    assert_false(folder_exists(cli_file(run, "unfinished")));
}

static void lost_output_is_an_error(void **state) {
    (void)state;
    cli_options full = {.folder = hop_project("flat", ""), .terminal = "/dev/full"};
    const cli_run *run = cli_wait(cli_start(WORDS("check", "--only", "reach"), full));
    assert_status(run, 2);
    assert_result(run, "reach", "flat", "pass", "finished");
    assert_status(cli_wait(cli_start(WORDS("--help"), full)), 2);
}

int run_folder_tests(void) {
    const struct CMUnitTest folder[] = {
        cmocka_unit_test(a_second_run_is_refused_until_the_first_is_killed),
        cmocka_unit_test(a_wrong_call_leaves_no_old_pass),
        cmocka_unit_test(only_our_own_files_are_removed),
        cmocka_unit_test(results_stand_in_for_a_lost_manifest),
        cmocka_unit_test(merge_may_write_over_a_shard),
        cmocka_unit_test(a_limit_on_files_leaves_none_half_written),
        cmocka_unit_test(a_sweep_that_cannot_report_loses_no_work),
        cmocka_unit_test(lost_output_is_an_error),
    };
    return cmocka_run_group_tests(folder, NULL, NULL);
}
