/* What `foothold init` guesses of a game that uses SDL or raylib. */
#include "base/text.h"
#include "support/cli.h"

static const char *adapter_for(const char *folder) {
    assert_status(FOOTHOLD("init", scratch_path(folder)), 0);
    return scratch_read(scratch_path(FORMAT("%s/foothold.lua", folder)));
}

static const char *config_of(const char *folder) {
    return scratch_read(scratch_path(FORMAT("%s/foothold.ini", folder)));
}

static void the_example_gets_its_keys_and_its_hero(void **state) {
    (void)state;
    scratch_write("sdl/game.c", scratch_read(SOURCE_DIR "/examples/sdl/game.c"));
    scratch_write("sdl/CMakeLists.txt", "project(other)\nadd_executable(\n    hop\n    game.c)\n");
    const char *adapter = adapter_for("sdl");
    assert_contains(adapter, "{left = \"left\", right = \"right\", jump = \"space\"},\n");
    assert_contains(adapter, "local player = g.hero\n");
    assert_contains(adapter, "{x = player.x, y = player.y, w = 16, h = 16}, -- TODO");
    assert_contains(adapter, "grounded = player.grounded,");
    assert_contains(config_of("sdl"), "program = build/hop\n");
}

static void a_local_of_main_and_the_folder_of_the_assets_are_found(void **state) {
    (void)state;
    scratch_write("ray/src/art/hero.png", "");
    scratch_write("ray/Makefile", "all:\n\tcc -g src/main.c -o bin/hop -lraylib\n");
    scratch_write("ray/src/main.c", "typedef struct Player {\n    Rectangle box;\n} Player;\n"
                                    "int main(void)\n{\n"
                                    "    Player player = {LoadTexture(\"art/hero.png\")};\n"
                                    "    if (IsKeyDown(KEY_A)) player.box.x -= player.box.width;\n"
                                    "    if (IsKeyDown(KEY_D) || IsKeyDown(KEY_SPACE)) dash();\n"
                                    "    if (IsKeyDown(KEY_W)) jump();\n"
                                    "    EndDrawing();\n}\n");
    const char *adapter = adapter_for("ray");
    assert_contains(adapter, "{left = \"a\", right = \"d\", jump = \"w\"},\n");
    assert_contains(adapter, "foothold.scope(\"main\").player\n");
    assert_contains(adapter, "y = player.box.y, w = player.box.width, h = player.box.height},\n");
    assert_contains(config_of("ray"), "program = bin/hop\n");
    assert_contains(config_of("ray"), "\nworking_folder = src\n");
}

static void a_player_is_found_behind_a_static_member_and_pointers(void **state) {
    (void)state;
    scratch_write(
        "deep/app.h",
        "class Body { protected: float m_xPos, m_yPos; int width = max(1, 2), height; };\n"
        "class Hero : public Body {\n    void jump() { if (up) { rise('}'); } }\n};\n"
        "// Hero hero;\n"
        "class World {\n    bool player;\n    World *next;\n    Hero *find(int id);\n"
        "private:\n    std::unique_ptr<Hero> knight;\n};\n"
        "class App {\npublic:\n    static World *world;\n};\n");
    scratch_write("deep/app.cpp", "World *App::world = new World();\n"
                                  "int main() { SDL_RenderPresent(screen); }\n");
    const char *adapter = adapter_for("deep");
    assert_contains(adapter, "local player = g.App.world.knight\n");
    assert_contains(adapter,
                    "{x = player.m_xPos, y = player.m_yPos, w = player.width, h = player.height},");
}

static void a_player_is_picked_from_a_list_of_things_by_its_type(void **state) {
    (void)state;
    scratch_write("list/main.c",
                  "typedef struct { int w, h; } Size;\n"
                  "typedef struct { bool alive; int kind; float x, y; Size size; } Thing;\n"
                  "typedef struct stage { Thing things[8]; } Stage;\n"
                  "static bool pause_player;\n"
                  "int main(void) {\n    Stage stage = {0};\n"
                  "    if (stage.things[0].kind == KIND_PLAYER) EndDrawing();\n}\n");
    const char *adapter = adapter_for("list");
    assert_contains(adapter, "in pairs(foothold.scope(\"main\").stage.things) do\n");
    assert_contains(adapter, "if thing.kind == g.KIND_PLAYER and thing.alive then player = thing");
    assert_contains(adapter, "w = player.size.w, h = player.size.h},");
}

static void a_player_is_found_in_a_subclass_of_the_current_state(void **state) {
    (void)state;
    scratch_write("states/main.cpp",
                  "class clHero { SDL_Point m_position; SDL_Rect m_bbox; bool isDead; };\n"
                  "class Screen {};\nclass Stage : public Screen {};\n"
                  "class Cave : public Stage { clHero knight; };\n"
                  "Screen *current;\nextern bool stageCleared;\n"
                  "bool stageCleared;\n"
                  "void keys() {\n    if (held[SDL_SCANCODE_SPACE]) jump();\n"
                  "    if (held[SDL_SCANCODE_UP] || held[SDL_SCANCODE_DOWN]) climb();\n"
                  "    if (fell) mode = MODE_GAME_OVER;\n    SDL_RenderPresent(screen);\n}\n"
                  "int main() {}\n");
    const char *adapter = adapter_for("states");
    assert_contains(adapter, "local player = g.current.knight\n");
    assert_contains(adapter, "y = player.m_position.y, w = player.m_bbox.w, h = player.m_bbox.h},");
    assert_contains(adapter, "jump = \"space\", up = \"up\", down = \"down\"}");
    assert_contains(adapter, "has: g.stageCleared\n        local won");
    assert_contains(adapter, "has: g.current.knight.isDead, MODE_GAME_OVER\n        local dead");
}

static void a_local_is_told_by_its_type(void **state) {
    (void)state;
    scratch_write("local/main.cpp", "struct Player { int mPosX, mPosY; };\n"
                                    "void run() {\n    Player bull(1, 2);\n"
                                    "    SDL_RenderPresent(screen);\n}\nint main() { run(); }\n");
    const char *adapter = adapter_for("local");
    assert_contains(adapter, "local player = foothold.scope(\"run\").bull\n");
    assert_contains(adapter, "{x = player.mPosX, y = player.mPosY,");
    scratch_write("cast/main.cpp", "Character boss, fox;\nint main() { SDL_RenderPresent(it); }\n");
    assert_contains(adapter_for("cast"), "local player = g.fox\n");
}

static void a_module_can_still_be_asked_for(void **state) {
    (void)state;
    scratch_write("module/game.c", scratch_read(SOURCE_DIR "/examples/sdl/game.c"));
    assert_status(FOOTHOLD("init", scratch_path("module"), "--language", "c"), 0);
    assert_contains(config_of("module"), "module = adapter.so");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_gets_its_keys_and_its_hero),
        cmocka_unit_test(a_local_of_main_and_the_folder_of_the_assets_are_found),
        cmocka_unit_test(a_player_is_found_behind_a_static_member_and_pointers),
        cmocka_unit_test(a_player_is_picked_from_a_list_of_things_by_its_type),
        cmocka_unit_test(a_player_is_found_in_a_subclass_of_the_current_state),
        cmocka_unit_test(a_local_is_told_by_its_type),
        cmocka_unit_test(a_module_can_still_be_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
