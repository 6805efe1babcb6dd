/* The planted faults of games.c. `test_softlock_faults SEEDS [GAME]` tries more seeds. */
#include "base/memory.h"
#include "planted.h"

#define IN_THE_BASIN                                                                               \
    { 48, 33, 38, 2 }

static const planted faults[] = {
    {"pool", "softlock", "trapped", "", "neither win nor die", IN_THE_BASIN, 3, 10},
    {"slow-death", "softlock", "trapped", "", "neither win nor die", IN_THE_BASIN, 3, 1},
    {"hard-way", "softlock", "trapped", "", "neither win nor die", IN_THE_BASIN, 3, 1},
    {"lift", "softlock", "trapped", "", "neither win nor die", IN_THE_BASIN, 8, 1},
    {"jet", "softlock", "trapped", "", "neither win nor die", IN_THE_BASIN, 8, 1},
    {"growth", "softlock", "trapped", "", "cannot move", {120, 20, 16, 8}, 3, 10},
    {"scripted-walk", "softlock", "trapped", "", "cannot move", {80, 33, 8, 2}, 4, 10},
    {"lever", "softlock", "trapped", "", "neither win nor die", ANYWHERE, 10, 1},
    {"hidden-lever", "softlock", "trapped", "", "neither win nor die", ANYWHERE, 10, 1},
    {"curfew", "softlock", "trapped", "", "neither win nor die", ANYWHERE, 4, 1},
    {"endless-fall", "softlock", "trapped", "", "falls for ever", {22, -20, 42, 60}, 3, 1},
};

int main(int argc, char **argv) {
    return planted_run(TEST_GAME("games"), faults, COUNT_OF(faults), argc, argv);
}
