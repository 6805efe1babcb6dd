/* A limit that the machine sets changes no verdict: at worst, it leaves one unknown. */
#include <sys/resource.h>

#include "base/shared.h"
#include "base/text.h"
#include "support/cli.h"

enum { MB = 1 << 20, SMALL_SPACE = 128 * MB };

static const char *const games[] = {TEST_GAME("stroll"), TEST_GAME("automatic")};

static const char *project(const char *game, const char *levels, const char *keys) {
    char *ini =
        string_format("[game]\nmodule = %s\nlevels = %s\n[check]\n%s\n", game, levels, keys);
    return scratch_write("foothold.ini", scratch_keep(ini));
}

static const cli_run *run_under(int resource, rlim_t most, const char *const *arguments) {
    struct rlimit usual;
    assert_int_equal(getrlimit(resource, &usual), 0);
    assert_int_equal(setrlimit(resource, &(struct rlimit){most, usual.rlim_max}), 0);
    cli_run *run = cli_start(arguments, (cli_options){0});
    assert_int_equal(setrlimit(resource, &usual), 0);
    return cli_wait(run);
}

static const char *results_of(const cli_run *run) {
    json_t *results = json_object_get(run->json, "results");
    assert_true(json_array_size(results) > 0);
    for (size_t i = 0; i < json_array_size(results); i++)
        json_object_del(json_array_get(results, i), "seconds");
    return scratch_keep(json_dumps(results, 0));
}

static void a_shared_array_keeps_its_bytes_as_it_grows(void **state) {
    (void)state;
    shared_array array = shared_array_open(64 * (size_t)MB);
    assert_true(array.mapped < MB);
    *(char *)array.bytes = 7;
    char *bytes = shared_array_reach(&array, array.most);
    bytes[64 * MB - 1] = 8;
    assert_int_equal(bytes[0], 7);
    shared_array_close(&array);
}

static void little_address_space_gives_the_same_results(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        const char *const *check = WORDS("check", project(games[i], "plain, wall", "budget = 300k"),
                                         "--only=reach,doctor");
        const cli_run *limited = run_under(RLIMIT_AS, SMALL_SPACE, check);
        assert_result(limited, "reach", "plain", "pass", "finished");
        assert_result(limited, "reach", "wall", "fail", "impossible");
        assert_string_equal(results_of(limited),
                            results_of(cli_wait(cli_start(check, (cli_options){0}))));
    }
}

static void memory_that_the_machine_refuses_is_no_crash(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        const char *ini = project(games[i], "malloc, mmap, null", "");
        const cli_run *run = run_under(RLIMIT_AS, SMALL_SPACE, WORDS("check", ini, "--only=reach"));
        const json_t *result = assert_result(run, "reach", "malloc", "unknown", "memory");
        assert_contains(json_text(result, "message"), "this machine allows 128 MB");
        assert_null(strstr(json_text(result, "message"), "leak"));
        assert_result(run, "reach", "mmap", "unknown", "memory");
        assert_contains(results_of(run), "\"crash\""); /* which only "null" can be */
    }
}

static void assert_leak(const cli_run *run, const char *check) {
    const char *message =
        json_text(assert_result(run, check, "leak", "unknown", "memory"), "message");
    const char *figure = strstr(message, "the game leaks about ");
    assert_non_null(figure);
    assert_near(strtod(figure + strlen("the game leaks about "), NULL), 100, 3); /* thousands */
}

static void a_leak_is_named_with_its_rate(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        const char *ini = project(games[i], "leak", "memory_mb = 8");
        const cli_run *run =
            run_under(RLIMIT_AS, SMALL_SPACE, WORDS("check", ini, "--only=reach,doctor"));
        assert_leak(run, "reach");
        assert_leak(run, "doctor");
    }
}

/* Doctor's first run replies with 4 bytes for each of 200,000 ticks. */
static void a_reply_is_not_a_file(void **state) {
    (void)state;
    const char *ini = project(games[0], "wall", "");
    assert_status(run_under(RLIMIT_FSIZE, 200000, WORDS("check", ini, "--only=doctor")), 0);
}

static void few_descriptors_suffice_or_are_refused(void **state) {
    (void)state;
    text levels = {0};
    for (int i = 0; i < 40; i++) text_printf(&levels, "%splain-%d", i ? ", " : "", i);
    const char *const *check =
        WORDS("check", project(games[0], levels.items, ""), "--only=reach", "--jobs=40");
    assert_status(run_under(RLIMIT_NOFILE, 26, check), 0);
    assert_refused(run_under(RLIMIT_NOFILE, 12, check), "ulimit -n");
    LIST_FREE(&levels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shared_array_keeps_its_bytes_as_it_grows),
        cmocka_unit_test(little_address_space_gives_the_same_results),
        cmocka_unit_test(memory_that_the_machine_refuses_is_no_crash),
        cmocka_unit_test(a_leak_is_named_with_its_rate),
        cmocka_unit_test(a_reply_is_not_a_file),
        cmocka_unit_test(few_descriptors_suffice_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
