/* The glue that draws a scene and finds a node's box, in plain Godot. See picture/cases.gd. */
#include "godot/support.h"

static void the_picture_agrees_with_the_scene(void **state) {
    (void)state;
    const cli_run *run = GODOT_PLAIN(GODOT_FIXTURE("picture"), "--fixed-fps", "60", "-s",
                                     "cases.gd", "--", (SOURCE_DIR "/src/target/godot/glue"));
    assert_status(run, 0);
    assert_contains(run->out, "tile_layers: ok\n"
                              "tile_map: ok\n"
                              "tile_colors: ok\n"
                              "collision_shapes: ok\n"
                              "art: ok\n"
                              "screen: ok\n"
                              "huge_level: ok\n"
                              "boxes: ok\n");
    assert_string_equal(run->err, "");
}

int main(void) {
    if (!godot_set_up()) return GODOT_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_picture_agrees_with_the_scene)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
