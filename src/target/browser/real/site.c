#include "target/browser/real/site.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/stop.h"
#include "base/file.h"
#include "base/fork.h"
#include "base/path.h"

#define CHROMIUM_LOG "chromium.log"

enum {
    MOST_LOG_BYTES = 16 << 20,
    EXIT_NOT_RUN = 127,
    MOST_DYING_SECONDS = 5,
    LONGEST_SOCKET_FOLDER = 50
};

static const char *const chromium_flags[] = {
    "--headless",
    "--disable-gpu",
    "--enable-unsafe-swiftshader", /* WebGL without a graphics card */
    "--mute-audio",
    "--autoplay-policy=no-user-gesture-required",
    "--kiosk", /* with no toolbar, the page is as large as the sandbox's */
    "--screen-info={1280x720}",
    "--window-size=1280,720",
    "--lang=en-US",
    "--no-first-run",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-dev-shm-usage", /* it is tiny in a container */
    "--password-store=basic",
    /* No network, for the browser or for the page. */
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
};

bool site_open(site *out, struct error *error) {
    struct sockaddr_in at = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof at;
    uint64_t secret[2];
    out->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (out->listener < 0 || bind(out->listener, (struct sockaddr *)&at, size) != 0 ||
        listen(out->listener, SOMAXCONN) != 0 ||
        getsockname(out->listener, (struct sockaddr *)&at, &size) != 0 ||
        getrandom(secret, sizeof secret, 0) != sizeof secret)
        return FAIL(error, "cannot serve the game on 127.0.0.1: %s", strerror(errno));
    snprintf(out->token, sizeof out->token, "%016" PRIx64 "%016" PRIx64, secret[0], secret[1]);
    snprintf(out->address, sizeof out->address, "http://127.0.0.1:%u/%s", ntohs(at.sin_port),
             out->token);
    return true;
}

char *site_find_server(struct error *error) {
    char *found = path_find_ours("foothold-serve", "../lib/foothold");
    if (!found)
        error_set(error, "foothold-serve is neither beside this foothold nor in ../lib/foothold "
                         "from it. Building it needs libmicrohttpd: install libmicrohttpd-dev "
                         "(Debian, Ubuntu), and configure and build again");
    return found;
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

/* Starts a program with no terminal, and in no group of ours. 0 if it cannot be run. */
static pid_t spawn_quietly(const char *const *command) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    pid_t child;
    int failure =
        posix_spawnp(&child, command[0], &actions, &attributes, (char *const *)command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure ? 0 : child;
}

static bool succeeds(const char *const *command) {
    pid_t child = spawn_quietly(command);
    int status = 0;
    return child && waitpid(child, &status, 0) == child && status == 0;
}

char *site_find_chromium(struct error *error) {
    static const char *const names[] = {"chromium", "chromium-browser", "google-chrome"};
    static char found[4096]; /* so that workers need not look again */
    const char *chosen = is_set("FOOTHOLD_CHROMIUM") ? getenv("FOOTHOLD_CHROMIUM") : NULL;
    for (size_t i = 0; !*found && i < (chosen ? 1 : COUNT_OF(names)); i++) {
        const char *name = chosen ? chosen : names[i];
        /* Without its snap, Ubuntu's chromium-browser is a script that only says how to get it. */
        if (succeeds((const char *[]){name, "--version", NULL}))
            snprintf(found, sizeof found, "%s", name);
    }
    if (*found) return string_copy(found);
    if (chosen) {
        error_set(error, "FOOTHOLD_CHROMIUM is \"%s\", which does not run", chosen);
    } else {
        error_set(error, "there is no chromium, chromium-browser or google-chrome on the PATH; "
                         "install one, or name it in FOOTHOLD_CHROMIUM");
    }
    return NULL;
}

static pid_t fork_or_stop(void) {
    int unused_pipe;
    pid_t child = fork_with_pipe(&unused_pipe);
    if (child < 0) stop_refused("cannot start a process: %s", strerror(errno));
    close(unused_pipe);
    return child;
}

int site_start_server(const site *self, const char *project_folder) {
    struct error error;
    char *program = site_find_server(&error);
    if (!program) stop_refused("%s", error.message);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        stop_refused("cannot make a pair of sockets: %s", strerror(errno));
    if (fork_or_stop() == 0) {
        dup2(ends[1], STDIN_FILENO);
        dup2(self->listener, STDOUT_FILENO);
        setenv("FOOTHOLD_TOKEN", self->token, 1);
        execl(program, program, project_folder, (char *)NULL);
        _exit(EXIT_NOT_RUN);
    }
    close(ends[1]);
    free(program);
    return ends[0];
}

static _Noreturn void become_chromium(const char *program, const site *self, const char *folder) {
    static const char *const homes[] = {"HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"};
    for (size_t i = 0; i < COUNT_OF(homes); i++) setenv(homes[i], folder, 1);
    /* It puts a socket there, whose path must be short. The supervisor has the folder open. */
    if (strlen(folder) > LONGEST_SOCKET_FOLDER)
        setenv("TMPDIR", string_format("/proc/%d/fd/%d", (int)getppid(), STDIN_FILENO), 1);
    setenv("TZ", "UTC", 1);
    LIST(const char *) command = {0};
    LIST_PUSH(&command, program);
    for (size_t i = 0; i < COUNT_OF(chromium_flags); i++) LIST_PUSH(&command, chromium_flags[i]);
    if (geteuid() == 0) LIST_PUSH(&command, "--no-sandbox"); /* it will not start otherwise */
    LIST_PUSH(&command, string_format("--user-data-dir=%s/profile", folder));
    LIST_PUSH(&command, self->address);
    LIST_PUSH(&command, NULL);
    execvp(program, (char *const *)command.items);
    perror(program);
    _exit(EXIT_NOT_RUN);
}

/* Chromium's helpers outlive it for a moment, and write to its folder. So this process ends them
 * all when either Chromium or the worker ends, and holds `lock` until they are gone. */
static _Noreturn void supervise(const char *program, const site *self, const char *folder,
                                int lock) {
    setsid();
    dup2(lock, STDIN_FILENO);
    int log = open(path_join(folder, CHROMIUM_LOG), O_WRONLY | O_CREAT, 0600);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    sigset_t endings, before;
    sigemptyset(&endings);
    sigaddset(&endings, SIGCHLD);
    sigaddset(&endings, SIGTERM);
    sigprocmask(SIG_BLOCK, &endings, &before);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int unused_pipe;
    pid_t chromium = fork_with_pipe(&unused_pipe);
    if (chromium < 0) _exit(EXIT_NOT_RUN);
    setpgid(chromium, 0); /* in both processes, since either may run first */
    if (chromium == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        become_chromium(program, self, folder);
    }
    for (siginfo_t ended = {0}; !ended.si_pid && sigwaitinfo(&endings, NULL) != SIGTERM;)
        waitid(P_PID, (id_t)chromium, &ended, WEXITED | WNOHANG | WNOWAIT);
    kill(-chromium, SIGKILL);
    alarm(MOST_DYING_SECONDS);
    while (wait(NULL) > 0) continue;
    _exit(0);
}

pid_t site_start_chromium(const site *self, const char *scratch_folder) {
    struct error error;
    char *program = site_find_chromium(&error);
    if (!program) stop_refused("%s", error.message);
    int lock = open(scratch_folder, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_SH); /* see run/scratch.h */
    pid_t child = fork_or_stop();
    if (child == 0) supervise(program, self, scratch_folder, lock);
    close(lock);
    free(program);
    return child;
}

char *site_chromium_said(const char *scratch_folder) {
    char *path = path_join(scratch_folder, CHROMIUM_LOG);
    text log = {0};
    struct error ignored;
    file_read(path, MOST_LOG_BYTES, &log, &ignored);
    free(path);
    while (log.count && LIST_LAST(&log) == '\n') log.items[--log.count] = '\0';
    char *all = text_take(&log), *before = strrchr(all, '\n'), *fatal = strstr(all, "FATAL:");
    const char *start = fatal ? fatal : before ? before + 1 : all;
    char *line = string_format("%.*s", (int)strcspn(start, "\n"), start);
    free(all);
    return line;
}

bool site_has_opener(void) {
    return is_set("BROWSER") || ((is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) &&
                                 succeeds((const char *[]){"xdg-open", "--version", NULL}));
}

void site_open_in_browser(const site *self) {
    /* BROWSER is a list of commands, with colons between. In each, %s may stand for the address. */
    static const char script[] = "set -f; IFS=:; for each in ${BROWSER:-xdg-open}; do "
                                 "(IFS=' '; ${each% %s} \"$0\") && break; done";
    spawn_quietly((const char *[]){"/bin/sh", "-c", script, self->address, NULL});
}
