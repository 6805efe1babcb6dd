/* A crash is told once, with its backtrace, and the checks go on. */
#include <string.h>

#include "base/text.h"
#include "support/cli.h"

static const char *project(const char *module, const char *level) {
    if (SANITIZED) skip(); /* a sanitizer takes the faults for itself */
    return scratch_write("foothold.ini",
                         FORMAT("[game]\nmodule = %s\nlevels = %s\n", module, level));
}

static const cli_run *reach(const char *module, const char *level) {
    return FOOTHOLD("check", project(module, level), "--only", "reach");
}

/* "reach:crash reach:finished ", of the level's results. */
static const char *kinds_of(const cli_run *run) {
    const char *kinds = "";
    size_t i;
    const json_t *each;
    json_array_foreach(json_object_get(run->json, "results"), i, each) {
        if (json_is_string(json_object_get(each, "level")))
            kinds = FORMAT("%s%s:%s ", kinds, json_text(each, "check"), json_text(each, "kind"));
    }
    return kinds;
}

static const char *notes_of(const cli_run *run) {
    const char *notes = "";
    size_t i;
    const json_t *each;
    json_array_foreach(json_object_get(cli_result(run, "reach", NULL), "notes"), i, each) {
        notes = FORMAT("%s%s\n", notes, json_string_value(each));
    }
    return notes;
}

static void each_fault_has_a_backtrace_and_the_level_is_finished(void **state) {
    (void)state;
    static const char *const faults[][3] = {
        {"segv", "at poke (", "at splash ("},
        {"assert", "Assertion `hero->y == 0' failed", "at misbehave ("},
        {"null", "at misbehave (", "at tick ("},
        {"divide", "at misbehave (", "at tick ("},
        {"trap", "at misbehave (", "at tick ("},
        {"overflow", "the stack overflowed", "at recurse ("},
        {"fortify", "buffer overflow detected", "at overrun ("},
        {"smash", "stack smashing detected", "at smash ("},
        {"exit", "at misbehave (", "at tick ("},
        {"free", "at misbehave (", "at tick ("},
        {"stack", "at poke (", "at splash ("},
        {"thread", "at splash (", "at run_thread ("}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const cli_run *run = reach(TEST_GAME("pier"), faults[i][0]);
        assert_status(run, 1);
        assert_contains(run->out, faults[i][1]);
        assert_contains(notes_of(run), faults[i][2]);
        assert_null(strstr(notes_of(run), "foothold: "));
        assert_null(strstr(notes_of(run), "module.c"));
        assert_string_equal(kinds_of(run), "reach:crash reach:finished ");
    }
}

static void the_backtrace_is_in_every_output_and_on_every_run(void **state) {
    (void)state;
    const char *source = scratch_read(SOURCE_DIR "/tests/crash/pier.c");
    int line = 1;
    for (const char *at = strstr(source, "the line of the fault"); at > source; at--)
        line += *at == '\n';
    const char *place = FORMAT("pier.c:%d)", line);
    const cli_run *run = reach(TEST_GAME("pier"), "segv");
    assert_contains(run->out, place);
    assert_contains(notes_of(run), place);
    assert_contains(scratch_read(cli_file(run, "junit.xml")), place);
    const char *replay = cli_file(run, json_text(cli_result(run, "reach", "segv"), "replay"));
    assert_contains(FOOTHOLD("replay", replay)->out, place);
    assert_string_equal(notes_of(reach(TEST_GAME("pier"), "overflow")),
                        notes_of(reach(TEST_GAME("pier"), "overflow")));
}

static void a_stripped_module_gives_offsets(void **state) {
    (void)state;
    assert_contains(notes_of(reach(TEST_GAME("bare"), "segv")), "at bare.so+0x");
    assert_contains(notes_of(reach(TEST_GAME("bare"), "assert")), "at __assert_fail (libc.so.6+0x");
}

static void an_exception_gives_its_text_and_qualified_names(void **state) {
    (void)state;
    const cli_run *run = reach(TEST_GAME("thrower"), "sky");
    assert_contains(notes_of(run), "std::runtime_error");
    assert_contains(notes_of(run), "no sky here");
    assert_contains(notes_of(run), "at world::Hero::jump (");
    assert_string_equal(kinds_of(run), "reach:crash reach:finished ");
}

static void a_crash_in_the_only_way_is_named_in_the_verdict(void **state) {
    (void)state;
    const cli_run *run = reach(TEST_GAME("declared"), "forced");
    assert_string_equal(kinds_of(run), "reach:crash reach:impossible ");
    assert_contains(run->out, "impossible, with a crash taken as a death");
    assert_string_equal(kinds_of(reach(TEST_GAME("declared"), "walled")),
                        "reach:crash reach:impossible ");
}

static void each_crash_is_told_once_and_later_checks_run(void **state) {
    (void)state;
    const char *path = project(TEST_GAME("declared"), "two");
    const cli_run *run = FOOTHOLD("check", path, "--budget", "300k");
    const char *expected = "reach:crash reach:crash reach:finished doctor:deterministic ";
    assert_contains(kinds_of(run), expected);
    assert_null(strstr(kinds_of(run) + strlen(expected), "crash"));
    assert_null(strstr(kinds_of(run), "stopped"));
    assert_status(FOOTHOLD("check", project(TEST_GAME("declared"), "sound"), "--budget", "300k"),
                  0);
}

static void a_game_in_its_own_process_goes_on_too(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD_ENGINE("check", project(TEST_GAME("pier"), "assert"), "--only", "reach");
    assert_contains(notes_of(run), "Assertion `hero->y == 0' failed");
    assert_contains(notes_of(run), "at misbehave (");
    assert_string_equal(kinds_of(run), "reach:crash reach:finished ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_has_a_backtrace_and_the_level_is_finished),
        cmocka_unit_test(the_backtrace_is_in_every_output_and_on_every_run),
        cmocka_unit_test(a_stripped_module_gives_offsets),
        cmocka_unit_test(an_exception_gives_its_text_and_qualified_names),
        cmocka_unit_test(a_crash_in_the_only_way_is_named_in_the_verdict),
        cmocka_unit_test(each_crash_is_told_once_and_later_checks_run),
        cmocka_unit_test(a_game_in_its_own_process_goes_on_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
