/* Asks a game what it is. */
#ifndef RUN_DESCRIBE_H
#define RUN_DESCRIBE_H

#include "project/project.h"
#include "target/game_info.h"

/* Loads the game in a worker and asks it. Release `*out` with game_info_free either way. */
bool describe_game(const struct project *project, game_info *out, struct error *error);

#endif
