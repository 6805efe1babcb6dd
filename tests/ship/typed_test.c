/* Slips that people make in foothold.ini and replays get the line and the likely meaning. */
#include "project/project.h"
#include "project/replay.h"
#include "support/scratch.h"
#include "support/test.h"

/* The refusal, or "". */
static const char *read_config(const char *lines) {
    const char *file = scratch_keep(string_format("[game]\nmodule = game.so\n%s\n", lines));
    struct project project;
    struct error error = {""};
    project_parse(scratch_path("ini"), file, strlen(file), &project, &error);
    project_free(&project);
    return scratch_keep(string_copy(error.message));
}

static void a_decimal_comma_is_named_in_any_value(void **state) {
    (void)state;
    assert_contains(read_config("[mutant a]\nset = A=1, G=0,5"), "ini:4: set: ");
    assert_contains(read_config("[mutant a]\nset = A=1, G=0,5"), "decimal comma, write G=0.5");
    assert_contains(read_config("[bot a]\nmin_wins = 2,5%"), "decimal comma, write 2.5%");
    assert_contains(read_config("[bot a]\nmin_wins = \"0,5\""), "decimal comma, write 0.5");
    assert_contains(read_config("[check]\nbudget = 1,5M"), "decimal comma, write 1.5M");
    assert_string_equal(read_config("[check]\nbudget = 1.5M"), "");
    assert_string_equal(read_config("levels = 1,5"), "");
    assert_null(strstr(read_config("[mutant a]\nset = G=0, 5"), "decimal"));
    assert_null(strstr(read_config("[check]\nhang_seconds = 2,5"), "if that is"));
}

static void another_encoding_is_named_unless_in_a_comment(void **state) {
    (void)state;
    assert_contains(read_config("levels = caf\xE9"), "ini:3: \"levels = caf\uFFFD\" is in another");
    assert_string_equal(read_config("levels = café ; caf\xE9"), "");
}

static void a_parameter_written_as_for_set_is_explained(void **state) {
    (void)state;
    static const char file[] = "foothold replay 1\nparam G=2\n";
    replay read;
    struct error error;
    assert_false(replay_parse("f", file, strlen(file), &read, &error));
    assert_contains(error.message, "f:2: \"G=2\" needs a space");
    replay_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decimal_comma_is_named_in_any_value),
        cmocka_unit_test(another_encoding_is_named_unless_in_a_comment),
        cmocka_unit_test(a_parameter_written_as_for_set_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
