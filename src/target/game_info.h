/* What a game says of itself, for the processes that never load it. */
#pragma once

#include <foothold/game.h>

#include "base/wire.h"
#include "project/setting.h"

/* Typical nanoseconds for each operation. They are declared and never measured, so that the budgets
 * that come of them (run/budget.h), and with those the results, are the same on every machine. */
typedef struct target_costs {
    double start; /* a cold one, up to the level's first tick */
    double tick, save, restore;
    double draw; /* to a canvas */
} target_costs;

/* Some of a game's functions, by numbers that mean something to its kind alone. */
typedef struct function_set {
    uint32_t count, ids[7];
} function_set;

/* What a target can do. */
typedef struct game_traits {
    target_costs costs;
    function_set skippable; /* its ticks draw, and these seem to do nothing else; see `launch` */
    bool ticks_draw_slowly; /* so it is worth looking for such functions */
    double tick_hz;
    bool y_up;
    bool has_key, has_frame, has_draw, has_targets;
    bool draws_on_gpu;  /* which is why it has no draw */
    bool ignores_level; /* it is known never to be told which level to start */
    bool draw_is_pure;  /* it cannot change the game, whatever the game's code does */
    bool has_words;     /* it can list the words of its state that have changed */
    bool in_worker;     /* it lives in the worker's process, so a fork of the worker clones it */
    bool can_vary;      /* conditions.moved and conditions.junk have an effect on the heap */
    bool guards_files;  /* what it writes never reaches the real files */
    bool holds_all;    /* snapshots hold all of its memory, and its clocks and chance are virtual */
    bool can_hold_all; /* they do not, but they do under conditions.hold_all */
} game_traits;

typedef struct game_info {
    char *name;
    uint64_t build; /* a hash of the code, which tells one build from another */
    game_traits traits;
    string_list buttons;
    string_list levels;
    settings defaults;               /* every parameter, with the game's own value */
    LIST(fh_param_type) param_types; /* in the same order */
    string_list warnings;     /* about the whole run, a line each; they are not sent on the wire */
    const char *param_advice; /* optional: why a name may be no parameter; not sent either */
} game_info;

/* Puts every parameter in `out`: the value in `changes` if there is one, else the default. Fails
 * on a name that the game lacks, or a value that its variable cannot hold. */
bool game_info_settings(const game_info *game, const settings *changes, settings *out,
                        struct error *error);

/* Says that the game has no such parameter, and suggests one. Always false. */
bool game_info_refuse_param(const game_info *game, const char *name, struct error *error);

void wire_put_game_info(text *out, const game_info *game);
void wire_get_game_info(wire *in, game_info *game);

void game_info_free(game_info *game);
