/* Faults that are planted in a Godot game, each beside sound code that looks like it. A level's
 * name lists the hero's habits (faults/hero.gd), or is the trap that it runs into (faults/trap.gd).
 */
#include "base/text.h"
#include "godot/support.h"

static const char *project(const char *levels, const char *more) {
    return godot_project(GODOT_FIXTURE("faults"), "adapter.gd",
                         scratch_keep(string_format("levels = %s\n%s", levels, more)));
}

/* Replays a run to the goal, which costs far less than a search. */
static const cli_run *run_into(const char *trap, const char *more) {
    const char *win = scratch_keep(string_format(
        "foothold replay 1\ngame faults\nlevel %s\nseed 1\ninputs\n7 right\nend won 7\n", trap));
    return FOOTHOLD("replay", scratch_write("trap.replay", win), "--target", project(trap, more));
}

static void a_script_error_is_a_crash_and_a_complaint_is_not(void **unused) {
    (void)unused;
    const cli_run *run = FOOTHOLD("check", project("in_signal, complains", ""), "--only", "reach",
                                  "--budget", "100");
    assert_status(run, 1);
    assert_result(run, "reach", "in_signal", "fail", "crash");
    assert_contains(run->out, "Out of bounds");
    assert_contains(run->out, "at index (res://trap.gd:15)");
    assert_result(run, "reach", "complains", "pass", NULL);
}

static void each_sort_of_error_has_its_place(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {{"asserted", "at asserted (res://trap.gd:19)"},
                                           {"in_coroutine", "at null_access (res://trap.gd:10)"},
                                           {"in_thread", "at index (res://trap.gd:15)"},
                                           {"quits", "quit"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const cli_run *run = run_into(cases[i][0], "");
        assert_status(run, 1);
        assert_contains(run->out, cases[i][1]);
    }
}

static void an_error_for_want_of_pixels_is_not_the_games(void **unused) {
    (void)unused;
    assert_refused(run_into("screenshot", ""), "the game reads the pixels of a viewport");
}

static void an_endless_loop_is_a_hang(void **unused) {
    (void)unused;
    const cli_run *run = run_into("loops", "[check]\nhang_seconds = 2\n");
    assert_status(run, 1);
    assert_contains(run->out, "hang");
}

static void a_trap_and_a_broken_rule_are_found(void **unused) {
    (void)unused;
    const char *folder = project("short+sticks", "[check]\nwait_seconds = 1\n"
                                                 "[rules]\nmax_air_seconds = 0.1\n");
    const cli_run *run = FOOTHOLD("check", folder, "--only", "rules,softlock", "--budget", "9000");
    assert_result(run, "rules", NULL, "fail", "air_time");
    assert_result(run, "softlock", NULL, "fail", "trapped");
}

static void a_project_that_does_not_start_gets_godots_words(void **unused) {
    (void)unused;
    scratch_write("broken/project.godot", "config_version=5\n[autoload]\nA=\"*res://a.gd\"\n");
    scratch_write("broken/a.gd", "extends Node\nvar a = missing\n");
    const char *folder =
        godot_project(scratch_path("broken"), GODOT_FIXTURE("faults/adapter.gd"), "");
    assert_refused(FOOTHOLD("check", folder), "res://a.gd:2: Parse Error: Identifier \"missing\"");
}

/* Each of these takes tens of thousands of frames, so the sound habits share a level. */
static void textbook_code_is_the_same_on_every_display(void **unused) {
    (void)unused;
    const char *folder =
        project("unhandled+interpolated+timer+tween_floor+with_delta+max_fps30", "");
    const cli_run *run = FOOTHOLD("check", folder, "--only", "displays", "--budget", "40k");
    assert_result(run, "displays", NULL, "pass", "same");
}

static void movement_without_delta_is_found(void **unused) {
    (void)unused;
    const char *folder = project("no_delta", "");
    const cli_run *run = FOOTHOLD("check", folder, "--only", "displays", "--budget", "25k");
    assert_result(run, "displays", NULL, "fail", "speed");
}

int main(void) {
    if (!godot_set_up()) return GODOT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_error_is_a_crash_and_a_complaint_is_not),
        cmocka_unit_test(each_sort_of_error_has_its_place),
        cmocka_unit_test(an_error_for_want_of_pixels_is_not_the_games),
        cmocka_unit_test(an_endless_loop_is_a_hang),
        cmocka_unit_test(a_trap_and_a_broken_rule_are_found),
        cmocka_unit_test(a_project_that_does_not_start_gets_godots_words),
        cmocka_unit_test(textbook_code_is_the_same_on_every_display),
        cmocka_unit_test(movement_without_delta_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
