#include "play/desktop.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_LOOKS = 600 };

static pid_t server;

static pid_t spawn(const char *const *words, int output) {
    pid_t child = fork();
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(output, STDOUT_FILENO);
    if (freopen("/dev/null", "w", stderr)) execv(words[0], (char *const *)words);
    _exit(127);
}

bool desktop_exists(void) {
    if (access(XVFB, X_OK) == 0 && access(XDOTOOL, X_OK) == 0) return true;
    fputs("This test needs Xvfb and xdotool.\n", stderr);
    return false;
}

int desktop_start(void **unused) {
    (void)unused;
    int ends[2];
    char display[16] = ":";
    if (pipe(ends) != 0) return -1;
    server = spawn(WORDS(XVFB, "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp",
                         "-noreset"),
                   ends[1]);
    close(ends[1]);
    for (size_t i = 1; i < sizeof display - 1 && read(ends[0], &display[i], 1) == 1; i++)
        if (display[i] == '\n') break;
    if (!strchr(display, '\n')) return -1;
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
    unsetenv("WAYLAND_DISPLAY");
    setenv("SDL_VIDEODRIVER", "x11", 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    return 0;
}

int desktop_stop(void **unused) {
    (void)unused;
    return server <= 0 || kill(server, SIGTERM) != 0 || waitpid(server, NULL, 0) < 0;
}

bool desktop_run(const char *const *words) {
    int status = 1;
    waitpid(spawn(words, STDOUT_FILENO), &status, 0);
    return status == 0;
}

void await_title(const char *pattern) {
    for (int look = 0; look < MOST_LOOKS; look++) {
        if (desktop_run(
                WORDS(XDOTOOL, "search", "--onlyvisible", "--name", pattern, "windowfocus")))
            return;
        usleep(50000);
    }
    fail_msg("no window was ever called \"%s\"", pattern);
}

void hold_until(const char *key, const char *pattern) {
    XDO("keydown", key);
    await_title(pattern);
    XDO("keyup", key);
}

void win_in_witness(void) {
    await_title("witness: game, your turn");
    XDO("key", "a");
    await_title("playing");
    XDO("mousemove", "320", "240", "click", "1", "keydown", "q", "sleep", "0.1", "keyup", "q");
    hold_until("Shift_L", "game, won");
    XDO("key", "Escape");
}
