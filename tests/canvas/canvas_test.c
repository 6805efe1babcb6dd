/* The browser example, checked as its user would check it. */
#include "support/cli.h"

#define EXAMPLE (SOURCE_DIR "/examples/canvas")

static const char *const levels[] = {"meadow", "pillars", "summit"};
enum { LEVELS = sizeof levels / sizeof *levels };

static void passes_on_its_saved_routes(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", EXAMPLE, "--only", "reach");
    assert_status(run, 0);
    for (int i = 0; i < LEVELS; i++) {
        const json_t *result = assert_result(run, "reach", levels[i], "pass", "finished");
        assert_string_equal(json_text(result, "route"), "saved");
    }
}

/* One level, since a script is slow. QuickJS, which takes the time, is never instrumented. */
static void passes_every_check(void **state) {
    (void)state;
    skip_when_brief();
    const cli_run *run = FOOTHOLD("check", EXAMPLE, "--level", "meadow", "--budget", "500k");
    assert_status(run, 0);
    assert_result(run, "displays", "meadow", "pass", "same");
}

static void a_low_roof_closes_the_summit(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", EXAMPLE, "--only", "reach", "--set", "ROOF=80");
    assert_status(run, 1);
    assert_result(run, "reach", "meadow", "pass", "finished");
    assert_result(run, "reach", "pillars", "pass", "finished");
    const json_t *result = assert_result(run, "reach", "summit", "fail", "regressed");
    /* The first ledge ends at (64, 128), and the player is 20 wide. */
    const json_t *at = json_object_get(result, "at");
    assert_near(json_number(at, "x"), 64, 20);
    assert_near(json_number(at, "y"), 128, 1);
    assert_status(FOOTHOLD("replay", cli_file(run, json_text(result, "replay"))), 0);
    run = FOOTHOLD("check", EXAMPLE, "--only", "reach", "--set", "ROOF=80", "--level", "summit",
                   "--fresh");
    assert_result(run, "reach", "summit", "fail", "impossible");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_on_its_saved_routes),
        cmocka_unit_test(passes_every_check),
        cmocka_unit_test(a_low_roof_closes_the_summit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
