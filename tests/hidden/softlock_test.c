/* Softlock does not call a state trapped for want of understanding the game. */
#include "base/text.h"
#include "planted.h"

static const char settings[] = "routes = routes\n[check]\nwait_seconds = 2\nbudget = 3M";

static void hidden_progress_is_no_trap(void **state) {
    (void)state;
    static const char *const games[] = {"crate", "coins"};
    for (size_t i = 0; i < (run_is_brief() ? 1 : COUNT_OF(games)); i++) {
        const char *target = planted_project(TEST_GAME("games"), games[i], settings);
        assert_result(FOOTHOLD("check", target, "--only", "reach,softlock"), "softlock", games[i],
                      "pass", "free");
    }
}

/* A project for a game that only its saved route wins: it taps out the code, and runs right. */
static const char *with_the_code(const char *game) {
    text route = {0};
    text_printf(&route, "foothold replay 1\ngame arcade\nlevel %s\nseed 1\ninputs\n", game);
    for (unsigned i = 0; i < 11; i++) text_printf(&route, "2 item\n%s", i < 10 ? "1 -\n" : "");
    text_printf(&route, "40 right\nend won 72\n");
    scratch_write(scratch_keep(string_format("routes/%s.replay", game)), scratch_keep(route.items));
    return planted_project(TEST_GAME("games"), game, settings);
}

static void a_way_that_only_the_route_knows_is_no_trap(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", with_the_code("code"), "--only", "reach,softlock");
    assert_string_equal(json_text(cli_result(run, "reach", "code"), "route"), "saved");
    assert_result(run, "softlock", "code", "pass", "free");
}

static void a_real_trap_beside_that_way_is_found(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", with_the_code("code"), "--only", "reach,softlock",
                                  "--set", "FAULTY=true");
    const json_t *found = assert_result(run, "softlock", "code", "fail", "trapped");
    assert_true(json_number(json_object_get(found, "at"), "y") > 32);
    assert_true(json_number(json_object_get(found, "no_return"), "tick") > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hidden_progress_is_no_trap),
        cmocka_unit_test(a_way_that_only_the_route_knows_is_no_trap),
        cmocka_unit_test(a_real_trap_beside_that_way_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
