#include "run/ending.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "base/number.h"
#include "run/backtrace.h"
#include "run/process.h"

enum { LAST_WORDS_LINES = 8, LAST_WORDS_WIDTH = 400 };

static const char *call_name(game_call call) {
    static const char *const names[] = {"",    "loading", "start", "tick",   "observe",
                                        "key", "frame",   "draw",  "targets"};
    return (size_t)call < COUNT_OF(names) ? names[call] : "its own code";
}

static worker_end judge_stop(const game_status *game, char **cause) {
    int length = (int)strnlen(game->cause, sizeof game->cause - 1);
    if (game->stop == STOP_REFUSED) {
        *cause = string_format("%.*s", length, game->cause);
        return WORKER_REFUSED;
    }
    const char *line_end = memchr(game->cause, '\n', (size_t)length);
    int first = line_end ? (int)(line_end - game->cause) : length;
    *cause = string_format("the game %.*s in %s%.*s", first, game->cause, call_name(game->call),
                           length - first, game->cause + first);
    return WORKER_CRASHED;
}

/* The signals with which a user, a terminal or a CI runner ends a process. */
static bool is_from_outside(int signal_number) {
    return signal_number == SIGTERM || signal_number == SIGINT || signal_number == SIGHUP ||
           signal_number == SIGQUIT || signal_number == SIGXCPU || signal_number == SIGXFSZ;
}

static worker_end judge_not_entered(const process_death *death, char **cause) {
    const char *said = death->said ? death->said : "", *end = said + strlen(said);
    while (end > said && end[-1] == '\n') end--;
    const char *line = end;
    while (line > said && line[-1] != '\n') line--;
    *cause = string_format(
        "%.*s ran without Foothold's library, so it cannot be checked. It may "
        "have failed to start, or be a Flatpak, a Snap, a static program or a "
        "wrapper that drops LD_PRELOAD%s%.*s",
        (int)sizeof death->game->cause, death->game->cause, end > line ? ". It printed: " : "",
        end - line < LAST_WORDS_WIDTH ? (int)(end - line) : LAST_WORDS_WIDTH, line);
    return WORKER_REFUSED;
}

static worker_end judge(const process_death *death, char **cause) {
    int status = death->wait_status, signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    game_call call = death->game->call;
    if (death->game->stop == STOP_NOT_ENTERED) return judge_not_entered(death, cause);
    if (death->game->stop) return judge_stop(death->game, cause);
    if (death->hung_seconds > 0) {
        *cause = string_format("the game did not return from %s within %s s", call_name(call),
                               number_exact(death->hung_seconds).digits);
        return WORKER_HUNG;
    }
    if (signal_number == SIGKILL ||
        (call == CALL_NONE && WIFEXITED(status) && WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY)) {
        *cause = string_copy(death->too_large ? "the worker grew far past memory_mb"
                                              : "the worker ran out of memory, or was killed");
        return WORKER_OUT_OF_MEMORY;
    }
    char *fate = process_describe(status);
    bool ours = call == CALL_NONE || is_from_outside(signal_number);
    *cause = !ours               ? string_format("the game %s in %s", fate, call_name(call))
             : call == CALL_NONE ? string_format("the worker %s outside the game's code", fate)
                                 : string_format("the worker %s from outside", fate);
    free(fate);
    return ours ? WORKER_FAULT : WORKER_CRASHED;
}

/* Whether a runtime begins so when it says why it aborts: assert, a fortified function, the stack
 * protector, or C++'s terminate. */
static bool opens_last_words(const char *line) {
    static const char *const marks[] = {"Assertion ",       "assertion ",  "***: terminated",
                                        "terminate called", "terminating", "panicked at"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (memmem(line, strcspn(line, "\n"), marks[i], strlen(marks[i]))) return true;
    return false;
}

static void add_last_words(const char *said, text *out) {
    const char *line = said + strlen(said);
    for (int back = 0; line > said && !opens_last_words(line); back++) {
        if (back == LAST_WORDS_LINES) return;
        for (line--; line > said && line[-1] != '\n';) line--;
    }
    if (!opens_last_words(line)) return;
    /* assert names the program, which is the checker. */
    char *program = string_format("%s: ", program_invocation_short_name);
    const char *named = memmem(line, strcspn(line, "\n"), program, strlen(program));
    if (named) line = named + strlen(program);
    free(program);
    for (size_t length; *(line += strspn(line, " \n")); line += length) {
        length = strcspn(line, "\n");
        text_printf(out, "\n%.*s", length < LAST_WORDS_WIDTH ? (int)length : LAST_WORDS_WIDTH,
                    line);
    }
}

worker_end ending_judge(const process_death *death, char **cause) {
    worker_end end = judge(death, cause);
    if (end != WORKER_CRASHED || death->brief) return end;
    text whole = {0};
    text_printf(&whole, "%s", *cause);
    free(*cause);
    if (death->said && WIFSIGNALED(death->wait_status) && WTERMSIG(death->wait_status) == SIGABRT)
        add_last_words(death->said, &whole);
    backtrace_describe(&death->game->crash, &whole);
    *cause = text_take(&whole);
    return end;
}
