/* `respawns` and `no_forced_deaths`, on the drawn levels of revival.c. `test_softlock_respawn
 * SEEDS` tries more seeds. */
#include "base/text.h"
#include "planted.h"

#define RESPAWNS "respawns = true\n"
#define RULE "[rules]\nno_forced_deaths = true\n"

static unsigned seeds = 1, seed = 1;

/* `changes` are settings, with spaces between them. */
static const cli_run *check(const char *level, const char *config, const char *only,
                            const char *changes) {
    char *more = string_format("%s[check]\nbudget = 3M\nwait_seconds = 2\nseed = %u", config, seed);
    const char *words[20] = {
        "check", planted_project(TEST_GAME("revival"), level, scratch_keep(more)), "--only", only};
    char *left = string_copy(changes);
    scratch_keep(left);
    for (size_t count = 4; left && *left; count += 2) {
        words[count] = "--set";
        words[count + 1] = strsep(&left, " ");
    }
    return cli_wait(cli_start(words, (cli_options){0}));
}

static const char *replay_of(const cli_run *run, const json_t *result) {
    return cli_file(run, json_text(result, "replay"));
}

static void assert_caught(const char *level, const char *config, const char *changes,
                          const char *kind, const char *words) {
    for (seed = seeds; seed; seed--) {
        for (int counts = 0; counts < 2; counts++) {
            const char *twin = scratch_keep(string_format("COUNTS=%d %s", counts, changes));
            assert_status(check(level, config, "reach,rules,softlock", twin), 0);
            const cli_run *run = check(level, config, "reach,softlock",
                                       scratch_keep(string_format("FAULTY=1 %s", twin)));
            assert_result(run, "reach", level, "pass", "finished");
            const json_t *found = assert_result(run, "softlock", level, "fail", kind);
            assert_non_null(strstr(json_text(found, "message"), words));
            assert_status(FOOTHOLD("replay", replay_of(run, found)), 0);
        }
    }
    seed = 1;
}

static void a_death_loop_is_found(void **state) {
    (void)state;
    assert_caught("loop", RESPAWNS, "", "death-loop", "respawns at (32, 1) and dies again");
    assert_caught("loop", RESPAWNS, "DEATH_TICKS=20 LIVES=3", "death-loop", "dies again");
    assert_caught("pinned", RESPAWNS, "", "death-loop", "put back at (32, 0)");
}

static void what_a_death_loses_is_found(void **state) {
    (void)state;
    assert_caught("key", RESPAWNS, "", "stranded", ", 17), the player can no longer win");
    assert_caught("shutter", RESPAWNS, "DEATH_TICKS=20 WAITS_FOR_JUMP=1", "stranded",
                  "can no longer win");
    assert_caught("bridge", RESPAWNS, "DEATH_TICKS=5", "stranded", "can no longer win");
}

static void doomed_ground_is_found_only_under_its_rule(void **state) {
    (void)state;
    assert_caught("cellar", RULE, "", "doomed", ", 17), but from there can only die");
    assert_caught("cellar", RESPAWNS RULE, "", "doomed", "can only die");
    assert_status(check("cellar", RESPAWNS, "softlock", "FAULTY=1"), 0);
    assert_status(
        check("cellar", RULE "[rules cellar]\nno_forced_deaths = false\n", "softlock", "FAULTY=1"),
        0);
    /* A fall towards a pit is no finding. */
    assert_status(check("key", RULE, "softlock", "FAULTY=1 COUNTS=1"), 0);
}

static void a_level_may_need_a_death(void **state) {
    (void)state;
    assert_result(check("martyr", "", "reach", ""), "reach", "martyr", "fail", "impossible");
    const cli_run *run =
        check("martyr", RESPAWNS RULE, "reach,doctor,rules,softlock", "COUNTS=1 DEATH_TICKS=20");
    assert_status(run, 0);
    assert_non_null(strstr(run->out, "no_forced_deaths was not checked"));

    /* A replay says for itself whether it goes on, whatever the project has come to say. */
    const char *won = scratch_read(replay_of(run, cli_result(run, "reach", "martyr")));
    const char *line = strstr(won, "respawns\n");
    assert_non_null(line);
    planted_project(TEST_GAME("revival"), "martyr", "");
    assert_status(FOOTHOLD("replay", scratch_write("with.replay", won)), 0);
    planted_project(TEST_GAME("revival"), "martyr", RESPAWNS);
    char *without = string_format("%.*s%s", (int)(line - won), won, line + strlen("respawns\n"));
    assert_status(FOOTHOLD("replay", scratch_write("without.replay", scratch_keep(without))), 1);

    run = check("martyr", RESPAWNS, "reach", "FAULTY=1");
    const json_t *gap = assert_result(run, "reach", "martyr", "fail", "impossible");
    assert_true(json_number(json_object_get(gap, "at"), "x") > 44); /* beyond the door */
}

static void reach_pays_nothing_for_respawns(void **state) {
    (void)state;
    const json_t *plain = cli_result(check("key", "", "reach", "COUNTS=1"), "reach", "key");
    const cli_run *run = check("key", RESPAWNS, "reach", "COUNTS=1");
    const json_t *found = assert_result(run, "reach", "key", "pass", "finished");
    assert_true(json_number(found, "ticks") == json_number(plain, "ticks"));
    assert_null(strstr(scratch_read(replay_of(run, found)), "respawns"));
}

static void a_respawn_is_no_flight(void **state) {
    (void)state;
    const char *limits = RESPAWNS "[rules]\nmax_air_seconds = 1.5\nmax_air_distance = 40\n";
    assert_status(check("key", limits, "rules", "DEATH_TICKS=40"), 0);
    assert_status(check("key", limits, "rules", ""), 0);
}

static void a_game_that_stays_dead_is_told_so(void **state) {
    (void)state;
    assert_result(check("key", RESPAWNS, "softlock", "DEATH_TICKS=0"), "softlock", "key", "unknown",
                  "no-respawn");
    assert_refused(check("key", "respawns = often\n", "softlock", ""), "neither true nor false");
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_death_loop_is_found),
        cmocka_unit_test(what_a_death_loses_is_found),
        cmocka_unit_test(doomed_ground_is_found_only_under_its_rule),
        cmocka_unit_test(a_level_may_need_a_death),
        cmocka_unit_test(reach_pays_nothing_for_respawns),
        cmocka_unit_test(a_respawn_is_no_flight),
        cmocka_unit_test(a_game_that_stays_dead_is_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
