/* Faults that show only along the route, and their sound twins. The argument is a count of seeds.
 */
#include <stdlib.h>

#include "agent/agent.h"
#include "base/text.h"
#include "support/cli.h"

static long seeds = 1;

static const struct {
    const char *level, *kind, *words, *display;
} faults[] = {
    {"belt", "differs", "s on, the game goes differently", " until "},
    {"gust", "differs", "s on, the game goes differently", " until "},
    {"flier", "arc", "arc differs", "\ndisplay 120 "},
    {"portal", "smear", "teleport from x = 200 to 452, going by byte", "\ndisplay 240 "},
    {"portal drawn", "smear", "between the two ends of a teleport", "\ndisplay 240 "},
    {"portal drawn screen", "smear", "player is drawn between the two ends", "\ndisplay 240 "},
    {"portal drawn screen chased", "smear", "camera is between the two ends", "\ndisplay 240 "},
    {"wall", "unwinnable", "at 30 Hz, no way to finish", "\ndisplay 29.99"},
};

/* A search at another frame rate needs snapshots of all the game's memory. */
static bool is_tried(size_t fault) {
    return agent_exists || strcmp(faults[fault].kind, "unwinnable") != 0;
}

static void check_faults(cli_options options, const char *budget) {
    const char *levels = "lock, belt evened";
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (is_tried(i))
            levels = FORMAT("%s, %s, %s faulty", levels, faults[i].level, faults[i].level);
    const char *project =
        scratch_write("trail/foothold.ini",
                      FORMAT("[game]\nmodule = %s\nlevels = %s\n[check]\nwait_seconds = 1\n",
                             TEST_GAME("trail"), levels));
    for (long seed = 1; seed <= seeds; seed++) {
        const cli_run *run =
            cli_wait(cli_start(WORDS("check", project, "--only", "reach,displays", "--seed",
                                     FORMAT("%ld", seed), "--budget", budget),
                               options));
        assert_result(run, "reach", "lock", "pass", "finished");
        assert_result(run, "displays", "lock", "pass", "same");
        assert_result(run, "displays", "belt evened", "pass", "same");
        for (size_t i = 0; i < COUNT_OF(faults); i++) {
            if (!is_tried(i)) continue;
            assert_result(run, "displays", faults[i].level, "pass", "same");
            const json_t *found = assert_result(
                run, "displays", FORMAT("%s faulty", faults[i].level), "fail", faults[i].kind);
            assert_contains(json_text(found, "message"), faults[i].words);
            const char *replay = cli_file(run, json_text(found, "replay"));
            assert_contains(scratch_read(replay), faults[i].display);
            const cli_run *again = FOOTHOLD("replay", replay);
            assert_status(again, 0);
            if (strcmp(faults[i].kind, "smear") == 0) assert_contains(again->out, faults[i].words);
        }
    }
}

static void each_fault_is_caught_and_its_twin_passes(void **state) {
    (void)state;
    skip_when_brief();
    check_faults((cli_options){0}, "20M");
}

static void the_same_at_an_engines_costs(void **state) {
    (void)state;
    check_faults(QUICK_ENGINE, "5M"); /* the search at 30 Hz needs more than the default */
}

static void a_route_is_found_without_reach_and_a_polled_tap_is_a_note(void **state) {
    (void)state;
    skip_when_brief();
    const char *project = scratch_write(
        "alone/foothold.ini",
        FORMAT("[game]\nmodule = %s\nlevels = belt, belt faulty\n", TEST_GAME("trail")));
    const cli_run *run = FOOTHOLD("check", project, "--only", "displays");
    assert_result(run, "displays", "belt faulty", "fail", "differs");
    assert_result(run, "displays", "belt", "pass", "same");
    assert_contains(run->out, "a tap of jump that begins and ends inside a stall is lost");
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_caught_and_its_twin_passes),
        cmocka_unit_test(the_same_at_an_engines_costs),
        cmocka_unit_test(a_route_is_found_without_reach_and_a_polled_tap_is_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
