/* foothold.scope and parameters, in small programs that each compiler builds in its own way. The
 * Lua files beside this one hold most of the assertions. */
#include "base/file.h"
#include "base/text.h"
#include "support/cli.h"

#define HERE SOURCE_DIR "/tests/program/variables/"
#define LINK LINKER " " SANITIZE " -o game *.o " HOST

static void build(const char *commands) {
    const char *script = FORMAT("set -e; rm -f *.o; %s", commands);
    assert_status(cli_wait(cli_start(WORDS("-c", script), (cli_options){.program = "/bin/sh"})), 0);
}

static const cli_run *run(const char *script, const char *changes, int optimised) {
    const char *const *environment =
        WORDS(FORMAT("SCRIPT=%s", script), FORMAT("CHANGES=%s", changes),
              FORMAT("OPTIMISED=%d", optimised));
    return cli_wait(
        cli_start((const char *const[]){NULL},
                  (cli_options){.program = scratch_path("game"), .environment = environment}));
}

static const cli_run *run_text(const char *script, const char *changes) {
    return run(scratch_write("script.lua", script), changes, 0);
}

static void check_c(const char *compiler, int optimised, const char *linking) {
    build(FORMAT("%s -c " HERE "plain.c " HERE "other.c; " LINK " %s", compiler, linking));
    assert_status(run(HERE "plain.lua", "", optimised), 0);
}

static void check_classes(const char *compiler) {
    build(FORMAT("%s -c " HERE "ghost.cpp " HERE "classes.cpp; " LINK " -lstdc++", compiler));
    assert_status(run(HERE "classes.lua", "", 0), 0);
}

static void reads_c_from_gcc(void **state) {
    (void)state;
    check_c("gcc -g -O0", 0, "");
    check_c("gcc -g -Og", 1, "");
    check_c("gcc -g -O2", 2, "");
    check_c("gcc -gdwarf-4 -O2 -fno-pie", 2, "-no-pie");
}

static void reads_classes_from_gcc(void **state) {
    (void)state;
    check_classes("g++ -g -O0");
    check_classes("g++ -gdwarf-4 -O2 -fno-rtti");
}

static void reads_what_clang_builds(void **state) {
    (void)state;
    if (!file_exists("/usr/bin/clang++")) skip();
    check_c("clang -gdwarf-4 -O0", 0, "");
    check_c("clang -gdwarf-5 -O2", 2, "");
    check_classes("clang++ -gdwarf-5 -O0");
}

static void reads_a_library_and_a_separate_debug_file(void **state) {
    (void)state;
    build("gcc -g -shared -fPIC -o other.so " HERE "other.c; gcc -g -c " HERE "plain.c; " LINK
          " \"$PWD/other.so\"; objcopy --only-keep-debug game game.debug;"
          "objcopy --strip-all --add-gnu-debuglink=game.debug game");
    assert_status(run(HERE "plain.lua", "", 0), 0);
}

static void asks_for_debug_information(void **state) {
    (void)state;
    build("gcc -g1 -c " HERE "tuned.c; " LINK);
    assert_refused(run_text("scope()", ""), "build it with -g");
}

static void assert_listed(const char *compiler, const char *wanted) {
    build(FORMAT("%s -c " HERE "tuned.c; " LINK, compiler));
    const cli_run *listed = run_text(
        "for _, each in ipairs(params()) do io.write(('%s=%g '):format(each[1], each[2])) end", "");
    assert_status(listed, 0);
    assert_string_equal(listed->out, wanted);
}

static void lists_tuning_and_no_state(void **state) {
    (void)state;
    static const char unoptimised[] =
        "can_dash=1 from_set_up=6 from_start=9 gravity=0.5 hero.kick=10 "
        "main::pace=11 never_assigned=4 tuning.coyote=8 tuning.jump=7 ";
    assert_listed("gcc -g -O0", unoptimised);
    if (file_exists("/usr/bin/clang")) assert_listed("clang -g -O0", unoptimised);
    assert_listed("gcc -g -O2", "can_dash=1 from_set_up=6 from_start=9 gravity=0.5 hero.kick=10 "
                                "tuning.coyote=8 tuning.jump=7 ");
}

static void holds_a_setting_through_set_up_and_restarts(void **state) {
    (void)state;
    build("gcc -g -c " HERE "tuned.c; " LINK);
    assert_status(
        run_text("local g = scope()\n"
                 "is(g.gravity, 0.25) is(g.can_dash, false)\n"
                 "is(g.hero.copy_of_set_up, 1) is(g.hero.copy_of_jump, 2)\n"
                 "is(g.hero.copy_of_local, 5)\n"
                 "play()\n"
                 "for _ = 1, 40 do step() is(g.hero.copy_of_start, 3) is(g.hero.kick, 4) end\n"
                 "g.gravity = 2 step() is(g.gravity, 2)\n"
                 "g.gravity = 0.5 step() is(g.gravity, 0.25)\n",
                 "gravity=0.25\ncan_dash=0\nfrom_set_up=1\ntuning.jump=2\nfrom_start=3\n"
                 "hero.kick=4\nmain::pace=5\n"),
        0);
}

static void refuses_a_setting_that_would_do_nothing(void **state) {
    (void)state;
    static const char script[] = "play() for _ = 1, 40 do scope().hero.kick = 10 step() end";
    build("gcc -g -c " HERE "tuned.c; " LINK);
    assert_refused(run_text(script, "hero.kick=4\n"), "assigns it in every frame");
    assert_refused(run_text(script, "constant=4\n"), "is const");
    assert_refused(run_text(script, "hero.gone=4\n"), "does not exist in this level");
    assert_refused(run_text(script, "tuning.coyote=1e12\n"), "holds a whole number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_c_from_gcc),
        cmocka_unit_test(reads_classes_from_gcc),
        cmocka_unit_test(reads_what_clang_builds),
        cmocka_unit_test(reads_a_library_and_a_separate_debug_file),
        cmocka_unit_test(asks_for_debug_information),
        cmocka_unit_test(lists_tuning_and_no_state),
        cmocka_unit_test(holds_a_setting_through_set_up_and_restarts),
        cmocka_unit_test(refuses_a_setting_that_would_do_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
