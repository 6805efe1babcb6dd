/* What a pygame game and its adapter meet under Foothold. */
#include "base/file.h"
#include "base/text.h"
#include "support/real_engine.h"

#define FIXTURES SOURCE_DIR "/tests/pygame"

static const char *project(const char *game, const char *level) {
    return real_engine_project("pygame", FORMAT(FIXTURES "/%s/main.py", game),
                               FORMAT(FIXTURES "/%s/adapter.py", game),
                               FORMAT("levels = %s\n", level));
}

static const cli_run *reach(const char *folder) {
    return FOOTHOLD("check", folder, "--only", "reach", "--budget", "7k");
}

/* The engine fixture, with an adapter whose fourth line is `fields`. */
static const cli_run *reach_with(const char *fields) {
    const char *folder = project("engine", "peek");
    const char *adapter = FORMAT("import foothold, pygame\ng = foothold.scope('main.py')\n"
                                 "foothold.game(buttons={'right': pygame.K_RIGHT},\n%s)\n",
                                 fields);
    assert_true(
        file_write(FORMAT("%s/adapter.py", folder), adapter, strlen(adapter), &(struct error){0}));
    return reach(folder);
}

static void rectangles_masks_keys_timers_and_sounds_are_true(void **state) {
    (void)state;
    assert_result(reach(project("engine", "truths")), "reach", "truths", "pass", "finished");
}

static void snapshots_hold_an_extension_that_is_imported_in_play(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", project("engine", "late_import"), "--only",
                                  "reach,doctor", "--budget", "7k");
    assert_result(run, "reach", "late_import", "pass", "finished");
    assert_result(run, "doctor", "late_import", "pass", "deterministic");
}

static void an_exception_or_an_exit_is_a_crash(void **state) {
    (void)state;
    const cli_run *run = reach(project("engine", "crash"));
    assert_result(run, "reach", "crash", "fail", "crash");
    assert_contains(run->out, "KeyError: 'door'");
    assert_contains(run->out, ": in crash");
    run = reach(project("engine", "leave"));
    assert_result(run, "reach", "leave", "fail", "crash");
    assert_contains(run->out, "called sys.exit(3)");
}

static void reading_the_screen_is_refused_until_it_is_drawn(void **state) {
    (void)state;
    assert_refused(reach(project("engine", "peek")), "reads pixels of its screen (get_at)");
    const cli_run *run = reach_with(
        "pixels=True, start=lambda level, seed: setattr(g, 'case', g.peek), observe=lambda: "
        "{'status': 'won' if g.x > 14 else 'playing', 'player': (g.x, 0, 8, 8)}");
    assert_result(run, "reach", "peek", "pass", "finished");
}

static void a_level_that_is_redrawn_under_a_viewport_is_not_drawn_either(void **state) {
    (void)state;
    assert_refused(reach(project("engine", "viewport")), "reads pixels of its screen (get_at)");
}

static void a_mistake_in_the_adapter_is_refused_with_its_line(void **state) {
    (void)state;
    assert_refused(reach_with("observe=lambda: g.frame"),
                   "adapter.py:4: AttributeError: main.py has no variable \"frame\"; did you mean "
                   "\"frames\"?");
    assert_refused(reach_with("observe=lambda: {'status': 'playing', 'player': g.x}"),
                   "adapter.py:4: observe()[\"player\"] is 0; it must be a Rect");
    assert_refused(reach_with("obesrve=print"), "did you mean \"observe\"?");
}

/* A game in scratch, whose player is made after half a second, and whose art is Art/Hero.TXT. */
static const cli_run *reach_late(const char *config, const char *player) {
    scratch_write("late/Art/Hero.TXT", "8");
    scratch_write("late/Art/b", "");
    scratch_write("late/Art/a", "");
    const char *game = scratch_write(
        "late/main.py",
        "import os, pygame\n"
        "SIZE = int(open('art\\\\hero.txt').read())\n"
        "assert os.listdir('ART') == ['Hero.TXT', 'a', 'b']\n"
        "class Knight(pygame.sprite.Sprite):\n"
        "    x = 0\n"
        "    def rect(self): return pygame.Rect(self.x, 0, SIZE, SIZE)\n"
        "    def jump(self): pass\n"
        "class Stage: pass\n"
        "def run(stages):\n"
        "    for frame in range(9999):\n"
        "        pygame.event.get()\n"
        "        if frame == 30: stages['yard'].one = pygame.sprite.GroupSingle(Knight())\n"
        "        if frame > 30:\n"
        "            stages['yard'].one.sprite.x += pygame.key.get_pressed()[pygame.K_d]\n"
        "        pygame.display.flip()\n"
        "pygame.display.set_mode((64, 64))\n"
        "run({'yard': Stage()})\n");
    const char *adapter = scratch_write(
        "late_adapter.py", FORMAT("import foothold, pygame\ndef observe():\n    one = %s\n"
                                  "    status = 'won' if one.sprite.x > 9 else 'playing'\n"
                                  "    return {'status': status, 'player': one}\n"
                                  "foothold.game(buttons={'right': pygame.K_d}, observe=observe)\n",
                                  player));
    return reach(real_engine_project("pygame", game, adapter, config));
}

#define LATE_PLAYER "foothold.scope(\"main.py\", \"run\").stages['yard'].one"

static void a_path_that_only_windows_would_find_is_explained(void **state) {
    (void)state;
    assert_refused(reach_late("", LATE_PLAYER),
                   "there is \"Art/Hero.TXT\", which windows_paths = true in foothold.ini");
}

static void a_player_may_come_late_and_a_wrong_guess_is_told_where_it_is(void **state) {
    (void)state;
    const char *config = "windows_paths = true\n";
    assert_result(reach_late(config, LATE_PLAYER), "reach", "game", "pass", "finished");
    assert_refused(reach_late(config, "foothold.scope('main.py').player"),
                   "adapter.py:3: AttributeError: main.py has no variable \"player\"; the player "
                   "may be " LATE_PLAYER ".sprite\n");
}

/* A walker in scratch, whose `main` has `each_frame` in its loop, and is run by `ending`. */
static const cli_run *reach_walker(const char *script, const char *each_frame, const char *ending) {
    const char *game =
        scratch_write(script, FORMAT("import os, pygame, sys, threading\n"
                                     "def main():\n"
                                     "    pygame.display.set_mode((64, 64))\n"
                                     "    x, clock = 0, pygame.time.Clock()\n"
                                     "    for frame in range(9999):\n"
                                     "        pygame.event.get()\n"
                                     "        x += pygame.key.get_pressed()[pygame.K_d]\n"
                                     "        %s\n"
                                     "        pygame.display.flip()\n"
                                     "%s\n",
                                     each_frame, ending));
    const char *adapter = scratch_write(
        "walker_adapter.py",
        "import foothold, pygame\ng = foothold.scope('main.py', 'main')\n"
        "foothold.game(buttons={'right': pygame.K_d}, observe=lambda: {\n"
        "    'status': 'won' if g.x > 9 else 'playing', 'player': (g.x, 0, 8, 8)})\n");
    return reach(real_engine_project("pygame", game, adapter, ""));
}

static void a_game_that_leaves_its_loop_on_a_win_is_observed_once_more(void **state) {
    (void)state;
    assert_status(reach_walker("quits/main.py", "if x > 9: break", "main(); pygame.quit()"), 0);
    assert_status(reach_walker("exits/main.py", "if x > 9: sys.exit()", "main()"), 0);
}

static void the_script_may_be_in_a_package_and_clear_the_terminal(void **state) {
    (void)state;
    scratch_write("top/game/other.py", "");
    assert_status(
        reach_walker("top/game/main.py", "os.system('clear')", "from . import other\nmain()"), 0);
}

static void running_another_program_is_refused_with_its_line(void **state) {
    (void)state;
    assert_refused(reach_walker("runs/main.py", "os.popen('true')", "main()"),
                   "main.py:8: the game runs another program");
}

static void a_loop_in_another_thread_is_refused_as_that(void **state) {
    (void)state;
    assert_refused(reach_walker("aside/main.py", "", "threading.Thread(target=main).start()"),
                   "in a thread other than the first");
}

static void a_rate_that_changes_as_the_level_begins_is_asked_for(void **state) {
    (void)state;
    assert_refused(reach_walker("slow/main.py", "clock.tick(15 if frame < 2 else 50)", "main()"),
                   "give foothold.game tick_hz=50");
}

static void a_menu_that_waits_and_an_asyncio_loop_have_frames(void **state) {
    (void)state;
    assert_result(reach(project("waiting", "game")), "reach", "game", "pass", "finished");
}

/* A level is named for the sum that the game must come to. */
static void parameters_are_set_where_they_are_written(void **state) {
    (void)state;
    assert_result(reach(project("tuned", "28.25")), "reach", "28.25", "pass", "finished");
    const char *folder = project("tuned", "77");
    assert_result(FOOTHOLD("check", folder, "--only", "reach", "--budget", "7k", "--set", "TILE=16",
                           "--set", "boost=3", "--set", "drag=2", "--set", "push=1", "--set",
                           "reach=11", "--set", "vel_y@jump=-50"),
                  "reach", "77", "pass", "finished");
    assert_refused(FOOTHOLD("check", folder, "--set", "UNUSED=1"), "UNUSED");
    assert_refused(FOOTHOLD("check", folder, "--set", "REPLACED=1"), "REPLACED");
    assert_refused(FOOTHOLD("check", folder, "--set", "vel_y@top=1"), "vel_y@top");
    assert_false(folder_exists(FIXTURES "/tuned/lib/__pycache__"));
}

int main(void) {
    if (!real_engine_set_up(PYGAME_PACKAGE)) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangles_masks_keys_timers_and_sounds_are_true),
        cmocka_unit_test(snapshots_hold_an_extension_that_is_imported_in_play),
        cmocka_unit_test(an_exception_or_an_exit_is_a_crash),
        cmocka_unit_test(reading_the_screen_is_refused_until_it_is_drawn),
        cmocka_unit_test(a_level_that_is_redrawn_under_a_viewport_is_not_drawn_either),
        cmocka_unit_test(a_mistake_in_the_adapter_is_refused_with_its_line),
        cmocka_unit_test(a_path_that_only_windows_would_find_is_explained),
        cmocka_unit_test(a_player_may_come_late_and_a_wrong_guess_is_told_where_it_is),
        cmocka_unit_test(a_game_that_leaves_its_loop_on_a_win_is_observed_once_more),
        cmocka_unit_test(the_script_may_be_in_a_package_and_clear_the_terminal),
        cmocka_unit_test(running_another_program_is_refused_with_its_line),
        cmocka_unit_test(a_loop_in_another_thread_is_refused_as_that),
        cmocka_unit_test(a_rate_that_changes_as_the_level_begins_is_asked_for),
        cmocka_unit_test(a_menu_that_waits_and_an_asyncio_loop_have_frames),
        cmocka_unit_test(parameters_are_set_where_they_are_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
