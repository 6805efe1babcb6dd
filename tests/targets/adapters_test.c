/* `targets` in the adapter of one KIND. The example's saved route takes both that are listed: one
 * leaves the list on the way, and the other is taken by the win. */
#include "base/text.h"
#include "base/tree.h"
#include "support/real_engine.h"
#ifdef GODOT_BUILD_DIR
#include "godot/support.h"
#endif

typedef struct example {
    const char *kind, *folder, *game, *needed, *adapter, *level;
    const char *before; /* the text in its adapter ahead of which an entry goes; NULL: last */
    const char *sound, *unsound, *refusal;
} example;

static const example examples[] = {
    {"godot", "godot", ".", "/bin/sh", "adapter.gd", "levels/meadow.tscn", "func observe",
     "func targets():\n"
     "\tvar door = {\"name\": \"end\", \"box\": level.door, \"taken\": level.door.is_open}\n"
     "\treturn [door] if level.player.has_key else [level.key, door]\n",
     "func targets(): return [{\"name\": \"gem\"}]\n", "targets()[0].box is <null>"},
    {"love", "love", ".", "/usr/bin/love", "adapter.lua", "1", NULL,
     "targets = function()\n"
     "  local all = {x = 0, y = 0, w = 9999, h = 9999}\n"
     "  return {game.player.x < 150 and {name = 1, box = all} or nil,\n"
     "          {name = 'end', box = all, taken = game.state == 'won'}}\n"
     "end,\n",
     "targets = function() return {{box = game.player}} end,\n", "targets()[1].name is nil"},
    {"program", "sdl", BUILD_DIR "/sdl-game", BUILD_DIR "/sdl-game", "adapter.lua", "1", NULL,
     "targets = function()\n"
     "  local all = {x = 0, y = 0, w = 9999, h = 9999}\n"
     "  return {g.hero.x < 150 and {name = 1, box = all} or nil,\n"
     "          {name = 'end', box = all, taken = g.screen == WON}}\n"
     "end,\n",
     "targets = function() return {{name = 'gem', box = {x = 1}}} end,\n",
     "targets()[1].box.y is nil"},
    {"pygame", "pygame", "main.py", "/usr/lib/python3/dist-packages/pygame/__init__.py",
     "adapter.py", "steps", "observe=",
     "targets=lambda: [{'name': 1, 'box': (0, 0, 9999, 9999)}] * (running.level.hero.x < 150)\n"
     "+ [{'name': 'end', 'box': running.level.flag, 'taken': running.level.won}],\n",
     "targets=lambda: [{'name': 'gem', 'box': (1, 2)}],\n", "targets()[0][\"box\"] is (1, 2)"},
    {"page", "canvas", "index.html", "/bin/sh", "adapter.js", "meadow", "observe()",
     "targets: () => [{name: 'end', box: game.level.lantern, taken: game.phase === 'won'},\n"
     "...(game.player.x < 150 ? [{name: 1, box: {x: 0, y: 0, w: 9999, h: 9999}}] : [])],\n",
     "targets: () => [{name: 'gem', box: {x: 1}}],\n", "targets()[0].box.y is undefined"},
};

static const example *chosen;

static const cli_run *check_with(const char *entry) {
    const char *source = FORMAT(SOURCE_DIR "/examples/%s", chosen->folder);
    const char *adapter = scratch_read(FORMAT("%s/%s", source, chosen->adapter));
    const char *at = chosen->before ? strstr(adapter, chosen->before) : strrchr(adapter, '}');
    static int count;
    const char *folder = scratch_path(FORMAT("copy-%d", ++count));
    struct error error;
    assert_true(tree_copy(source, folder, &error));
    scratch_write(FORMAT("%s/%s", folder, chosen->adapter),
                  FORMAT("%.*s%s%s", (int)(at - adapter), adapter, entry, at));
    /* A page must be in the project's folder. The others stay where they are, and imported. */
    const char *game = *chosen->game == '/' || strcmp(KIND, "page") == 0
                           ? chosen->game
                           : FORMAT("%s/%s", source, chosen->game);
    scratch_write(FORMAT("%s/foothold.ini", folder),
                  FORMAT("[game]\n%s = %s\nadapter = %s\n", KIND, game, chosen->adapter));
    return FOOTHOLD("check", folder, "--only", "targets", "--level", chosen->level, "--budget",
                    "3k");
}

static void what_is_taken_or_vanishes_is_had(void **state) {
    (void)state;
    const json_t *result =
        assert_result(check_with(chosen->sound), "targets", chosen->level, "pass", "collected");
    assert_near(json_number(result, "targets"), 2, 0);
}

static void a_bad_list_is_refused_by_its_field(void **state) {
    (void)state;
    const cli_run *run = check_with(chosen->unsound);
    assert_status(run, 2);
    assert_contains(json_text(cli_result(run, "targets", NULL), "message"), chosen->refusal);
}

int main(void) {
    for (chosen = examples; strcmp(chosen->kind, KIND) != 0;) chosen++;
    if (!real_engine_set_up(chosen->needed)) return TEST_SKIPPED;
#ifdef GODOT_BUILD_DIR
    if (!godot_set_up()) return TEST_SKIPPED;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_taken_or_vanishes_is_had),
        cmocka_unit_test(a_bad_list_is_refused_by_its_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
