/* Results as they come, progress lines, the time limit, and what a stopped run keeps. No test here
 * depends on the machine's speed: a game that hangs holds the run where the test wants it. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/fixture.h"
#include "init/estimate.h"
#include "report/status.h"
#include "report/terminal.h"

#define PATIENT "hang_seconds = 200"

/* Returns when the game has begun to hang. */
static cli_run *start_until_it_hangs(const char *project, const char *const *arguments) {
    const char *mark = FORMAT("%s/hanging", project);
    assert_int_equal(mkfifo(mark, 0600), 0);
    cli_run *run = cli_start(arguments, (cli_options){.folder = project});
    close(open(mark, O_RDONLY));
    return run;
}

static void await_file(const char *path, const char *content) {
    while (!file_exists(path) || !strstr(scratch_read(path), content)) usleep(10000);
}

static const cli_run *stop(cli_run *run, int signal_number) {
    kill(run->pid, signal_number);
    assert_status(cli_wait(run), 128 + signal_number);
    return run;
}

static void reach_is_printed_first_and_the_files_go_by_level(void **state) {
    (void)state;
    const cli_run *run =
        RUN(hop_project("flat, gap", ""), "check", "--only", "reach,doctor", "--jobs", "1");
    assert_status(run, 0);
    assert_true(strstr(run->out, "PASS reach    gap") < strstr(run->out, "PASS doctor   flat"));
    static const char *const order[] = {"reach flat", "doctor flat", "reach gap", "doctor gap"};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const json_t *result = json_array_get(json_object_get(run->json, "results"), i);
        assert_string_equal(FORMAT("%s %s", json_text(result, "check"), json_text(result, "level")),
                            order[i]);
    }
}

static void a_killed_run_has_kept_each_result_and_route(void **state) {
    (void)state;
    const char *project = hop_project("flat, hang-tick, gap", PATIENT);
    cli_run *run = start_until_it_hangs(
        project, WORDS("check", "--only", "reach,doctor", "--jobs", "1", "--save", "--shard=1/1"));
    await_file(cli_file(run, "results.json"), "finished in");
    stop(run, SIGKILL);
    assert_result(run, "reach", "flat", "pass", "finished");
    assert_result(run, "doctor", "flat", "unknown", "interrupted");
    assert_result(run, "reach", "gap", "unknown", "interrupted");
    assert_status(RUN(project, "replay", replay_of(run, "flat")), 0);
    assert_true(file_exists(FORMAT("%s/routes/flat.replay", project)));
    assert_status(RUN(project, "merge", run->folder, "--out", "merged"), 2);
}

static void a_stopped_search_keeps_its_best_attempt(void **state) {
    (void)state;
    const char *project = hop_project("hang-tick", PATIENT);
    const cli_run *run = stop(start_until_it_hangs(project, WORDS("check")), SIGTERM);
    const json_t *result = assert_result(run, "reach", "hang-tick", "unknown", "interrupted");
    assert_true(json_number(result, "ticks") > 0);
    assert_true(json_number(json_object_get(result, "at"), "x") > 0);
    assert_contains(run->out, "the farthest point so far is (");
    assert_status(RUN(project, "replay", replay_of(run, "hang-tick")), 0);
    assert_result(run, "doctor", "hang-tick", "unknown", "interrupted");
}

static void a_route_that_was_being_shortened_is_confirmed_and_saved(void **state) {
    (void)state;
    const char *project = hop_project("sated", PATIENT);
    const cli_run *run = stop(start_until_it_hangs(project, WORDS("check", "--save")), SIGINT);
    assert_result(run, "reach", "sated", "pass", "finished");
    assert_contains(run->out, "before this route was fully shortened");
    assert_contains(REACH(project, NULL)->out, "by the saved route");
}

static void a_route_that_cannot_be_confirmed_in_time_is_no_pass(void **state) {
    (void)state;
    const char *project = hop_project("shy", PATIENT);
    const cli_run *run = stop(start_until_it_hangs(project, WORDS("check", "--save")), SIGTERM);
    const json_t *result = assert_result(run, "reach", "shy", "unknown", "interrupted");
    assert_true(json_is_true(json_object_get(result, "unconfirmed")));
    assert_false(file_exists(FORMAT("%s/routes/shy.replay", project)));
    assert_status(RUN(project, "replay", replay_of(run, "shy"), "--set", "MENDED=1"), 0);
}

/* With so many levels, the hard one's turn is short though the limit is far off. */
static void a_hard_level_waits_for_the_easy_ones_and_then_goes_on(void **state) {
    (void)state;
    enum { EASY = 150 };
    text levels = {0};
    /* Each level is compared with the first and the one before it, so those must be quick. */
    text_printf(&levels, "refused, hang-tick, abort-start");
    for (int i = 1; i <= EASY; i++) text_printf(&levels, ",\n  easy%d", i);
    const char *project = hop_project(scratch_keep(text_take(&levels)), "hang_seconds = 2");
    const cli_run *run = REACH(project, "--jobs", "1", "--time-limit", "200", "--budget", "30k");
    assert_result(run, "reach", "hang-tick", "fail", "hang");
    assert_int_equal(count_of(run->out, "PASS reach"), EASY);
    assert_true(strstr(run->out, "PASS reach") < strstr(run->out, "FAIL reach    hang-tick"));
}

static void what_the_limit_cuts_short_is_unknown(void **state) {
    (void)state;
    const char *project = hop_project("hang-tick, hang-start", PATIENT "\ntime_limit = 0.5");
    const cli_run *run = RUN(project, "check", "--jobs", "1");
    assert_status(run, 3);
    assert_result(run, "reach", "hang-tick", "unknown", "time");
    assert_result(run, "reach", "hang-start", "unknown", "time");
    assert_result(run, "softlock", "hang-tick", "unknown", "time");
    assert_contains(run->out, "the time limit ran out; raise --time-limit from 0.5 s");
    assert_true(file_exists(cli_file(run, "report.html")));
    assert_status(RUN(project, "margins"), 3);
    assert_status(RUN(project, "mutate"), 3);
}

/* The baseline has a saved route, and the variants hang. */
static void a_study_draws_no_conclusion_from_a_cut(void **state) {
    (void)state;
    const char *project = hop_project("hang-tick", PATIENT "\n[mutant ill]\nset = MENDED=0");
    assert_status(REACH(project, "--set", "MENDED=1", "--save"), 0);
    const cli_run *run = stop(start_until_it_hangs(project, WORDS("mutate", "--named", "--only",
                                                                  "reach", "--set", "MENDED=1")),
                              SIGTERM);
    assert_result(run, "mutate", NULL, "unknown", "interrupted");
}

static void a_sweep_does_again_what_the_limit_cut_short(void **state) {
    (void)state;
    const char *project = hop_project("hang-tick", "hang_seconds = 1");
    const cli_run *run = RUN(project, "sweep", "--vary", "MENDED=0,1", "--time-limit", "0.4");
    assert_status(run, 3);
    assert_int_equal(json_number(assert_result(run, "reach", NULL, "unknown", "time"), "cell"), 0);
    assert_contains(run->out, "the same command goes on from here");
    assert_result(RUN(project, "sweep", "--vary", "MENDED=0,1"), "reach", NULL, "fail", "hang");
}

static void a_limit_that_is_not_met_changes_nothing(void **state) {
    (void)state;
    const char *project = hop_project("gap, chasm", "time_limit = 0.001\nbudget = 1M");
    const cli_run *limited = REACH(project, "--time-limit", "1e4");
    edit_file(FORMAT("%s/foothold.ini", project), "time_limit = 0.001\n", "");
    const cli_run *unlimited = REACH(project, NULL);
    assert_status(limited, 1);
    for (const char *const *level = WORDS("gap", "chasm"); *level; level++) {
        const json_t *one = cli_result(limited, "reach", *level),
                     *other = cli_result(unlimited, "reach", *level);
        assert_string_equal(json_text(one, "message"), json_text(other, "message"));
        assert_int_equal(json_number(one, "ticks"), json_number(other, "ticks"));
    }
}

static void a_bad_limit_is_refused(void **state) {
    (void)state;
    for (const char *const *bad = WORDS("0", "-5", "10m", "nan", "1e300", "1:30"); *bad; bad++) {
        const cli_run *run = REACH(hop_project("flat", ""), "--time-limit", *bad);
        assert_refused(run, "--time-limit: ");
        assert_contains(run->err, "seconds");
        assert_refused(REACH(hop_project("flat", FORMAT("time_limit = %s", *bad)), NULL),
                       "foothold.ini:5: ");
    }
}

static void a_log_is_due_a_line_every_ten_seconds(void **state) {
    (void)state;
    terminal log = {.progress_at = 100};
    assert_false(terminal_progress_is_due(&log, 109));
    assert_true(terminal_progress_is_due(&log, 111));
    assert_false(terminal_progress_is_due(&log, 120));
    assert_true(terminal_progress_is_due(&log, 121));
    assert_true(terminal_progress_is_due(&(terminal){.live = true, .progress_at = 100}, 100));
}

static void the_line_has_ticks_rate_farthest_point_and_time_left(void **state) {
    (void)state;
    static task_progress task = {.searching = true,
                                 .activity = "reach",
                                 .level = "cave",
                                 .ticks = 4000,
                                 .budget = 200000000};
    task.best.runs[0].at = (position){true, 96, 32, 0};
    job_status now = {1, 3, "cave", &task, 20, INFINITY};
    assert_string_equal(
        scratch_keep(status_describe(&now)),
        "1 of 3 done; reach cave: 4k ticks, 200/s, farthest (96, 32), up to 12 days left");
    task.best.runs[0].won = true;
    now.label = "GRAVITY=2";
    now.seconds_left = 300;
    assert_string_equal(
        scratch_keep(status_describe(&now)),
        "1 of 3 done; reach cave, for GRAVITY=2: 4k ticks, 200/s, route found, 5 min left");
}

static void init_estimates_a_game_that_runs(void **state) {
    (void)state;
    const char *project = hop_project("flat, gap", "");
    const cli_run *run = RUN(project, "init", "--estimate");
    assert_status(run, 0);
    assert_contains(run->out, "ticks a second here");
    assert_contains(run->out, "all 2 levels");
    assert_string_equal(files_in(project), "foothold.ini\n");
    assert_refused(RUN(project, "init"), "--estimate");
    assert_refused(RUN(hop_project("refused", ""), "init", "--estimate"), "no such map");
}

static void an_estimate_follows_from_the_rate(void **state) {
    (void)state;
    struct session session = {.project.budget = 600000,
                              .game = {.name = (char *)"slow", .traits.costs = {1, 1e5, 1, 1, 1}}};
    const char *lines = scratch_keep(estimate_describe(&session, (game_rate){1000, 2}, 1));
    assert_contains(lines, "slow runs 1k ticks a second");
    assert_contains(lines, "9.0 s to 3 min\n");
    assert_contains(lines, "110 s to 10 min\n");
    assert_contains(lines, "600k ticks (10 min)");
}

int run_progress_tests(void) {
    const struct CMUnitTest progress[] = {
        cmocka_unit_test(reach_is_printed_first_and_the_files_go_by_level),
        cmocka_unit_test(a_killed_run_has_kept_each_result_and_route),
        cmocka_unit_test(a_stopped_search_keeps_its_best_attempt),
        cmocka_unit_test(a_route_that_was_being_shortened_is_confirmed_and_saved),
        cmocka_unit_test(a_route_that_cannot_be_confirmed_in_time_is_no_pass),
        cmocka_unit_test(a_hard_level_waits_for_the_easy_ones_and_then_goes_on),
        cmocka_unit_test(what_the_limit_cuts_short_is_unknown),
        cmocka_unit_test(a_study_draws_no_conclusion_from_a_cut),
        cmocka_unit_test(a_sweep_does_again_what_the_limit_cut_short),
        cmocka_unit_test(a_limit_that_is_not_met_changes_nothing),
        cmocka_unit_test(a_bad_limit_is_refused),
        cmocka_unit_test(a_log_is_due_a_line_every_ten_seconds),
        cmocka_unit_test(the_line_has_ticks_rate_farthest_point_and_time_left),
        cmocka_unit_test(init_estimates_a_game_that_runs),
        cmocka_unit_test(an_estimate_follows_from_the_rate),
    };
    return cmocka_run_group_tests(progress, NULL, NULL);
}
