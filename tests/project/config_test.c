/* The syntax, against tables of this test's own that log whatever they are given. */
#include "project/config.h"

#include "base/text.h"
#include "project/setting.h"
#include "support/scratch.h"
#include "support/test.h"

static bool log_value(const config_value *value, struct error *error) {
    (void)error;
    text_printf(value->record, "%s=<%s>", value->key->name, value->typed);
    return true;
}

static void *log_section(void *root, const char *name, const char *from, struct error *error) {
    if (name && strcmp(name, "refused") == 0) {
        error_set(error, "not that one");
        return NULL;
    }
    text_printf(root, "[%s %s]", name ? name : "-", from);
    return root;
}

static const config_key keys[] = {{.name = "one_value", .read = log_value},
                                  {.name = "set", .read = log_value, .list = true}};

static const config_section sections[] = {
    {"plain", keys, COUNT_OF(keys), CONFIG_UNNAMED, NULL},
    {"either", keys, COUNT_OF(keys), CONFIG_MAY_BE_NAMED, log_section},
    {"named", keys, COUNT_OF(keys), CONFIG_NAMED, log_section},
};

/* The log, or the error. */
static const char *parsed(const char *content) {
    text log = {0};
    struct error error;
    bool ok =
        config_parse("f", content, strlen(content), sections, COUNT_OF(sections), &log, &error);
    const char *logged = scratch_keep(text_take(&log));
    return ok ? logged : scratch_keep(string_copy(error.message));
}

static const char *under_heading(const char *lines) {
    return parsed(scratch_keep(string_format("[plain]\n%s", lines)));
}

static void values_lose_only_their_quotes_and_comments(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"ONE-Value\t:  a, b  ", "one_value=<a, b>"},
        {"one value = a ; b", "one_value=<a>"},
        {"one_value=a#1 # b", "one_value=<a#1>"},
        {"one_value = \" a ; b # c\"; d", "one_value=< a ; b # c>"},
        {"one_value = \u201Ca #1\u201D", "one_value=<a #1>"},
        {"one_value = Bob's ; isn't", "one_value=<Bob's>"},
        {"one_value =\n  a", "one_value=<a>"},
        {"set = 'a, #1', b,, \"it's\",", "set=<a, #1>set=<b>set=<it's>"},
        {"set = \"a, b\"", "set=<a>set=<b>"},
        {"set = \"a, b\",", "set=<a, b>"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(under_heading(cases[i][0]), cases[i][1]);
}

static void indented_lines_continue_a_list_unless_they_are_keys(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"set = a\n  b, c ; d\n\n# e\n\t'f ;'", "set=<a>set=<b>set=<c>set=<f ;>"},
        {"set = a,\n  one_value = b", "set=<a>one_value=<b>"},
        {"set =\n  A=1,\n  B=2", "set=<A=1>set=<B=2>"},
        {"set = a\n  world:2\n  [0-9].tmx", "set=<a>set=<world:2>set=<[0-9].tmx>"},
        {"set = a,\n  [either] ; b", "set=<a>[- f:3]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(under_heading(cases[i][0]), cases[i][1]);
}

static void sections_have_names_and_keys_of_their_own(void **state) {
    (void)state;
    assert_string_equal(
        parsed("[Either]\nset=a\n[ either  Bob's Cave ] ; it's\nset=b\n[named \"x] #1\"]#c"),
        "[- f:1]set=<a>[Bob's Cave f:3]set=<b>[x] #1 f:5]");
}

static void long_lines_and_headings_stay_whole(void **state) {
    (void)state;
    const char *name = scratch_keep(string_format("%0100000d", 7));
    assert_string_equal(parsed(scratch_keep(string_format("[named %s]\nset = %s", name, name))),
                        scratch_keep(string_format("[%s f:1]set=<%s>", name, name)));
}

static void mistakes_name_their_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"sett = a", "f:2: unknown [plain] key \"sett\"; did you mean \"set\"?"},
        {"set = a\n  one_vlaue = b", "f:3: unknown [plain] key \"one_vlaue\""},
        {"set = a\n\nSET = b", "f:4: set is already set on line 2"},
        {"set = ,\n\n[either]", "f:2: set has no value"},
        {"one_value = \"\"", "f:2: one_value has no value"},
        {"set = a,\nb", "f:3: \"b\" is not KEY = VALUE; if it is more of set, indent it"},
        {"one_value = a\n  b", "f:3: expected KEY = VALUE"},
        {"set = a,\n  \"b", "f:3: set: \"b has no closing quote"},
        {"set = \"a\" \"b\"", "is a comma missing?"},
        {"set = a; b", "f:2: set: \"a; b\" has a semicolon"},
        {"[eihter]", "f:2: unknown section \"eihter\"; did you mean \"either\"?"},
        {"[either", "f:2: expected a [section]"},
        {"[]", "f:2: unknown section \"\""},
        {"[PLAIN]", "f:2: [plain] is already on line 1"},
        {"[named a]\n[named 'a']", "f:3: [named a] is already on line 2"},
        {"[named]", "f:2: [named] needs a name"},
        {"[plain a]", "f:2: [plain] takes no name"},
        {"[named refused]", "f:2: not that one"},
        {"set = a\n<<<<<<< HEAD", "f:3: has a merge conflict marker"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(under_heading(cases[i][0]), cases[i][1]);
    assert_string_equal(parsed("set = a"), "f:1: \"set\" belongs under [plain]");
}

static void settings_are_numbers_or_truths(void **state) {
    (void)state;
    settings list = {0};
    struct error error;
    assert_true(settings_parse(&list, "ROOF=1", &error));
    assert_true(settings_parse(&list, " ROOF = -80.5 ", &error));
    assert_true(settings_parse(&list, "FLY=True", &error));
    assert_false(settings_parse(&list, "ROOF=1,5", &error));
    assert_string_equal(error.message, "ROOF: \"1,5\" has a decimal comma; did you mean 1.5?");
    assert_false(settings_parse(&list, "ROOF", &error));
    assert_contains(error.message, "expected NAME=VALUE");
    assert_false(settings_parse(&list, "=3", &error));
    assert_false(settings_parse(&list, "ROOF=", &error));
    assert_int_equal(list.count, 2);
    assert_near(settings_find(&list, "ROOF")->value, -80.5, 0);
    assert_near(settings_find(&list, "FLY")->value, 1, 0);
    assert_null(settings_find(&list, "GRAV"));
    settings_free(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_lose_only_their_quotes_and_comments),
        cmocka_unit_test(indented_lines_continue_a_list_unless_they_are_keys),
        cmocka_unit_test(sections_have_names_and_keys_of_their_own),
        cmocka_unit_test(long_lines_and_headings_stay_whole),
        cmocka_unit_test(mistakes_name_their_line_and_cause),
        cmocka_unit_test(settings_are_numbers_or_truths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
