/* What a CI system reads: the log, the annotations and junit.xml. */
#include "cli/fixture.h"

static const cli_run *rogue(const char *levels, const char *checks, bool under_github) {
    cli_options options = {.environment = WORDS(FORMAT("ROGUE_LEVELS=%s", levels),
                                                under_github ? "GITHUB_ACTIONS=true" : NULL)};
    return cli_wait(cli_start(WORDS("check", TEST_GAME("rogue"), "--only", checks), options));
}

static void assert_no_command(const char *printed) {
    static const char *const markers[] = {
        "##[", "##vso[", "##teamcity[", "section_start:", "\033", "\r", "\u2028"};
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (strstr(printed, markers[i])) fail_msg("marker %zu is in:\n%s", i, printed);
    for (const char *line = printed; *line; line = strchr(line, '\n') + 1)
        if (strncmp(line + strspn(line, " \u00A0"), "::", 2) == 0) fail_msg("%s", line);
}

static void no_text_becomes_a_command(void **state) {
    (void)state;
    const cli_run *run = rogue("##[group]|refused", "reach,rules", false);
    assert_contains(run->out, "\\x3A:error::rogue: 2 levels");
    assert_contains(run->out, "\\x23#vso[task.complete]");
    assert_no_command(run->out);
    assert_contains(run->err, "teamcity");
    assert_no_command(run->err);
    run = FOOTHOLD("check", "a\n  ::error::b ##[error]c");
    assert_refused(run, ":error::b");
    assert_no_command(run->err);
}

static void ten_annotations_cover_every_kind(void **state) {
    (void)state;
    const cli_run *run = rogue("1|2|3|4|5|6|wall", "reach,rules", true);
    assert_int_equal(count_of(run->out, "\n::error "), 10);
    assert_contains(run->out, "title=reach%3A wall::");
    for (int level = 1; level <= 6; level++)
        assert_contains(run->out, FORMAT("title=rules%%3A %d::", level));
    assert_int_equal(count_of(run->out, "\n::notice "), 1);
    assert_contains(run->out, " 5 more failed and 0 more unknown");
    assert_int_equal(count_of(run->out, "\n::"), 11);
    assert_null(strstr(rogue("1", "rules", true)->out, "::notice"));
}

static void a_warning_about_the_run_is_shown_everywhere(void **state) {
    (void)state;
    const char *project = hop_project("flat", "");
    edit_file(cli_file(REACH(project, "--shard", "1/1", "--out", "one"), "results.json"),
              "\"schema\"", "\"warnings\": [\"100% stale\"], \"schema\"");
    const char *summary = FORMAT("%s/summary.md", project);
    cli_options github = {
        .folder = project,
        .environment = WORDS("GITHUB_ACTIONS=true", FORMAT("GITHUB_STEP_SUMMARY=%s", summary))};
    const cli_run *run = cli_wait(cli_start(WORDS("merge", "one"), github));
    assert_status(run, 0);
    assert_contains(run->out, "warning: 100% stale\n");
    assert_contains(run->out, "\n::warning title=Foothold::100%25 stale\n");
    assert_int_equal(json_array_size(json_object_get(run->json, "warnings")), 1);
    assert_contains(scratch_read(summary), "Warning: 100% stale");
    assert_contains(scratch_read(cli_file(run, "report.html")), "100% stale");
}

/* The names of the cases, each on a line. Fails the test if two are the same. */
static const char *case_names(const cli_run *run) {
    const char *names = "\n", *at = scratch_read(cli_file(run, "junit.xml"));
    while ((at = strstr(at, "<testcase "))) {
        at = strstr(at, " name=\"") + strlen(" name=\"");
        const char *line = FORMAT("\n%.*s\n", (int)strcspn(at, "\""), at);
        assert_null(strstr(names, line));
        names = FORMAT("%s%s", names, line + 1);
    }
    return names;
}

static void each_junit_case_has_a_name_of_its_own(void **state) {
    (void)state;
    const cli_run *run = rogue("1", "rules", false);
    const char *kind = json_text(json_array_get(json_object_get(run->json, "results"), 1), "kind");
    assert_string_equal(case_names(run), FORMAT("\n1\n1 (%s)\n", kind));
    assert_int_equal(count_of(case_names(rogue(FORMAT("1|1 (%s)", kind), "rules", false)), "\n"),
                     5);

    /* Each keeps its name when the order changes. */
    const char *names = case_names(rogue("a\xFF|a\xFE|a\uFFFF|b\t|b\\x09", "reach", false));
    assert_int_equal(count_of(names, "\n"), 6);
    assert_contains(names, case_names(rogue("a\xFE|a\uFFFF", "reach", false)));
}

int run_ci_tests(void) {
    const struct CMUnitTest ci[] = {
        cmocka_unit_test(no_text_becomes_a_command),
        cmocka_unit_test(ten_annotations_cover_every_kind),
        cmocka_unit_test(a_warning_about_the_run_is_shown_everywhere),
        cmocka_unit_test(each_junit_case_has_a_name_of_its_own),
    };
    return cmocka_run_group_tests(ci, NULL, NULL);
}
