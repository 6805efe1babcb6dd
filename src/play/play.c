#include "play/play.h"

#include <signal.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/path.h"
#include "run/process.h"

static volatile sig_atomic_t interrupted;

static void note_signal(int number) {
    (void)number;
    interrupted = 1;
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
    while (!played->quit && !interrupted) {
        playback_show(played, &shown);
        if (!scene_send(channel, &shown) || !window_input_receive(channel, &input)) break;
        opened = true;
        bool had_failed = played->failed;
        if (!interrupted) playback_frame(played, &input);
        /* Ctrl+C reaches the worker too, and that is no failure. */
        if (interrupted && played->runner.end == WORKER_FAULT) played->failed = had_failed;
    }
    LIST_FREE(&input.events);
    scene_free(&shown);
    channel_close(channel);
    int status = process_reap(window);
    if (played->quit || interrupted) return true;
    if (!opened)
        return FAIL(error,
                    "cannot open a window; without a desktop, `foothold replay` runs a replay");
    char *ending = process_describe(status);
    error_set(error, "the window %s", ending);
    free(ending);
    return false;
}

bool play_run(const play_options *options, bool *failed, struct error *error) {
    const game_info *game = &options->session->game;
    if (!game->traits.has_draw)
        return FAIL(error,
                    "%s has nothing to show: give fh_game a `draw` entry (foothold/canvas.h)",
                    game->name);
    if (options->record && !saver_check_path(options->record, error))
        return FAIL(error, "--record: %s", error->message);
    char *program = path_find_ours(WINDOW_PROGRAM, "../lib/foothold");
    if (!program)
        return FAIL(
            error,
            "play needs " WINDOW_PROGRAM ", which is neither beside this foothold nor "
            "in ../lib/foothold from it. Building it needs SDL2, SDL2_ttf and fontconfig: install "
            "libsdl2-ttf-dev and libfontconfig-dev (Debian, Ubuntu), SDL2_ttf-devel and "
            "fontconfig-devel (Fedora) or sdl2_ttf and fontconfig (conda-forge), and configure "
            "and build again");
    /* Ctrl+C quits as closing the window does. A second one kills the process. */
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, NULL);
    playback played;
    bool ok = playback_open(options, &played, error) && run_window(&played, program, error);
    playback_close(&played);
    free(program);
    *failed = played.failed;
    return ok && (!played.saver.failed || FAIL(error, "a replay could not be written"));
}
