/* What a game says of itself, for the processes that never load it. */
#ifndef HOST_GAME_INFO_H
#define HOST_GAME_INFO_H

#include <foothold/game.h>

#include "project/project.h"
#include "project/setting.h"

/* How a game's state is kept, from the cheapest to tick and restore to the costliest. */
typedef enum game_kind { GAME_DECLARED, GAME_AUTOMATIC, GAME_SCRIPT } game_kind;

typedef struct game_traits {
    game_kind kind;
    double tick_hz;
    size_t state_size;
    bool y_up, has_key, has_frame, has_draw;
} game_traits;

typedef struct game_info {
    char *name;
    uint64_t build; /* a hash of the code, which tells one build from another */
    game_traits traits;
    string_list buttons;
    string_list levels;
    settings defaults;               /* every parameter, with the game's own value */
    LIST(fh_param_type) param_types; /* in the same order */
} game_info;

/* Loads the game in a worker and asks it. Release `*out` with game_info_free either way. */
bool game_info_read(const project *opened, game_info *out, error *why);

/* Puts every parameter in `out`: the value in `changes` if there is one, else the default. Fails
 * on a name that the game lacks, or a value that its variable cannot hold. */
bool game_info_settings(const game_info *game, const settings *changes, settings *out, error *why);

/* Says that the game has no such parameter, and suggests one. Always false. */
bool game_info_refuse_param(const game_info *game, const char *name, error *why);

void game_info_free(game_info *game);

#endif
