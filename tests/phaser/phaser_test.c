/* The Phaser example, on the Phaser of this tree's package.json. */
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "session/session.h"
#include "support/cli.h"
#include "target/browser/costs.h"

#define LIBRARY "node_modules/phaser/dist/phaser.min.js"

/* A game may read only its own folder, so a copy of that gets the library. */
static int install(void **state) {
    (void)state;
    const char *const *copy = WORDS("-R", SOURCE_DIR "/examples/phaser", "game");
    assert_status(cli_wait(cli_start(copy, (cli_options){.program = "/bin/cp"})), 0);
    scratch_write("game/" LIBRARY, scratch_read(SOURCE_DIR "/" LIBRARY));
    return 0;
}

static void passes_on_its_saved_routes(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", "game", "--only", "reach");
    assert_status(run, 0);
    const json_t *brook = assert_result(run, "reach", "brook", "pass", "finished");
    const json_t *loft = assert_result(run, "reach", "loft", "pass", "finished");
    assert_string_equal(json_text(brook, "route"), "saved");
    assert_string_equal(json_text(loft, "route"), "saved");
}

static void a_weak_jump_fails_at_the_widest_gap(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", "game", "--only", "reach", "--level", "brook", "--set", "JUMP_SPEED=210");
    assert_status(run, 1);
    const json_t *result = assert_result(run, "reach", "brook", "fail", "regressed");
    /* The third ledge ends at (272, 128), and the player is 12 wide. */
    const json_t *at = json_object_get(result, "at");
    assert_near(json_number(at, "x"), 272, 12);
    assert_near(json_number(at, "y"), 128, 1);
    const json_t *blamed = json_object_get(json_object_get(result, "blame"), "params");
    assert_int_equal(json_array_size(blamed), 1);
    assert_string_equal(json_string_value(json_array_get(blamed, 0)), "JUMP_SPEED");
}

/* Only a click leaves its title screen, and its player has an unusual name. */
static void init_finds_the_levels_behind_a_title_screen(void **state) {
    (void)state;
    scratch_write("new/" LIBRARY, scratch_read(SOURCE_DIR "/" LIBRARY));
    scratch_write("new/index.html", "<script src=" LIBRARY "></script><script src=a.js></script>");
    scratch_write(
        "new/a.js",
        "class Title extends Phaser.Scene { constructor() { super('Title') } }\n"
        "class Done extends Phaser.Scene { constructor() { super({\nkey: 'Done' }) } }\n"
        "class Field extends Phaser.Scene {\n"
        "  create() {\n"
        "    this.fox = this.physics.add.sprite(0, 0, 'left');\n"
        "    this.cameras.main.startFollow(this.fox);\n"
        "    this.keys = ['A', 'D'].map((key) => this.input.keyboard.addKey(key));\n"
        "    this.input.keyboard.addKey('A');\n"
        "  }\n"
        "  update() {\n"
        "    this.fox.setVelocityX(this.keys[1].isDown ? 200 : 0);\n"
        "    if (this.fox.x > this.end) this.scene.start('Done');\n"
        "  }\n}\n"
        "class Far extends Field { end = 90; constructor() { super('L10') } }\n"
        "class Near extends Field { end = 40; constructor() { super('L9') } }\n"
        "new Phaser.Game({physics: {default: 'arcade'}, scene: [Title, Near, Far, Done]});");
    assert_status(FOOTHOLD("init", scratch_path("new")), 0);
    char *adapter = string_copy(scratch_read(scratch_path("new/adapter.js")));
    assert_contains(adapter, "levels: [\"L9\", \"L10\"],");
    assert_contains(adapter, "the scenes \"Done\", \"Title\".");
    memcpy(strstr(adapter, "throw "), "//", sizeof(char[2]));
    char *won = strstr(adapter, "false;");
    scratch_write("new/adapter.js", FORMAT("%.*sinScene('Done')%s", (int)(won - adapter), adapter,
                                           won + strlen("false")));
    free(adapter);
    assert_result(FOOTHOLD("check", "new", "--only", "reach", "--level", "L10", "--budget", "3k"),
                  "reach", "L10", "pass", "finished");
}

static target_costs costs_of(const char *target) {
    struct session session;
    struct error error;
    assert_true(session_open(&(session_options){.target = target}, &session, &error));
    target_costs costs = session.game.traits.costs;
    session_free(&session);
    return costs;
}

static void an_engine_weighs_more_than_a_plain_game(void **state) {
    (void)state;
    target_costs plain = costs_of(SOURCE_DIR "/examples/canvas");
    target_costs engine = costs_of(scratch_path("game"));
    assert_memory_equal(&plain, &browser_least_costs, sizeof plain);
    assert_true(engine.tick >= 2 * plain.tick && engine.tick <= 16 * plain.tick);
    assert_true(engine.save >= 2 * plain.save && engine.save <= 16 * plain.save);
}

int main(void) {
    if (!file_exists(SOURCE_DIR "/" LIBRARY)) {
        fputs("SKIPPED: Phaser is missing; run npm ci.\n", stderr);
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_on_its_saved_routes),
        cmocka_unit_test(a_weak_jump_fails_at_the_widest_gap),
        cmocka_unit_test(init_finds_the_levels_behind_a_title_screen),
        cmocka_unit_test(an_engine_weighs_more_than_a_plain_game),
    };
    return cmocka_run_group_tests(tests, install, NULL);
}
