/* What `foothold init` guesses of a Godot project. No engine is needed; tests/godot runs what it
 * writes. */
#include <string.h>

#include "base/file.h"
#include "support/cli.h"

#define ACTIONS                                                                                    \
    "[input]\nmove_left={\n\"deadzone\": "                                                         \
    "0.5\n}\nmove_right={\n}\njump={\n}\npause={\n}\nshoot={\n}\n"
#define SCENE(uid) "[gd_scene format=3 uid=\"uid://" uid "\"]\n"
#define USES(id, path) "[ext_resource type=\"Any\" path=\"res://" path "\" id=\"" id "\"]\n"
#define ROOT(name, type) "[node name=\"" name "\" type=\"" type "\"]\n"
#define CHILD(name, type) "[node name=\"" name "\" type=\"" type "\" parent=\".\"]\n"
#define INSTANCE(name, id)                                                                         \
    "[node name=\"" name "\" parent=\".\" instance=ExtResource(\"" id "\")]\n"
#define SCRIPT(id) "script = ExtResource(\"" id "\")\n"
#define LEVEL SCENE("level") USES("p", "hero.tscn") ROOT("Level", "Node2D") INSTANCE("Hero", "p")
#define MOVES "Input.get_axis(\"move_left\", \"move_right\")\nInput.is_action_pressed(&\"jump\")\n"
#define USUAL_BUTTONS "{\"left\": \"move_left\", \"right\": \"move_right\", \"jump\": \"jump\"}"

static const char *folder;

static void put(const char *name, const char *content) {
    char *path = string_format("%s/%s", folder, name);
    scratch_write(path, content);
    free(path);
}

/* A project with a player and one level, for a test to add to. */
static void begin(const char *name) {
    folder = name;
    put("project.godot", "config_version=5\n" ACTIONS);
    put("hero.gd", "extends CharacterBody2D\n" MOVES);
    put("hero.tscn",
        SCENE("hero") USES("s", "hero.gd") ROOT("Body", "CharacterBody2D") SCRIPT("s"));
    put("level_1.tscn", LEVEL);
}

static const char *adapter(void) {
    assert_status(FOOTHOLD("init", folder), 0);
    char *path = string_format("%s/foothold.gd", folder);
    const char *content = scratch_read(scratch_path(path));
    free(path);
    assert_contains(content, "\nconst TODO");
    return content;
}

static void the_buttons_are_what_the_player_reads(void **state) {
    (void)state;
    begin("actions");
    put("hero.gd",
        "# Input.is_action_pressed(\"ui_down\")\nInput.get_axis(\n\t\"move_left\" + suffix,\n"
        "\t'move_right')\nvar up = \"jump\"\nInput.is_action_pressed(up)\n"
        "event.is_action(\"pause\")\nevent.is_action(\"shoot\")\n");
    put("menu.gd", "Input.is_action_pressed(\"ui_up\")\n");
    const char *written = adapter();
    assert_contains(written, "\"right\": \"move_right\",\n\t\"jump\": \"jump\",\n"
                             "\t\"shoot\": \"shoot\",\n}");
    assert_contains(written, "no level needs of: \"shoot\".\n");

    begin("crate");
    put("hero.gd", MOVES "var is_holding_crate := false\n");
    put("crate.gd", "Input.is_action_pressed(\"ui_up\")\n");
    put("hud.gd", "Input.is_action_pressed(\"ui_down\")\n");
    put("level_1.tscn",
        LEVEL USES("c", "crate.gd") USES("h", "hud.gd") CHILD("Crate", "RigidBody2D") SCRIPT("c")
            CHILD("Hud", "Control") SCRIPT("h"));
    written = adapter();
    assert_contains(written, "\"up\": \"ui_up\"");
    assert_null(strstr(written, "ui_down"));
    assert_contains(written, "\"mode\": [player.get(\"is_holding_crate\")");

    begin("cheats");
    put("project.godot", ACTIONS "god_mode={\n}\nnext_level={\n}\n");
    put("hero.gd", MOVES "is_action(\"god_mode\") is_action(\"next_level\")\n");
    assert_contains(adapter(), USUAL_BUTTONS);

    begin("many");
    put("hero.gd", MOVES "is_key_pressed(KEY_1, KEY_2, KEY_3, KEY_4, KEY_5, KEY_6)\n");
    assert_contains(adapter(), "may need of: KEY_6.\n");

    begin("built-in");
    put("hero.gd",
        "Input.get_axis(\"ui_left\", \"ui_right\")\nInput.is_action_pressed(\"ui_accept\")\n");
    assert_contains(adapter(), "\"right\": \"ui_right\", \"jump\": \"ui_accept\"}");

    begin("keys");
    put("hero.gd", "Input.is_key_pressed(KEY_D) Input.is_physical_key_pressed(KEY_A)\n"
                   "event.keycode in [KEY_W, KEY_ESCAPE]\n");
    assert_contains(adapter(), "{\"left\": KEY_A, \"right\": KEY_D, \"jump\": KEY_W}");

    begin("spanish");
    put("project.godot", "[input]\nderecha={\n}\n\"gran salto\"={\n}\n");
    put("hero.gd",
        "Input.is_action_pressed(\"derecha\") Input.is_action_pressed(\"gran salto\")\n");
    assert_contains(adapter(), "{\"derecha\": \"derecha\", \"gran_salto\": \"gran salto\"}");
}

static void input_is_found_in_states_and_built_in_scripts(void **state) {
    (void)state;
    begin("states");
    put("hero.tscn", SCENE("hero") USES("s", "run.gd") ROOT("Body", "CharacterBody2D")
                         CHILD("Run", "Node") SCRIPT("s"));
    put("run.gd", "extends State\nInput.is_action_pressed(\"jump\")\n");
    put("state.gd", "class_name State\nInput.get_axis(\"move_left\", \"move_right\")\n");
    assert_contains(adapter(), USUAL_BUTTONS);

    begin("inline");
    put("hero.tscn",
        SCENE("hero") "[sub_resource type=\"GDScript\" id=\"g\"]\nscript/source = \"extends Node\n"
                      "Input.is_action_pressed(\\\"shoot\\\")\n\"\n" ROOT(
                          "Body", "RigidBody2D") "script = SubResource(\"g\")\n");
    const char *written = adapter();
    assert_contains(written, "{\"shoot\": \"shoot\"}");
    assert_contains(written, "var player: RigidBody2D\n");
}

static void the_levels_are_the_scenes_with_the_player(void **state) {
    (void)state;
    begin("levels");
    put("base.tscn", LEVEL);
    put("level_10.tscn",
        SCENE("ten") USES("b", "base.tscn") "[node name=\"Ten\" instance=ExtResource(\"b\")]\n");
    put("level_2.tscn",
        SCENE("two") "[ext_resource uid=\"uid://hero\" path=\"res://moved.tscn\" id=\"p\"]\n" ROOT(
            "Two", "Node2D") INSTANCE("Hero", "p"));
    put("main_menu.tscn", LEVEL);
    put("test_room.tscn", LEVEL);
    put("duel.tscn", LEVEL INSTANCE("Rival", "p"));
    put("addons/kit/level.tscn", LEVEL);
    put("old/.gdignore", "");
    put("old/level.tscn", LEVEL);
    put("loop.tscn",
        SCENE("loop") USES("l", "loop.tscn") ROOT("Loop", "Node2D") INSTANCE("Again", "l"));
    const char *written = adapter();
    assert_contains(written, "[\"level_1.tscn\", \"level_2.tscn\", \"level_10.tscn\"]");
    assert_contains(written, "find_child(\"Hero\"");

    assert_null(strstr(written, "paused"));

    begin("countdown");
    put("level.gd", "func _ready():\n\tshow()\n\n\tget_tree().paused = true\n");
    put("level_1.tscn", SCENE("one") USES("p", "hero.tscn") USES("s", "level.gd")
                            ROOT("One", "Node2D") SCRIPT("s") INSTANCE("Hero", "p"));
    assert_contains(adapter(), "while get_tree().paused:");

    begin("given");
    put("level_1.tscn", SCENE("one") ROOT("One", "Node2D") CHILD("Tiles", "TileMapLayer"));
    put("game.gd", "func load_level(path: String):\n\tadd_child(load(path).instantiate())\n");
    put("game.tscn",
        SCENE("game") USES("p", "hero.tscn") USES("s", "game.gd") ROOT("Game", "Node2D")
            INSTANCE("Hero", "p") CHILD("Loader", "Node") SCRIPT("s"));
    written = adapter();
    assert_contains(written, "[\"level_1.tscn\"]");
    assert_contains(written, "change_scene_to_file(\"res://game.tscn\")");
    assert_contains(written, "get_node(\"Loader\")\n\tawait loader.call(\"load_level\", \"res:");

    begin("by-number");
    put("game.gd", "func load_level(n: int, reset: bool, fade = 1):\n"
                   "\tadd_child(load(\"res://level_%d.tscn\" % n).instantiate())\n");
    put("game.tscn", SCENE("game") USES("l", "level_1.tscn") USES("s", "game.gd")
                         ROOT("Game", "Node2D") SCRIPT("s") INSTANCE("Level", "l"));
    written = adapter();
    assert_contains(written, "[\"level_1.tscn\"]");
    assert_contains(written, "\"load_level\", absi(level.get_file().to_int()), false)\n");
}

static void a_win_is_guessed_from_the_best_sign(void **state) {
    (void)state;
    begin("no-sign");
    assert_contains(adapter(), "var won: bool = TODO\n");

    begin("area");
    put("level_1.tscn", LEVEL CHILD("Exit", "Area2D"));
    assert_contains(adapter(), "goal.overlaps_body(player)\n");

    begin("hitbox");
    put("exit.gd", "func _on_area_entered(area):\n");
    put("level_1.tscn", LEVEL USES("e", "exit.gd") CHILD("Exit", "Area2D") SCRIPT("e"));
    assert_contains(adapter(), "goal.get_overlapping_areas()");

    begin("locked");
    put("exit.gd", "if body.has_key:\n\tshow()\n");
    put("level_1.tscn", LEVEL USES("e", "exit.gd") CHILD("Exit", "Area2D") SCRIPT("e"));
    assert_contains(adapter(), "seems to be locked.\n\tvar won: bool = TODO\n");

    begin("unnamed");
    put("lava.gd", "func _on_body_entered(b): change_scene_to_file(\"res://game_over.tscn\")\n");
    put("ship.gd", "func _on_body_entered(b): change_scene_to_file(next)\n");
    put("level_1.tscn", LEVEL USES("l", "lava.gd") USES("s", "ship.gd") CHILD("Lava", "Area2D")
                            SCRIPT("l") CHILD("Ship", "Area2D") SCRIPT("s"));
    assert_contains(adapter(), "find_child(\"Ship\"");

    begin("scene");
    put("exit.gd", "get_tree().change_scene_to_file(next)\n");
    put("level_1.tscn", LEVEL USES("e", "exit.gd") CHILD("Exit", "Area2D") SCRIPT("e"));
    put("GameOver.tscn", SCENE("over") ROOT("Over", "Control"));
    assert_contains(adapter(),
                    "next_scene not in [\"\", foothold.level_scene, \"res://GameOver.tscn\"]");

    /* As Windows saves it, and with the references of Godot 4.4. */
    begin("signal");
    put("project.godot", "\xEF\xBB\xBF[autoload]\r\n\r\nEvents=\"*uid://events\"\r\n");
    put("events.gd",
        "signal enemy_died\r\nsignal level_completed(time, coins)\r\nvar is_dead := false\r\n"
        "var keys = 0\r\n");
    put("events.gd.uid", "uid://events\r\n");
    const char *written = adapter();
    assert_contains(written,
                    "Events.connect(\"level_completed\", set.bind(\"has_won\", true).unbind(2))");
    assert_contains(written, "Events.get(\"is_dead\")");
    assert_contains(written, "\"mode\": [Events.get(\"keys\")]");
}

static void a_death_is_guessed_from_the_best_sign(void **state) {
    (void)state;
    begin("alive");
    put("hero.gd", MOVES "var is_alive := true\n");
    assert_contains(adapter(), "player.get(\"is_alive\") == false\n");

    begin("health");
    put("hero.gd", MOVES "@export var lives: int = 3\nif lives <= 0:\n");
    assert_contains(adapter(), "player.get(\"lives\") <= 0\n");

    begin("kill-zone");
    put("killzone.gd", "func _on_body_entered(body):\n\ttimer.start()\n"
                       "func _on_timer_timeout():\n\n\tget_tree().reload_current_scene()\n");
    assert_contains(adapter(), "reload_timers[i].time_left > 0\n");

    begin("last-life");
    put("killzone.gd", "func _on_body_entered(body):\n\ttimer.start()\nfunc _on_timer_timeout():\n"
                       "\tif not lives:\n\t\tget_tree().reload_current_scene()\n");
    assert_null(strstr(adapter(), "reload_timers"));
}

/* The level has an exit, a coin and `more`. */
static void begin_with_pickups(const char *name, const char *more) {
    begin(name);
    put("pickup.gd", "func _on_body_entered(body): queue_free()\n");
    put("coin.tscn", SCENE("coin") USES("s", "pickup.gd") ROOT("Coin", "Area2D") SCRIPT("s"));
    put("key.tscn", SCENE("key") USES("s", "pickup.gd") ROOT("Key", "Area2D") SCRIPT("s"));
    char *level = string_format("%s%s",
                                LEVEL USES("c", "coin.tscn") USES("k", "key.tscn")
                                    INSTANCE("Coin", "c") CHILD("Exit", "Area2D"),
                                more);
    put("level_1.tscn", level);
    free(level);
}

static void the_mode_has_the_pickups_that_count(void **state) {
    (void)state;
    begin_with_pickups("for-score", "");
    put("hud.gd", "if score >= high_score:\nget_nodes_in_group(\"player\").size()\n");
    assert_contains(adapter(), "\"mode\": [],");

    begin_with_pickups("key", INSTANCE("Key", "k"));
    assert_contains(adapter(), "\"mode\": [foothold.remaining(\"res://key.tscn\")],");

    begin_with_pickups("counter", "");
    put("rules.gd", "if coin_count == LIMIT:\n");
    assert_contains(adapter(), "\"mode\": [foothold.remaining(\"res://coin.tscn\")],");

    begin_with_pickups("group", "");
    put("rules.gd", "var left = get_tree().get_nodes_in_group(\"Fish\")\nif left.size() == 1:\n");
    assert_contains(adapter(), "\"mode\": [foothold.remaining(\"Fish\")],");
}

static void the_project_may_be_just_below(void **state) {
    (void)state;
    begin("above/My Game");
    scratch_write("above/src/extension.cpp", "");
    scratch_write("above/export/index.html", "<script></script>");
    const cli_run *run = FOOTHOLD("init", "above");
    assert_status(run, 0);
    assert_contains(run->out, "say when a level is won");
    assert_contains(scratch_read(scratch_path("above/foothold.ini")), "godot = \"My Game\"\n");
    assert_false(file_exists(scratch_path("above/My Game/foothold.gd")));

    begin("two/a");
    begin("two/b");
    assert_refused(FOOTHOLD("init", "two"), "both a/project.godot and b/project.godot");

    begin("nearer/sample");
    scratch_write("nearer/main.c", "int main(void) {}");
    assert_status(FOOTHOLD("init", "nearer"), 0);
    assert_true(file_exists(scratch_path("nearer/adapter.c")));

    scratch_write("old/project.godot", "config_version=4\n");
    assert_refused(FOOTHOLD("init", "old"), "Godot 3 or older");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_buttons_are_what_the_player_reads),
        cmocka_unit_test(input_is_found_in_states_and_built_in_scripts),
        cmocka_unit_test(the_levels_are_the_scenes_with_the_player),
        cmocka_unit_test(a_win_is_guessed_from_the_best_sign),
        cmocka_unit_test(a_death_is_guessed_from_the_best_sign),
        cmocka_unit_test(the_mode_has_the_pickups_that_count),
        cmocka_unit_test(the_project_may_be_just_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
