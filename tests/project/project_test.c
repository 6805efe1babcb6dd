#include "project/project.h"

#include <unistd.h>

#include "base/path.h"
#include "project/forms.h"
#include "project/replay.h"
#include "support/scratch.h"
#include "support/test.h"

/* A folder's own name must not be taken for a pattern. */
#define GAME "Zoë's [new] game*"

static const char *absolute(const char *name) {
    return scratch_keep(path_absolute(scratch_path(name)));
}

static const char *joined(const string_list *list) {
    text all = {0};
    for (size_t i = 0; i < list->count; i++) text_printf(&all, "%s|", list->items[i]);
    return scratch_keep(text_take(&all));
}

static int make_game(void **state) {
    (void)state;
    static const char *const levels[] = {"10.tmx", "9.tmx",       "2.tmx",
                                         "1.tmx",  "é [old].map", ".1.tmx"};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        scratch_write(scratch_keep(path_join(GAME "/levels", levels[i])), "");
    return chdir(scratch_path(""));
}

static void a_folder_and_its_file_open_alike_with_defaults(void **state) {
    (void)state;
    scratch_write(GAME "/foothold.ini", "[game]\nmodule = ../game.so");
    const char *targets[] = {GAME, GAME "/", GAME "/foothold.ini", scratch_path(GAME)};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        struct project project;
        struct error error;
        assert_true(project_open(targets[i], &project, &error));
        assert_string_equal(project.target, absolute(GAME "/foothold.ini"));
        assert_string_equal(project.folder, absolute(GAME));
        assert_string_equal(project.module, absolute("game.so"));
        assert_contains(project.module_from, GAME "/foothold.ini:2");
        assert_string_equal(project.routes, absolute(GAME "/routes"));
        assert_string_equal(project.unit, "px");
        assert_int_equal(project.levels.count + project.inputs.count + project.budget, 0);
        assert_int_equal(project.seed, 1);
        assert_int_equal(project.memory_mb, 1024);
        assert_near(project.hang_seconds, 5, 0);
        assert_near(project.wait_seconds, 60, 0);
        project_free(&project);
    }
}

static void a_bare_module_keeps_its_routes_beside_it(void **state) {
    (void)state;
    struct project project;
    struct error error;
    assert_true(project_open(GAME "/hop.so", &project, &error));
    assert_string_equal(project.module, absolute(GAME "/hop.so"));
    assert_string_equal(project.target, project.module);
    assert_string_equal(project.folder, absolute(""));
    assert_null(project.module_from);
    assert_string_equal(scratch_keep(replay_route_path(&project, "levels/3.tmx")),
                        absolute(GAME "/hop-routes/levels--3.tmx.replay"));
    project_free(&project);
}

static void check_every_key(const text *saved) {
    struct project project;
    struct error error;
    if (!project_parse(GAME "/foothold.ini", saved->items, saved->count, &project, &error))
        fail_msg("%s", error.message);
    assert_string_equal(project.module, absolute(GAME "/my build/jeu é.so"));
    assert_string_equal(
        joined(&project.levels),
        "levels/2.tmx|levels/1.tmx|levels/9.tmx|levels/10.tmx|levels/é [old].map|The End|");
    assert_string_equal(joined(&project.inputs), "none|right+jump|");
    assert_string_equal(project.routes, absolute("kept"));
    assert_string_equal(project.unit, "µm");
    assert_true(project.seed == UINT64_MAX);
    assert_int_equal(project.budget, 2500000);
    assert_int_equal(project.memory_mb, 64);
    assert_near(project.hang_seconds, 0.5, 0);
    assert_near(project.wait_seconds, 0, 0);
    project_free(&project);
}

static void every_key_is_read_however_the_file_was_saved(void **state) {
    (void)state;
    forms_each("[Game]\nversion = 1\nModule = \"my build\\jeu é.so\" ; built by make\n"
               "levels = levels/2.tmx, ./levels/*.tmx,\n  levels/é [old].map\n  The End\n"
               "inputs = none, right+jump\nroutes = ../kept\nunit = µm\n"
               "[check]\nseed = 18446744073709551615\nbudget = 2.5M\nmemory_mb = '64'\n"
               "hang_seconds = .5\nwait_seconds = 0\n",
               check_every_key);
}

static const char *refusal(const char *target) {
    struct project project;
    struct error error;
    assert_false(project_open(target, &project, &error));
    project_free(&project);
    return scratch_keep(string_copy(error.message));
}

static void wrong_values_say_what_was_meant(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "foothold.ini: names no game"},
        {"[game]\nversion = 2\nnovelty = 1", "ini:2: version: 2 needs a newer Foothold"},
        {"[game]\npage = absent.html", "ini:2: page: there is no file absent.html"},
        {"[game]\nscripts = ../a.js", "ini:2: scripts: ../a.js is outside this file's folder"},
        {"[game]\npage = foothold.ini", "needs \"adapter = FILE.js\""},
        {"[game]\nmodule = a.so\nadapter = foothold.ini", "ini:2: a game has a module, or else"},
        {"[game]\nseed = 2", "ini:2: \"seed\" belongs under [check]"},
        {"[game]\nlevel = a", "did you mean \"levels\"?"},
        {"[game]\nlevels = a,\n  maps/*.tmx", "ini:3: levels: \"maps/*.tmx\" matches nothing"},
        {"[game]\nlevels = levels\\1?.tmx.bak", "write / between folders"},
        {"[game]\nlevels = **/*.tmx", "has **"},
        {"[check]\nhang_seconds = 2,5", "ini:2: hang_seconds: \"2,5\" has a decimal comma"},
        {"[check]\nhang_seconds = 0", "0 is not from 0.01 to 86400"},
        {"[check]\nbudget = 2,000,000", "did you mean 2000000?"},
        {"[check]\nbudget = 0", "is not a whole number from 1"},
        {"[check]\nseed = -1", "is not a whole number from 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal(scratch_write(GAME "/foothold.ini", cases[i][0])), cases[i][1]);
}

static void wrong_targets_say_what_a_target_is(void **state) {
    (void)state;
    assert_contains(refusal("."), "the current folder has no foothold.ini");
    assert_contains(refusal("absent.ini"), "absent.ini: No such file");
    assert_contains(refusal(scratch_write("game.c", "int x;")), "a target is a foothold.ini");
}

/* The path of the target, or the error. */
static const char *target_of(const char *recorded_target, const char *replay_path) {
    struct error error;
    char *found = replay_find_target(&(replay){.target = (char *)recorded_target},
                                     scratch_write(replay_path, ""), &error);
    return scratch_keep(found ? found : string_copy(error.message));
}

static void a_replay_finds_its_game_after_a_move(void **state) {
    (void)state;
    scratch_write("games/a/foothold.ini", "");
    scratch_write("games/b/foothold.ini", "");
    const char *a = absolute("games/a/foothold.ini"), *b = absolute("games/b/foothold.ini");
    assert_string_equal(target_of("../../a/foothold.ini", "games/b/out/1.replay"), a);
    assert_string_equal(target_of(a, "games/b/out/1.replay"), a);
    assert_string_equal(target_of("/no/such/ci/games/a/foothold.ini", "games/b/out/1.replay"), a);
    assert_string_equal(target_of("gone.so", "games/b/out/deep/1.replay"), b);
    assert_string_equal(target_of(NULL, "games/b/1.replay"), b);
    assert_contains(target_of("gone.so", "downloads/1.replay"), "--target");
    assert_int_equal(chdir("games/a"), 0);
    assert_string_equal(target_of("gone.so", "downloads/1.replay"), a);
    assert_int_equal(chdir("../.."), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_and_its_file_open_alike_with_defaults),
        cmocka_unit_test(a_bare_module_keeps_its_routes_beside_it),
        cmocka_unit_test(every_key_is_read_however_the_file_was_saved),
        cmocka_unit_test(wrong_values_say_what_was_meant),
        cmocka_unit_test(wrong_targets_say_what_a_target_is),
        cmocka_unit_test(a_replay_finds_its_game_after_a_move),
    };
    return cmocka_run_group_tests(tests, make_game, NULL);
}
