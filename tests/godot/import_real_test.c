/* What the real Godot makes of the copy as a project is edited. import_test.c has the rest. */
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "godot/support.h"
#include "target/godot/import.h"

static const char *game;

static const char *in_game(const char *name) {
    return scratch_keep(path_join(game, name));
}

static void write_file(const char *name, const char *content) {
    scratch_write(in_game(name), content);
}

static void write_picture(const char *name, int width) {
    write_file(name,
               scratch_keep(string_format(
                   "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='4'/>", width)));
}

static const cli_run *print(const char *expression) {
    write_file("probe.gd", scratch_keep(string_format("extends SceneTree\nfunc _init():\n"
                                                      "\tquit()\n\tprints('got', %s, '.')\n",
                                                      expression)));
    const cli_run *run = GODOT_PLAIN(game, "--quit-after", "1", "-s", "probe.gd");
    assert_status(run, 0);
    return run;
}

static void a_project_with_nothing_to_import_runs_cleanly(void **state) {
    (void)state;
    game = scratch_path("bare");
    write_file("project.godot", "config_version=5\n");
    write_file("speed.gd", "const SPEED = 3\n");
    const cli_run *run = print("preload('speed.gd').SPEED");
    assert_contains(run->out, "got 3 .");
    assert_null(strstr(run->err, "ERROR"));
}

static void the_game_sees_each_edit(void **state) {
    (void)state;
    game = scratch_path("edited");
    write_file("project.godot", "config_version=5\n");
    write_file("hero.gd", "class_name Hero\nconst SPEED = 3\n");
    write_file("a.tres", "[gd_resource type=\"Resource\" format=3 uid=\"uid://b1\"]\n[resource]\n");
    write_picture("kept.svg", 5);
    write_picture("redrawn.svg", 6);
    const char *all = "Hero.SPEED, load('uid://b1').resource_path, load('kept.svg').get_width(), "
                      "load('redrawn.svg').get_width()";
    assert_contains(print(all)->out, "got 3 res://a.tres 5 6 .");

    write_file("hero.gd", "class_name Hero\nconst SPEED = 4\n");
    assert_contains(print(all)->out, "got 4 res://a.tres 5 6 .");

    assert_int_equal(rename(in_game("hero.gd"), in_game("moved.gd")), 0);
    assert_int_equal(rename(in_game("a.tres"), in_game("b.tres")), 0);
    write_picture("redrawn.svg", 7);
    assert_contains(print(all)->out, "got 4 res://b.tres 5 7 .");

    assert_false(folder_exists(in_game(".godot")));
    assert_false(file_exists(in_game("kept.svg.import")));
    assert_false(file_exists(in_game("moved.gd.uid")));
    assert_false(folder_exists(scratch_path("home/.config")));
}

static void a_project_that_does_not_import_gets_godots_words(void **state) {
    (void)state;
    game = scratch_path("broken");
    write_file("project.godot", "config_version=5\n[application]\nconfig/name=[oops\n");
    write_file("hero.gd", "class_name Hero\n");
    game_info info = {0};
    struct error error;
    assert_false(
        godot_import(&(struct project){.game = (char *)game}, GODOT_PROGRAM, &info, &error));
    assert_contains(error.message, "does not import");
    assert_contains(error.message, scratch_keep(string_format("'%s/project.godot' at line", game)));
    assert_null(strstr(error.message, scratch_path("cache")));
}

int main(void) {
    if (!godot_set_up()) return GODOT_SKIPPED;
    setenv("XDG_CACHE_HOME", scratch_path("cache"), true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_project_with_nothing_to_import_runs_cleanly),
        cmocka_unit_test(a_project_that_does_not_import_gets_godots_words),
        cmocka_unit_test(the_game_sees_each_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
