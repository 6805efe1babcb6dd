/* The LÖVE example, checked as its user would check it, and then with faults planted in it. */
#include "base/memory.h"
#include "base/text.h"
#include "support/real_engine.h"

#define EXAMPLE (SOURCE_DIR "/examples/love")

static const char *shell(const char *script, const char *argument) {
    const cli_run *run =
        cli_wait(cli_start(WORDS("-c", script, argument), (cli_options){.program = "sh"}));
    assert_string_equal(run->err, "");
    return run->out;
}

/* A copy of the example, after a script for sed has edited each of its files. */
static const char *edited(const char *edit) {
    static int count;
    const char *copy = scratch_path(FORMAT("edited-%d", ++count));
    shell(FORMAT("cp -R \"$0\" '%s' && sed -i '%s' '%s'/*.lua", copy, edit, copy), EXAMPLE);
    return copy;
}

static void passes_on_its_saved_routes_and_is_drawn_where_it_is(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", EXAMPLE, "--only", "reach");
    assert_status(run, 0);
    assert_string_equal(json_text(assert_result(run, "reach", "1", "pass", "finished"), "route"),
                        "saved");
    assert_string_equal(json_text(assert_result(run, "reach", "2", "pass", "finished"), "route"),
                        "saved");
    const char *shapes = real_engine_shapes(run);
    assert_contains(shapes, " 864 288 32 32 ");     /* the door */
    assert_contains(shapes, " 320 0 640 384 ");     /* the camera, at the far end */
    assert_null(strstr(shapes, " 192 320 32 32 ")); /* the pit, which a wrong camera would fill */
}

/* The first level's shapes, with `code` at the end of main.lua. */
static const char *shapes_with(const char *code) {
    const char *game = edited("");
    scratch_write(FORMAT("%s/main.lua", game),
                  FORMAT("%slocal g, draw = love.graphics, love.draw\n%s",
                         scratch_read(FORMAT("%s/main.lua", EXAMPLE)), code));
    return real_engine_shapes(FOOTHOLD("check", game, "--only", "reach", "--level", "1"));
}

/* As a game that scales its pixels up would draw. */
static void a_sprite_batch_on_a_scaled_canvas_is_drawn_where_it_is(void **state) {
    (void)state;
    const char *shapes =
        shapes_with("local pixels = love.image.newImageData(8, 8)\n"
                    "for x = 2, 4 do pixels:setPixel(x, 7, 1, 0, 0, 1) end\n"
                    "local batch, canvas = g.newSpriteBatch(g.newImage(pixels)), g.newCanvas()\n"
                    "batch:add(100, 50)\n"
                    "local draw_level = Level.draw\n"
                    "function Level:draw() draw_level(self); g.draw(batch, 10, 0) end\n"
                    "function love.draw()\n"
                    "    canvas:renderTo(draw)\n"
                    "    g.draw(canvas, 0, 0, 0, 2)\n"
                    "end\n");
    assert_contains(shapes, " 112 57 3 1 ");
    assert_contains(shapes, " 864 288 32 32 ");
}

static void a_zoom_outlasts_frames_without_the_player(void **state) {
    (void)state;
    const char *shapes =
        shapes_with("local canvas = g.newCanvas()\n"
                    "local batch = g.newSpriteBatch(canvas)\n"
                    "batch:add(0, 0, 0, 2)\n"
                    "local draw_player = Player.draw\n"
                    "function Player:draw()\n"
                    "    if self.x < 500 then draw_player(self) end\n"
                    "end\n"
                    "function love.draw() canvas:renderTo(draw); g.draw(batch) end\n");
    assert_contains(shapes, " 864 288 32 32 ");
    assert_null(strstr(shapes, " 64 64 ")); /* a tile at the screen's scale */
}

static void a_backdrop_does_not_follow_the_camera_over_the_level(void **state) {
    (void)state;
    const char *shapes =
        shapes_with("local pixels = love.image.newImageData(1, 1)\n"
                    "pixels:setPixel(0, 0, 0, 0, 1, 1)\n"
                    "local sky = g.newImage(pixels)\n"
                    "local clear = g.clear\n"
                    "function g.clear(...) clear(...); g.draw(sky, 0, 0, 0, 641, 385) end\n");
    assert_contains(shapes, " 320 0 640 384 "); /* the camera, at the far end */
    assert_null(strstr(shapes, " 320 0 641 385 "));
}

static void passes_doctor_rules_and_softlock(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *run = FOOTHOLD("check", EXAMPLE, "--level", "1", "--only",
                                  "doctor,rules,softlock", "--budget", "14k");
    assert_result(run, "doctor", "1", "pass", "deterministic");
    assert_result(run, "rules", "1", "pass", "held");
    assert_result(run, "softlock", "1", "pass", "free");
}

static void fixed_steps_pass_displays_and_a_step_in_each_frame_does_not(void **state) {
    (void)state;
    assert_result(FOOTHOLD("check", EXAMPLE, "--level", "1", "--only", "displays"), "displays", "1",
                  "pass", "same");
    const char *game = edited("s/unspent + math.min(dt, 0.25)/STEP/");
    const cli_run *run =
        FOOTHOLD("check", game, "--level", "1", "--only", "displays", "--budget", "30k");
    assert_result(run, "displays", "1", "fail", NULL);
}

static void a_weak_jump_stops_at_the_first_wall(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", EXAMPLE, "--only", "reach", "--level", "2", "--set", "JUMP_SPEED=440");
    assert_status(run, 1);
    const json_t *at = json_object_get(assert_result(run, "reach", "2", "fail", NULL), "at");
    assert_near(json_number(at, "x"), 224, 20); /* the player is 20 wide */
}

static void large_art_leaves_room_to_search_unless_memory_is_set(void **state) {
    (void)state;
    skip_when_brief();
    const char *game = edited("s/^local STEP/ART = love.data.newByteData(500e6) &/");
    const char *const *words =
        WORDS("check", game, "--only", "reach", "--level", "1", "--fresh", "--budget", "2k");
    assert_result(cli_wait(cli_start(words, (cli_options){0})), "reach", "1", "unknown", "budget");
    const char *config = FORMAT("%s/foothold.ini", game);
    scratch_write(config, FORMAT("%smemory_mb = 1024\n", scratch_read(config)));
    assert_result(cli_wait(cli_start(words, (cli_options){0})), "reach", "1", "unknown", "memory");
}

int main(void) {
    if (!real_engine_set_up(LOVE_PROGRAM)) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_weak_jump_stops_at_the_first_wall),
        cmocka_unit_test(passes_on_its_saved_routes_and_is_drawn_where_it_is),
        cmocka_unit_test(a_sprite_batch_on_a_scaled_canvas_is_drawn_where_it_is),
        cmocka_unit_test(a_zoom_outlasts_frames_without_the_player),
        cmocka_unit_test(a_backdrop_does_not_follow_the_camera_over_the_level),
        cmocka_unit_test(passes_doctor_rules_and_softlock),
        cmocka_unit_test(fixed_steps_pass_displays_and_a_step_in_each_frame_does_not),
        cmocka_unit_test(large_art_leaves_room_to_search_unless_memory_is_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
