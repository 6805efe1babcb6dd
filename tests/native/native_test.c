/* Games with a state_size of 0. */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/random.h"
#include "session/session.h"
#include "support/cli.h"

enum { BRANCHES = 60, BRANCH_TICKS = 5 };

#define CAVE (SOURCE_DIR "/examples/cave"), "--module", (BUILD_DIR "/cave.so")

static const char *const globals = TEST_GAME("globals"), *const containers =
                                                             TEST_GAME("containers");

static int prepare(void **state) {
    (void)state;
    static char data[30000];
    for (size_t i = 0; i + 1 < sizeof data; i++) data[i] = (char)('a' + i % 23);
    scratch_write("data", data);
    return chdir(scratch_path("."));
}

/* Grows a tree of snapshots at random, and sends the inputs and the view at each of its tips. */
static void wander(struct target *target, const void *context) {
    (void)context;
    snapshot *saved[BRANCHES + 1] = {target_save(target)};
    rng random = {1};
    text reply = {0};
    inputs path = {0};
    for (uint32_t made = 1; made <= BRANCHES; made++) {
        target_restore(target, saved[made - rng_span(&random, made)]);
        for (int tick = 0; tick < BRANCH_TICKS; tick++) target_step(target, rng_below(&random, 4));
        saved[made] = target_save(target);
        target_inputs(target, &path);
        wire_put_inputs(&reply, &path);
        WIRE_PUT(&reply, target_observe(target)->ticks);
    }
    worker_reply(&reply);
}

static void play_straight(struct target *target, const void *context) {
    const inputs *path = context;
    for (size_t i = 0; i < path->count; i++)
        for (uint32_t tick = 0; tick < path->items[i].ticks; tick++)
            target_step(target, path->items[i].held);
    text reply = {0};
    WIRE_PUT(&reply, target_observe(target)->ticks);
    worker_reply(&reply);
}

static text run_job(const char *game, const char *level, worker_job *job, const void *context) {
    struct session session;
    struct error error;
    if (!session_open_game(&(session_options){.target = game}, &session, &error))
        fail_msg("%s", error.message);
    launch wanted = session_launch(&session, level);
    worker_report report;
    worker_run(&wanted, job, context, &report);
    if (report.end != WORKER_DONE) fail_msg("%s: %s", level, report.cause);
    session_free(&session);
    return report.reply;
}

static uint64_t extra_after(const char *game, const char *level, const inputs *path) {
    text reply = run_job(game, level, play_straight, path);
    wire in = wire_open(&reply);
    uint64_t extra;
    assert_true(WIRE_GET(&in, extra));
    LIST_FREE(&reply);
    return extra;
}

static void expect_exact_restores(const char *game, const char *level) {
    text reply = run_job(game, level, wander, NULL);
    wire in = wire_open(&reply);
    uint64_t previous = 0, differing = 0;
    for (int tip = 0; tip < BRANCHES; tip++) {
        inputs path = {0};
        uint64_t extra;
        wire_get_inputs(&in, &path);
        assert_true(WIRE_GET(&in, extra));
        if (tip % 6 == 5 && extra_after(game, level, &path) != extra)
            fail_msg("%s differs at tip %d", level, tip);
        differing += extra != previous;
        previous = extra;
        LIST_FREE(&path);
    }
    assert_true(differing > BRANCHES / 2);
    LIST_FREE(&reply);
}

static void a_restored_game_goes_on_as_a_fresh_one_would(void **state) {
    (void)state;
    static const char *const levels[] = {"heap",   "big",     "tls",   "chance",  "clocks", "file",
                                         "stream", "blocks",  "calls", "library", "sleeps", "save",
                                         "stack",  "threads", "spin",  "signals", "shared"};
    for (size_t i = 0; i < COUNT_OF(levels); i++) expect_exact_restores(globals, levels[i]);
    expect_exact_restores(containers, "containers");
    assert_false(file_exists("save"));
}

static void rand_gives_the_c_librarys_own_sequence(void **state) {
    (void)state;
    inputs three = {0};
    inputs_add(&three, 0, 3);
    /* NOLINTBEGIN(cert-msc30-c, cert-msc50-cpp, cert-msc32-c, cert-msc51-cpp) */
    srand(1);
    rand(), rand();
    assert_int_equal(extra_after(globals, "rand", &three), rand());
    /* NOLINTEND(cert-msc30-c, cert-msc50-cpp, cert-msc32-c, cert-msc51-cpp) */
    LIST_FREE(&three);
}

static void levels_are_finished_or_proved_impossible(void **state) {
    (void)state;
    assert_status(FOOTHOLD("check", containers, "--only", "reach"), 0);
    assert_status(
        FOOTHOLD("check", globals, "--only", "reach", "--level", "heap", "--level", "big"), 0);
    const cli_run *run =
        FOOTHOLD("check", globals, "--only", "reach", "--level", "plain", "--set", "PIT=50");
    assert_result(run, "reach", "plain", "fail", "impossible");
}

static void a_door_on_the_system_clock_opens_in_game_time(void **state) {
    (void)state;
    static const char *const levels[] = {"door", "timer"};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        const cli_run *run = FOOTHOLD("check", globals, "--only", "reach", "--level", levels[i]);
        const json_t *door = assert_result(run, "reach", levels[i], "pass", "finished");
        assert_in_range(json_number(door, "route_ticks"), 300, 400);
    }
}

static void what_cannot_be_held_is_refused_by_name(void **state) {
    (void)state;
    assert_refused(FOOTHOLD("check", globals, "--level", "system"), "another program (system");
    assert_refused(FOOTHOLD("check", globals, "--level", "exec"), "another program (execve)");
    assert_refused(FOOTHOLD("check", globals, "--level", "alarm"), "the system call alarm");
    assert_false(file_exists("save"));
}

#ifdef HAS_SDL
static void real_sdl_runs_with_its_audio_and_timers(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", TEST_GAME("sdl"), "--only", "reach,doctor");
    assert_status(run, 0);
    assert_in_range(json_number(cli_result(run, "reach", "1"), "route_ticks"), 60, 120);
}
#endif

static void faults_in_memory_are_still_findings(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", globals, "--only", "reach", "--level", "free-twice", "--level", "segv");
    assert_contains(
        json_text(assert_result(run, "reach", "free-twice", "fail", "crash"), "message"),
        "freed a block twice in tick");
    assert_contains(json_text(assert_result(run, "reach", "segv", "fail", "crash"), "message"),
                    "SIGSEGV");
}

static void the_example_passes_and_a_weak_jump_fails_it(void **state) {
    (void)state;
    assert_status(FOOTHOLD("check", CAVE, "--fresh"), 0);
    const cli_run *run =
        FOOTHOLD("check", CAVE, "--only", "reach", "--level", "1", "--set", "jump_speed=0.3");
    assert_result(run, "reach", "1", "fail", NULL);
}

static void a_checker_with_no_agent_says_so(void **state) {
    (void)state;
    assert_refused(FOOTHOLD("check", globals), "cannot run under AddressSanitizer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_game_goes_on_as_a_fresh_one_would),
        cmocka_unit_test(rand_gives_the_c_librarys_own_sequence),
        cmocka_unit_test(levels_are_finished_or_proved_impossible),
        cmocka_unit_test(a_door_on_the_system_clock_opens_in_game_time),
        cmocka_unit_test(what_cannot_be_held_is_refused_by_name),
#ifdef HAS_SDL
        cmocka_unit_test(real_sdl_runs_with_its_audio_and_timers),
#endif
        cmocka_unit_test(faults_in_memory_are_still_findings),
        cmocka_unit_test(the_example_passes_and_a_weak_jump_fails_it),
    };
    const struct CMUnitTest under_asan[] = {cmocka_unit_test(a_checker_with_no_agent_says_so)};
    return agent_exists ? cmocka_run_group_tests(tests, prepare, NULL)
                        : cmocka_run_group_tests(under_asan, prepare, NULL);
}
