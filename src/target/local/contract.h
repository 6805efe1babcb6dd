/* Reads the fh_game that a game offers. */
#pragma once

#include "target/target.h"

/* Checks `exported` against the contract. `*game` is a copy in today's layout, with its defaults
 * filled in and its lists never NULL. */
bool contract_adopt(const fh_game *exported, fh_game *game, struct error *error);

/* Fills in the name, the lists and the parameters, and checks the lists. */
bool contract_describe(const fh_game *game, game_info *out, struct error *error);

/* Checks what `targets` gave. `*sound_names`, which is 0 at first, remembers the last sound list,
 * since most are like the one before. */
bool contract_check_targets(target_listing listed, uint64_t *sound_names, struct error *error);

/* Stores each setting in the game's variable of that name. Others are passed over. */
void contract_apply(const fh_game *game, const settings *values);
