/* What `foothold init` chooses and refuses. starters.sh builds and checks what it writes. */
#include <unistd.h>

#include "base/file.h"
#include "support/cli.h"

#define PAGE "<canvas></canvas><SCRIPT src=\"game.js\"></SCRIPT>"

static bool has(const char *name) {
    return file_exists(scratch_path(name));
}

static const char *content(const char *name) {
    return scratch_read(scratch_path(name));
}

static void a_new_repository_gets_a_starter(void **state) {
    (void)state;
    scratch_write("it's new/README.md", "");
    scratch_write("it's new/.git/hook.c", "int main(void) {}");
    const cli_run *run = FOOTHOLD("init", "it's new");
    assert_status(run, 0);
    assert_contains(run->out, "cd 'it'\\''s new'\n");
    assert_true(has("it's new/game.c"));
}

static void nothing_is_overwritten_or_left_half_done(void **state) {
    (void)state;
    scratch_write("taken/adapter.js", "mine");
    assert_refused(FOOTHOLD("init", "taken", "--language", "js"),
                   "taken/adapter.js already exists, so nothing was written");
    assert_string_equal(content("taken/adapter.js"), "mine");
    assert_false(has("taken/index.html") || has("taken/game.js") || has("taken/foothold.ini"));

    scratch_write("done/foothold.ini", "mine");
    assert_refused(FOOTHOLD("init", "done"), "done/foothold.ini already exists");
    assert_string_equal(content("done/foothold.ini"), "mine");

    scratch_write("link/README", "");
    assert_int_equal(symlink("elsewhere", scratch_path("link/game.js")), 0);
    assert_refused(FOOTHOLD("init", "link", "--language", "js"), "link/game.js already exists");
    assert_false(has("link/elsewhere"));
}

static void the_command_lists_the_games_own_sources(void **state) {
    (void)state;
    scratch_write("big/src/editor.cpp", "int main() {}\n");
    scratch_write("big/src/main.cpp", "#include \"parts/inside.cpp\"\nint\nmain(int, char **)\n{}");
    scratch_write("big/src/parts/inside.cpp", "");
    scratch_write("big/src/old map.c", "/* called from main() */\n");
    scratch_write("big/include/big/hero.h", "");
    scratch_write("big/build/generated.c", "");
    scratch_write("big/docs/index.html", PAGE);
    const cli_run *run = FOOTHOLD("init", "big");
    assert_status(run, 0);
    assert_contains(run->out, " -Iinclude \\\n");
    assert_contains(run->out, " adapter.cpp 'src/old map.c' -o adapter.so -lm -lstdc++\n");
    assert_contains(content("big/adapter.cpp"), "#include \"src/main.cpp\"\n");
}

static void the_index_is_the_page(void **state) {
    (void)state;
    scratch_write("site/plain.html", "<p>No script</p>");
    scratch_write("site/web #1/about.html", PAGE);
    scratch_write("site/web #1/index.html", PAGE);
    scratch_write("site/node_modules/index.html", PAGE);
    assert_status(FOOTHOLD("init", "site"), 0);
    assert_contains(content("site/foothold.ini"), "page = \"web #1/index.html\"\n");

    scratch_write("served/public/index.html", "<script src=\"/js/main.js\"></script>");
    scratch_write("served/public/js/main.js", "");
    assert_refused(FOOTHOLD("init", "served"), "run: foothold init served/public");
    assert_status(FOOTHOLD("init", "served/public"), 0);
}

static void it_asks_when_it_cannot_tell(void **state) {
    (void)state;
    scratch_write("both/main.c", "int main(void) {}");
    scratch_write("both/shell.html", PAGE);
    assert_refused(FOOTHOLD("init", "both"), "both main.c and shell.html; choose with --language");
    assert_status(FOOTHOLD("init", "both", "--language", "C"), 0);
    assert_true(has("both/adapter.c"));

    scratch_write("other/main.lua", "");
    assert_refused(FOOTHOLD("init", "other"), "no C or C++ source");
    assert_refused(FOOTHOLD("init", "other", "--language", "lua"), "\"lua\" is neither c");
    assert_refused(FOOTHOLD("init", "other/main.lua"), "other/main.lua");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_repository_gets_a_starter),
        cmocka_unit_test(nothing_is_overwritten_or_left_half_done),
        cmocka_unit_test(the_command_lists_the_games_own_sources),
        cmocka_unit_test(the_index_is_the_page),
        cmocka_unit_test(it_asks_when_it_cannot_tell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
