/* Programs that use raylib or GLFW, however they are linked, and the raylib example. */
#include "base/file.h"
#include "base/tree.h"
#include "play/desktop.h"
#include "support/real_engine.h"

#define HERE SOURCE_DIR "/tests/program"
#define EXAMPLE SOURCE_DIR "/examples/raylib"
#define UNSTABLE_CC SOURCE_DIR "/build/deps/bin/unstable-cc"

static const char *build(const char *name, const char *source, const char *flags) {
    const char *path = scratch_path(name);
    if (file_exists(path)) return path;
    const char *script = FORMAT("\"$0\" -g -o \"$1\" \"$2\" %s", flags);
    const char *const *words = WORDS("-c", script, (UNSTABLE_CC), path, source);
    assert_status(cli_wait(cli_start(words, (cli_options){.program = "sh"})), 0);
    return path;
}

static const cli_run *walk(const char *program, const char *level) {
    const char *project = real_engine_project("program", program, HERE "/ray_walker.lua",
                                              FORMAT("arguments = {level}\nlevels = %s\n", level));
    return FOOTHOLD("check", project, "--only", "reach", "--budget", "2k");
}

static const cli_run *walk_in_raylib(const char *level) {
    return walk(build("ray-walker", HERE "/ray_walker.c", "-lraylib -lm"), level);
}

static void keys_time_and_sound_are_true_at_the_games_own_rate(void **state) {
    (void)state;
    static const struct {
        const char *target;
        double tick_hz;
    } cases[] = {{"30", 30}, {"144", 144}, {"0", 60}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const cli_run *run = walk_in_raylib(cases[i].target);
        assert_result(run, "reach", cases[i].target, "pass", "finished");
        assert_near(json_number(json_object_get(run->json, "game"), "tick_hz"), cases[i].tick_hz,
                    0);
    }
}

static void the_camera_is_followed_through_a_render_texture(void **state) {
    (void)state;
    const char *shapes = real_engine_shapes(walk_in_raylib("60"));
    assert_contains(shapes, " 5000 30 48 8 ");     /* the floor */
    assert_contains(shapes, " 5000 37.5 48 0.5 "); /* a line, one texel wide */
}

static void reading_the_screen_is_refused_by_name(void **state) {
    (void)state;
    assert_refused(walk_in_raylib("read"), "glReadPixels");
}

static void glfw_may_be_shared_static_or_hidden_in_raylib(void **state) {
    (void)state;
    const char *walker = HERE "/glfw_walker.c";
    assert_status(walk(build("shared", walker, "-l:libglfw.so.3 -lGL"), "a"), 0);
    assert_status(walk(build("static", walker, "'" HERE "/glfw_unusable.c' -no-pie -lGL"), "a"), 0);

    /* The walker's `main` is in the library then, as raylib's loop would be. */
    const char *source = scratch_write("calls.c", "int x, steps, rlglInit(void);\n"
                                                  "int main(void) { return rlglInit(); }\n");
    const char *flags = "-shared -fPIC -Dmain=rlglInit -DWITHOUT_GL '" HERE "/glfw_unusable.c'";
    const char *whole = build("whole.so", walker, flags);
    const char *stripped = build("stripped.so", walker, FORMAT("%s -s", flags));
    assert_status(walk(build("hidden", source, FORMAT("'%s'", whole)), "a"), 0);
    assert_refused(walk(build("lost", source, FORMAT("'%s'", stripped)), "a"),
                   "raylib has no GLFW that can be found");
}

static void sdl_may_draw_with_opengl(void **state) {
    (void)state;
    assert_status(walk(build("sdl-gl", HERE "/gl_walker.c", "-lSDL3 -lGL"), "a"), 0);
}

static const char *example(void) {
    const char *game = build("game", EXAMPLE "/game.c", "-lraylib -lm");
    const char *folder =
        real_engine_project("program", game, EXAMPLE "/adapter.lua", "[check]\nwait_seconds = 2\n");
    struct error error;
    assert_true(tree_copy(EXAMPLE "/routes", FORMAT("%s/routes", folder), &error));
    return folder;
}

static void the_example_passes_on_its_saved_routes_and_is_drawn(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", example(), "--only", "reach");
    assert_string_equal(json_text(assert_result(run, "reach", "1", "pass", "finished"), "route"),
                        "saved");
    assert_string_equal(json_text(assert_result(run, "reach", "2", "pass", "finished"), "route"),
                        "saved");
    assert_contains(real_engine_shapes(run), " 864 96 32 32 "); /* the goal */
}

static void the_example_passes_every_check(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", example(), "--level", "2", "--only",
                                  "doctor,rules,softlock", "--budget", "20k");
    assert_status(run, 0);
    assert_result(run, "doctor", "2", "pass", "deterministic");
    assert_result(run, "softlock", "2", "pass", "free");
    run = FOOTHOLD("check", example(), "--level", "2", "--only", "displays", "--budget", "70k");
    assert_result(run, "displays", "2", "pass", "same");
}

static void a_weaker_jump_is_red_at_the_wide_gap(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", example(), "--only", "reach", "--level", "2", "--set", "jump_speed=340");
    const json_t *at = json_object_get(assert_result(run, "reach", "2", "fail", NULL), "at");
    assert_near(json_number(at, "x"), 512, 40); /* where the gap begins */
}

static void the_example_is_played_in_its_own_window(void **state) {
    if (!desktop_exists()) skip();
    desktop_start(state);
    const char *project = example();
    struct error error;
    assert_true(tree_remove(FORMAT("%s/routes", project), &error));
    cli_run *run = cli_start(WORDS("play", "--level", "2"), (cli_options){.folder = project});
    await_title("2, your turn");
    hold_until("Right", "2, dead");
    XDO("key", "Escape");
    assert_status(cli_wait(run), 0);
    assert_null(strstr(run->err, "foothold:"));
    desktop_stop(state);
}

int main(void) {
    if (!real_engine_set_up(UNSTABLE_CC)) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_time_and_sound_are_true_at_the_games_own_rate),
        cmocka_unit_test(the_camera_is_followed_through_a_render_texture),
        cmocka_unit_test(reading_the_screen_is_refused_by_name),
        cmocka_unit_test(glfw_may_be_shared_static_or_hidden_in_raylib),
        cmocka_unit_test(sdl_may_draw_with_opengl),
        cmocka_unit_test(the_example_passes_on_its_saved_routes_and_is_drawn),
        cmocka_unit_test(the_example_is_played_in_its_own_window),
        cmocka_unit_test(the_example_passes_every_check),
        cmocka_unit_test(a_weaker_jump_is_red_at_the_wide_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
