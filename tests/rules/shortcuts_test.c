/* Wins that the saved route does not foresee. `test_shortcuts SEEDS` tries more seeds. */
#include "base/text.h"
#include "planted.h"

static unsigned seeds = 1;
static const char *config = "[check]\nwait_seconds = 1";

static const json_t *shortcut_in(const cli_run *run) {
    assert_status(run, 0);
    const json_t *all = json_object_get(run->json, "results");
    for (size_t i = 0; i < json_array_size(all); i++)
        if (strcmp(json_text(json_array_get(all, i), "kind"), "shortcut") == 0)
            return json_array_get(all, i);
    return NULL;
}

static void expect_a_note_only_with_the_fault(const char *game, const char *words) {
    const char *target = planted_project(TEST_GAME("games"), game, config);
    for (unsigned i = 1; i <= seeds; i++) {
        const char *seed = scratch_keep(string_format("--seed=%u", i));
        assert_status(FOOTHOLD("check", target, seed, "--only=reach", "--fresh", "--save"), 0);
        assert_null(
            shortcut_in(FOOTHOLD_QUICK_ENGINE("check", target, seed, "--only=reach,rules")));
        const cli_run *run =
            FOOTHOLD_QUICK_ENGINE("check", target, seed, "--only=reach,rules", "--set=FAULTY=true");
        const json_t *found = shortcut_in(run);
        assert_non_null(found);
        assert_string_equal(json_text(cli_result(run, "reach", game), "route"), "saved");
        assert_contains(json_text(found, "message"), words);
        assert_contains(run->out, json_text(found, "replay"));
        const char *shown = cli_file(run, json_text(found, "replay"));
        assert_contains(FOOTHOLD("replay", shown)->out, "the run wins");
        assert_status(FOOTHOLD("replay", shown, "--set=FAULTY=false"), 1);
    }
}

static void a_win_without_the_key_is_noted(void **state) {
    (void)state;
    expect_a_note_only_with_the_fault("key-and-door", "without entering mode 1,");
}

static void a_shorter_way_is_noted_and_a_faster_run_is_not(void **state) {
    (void)state;
    expect_a_note_only_with_the_fault("hatch", " s, where the saved route takes");
}

int main(int argc, char **argv) {
    if (argc > 1) { /* with more ticks, to outlast the unlucky ones */
        seeds = (unsigned)strtoul(argv[1], NULL, 10);
        config = "[check]\nwait_seconds = 1\nbudget = 20M";
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_win_without_the_key_is_noted),
        cmocka_unit_test(a_shorter_way_is_noted_and_a_faster_run_is_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
