/* Playing, watching and recording, without a window. */
#include "fixture.h"

#include <signal.h>

#include "base/file.h"
#include "base/random.h"
#include "play/overlay.h"

static void tap(fixture *self, int which) {
    fixture_hold(self, which, 0);
}

static double monospace_width(void *font, const char *string, double height) {
    (void)font;
    return (double)string_width(string) * height / 2;
}

static bool overlay_says(const fixture *self, const char *words) {
    scene shown = {0};
    picture drawn = {0};
    playback_show(&self->playback, &shown);
    overlay_draw(
        &(overlay){&shown, self->input.state, picture_begin(&drawn), monospace_width, NULL});
    bool found = memmem(drawn.strings.items, drawn.strings.count, words, strlen(words));
    picture_free(&drawn);
    scene_free(&shown);
    return found;
}

static void death_restarts_and_a_win_moves_on(void **unused) {
    (void)unused;
    fixture it;
    fixture_open(&it, TEST_GAME("walk"), NULL, scratch_path("run.replay"), NULL);
    fixture_hold(&it, KEY_LEFT, 30);
    assert_true(overlay_says(&it, "try again"));
    assert_replays(scratch_path("run.replay"), "dies");
    tap(&it, ' ');
    assert_int_equal(it.playback.runner.seen.status, FH_DEAD);
    tap(&it, KEY_ENTER);
    fixture_hold(&it, 'd', 30);
    assert_true(overlay_says(&it, "next level"));
    tap(&it, 'r');
    fixture_hold(&it, KEY_LEFT, 30);
    tap(&it, KEY_PAGE_DOWN);
    fixture_hold(&it, KEY_RIGHT, 80);
    assert_string_equal(it.playback.runner.wanted.level, "b");
    assert_false(it.playback.failed);
    tap(&it, ' ');
    assert_true(overlay_says(&it, "it is shut"));
    assert_true(it.playback.failed);
    fixture_close(&it);
    assert_replays(scratch_path("run.replay"), "wins");
    assert_replays(scratch_path("run.b.replay"), "wins");
    assert_false(file_exists(scratch_path("run.shut.replay")));
}

static void a_tap_within_a_frame_counts(void **unused) {
    (void)unused;
    fixture it;
    fixture_open(&it, TEST_GAME("walk"), NULL, NULL, NULL);
    fixture_frames(&it, 5);
    tap(&it, KEY_RIGHT);
    fixture_frames(&it, 5);
    assert_near(it.playback.runner.seen.player.x, 1, 0);
    fixture_close(&it);
}

static void motion_is_even_on_a_fast_display(void **unused) {
    (void)unused;
    fixture it;
    fixture_open(&it, TEST_GAME("walk"), NULL, NULL, NULL);
    it.hz = 144;
    fixture_frames(&it, 100);
    fixture_event(&it, KEY_RIGHT, CONTROL_DOWN);
    fixture_frames(&it, 8);
    scene shown = {0};
    double last = 0;
    for (int i = 0; i < 30; i++) {
        fixture_frames(&it, 1);
        playback_show(&it.playback, &shown);
        double x = shown.game.shapes.items[0].numbers[0];
        if (i) assert_near(x - last, 60.0 / 144, 0.02);
        last = x;
    }
    scene_free(&shown);
    fixture_close(&it);
}

/* The timeline is long enough for the checkpoints to be thinned. */
static void any_way_to_a_tick_ends_alike(const char *module) {
    enum { TICKS = 40000 };
    fixture it;
    fixture_open(&it, module, "DRAW_MEDDLES=1", NULL, NULL);
    unsigned *history = memory_new(TICKS + 1, sizeof *history);
    inputs timeline = {0};
    rng chance = {7};
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        uint32_t held = tick / 5 % 3 + 4 * (uint32_t)(rng_below(&chance, 9) == 0);
        inputs_add(&timeline, held, 1);
        history[tick + 1] = (history[tick] * 31 + held + 1) % 99991;
    }
    for (int i = 0; i < 100; i++) {
        uint32_t tick = i % 25 == 1 ? TICKS : (uint32_t)rng_below(&chance, i % 4 ? TICKS : 130);
        assert_true(runner_seek(&it.playback.runner, &timeline, tick));
        assert_int_equal(it.playback.runner.tick, tick);
        assert_near(it.playback.runner.seen.player.y, history[tick], 0);
    }
    LIST_FREE(&timeline);
    free(history);
    fixture_close(&it);
}

static void seeking_is_exact_although_draw_meddles(void **unused) {
    (void)unused;
    any_way_to_a_tick_ends_alike(TEST_GAME("walk"));
    if (agent_exists) any_way_to_a_tick_ends_alike(TEST_GAME("walk_globals"));
}

static void a_replay_is_stepped_and_taken_over(void **unused) {
    (void)unused;
    replay_step steps[] = {{.held = 0, .ticks = 80}, {.held = 1, .ticks = 20}};
    replay dies = {.steps = {steps, 2, 2}};
    const char *path = scratch_path("taken.replay");
    fixture it;
    fixture_open(&it, TEST_GAME("walk"), NULL, path, &dies);
    const runner *at = &it.playback.runner;
    fixture_hold(&it, 'd', 120);
    assert_int_equal(at->seen.status, FH_DEAD);
    assert_false(file_exists(path));
    tap(&it, '[');
    assert_int_equal(at->tick, 40);
    it.input.state.mouse.x = 800;
    it.input.state.mouse.y = 500 - OVERLAY_BAR_H + 15;
    tap(&it, MOUSE_BUTTON);
    assert_int_equal(at->tick, 100);
    for (int i = 0; i < 7; i++) tap(&it, i % 2 ? ',' : KEY_LEFT);
    tap(&it, '.');
    tap(&it, 't');
    fixture_frames(&it, 10);
    assert_int_equal(at->tick, 94);
    fixture_hold(&it, KEY_RIGHT, 60);
    fixture_close(&it);
    assert_replays(path, "wins on tick 128");
}

static void a_paused_game_is_played_tick_by_tick(void **unused) {
    (void)unused;
    fixture it;
    fixture_open(&it, TEST_GAME("walk"), NULL, scratch_path("slow.replay"), NULL);
    tap(&it, 'p');
    fixture_event(&it, KEY_RIGHT, CONTROL_DOWN);
    for (int i = 0; i < 25; i++) tap(&it, '.');
    fixture_close(&it);
    assert_replays(scratch_path("slow.replay"), "wins on tick 20");
}

static void a_crash_is_recorded_and_can_be_undone(void **unused) {
    (void)unused;
    fixture it;
    fixture_open(&it, TEST_GAME("walk"), "JUMP_CRASHES=1", scratch_path("crash.replay"), NULL);
    fixture_hold(&it, KEY_RIGHT, 10);
    double x = it.playback.runner.seen.player.x;
    fixture_hold(&it, ' ', 3);
    assert_true(overlay_says(&it, "SIGABRT"));
    assert_replays(scratch_path("crash.replay"), "crashes");
    tap(&it, ',');
    assert_null(it.playback.runner.failure);
    assert_near(it.playback.runner.seen.player.x, x, 0);
    tap(&it, 'p');
    fixture_hold(&it, KEY_RIGHT, 20);
    fixture_close(&it);
    assert_true(it.playback.failed);
    assert_replays(scratch_path("crash.replay"), "wins");
    assert_replays(scratch_path("out/crash-1.replay"), "crashes");
}

static void a_hang_is_recorded(void **unused) {
    (void)unused;
    char *ini =
        string_format("[game]\nmodule = %s\n[check]\nhang_seconds = 0.3\n", TEST_GAME("walk"));
    fixture it;
    fixture_open(&it, scratch_write("hang/foothold.ini", scratch_keep(ini)), "JUMP_HANGS=1",
                 scratch_path("hang.replay"), NULL);
    fixture_hold(&it, ' ', 3);
    assert_true(overlay_says(&it, "did not return from tick"));
    fixture_close(&it);
    assert_contains(scratch_read(scratch_path("hang.replay")), "end hang");
}

static void a_kill_from_outside_fails_but_is_no_crash(void **unused) {
    (void)unused;
    static const int signals[] = {SIGTERM, SIGKILL};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        fixture it;
        fixture_open(&it, TEST_GAME("walk"), NULL, scratch_path("killed.replay"), NULL);
        fixture_hold(&it, KEY_RIGHT, 5);
        kill(it.playback.runner.supervisor, signals[i]);
        while (!it.playback.runner.failure) fixture_frames(&it, 1);
        assert_true(overlay_says(&it, "the worker"));
        assert_null(it.playback.crash_file);
        worker_end end = it.playback.runner.end;
        fixture_close(&it);
        assert_true(it.playback.failed);
        assert_false(worker_end_is_games_fault(end));
        assert_replays(scratch_path("killed.replay"), "still playing");
    }
}

static void the_speed_is_halved_and_doubled(void **unused) {
    (void)unused;
    fixture it;
    fixture_open(&it, TEST_GAME("walk"), NULL, NULL, NULL);
    tap(&it, '-');
    fixture_frames(&it, 100);
    uint32_t slowly = it.playback.runner.tick;
    assert_near(slowly, 50, 2);
    tap(&it, '=');
    tap(&it, '=');
    fixture_frames(&it, 100);
    assert_near(it.playback.runner.tick - slowly, 200, 4);
    fixture_close(&it);
}

/* The search tries only `left`, which never wins. */
static const char *project_for_hands(const char *name) {
    return scratch_write(
        FORMAT("%s/foothold.ini", name),
        FORMAT("[game]\nmodule = %s\nlevels = a\ninputs = none, left\n", TEST_GAME("walk")));
}

static void assert_passes_by_saved_route(const cli_run *run) {
    assert_string_equal(json_text(assert_result(run, "reach", "a", "pass", "finished"), "route"),
                        "saved");
}

static void a_win_is_kept_as_the_route_whatever_it_pressed(void **unused) {
    (void)unused;
    const char *project = project_for_hands("hands"),
               *route = scratch_path("hands/routes/a.replay");
    fixture it;
    fixture_open(&it, project, NULL, NULL, NULL);
    it.playback.saver.keeps_routes = true;
    fixture_hold(&it, KEY_LEFT, 30);
    assert_false(file_exists(route));
    tap(&it, KEY_ENTER);
    fixture_event(&it, KEY_RIGHT, CONTROL_DOWN);
    fixture_hold(&it, KEY_LEFT, 5);
    fixture_frames(&it, 30);
    fixture_close(&it);
    const char *saved = scratch_read(route);
    assert_contains(saved, "left right");
    assert_passes_by_saved_route(FOOTHOLD("check", project, "--only", "reach", "--save"));
    assert_string_equal(scratch_read(route), saved);

    /* A route that a search found is still bound by `inputs`. */
    const char *mark = strstr(saved, "by hand\n");
    assert_non_null(mark);
    scratch_write(route, FORMAT("%.*s%s", (int)(mark - saved), saved, strchr(mark, '\n')));
    assert_contains(FOOTHOLD("check", project, "--only", "reach", "--budget", "10k")->out,
                    "`inputs` does not list");
}

static void a_watched_win_is_kept_although_longer_than_the_budget(void **unused) {
    (void)unused;
    const char *project = project_for_hands("long");
    replay_step steps[] = {{.held = 3, .ticks = 50000}, {.held = 2, .ticks = 30}};
    fixture it;
    fixture_open(&it, project, NULL, NULL, &(replay){.steps = {steps, 2, 2}});
    it.playback.saver.keeps_routes = true;
    tap(&it, KEY_END);
    fixture_frames(&it, 3);
    fixture_close(&it);
    assert_replays(scratch_path("long/routes/a.replay"), "wins on tick 50020");
    assert_passes_by_saved_route(FOOTHOLD("check", project, "--budget", "10k"));
}

static void wrong_calls_are_refused(void **unused) {
    (void)unused;
    assert_refused(FOOTHOLD("play", TEST_GAME("walk_unseen")), "`draw`");
    assert_refused(FOOTHOLD("play", TEST_GAME("walk"), "--level", "c"), "level");
    assert_refused(FOOTHOLD("play", TEST_GAME("walk"), "--record", "."), "--record");
    assert_refused(FOOTHOLD("play", "none.replay"), "none.replay");
    assert_refused(FOOTHOLD("play", "none.replay", "--seed", "2"), "its own level and seed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(death_restarts_and_a_win_moves_on),
        cmocka_unit_test(a_tap_within_a_frame_counts),
        cmocka_unit_test(motion_is_even_on_a_fast_display),
        cmocka_unit_test(seeking_is_exact_although_draw_meddles),
        cmocka_unit_test(a_replay_is_stepped_and_taken_over),
        cmocka_unit_test(a_paused_game_is_played_tick_by_tick),
        cmocka_unit_test(a_crash_is_recorded_and_can_be_undone),
        cmocka_unit_test(a_hang_is_recorded),
        cmocka_unit_test(a_kill_from_outside_fails_but_is_no_crash),
        cmocka_unit_test(the_speed_is_halved_and_doubled),
        cmocka_unit_test(a_win_is_kept_as_the_route_whatever_it_pressed),
        cmocka_unit_test(a_watched_win_is_kept_although_longer_than_the_budget),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
