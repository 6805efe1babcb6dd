/* The SDL example, checked and played as its user would. */
#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "play/desktop.h"
#include "support/real_engine.h"

#define EXAMPLE SOURCE_DIR "/examples/sdl"
#define PROGRAM BUILD_DIR "/sdl-game"

/* The example's own foothold.ini names one build folder. */
static const char *new_project(bool with_routes) {
    const char *folder = real_engine_project("program", PROGRAM, EXAMPLE "/adapter.lua",
                                             "[check]\nwait_seconds = 2\n");
    struct error error;
    if (with_routes) assert_true(tree_copy(EXAMPLE "/routes", FORMAT("%s/routes", folder), &error));
    return folder;
}

static void passes_on_its_saved_routes(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", new_project(true), "--only", "reach");
    assert_status(run, 0);
    assert_string_equal(json_text(assert_result(run, "reach", "1", "pass", "finished"), "route"),
                        "saved");
    assert_string_equal(json_text(assert_result(run, "reach", "2", "pass", "finished"), "route"),
                        "saved");
    assert_contains(real_engine_shapes(run),
                    " 740 192 24 32 "); /* the door, once it has scrolled */
}

static void passes_every_check(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", new_project(true), "--level", "1", "--budget", "60k");
    assert_status(run, 0);
    assert_result(run, "doctor", "1", "pass", "deterministic");
    assert_result(run, "displays", "1", "pass", "same");
    assert_result(run, "softlock", "1", "pass", "free");
}

static void a_weaker_jump_is_red_at_the_wall(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", new_project(true), "--only", "reach", "--level", "2",
                                  "--set", "jump_speed=10");
    const json_t *at = json_object_get(assert_result(run, "reach", "2", "fail", NULL), "at");
    assert_near(json_number(at, "x"), 300, 40); /* the wall is at 320 */
}

static void is_played_in_its_own_window(void **state) {
    if (!desktop_exists()) skip();
    desktop_start(state);
    const char *project = new_project(false);
    cli_run *run = cli_start(WORDS("play", "--level", "1"), (cli_options){.folder = project});
    await_title("1, your turn");
    hold_until("Right", "1, dead");
    XDO("key", "Escape");
    assert_status(cli_wait(run), 0);
    assert_null(strstr(run->err, "foothold:"));
    desktop_stop(state);
}

int main(void) {
    if (!real_engine_set_up(PROGRAM)) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_on_its_saved_routes),
        cmocka_unit_test(passes_every_check),
        cmocka_unit_test(a_weaker_jump_is_red_at_the_wall),
        cmocka_unit_test(is_played_in_its_own_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
