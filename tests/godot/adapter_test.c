/* Adapters: the one that `foothold init` writes, the helpers, and the usual mistakes. */
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "godot/support.h"

#define BUTTONS "extends Node\nvar buttons = {\"right\": \"move_right\"}\n"
#define OBSERVE(fields) "func observe(): return {\"status\": \"playing\", " fields "}\n"
#define BOX "\"player\": Rect2(0, 0, 8, 8)"

/* The player walks right and falls off a ledge at x = 40. A timer then changes the scene, or not.
 */
static void write_game(const char *folder, const char *settings) {
    static const char *const files[][2] = {
        {"player.gd", "extends CharacterBody2D\n"
                      "@export_file var next: String = \"\"\n"
                      "func _physics_process(_delta: float) -> void:\n"
                      "\tposition.x += 10.0 if Input.is_action_pressed(\"move_right\") else 0.0\n"
                      "\tposition.y += 100.0 if position.x > 40.0 else 0.0\n"
                      "\tif position.y == 100.0 and next:\n"
                      "\t\tawait get_tree().create_timer(0.01).timeout\n"
                      "\t\tvar _error: Error = get_tree().change_scene_to_file(next)\n"},
        {"level_1.tscn", "[gd_scene format=3]\n"
                         "[ext_resource type=\"Script\" path=\"res://player.gd\" id=\"1\"]\n"
                         "[sub_resource type=\"RectangleShape2D\" id=\"box\"]\n"
                         "[node name=\"One\" type=\"Node2D\"]\n"
                         "[node name=\"Ledge\" type=\"StaticBody2D\" parent=\".\"]\n"
                         "[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Ledge\"]\nshape "
                         "= SubResource(\"box\")\n"
                         "[node name=\"Player\" type=\"CharacterBody2D\" parent=\".\"]\nscript = "
                         "ExtResource(\"1\")\n"
                         "[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Player\"]\nshape "
                         "= SubResource(\"box\")\n"},
        {"level_2.tscn",
         "[gd_scene format=3]\n"
         "[ext_resource type=\"PackedScene\" path=\"res://level_1.tscn\" id=\"1\"]\n"
         "[node name=\"Two\" instance=ExtResource(\"1\")]\n"
         "[node name=\"Player\" parent=\".\"]\nnext = \"res://level_1.tscn\"\n"},
        {"project.godot", "config_version=5\n[application]\nrun/main_scene=\"res://level_1.tscn\"\n"
                          "[input]\nmove_right={\"deadzone\": 0.5, \"events\": []}\n"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char *path = path_join(folder, files[i][0]);
        char *content =
            string_format("%s%s", files[i][1], i + 1 == COUNT_OF(files) ? settings : "");
        scratch_write(path, content);
        free(content);
        free(path);
    }
}

/* What a user does who agrees with the guesses. */
static void delete_todo(const char *path) {
    char *adapter = string_copy(scratch_read(path));
    char *line = strstr(adapter, "\nconst TODO");
    assert_non_null(line);
    line[1] = '#';
    struct error error;
    assert_true(file_write(path, adapter, strlen(adapter), &error));
    free(adapter);
}

static void what_init_writes_for_the_example_reaches_a_verdict(void **state) {
    (void)state;
    const char *game = godot_editable(GODOT_EXAMPLE, "init");
    char *config = path_join(game, "foothold.ini"), *old = path_join(game, "adapter.gd");
    char *adapter = path_join(game, "foothold.gd"), *out = path_join(game, "foothold-out");
    assert_int_equal(unlink(config) | unlink(old), 0);
    assert_status(FOOTHOLD("init", game), 0);
    assert_refused(FOOTHOLD("check", game), "foothold.gd: it is not filled in yet");

    delete_todo(adapter);
    const cli_run *run =
        FOOTHOLD("check", game, "--only", "reach", "--level", "levels/ridge.tscn", "--out", out);
    assert_status(run, 0);
    assert_contains(run->out, "1 passed");
    char *marker = path_join(out, ".gdignore");
    assert_true(file_exists(marker));
    free(marker);
    free(out);
    free(adapter);
    free(old);
    free(config);
}

static void what_init_writes_has_no_warning(void **state) {
    (void)state;
    write_game("strict", "[autoload]\nEvents=\"*res://events.gd\"\n[debug]\n"
                         "gdscript/warnings/untyped_declaration=2\n"
                         "gdscript/warnings/inferred_declaration=2\n"
                         "gdscript/warnings/return_value_discarded=2\n"
                         "gdscript/warnings/unsafe_call_argument=2\n"
                         "gdscript/warnings/unsafe_cast=2\n"
                         "gdscript/warnings/unsafe_method_access=2\n"
                         "gdscript/warnings/unsafe_property_access=2\n"
                         "gdscript/warnings/unused_parameter=2\n"
                         "gdscript/warnings/unused_variable=2\n");
    scratch_write("strict/events.gd",
                  "extends Node\nsignal won(score: int)\nvar dead: bool\n"
                  "func _ready() -> void:\n\tprint(load(\"res://foothold.gd\"))\n");
    scratch_write(
        "strict/killzone.gd",
        "extends Area2D\nfunc _on_body_entered() -> void: pass\nfunc _timeout() -> void:\n"
        "\tprint(get_tree().reload_current_scene())\n");
    assert_status(FOOTHOLD("init", "strict"), 0);
    assert_contains(scratch_read(scratch_path("strict/foothold.gd")), "reload_timers");
    const cli_run *run =
        cli_wait(cli_start(WORDS("--headless", "--quit", "--path", scratch_path("strict")),
                           (cli_options){.program = GODOT_PROGRAM}));
    assert_contains(run->out, "<GDScript#");
    assert_null(strstr(run->err, "SCRIPT ERROR"));
}

static void a_fall_is_a_death_and_another_scene_a_win(void **state) {
    (void)state;
    write_game("ledge", "");
    assert_status(FOOTHOLD("init", "ledge"), 0);
    delete_todo(scratch_path("ledge/foothold.gd"));
    assert_status(FOOTHOLD("check", "ledge", "--only", "reach", "--level", "level_2.tscn"), 0);

    scratch_write("ledge/foothold.gd",
                  BUTTONS "var foothold\nfunc observe():\n\tvar player = $/root/One/Player\n"
                          "\tvar status = \"won\" if foothold.fell else \"playing\"\n"
                          "\tassert(not foothold.fell or player.position.y > 648)\n"
                          "\tassert(player.get_viewport_rect().size == Vector2(1152, 648))\n"
                          "\treturn {\"status\": status, \"player\": player}\n");
    assert_status(FOOTHOLD("check", "ledge", "--only", "reach"), 0);
}

/* The coin is at x = 30, and stays when taken, with its shape off. Past x = 60, a timer reloads the
 * level, which leaves a frame with no coin. */
static const cli_run *check_coin_game(const char *height) {
    scratch_write("coins/player.gd",
                  "extends CharacterBody2D\nfunc _physics_process(_delta):\n"
                  "\tif position.x > 60: return\n"
                  "\tposition.x += 5 if Input.is_action_pressed(\"ui_right\") else 0\n"
                  "\tif position.x > 60:\n\t\tawait get_tree().create_timer(0.01).timeout\n"
                  "\t\tget_tree().reload_current_scene()\n");
    char *coin = string_format("extends Area2D\nconst HEIGHT = %s\nfunc _ready():\n"
                               "\tposition = Vector2(30, -HEIGHT)\n\tawait body_entered\n"
                               "\t$Shape.set_deferred(\"disabled\", true)\n"
                               "\tget_tree().create_timer(9999).timeout.connect(queue_free)\n",
                               height);
    scratch_write("coins/coin.gd", coin);
    free(coin);
    if (!file_exists(scratch_path("coins/foothold.gd"))) {
        assert_status(FOOTHOLD("init", "coins"), 0);
        delete_todo(scratch_path("coins/foothold.gd"));
    }
    return FOOTHOLD("check", "coins", "--only", "reach", "--budget", "1k");
}

static void with_no_exit_the_coins_are_the_win(void **state) {
    (void)state;
    scratch_write("coins/project.godot", "config_version=5\n");
    scratch_write("coins/coin.tscn",
                  "[gd_scene format=3]\n"
                  "[ext_resource type=\"Script\" path=\"res://coin.gd\" id=\"1\"]\n"
                  "[sub_resource type=\"RectangleShape2D\" id=\"box\"]\n"
                  "[node name=\"Coin\" type=\"Area2D\"]\nscript = ExtResource(\"1\")\n"
                  "[node name=\"Shape\" type=\"CollisionShape2D\" parent=\".\"]\n"
                  "shape = SubResource(\"box\")\n");
    scratch_write("coins/level.tscn",
                  "[gd_scene format=3]\n"
                  "[ext_resource type=\"Script\" path=\"res://player.gd\" id=\"1\"]\n"
                  "[ext_resource type=\"PackedScene\" path=\"res://coin.tscn\" id=\"2\"]\n"
                  "[sub_resource type=\"RectangleShape2D\" id=\"box\"]\n"
                  "[node name=\"Level\" type=\"Node2D\"]\n"
                  "[node name=\"Coin\" parent=\".\" instance=ExtResource(\"2\")]\n"
                  "[node name=\"Player\" type=\"CharacterBody2D\" parent=\".\"]\n"
                  "script = ExtResource(\"1\")\n"
                  "[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Player\"]\n"
                  "shape = SubResource(\"box\")\n");
    assert_status(check_coin_game("0"), 0);
    assert_contains(check_coin_game("500")->out, "0 passed");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"extends Node\nvar buttons = {\"right\": \"MoveRight\"}\n" OBSERVE(BOX),
         "not in the Input Map; did you mean \"move_right\"?"},
        {"extends Node\nvar buttons = {}\n" OBSERVE(BOX), "a.gd: it needs `var buttons"},
        {BUTTONS "var levels = [\"Level2.tscn\"]\n" OBSERVE(BOX),
         "no scene \"Level2.tscn\"; did you mean \"level_2.tscn\"?"},
        {BUTTONS "var levels = \"level_1.tscn\"\n" OBSERVE(BOX), "`levels` must be an Array"},
        {BUTTONS "func start(level): pass\n" OBSERVE(BOX), "must be `func start(level, seed)`"},
        {BUTTONS "func start(level, seed): await tree_exited\n" OBSERVE(BOX), "`start` awaits"},
        {BUTTONS "var foothold\n" OBSERVE(BOX ", \"mode\": foothold.remaining(\"coin.tscn\")"),
         "\"coin.tscn\", which is no scene"},
        {BUTTONS OBSERVE("\"player\": null"), "observe().player is still null"},
        {BUTTONS OBSERVE("\"vx\": 0"), "observe() needs a \"player\""},
        {BUTTONS OBSERVE("\"player\": Vector2.ONE"), "it must be a Rect2"},
        {BUTTONS OBSERVE(BOX ", \"vx\": get_parent().speed"), "a.gd:3: Invalid "},
    };
    write_game("wrong", "");
    scratch_write("wrong/foothold.ini", "[game]\ngodot = .\nadapter = a.gd\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write("wrong/a.gd", cases[i][0]);
        const cli_run *run = FOOTHOLD("check", "wrong", "--only", "reach");
        assert_status(run, 2);
        assert_contains(run->err, cases[i][1]);
    }
}

int main(void) {
    if (!godot_set_up()) return GODOT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_init_writes_for_the_example_reaches_a_verdict),
        cmocka_unit_test(what_init_writes_has_no_warning),
        cmocka_unit_test(a_fall_is_a_death_and_another_scene_a_win),
        cmocka_unit_test(with_no_exit_the_coins_are_the_win),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
