#include "gap/play.h"

#include <stdio.h>
#include <stdlib.h>

const cli_run *check_level(const char *module, const char *level, const char *const *arguments) {
    text config = {0};
    text_printf(&config, "[game]\nmodule = \"%s\"\n", module);
    scratch_write("foothold.ini", config.items);
    LIST_FREE(&config);
    const char *words[24] = {"check", "--only", "reach", "--level", level};
    for (size_t i = 0; arguments[i]; i++) words[5 + i] = arguments[i];
    return cli_wait(cli_start(words, (cli_options){0}));
}

replay read_replay(const char *path) {
    replay recorded = {0};
    string_list buttons = {0};
    for (const char *const *name = foothold_game()->buttons; *name; name++)
        string_list_add(&buttons, *name);
    struct error error = {0};
    assert_true(replay_read(path, &recorded, &error));
    assert_true(replay_bind(&recorded, path, &buttons, &error));
    string_list_free(&buttons);
    return recorded;
}

replay save_route(const char *level, const char *seed) {
    text name = {0};
    text_printf(&name, "routes/%s" REPLAY_SUFFIX, level);
    const char *path = scratch_path(scratch_keep(text_take(&name)));
    remove(path);
    assert_status(check_level(TEST_GAME("yard"), level, WORDS("--save", "--seed", seed)), 0);
    return read_replay(path);
}

tick_list ticks_of(const replay *recorded) {
    tick_list held = {0};
    for (size_t i = 0; i < recorded->steps.count; i++)
        for (uint32_t tick = 0; tick < recorded->steps.items[i].ticks; tick++)
            LIST_PUSH(&held, recorded->steps.items[i].held);
    return held;
}

static void set_params(const fh_game *game, const settings *values) {
    for (const fh_param *param = game->params; param->name; param++) {
        for (size_t i = 0; i < values->count; i++) {
            if (strcmp(values->items[i].name, param->name) != 0) continue;
            if (param->type == FH_PARAM_INT) *(int *)param->address = (int)values->items[i].value;
            if (param->type == FH_PARAM_BOOL) *(bool *)param->address = values->items[i].value != 0;
        }
    }
}

outing play(const replay *recorded, const tick_list *held) {
    const fh_game *game = foothold_game();
    set_params(game, &recorded->params);
    void *state = memory_new(1, game->state_size);
    assert_null(game->start(state, recorded->level, recorded->seed));
    outing seen = {FH_PLAYING, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < held->count && seen.status == FH_PLAYING; i++) {
        fh_view view = {0};
        game->tick(state, held->items[i]);
        game->observe(state, &view);
        seen = (outing){view.status, fmin(seen.left, view.player.x),
                        fmax(seen.right, view.player.x + view.player.w),
                        fmax(seen.peak, -view.player.y - view.player.h)};
    }
    free(state);
    return seen;
}
