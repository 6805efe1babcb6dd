#include "target/godot/editor.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/fork.h"

enum {
    /* How long it may print nothing. One large model can take minutes. */
    ANSWER_SECONDS = 60,
    IMPORT_SECONDS = 600,
    MOST_PRINTED_BYTES = 64 << 20,
};

static _Noreturn void become_editor(const char *const *command, const char *home, int output) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    static const char *const folders[] = {"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME",
                                          "XDG_DATA_HOME", "XDG_STATE_HOME"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) setenv(folders[i], home, true);
    setenv("LC_ALL", "C.UTF-8", true);
    if (chdir(home) == 0) execv(command[0], (char *const *)command);
    dprintf(STDOUT_FILENO, "%s\n", strerror(errno));
    _exit(127);
}

/* Drops colours, and whatever else would hide the text. */
static void keep_words(text *printed) {
    size_t kept = 0;
    for (size_t i = 0; i < printed->count; i++) {
        char c = printed->items[i];
        if (c == '\033')
            while (i < printed->count && !isalpha((unsigned char)printed->items[i])) i++;
        else if (c && c != '\r')
            printed->items[kept++] = c;
    }
    printed->count = kept;
    text_add(printed, "", 0);
}

/* Fails with how it ended, unless that was well. `lock` may be -1. */
static bool run(const char *const *command, const char *home, int lock, int patience, text *printed,
                struct error *error) {
    text_add(printed, "", 0);
    if (!folder_make(home, error)) return false;
    int output, status = 0, silence = 0;
    pid_t child = fork_with_pipe(&output);
    if (child < 0) return FAIL(error, "could not be started: %s", strerror(errno));
    if (child == 0) {
        if (lock >= 0) fcntl(lock, F_SETFD, 0);
        become_editor(command, home, output);
    }
    /* The pipe may outlast it, since the editor starts servers such as Android's. */
    bool ended = false;
    while (silence < patience && printed->count < MOST_PRINTED_BYTES) {
        int ready = poll(&(struct pollfd){.fd = output, .events = POLLIN}, 1, ended ? 0 : 1000);
        if (ready < 0) continue;
        if (ready == 0) {
            if (ended) break;
            ended = waitpid(child, &status, WNOHANG) == child;
            silence++;
            continue;
        }
        char block[4096];
        ssize_t got = read(output, block, sizeof block);
        if (got <= 0) break;
        text_add(printed, block, (size_t)got);
        silence = 0;
    }
    bool stuck = !ended && (silence >= patience || printed->count >= MOST_PRINTED_BYTES);
    if (stuck) kill(child, SIGKILL);
    while (!ended && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    close(output);
    keep_words(printed);
    if (stuck && silence) return FAIL(error, "was stopped after %d s of silence", patience);
    if (stuck) return FAIL(error, "was stopped, because it printed without end");
    if (WIFSIGNALED(status)) return FAIL(error, "was killed: %s", strsignal(WTERMSIG(status)));
    return !status || FAIL(error, "exited with status %d", WEXITSTATUS(status));
}

/* A wrapper may print lines of its own. */
static char *find_version(const char *printed) {
    for (const char *line = printed; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        int matched = 0;
        sscanf(line, "%*1[0-9].%*[0-9.]%*1[a-z]%n", &matched);
        if (matched) return string_format("%.*s", (int)strcspn(line, "\n"), line);
    }
    return NULL;
}

char *godot_editor_version(const char *engine, const char *home, struct error *error) {
    text printed = {0}, help = {0};
    bool ran = run((const char *[]){engine, "--headless", "--version", NULL}, home, -1,
                   ANSWER_SECONDS, &printed, error);
    /* Godot 3 exits with 255 even when all is well. */
    char *version = find_version(printed.items);
    bool ok = false;
    if (!version && strstr(printed.items, home)) {
        error_set(error,
                  "%s: seems to look for Godot under ~ or $HOME, but is run with an empty home "
                  "folder. Give it Godot's full path",
                  engine);
    } else if (!version) {
        while (printed.count && printed.items[printed.count - 1] == '\n')
            printed.items[--printed.count] = '\0';
        error_set(error, "%s does not seem to be Godot: asked for --version, it %s%s%.400s", engine,
                  ran ? "gave no version of Godot's" : error->message, printed.count ? ":\n" : "",
                  printed.items);
    } else if (version[0] != '4') {
        error_set(error, "%s is Godot %s, and Foothold needs Godot 4", engine, version);
    } else {
        run((const char *[]){engine, "--headless", "--help", NULL}, home, -1, ANSWER_SECONDS, &help,
            error);
        ok = strstr(help.items, "--import ") ||
             FAIL(error,
                  "%s is Godot %s, which has no --import. Foothold needs the editor, not an export "
                  "template, of version 4.2.2 or later",
                  engine, version);
    }
    LIST_FREE(&help);
    LIST_FREE(&printed);
    if (ok) return version;
    free(version);
    return NULL;
}

bool godot_editor_import(const char *engine, const char *home, const char *folder, int lock,
                         string_list *errors, struct error *error) {
    text printed = {0};
    bool ok = run((const char *[]){engine, "--headless", "--path", folder, "--import", NULL}, home,
                  lock, IMPORT_SECONDS, &printed, error);
    const char *last = NULL;
    size_t before = errors->count;
    for (char *rest = printed.items, *line; (line = strsep(&rest, "\n"));) {
        if (*line) last = line;
        /* The line after an error says where it was, which matters if that is in the project. */
        bool is_place = strstr(line, " at: ") && strstr(line, "res://");
        if (strstr(line, "ERROR: ") || is_place) string_list_add(errors, line);
    }
    if (!ok && last && errors->count == before) string_list_add(errors, last);
    LIST_FREE(&printed);
    return ok;
}
