#include <glob.h>

#include "base/file.h"
#include "base/inputs.h"
#include "base/number.h"
#include "base/path.h"
#include "base/random.h"
#include "base/suggest.h"
#include "base/table.h"
#include "base/wire.h"
#include "support/scratch.h"
#include "support/test.h"

static void table_keeps_every_key_as_it_grows(void **state) {
    (void)state;
    table map = {0};
    assert_true(table_add(&map, 0));
    for (uint32_t i = 0; i < 10000; i++) *table_put(&map, hash_add(1, i), NULL) = i;
    for (uint32_t i = 0; i < 10000; i++) assert_int_equal(*table_find(&map, hash_add(1, i)), i);
    assert_false(table_add(&map, 0));
    assert_null(table_find(&map, hash_add(2, 0)));
    table_free(&map);
}

static void numbers_read_back_exactly(void **state) {
    (void)state;
    rng random = {1};
    struct error error;
    for (int i = 0; i < 1000; i++) {
        double value = (rng_unit(&random) - 0.5) * pow(10, rng_below(&random, 40) - 20.0), read;
        assert_true(number_parse(number_exact(value).digits, &read, &error));
        assert_true(read == value);
    }
    assert_string_equal(number_exact(2300).digits, "2300");
    assert_string_equal(number_exact(0.1).digits, "0.1");
    assert_string_equal(number_brief(1840211).digits, "1.84M");
}

static void bad_numbers_say_what_was_meant(void **state) {
    (void)state;
    struct error error;
    double value;
    uint64_t count;
    assert_false(number_parse("1,5", &value, &error));
    assert_contains(error.message, "did you mean 1.5?");
    assert_false(number_parse("1,500", &value, &error));
    assert_contains(error.message, "1500 or 1.500");
    assert_false(number_parse("nan", &value, &error));
    assert_false(number_parse("1e999", &value, &error));
    assert_false(number_parse_count("-1", 0, UINT64_MAX, &count, &error));
    assert_false(number_parse_count("1.5", 0, UINT64_MAX, &count, &error));
    assert_false(number_parse_count("18446744073709551616", 0, UINT64_MAX, &count, &error));
    assert_true(number_parse_count("2.5M", 0, UINT64_MAX, &count, &error));
    assert_int_equal(count, 2500000);
}

static void safe_names_stay_apart_and_inside_their_folder(void **state) {
    (void)state;
    const char *labels[] = {"a/b", "a-b", "a b", "A/b", "../a", "", "-rf", "/a", "_a"};
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        const char *name = scratch_keep(path_safe_name(labels[i]));
        assert_int_equal(string_list_find(&names, name), -1);
        assert_true(!strchr(name, '/') && name[0] != '.' && name[0] != '-');
        string_list_add(&names, name);
    }
    string_list_free(&names);
    assert_string_equal(scratch_keep(path_safe_name("levels/3.tmx")), "levels--3.tmx");
}

static void relative_paths_climb_and_descend(void **state) {
    (void)state;
    assert_string_equal(scratch_keep(path_relative("/no/a/b", "/no/ab/c")), "../../ab/c");
    assert_string_equal(scratch_keep(path_relative("/no/a", "/no/a")), ".");
}

static void a_path_is_within_whole_folders_only(void **state) {
    (void)state;
    assert_true(path_is_within("/a/b", "/a") && path_is_within("/a", "/a"));
    assert_true(path_is_within("/a", "/"));
    assert_false(path_is_within("/ab", "/a") || path_is_within("/a", "/a/b"));
}

static void files_are_replaced_whole_and_read_within_a_limit(void **state) {
    (void)state;
    scratch_write("new/folder/file", "old and longer");
    const char *path = scratch_write("new/folder/file", "new");
    assert_string_equal(scratch_read(path), "new");
    text content = {0};
    struct error error;
    assert_false(file_read(path, 2, &content, &error));
    assert_contains(error.message, "larger than the limit");
    assert_false(file_write(scratch_path("new/folder/file/below"), "", 0, &error));
    assert_contains(error.message, "a file is in the way");
    LIST_FREE(&content);
}

static void a_file_hashes_as_its_bytes_do(void **state) {
    (void)state;
    text content = {0};
    for (int i = 0; i < 40000; i++) text_printf(&content, "%d\n", i); /* several blocks */
    struct error error;
    const char *path = scratch_path("hashed/long");
    assert_true(file_write(path, content.items, content.count, &error));
    uint64_t hash;
    assert_true(file_hash(path, &hash, &error));
    assert_int_equal(hash, hash_bytes(content.items, content.count));
    assert_false(file_hash(scratch_path("hashed"), &hash, &error));
    assert_contains(error.message, "hashed: is a folder");
    LIST_FREE(&content);
}

static void a_path_in_a_pattern_matches_only_itself(void **state) {
    (void)state;
    const char *odd = "odd/a*?[b]{c,d}\\e";
    scratch_write(odd, "");
    scratch_write("odd/axybce", "");
    text pattern = {0};
    text_add_glob_literal(&pattern, scratch_path(odd));
    glob_t found = {0};
    assert_int_equal(glob(pattern.items, GLOB_BRACE, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    assert_string_equal(found.gl_pathv[0], scratch_path(odd));
    globfree(&found);
    LIST_FREE(&pattern);
}

static void text_that_is_cut_short_on_the_wire_is_not_read(void **state) {
    (void)state;
    text sent = {0}, got = {0};
    wire_put_optional(&sent, NULL);
    wire_put_text(&sent, &(text){.items = (char[]){'a', 0, 'b'}, .count = 3});
    for (size_t missing = 0; missing < 2; missing++) {
        wire in = wire_open(&sent);
        in.left -= missing;
        assert_null(wire_get_optional(&in));
        wire_get_text(&in, &got);
        assert_int_equal(in.cut_short, missing);
        assert_int_equal(got.count, missing ? 0 : 3);
        if (!missing) assert_memory_equal(got.items, "a\0b", 3);
    }
    LIST_FREE(&sent);
}

static void users_text_cannot_command_a_terminal_or_a_shell(void **state) {
    (void)state;
    assert_string_equal(scratch_keep(string_printable("\x1B[2Jé\xFF")), "\\x1B[2Jé\xEF\xBF\xBD");
    text command = {0};
    text_add_shell_word(&command, "it's $(x)");
    assert_string_equal(scratch_keep(text_take(&command)), "'it'\\''s $(x)'");
}

static void suggestions_find_near_names_only(void **state) {
    (void)state;
    const char *names[] = {"GRAV", "ROOF", "PUFF_RAMP"};
    assert_string_equal(suggest_nearest("rofo", names, 3), "ROOF");
    assert_string_equal(suggest_nearest("GRAVITY", names, 3), "GRAV");
    assert_null(suggest_nearest("SPEED", names, 3));
}

static void input_slices_join_equal_runs(void **state) {
    (void)state;
    inputs whole = {0}, cut = {0};
    inputs_add(&whole, 1, 5);
    inputs_add(&whole, 3, 2);
    inputs_add(&whole, 1, 5);
    inputs_add_slice(&cut, &whole, 1, 5);
    inputs_add_slice(&cut, &whole, 7, 10);
    assert_int_equal(inputs_presses(&whole), 2);
    assert_int_equal(cut.count, 1);
    assert_int_equal(inputs_ticks(&cut), 7);
    LIST_FREE(&whole);
    LIST_FREE(&cut);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(table_keeps_every_key_as_it_grows),
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(bad_numbers_say_what_was_meant),
        cmocka_unit_test(safe_names_stay_apart_and_inside_their_folder),
        cmocka_unit_test(relative_paths_climb_and_descend),
        cmocka_unit_test(a_path_is_within_whole_folders_only),
        cmocka_unit_test(files_are_replaced_whole_and_read_within_a_limit),
        cmocka_unit_test(a_file_hashes_as_its_bytes_do),
        cmocka_unit_test(a_path_in_a_pattern_matches_only_itself),
        cmocka_unit_test(text_that_is_cut_short_on_the_wire_is_not_read),
        cmocka_unit_test(users_text_cannot_command_a_terminal_or_a_shell),
        cmocka_unit_test(suggestions_find_near_names_only),
        cmocka_unit_test(input_slices_join_equal_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
