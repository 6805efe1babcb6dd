/* examples/pygame, as it is and as `foothold init` finds it. */
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "support/real_engine.h"

static const char *copy_example(const char *name) {
    const char *folder = scratch_path(name);
    assert_true(tree_copy(SOURCE_DIR "/examples/pygame", folder, &(struct error){0}));
    return folder;
}

static void its_saved_routes_win_and_it_is_deterministic(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", copy_example("sound"), "--only", "reach,doctor");
    assert_result(run, "reach", "steps", "pass", NULL);
    assert_result(run, "reach", "wall", "pass", NULL);
    assert_status(run, 0);
}

static void a_weak_jump_goes_red(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", copy_example("weak"), "--only", "reach", "--level",
                                  "wall", "--set", "JUMP_SPEED=3.5", "--budget", "100k");
    assert_result(run, "reach", "wall", "fail", NULL);
    assert_contains(run->out, "the way ends at a wall at (128, 112)");
}

static void the_picture_has_the_level_and_not_a_sky_that_repeats(void **state) {
    (void)state;
    const char *game =
        scratch_write("sky/main.py", "import pygame\n"
                                     "screen, x = pygame.display.set_mode((320, 240)), 0\n"
                                     "sky = pygame.Surface((300, 200))\n"
                                     "while True:\n"
                                     "    pygame.event.get()\n"
                                     "    x += pygame.key.get_pressed()[pygame.K_d]\n"
                                     "    screen.blits([(sky, (0, 3)), (sky, (300, 3))])\n"
                                     "    screen.fill('brown', (5, 210, 99, 11))\n"
                                     "    screen.fill('red', (x, 200, 10, 10))\n"
                                     "    pygame.display.flip()\n");
    const char *adapter = scratch_write(
        "sky_adapter.py", "import foothold, pygame\ng = foothold.scope('main.py')\n"
                          "foothold.game(buttons={'right': pygame.K_d}, observe=lambda: {'status': "
                          "'won' if g.x > 9 else 'playing', 'player': (g.x, 200, 10, 10)})\n");
    const char *folder = real_engine_project("pygame", game, adapter, "");
    const char *shapes = real_engine_shapes(FOOTHOLD("check", folder, "--only", "reach"));
    assert_contains(shapes, " 5 210 99 11 ");
    assert_null(strstr(shapes, " 0 3 300 16 "));
}

static void init_writes_an_adapter_that_says_what_is_left(void **state) {
    (void)state;
    const char *folder = copy_example("new");
    unlink(FORMAT("%s/foothold.ini", folder));
    unlink(FORMAT("%s/adapter.py", folder));
    assert_status(FOOTHOLD("init", folder), 0);
    text adapter = {0};
    assert_true(file_read(FORMAT("%s/adapter.py", folder), 1 << 16, &adapter, &(struct error){0}));
    assert_contains(adapter.items, "\"jump\": pygame.K_SPACE");
    assert_contains(adapter.items, "foothold.scope(\"main.py\", \"main\")");
    assert_contains(adapter.items, "player = g.level.hero");
    LIST_FREE(&adapter);
    assert_refused(FOOTHOLD("check", folder), "it is not filled in yet");
}

static void init_finds_the_last_step_of_a_tutorial_its_jump_key_and_its_scrolling(void **state) {
    (void)state;
    scratch_write("steps/part1.py", "import pygame\nwhile True:\n    pygame.display.flip()\n");
    scratch_write("steps/part2.py", "import pygame\nplayer = pygame.sprite.GroupSingle()\n"
                                    "while True:\n"
                                    "    if keys[pygame.K_SPACE]:\n        shoot()\n"
                                    "    if keys[pygame.K_w] and alive:\n        jump()\n"
                                    "    tile.rect.x += world_shift\n"
                                    "    pygame.display.flip()\n");
    assert_status(FOOTHOLD("init", "steps"), 0);
    assert_contains(scratch_read(scratch_path("steps/foothold.ini")), "pygame = part2.py\n");
    const char *adapter = scratch_read(scratch_path("steps/adapter.py"));
    assert_contains(adapter, "\"jump\": pygame.K_w");
    assert_contains(adapter, "player = g.player.sprite\n");
    assert_contains(adapter, "TODO: the game scrolls by moving its sprites");
}

static void init_scopes_the_script_that_holds_the_player(void **state) {
    (void)state;
    scratch_write("split/main.py", "import pygame\nfrom src.app import App\nApp().run()\n");
    scratch_write("split/src/app.py", "class App:\n    def __init__(self):\n"
                                      "        self.player = Player()\n");
    assert_status(FOOTHOLD("init", "split"), 0);
    const char *adapter = scratch_read(scratch_path("split/adapter.py"));
    assert_contains(adapter, "foothold.scope(\"src/app.py\", \"run\")");
    assert_contains(adapter, "player = g.self.player\n");
}

int main(void) {
    if (!real_engine_set_up(PYGAME_PACKAGE)) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_saved_routes_win_and_it_is_deterministic),
        cmocka_unit_test(a_weak_jump_goes_red),
        cmocka_unit_test(the_picture_has_the_level_and_not_a_sky_that_repeats),
        cmocka_unit_test(init_writes_an_adapter_that_says_what_is_left),
        cmocka_unit_test(init_finds_the_last_step_of_a_tutorial_its_jump_key_and_its_scrolling),
        cmocka_unit_test(init_scopes_the_script_that_holds_the_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
