/* Reads the fh_game that a module exports. */
#pragma once

#include "target/game_info.h"

/* Checks `exported` against the contract. `*game` is a copy in today's layout, with its defaults
 * filled in and its lists never NULL. */
bool contract_adopt(const fh_game *exported, fh_game *game, struct error *error);

/* Fills in the name, the lists and the parameters, and checks the lists. */
bool contract_describe(const fh_game *game, game_info *out, struct error *error);

/* Stores each setting in the game's variable of that name. Others are passed over. */
void contract_apply(const fh_game *game, const settings *values);
