#include "project/project.h"
#include "support/scratch.h"
#include "support/test.h"

static string_list named(const char *spaced) {
    string_list names = {0};
    char *copy = string_copy(spaced), *rest = NULL;
    for (char *name = strtok_r(copy, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
        string_list_add(&names, name);
    free(copy);
    return names;
}

/* The masks and their description, or the error. `listed` is NULL for the default. */
static const char *made(const char *button_names, const char *listed) {
    const char *content = scratch_keep(string_format(
        "[game]\nmodule = a.so\n%s%s", listed ? "inputs = " : "", listed ? listed : ""));
    struct project project;
    struct error error;
    assert_true(project_parse("f", content, strlen(content), &project, &error));
    string_list buttons = named(button_names);
    input_set set;
    text shown = {0};
    bool ok = input_set_make(&project, &buttons, &set, &error);
    for (size_t i = 0; ok && i < set.masks.count; i++)
        text_printf(&shown, "%x ", set.masks.items[i]);
    text_printf(&shown, "| %s", ok ? set.description : error.message);
    input_set_free(&set);
    string_list_free(&buttons);
    project_free(&project);
    return scratch_keep(text_take(&shown));
}

static const char *made_for_count(int count) {
    text names = {0};
    for (int i = 0; i < count; i++) text_printf(&names, "b%d ", i);
    return made(scratch_keep(text_take(&names)), NULL);
}

static void the_default_is_all_but_opposites_with_the_fewest_buttons_first(void **state) {
    (void)state;
    assert_string_equal(made("", NULL), "0 | 1 combination (all)");
    assert_string_equal(made("left up jump", NULL), "0 1 2 4 3 5 6 7 | 8 combinations (all)");
    assert_string_equal(made("Left RIGHT jump", NULL),
                        "0 1 2 4 5 6 | 6 combinations (all but left+right)");
    assert_string_equal(made("up left down right", NULL),
                        "0 1 2 4 8 3 6 9 c | 9 combinations (all but left+right and up+down)");
}

static void many_buttons_are_held_a_few_at_once(void **state) {
    (void)state;
    assert_contains(made_for_count(10), "| 1024 combinations (all)");
    assert_contains(made_for_count(11), "| 1024 combinations (all of at most 5 buttons at once)");
    assert_contains(made_for_count(12), "| 794 combinations (all of at most 4 buttons at once)");
    assert_contains(made_for_count(32), "c0000000 | 529 combinations (all of at most 2 buttons");
    assert_contains(made_for_count(33), "the game has 33 buttons");
}

static void a_list_is_taken_as_it_is(void **state) {
    (void)state;
    assert_string_equal(made("left right jump", "Right + jump, left+right, jump+right"),
                        "6 3 | 2 combinations (as listed in foothold.ini)");
    assert_contains(made("left right", "right, NONE"), "2 0 |");
    assert_contains(made("a A x+", "A, a, x+"), "2 1 4 |");
}

static void a_wrong_button_names_the_line(void **state) {
    (void)state;
    assert_string_equal(made("right jump", "right+jmup"),
                        "| f:3: inputs: unknown button \"jmup\"; did you mean \"jump\"?");
    assert_contains(made("right jump", "right jump"), "put + between buttons");
    assert_contains(made("right jump", "right+"), "needs a button on each side");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_all_but_opposites_with_the_fewest_buttons_first),
        cmocka_unit_test(many_buttons_are_held_a_few_at_once),
        cmocka_unit_test(a_list_is_taken_as_it_is),
        cmocka_unit_test(a_wrong_button_names_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
