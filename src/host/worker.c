#include "host/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/number.h"
#include "host/lane.h"
#include "host/pool.h"
#include "host/process.h"

enum {
    LOG_HALF = 32 * 1024, /* the log keeps this much of its beginning and of its end */
    WATCH_MS = 50,
    LOADING_PATIENCE = 4, /* loading and starting may take this many times as long as a tick */
    SPARE_MB = 512,       /* for the game's own data, beside the search's memory */
};

/* The worker's last word, which tells its own exit from the game's. */
enum { FINISHED = 'F', REFUSED = 'R' };

static int reply_file = -1;

void worker_reply(text *bytes) {
    if (!file_write_all(reply_file, bytes->items, bytes->count)) memory_exhausted();
    LIST_FREE(bytes);
}

typedef struct worker {
    const launch *wanted;
    trail *trail, *lane_trail;
    lane_post *lane;
    size_t trail_bytes;
    pid_t process;
    int output;
    bool hung, too_large;
} worker;

static void redirect_streams(int output) {
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing >= 0) dup2(nothing, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
}

static _Noreturn void work(const worker *self, worker_job *job, const void *context) {
    redirect_streams(self->output);
    /* A system call for each line is too slow for a search, but a crash must not lose the last. */
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, self->wanted->keep_last_line ? _IOLBF : _IOFBF, sizeof buffer);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* A child of the game that returns into our code dies at once, instead of doing the job too. */
    madvise(self->trail, self->trail_bytes, MADV_DONTFORK);
    lane_prepare(self->lane, self->trail, self->lane_trail, self->trail_bytes);
    error why;
    host *running = host_open(self->wanted, self->trail, self->trail_bytes, &why);
    text last = {0};
    if (running) {
        job(running, context);
    } else {
        text_printf(&last, "%s", why.message);
        worker_reply(&last);
    }
    fflush(NULL);
    self->trail->call = CALL_NONE;
    _exit(running ? FINISHED : REFUSED);
}

static void add_to_log(text *log, const text *printed) {
    static const char cut[] = "\n[... output left out ...]\n";
    size_t head = LOG_HALF + sizeof cut - 1;
    if (!log || !printed->count) return;
    text_add(log, printed->items, printed->count);
    if (log->count <= head + LOG_HALF) return;
    memcpy(log->items + LOG_HALF, cut, sizeof cut - 1);
    memmove(log->items + head, log->items + log->count - LOG_HALF, LOG_HALF + 1);
    log->count = head + LOG_HALF;
}

/* Waits a moment for output and logs it. False once there can be no more. */
static bool collect_output(const worker *self) {
    text printed = {0};
    poll(&(struct pollfd){self->output, POLLIN, 0}, 1, WATCH_MS);
    bool open = process_read(self->output, &printed);
    add_to_log(self->wanted->log, &printed);
    LIST_FREE(&printed);
    return open;
}

static double patience(const worker *self, game_call call) {
    return self->wanted->project->hang_seconds * (call <= CALL_START ? LOADING_PATIENCE : 1);
}

/* The trail of the process that the job is waiting on. */
static const trail *telling_trail(const worker *self) {
    return self->lane->awaited ? self->lane_trail : self->trail;
}

/* Returns when the worker has ended or should. Stillness is counted in looks, not by the clock, so
 * that a machine that was suspended does not wake to a false hang. */
static void watch(worker *self) {
    size_t most_bytes = (size_t)(self->wanted->project->memory_mb * 3 / 2 + SPARE_MB) << 20;
    uint64_t calls_before = 0, still_looks = 0;
    double looked = clock_seconds();
    for (useconds_t nap = 20; !self->hung && !self->too_large;) {
        bool open = collect_output(self);
        if (process_has_ended(self->process)) break;
        if (!open) usleep(nap += nap < 10000 ? nap / 4 : 0);
        if (clock_seconds() - looked < WATCH_MS / 1000.0) continue;
        looked = clock_seconds();
        const trail *watched = telling_trail(self);
        game_call call = watched->call;
        uint64_t calls = self->trail->ticks + watched->ticks + watched->frames;
        still_looks = call != CALL_NONE && calls == calls_before ? still_looks + 1 : 0;
        calls_before = calls;
        self->hung = (double)still_looks * WATCH_MS / 1000 > patience(self, call);
        self->too_large = process_memory(self->process) > most_bytes ||
                          (self->lane->process && process_memory(self->lane->process) > most_bytes);
    }
}

static const char *call_name(game_call call) {
    static const char *const names[] = {"",        "loading", "start", "tick",
                                        "observe", "key",     "frame", "draw"};
    return (size_t)call < COUNT_OF(names) ? names[call] : "its own code";
}

static void judge_stop(const trail *shared, worker_report *out) {
    int length = (int)strnlen(shared->cause, sizeof shared->cause - 1);
    const char *line_end = memchr(shared->cause, '\n', (size_t)length);
    int first = line_end ? (int)(line_end - shared->cause) : length;
    out->end = shared->stop == STOP_REFUSED ? WORKER_REFUSED : WORKER_CRASHED;
    out->cause = out->end == WORKER_REFUSED ? string_format("%.*s", length, shared->cause)
                                            : string_format("the game %.*s in %s%.*s", first,
                                                            shared->cause, call_name(shared->call),
                                                            length - first, shared->cause + first);
}

static void judge(const worker *self, int status, worker_report *out) {
    const trail *last = telling_trail(self);
    game_call call = last->call;
    int said = call == CALL_NONE && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    char *fate = process_describe(status);
    if (said == FINISHED) {
        out->end = WORKER_DONE;
    } else if (said == REFUSED) {
        out->end = WORKER_REFUSED;
        out->cause = text_take(&out->reply);
    } else if (last->stop) {
        judge_stop(last, out);
    } else if (self->hung) {
        out->end = WORKER_HUNG;
        out->cause = string_format("the game did not return from %s within %s s", call_name(call),
                                   number_exact(patience(self, call)).digits);
    } else if (said == EXIT_OUT_OF_MEMORY || killed) {
        out->end = WORKER_OUT_OF_MEMORY;
        out->cause = string_copy(self->too_large ? "the worker grew far past memory_mb"
                                                 : "the worker ran out of memory, or was killed");
    } else if (call == CALL_NONE) {
        out->cause = string_format("the worker %s outside the game's entries", fate);
    } else {
        out->end = WORKER_CRASHED;
        out->cause = string_format("the game %s in %s", fate, call_name(call));
    }
    free(fate);
}

void worker_run(const launch *wanted, worker_job *job, const void *context, worker_report *out) {
    *out = (worker_report){0};
    worker self = {.wanted = wanted,
                   .trail_bytes = (size_t)(wanted->project->memory_mb + 16) << 20};
    self.trail = trail_new(self.trail_bytes);
    self.lane_trail = trail_new(self.trail_bytes);
    self.lane = process_share(sizeof *self.lane);
    int replies = memfd_create("foothold-reply", MFD_CLOEXEC);
    if (replies < 0) process_give_up("make a file in memory");
    self.process = process_fork(&self.output);
    if (self.process == 0) {
        reply_file = process_shelter(replies);
        work(&self, job, context);
    }
    watch(&self);
    kill(self.process, SIGKILL);
    int status = process_reap(self.process);
    collect_output(&self);
    lseek(replies, 0, SEEK_SET);
    while (process_read(replies, &out->reply)) continue;
    judge(&self, self.lane->ended ? self.lane->status : status, out);
    /* How far a lane had come that was not awaited is a matter of timing, so it does not count. */
    out->ticks = self.trail->ticks + (self.lane->awaited ? self.lane_trail->ticks : 0);
    const trail *last = telling_trail(&self);
    if (out->end != WORKER_DONE) trail_inputs(last, self.trail_bytes, last->tip, &out->inputs);
    if (self.lane->has_core) pool_return_core();
    munmap(self.lane, sizeof *self.lane);
    trail_free(self.lane_trail, self.trail_bytes);
    close(replies);
    close(self.output);
    trail_free(self.trail, self.trail_bytes);
}

void worker_report_free(worker_report *report) {
    free(report->cause);
    LIST_FREE(&report->inputs);
    LIST_FREE(&report->reply);
}
