#include "godot/support.h"

#include "base/cache.h"
#include "base/file.h"
#include "base/path.h"
#include "base/tree.h"
#include "target/godot/import.h"

bool godot_set_up(void) {
    if (!real_engine_set_up(GODOT_PROGRAM)) return false;
    const char *folder = scratch_keep(path_folder(GODOT_PROGRAM));
    setenv("PATH", scratch_keep(string_format("%s:%s", folder, getenv("PATH"))), true);
    setenv("XDG_CACHE_HOME", GODOT_BUILD_DIR "/cache", true);
    return true;
}

const char *godot_project(const char *game, const char *adapter, const char *more) {
    return real_engine_project("godot", game, adapter, more);
}

const char *godot_editable(const char *game, const char *name) {
    const char *copy = scratch_keep(path_join(GODOT_BUILD_DIR "/editable", name));
    struct error error;
    if (!tree_remove(copy, &error) || !folder_make(copy, &error)) fail_msg("%s", error.message);
    assert_status(cli_wait(cli_start(WORDS("-RT", game, copy), (cli_options){.program = "cp"})), 0);
    return copy;
}

const cli_run *godot_plain(const char *game, const char *const *arguments) {
    const struct project project = {.game = (char *)scratch_keep(path_absolute(game))};
    const char *engine = GODOT_PROGRAM;
    game_info info = {0};
    struct error error;
    if (!godot_import(&project, engine, &info, &error)) fail_msg("%s", error.message);
    game_info_free(&info);

    LIST(const char *) words = {0};
    LIST_PUSH(&words, "--headless");
    LIST_PUSH(&words, "--path");
    LIST_PUSH(&words, scratch_keep(godot_copy_folder(&project, engine)));
    do LIST_PUSH(&words, *arguments);
    while (*arguments++);
    const cli_run *run = cli_wait(cli_start(words.items, (cli_options){.program = engine}));
    LIST_FREE(&words);
    cache_release();
    return run;
}
