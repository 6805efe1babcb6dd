/* Each kind of obstacle in yard.c: a level that can be finished, and a twin that cannot.
 *
 * `test_search_obstacles SEEDS [NAME]` tries more seeds, and prints the ticks. */
#include <inttypes.h>
#include <stdio.h>

#include "support/test.h"
#include "trial.h"

typedef struct obstacle {
    const char *name, *map, *settings;
    const char *twin; /* the further settings that make it unfinishable */
    const char *game;
} obstacle;

static const char three_keys[] = "30#/b.A10.S8.#..C..G/3#15.##.B.c4#/3#.o.o.o.a.o.o.o.o3.9#/30#/";
static const char backtrack[] = "G.A3.S40.a/6#.o.o.o4.o.o.o5.o.o.o6.o.o.o../12#3.9#3.8#3.9#/";
static const char switches[] = "24#/..x..y..z..S..X.Q.Z..G../12.#11#/24#/";
static const char steps[] = "17.G/13.5#/13.5#/S6.3#3.5#/4#3.3#3.5#/";
static const char long_gap[] = "S14.G/6#5.5#/";
static const char glide[] = "S46.G/4#40.4#/48.*3/";
static const char ferry[] = "S26.G/4#F19.4#/";

static const obstacle obstacles[] = {
    {"keys", three_keys, "", "JUMP_SPEED=2", "yard"},
    {"hidden keys", three_keys, "HIDES_MODE=true", "JUMP_SPEED=2", "yard"},
    {"backtracking", backtrack, "HIDES_MODE=true", "JUMP_SPEED=2", "yard"},
    {"switches", switches, "", "JUMP_SPEED=2", "yard"},
    {"hidden switches", switches, "HIDES_MODE=true", "JUMP_SPEED=2", "yard"},
    {"switches in passing", "40#/8.#.#.#5.5#/8.x.y.z..S..X.Q.Z16.G/30#2.8#/", "HIDES_MODE=true",
     "JUMP_SPEED=0", "yard"},
    {"one-tick jumps", "S18.G/3#.2#.2#.2#.2#.4#/", "DEADLY_ROOF=-7", "DEADLY_ROOF=-1", "yard"},
    {"pixel-perfect jump", long_gap, "RUN=1.95", "RUN=1.94", "yard"},
    {"glide", glide, "METER=290", "METER=240", "yard"},
    {"hidden meter", glide, "METER=290 HIDES_MODE=true", "METER=240", "yard"},
    {"wall jumps", "4.G/#3.#*20/#.S.#/5#/", "WALL_JUMPS=true", "WALL_JUMPS=false", "yard"},
    {"ferry", ferry, "FERRY_REST=200", "FERRY_RANGE=150", "yard"},
    {"late ferry", "G26.S/4#F19.4#/", "FERRY_REST=1200", "FERRY_RANGE=150", "yard"},
    {"key by ferry", "2#*4/GA.S26.a/7#F19.4#/", "FERRY_REST=300 HIDES_MODE=true", "FERRY_RANGE=150",
     "yard"},
    {"timed door", "27.4#/t..S23.T..G/8#3.6#3.11#/", "DOOR_TICKS=222", "DOOR_TICKS=190", "yard"},
    {"hidden timer", "27.4#/t..S23.T..G/8#3.6#3.11#/", "DOOR_TICKS=222 HIDES_MODE=true",
     "DOOR_TICKS=190", "yard"},
    {"cutscene", "5.#*4/S4.!9.G/9#.6#/", "CUTSCENE_TICKS=1500", "CUTSCENE_TICKS=-1", "yard"},
    {"boost", ">3.S12.G/6#8.4#/", "BOOST=5.2", "BOOST=0", "yard"},
    {"y up", steps, "", "JUMP_SPEED=3.5", "yard_up"},
    {"no grounded", steps, "HIDES_GROUND=true", "JUMP_SPEED=3.5", "yard"},
    {"tiny units", long_gap, "SCALE=1e-6", "RUN=1.9", "yard"},
    {"huge units", long_gap, "SCALE=1e7", "RUN=1.9", "yard"},
    {"rooms", backtrack, "ROOM_WIDTH=128", "JUMP_SPEED=2", "yard"},
    {"endless fall", long_gap, "ENDLESS_FALL=true", "RUN=1.9", "yard"},
    {"long drop", "S5./2#4./6.*120/5.G/4.2#/", "ENDLESS_FALL=true", "RUN=0", "yard"},
    {"endless floor", long_gap, "ENDLESS_FLOOR=true", "RUN=1.9", "yard"},
    {"many buttons", long_gap, "", "RUN=1.9", "yard_buttons"},
    {"tower", "G/2#/8./4.#/8./7.#/8./3.#/8./#/8./4.#/8./7.#/8./3.#/8./#/8./4.#/8./7.#/S/8#/", "",
     "JUMP_SPEED=4", "yard"},
    {"enemies", "40#/40.*2/S2.E3.E3.E3.E3.E3.E3.E3.E7.G/40#/", "", "JUMP_SPEED=2", "yard"},
};

static unsigned seeds = 1;
static bool thorough;

static outcome try_level(const obstacle *which, bool twin, uint64_t seed) {
    char *target = string_format("%s/%s.so", GAMES_DIR, which->game);
    char *changes = string_format("%s %s", which->settings, twin ? which->twin : "");
    outcome seen = trial_run(
        &(trial){.target = target, .level = which->map, .settings = changes, .seed = seed});
    if (thorough)
        print_message("%s%s, seed %" PRIu64 ": %s in %" PRIu64 "k ticks\n", which->name,
                      twin ? " (twin)" : "", seed, trial_verdict_name(seen.verdict),
                      seen.ticks / 1000);
    free(target);
    free(changes);
    return seen;
}

static void is_passed_and_its_twin_is_not(void **state) {
    const obstacle *which = *state;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        outcome sound = try_level(which, false, seed);
        assert_string_equal(trial_verdict_name(sound.verdict), "found");
        assert_true(sound.route_wins);
    }
    outcome twin = try_level(which, true, 1);
    assert_false(twin.route_wins);
    assert_string_equal(trial_verdict_name(twin.verdict), "blocked");
}

int main(int argc, char **argv) {
    thorough = argc > 1;
    if (thorough) seeds = (unsigned)strtoul(argv[1], NULL, 10);
    if (argc > 2) cmocka_set_test_filter(argv[2]);
    struct CMUnitTest tests[COUNT_OF(obstacles)];
    for (size_t i = 0; i < COUNT_OF(obstacles); i++)
        tests[i] = (struct CMUnitTest){.name = obstacles[i].name,
                                       .test_func = is_passed_and_its_twin_is_not,
                                       .initial_state = (void *)&obstacles[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
