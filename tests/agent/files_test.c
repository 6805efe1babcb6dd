/* A game sees its own changes to files, a restore takes them back, and the user's never change. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "base/text.h"
#include "support/cli.h"

static const char *const games[] = {TEST_GAME("saver"), TEST_GAME("saver_automatic")};

static const char *shell(const char *command) {
    const char *printed = scratch_path("printed");
    const char *line = FORMAT("cd '%s' && (%s) > '%s'", scratch_path("."), command, printed);
    assert_int_equal(system(line), 0); /* NOLINT(cert-env33-c) */
    return scratch_read(printed);
}

/* Every name, time of change and byte. */
static const char *fingerprint(const char *folder) {
    return shell(
        FORMAT("find %s -printf '%%p %%y %%C@\\n' -type f -exec cat {} \\; | sort", folder));
}

static void the_layer_behaves_as_the_kernel_does(void **state) {
    (void)state;
    enum { SEEDS = 40 };
    scratch_write("tree/a", "the first file\n");
    scratch_write("tree/b", "the second\n");
    scratch_write("tree/d/a", "in a folder\n");
    scratch_write("tree/d/sub/a", "deeper\n");
    shell("ln -s d tree/link");
    const char *before = fingerprint("tree");
    for (int seed = 1; seed <= SEEDS; seed++) {
        const char *real =
            shell(FORMAT("rm -rf copy && cp -a tree copy && cd copy && '%s' %d", CHURN, seed));
        const char *layered = shell(
            FORMAT("cd tree && FOOTHOLD_AGENT_SEED=1 LD_PRELOAD='%s' '%s' %d", AGENT, CHURN, seed));
        size_t same = 0;
        while (real[same] && real[same] == layered[same]) same++;
        size_t from = same > 300 ? same - 300 : 0;
        if (real[same] != layered[same])
            fail_msg("seed %d:\n%.350s\nbut in the layer:\n%.350s", seed, real + from,
                     layered + from);
        assert_true(same > 10000);
    }
    assert_string_equal(fingerprint("tree"), before);
}

static cli_run *start_saver(const char *game, const char *level, const char *checks) {
    const char *home = FORMAT("HOME=%s", scratch_path("user/home"));
    const char *real_save = FORMAT("SAVER_REAL_SAVE=%s", scratch_path("user/home/.saver"));
    return cli_start(
        WORDS("check", game, "--level", level, "--only", checks, "--out", scratch_path("out")),
        (cli_options){.folder = scratch_path("user/game"), .environment = WORDS(home, real_save)});
}

static const char *give_the_user_files(void) {
    scratch_write("user/home/.saver", "level 9, 3 lives\n");
    scratch_write("user/game/scores", "AAA 9000\n");
    scratch_write("user/game/slot", "a real save\n");
    scratch_write("user/game/checkpoint", "half way\n");
    return fingerprint("user");
}

static void a_game_that_saves_is_restored_with_its_files(void **state) {
    (void)state;
    const char *before = give_the_user_files();
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        static const char *const levels[] = {"home", "journal"};
        for (size_t j = 0; j < COUNT_OF(levels); j++) {
            const cli_run *run = cli_wait(start_saver(games[i], levels[j], "reach,doctor"));
            assert_status(run, 0);
            assert_true(json_number(cli_result(run, "reach", levels[j]), "route_ticks") >= 15);
        }
        assert_result(cli_wait(start_saver(games[i], "locked", "reach")), "reach", "locked", "fail",
                      "impossible");
    }
    assert_string_equal(fingerprint("user"), before);
}

static void killing_a_saving_game_at_any_moment_changes_nothing(void **state) {
    (void)state;
    enum { KILLS = 24, LATEST_MICROSECONDS = 150000 };
    const char *before = give_the_user_files();
    rng random = {1};
    for (size_t i = 0; i < KILLS; i++) {
        cli_run *run = start_saver(games[i % 2], "busy", "reach");
        usleep(1000 + rng_below(&random, LATEST_MICROSECONDS));
        kill(run->pid, SIGKILL);
        assert_status(cli_wait(run), 128 + SIGKILL);
        assert_string_equal(fingerprint("user"), before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layer_behaves_as_the_kernel_does),
        cmocka_unit_test(a_game_that_saves_is_restored_with_its_files),
        cmocka_unit_test(killing_a_saving_game_at_any_moment_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
