#include "run/worker.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/number.h"
#include "run/island.h"
#include "run/machine.h"
#include "run/pool.h"
#include "run/process.h"
#include "run/progress.h"
#include "run/stopwatch.h"
#include "target/remote/remote.h"

enum {
    LOG_HALF = 32 * 1024, /* the log keeps this much of its beginning and of its end */
    WATCH_MS = 50,
    LOADING_PATIENCE = 4, /* loading and starting may take this many times as long as a tick */
    SPARE_MB = 512,       /* for the game's own data, beside the search's memory */
    TREE_SPARE_MB = 16,
    LEAK_SHARE_DIVISOR =
        8,              /* a leak that no snapshot copies is this much of its process, or more */
    EXIT_FINISHED = 'F' /* tells the worker's own exit from the game's */
};

/* Of a container's memory. At all of it, the system may kill every process there. */
static const double container_share = 0.9;

typedef struct worker {
    const launch *wanted;
    instance game; /* empty if the game runs in the worker */
    input_tree tree, island_tree;
    shared_array reply; /* its length, as a size_t, and then its bytes */
    island_post *island;
    size_t most_bytes, peak_bytes; /* resident, of any one process */
    pid_t process;
    int output;
    text said; /* what it printed, capped like the log */
    process_death death;
    bool cut; /* see run/progress.h */
} worker;

static shared_array *replies; /* in a worker */

void worker_reply(text *bytes) {
    size_t had = *(const size_t *)replies->bytes;
    size_t *size = shared_array_reach(replies, sizeof *size + had + bytes->count);
    if (bytes->count) memcpy((char *)(size + 1) + had, bytes->items, bytes->count);
    *size = had + bytes->count;
    LIST_FREE(bytes);
}

static target_options options_of(const launch *wanted) {
    return (target_options){wanted->project,  wanted->level,      wanted->seed,
                            wanted->settings, wanted->conditions, wanted->window,
                            wanted->defaults, wanted->confirm,    wanted->skipped};
}

static uint64_t identity_of(const launch *wanted) {
    target_options options = options_of(wanted);
    return instance_identity(&options);
}

void warm_vouch(const launch *wanted) {
    if (wanted->warm) wanted->warm->vouched = identity_of(wanted);
}

bool warm_serves(const launch *wanted) {
    if (!wanted->warm || wanted->start == START_COLD) return false;
    if (wanted->start == START_WARM) return wanted->warm->vouched == identity_of(wanted);
    return target_kind_of(wanted->project)->serve != NULL;
}

void warm_close(warm_instance *warm) {
    instance_close(&warm->kept);
}

/* Gives the worker the kept instance, or a new one, or none if the game is to run inside it. */
static void take_instance(worker *self) {
    const launch *wanted = self->wanted;
    target_options options = options_of(wanted);
    bool warm = warm_serves(wanted);
    instance *kept = warm ? &wanted->warm->kept : NULL;
    if (kept && kept->process && kept->identity == instance_identity(&options) &&
        !process_has_ended(kept->process)) {
        self->game = *kept;
        *kept = (instance){0};
    } else if (warm || target_kind_of(wanted->project)->serve) {
        instance_start(&options, &self->game);
    }
}

/* An instance under unusual conditions does not displace a plain one, which more jobs can use. */
static void return_instance(worker *self) {
    const launch *wanted = self->wanted;
    bool plain = !memcmp(&wanted->conditions, &(conditions){0}, sizeof(conditions));
    if (self->game.process && wanted->warm && (plain || !wanted->warm->kept.process)) {
        warm_close(wanted->warm);
        wanted->warm->kept = self->game;
    } else {
        instance_close(&self->game);
    }
}

static _Noreturn void work(worker *self, worker_job *job, const void *context) {
    process_prepare_for_game(self->output, self->wanted->keep_last_line);
    /* A child of the game that returns into our code dies at once, instead of doing the job too. */
    input_tree_keep_from_children(&self->tree);
    shared_array_keep_from_children(&self->reply);
    replies = &self->reply;
    island_prepare(self->island, &self->tree, &self->island_tree);
    stop_reports_to(&self->tree.head->status);
    target_options options = options_of(self->wanted);
    driver *game = self->game.process
                       ? remote_connect(self->game.mailbox, self->game.lifeline)
                       : target_kind_of(options.project)->open(&options, &self->tree.head->status);
    if (self->wanted->costs) game->traits.costs = *self->wanted->costs;
    struct target *target = target_open(game, options.level != NULL, &self->tree);
    if (self->wanted->respawns)
        target_enable_respawns(target, self->wanted->known_crashes.count != 0);
    job(target, context);
    fflush(stdout);
    self->tree.head->status.call = CALL_NONE;
    _exit(EXIT_FINISHED);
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

/* Waits a moment for output and logs it. False once the worker can send no more. */
static bool collect_output(worker *self) {
    struct pollfd pipes[] = {{self->output, POLLIN, 0},
                             {self->game.status ? self->game.output : -1, POLLIN, 0}};
    poll(pipes, COUNT_OF(pipes), WATCH_MS);
    text printed = {0};
    bool open = process_read(self->output, &printed);
    if (self->game.status) process_read(self->game.output, &printed);
    if (self->wanted->window) {
        file_write_all(STDERR_FILENO, printed.items, printed.count);
    } else {
        add_to_log(self->wanted->log, &printed);
    }
    for (size_t i = 0; i < printed.count; i++)
        if (!printed.items[i]) printed.items[i] = ' ';
    add_to_log(&self->said, &printed);
    LIST_FREE(&printed);
    return open;
}

/* The inputs of the process that the job is waiting on. */
static input_tree *active_tree(worker *self) {
    return self->island->awaited ? &self->island_tree : &self->tree;
}

static const game_status *active_status(worker *self) {
    return self->game.status ? self->game.status : &active_tree(self)->head->status;
}

/* The process that runs the game's code for it. */
static pid_t active_process(const worker *self) {
    if (self->game.process) return instance_game_process(&self->game);
    return self->island->awaited ? self->island->process : self->process;
}

/* For any one process. */
static double allowed_mb(const struct project *project) {
    return (double)project->memory_mb * 3 / 2 + SPARE_MB;
}

static bool is_too_large(worker *self) {
    pid_t processes[] = {self->process, self->island->process, instance_game_process(&self->game)};
    for (size_t i = 0; i < COUNT_OF(processes); i++) {
        size_t bytes = processes[i] ? process_memory(processes[i]) : 0;
        if (bytes > self->peak_bytes) self->peak_bytes = bytes;
    }
    return self->peak_bytes > self->most_bytes;
}

static void report_cut(worker_report *out) {
    own_progress->cuts++;
    out->end = WORKER_FAULT;
    out->cause = string_copy("the run was stopped");
}

/* Returns when the worker has ended or should. */
static void watch(worker *self) {
    uint64_t calls_before = 0, ticks_before = own_progress->ticks;
    stopwatch in_call = {0};
    double looked = clock_seconds();
    for (useconds_t nap = 20; self->death.hung_seconds == 0 && !self->death.too_large;) {
        bool open = collect_output(self);
        if (process_has_ended(self->process)) break;
        if (self->game.process && process_has_ended(self->game.process)) break;
        self->cut = progress_must_stop();
        if (self->cut) break;
        if (!open) usleep(nap += nap < 10000 ? nap / 4 : 0);
        if (clock_seconds() - looked < WATCH_MS / 1000.0) continue;
        looked = clock_seconds();
        const game_status *game = active_status(self);
        game_call call = game->call;
        uint64_t calls = self->tree.head->ticks + game->calls;
        if (call != CALL_NONE && calls == calls_before) {
            stopwatch_look(&in_call, active_process(self), WATCH_MS / 1000.0);
        } else {
            in_call = (stopwatch){0};
        }
        calls_before = calls;
        double patience =
            self->wanted->project->hang_seconds * (call <= CALL_START ? LOADING_PATIENCE : 1);
        if (in_call.seconds > patience) self->death.hung_seconds = patience;
        self->death.too_large = is_too_large(self);
        own_progress->ticks = ticks_before + self->tree.head->ticks + self->island_tree.head->ticks;
        own_progress->resident_bytes = self->peak_bytes;
    }
    own_progress->ticks = ticks_before + self->tree.head->ticks;
}

/* Adds those that are new, of the strings in `bytes` that each end with `end`. */
static void add_each_once(string_list *out, const char *bytes, size_t size, char end) {
    for (size_t at = 0, length; at < size; at += length + 1) {
        const char *found = memchr(bytes + at, end, size - at);
        length = found ? (size_t)(found - bytes) - at : size - at;
        char *each = string_format("%.*s", (int)length, bytes + at);
        if (string_list_find(out, each) < 0) string_list_add(out, each);
        free(each);
    }
}

static void add_approximations(const worker *self) {
    const game_status *all[] = {&self->tree.head->status, &self->island_tree.head->status,
                                self->game.status};
    for (size_t i = 0; self->wanted->approximated && i < COUNT_OF(all) && all[i]; i++)
        add_each_once(self->wanted->approximated, all[i]->approximated,
                      strnlen(all[i]->approximated, sizeof all[i]->approximated), '\n');
}

static void add_files_read(const worker *self) {
    const game_status *all[] = {&self->tree.head->status, &self->island_tree.head->status,
                                self->game.status};
    string_list *out = self->wanted->files_read;
    for (size_t i = 0; out && i < COUNT_OF(all) && all[i]; i++) {
        size_t size = all[i]->files_bytes < sizeof all[i]->files ? all[i]->files_bytes : 0;
        if (all[i]->files_overflowed) string_list_add(out, FILES_UNKNOWN);
        add_each_once(out, all[i]->files, size, '\0');
    }
}

static bool exited_with(int wait_status, int code) {
    return WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == code;
}

/* NULL unless the game's heap has kept growing. */
static char *describe_leak(worker *self) {
    heap_peak heap = active_status(self)->heap;
    if (!heap_peak_is_leak(&heap)) return NULL;
    if (!heap.in_snapshots && (size_t)heap.bytes < self->peak_bytes / LEAK_SHARE_DIVISOR)
        return NULL;
    return string_format(LEAK_WORDS " about %s bytes a tick: its heap grew by %s MB in %s ticks",
                         number_brief(((uint64_t)heap.bytes - 1) / heap.ticks + 1).digits,
                         number_rounded((double)heap.bytes / (1 << 20)).digits,
                         number_brief(heap.ticks).digits);
}

static char *describe_lack_of_memory(worker *self) {
    text words = {0};
    text_printf(&words, "the worker %s",
                self->death.too_large             ? "grew too large"
                : self->death.game->out_of_memory ? "ran out of memory"
                                                  : "ran out of memory, or was killed");
    const struct project *project = self->wanted->project;
    double limit = fmin(machine_memory(), machine_address_space()) / (1 << 20);
    text_printf(&words, " (memory_mb is %" PRIu64, project->memory_mb);
    if (limit * container_share < allowed_mb(project))
        text_printf(&words, ", and this machine allows %.0f MB", limit);
    text_printf(&words, ")");
    char *leak = describe_leak(self);
    if (leak) text_printf(&words, "; %s", leak);
    free(leak);
    return text_take(&words);
}

static void take_reply(worker *self, text *out) {
    size_t size = *(const size_t *)self->reply.bytes;
    if (!size || size > self->reply.most - sizeof size) return;
    const char *bytes = shared_array_reach(&self->reply, sizeof size + size);
    text_add(out, bytes + sizeof size, size);
}

/* Stops what still runs, and judges the process that ended first. */
static void finish(worker *self, worker_report *out) {
    bool worker_ended = process_has_ended(self->process);
    int status = process_stop(self->process);
    process_death *death = &self->death;
    death->game = &active_tree(self)->head->status;
    death->wait_status = self->island->ended ? self->island->status : status;
    if (exited_with(status, EXIT_FINISHED) && self->tree.head->status.call == CALL_NONE) {
        out->end = WORKER_DONE;
        return;
    }
    int game_wait_status = instance_stop(&self->game);
    if (self->cut) {
        report_cut(out);
        return;
    }
    if (self->game.status && (!worker_ended || exited_with(status, EXIT_GAME_GONE))) {
        death->game = self->game.status;
        death->wait_status = game_wait_status;
    }
    collect_output(self);
    death->said = self->said.items;
    death->brief = self->wanted->brief;
    char *cause = NULL;
    if (death->game->out_of_memory || self->tree.head->status.out_of_memory) {
        out->end = WORKER_OUT_OF_MEMORY;
    } else if (!death->game->stop && !death->game->call && exited_with(status, EXIT_GAVE_UP)) {
        errno = EAGAIN; /* the worker's own message has gone to the log */
        process_give_up("start a worker's second process");
    } else {
        out->end = ending_judge(death, &cause);
    }
    if (out->end == WORKER_OUT_OF_MEMORY) {
        free(cause);
        cause = describe_lack_of_memory(self);
    }
    out->cause = cause;
    if (out->end == WORKER_CRASHED) {
        out->signature = death->game->crash.signature;
        out->survivable = death->game->crash.survivable;
    }
    input_tree_inputs(active_tree(self), &out->inputs);
}

/* False if the game turned out to need conditions.hold_all. */
static bool run_once(const launch *wanted, worker_job *job, const void *context,
                     worker_report *out) {
    *out = (worker_report){0};
    if (progress_must_stop()) {
        report_cut(out);
        return true;
    }
    double most = fmin(allowed_mb(wanted->project) * (1 << 20), machine_memory() * container_share);
    worker self = {.wanted = wanted, .most_bytes = (size_t)most};
    take_instance(&self);
    size_t tree_bytes = (size_t)(wanted->project->memory_mb + TREE_SPARE_MB) << 20;
    self.tree = input_tree_open(tree_bytes);
    self.island_tree = input_tree_open(tree_bytes);
    self.reply = shared_array_open(self.most_bytes);
    self.island = process_share(sizeof *self.island);
    self.tree.head->status.known_crashes = wanted->known_crashes;
    if (self.game.status) self.game.status->known_crashes = wanted->known_crashes;
    self.process = process_fork(&self.output);
    if (self.process == 0) work(&self, job, context);
    watch(&self);
    finish(&self, out);
    collect_output(&self);
    take_reply(&self, &out->reply);
    char *leak = wanted->leak ? describe_leak(&self) : NULL;
    if (leak) {
        free(*wanted->leak);
        *wanted->leak = leak;
    }
    /* How far an island had come that was not awaited is a matter of timing, so it does not count.
     */
    out->ticks = self.tree.head->ticks + (self.island->awaited ? self.island_tree.head->ticks : 0);
    bool settled = active_status(&self)->stop != STOP_NEEDS_HOLD_ALL;
    add_files_read(&self);
    add_approximations(&self);
    return_instance(&self);
    if (self.island->has_core) pool_return_core();
    munmap(self.island, sizeof *self.island);
    input_tree_close(&self.island_tree);
    input_tree_close(&self.tree);
    shared_array_close(&self.reply);
    close(self.output);
    LIST_FREE(&self.said);
    return settled;
}

void worker_run(const launch *wanted, worker_job *job, const void *context, worker_report *out) {
    if (run_once(wanted, job, context, out)) return;
    worker_report_free(out);
    launch wider = *wanted;
    wider.conditions.hold_all = true;
    run_once(&wider, job, context, out);
}

void worker_report_free(worker_report *report) {
    free(report->cause);
    report->cause = NULL;
    LIST_FREE(&report->inputs);
    LIST_FREE(&report->reply);
}
