/* An engine's short stalls and small budget must not change a verdict. The levels are in errands.c.
 */
#include "base/text.h"
#include "planted.h"

static const char *project_of(const char *levels, const char *more) {
    return planted_project(TEST_GAME("errands"), levels, more);
}

static void a_key_is_carried_over_a_hard_jump(void **state) {
    (void)state;
    assert_status(FOOTHOLD_QUICK_ENGINE("check", project_of("key", ""), "--only", "reach",
                                        "--seeds", "1..20"),
                  0);
}

static void a_trap_that_is_half_the_level_is_settled(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD_QUICK_ENGINE("check", project_of("bridge, bridge faulty", "respawns = true"),
                              "--only", "reach,softlock");
    assert_result(run, "softlock", "bridge", "pass", "free");
    assert_result(run, "softlock", "bridge faulty", "fail", "stranded");
}

static void a_hoist_that_has_left_for_good_is_found_on_every_seed(void **state) {
    (void)state;
    const char *project = project_of("hoist, hoist faulty", "[rules]\nno_forced_deaths = true");
    const cli_run *run =
        FOOTHOLD_QUICK_ENGINE("check", project, "--only", "reach,softlock", "--seeds", "1..8");
    size_t index, judged = 0;
    const json_t *result;
    json_array_foreach(json_object_get(run->json, "results"), index, result) {
        if (strcmp(json_text(result, "check"), "softlock") != 0) continue;
        judged++;
        assert_string_equal(json_text(result, "kind"),
                            strstr(json_text(result, "level"), "faulty") ? "doomed" : "free");
    }
    assert_int_equal(judged, 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_is_carried_over_a_hard_jump),
        cmocka_unit_test(a_trap_that_is_half_the_level_is_settled),
        cmocka_unit_test(a_hoist_that_has_left_for_good_is_found_on_every_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
