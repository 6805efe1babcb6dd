/* Results are kept or joined only while all that they came from is the same. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "session/session.h"
#include "support/cli.h"

#define SWEEP "sweep", "--vary", "AIR=10,13", "--level", "7", "--jobs", "1", "--out", "out"

static bool watched; /* whether the files that a game reads are known here */

static int set_up(void **state) {
    (void)state;
    remove(scratch_path("wider.txt"));
    const char *target = scratch_write(
        "foothold.ini", scratch_keep(string_format("[game]\nmodule = %s\n", TEST_GAME("stride"))));
    struct session session;
    struct error error;
    bool ok = session_open_game(&(session_options){.target = target}, &session, &error);
    watched = session.game.traits.guards_files;
    session_free(&session);
    return !ok;
}

/* Leaves the first cell finished. The game stalls in the second. */
static void stop_a_sweep(void) {
    const char *stall = scratch_write("stall", "");
    cli_run *run = cli_start(WORDS(SWEEP), (cli_options){0});
    for (bool stalled = false; !stalled; usleep(10000)) {
        glob_t entries;
        stalled = glob(scratch_path("out/unfinished/*-0"), 0, NULL, &entries) == 0;
        globfree(&entries);
    }
    kill(run->pid, SIGKILL);
    cli_wait(run);
    remove(stall);
}

static void expect_kept(void) {
    const cli_run *run = FOOTHOLD(SWEEP);
    assert_contains(run->out, "resuming: 1 of 2");
    assert_true(watched == !strstr(run->out, "cannot be watched"));
}

static void expect_redone(const char *cause, const char *outcome_now) {
    const cli_run *run = FOOTHOLD(SWEEP);
    assert_null(strstr(run->out, "resuming"));
    assert_contains(run->out, cause);
    assert_result(run, "reach", "7", outcome_now, NULL);
}

static void a_cell_outlives_changes_that_it_cannot_see(void **state) {
    (void)state;
    scratch_write("wider.txt", "1");
    stop_a_sweep();
    scratch_write("wider.txt", "1");
    scratch_write("notes.txt", "unread");
    expect_kept();
}

static void a_cell_goes_with_its_files(void **state) {
    (void)state;
    if (!watched) skip();
    stop_a_sweep();
    scratch_write("wider.txt", "4");
    expect_redone("wider.txt has changed", "fail");
    stop_a_sweep();
    scratch_write("wider.txt", "2");
    expect_redone("wider.txt has changed", "pass");
    scratch_write("mods/.keep", "");
    stop_a_sweep();
    const char *mod = scratch_write("mods/harder", "");
    expect_redone("mods has changed", "fail");
    stop_a_sweep();
    remove(scratch_path("wider.txt"));
    expect_redone("wider.txt has changed", "pass");
    remove(mod);
}

static void a_cell_goes_with_a_variable_that_the_game_names(void **state) {
    (void)state;
    stop_a_sweep();
    setenv("STRIDE_WIDER", "1", true);
    expect_redone("environment variable has changed", "pass");
    stop_a_sweep();
    setenv("ANOTHER_TERMINAL", "1", true);
    expect_kept();
    unsetenv("STRIDE_WIDER");
}

static void shards_must_have_read_the_same_files(void **state) {
    (void)state;
    if (!watched) skip();
    for (const char *const *command = WORDS("check", "margins"); *command; command++) {
        scratch_write("wider.txt", "1");
        FOOTHOLD(*command, "--shard", "1/2", "--out", "a");
        FOOTHOLD(*command, "--shard", "2/2", "--out", "b");
        assert_status(FOOTHOLD("merge", "a", "b"), 0);
        scratch_write("wider.txt", "2");
        FOOTHOLD(*command, "--shard", "2/2", "--out", "b");
        assert_refused(FOOTHOLD("merge", "a", "b"), "wider.txt, which the game reads, was not");
    }
}

static void a_javascript_cell_goes_with_what_it_fetched(void **state) {
    (void)state;
#ifndef HAS_ENGINE
    skip();
#endif
    if (!watched) skip();
    scratch_write("foothold.ini", "[game]\nscripts = game.js\nadapter = adapter.js\n");
    scratch_write("game.js", "const AIR = 10; let x = 0, goal = 0;\n"
                             "onkeydown = () => { x = AIR };\n");
    scratch_write("adapter.js",
                  "foothold.game({buttons: {right: 'ArrowRight'}, levels: ['7'], key: () => [x],\n"
                  "  async start() {\n"
                  "    if (AIR == 13 && (await fetch('stall')).ok) for (;;);\n"
                  "    goal = Number(await (await fetch('goal.txt')).text());\n"
                  "  },\n"
                  "  observe: () => ({status: x >= goal ? 'won' : x ? 'dead' : 'playing',\n"
                  "                   player: {x, y: 0, w: 1, h: 1}})});\n");
    scratch_write("goal.txt", "5");
    stop_a_sweep();
    expect_kept();
    stop_a_sweep();
    scratch_write("goal.txt", "12");
    expect_redone("goal.txt has changed", "fail");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_cell_outlives_changes_that_it_cannot_see, set_up),
        cmocka_unit_test_setup(a_cell_goes_with_its_files, set_up),
        cmocka_unit_test_setup(a_cell_goes_with_a_variable_that_the_game_names, set_up),
        cmocka_unit_test_setup(shards_must_have_read_the_same_files, set_up),
        cmocka_unit_test_setup(a_javascript_cell_goes_with_what_it_fetched, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
