/* A LÖVE game's parameters, the mistakes that its adapter can make, and the one that init writes.
 */
#include "base/memory.h"
#include "base/text.h"
#include "support/real_engine.h"

#define TUNED SOURCE_DIR "/tests/love/tuned"
#define BUTTONS "buttons = {jump = 'space'}, "
#define VIEW(fields) "observe = function() return {" fields "} end"
#define PLAYING "status = 'playing', player = {x = 0, y = 0, w = 1, h = 1}"

static void constants_fields_and_tables_are_parameters_and_state_is_not(void **state) {
    (void)state;
    const char *folder = real_engine_project("love", TUNED, "adapter.lua", "");
    assert_status(FOOTHOLD("check", folder, "--only", "reach", "--save"), 0);
    assert_contains(scratch_read(FORMAT("%s/routes/game.replay", folder)),
                    "seed 1\n"
                    "param TILE 16\nparam JUMP -32\nparam gravity 800\n"
                    "param w 10\nparam Hero.speed 150\nparam grip 0.25\n"
                    "param OLD 4\nparam TEXT 6\nparam tuning.speed 3\nparam frames 12\n"
                    "inputs\n");
}

static void each_one_that_is_set_holds_and_what_is_computed_follows(void **state) {
    (void)state;
    const char *folder = real_engine_project("love", TUNED, "adapter.lua", "");
    const cli_run *run =
        FOOTHOLD("check", folder, "--only", "reach", "--set", "TILE=-5", "--set", "gravity=1.5",
                 "--set", "Hero.speed=2", "--set", "grip=3", "--set", "w=4", "--set",
                 "tuning.speed=5", "--set", "frames=6", "--set", "OLD=7", "--set", "TEXT=8");
    assert_status(run, 0);
    assert_contains(scratch_read(cli_file(run, "logs/game.log")),
                    "numbers: -5 10 1.5 2 3 4 5 6 7 8\n");
}

static void a_mistake_is_refused_with_its_line_and_field(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"foothold.game{", "adapter.lua:2: unexpected symbol"},
        {"", "adapter.lua: it must call foothold.game"},
        {"foothold.game{obsrve = 1}", "adapter.lua:2: foothold.game has no field \"obsrve\"; did "
                                      "you mean \"observe\"?"},
        {"foothold.game{buttons = {jump = 'spcae'}, " VIEW(PLAYING) "}",
         "adapter.lua:2: the button \"jump\" is \"spcae\", which is no key; did you mean "
         "\"space\""},
        {"foothold.game{" BUTTONS VIEW("status = 'win'") "}",
         "adapter.lua:2: observe().status is \"win\""},
        {"foothold.game{" BUTTONS VIEW("status = 'won', player = {x = 0, y = 0}") "}",
         "adapter.lua:2: observe().player.w is nil; it must be a number"},
        {"foothold.game{" BUTTONS VIEW(PLAYING ", mode = {print}") "}",
         "an item of observe().mode is a function"},
        {"foothold.game{" BUTTONS VIEW(PLAYING ", vx = score > 3 and nobody.vx or 0") "}",
         "adapter.lua:2: attempt to index global 'nobody'"},
        {"foothold.game{" BUTTONS VIEW("status = 'playing'") "}", "observe().player is still nil"},
        {"foothold.step()", "adapter.lua:2: foothold.step works only in `start` or `tick`"},
        {"foothold.scope('hero.lua')", "there is no \"hero.lua\"; did you mean \"src/hero.lua\"?"},
        {"print(foothold.scope('main.lua').TIEL)", "adapter.lua:2: main.lua has no local \"TIEL\" "
                                                   "outside its functions; did you mean \"TILE\""},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const char *adapter = scratch_write("adapter.lua", FORMAT("\n%s", mistakes[i][0]));
        const char *folder = real_engine_project("love", TUNED, adapter, "");
        assert_refused(FOOTHOLD("check", folder, "--only", "reach"), mistakes[i][1]);
    }
}

static const char *scratch_project(const char *game, const char *adapter, const char *config) {
    scratch_write("game/main.lua", game);
    return real_engine_project("love", scratch_path("game"), scratch_write("adapter.lua", adapter),
                               config);
}

static void a_number_that_is_given_to_a_speed_or_to_physics_is_a_parameter(void **state) {
    (void)state;
    const char *folder = scratch_project(
        "hero = {dy = 0, frame = 0}\n"
        "function hero:jump() self.dy, self.frame = -300, 5 end\n"
        "function hero:land() self.dy, self.frame = 0, 7; self.dy = 40; self.dy = 50 end\n"
        "function hero:is_up() return self.dy < 0 or self.frame == 5 end\n"
        "function love.load() world = love.physics.newWorld(0, 900) end\n",
        "foothold.game{" BUTTONS "start = function() hero:jump() "
        "print('numbers:', hero.dy, hero.frame, world:getGravity()) end, " VIEW(
            "status = love.keyboard.isDown('space') and 'won' or 'playing', "
            "player = {x = love.timer.getTime(), y = 0, w = 1, h = 1}") "}",
        "");
    assert_status(FOOTHOLD("check", folder, "--only", "reach", "--save"), 0);
    assert_contains(scratch_read(FORMAT("%s/routes/game.replay", folder)),
                    "seed 1\nparam \"dy@jump\" -300\nparam \"dy@land\" 40\n"
                    "param \"dy@land-2\" 50\nparam \"newWorld@load\" 900\ninputs\n");
    const cli_run *run = FOOTHOLD("check", folder, "--only", "reach", "--set", "dy@jump=-7",
                                  "--set", "newWorld@load=60");
    assert_contains(scratch_read(cli_file(run, "logs/game.log")), "numbers:\t-7\t5\t0\t60\n");
}

static const cli_run *reach_late(const char *config, const char *player) {
    scratch_write("game/Src/Stages.lua", "return {}");
    const char *folder = scratch_project(
        "local stages, frames = require('src.stages'), 0\n"
        "function love.update()\n"
        "    frames = frames + 1\n"
        "    if frames == 30 then stages.yard = {knight = {x = 0, y = 0, w = 8, h = 8, jumps = 1}} "
        "end\n"
        "    if frames > 30 and love.keyboard.isDown('space') then\n"
        "        stages.yard.knight.x = stages.yard.knight.x + 1\n"
        "    end\n"
        "end\n",
        FORMAT("foothold.game{" BUTTONS "observe = function() local p = %s\n"
               "return {status = p and p.x > 9 and 'won' or 'playing', player = p} end}",
               player),
        config);
    return FOOTHOLD("check", folder, "--only", "reach");
}

#define LATE_PLAYER "foothold.scope(\"main.lua\").stages.yard.knight"

static void a_path_that_only_windows_would_find_is_explained(void **state) {
    (void)state;
    assert_refused(reach_late("", LATE_PLAYER),
                   "module 'src.stages' not found; there is \"Src/Stages.lua\", which "
                   "windows_paths = true in foothold.ini would find)");
}

static void a_player_may_come_late_and_a_wrong_guess_is_told_where_it_is(void **state) {
    (void)state;
    const char *config = "windows_paths = true\n";
    assert_result(reach_late(config, LATE_PLAYER), "reach", "game", "pass", "finished");
    assert_refused(reach_late(config, "nil"), "is still nil; the player may be " LATE_PLAYER);
    assert_refused(reach_late(config, "level.player"),
                   "'level' (a nil value); the player may be " LATE_PLAYER);
}

static void init_finds_the_keys_and_the_player(void **state) {
    (void)state;
    const char *const files[] = {"main.lua", "conf.lua", "level.lua", "levels.lua", "player.lua"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        scratch_write(FORMAT("new/game/%s", files[i]),
                      scratch_read(FORMAT(SOURCE_DIR "/examples/love/%s", files[i])));
    assert_status(FOOTHOLD("init", "new"), 0);
    assert_contains(scratch_read(scratch_path("new/foothold.ini")), "love = game\n");
    const char *adapter = scratch_read(scratch_path("new/foothold.lua"));
    assert_contains(adapter, "local game = foothold.scope(\"main.lua\")\n");
    assert_contains(adapter, "buttons = {left = \"left\", right = \"right\", jump = \"space\"},\n");
    assert_contains(adapter, "local player = game.player\n");
    assert_contains(adapter, "grounded = player and player.grounded,\n");
    assert_contains(adapter, "-- foothold.press(\"return\")\n");
    assert_refused(FOOTHOLD("check", "new"), "it is not filled in yet");
}

static void init_reads_keys_that_are_bound_to_actions(void **state) {
    (void)state;
    scratch_write("bound/main.lua", "input:bind('d', 'right')\ninput:bind('a', 'left')\n"
                                    "input:bind('z', 'jump')\ninput:bind('space', 'pause')\n"
                                    "function love.load() player = {xspeed = 0} end\n");
    assert_status(FOOTHOLD("init", "bound"), 0);
    const char *adapter = scratch_read(scratch_path("bound/foothold.lua"));
    assert_contains(adapter, "buttons = {left = \"a\", right = \"d\", jump = \"z\"},\n");
    assert_contains(adapter, "vx = player and player.xspeed,\n");
}

static void init_reaches_the_players_owner_only_if_that_is_a_variable(void **state) {
    (void)state;
    scratch_write("owned/main.lua",
                  "local world = {}\nfunction love.load()\n    world.player = {}\nend\n");
    assert_status(FOOTHOLD("init", "owned"), 0);
    assert_contains(scratch_read(scratch_path("owned/foothold.lua")),
                    "player = game.world.player\n");
    scratch_write("passed/main.lua", "function love.spawn(world)\n    world.player = {}\nend\n");
    assert_status(FOOTHOLD("init", "passed"), 0);
    assert_contains(scratch_read(scratch_path("passed/foothold.lua")), "player = nil -- TODO");
}

int main(void) {
    if (!real_engine_set_up(LOVE_PROGRAM)) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_fields_and_tables_are_parameters_and_state_is_not),
        cmocka_unit_test(each_one_that_is_set_holds_and_what_is_computed_follows),
        cmocka_unit_test(a_mistake_is_refused_with_its_line_and_field),
        cmocka_unit_test(a_number_that_is_given_to_a_speed_or_to_physics_is_a_parameter),
        cmocka_unit_test(a_path_that_only_windows_would_find_is_explained),
        cmocka_unit_test(a_player_may_come_late_and_a_wrong_guess_is_told_where_it_is),
        cmocka_unit_test(init_finds_the_keys_and_the_player),
        cmocka_unit_test(init_reads_keys_that_are_bound_to_actions),
        cmocka_unit_test(init_reaches_the_players_owner_only_if_that_is_a_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
