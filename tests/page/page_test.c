/* The reports as files: what report.html holds, junit.xml, and what is said to GitHub. */
#include <expat.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "support/cli.h"

#define HIKE(...) FOOTHOLD("check", TEST_GAME("hike"), "--only", "reach", __VA_ARGS__)
#define ODD_CHECK "check", TEST_GAME("odd"), "--only", "reach"

enum { ODD_LEVELS = 5, MOST_PAGE_BYTES = 5 * 1000 * 1000 };

static size_t count_of(const char *whole, const char *part) {
    size_t count = 0;
    for (; (whole = strstr(whole, part)); whole++) count++;
    return count;
}

static const char *page_of(const cli_run *run) {
    return scratch_read(cli_file(run, "report.html"));
}

/* A member of the page's data, as text in which times and the output folder are left out. */
static const char *data_of(const cli_run *run, const char *key) {
    const char *begins = strstr(page_of(run), "id=\"data\">");
    assert_non_null(begins);
    json_t *data = json_loads(strchr(begins, '{'), JSON_DISABLE_EOF_CHECK, NULL);
    json_t *list = json_object_get(data, key);
    assert_non_null(list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *each = json_array_get(list, i);
        const json_t *number = json_object_get(each, "picture");
        if (number)
            json_object_set(each, "picture",
                            json_array_get(json_object_get(data, "pictures"),
                                           (size_t)json_integer_value(number)));
        json_object_del(each, "seconds");
        json_object_del(each, "command");
    }
    const char *written = scratch_keep(json_dumps(list, JSON_COMPACT));
    json_decref(data);
    return written;
}

static void write_flat_project(const char *more) {
    scratch_write("quick/foothold.ini", FORMAT("[game]\nmodule = %s\nlevels = flat\n[check]\n%s",
                                               TEST_GAME("hike"), more));
}

static void a_bad_draw_costs_only_the_drawing(void **state) {
    (void)state;
    write_flat_project("");
    const cli_run *sound = FOOTHOLD("check", "quick", "--only", "reach");
    const json_t *expected = assert_result(sound, "reach", "flat", "pass", "finished");
    assert_contains(data_of(sound, "pictures"), "\"trouble\":null");
    static const char *const faults[][2] = {{"DRAW=2", "SIGABRT"},
                                            {"DRAW=3", "did not return from draw"},
                                            {"DRAW=4", "\"partial\":true"},
                                            {"DRAW=5", "\"trouble\":null"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_flat_project(strcmp(faults[i][0], "DRAW=3") == 0 ? "hang_seconds = 0.5\n" : "");
        const cli_run *run = FOOTHOLD("check", "quick", "--only", "reach", "--set", faults[i][0]);
        assert_status(run, 0);
        const json_t *made = assert_result(run, "reach", "flat", "pass", "finished");
        assert_int_equal(json_object_size(made), json_object_size(expected));
        assert_true(json_number(made, "ticks") == json_number(expected, "ticks"));
        assert_contains(data_of(run, "pictures"), faults[i][1]);
        assert_contains(data_of(run, "pictures"), "\"end\":\"won\"");
    }
}

static void a_run_that_crashes_is_drawn_up_to_the_crash(void **state) {
    (void)state;
    const cli_run *run = HIKE("--level", "flat", "--set", "FATAL_X=100");
    assert_result(run, "reach", "flat", "fail", "crash");
    assert_contains(data_of(run, "pictures"), "\"end\":\"crash\"");
    assert_contains(data_of(run, "pictures"), "\"trouble\":null");
    assert_null(strstr(data_of(run, "pictures"), "\"frames\":\"\""));
}

static const char *project_of_flats(int count) {
    text config = {0};
    text_printf(&config, "[game]\nmodule = %s\nlevels = ", TEST_GAME("hike"));
    for (int i = 0; i < count; i++) text_printf(&config, "flat%d, ", i);
    text_printf(&config, "gap\n");
    scratch_write("flats/foothold.ini", config.items);
    LIST_FREE(&config);
    return "flats";
}

static void a_late_failure_has_a_picture_and_a_late_pass_has_none(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", project_of_flats(30), "--only", "reach");
    assert_status(run, 1);
    assert_int_equal(count_of(data_of(run, "pictures"), "\"end\":\"won\""), 24);
    assert_int_equal(count_of(data_of(run, "pictures"), "\"end\":\"dead\""), 1);
    assert_null(strstr(scratch_read(cli_file(run, "results.json")), "picture"));
}

static void the_page_is_bounded_and_keeps_the_finding(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", project_of_flats(6), "--only", "reach", "--set", "DRAW=4");
    assert_in_range(strlen(page_of(run)), MOST_PAGE_BYTES / 2, MOST_PAGE_BYTES);
    assert_contains(data_of(run, "pictures"), "\"end\":\"dead\"");
}

static void merged_shards_have_the_same_page(void **state) {
    (void)state;
    const char *whole = data_of(HIKE("--jobs", "1"), "results");
    assert_int_equal(count_of(whole, "\"shapes\""), 4);
    HIKE("--shard", "1/2", "--out", "a");
    HIKE("--shard", "2/2", "--out", "b");
    assert_string_equal(data_of(FOOTHOLD("merge", "b", "a"), "results"), whole);

    scratch_write("b/pictures.json", "{\"results\": [7, -1], \"pictures\": [");
    const cli_run *damaged = FOOTHOLD("merge", "a", "b");
    assert_status(damaged, 1);
    assert_int_equal(count_of(data_of(damaged, "results"), "\"shapes\""), 2);
}

static void a_refused_run_leaves_no_old_page(void **state) {
    (void)state;
    const char *page = cli_file(HIKE("--level", "flat"), "report.html");
    assert_true(file_exists(page));
    assert_refused(HIKE("--set", "WIND=1"), "WIND");
    assert_false(file_exists(page));
}

/* Writes each element on a line, with its attributes but for the time. */
static void on_element(void *context, const char *name, const char **attributes) {
    text_printf(context, "\n%s", name);
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, "time") != 0)
            text_printf(context, " %s={%s}", attributes[0], attributes[1]);
}

static const char *outline_of_junit(const cli_run *run) {
    const char *xml = scratch_read(cli_file(run, "junit.xml"));
    text outline = {0};
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &outline);
    XML_SetStartElementHandler(parser, on_element);
    assert_int_equal(XML_Parse(parser, xml, (int)strlen(xml), 1), XML_STATUS_OK);
    XML_ParserFree(parser);
    return scratch_keep(text_take(&outline));
}

static void junit_keeps_odd_names_as_text(void **state) {
    (void)state;
    const char *outline = outline_of_junit(FOOTHOLD(ODD_CHECK));
    assert_contains(outline, "\ntestsuites name={</title><b>\"hike\" & co} tests={5} failures={5}");
    assert_contains(outline, " name={</script><script>hacked=1</script>}\nfailure ");
    assert_contains(outline, " name={it's \"odd\" & $(so) `on`}\nfailure ");
    assert_contains(outline, " name={=1}\nfailure ");
    assert_contains(outline, "\xEF\xBF\xBD\xEF\xBF\xBD]]>}\nfailure ");
    assert_int_equal(count_of(outline, "\n"), 2 + 2 * ODD_LEVELS);
}

static void junit_never_shows_an_unknown_as_a_pass(void **state) {
    (void)state;
    const char *outline = outline_of_junit(FOOTHOLD("check", TEST_GAME("hike"), "--level", "gap",
                                                    "--only", "reach,displays", "--budget", "2k"));
    assert_contains(outline, "tests={2} failures={0} errors={1} skipped={1}");
    assert_contains(outline, "name={gap}\nerror message={not settled");
    assert_contains(outline, "\nskipped message={");
    assert_contains(outline_of_junit(HIKE("--level", "flat")), "name={flat}\nsystem-out");
}

static const cli_run *under_github(const char *const *arguments) {
    scratch_write("summary.md", "an earlier step\n");
    const char *summary = FORMAT("GITHUB_STEP_SUMMARY=%s", scratch_path("summary.md"));
    return cli_wait(
        cli_start(arguments, (cli_options){.environment = WORDS("GITHUB_ACTIONS=true", summary)}));
}

static void github_gets_one_annotation_and_one_row_for_each_finding(void **state) {
    (void)state;
    const cli_run *run = under_github(WORDS(ODD_CHECK));
    assert_status(run, 1);
    assert_int_equal(count_of(run->out, "\n::"), ODD_LEVELS);
    assert_contains(run->out, "\n::error title=reach%3A =1::impossible");
    assert_contains(run->out, "title=reach%3A -a%2Cb%3A 100%250A|*x*");
    const char *summary = scratch_read(scratch_path("summary.md"));
    assert_contains(summary, "an earlier step\n\n### Foothold: &#60;/title&#62;");
    assert_int_equal(count_of(summary, "\n| fail | reach | "), ODD_LEVELS);
    assert_int_equal(count_of(summary, "|"), 5 * (2 + ODD_LEVELS));
    assert_int_equal(count_of(summary, "<"), count_of(summary, "<br>"));
    assert_null(strpbrk(summary, "`*\x1b"));
}

static void github_gets_no_annotation_for_a_pass(void **state) {
    (void)state;
    const cli_run *run =
        under_github(WORDS("check", TEST_GAME("hike"), "--only", "reach", "--level", "flat"));
    assert_null(strstr(run->out, "::"));
    assert_string_equal(scratch_read(scratch_path("summary.md")),
                        "an earlier step\n\n### Foothold: hike\n\n1 passed\n\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_draw_costs_only_the_drawing),
        cmocka_unit_test(a_run_that_crashes_is_drawn_up_to_the_crash),
        cmocka_unit_test(a_late_failure_has_a_picture_and_a_late_pass_has_none),
        cmocka_unit_test(the_page_is_bounded_and_keeps_the_finding),
        cmocka_unit_test(merged_shards_have_the_same_page),
        cmocka_unit_test(a_refused_run_leaves_no_old_page),
        cmocka_unit_test(junit_keeps_odd_names_as_text),
        cmocka_unit_test(junit_never_shows_an_unknown_as_a_pass),
        cmocka_unit_test(github_gets_one_annotation_and_one_row_for_each_finding),
        cmocka_unit_test(github_gets_no_annotation_for_a_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
