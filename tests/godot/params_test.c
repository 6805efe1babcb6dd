/* A Godot project's parameters. The oracle is the running game: the fixture's adapter prints what
 * it has for each, which must be what the route's header says. */
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "godot/support.h"
#include "project/replay.h"

#define LEVEL "level.tscn"

static const char *game;

static void write_file(const char *name, const char *content) {
    struct error error;
    assert_true(file_write(scratch_keep(path_join(game, name)), content, strlen(content), &error));
}

static void edit(const char *name, const char *old, const char *new) {
    const char *was = scratch_read(scratch_keep(path_join(game, name))), *at = strstr(was, old);
    assert_non_null(at);
    write_file(
        name, scratch_keep(string_format("%.*s%s%s", (int)(at - was), was, new, at + strlen(old))));
}

/* Git may not keep a byte order mark and CRLF as they are, so that script is written here. */
static const char *fresh_project(void) {
    game = godot_editable(GODOT_FIXTURE("params"), "params");
    write_file("windows.gd", "\xef\xbb\xbf"
                             "const MARKED = 1\r\n# \xc3\xa9\xf0\x9f\x98\x80\r\n"
                             "const WINDOWS = 2.0 * \\\r\n\t3.0\r\n");
    return godot_project(game, "adapter.gd", "levels = " LEVEL "\n[check]\nbudget = 100\n");
}

static const char *log_of(const cli_run *run) {
    return scratch_read(cli_file(run, json_text(cli_result(run, "reach", LEVEL), "log")));
}

/* Reads the line "has NAME TYPE VALUE". */
static double game_has(const char *log, const char *name, char type[8]) {
    const char *start = scratch_keep(string_format("has %s ", name));
    assert_contains(log, start);
    const char *rest = strstr(log, start) + strlen(start), *value = strchr(rest, ' ');
    snprintf(type, 8, "%.*s", (int)(value - rest), rest);
    return strtod(value, NULL);
}

/* Fills in `*route`, whose header must list just what the game has. */
static void assert_game_agrees(const cli_run *run, replay *route) {
    const json_t *result = assert_result(run, "reach", LEVEL, "pass", NULL);
    struct error error;
    assert_true(replay_read(cli_file(run, json_text(result, "replay")), route, &error));
    const char *log = log_of(run);
    for (size_t i = 0; i < route->params.count; i++) {
        char type[8];
        setting listed = route->params.items[i];
        double has = game_has(log, listed.name, type);
        if (fabs(has - listed.value) > 1e-4)
            fail_msg("%s is listed as %g, but the game has %g", listed.name, listed.value, has);
    }
    for (const char *line = log; (line = strstr(line, "has ")); line++) {
        char name[80];
        assert_int_equal(sscanf(line, "has %79s", name), 1);
        if (!settings_find(&route->params, name)) fail_msg("%s is not listed", name);
    }
}

static void every_parameter_is_listed_and_takes_effect(void **unused) {
    (void)unused;
    const char *folder = fresh_project();
    const char *source = scratch_read(scratch_keep(path_join(game, "tuning.gd")));
    const cli_run *plain = FOOTHOLD("check", folder, "--only", "reach", "--save");
    replay defaults, changed;
    assert_game_agrees(plain, &defaults);
    const char *before = log_of(plain);

    LIST(const char *) words = {0};
    LIST_PUSH(&words, "check");
    LIST_PUSH(&words, folder);
    LIST_PUSH(&words, "--only=reach");
    for (size_t i = 0; i < defaults.params.count; i++) {
        char type[8];
        const char *name = defaults.params.items[i].name;
        double was = game_has(before, name, type), value = was + 1 + (double)i;
        if (strcmp(type, "float") == 0) value += 0.25;
        if (strcmp(type, "bool") == 0) value = !was;
        LIST_PUSH(&words, scratch_keep(string_format("--set=%s=%.6f", name, value)));
    }
    LIST_PUSH(&words, NULL);
    const cli_run *set = cli_wait(cli_start(words.items, (cli_options){0}));
    assert_game_agrees(set, &changed);
    for (size_t i = 0; i < defaults.params.count; i++) {
        char old_type[8], new_type[8];
        const char *name = defaults.params.items[i].name;
        assert_true(game_has(before, name, old_type) != game_has(log_of(set), name, new_type));
        assert_string_equal(old_type, new_type);
    }
    assert_string_equal(scratch_read(scratch_keep(path_join(game, "tuning.gd"))), source);
    LIST_FREE(&words);
    replay_free(&changed);
    replay_free(&defaults);
}

static void what_could_not_take_effect_is_refused(void **unused) {
    (void)unused;
    const char *folder = fresh_project();
    assert_refused(FOOTHOLD("check", folder, "--set", "flap=1"),
                   "say which of flap@bat, flap@level/Cave/Big_bat");
    assert_refused(FOOTHOLD("check", folder, "--set", "armour=1.5"), "armour is an int");

    assert_status(GODOT_PLAIN(game, "-s", GODOT_FIXTURE("save_binary.gd"), "--",
                              scratch_keep(path_join(game, "lucky.res"))),
                  0);
    assert_refused(FOOTHOLD("check", folder, "--set", "luck=1"), "unknown parameter \"luck\"");
}

static void assert_blamed(const char *folder, const char *name, double saved) {
    const cli_run *run = FOOTHOLD("check", folder, "--only", "reach");
    const json_t *blame =
        json_object_get(assert_result(run, "reach", LEVEL, "fail", "crash"), "blame");
    const json_t *names = json_object_get(blame, "params");
    assert_int_equal(json_array_size(names), 1);
    assert_string_equal(json_string_value(json_array_get(names, 0)), name);
    assert_near(json_number(json_object_get(blame, "saved"), name), saved, 0);
}

static void blame_names_the_number_that_was_edited(void **unused) {
    (void)unused;
    const char *folder = fresh_project();
    assert_status(FOOTHOLD("check", folder, "--only", "reach", "--save"), 0);

    /* The game reads a constant that is derived from this one. */
    edit("tuning.gd", "TYPED: float = 3", "TYPED: float = 1");
    edit("hero.tscn", "run = 350.0", "run = 360.0");
    assert_blamed(folder, "TYPED", 3);
    edit("tuning.gd", "TYPED: float = 1", "TYPED: float = 3");

    /* Once two heroes differ, the inspector's value has another name than in the route. */
    edit(LEVEL, "leap = 150.0", "leap = 50.0");
    edit(LEVEL, "[node name=\"Cave\"",
         "[node name=\"Twin\" parent=\".\" instance=ExtResource(\"1\")]\nleap = 150.0\n\n"
         "[node name=\"Cave\"");
    assert_blamed(folder, "leap@level/Hero", 150);
}

int main(void) {
    if (!godot_set_up()) return GODOT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_parameter_is_listed_and_takes_effect),
        cmocka_unit_test(blame_names_the_number_that_was_edited),
        cmocka_unit_test(what_could_not_take_effect_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
