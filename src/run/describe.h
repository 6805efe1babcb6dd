/* Asks a game what it is. */
#pragma once

#include "project/project.h"
#include "target/game_info.h"

/* Loads the game in a worker and asks it. Release `*out` with game_info_free either way. */
bool describe_game(const struct project *project, game_info *out, struct error *error);
