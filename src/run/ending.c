#include "run/ending.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "base/number.h"
#include "run/process.h"

static const char *call_name(game_call call) {
    static const char *const names[] = {"",        "loading", "start", "tick",
                                        "observe", "key",     "frame", "draw"};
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
           signal_number == SIGQUIT || signal_number == SIGXCPU;
}

worker_end ending_judge(const process_death *death, char **cause) {
    int status = death->wait_status, signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    game_call call = death->game->call;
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
