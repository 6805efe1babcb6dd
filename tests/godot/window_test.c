/* `foothold play` in Godot's own window, with real key presses. The game's position is a hash of
 * all that it has sensed, so play complains if the window's run differs in anything from a check's.
 */
#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "godot/support.h"
#include "play/desktop.h"

#define FORMAT(...) scratch_keep(string_format(__VA_ARGS__))
#define PLAY(project, ...) start_play((project), WORDS("play", __VA_ARGS__))

static const char *new_project(void) {
    return godot_project(GODOT_FIXTURE("window"), "adapter.gd",
                         "arguments = --rendering-driver dummy --audio-driver Dummy\n");
}

static cli_run *start_play(const char *project, const char *const *arguments) {
    struct error error;
    assert_true(folder_make(scratch_path("tmp"), &error));
    const char *const *environment = WORDS(FORMAT("TMPDIR=%s", scratch_path("tmp")));
    return cli_start(arguments, (cli_options){.folder = project, .environment = environment});
}

static void count_file(const char *path, const struct stat *info, void *count) {
    (void)path, (void)info;
    ++*(int *)count;
}

static void assert_nothing_is_left(void) {
    enum { MOST_LOOKS = 600 };
    /* After a kill, it is removed by a process that is not ours to wait for. */
    for (int look = 0; rmdir(scratch_path("tmp")) != 0; look++) {
        assert_true(look < MOST_LOOKS);
        usleep(50000);
    }
    int in_home = 0;
    tree_visit(getenv("HOME"), count_file, &in_home);
    assert_int_equal(in_home, 1); /* its .profile */
    assert_false(file_exists(GODOT_FIXTURE("window/witness.save")));
}

static void assert_no_complaint(const cli_run *run) {
    assert_status(run, 0);
    if (strstr(run->err, "foothold:")) fail_msg("%s", run->err);
}

/* Keys and clicks that are none of the adapter's buttons. */
static void make_noise(void) {
    XDO("mousemove", "320", "240", "click", "1", "key", "q", "Tab", "keydown", "q", "mousedown",
        "3", "sleep", "0.1", "mouseup", "3", "keyup", "q");
}

static void a_win_becomes_the_route_only_if_it_holds_headless(void **unused) {
    (void)unused;
    const char *project = new_project();
    cli_run *run = PLAY(project, "--save", "--set", "FAR=20");
    await_title("witness: steady.tscn, your turn");
    XDO("key", "a");
    await_title("playing");
    make_noise();
    hold_until("r", "steady.tscn, won"); /* the game's key, and so no restart */
    XDO("key", "Return");
    await_title("fickle.tscn, your turn");
    hold_until("d", "fickle.tscn, won");
    XDO("key", "Escape");
    assert_status(cli_wait(run), 0);
    assert_contains(run->out, "saved the route of steady.tscn");
    assert_contains(run->err, "with no window: there the run is still playing");
    assert_null(strstr(strstr(run->err, "differently") + 1, "differently"));
    assert_false(file_exists(FORMAT("%s/routes/fickle.tscn.replay", project)));
    assert_nothing_is_left();

    const cli_run *check = FOOTHOLD("check", project, "--only", "reach", "--level", "steady.tscn",
                                    "--budget", "2k", "--set", "FAR=20");
    assert_string_equal(json_text(assert_result(check, "reach", NULL, "pass", NULL), "route"),
                        "saved");

    run = PLAY(project, "foothold-out/unconfirmed-1.replay");
    await_title("fickle.tscn, won");
    XDO("key", "Escape");
    assert_status(cli_wait(run), 0);
    assert_contains(run->err, "in the window, this replay stops matching by tick");
}

static void a_replay_is_deaf_to_the_player_until_taken_over(void **unused) {
    (void)unused;
    const char *project = new_project();
    scratch_write(FORMAT("%s/long.replay", project),
                  "foothold replay 1\ngame witness\nlevel steady.tscn\nseed 7\ninputs\n"
                  "3 go\n2 back\n5000 go back\nend playing 5005\n");
    cli_run *run = PLAY(project, "long.replay", "--record", "mine.replay");
    await_title("watching");
    make_noise();
    XDO("key", "a", "d", "x", "windowfocus", "1", "sleep", "0.1"); /* X11's PointerRoot */
    await_title("watching");
    XDO("key", "F6", "minus");
    await_title("paused on tick .*0.5 times");
    XDO("key", "equal", "t");
    await_title("your turn");
    hold_until("d", "won");
    XDO("key", "Escape");
    assert_no_complaint(cli_wait(run));
    assert_contains(run->out, "end won");
}

static void a_death_is_undone_and_an_interrupt_keeps_the_run(void **unused) {
    (void)unused;
    const char *project = new_project();
    cli_run *run = PLAY(project, "--record", "cut.replay");
    await_title("your turn");
    hold_until("a", "dead");
    XDO("key", "Home");
    await_title("paused on tick 0$");
    XDO("key", "F5");
    await_title("your turn");
    XDO("key", "period");
    await_title("paused on tick 2$");
    XDO("keydown", "d", "key", "period", "period", "keyup", "d");
    await_title("paused on tick 4$");
    kill(-run->pid, SIGINT);
    assert_no_complaint(cli_wait(run));
    assert_contains(run->out, "end dead");
    const char *recorded = scratch_read(FORMAT("%s/cut.replay", project));
    assert_contains(recorded, " 2 go ");
    assert_contains(recorded, "end playing 4");
    assert_nothing_is_left();
}

static void a_script_error_is_said_and_kept(void **unused) {
    (void)unused;
    const char *project = new_project();
    cli_run *run = PLAY(project, "--set", "TRIPS=1");
    await_title("your turn");
    XDO("key", "x");
    assert_status(cli_wait(run), 1);
    assert_contains(run->err, "the game had a script error");
    assert_contains(run->err, "res://witness.gd:");
    assert_contains(scratch_read(FORMAT("%s/foothold-out/crash-1.replay", project)), "end crash");
    assert_nothing_is_left();
}

static void even_a_kill_leaves_nothing(void **unused) {
    (void)unused;
    cli_run *run = PLAY(new_project(), ".");
    await_title("your turn");
    kill(run->pid, SIGKILL);
    cli_wait(run);
    assert_nothing_is_left();
}

static void no_display_is_refused(void **unused) {
    (void)unused;
    cli_options blind = {.folder = new_project(), .environment = WORDS("DISPLAY=")};
    assert_refused(cli_wait(cli_start(WORDS("play"), blind)), "neither DISPLAY nor");
    blind.environment = WORDS("DISPLAY=no display");
    assert_refused(cli_wait(cli_start(WORDS("play"), blind)), "cannot start the game in a window");
}

int main(void) {
    if (!godot_set_up() || !desktop_exists()) return GODOT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_win_becomes_the_route_only_if_it_holds_headless),
        cmocka_unit_test(a_replay_is_deaf_to_the_player_until_taken_over),
        cmocka_unit_test(a_death_is_undone_and_an_interrupt_keeps_the_run),
        cmocka_unit_test(a_script_error_is_said_and_kept),
        cmocka_unit_test(even_a_kill_leaves_nothing),
        cmocka_unit_test(no_display_is_refused),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
