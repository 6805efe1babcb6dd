/* What users built and stored with 0.1.0. The files beside this one never change. */
#include "base/text.h"
#include "support/cli.h"

#define HERE SOURCE_DIR "/tests/released"
#define MODULE "--module", TEST_GAME("stride")

static void its_module_config_and_routes_pass_every_check(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", (HERE "/project"), MODULE);
    assert_status(run, 0);
    const json_t *game = json_object_get(run->json, "game");
    assert_near(json_number(game, "seed"), 2, 0);
    assert_string_equal(json_text(game, "unit"), "tiles");
    const json_t *reach = assert_result(run, "reach", "7", "pass", "finished");
    assert_near(json_number(reach, "ticks"), json_number(reach, "route_ticks"), 0);
    assert_result(run, "softlock", "3", "pass", NULL);
}

static void its_routes_still_serve_blame(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", (HERE "/project"), MODULE, "--only", "reach", "--set", "AIR=6");
    assert_result(run, "reach", "7", "fail", "impossible");
    assert_contains(run->out, "AIR (6, was 10)");
}

static void its_shards_merge_and_their_replays_play(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("merge", (HERE "/shard-1"), (HERE "/shard-2"));
    assert_status(run, 1);
    assert_int_equal(json_array_size(json_object_get(run->json, "results")), 9);
    const json_t *failed = assert_result(run, "reach", "7", "fail", "impossible");
    const char *replays[] = {cli_file(run, json_text(failed, "replay")),
                             (HERE "/project/routes/3.replay")};
    for (size_t i = 0; i < COUNT_OF(replays); i++)
        assert_status(FOOTHOLD("replay", replays[i], "--target", (HERE "/project"), MODULE), 0);
}

static void nothing_is_read_past_the_end_of_its_fh_game(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", TEST_GAME("edge"), "--only", "reach,targets");
    assert_status(run, 0);
    assert_result(run, "targets", NULL, "skipped", "inapplicable");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_module_config_and_routes_pass_every_check),
        cmocka_unit_test(its_routes_still_serve_blame),
        cmocka_unit_test(its_shards_merge_and_their_replays_play),
        cmocka_unit_test(nothing_is_read_past_the_end_of_its_fh_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
