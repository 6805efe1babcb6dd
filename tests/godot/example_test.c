/* The Godot example, checked as its user would check it. */
#include "base/memory.h"
#include "base/text.h"
#include "godot/support.h"

#define MEADOW "levels/meadow.tscn"
#define RIDGE "levels/ridge.tscn"

static const char *shell(const char *script, const char *argument) {
    const cli_run *run =
        cli_wait(cli_start(WORDS("-c", script, argument), (cli_options){.program = "sh"}));
    assert_string_equal(run->err, "");
    return run->out;
}

/* The name, time and hash of everything in the project and in HOME. */
static const char *list_files(void) {
    return shell("find \"$0\" \"$HOME\" -printf '%p %T@\\n' -type f -exec sha256sum {} \\; | sort",
                 GODOT_EXAMPLE);
}

static const char *files_before;

static int note_files(void **state) {
    (void)state;
    files_before = list_files();
    assert_contains(files_before, "/project.godot");
    return 0;
}

static void passes_on_its_saved_routes_and_is_drawn(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", GODOT_EXAMPLE, "--only", "reach");
    assert_status(run, 0);
    assert_string_equal(json_text(assert_result(run, "reach", MEADOW, "pass", "finished"), "route"),
                        "saved");
    assert_string_equal(json_text(assert_result(run, "reach", RIDGE, "pass", "finished"), "route"),
                        "saved");
    const char *shapes = real_engine_shapes(run);
    assert_contains(shapes, " 672 320 192 8 "); /* the grass of the far bank */
    assert_contains(shapes, " 320 224 64 8 ");  /* the plank under the key */
}

/* One level, and little more than the least budgets that settle it, since an engine is slow. */
static void passes_every_check(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *run = FOOTHOLD("check", GODOT_EXAMPLE, "--level", MEADOW, "--only",
                                  "rules,softlock", "--budget", "12k");
    assert_result(run, "rules", MEADOW, "pass", "held");
    assert_result(run, "softlock", MEADOW, "pass", "free");
    run = FOOTHOLD("check", GODOT_EXAMPLE, "--level", MEADOW, "--only", "doctor,displays",
                   "--budget", "60k");
    assert_result(run, "doctor", MEADOW, "pass", "deterministic");
    assert_result(run, "displays", MEADOW, "pass", "same");
}

static void a_low_ceiling_closes_the_ridge_and_is_blamed(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", GODOT_EXAMPLE, "--only", "reach", "--set", "CEILING=112");
    assert_status(run, 1);
    assert_result(run, "reach", MEADOW, "pass", "finished");
    const json_t *result = assert_result(run, "reach", RIDGE, "fail", "regressed");
    /* The gap begins at (416, 160), and the player is 20 wide. */
    const json_t *at = json_object_get(result, "at");
    assert_near(json_number(at, "x"), 416, 20);
    assert_near(json_number(at, "y"), 160, 1);
    const json_t *blamed = json_object_get(json_object_get(result, "blame"), "params");
    assert_int_equal(json_array_size(blamed), 1);
    assert_string_equal(json_string_value(json_array_get(blamed, 0)), "CEILING");
}

static void leaves_the_project_and_home_as_they_were(void **state) {
    (void)state;
    assert_string_equal(list_files(), files_before);
}

/* Godot by itself does write to HOME, so this comes last. */
static void its_routes_win_in_plain_godot_on_the_same_tick(void **state) {
    (void)state;
    const char *const routes[] = {SOURCE_DIR "/examples/godot/routes/levels--meadow.tscn.replay",
                                  SOURCE_DIR "/examples/godot/routes/levels--ridge.tscn.replay"};
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        const char *ending = strstr(scratch_read(routes[i]), "\nend won ");
        assert_non_null(ending);
        const cli_run *run = GODOT_PLAIN(GODOT_EXAMPLE, "--fixed-fps", "60", "-s",
                                         GODOT_FIXTURE("replay.gd"), "--", routes[i]);
        assert_status(run, 0);
        assert_contains(run->out, ending);
    }
}

int main(void) {
    if (!godot_set_up()) return GODOT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_on_its_saved_routes_and_is_drawn),
        cmocka_unit_test(passes_every_check),
        cmocka_unit_test(a_low_ceiling_closes_the_ridge_and_is_blamed),
        cmocka_unit_test(leaves_the_project_and_home_as_they_were),
        cmocka_unit_test(its_routes_win_in_plain_godot_on_the_same_tick),
    };
    return cmocka_run_group_tests(tests, note_files, NULL);
}
