#include "play/play.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/file.h"
#include "base/path.h"
#include "run/process.h"

static volatile sig_atomic_t interrupted;

static void note_signal(int number) {
    (void)number;
    interrupted = 1;
}

/* Ctrl+C ends the session as closing the window does. A second one ends us. */
static void catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) sigaction(numbers[i], &action, NULL);
}

static char *find_window(struct error *error) {
    char *found = path_find_ours(WINDOW_PROGRAM, "../lib/foothold");
    if (!found)
        error_set(error,
                  "play needs " WINDOW_PROGRAM ", which is neither beside this foothold nor "
                  "in ../lib/foothold from it. Building it needs SDL2: install libsdl2-dev "
                  "(Debian, Ubuntu), SDL2-devel (Fedora) or sdl2 (conda-forge), and configure "
                  "and build again");
    return found;
}

static pid_t start_window(const char *program, int *channel) {
    int pair[2], unused;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        process_give_up("make a socket");
    pid_t window = process_fork(&unused);
    close(unused);
    if (window == 0) {
        dup2(pair[1], STDIN_FILENO);
        execl(program, program, SCENE_VERSION, (char *)NULL);
        process_give_up("run " WINDOW_PROGRAM);
    }
    close(pair[1]);
    *channel = pair[0];
    return window;
}

static bool show_playback(playback *sitting, const char *program, struct error *error) {
    int channel;
    pid_t window = start_window(program, &channel);
    scene shown = {0};
    window_news news = {0};
    bool opened = false;
    while (!sitting->quit && !interrupted) {
        playback_show(sitting, &shown);
        if (!scene_send(channel, &shown) || !news_receive(channel, &news)) break;
        opened = true;
        if (!interrupted) playback_frame(sitting, &news);
    }
    LIST_FREE(&news.gestures);
    scene_free(&shown);
    channel_close(channel);
    char *fate = process_describe(process_reap(window));
    bool ok = sitting->quit || interrupted;
    if (!ok && opened) error_set(error, "the window %s", fate);
    if (!ok && !opened)
        error_set(error,
                  "cannot open a window; without a desktop, `foothold replay` runs a replay");
    free(fate);
    return ok;
}

bool play_run(const play_options *options, bool *crashed, struct error *error) {
    const game_info *game = &options->session->game;
    if (!game->traits.has_draw)
        return FAIL(error,
                    "%s has nothing to show: give fh_game a `draw` entry (foothold/canvas.h)",
                    game->name);
    if (options->record && !takes_check_path(options->record, error))
        return FAIL(error, "--record: %s", error->message);
    char *program = find_window(error);
    if (!program) return false;
    catch_signals();
    playback sitting;
    bool ok = playback_open(options, &sitting, error) && show_playback(&sitting, program, error);
    playback_close(&sitting);
    free(program);
    *crashed = sitting.crashed;
    return ok && (!sitting.takes.failed || FAIL(error, "a replay could not be written"));
}
