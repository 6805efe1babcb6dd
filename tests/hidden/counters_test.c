/* The games of games.c are finished with no hint, and their twins go red.
 * `test_hidden_counters SEEDS [GAME]` tries more seeds, and prints the ticks. */
#include "base/text.h"
#include "planted.h"

typedef struct counted {
    const char *game;
    const char *hint; /* in what the twin's result says was approximated, or NULL */
} counted;

static const counted games[] = {{"crate", "went no further"},
                                {"float-crate", "went no further"},
                                {"coins", "went no further"},
                                {"hits", "went no further"},
                                {"health", "went no further"},
                                {"two-bosses", "went no further"},
                                {"laps", "never ended"},
                                {"busy", "never ended"},
                                {"dice", NULL},
                                {"timed-hits", NULL},
                                {"timed-presses", NULL},
                                {"last-jump", "counters: byte 60 of the state went no further;"},
                                {"heap", "the heap behind `enemy`"}};

static unsigned seeds = 1;
static bool prints;

static const cli_run *reach(const char *game, unsigned seed, bool faulty, const char *budget) {
    const char *module = strcmp(game, "heap") == 0 ? TEST_GAME("heap") : TEST_GAME("games");
    const char *target = planted_project(module, game, "[check]\nwait_seconds = 2");
    const cli_run *run = FOOTHOLD("check", target, "--only", "reach", "--budget", budget, "--seed",
                                  scratch_keep(string_format("%u", seed)), "--set",
                                  faulty ? "FAULTY=true" : "FAULTY=false");
    if (prints)
        print_message("%s%s, seed %u: %.0fk ticks\n", game, faulty ? " (twin)" : "", seed,
                      json_number(cli_result(run, "reach", game), "ticks") / 1000);
    return run;
}

static const char *line_on_hidden_state(const json_t *result) {
    const json_t *lines = json_object_get(result, "approximated");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        if (strstr(line, "hidden state") == line) return line;
    }
    return "";
}

static void is_finished_and_its_twin_is_blocked(void **state) {
    const counted *which = *state;
    if (strcmp(which->game, "heap") == 0) skip_when_brief(); /* it has no state_size */
    for (unsigned seed = 1; seed <= seeds; seed++)
        assert_result(reach(which->game, seed, false, "10M"), "reach", which->game, "pass",
                      "finished");
    skip_when_brief();
    const json_t *twin =
        assert_result(reach(which->game, 1, true, "10M"), "reach", which->game, "fail", "blocked");
    if (which->hint) assert_contains(line_on_hidden_state(twin), which->hint);
}

static void a_counter_that_outlasts_the_budget_is_named(void **state) {
    (void)state;
    const json_t *result =
        assert_result(reach("laps", 1, true, "150k"), "reach", "laps", "unknown", "budget");
    assert_contains(line_on_hidden_state(result), "byte 60 of the state still gave new values");
}

int main(int argc, char **argv) {
    prints = argc > 1;
    if (prints) seeds = (unsigned)strtoul(argv[1], NULL, 10);
    if (argc > 2) cmocka_set_test_filter(argv[2]);
    struct CMUnitTest tests[COUNT_OF(games) + 1] = {
        cmocka_unit_test(a_counter_that_outlasts_the_budget_is_named)};
    for (size_t i = 0; i < COUNT_OF(games); i++)
        tests[i + 1] = (struct CMUnitTest){.name = games[i].game,
                                           .test_func = is_finished_and_its_twin_is_blocked,
                                           .initial_state = (void *)&games[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
