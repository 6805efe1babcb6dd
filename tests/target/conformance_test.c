/* What target/target.h and run/worker.h promise, on every kind of target. A new kind needs a twin
 * of counter.c, and a row in `subjects`. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/random.h"
#include "session/session.h"
#include "support/cli.h"
#include "support/engine.h"
#include "support/real_engine.h"
#include "target/browser/loader.h"
#include "target/godot/godot.h"
#include "target/love/love.h"
#include "target/module/module.h"
#include "target/program/program.h"
#include "target/pygame/pygame.h"
#ifdef WITH_GODOT
#include "godot/support.h"
#endif

enum { RIGHT = 1, CRASH = 2, HANG = 4, SPEAK = 8, SEED = 2, BRANCHES = 200 };

typedef struct subject {
    const char *name, *game;
    bool engine; /* behind support/engine.h */
    bool warm;   /* in a kept instance, which every test resets */
} subject;

/* A real engine is slow and may be missing, so its row is built as a test of its own. */
static const subject subjects[] = {
#ifdef WITH_GODOT
    {"a Godot project, kept warm", SOURCE_DIR "/tests/target/godot", false, true},
#elif defined(WITH_LOVE)
    {"a LÖVE game, kept warm", SOURCE_DIR "/tests/target/love", false, true},
#elif defined(WITH_PROGRAM)
    {"a program, kept warm", PROGRAM_PROJECT, false, true},
#elif defined(WITH_PYGAME)
    {"a pygame game, kept warm", SOURCE_DIR "/tests/target/pygame", false, true},
#else
    {"a module with a declared state", TEST_GAME("declared"), false, false},
    {"a module with automatic snapshots", TEST_GAME("automatic"), false, false},
    {"an engine, started cold", TEST_GAME("declared"), true, false},
    {"an engine, kept warm", TEST_GAME("declared"), true, true},
#endif
#ifdef HAS_BROWSER
    {"a page", SOURCE_DIR "/tests/target/page", false, false},
    {"a page, kept warm", SOURCE_DIR "/tests/target/page", false, true},
#endif
};

static const subject *tested;
static struct session session;
static warm_instance warm;
static target_kind engine_when_tested;

const target_kind *const target_kinds[] = {&engine_when_tested, &module_kind, &browser_kind,
                                           &godot_kind,         &love_kind,   &program_kind,
                                           &pygame_kind,        NULL};

static bool is_engine_tested(const struct project *project) {
    (void)project;
    return tested->engine;
}

static launch launch_level(const char *level) {
    launch wanted = session_launch(&session, level);
    wanted.seed = SEED;
    if (!tested->warm) return wanted;
    wanted.start = START_WARM;
    wanted.warm = &warm;
    warm_vouch(&wanted);
    return wanted;
}

/* cmocka cannot fail a test from a worker, so a job replies with what it found wrong. */
#define EXPECT(condition) expect((condition), #condition, __LINE__)

static void expect(bool holds, const char *condition, int line) {
    text complaint = {0};
    if (!holds) text_printf(&complaint, "line %d: %s\n", line, condition);
    worker_reply(&complaint);
}

static uint64_t run_launch(const launch *wanted, worker_job *job, const void *context) {
    worker_report report;
    worker_run(wanted, job, context, &report);
    if (report.end != WORKER_DONE) fail_msg("%s", report.cause);
    if (report.reply.count) fail_msg("%s", report.reply.items);
    worker_report_free(&report);
    return report.ticks;
}

static uint64_t run(worker_job *job) {
    launch wanted = launch_level("open");
    return run_launch(&wanted, job, NULL);
}

static double x_of(struct target *target) {
    return target_observe(target)->player.x;
}

static void it_describes_itself(void **state) {
    (void)state;
    const game_info *game = &session.game;
    assert_string_equal(game->name, "counter");
    assert_int_equal(game->buttons.count, 4);
    assert_string_equal(game->levels.items[1], "closed");
    assert_near(settings_find(&game->defaults, "SPEED")->value, 2, 0);
    assert_int_not_equal(game->build, 0);
    assert_near(game->traits.tick_hz, 60, 0);
    const target_costs *costs = &game->traits.costs;
    assert_true(costs->tick > 0 && costs->save > 0 && costs->restore > 0 && costs->draw > 0);
    assert_true(costs->start > costs->restore);
    assert_int_equal(game->traits.in_worker, !tested->engine && !session.project.engine_key);
}

static void play_job(struct target *target, const void *unused) {
    (void)unused;
    EXPECT(x_of(target) == SEED && target_depth(target) == 0 && target_ticks(target) == 0);
    EXPECT(!target_step(target, 0)->broken);
    const fh_view *view = target_play(target, &(inputs){&(input_run){RIGHT, 3}, 1, 1});
    EXPECT(view->player.x == 8 && view->ticks == 4);
    EXPECT(view->broken && strcmp(view->broken, "eight") == 0);
    view = target_play(target, &(inputs){&(input_run){RIGHT, 100}, 1, 1});
    EXPECT(view->status == FH_WON && !view->broken && target_depth(target) == 20);
    inputs played = {0};
    target_inputs(target, &played);
    EXPECT(played.count == 2 && played.items[1].ticks == 19 && target_last_input(target) == RIGHT);
    LIST_FREE(&played);
    target_reset(target);
    EXPECT(x_of(target) == SEED && target_observe(target)->ticks == 0 && target_depth(target) == 0);
    target_step(target, RIGHT); /* for the next job not to find */
}

static void it_plays_until_the_run_ends_and_each_job_begins_at_the_start(void **state) {
    (void)state;
    assert_int_equal(run(play_job), 21);
    pid_t first = warm.kept.process;
    assert_int_equal(run(play_job), 21);
    assert_int_equal(warm.kept.process, first);
    assert_int_equal(first != 0, tested->warm);
}

static void tree_job(struct target *target, const void *unused) {
    (void)unused;
    snapshot *saved[BRANCHES + 1] = {target_save(target)};
    uint32_t rights[BRANCHES + 1] = {0};
    rng random = {1};
    size_t memory_before = target_memory(target);
    for (uint32_t next = 1; next <= BRANCHES; next++) {
        uint32_t from = rng_below(&random, next), held = rng_below(&random, 2);
        target_restore(target, saved[from]);
        EXPECT(x_of(target) == SEED + 2 * rights[from]);
        EXPECT(target_observe(target)->ticks == snapshot_depth(saved[from]));
        target_step(target, held);
        saved[next] = target_save(target);
        rights[next] = rights[from] + held;
    }
    size_t memory_held = target_memory(target);
    EXPECT(memory_held > memory_before);
    snapshot *kept = saved[BRANCHES];
    for (size_t i = 0; i < BRANCHES; i++) target_release(target, saved[i]);
    EXPECT(target_memory(target) < memory_held);
    target_reset(target);
    target_release(target, target_save(target));
    target_restore(target, kept);
    EXPECT(x_of(target) == SEED + 2 * rights[BRANCHES]);
    target_release(target, kept);
}

static void snapshots_restore_in_any_order(void **state) {
    (void)state;
    run(tree_job);
}

static void words_job(struct target *target, const void *unused) {
    (void)unused;
    uint64_t at_start = target_identity(target);
    target_step(target, 0);
    EXPECT(target_identity(target) == at_start);
    target_step(target, RIGHT);
    EXPECT(target_identity(target) != at_start && !target_counts_time(target));

    state_changes changes = {0};
    target_changes(target, &changes);
    EXPECT(changes.count > 0);
    uint64_t *values = memory_new(changes.count, sizeof *values);
    for (size_t i = 0; i < changes.count; i++) {
        EXPECT(!i || changes.items[i - 1].word < changes.items[i].word);
        values[i] = target_read_word(target, changes.items[i].word);
    }
    EXPECT(*target_variable_at(target, changes.items[0].word, 0).name != '\0');
    target_reset(target);
    for (size_t i = 0; i < changes.count; i++)
        target_write_word(target, changes.items[i].word, values[i]);
    EXPECT(x_of(target) == SEED + 2);
    target_reset(target);
    target_changes(target, &changes);
    EXPECT(changes.count == 0);
    free(values);
    LIST_FREE(&changes);
}

static void the_changed_words_are_the_whole_change(void **state) {
    (void)state;
    run(words_job);
}

typedef struct tally {
    fh_canvas canvas;
    unsigned heroes, scores;
} tally;

static void count_shape(fh_canvas *canvas, const fh_shape *shape) {
    tally *self = (tally *)canvas;
    self->heroes += shape->kind == FH_SHAPE_RECT && shape->numbers[2] == 4;
    self->scores += shape->kind == FH_SHAPE_TEXT && strcmp(shape->text, "score") == 0;
}

static void frame_job(struct target *target, const void *unused) {
    (void)unused;
    tally drawn = {.canvas = {count_shape, false}};
    EXPECT(target_draw(target, &drawn.canvas)->player.x == SEED);
    /* An engine's picture has no text. */
    EXPECT(drawn.heroes == 1 && drawn.scores == (session.project.engine_key ? 0 : 1));
    uint64_t before = target_frame(target, &(fh_frame){.now = 1})->ticks;
    fh_event press = {.time = 1.01, .button = 0, .down = true, .value = 1};
    const fh_view *view = target_frame(target, &(fh_frame){1.02, &press, 1});
    /* An engine may still be catching up with the first frame. */
    uint64_t ticks = session.project.engine_key ? view->ticks - before : 1;
    EXPECT(ticks > 0 && view->player.x == SEED + 2 * (double)ticks);
    EXPECT(target_ticks(target) == 0);
}

static void it_draws_and_runs_frames(void **state) {
    (void)state;
    run(frame_job);
}

static void fast_job(struct target *target, const void *unused) {
    (void)unused;
    EXPECT(target_step(target, RIGHT | SPEAK)->player.x == SEED + 5);
}

static void settings_reach_it_and_its_output_reaches_the_log(void **state) {
    (void)state;
    settings faster = {0};
    settings_put(&faster, "SPEED", 5);
    text log = {0};
    launch wanted = launch_level("open");
    wanted.settings = &faster;
    wanted.log = &log;
    warm_vouch(&wanted);
    run_launch(&wanted, fast_job, NULL);
    assert_contains(log.items, "hello\n");
    LIST_FREE(&log);
    settings_free(&faster);
}

static void fatal_job(struct target *target, const void *held) {
    snapshot *start = target_save(target);
    target_step(target, SPEAK);
    target_restore(target, start);
    target_step(target, RIGHT);
    target_step(target, *(const uint32_t *)held);
}

static void expect_ending(const char *level, worker_job *job, uint32_t held, worker_end end,
                          const char *cause) {
    launch wanted = launch_level(level);
    worker_report report;
    worker_run(&wanted, job, &held, &report);
    assert_int_equal(report.end, end);
    assert_contains(report.cause, cause);
    if (held) {
        assert_int_equal(report.inputs.count, 2);
        assert_int_equal(report.inputs.items[0].held, RIGHT);
        assert_int_equal(report.inputs.items[1].held, held);
    }
    worker_report_free(&report);
}

static void a_crash_or_a_hang_is_the_games_and_comes_with_its_inputs(void **state) {
    (void)state;
    expect_ending("open", fatal_job, CRASH, WORKER_CRASHED, " in tick");
    double usual = session.project.hang_seconds;
    session.project.hang_seconds = 0.5;
    expect_ending("open", fatal_job, HANG, WORKER_HUNG, "did not return from tick");
    session.project.hang_seconds = usual;
    run(play_job);
}

static void a_level_that_will_not_start_says_why(void **state) {
    (void)state;
    /* A page's `start` has no way to refuse but to throw. */
    worker_end end = session.project.page ? WORKER_CRASHED : WORKER_REFUSED;
    expect_ending("closed", play_job, 0, end, "not today");
}

static void our_bug_job(struct target *target, const void *unused) {
    (void)unused;
    target_step(target, RIGHT);
    abort();
}

static void break_down(fh_canvas *canvas, const fh_shape *shape) {
    (void)canvas, (void)shape;
    abort();
}

static void our_canvas_job(struct target *target, const void *unused) {
    (void)unused;
    target_draw(target, &(fh_canvas){break_down, false});
}

static void end_soon(int unused) {
    (void)unused;
    raise(SIGTERM);
}

static void terminated_job(struct target *target, const void *unused) {
    (void)unused;
    signal(SIGALRM, end_soon);
    ualarm(50000, 0);
    target_step(target, HANG);
}

static void a_death_outside_its_code_is_not_the_games(void **state) {
    (void)state;
    expect_ending("open", our_bug_job, 0, WORKER_FAULT, "outside the game's code");
    expect_ending("open", our_canvas_job, 0, WORKER_FAULT, "outside the game's code");
    expect_ending("open", terminated_job, 0, WORKER_FAULT, "SIGTERM");
    run(play_job);
}

static int open_game(void **state) {
    (void)state;
    struct error error;
    if (!session_open_game(&(session_options){.target = tested->game}, &session, &error))
        fail_msg("%s", error.message);
    return 0;
}

static int close_game(void **state) {
    (void)state;
    warm_close(&warm);
    session_free(&session);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_describes_itself),
        cmocka_unit_test(it_plays_until_the_run_ends_and_each_job_begins_at_the_start),
        cmocka_unit_test(snapshots_restore_in_any_order),
        cmocka_unit_test(the_changed_words_are_the_whole_change),
        cmocka_unit_test(it_draws_and_runs_frames),
        cmocka_unit_test(settings_reach_it_and_its_output_reaches_the_log),
        cmocka_unit_test(a_crash_or_a_hang_is_the_games_and_comes_with_its_inputs),
        cmocka_unit_test(a_level_that_will_not_start_says_why),
        cmocka_unit_test(a_death_outside_its_code_is_not_the_games),
    };
#ifdef WITH_GODOT
    if (!godot_set_up()) return GODOT_SKIPPED;
#elif defined(WITH_LOVE)
    if (!real_engine_set_up(LOVE_PROGRAM)) return TEST_SKIPPED;
#elif defined(WITH_PROGRAM)
    if (!real_engine_set_up(PROGRAM_PROJECT "/counter")) return TEST_SKIPPED;
#elif defined(WITH_PYGAME)
    if (!real_engine_set_up(PYGAME_PACKAGE)) return TEST_SKIPPED;
#endif
    engine_when_tested = engine_kind;
    engine_when_tested.claims = is_engine_tested;
    int failed = 0;
    for (tested = subjects; tested < subjects + COUNT_OF(subjects); tested++) {
        if (!agent_exists && tested == &subjects[1]) continue;
        printf("== %s\n", tested->name);
        failed += cmocka_run_group_tests(tests, open_game, close_game);
    }
    return failed != 0;
}
