/* JavaScript games as bundlers leave them, and the parameters that are found in them. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "session/session.h"
#include "support/cli.h"

#define ADAPTER(won)                                                                               \
    "let ticks = 0; foothold.game({tick(held) { ticks += held.go && ticks < 3 },\n"                \
    "  buttons: {go: 'KeyG'}, key: () => ticks,\n"                                                 \
    "  observe: () => ({status: ticks == 3 && " won                                                \
    " ? 'won' : 'playing', player: {x: ticks, y: 0, w: 1, h: 1}})});"

static const char *write_project(const char *keys, const char *adapter) {
    scratch_write("game/adapter.js", adapter);
    return scratch_write(
        "game/foothold.ini",
        scratch_keep(
            string_format("[game]\n%s\nadapter = adapter.js\n[check]\nwait_seconds = 0\n", keys)));
}

static const char *write_script(const char *script, const char *adapter) {
    scratch_write("game/main.js", script);
    return write_project("scripts = main.js", adapter);
}

static const cli_run *reach(const char *game) {
    return FOOTHOLD("check", game, "--only", "reach", "--jobs", "1");
}

static const char *parameters_of(const char *game) {
    struct session session;
    struct error error;
    if (!session_open_game(&(session_options){.target = game}, &session, &error))
        fail_msg("%s", error.message);
    text all = {0};
    for (size_t i = 0; i < session.game.defaults.count; i++) {
        const setting *one = &session.game.defaults.items[i];
        text_printf(&all, "%s%s=%g", i ? " " : "", one->name, one->value);
    }
    session_free(&session);
    return scratch_keep(text_take(&all));
}

static void fields_and_settings_are_parameters(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"class Cat { leap = 7; fall = 0; lives = 9; hurt() { this.lives-- }"
         "  constructor() { this.pace = 2 } }"
         "function Dog() { this.pace = 3 } Dog.BITE = 4; Dog.count = 1; Dog.count++;",
         "leap=7 Cat.pace=2 Dog.pace=3 Dog.BITE=4"},
        {"const setup = {world: {pull: {y: 5}}}, cat = {y: 1, at: {x: 2}}; cat.y++; cat.at.x++;"
         "new Object({world: {gravity: 6}, width: 9});",
         "setup.world.pull.y=5 Object.world.gravity=6"},
        {"class Cat { leap(body) { body.setVelocity(0, -8); body.fade({to: {a: 1}}); this.vy = -3 }"
         "  land() { this.vy = 0 } drop() { this.vy = 2 } }",
         "setVelocity.y=-8 Cat.vy=-3 Cat.vy_2=2"},
        {"const pace = 1; const put = () => {}; var Cat = class { constructor() {"
         "put(this, 'pace', 2) } };",
         "pace=1 Cat.pace=2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(parameters_of(write_script(cases[i][0], ADAPTER("1"))), cases[i][1]);
}

static void a_setting_reaches_an_object_in_no_variable(void **state) {
    (void)state;
    const char *game =
        write_script("const lib = {Zoo: class { constructor(given) { this.given = given } }};"
                     "new lib.Zoo({gravity: 2}).given;",
                     ADAPTER("foothold.instance('Zoo').given.gravity < 3"));
    assert_status(reach(game), 0);
    assert_result(FOOTHOLD("check", game, "--only", "reach", "--set", "Zoo.gravity=4"), "reach",
                  "game", "fail", "impossible");
    assert_refused(reach(write_script("", ADAPTER("foothold.instance('Zoo')"))), "no \"new Zoo(");
}

/* Line 1 is a library, and line 2 is src/cat.ts, whose LEAP is now `a`, and where WIDE was. */
#define BUNDLE(crash)                                                                              \
    "const PULL=1;function lib(){const LEAP=2,s=`}${'{'}`;if(s)/[}]/.test(s);this.speed=3}\n"      \
    "const a=4,WIDE=9;if(9>a)" crash "\n//# sourceMappingURL="
#define MAP                                                                                        \
    "{\"version\":3,\"sources\":[\"../node_modules/lib/a.js\",\"../src/cat.ts\"],"                 \
    "\"sourcesContent\":[null,\"\\nconst LEAP = 4, WIDE = 9;\\nif (WIDE > LEAP)\\n  boom();\"],"   \
    "\"names\":[\"LEAP\"],\"mappings\":\"AAAA;ACCA,MAAMA,WACN,OACE\"}"

static const char *write_bundle(const char *script, const char *map) {
    scratch_write("game/out/all.js", script);
    scratch_write("game/out/all.js.map", map);
    return write_project("scripts = out/all.js", ADAPTER("foothold.scope('src/cat.ts').LEAP == 4"));
}

static void a_source_map_gives_names_and_places(void **state) {
    (void)state;
    const char *game = write_bundle(BUNDLE(";") "all.js.map", MAP);
    assert_string_equal(parameters_of(game), "LEAP=4");
    assert_status(reach(game), 0);
    assert_refused(reach(write_bundle(BUNDLE("null.x") "all.js.map", MAP)), "(src/cat.ts:4:3)");
    /* {"version":3,"sources":["é.ts"],"mappings":"AAMA"} */
    assert_refused(
        reach(write_script("null.x\n//# sourceMappingURL=data:application/json;base64,"
                           "eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbIsOpLnRzIl0sIm1hcHBpbmdzIjoiQUFNQSJ9",
                           "")),
        "(é.ts:7:1)");
}

static void a_class_keeps_its_name_through_a_compiler(void **state) {
    (void)state;
    const char *adapter = ADAPTER("foothold.instance('Cat').legs == 4");
    assert_status(reach(write_script("const Cat_1 = {default: class { legs = 4 }};"
                                     "new Cat_1.default()",
                                     adapter)),
                  0);
    /* A script that is named like a library is the game's if its map names the game's files. */
    scratch_write("game/all.min.js", "const m = {a: class { legs = 4 }};\nnew m['a']()\n"
                                     "//# sourceMappingURL=all.map");
    scratch_write("game/all.map", "{\"version\":3,\"sources\":[\"zoo.js\"],"
                                  "\"sourcesContent\":[\"let it = new Cat();\"],"
                                  "\"mappings\":\";AAAS\"}");
    const char *game = write_project("scripts = all.min.js", adapter);
    assert_refused(reach(game), "no \"new Cat(");
    scratch_write("game/zoo.js", "");
    assert_status(reach(game), 0);
}

static void a_damaged_source_map_is_passed_over(void **state) {
    (void)state;
    static const char *const maps[] = {
        "<html>", "null", "{\"version\":3,\"sources\":[\"a\"],\"mappings\":\"ACAA\"}",
        "{\"version\":3,\"sources\":[\"a\"],\"mappings\":\"gggggggggggggggA\"}",
        "{\"version\":3,\"sources\":[\"a\"],\"mappings\":\";;;;;AAAA\"}"};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        assert_refused(reach(write_bundle(BUNDLE("null.x") "all.js.map", maps[i])),
                       "(out/all.js:2:");
}

static void a_large_library_does_not_drown_the_game(void **state) {
    (void)state;
    static const char *const marks[][2] = {{"\n// node_modules/lib/a.js\n", "\n// src/cat.js\n"},
                                           {"", ""}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        text script = {0};
        text_printf(&script, "export {};%sfunction lib() { const PULL = 2; let n = '\U0001F600';",
                    marks[i][0]);
        for (int n = 0; n < 9000; n++) text_printf(&script, "if (n++ / 2) { /}/.test(`{`) }\n");
        text_printf(&script, "}%sclass Cat { leap() { const LEAP = 3 } }", marks[i][1]);
        const char *game = write_script(scratch_keep(text_take(&script)), ADAPTER("1"));
        assert_string_equal(parameters_of(game), "LEAP=3");
    }
}

static void names_are_looked_for_in_a_script_taken_for_a_library(void **state) {
    (void)state;
    text script = {0};
    text_printf(&script, "function filler(n) {");
    for (int n = 0; n < 9000; n++) text_printf(&script, "if (n++ > 2) { n -= 1 }\n");
    text_printf(&script,
                "}\nfunction begin() { var a = 1, cat$ = 7 }\nbegin(); filler(0);"
                "function rest() { /* %0200000d */ }",
                0);
    text_printf(&script, "function leap() { const LEAP = 1; return LEAP }");
    const char *game =
        write_script(scratch_keep(text_take(&script)), ADAPTER("cat$ == 7 && leap() == 2"));
    assert_status(FOOTHOLD("check", game, "--only", "reach", "--set", "LEAP=2"), 0);
}

static void a_constant_that_is_asked_for_is_found_in_a_library(void **state) {
    (void)state;
    scratch_write("game/node_modules/zoo/zoo.js",
                  "const PULL = 1, PACE = 2;\n"
                  "(function () { const tuning = {drag: 1}; window.zoo = () => tuning.drag })()");
    scratch_write("game/main.js", "{ const PACE = 1; var pace = () => PACE }");
    const char *game = write_project("scripts = node_modules/zoo/zoo.js, main.js",
                                     ADAPTER("PULL + zoo() + pace() == 6"));
    assert_string_equal(parameters_of(game), "PACE=1");
    assert_status(FOOTHOLD("check", game, "--only", "reach", "--set", "PULL=2", "--set",
                           "tuning.drag=2", "--set", "main.PACE=2", "--save"),
                  0);
    const cli_run *run = FOOTHOLD("replay", scratch_path("game/routes/game.replay"));
    assert_status(run, 0);
    assert_null(strstr(run->err, "leaving out"));
    assert_refused(FOOTHOLD("check", game, "--set", "PUL=2"), "unknown parameter");
    assert_status(FOOTHOLD("sweep", game, "--only", "reach", "--vary", "PULL=4"), 0);
    assert_refused(FOOTHOLD("margins", game, "--param", "zoo.PACE", "--param", "PUL"), "\"PUL\"");
}

static void preloaded_scripts_run_first(void **state) {
    (void)state;
    scratch_write("game/early.js", "var order = ['early']; // import.meta is only spoken of");
    scratch_write("game/late.js", "order.push(import.meta.url.slice(-7))");
    scratch_write("game/index.html", "<script>order.push('page')</script>");
    assert_status(reach(write_project("page = index.html\npreload = early.js, late.js",
                                      ADAPTER("order == 'early,late.js,page'"))),
                  0);
    assert_refused(reach(write_project("page = index.html\npreload = gone.js", "")),
                   "preload: there is no file gone.js");
    assert_refused(reach(write_project("love = .\npreload = early.js", "")), "preload is only for");
}

static void a_start_that_never_ends_is_reported(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"return new Promise(() => {})", "start() had not finished after 60 s"},
        {"\nfor (;;) foothold.step()", "at start (adapter.js:2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *adapter = string_format(
            "foothold.game({buttons: {go: 'KeyG'}, observe() {}, start() {%s}})", cases[i][0]);
        const cli_run *run = reach(write_script("", scratch_keep(adapter)));
        assert_refused(run, "s of frames");
        assert_contains(run->out, cases[i][1]);
    }
}

static void a_built_page_is_served_from_its_folder(void **state) {
    (void)state;
    const char *keys = "page = foothold-build/index.html";
    scratch_write("game/package.json", "{}");
    const char *source = scratch_write("game/src/deep/cat.ts", "");
    assert_refused(reach(write_project(keys, "")), "not built yet");
    scratch_write("game/foothold-build/index.html",
                  "<script type=module src=\"/zoo/js/a.js\"></script>");
    scratch_write("game/foothold-build/map.txt", "");
    scratch_write(
        "game/foothold-build/js/a.js",
        "for (const url of ['/zoo/map.txt', 'map.txt', new URL('../map.txt', import.meta.url), "
        "'/map.txt']) fetch(url).then((got) => (window.seen ||= []).push(got.ok));");
    const char *game = write_project(
        keys, ADAPTER("seen == 'true,true,true,false' && location.pathname == '/zoo/'"));
    assert_status(reach(game), 0);
    struct timespec later = {.tv_sec = time(NULL) + 2};
    assert_int_equal(utimensat(AT_FDCWD, source, (struct timespec[]){later, later}, 0), 0);
    assert_refused(reach(game), "src/deep/cat.ts has changed since the game was built");
}

static void an_old_build_in_dist_gets_a_warning(void **state) {
    (void)state;
    scratch_write("game/package.json", "{}");
    scratch_write("game/dist/index.html", "<script></script>");
    const char *source = scratch_write("game/src/cat.ts", "");
    struct timespec later = {.tv_sec = time(NULL) + 60};
    assert_int_equal(utimensat(AT_FDCWD, source, (struct timespec[]){later, later}, 0), 0);
    const cli_run *run = reach(write_project("page = dist/index.html", ADAPTER("1")));
    assert_status(run, 0);
    assert_contains(run->out, "cat.ts has changed since the game was built");
}

static void a_package_stands_in_for_a_cdn(void **state) {
    (void)state;
    scratch_write("game/index.html",
                  "<script src='https://cdn.jsdelivr.net/npm/zoo@1.2/dist/zoo.min.js'></script>");
    const char *game = write_project("page = index.html", ADAPTER("window.zoo"));
    assert_refused(reach(game), "--no-save zoo@1.2");
    scratch_write("game/node_modules/zoo/dist/zoo.js", "window.zoo = true");
    scratch_write("game/node_modules/zoo/package.json", "{\"version\": \"1.20.0\"}");
    assert_refused(reach(game), "that is version 1.20.0");
    scratch_write("game/node_modules/zoo/package.json", "{\"version\": \"1.2.7\"}");
    assert_status(reach(game), 0);
    scratch_write("game/index.html",
                  "<script src='//cdn.jsdelivr.net/zoo/1.2.7/zoo.min.js'></script>");
    assert_status(reach(game), 0);
    scratch_write("game/index.html",
                  "<script src='//ajax.googleapis.com/ajax/libs/jquery/3.1/jquery.js'></script>");
    assert_refused(reach(game), "--no-save jquery@3.1");
}

static void a_saved_copy_stands_in_for_another_site(void **state) {
    (void)state;
    scratch_write("game/index.html",
                  "<script src='https://stats.invalid/tag?id=1'></script><script>"
                  "fetch('//art.invalid/a.txt').then((got) => got.text()).then((it) => art = it)"
                  "</script>");
    const char *game = write_project("page = index.html", ADAPTER("window.art == 'cat'"));
    assert_refused(reach(game), "save a copy as foothold-web/stats.invalid/tag (");
    scratch_write("game/foothold-web/stats.invalid/tag", "");
    assert_refused(reach(game), "save a copy as foothold-web/art.invalid/a.txt (");
    scratch_write("game/foothold-web/art.invalid/a.txt", "cat");
    assert_status(reach(game), 0);
}

static void init_drafts_an_adapter_for_a_bundled_engine(void **state) {
    (void)state;
    scratch_write("new/package.json",
                  "{\"devDependencies\": {\"vite\": \"7\"},\n"
                  "\"scripts\": {\"build\": \"tsc && vite build --config vite/ship.mjs\"}}");
    scratch_write("new/index.html", "<script type=\"module\" src=\"/src/main.ts\"></script>");
    scratch_write("new/src/main.ts", "class Player extends EngineObject {}\n"
                                     "engineInit(() => new Player(), () => keyIsDown('KeyA'));");
    const cli_run *run = FOOTHOLD("init", scratch_path("new"));
    assert_contains(run->out, "LittleJS game in index.html, which is built with Vite");
    assert_contains(run->out, "npm install\n  npx vite build --config foothold.vite.mjs\n");
    assert_contains(run->out, "left: \"KeyA\", right: \"KeyD\", jump: \"KeyW\"");
    assert_contains(scratch_read(scratch_path("new/foothold.vite.mjs")),
                    "(env, \"vite/ship.mjs\")");

    /* A stand-in for the build. Once its TODOs are done, the draft runs. */
    scratch_write(
        "new/foothold-build/index.html",
        "<script>class Player { pos = {x: 0, y: 0}; size = {x: 1, y: 1}; velocity = this.pos }"
        "setTimeout(() => { const it = new Player(); onkeydown = () => it.pos.x++ }, 50)</script>");
    assert_refused(reach(scratch_path("new")), "adapter.js is not filled in yet");
    char *adapter = string_copy(scratch_read(scratch_path("new/adapter.js")));
    memcpy(strstr(adapter, "throw "), "//", sizeof(char[2]));
    memcpy(strstr(adapter, "(it) => false"), "p=>p.pos.x>1 ", sizeof(char[13]));
    scratch_write("new/adapter.js", scratch_keep(adapter));
    assert_status(reach(scratch_path("new")), 0);
}

static void init_builds_with_an_old_webpack_that_copies_the_page(void **state) {
    (void)state;
    scratch_write("old/package.json", "{\"devDependencies\": {\"webpack\": \"^4.43.0\"}}");
    scratch_write("old/index.html", "<script src=\"all.js\"></script>");
    scratch_write("old/webpack.config.js", "new Copy([{ from: './index.html', to: '.' }])");
    assert_contains(FOOTHOLD("init", scratch_path("old"))->out,
                    "--openssl-legacy-provider npx webpack --mode development --devtool source-map "
                    "--output-path");
    assert_contains(scratch_read(scratch_path("old/foothold.ini")),
                    "page = foothold-build/index.html");
}

static void init_knows_which_webpack_5_needs_old_hashes(void **state) {
    (void)state;
    for (int minor = 24; minor < 200; minor += 80) {
        scratch_write(FORMAT("%d/package.json", minor),
                      FORMAT("{\"webpack\": \"^5.%d.2\"}", minor));
        scratch_write(FORMAT("%d/index.html", minor), "<script src=\"all.js\"></script>");
        const cli_run *run = FOOTHOLD("init", scratch_path(FORMAT("%d", minor)));
        assert_int_equal(strstr(run->out, "--openssl-legacy-provider") != NULL, minor < 61);
    }
}

static void init_builds_with_vue_cli_and_reads_its_components(void **state) {
    (void)state;
    scratch_write("vue/package.json", "{\"devDependencies\": {\"@vue/cli-service\": \"^4.5.0\"}}");
    scratch_write("vue/public/index.html", "<div id=app></div>");
    scratch_write("vue/src/Game.vue", "<script>new Phaser.Game({})</script>");
    const cli_run *run = FOOTHOLD("init", scratch_path("vue"));
    assert_contains(run->out, "Phaser game in public/index.html, which is built with Vue CLI");
    assert_contains(run->out, "-provider npx vue-cli-service build --dest foothold-build\n");
    assert_contains(scratch_read(scratch_path("vue/foothold.ini")),
                    "page = foothold-build/index.html");
}

static const char *draft_for(const char *folder, const char *script) {
    scratch_write(FORMAT("%s/index.html", folder), "<script src=main.js></script>");
    scratch_write(FORMAT("%s/main.js", folder), script);
    assert_status(FOOTHOLD("init", scratch_path(folder)), 0);
    return scratch_read(scratch_path(FORMAT("%s/adapter.js", folder)));
}

static void init_follows_a_constant_to_the_key_of_a_scene(void **state) {
    (void)state;
    const char *draft =
        draft_for("keys", "const Keys = {Cave: 'cave'}, LOFT = 'loft', sound = {key: 'pop'};\n"
                          "class Base extends Phaser.Scene {\n"
                          "  constructor(key) { super({key}); this.player = new Cat() } }\n"
                          "class Cave extends Base { constructor() { super(Keys.Cave) } }\n"
                          "class Loft extends Base { constructor() { super({ key: LOFT }) } }\n");
    assert_contains(draft, "levels: [\"cave\", \"loft\"]");
}

static void init_finds_the_kaplay_object_that_a_class_holds(void **state) {
    (void)state;
    scratch_write("held/libs/kaboom.mjs", "function onFinish() {}");
    const char *draft = draft_for(
        "held", "kaboom(); class Player { make() { this.body = k.add([]) } } new Player()");
    assert_contains(draft, "foothold.instance(\"Player\")?.body;");
    assert_null(strstr(draft, "onFinish"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_and_settings_are_parameters),
        cmocka_unit_test(a_setting_reaches_an_object_in_no_variable),
        cmocka_unit_test(a_source_map_gives_names_and_places),
        cmocka_unit_test(a_class_keeps_its_name_through_a_compiler),
        cmocka_unit_test(a_damaged_source_map_is_passed_over),
        cmocka_unit_test(a_large_library_does_not_drown_the_game),
        cmocka_unit_test(names_are_looked_for_in_a_script_taken_for_a_library),
        cmocka_unit_test(a_constant_that_is_asked_for_is_found_in_a_library),
        cmocka_unit_test(preloaded_scripts_run_first),
        cmocka_unit_test(a_start_that_never_ends_is_reported),
        cmocka_unit_test(a_built_page_is_served_from_its_folder),
        cmocka_unit_test(an_old_build_in_dist_gets_a_warning),
        cmocka_unit_test(a_package_stands_in_for_a_cdn),
        cmocka_unit_test(a_saved_copy_stands_in_for_another_site),
        cmocka_unit_test(init_drafts_an_adapter_for_a_bundled_engine),
        cmocka_unit_test(init_builds_with_an_old_webpack_that_copies_the_page),
        cmocka_unit_test(init_knows_which_webpack_5_needs_old_hashes),
        cmocka_unit_test(init_builds_with_vue_cli_and_reads_its_components),
        cmocka_unit_test(init_follows_a_constant_to_the_key_of_a_scene),
        cmocka_unit_test(init_finds_the_kaplay_object_that_a_class_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
