/* The planted faults of games.c. `test_rules_faults SEEDS [GAME]` tries more seeds. */
#include "base/memory.h"
#include "planted.h"

static const planted faults[] = {
    {"thin-floor", "rules", "bounds", "", "by the bottom", {0, 96, 160, 20}, 4, 10},
    {"no-roof", "rules", "bounds", "", "by the left", {-4, -40, 4, 44}, 12, 10},
    {"headwind", "rules", "needs", "needs = item", "without item", {150, 16, 16, 20}, 16, 10},
    {"high-ledge", "rules", "needs", "needs = item", "without item", {130, -40, 30, 50}, 4, 10},
    {"lost-boost",
     "rules",
     "finish_without",
     "finish_without = item",
     "blocked without item",
     {100, 60, 14, 8},
     20,
     1},
    {"boosted-gap", "reach", "blocked", "", "ledge", {60, 12, 16, 8}, 20, 10},
    {"dash", "rules", "nan", "", "view.vx becomes NaN", {0, -8, 192, 44}, 3, 10},
    {"flap", "rules", "air_time", "max_air_seconds = 2", "over 2 s", ANYWHERE, 20, 1},
    {"flap-unsaid", "rules", "air_time", "max_air_seconds = 2", "over 2 s", ANYWHERE, 20, 1},
    {"paused-snag", "rules", "air_time", "max_air_seconds = 2", "over 2 s", {-4, 16, 20, 20}, 6, 1},
    {"paused-flap", "rules", "air_time", "max_air_seconds = 2", "over 2 s", ANYWHERE, 40, 1},
    {"hover", "rules", "air_time", "max_air_seconds = 2", "over 2 s", ANYWHERE, 6, 1},
    {"flap-far", "rules", "air_distance", "max_air_distance = 200", "over 200 px", ANYWHERE, 20, 1},
    {"hop",
     "rules",
     "too_fast",
     "min_finish_seconds = 2.1",
     "under the 2.1 s",
     {360, -20, 24, 40},
     12,
     1},
    {"shoot", "rules", "broken", "", "\"ammunition is -1\"", ANYWHERE, 6, 1},
    {"pit", "rules", "bounds", "", "by the bottom", {103, 1.7, 2, 1.7}, 3, 1},
};

int main(int argc, char **argv) {
    return planted_run(TEST_GAME("games"), faults, COUNT_OF(faults), argc, argv);
}
