/* Godot's process under the agent: how it is started, and what it may ask of the system. */
#include <arpa/inet.h>
#include <poll.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "godot/support.h"

static const cli_run *reach(const char *level, const char *more) {
    const char *folder = godot_project(GODOT_FIXTURE("host"), "adapter.gd", more);
    return FOOTHOLD("check", folder, "--only", "reach", "--level", level, "--budget", "2k");
}

static const char *engine_key(const char *name, const char *script) {
    const char *path = scratch_write(name, script);
    assert_int_equal(chmod(path, 0755), 0);
    return FORMAT("engine = %s\n", path);
}

static void a_wrapper_may_run_tools_and_godot_as_its_child(void **state) {
    (void)state;
    const char *key = engine_key("my tools/run godot", "#!/usr/bin/env bash\n"
                                                       "here=$(dirname \"$0\" | cat)\n"
                                                       "godot --version >\"$here/version\"\n"
                                                       "godot \"$@\"\n"
                                                       "exit $?\n");
    assert_result(reach("plain", key), "reach", "plain", "pass", "finished");
    assert_contains(scratch_read(scratch_path("my tools/version")), "4.");
}

static void a_wrapper_that_drops_the_library_is_named(void **state) {
    (void)state;
    const char *key = engine_key("bare", "#!/bin/sh\nunset LD_PRELOAD\nexec godot \"$@\"\n");
    assert_refused(reach("plain", key), "LD_PRELOAD");
}

static void a_missing_engine_is_named_with_its_line(void **state) {
    (void)state;
    assert_refused(reach("plain", "engine = godot-of-nobody\n"),
                   "foothold.ini:4: there is no godot-of-nobody on the PATH");
    assert_refused(reach("plain", FORMAT("engine = %s\n", scratch_write("text", ""))),
                   "is not executable");
}

static void arguments_are_passed_on_with_the_level(void **state) {
    (void)state;
    assert_result(reach("argument", "arguments = -- at={level} \"a b\"\n"), "reach", "argument",
                  "pass", "finished");
}

static void nodes_are_told_when_they_are_on_screen(void **state) {
    (void)state;
    assert_result(reach("screen", ""), "reach", "screen", "pass", "finished");
}

static void the_game_is_offline(void **state) {
    (void)state;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(server, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(server, 1), 0);
    assert_int_equal(getsockname(server, (struct sockaddr *)&address, &size), 0);
    setenv("PORT", FORMAT("%d", ntohs(address.sin_port)), true);
    assert_result(reach("network", ""), "reach", "network", "pass", "finished");
    assert_int_equal(poll(&(struct pollfd){server, POLLIN, 0}, 1, 0), 0);
    close(server);
}

static void another_program_is_refused_by_name(void **state) {
    (void)state;
    setenv("MARK", scratch_path("mark"), true);
    const cli_run *run = reach("program", "");
    assert_int_not_equal(run->status, 0);
    assert_int_not_equal(run->status, 1);
    assert_contains(FORMAT("%s%s", run->out, run->err), "runs another program (\"touch\"");
    assert_false(file_exists(scratch_path("mark")));
}

static void the_machines_cores_do_not_show(void **state) {
    (void)state;
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    const cli_run *run = reach("cores", "");
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_result(run, "reach", "cores", "pass", "finished");
}

int main(void) {
    if (!godot_set_up()) return GODOT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrapper_may_run_tools_and_godot_as_its_child),
        cmocka_unit_test(a_wrapper_that_drops_the_library_is_named),
        cmocka_unit_test(a_missing_engine_is_named_with_its_line),
        cmocka_unit_test(arguments_are_passed_on_with_the_level),
        cmocka_unit_test(nodes_are_told_when_they_are_on_screen),
        cmocka_unit_test(the_game_is_offline),
        cmocka_unit_test(another_program_is_refused_by_name),
        cmocka_unit_test(the_machines_cores_do_not_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
