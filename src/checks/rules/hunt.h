/* Does longer play find a crash, a hang or a broken rule? docs/rules.md is the manual.
 *
 * A hunt is a series of coverage runs, each with a seed of its own and more ticks than the last.
 * What a round does depends on its number and the budget, so the clock only decides how many there
 * are. */
#pragma once

#include "checks/check.h"

/* A budget that only a time limit ends. */
#define HUNT_ENDLESS UINT64_C(1000000000000000)

/* The budget of each level's hunt in a check that has a time limit and does not ask for one. It is
 * 0 if that would be too little for a round. */
uint64_t hunt_spare_ticks(const level_context *game, size_t levels);
