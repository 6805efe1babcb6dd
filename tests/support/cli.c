#include "support/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

enum { CANNOT_RUN = 127 };

typedef struct started_run {
    cli_run run; /* first, so that cli_wait can find the rest */
    const char *out_path, *err_path;
    struct stat old_results;
} started_run;

static LIST(started_run *) runs;

static void free_runs(void) {
    for (size_t i = 0; i < runs.count; i++) {
        json_decref(runs.items[i]->run.json);
        free(runs.items[i]);
    }
    LIST_FREE(&runs);
}

static const char *command_of(const char *program, const char *const *arguments) {
    text command = {0};
    text_add_shell_word(&command, program ? program : "foothold");
    for (; *arguments; arguments++) {
        text_printf(&command, " ");
        text_add_shell_word(&command, *arguments);
    }
    return scratch_keep(text_take(&command));
}

static const char *out_argument(const char *const *arguments) {
    const char *out = "foothold-out";
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--out") == 0 && arguments[1]) out = arguments[1];
        if (strncmp(*arguments, "--out=", strlen("--out=")) == 0) out = strchr(*arguments, '=') + 1;
    }
    return out;
}

static void redirect(int descriptor, const char *path, int flags) {
    int opened = open(path, flags | O_NOCTTY, 0);
    if (opened < 0 || dup2(opened, descriptor) < 0) _exit(CANNOT_RUN);
    if (opened != descriptor) close(opened);
}

static _Noreturn void become_foothold(const started_run *started, const char *const *arguments,
                                      cli_options options) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL); /* a shell's background jobs ignore it */
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, options.terminal ? options.terminal : started->out_path, O_WRONLY);
    redirect(STDERR_FILENO, options.terminal ? options.terminal : started->err_path, O_WRONLY);
    unsetenv("NO_COLOR");
    unsetenv("GITHUB_ACTIONS");
    unsetenv("GITHUB_STEP_SUMMARY");
    for (const char *const *pair = options.environment; pair && *pair; pair++)
        putenv((char *)*pair);

    string_list words = {0};
    string_list_add(&words, options.program ? options.program : FOOTHOLD_PROGRAM);
    for (; *arguments; arguments++) string_list_add(&words, *arguments);
    LIST_PUSH(&words, NULL);
    if (chdir(options.folder) == 0)
        execvp(options.engine ? FOOTHOLD_ENGINE_PROGRAM : words.items[0], words.items);
    perror(words.items[0]);
    _exit(CANNOT_RUN);
}

static const char *capture_file(const char *stream) {
    return scratch_write(scratch_keep(string_format(".runs/%zu.%s", runs.count, stream)), "");
}

cli_run *cli_start(const char *const *arguments, cli_options options) {
    if (!options.folder) options.folder = scratch_path(".");
    if (!runs.count) atexit(free_runs);
    started_run *started = memory_new(1, sizeof *started);
    LIST_PUSH(&runs, started);
    started->out_path = capture_file("out");
    started->err_path = capture_file("err");

    cli_run *run = &started->run;
    run->command = command_of(options.program, arguments);
    run->folder = scratch_keep(path_join(options.folder, out_argument(arguments)));
    stat(cli_file(run, "results.json"), &started->old_results);
    run->pid = fork();
    assert_true(run->pid >= 0);
    if (run->pid == 0) become_foothold(started, arguments, options);
    return run;
}

/* An earlier run's results must not pass for this one's. */
static json_t *new_results(const started_run *started) {
    const char *path = cli_file(&started->run, "results.json");
    const struct stat *old = &started->old_results;
    struct stat now;
    if (stat(path, &now) != 0) return NULL;
    if (now.st_ino == old->st_ino && memcmp(&now.st_mtim, &old->st_mtim, sizeof now.st_mtim) == 0)
        return NULL;
    json_error_t why;
    json_t *json = json_load_file(path, JSON_REJECT_DUPLICATES, &why);
    if (!json) fail_msg("%s:%d: %s", path, why.line, why.text);
    return json;
}

const cli_run *cli_wait(cli_run *run) {
    const started_run *started = (const started_run *)run;
    int status = 0;
    while (waitpid(run->pid, &status, 0) < 0) assert_int_equal(errno, EINTR);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    run->out = scratch_read(started->out_path);
    run->err = scratch_read(started->err_path);
    run->json = new_results(started);
    return run;
}

const char *cli_file(const cli_run *run, const char *name) {
    return scratch_keep(path_join(run->folder, name));
}

static bool has_text(const json_t *object, const char *key, const char *wanted) {
    const char *value = json_string_value(json_object_get(object, key));
    return !wanted || (value && strcmp(value, wanted) == 0);
}

const json_t *cli_result(const cli_run *run, const char *check, const char *level) {
    const json_t *results = json_object_get(run->json, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        if (has_text(result, "check", check) && has_text(result, "level", level)) return result;
    }
    return NULL;
}

static const char *shown(const json_t *json) {
    return json ? scratch_keep(json_dumps(json, JSON_ENCODE_ANY)) : "nothing";
}

const char *json_text(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (!json_is_string(value)) fail_msg("no string \"%s\" in %s", key, shown(object));
    return json_string_value(value);
}

double json_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (!json_is_number(value)) fail_msg("no number \"%s\" in %s", key, shown(object));
    return json_number_value(value);
}

/* Not print_error, which cuts long text short. */
static void fail_run(const cli_run *run, const char *file, int line) {
    fprintf(stderr, "$ %s\n%s%s[status %d]\n", run->command, run->out, run->err, run->status);
    _fail(file, line);
}

void check_status(const cli_run *run, int status, const char *file, int line) {
    if (run->status == status) return;
    fprintf(stderr, "expected status %d from:\n", status);
    fail_run(run, file, line);
}

const json_t *check_result(const cli_run *run, const char *check, const char *level,
                           const char *outcome, const char *kind, const char *file, int line) {
    const json_t *result = cli_result(run, check, level);
    if (result && has_text(result, "outcome", outcome) && has_text(result, "kind", kind))
        return result;
    fprintf(stderr, "expected %s (%s) for %s on %s, and got %s\n", outcome,
            kind ? kind : "any kind", check, level ? level : "any level", shown(result));
    fail_run(run, file, line);
    return NULL;
}

void check_refused(const cli_run *run, const char *message, const char *file, int line) {
    if (run->status == 2 && strstr(run->err, message)) return;
    fprintf(stderr, "expected status 2 and \"%s\" on stderr from:\n", message);
    fail_run(run, file, line);
}
