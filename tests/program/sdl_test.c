/* Programs that use SDL in each of its ways (walker.c), and executables that cannot be checked. */
#include "base/file.h"
#include "base/text.h"
#include "support/real_engine.h"

#define HERE SOURCE_DIR "/tests/program"
#define UNSTABLE_CC SOURCE_DIR "/build/deps/bin/unstable-cc"
#define SDL2 "$(pkg-config --cflags --libs sdl2)"
#define EVERY_WAY "poll, state, peep, watch, wait, paused, surface, quit"

static void shell(const char *script) {
    assert_status(cli_wait(cli_start(WORDS("-c", script), (cli_options){.program = "sh"})), 0);
}

static const char *build(const char *name, const char *compiler, const char *flags) {
    const char *path = scratch_path(name);
    if (!file_exists(path))
        shell(FORMAT("%s -o '%s' '" HERE "/walker.c' %s", compiler, path, flags));
    return path;
}

static const char *walker(void) {
    return build("walker", "cc -g -rdynamic", SDL2);
}

static const char *project_of(const char *program, const char *levels) {
    return real_engine_project("program", program, HERE "/walker.lua",
                               FORMAT("arguments = {level}\nlevels = %s\n", levels));
}

static const cli_run *reach(const char *program, const char *levels) {
    return FOOTHOLD("check", project_of(program, levels), "--only", "reach", "--budget", "600");
}

static void keys_arrive_in_every_way_in_sdl2(void **state) {
    (void)state;
    const cli_run *run = reach(walker(), EVERY_WAY);
    assert_status(run, 0);
    assert_contains(run->out, "8 passed");
}

static void and_in_sdl3_and_its_callbacks(void **state) {
    (void)state;
    if (!real_engine_set_up(UNSTABLE_CC)) skip();
    const char *compiler = "'" UNSTABLE_CC "' -g -DWITH_SDL3";
    const cli_run *run = reach(build("three", compiler, "-lSDL3"), EVERY_WAY);
    assert_status(run, 0);
    assert_contains(run->out, "8 passed");
    assert_status(reach(build("callbacks", compiler, "-DWITH_CALLBACKS -lSDL3"), "events"), 0);
}

static void sdl_may_be_linked_statically(void **state) {
    (void)state;
    const char *flags = "-Wl,--gc-sections $(pkg-config --cflags --static --libs sdl2 | "
                        "sed 's/-lSDL2 /-l:libSDL2.a /g')";
    assert_status(reach(build("with-sdl", "cc -g", flags), "poll"), 0);
}

static void the_picture_is_of_textures_that_were_drawn_to_and_of_blits(void **state) {
    (void)state;
    assert_contains(real_engine_shapes(reach(walker(), "quit")), " 40 21 7 9 ");
    assert_contains(real_engine_shapes(reach(walker(), "surface")), " 40 21 8 8 ");
}

static double rate_of(const char *level) {
    const cli_run *run = reach(walker(), level);
    assert_status(run, 0);
    return json_number(json_object_get(run->json, "game"), "tick_hz");
}

static void a_game_that_paces_itself_has_its_own_rate(void **state) {
    (void)state;
    assert_near(rate_of("poll"), 60, 0);
    assert_near(rate_of("delay"), 25, 0);
    assert_near(rate_of("spin"), 100, 0);
}

static void a_game_that_follows_the_display_differs_on_another(void **state) {
    (void)state;
    assert_result(FOOTHOLD("check", project_of(walker(), "poll"), "--only", "displays"), "displays",
                  "poll", "fail", NULL);
}

static void a_crash_has_its_backtrace(void **state) {
    (void)state;
    const cli_run *run = reach(walker(), "crash");
    assert_result(run, "reach", "crash", "fail", "crash");
    assert_contains(run->out, "stumble");
    assert_contains(run->out, "walker.c:");
}

static void reading_pixels_is_refused_by_name(void **state) {
    (void)state;
    assert_refused(reach(walker(), "read"), "calls SDL_RenderReadPixels");
}

static void an_executable_that_cannot_be_checked_is_named(void **state) {
    (void)state;
    const char *source = scratch_write("empty.c", "int main(void) { return 0; }\n");
    static const char *const cases[][2] = {
        {"cc -g -s $0 -o $1", "is stripped"},
        {"cc $0 -o $1", "has no debug information"},
        {"cc -g -static $0 -o $1", "is linked statically"},
        {"cc -g -shared $0 -o $1", "is a library"},
        {"cc -g -fsanitize=address $0 -o $1", "AddressSanitizer"},
        {"cc -g -m32 -nostdlib -e main $0 -o $1", "is a 32-bit program"},
        {"cc -g $0 -o $1; chmod -x $1", "run chmod +x"},
        {"cc -g $0 -o $1; truncate -s 3000 $1", "is cut short"},
        {"echo '#!/bin/sh' > $1", "is a script"},
        {": > $1", "is not a Linux executable"},
        {"mkdir $1", "is a folder"},
        {"true", "does not exist; build the game first"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = scratch_path(FORMAT("unfit-%zu", i));
        const char *const *words = WORDS("-c", cases[i][0], source, path);
        assert_status(cli_wait(cli_start(words, (cli_options){.program = "sh"})), 0);
        const cli_run *run = reach(path, "poll");
        assert_refused(run, cases[i][1]);
        assert_contains(run->err, "foothold.ini:2: ");
    }
}

static void a_program_may_name_its_files_as_on_windows(void **state) {
    (void)state;
    scratch_write("windows/Art/Hero.BMP", "");
    const char *keys = FORMAT("working_folder = %s\n", scratch_path("windows"));
    for (int is_on = 0; is_on < 2; is_on++) {
        const char *project = real_engine_project(
            "program", walker(), HERE "/walker.lua",
            FORMAT("%sarguments = windows\nwindows_paths = %s\n", keys, is_on ? "true" : "false"));
        const cli_run *run = FOOTHOLD("check", project, "--only", "reach", "--budget", "600");
        assert_int_equal(run->status == 0, is_on);
    }
}

static void a_stale_build_is_warned_of(void **state) {
    (void)state;
    const char *old = scratch_path("old");
    shell(FORMAT("cp '%s' '%s' && touch -d 2001-01-01 '%s'", walker(), old, old));
    const cli_run *run = reach(old, "poll");
    assert_status(run, 0);
    assert_contains(FORMAT("%s%s", run->out, run->err), "the program old is older than its source");
}

int main(void) {
    if (!real_engine_set_up("/usr/include/SDL2/SDL.h")) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_arrive_in_every_way_in_sdl2),
        cmocka_unit_test(and_in_sdl3_and_its_callbacks),
        cmocka_unit_test(sdl_may_be_linked_statically),
        cmocka_unit_test(the_picture_is_of_textures_that_were_drawn_to_and_of_blits),
        cmocka_unit_test(a_game_that_paces_itself_has_its_own_rate),
        cmocka_unit_test(a_game_that_follows_the_display_differs_on_another),
        cmocka_unit_test(a_crash_has_its_backtrace),
        cmocka_unit_test(reading_pixels_is_refused_by_name),
        cmocka_unit_test(an_executable_that_cannot_be_checked_is_named),
        cmocka_unit_test(a_program_may_name_its_files_as_on_windows),
        cmocka_unit_test(a_stale_build_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
