#include "play/play.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/path.h"
#include "play/own_window.h"
#include "report/terminal.h"
#include "run/process.h"

#define WITHOUT_DESKTOP "without a desktop, `foothold replay` runs a replay"

enum { LIBRARY_MISSING = 127 /* the dynamic loader's exit status */ };

static void note_signal(int number) {
    (void)number;
    playback_interrupted = 1;
}

static bool run_window(playback *played, const char *program, struct error *error) {
    int unused_pipe, channel;
    pid_t window = process_fork_with_channel(&unused_pipe, &channel);
    close(unused_pipe);
    if (window == 0) {
        dup2(channel, STDIN_FILENO);
        execl(program, program, SCENE_VERSION, (char *)NULL);
        process_give_up("run " WINDOW_PROGRAM);
    }
    scene shown = {0};
    window_input input = {0};
    bool opened = false;
    while (!played->quit && !playback_interrupted) {
        playback_show(played, &shown);
        if (!scene_send(channel, &shown) || !window_input_receive(channel, &input)) break;
        opened = true;
        if (!playback_interrupted) playback_frame(played, &input);
    }
    LIST_FREE(&input.events);
    scene_free(&shown);
    channel_close(channel);
    int status = process_reap(window);
    if (played->quit || playback_interrupted) return true;
    if (WIFEXITED(status) && WEXITSTATUS(status) == LIBRARY_MISSING)
        return FAIL(error, "the window needs SDL2, SDL2_ttf and fontconfig: install "
                           "libsdl2-ttf-2.0-0 and libfontconfig1 (Debian, Ubuntu), or SDL2_ttf and "
                           "fontconfig (Fedora)");
    if (!opened) return FAIL(error, "cannot open a window; " WITHOUT_DESKTOP);
    char *ending = process_describe(status);
    error_set(error, "the window %s", ending);
    free(ending);
    return false;
}

static bool open_browser(const struct session *session, struct error *error) {
    char *address = target_kind_of(&session->project)->browse(error);
    if (!address) return false;
    terminal screen = terminal_open();
    terminal_say(&screen, "Opening your browser at %s", address);
    fflush(stdout);
    free(address);
    return true;
}

bool play_run(const play_options *options, bool *failed, struct error *error) {
    const game_info *game = &options->session->game;
    if (!options->own_window && !game->traits.has_draw)
        return FAIL(error,
                    "%s has nothing to show: give fh_game a `draw` entry (foothold/canvas.h)",
                    game->name);
    if (options->record && !saver_check_path(options->record, error))
        return FAIL(error, "--record: %s", error->message);
    if (options->own_window && !options->in_browser && !own_window_has_display())
        return FAIL(error, "cannot open a window, since neither DISPLAY nor WAYLAND_DISPLAY is "
                           "set; " WITHOUT_DESKTOP);
    char *program = path_find_ours(WINDOW_PROGRAM, "../lib/foothold");
    if (!program && !options->own_window)
        return FAIL(
            error,
            "play needs " WINDOW_PROGRAM ", which is neither beside this foothold nor "
            "in ../lib/foothold from it. Building it needs SDL2, SDL2_ttf and fontconfig: install "
            "libsdl2-ttf-dev and libfontconfig-dev (Debian, Ubuntu), SDL2_ttf-devel and "
            "fontconfig-devel (Fedora) or sdl2_ttf and fontconfig (conda-forge), and configure "
            "and build again");
    if (options->in_browser && !open_browser(options->session, error)) {
        free(program);
        return false;
    }
    /* Ctrl+C quits as closing the window does. A second one kills the process. */
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, NULL);
    playback played;
    bool ok = playback_open(options, &played, error);
    if (!options->own_window) {
        ok = ok && run_window(&played, program, error);
    } else if (ok) {
        own_window_run(&played);
    } else {
        ok = playback_interrupted ||
             FAIL(error, "cannot start the game in a window: %s", error->message);
    }
    playback_close(&played);
    free(program);
    *failed = played.failed;
    return ok && (!played.saver.failed || FAIL(error, "a replay could not be written"));
}
