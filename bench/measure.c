/* What the benchmarks share: clocks, memory, and timed runs of the checker. */
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "bench.h"

enum { MOST_RUNS = 9, ENOUGH_SECONDS = 3 };

static clockid_t engine_clock;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double measure_cpu_seconds(void) {
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

double measure_engine_seconds(void) {
    return seconds_on(engine_clock);
}

static double seconds_in(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

double measure_peak_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

void measure_reply(const void *figures, size_t size) {
    text reply = {0};
    text_add(&reply, figures, size);
    worker_reply(&reply);
}

static void do_nothing(struct target *target, const void *context) {
    (void)target, (void)context;
}

bool measure_in_worker(const struct session *session, const char *level, worker_job *job, void *out,
                       size_t size, struct error *error) {
    level_context game = session_context(session);
    search_options options = level_search_options(&game);
    launch wanted = session_launch(session, level);
    const function_set *skippable = &session->game.traits.skippable;
    if (skippable->count) wanted.skipped = skippable; /* as a check's searches do */
    worker_report report;
    warm_instance warm = {0};
    if (!session->game.traits.in_worker) { /* started beforehand, so that its clock is known */
        wanted.warm = &warm;
        wanted.start = START_SEARCH;
        worker_run(&wanted, do_nothing, NULL, &report);
        worker_report_free(&report);
        if (!warm.kept.process ||
            clock_getcpuclockid(instance_game_process(&warm.kept), &engine_clock) != 0)
            return FAIL(error, "%s: the game did not start", level);
    }
    worker_run(&wanted, job, &options, &report);
    warm_close(&warm);
    wire in = wire_open(&report.reply);
    bool ok = (report.end == WORKER_DONE && wire_get(&in, out, size)) ||
              FAIL(error, "%s: %s", level, report.cause ? report.cause : "no answer");
    worker_report_free(&report);
    return ok;
}

json_t *measure_results(void) {
    return json_load_file(BENCH_OUT "/results.json", 0, NULL);
}

static _Noreturn void become_foothold(const char *program, const char *const *arguments,
                                      unsigned jobs) {
    LIST(const char *) words = {0};
    LIST_PUSH(&words, "foothold");
    for (; *arguments; arguments++) LIST_PUSH(&words, *arguments);
    LIST_PUSH(&words, string_format("--jobs=%u", jobs));
    LIST_PUSH(&words, "--out=" BENCH_OUT);
    LIST_PUSH(&words, NULL);
    int nothing = open("/dev/null", O_WRONLY);
    if (nothing >= 0) dup2(nothing, STDOUT_FILENO);
    execv(program, (char *const *)words.items);
    _exit(2);
}

static bool run_once(const char *program, const char *const *arguments, unsigned jobs, timing *out,
                     struct error *error) {
    double began = clock_seconds();
    pid_t child = fork();
    if (child == 0) become_foothold(program, arguments, jobs);
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        return FAIL(error, "cannot run foothold");
    *out =
        (timing){clock_seconds() - began, seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
                 (double)usage.ru_maxrss / 1024, WEXITSTATUS(status)};
    return (WIFEXITED(status) && out->status != 2) ||
           FAIL(error, "foothold %s did not run", arguments[0]);
}

bool measure_ticks(const char *const *arguments, bool on_engine, json_t **out,
                   struct error *error) {
    const char *program =
        on_engine ? BUILD_DIR "/tests/support/foothold-engine" : BUILD_DIR "/foothold";
    setenv("FOOTHOLD_TEST_QUICK", "1", 1); /* the engine's costs, without its slowness */
    timing took;
    if (!run_once(program, arguments, 2, &took, error)) return false;
    *out = measure_results();
    return *out || FAIL(error, "foothold %s left no results", arguments[0]);
}

static int by_seconds(const void *a, const void *b) {
    double first = ((const timing *)a)->seconds, second = ((const timing *)b)->seconds;
    return (first > second) - (first < second);
}

bool measure_command(const char *const *arguments, unsigned jobs, timing *out,
                     struct error *error) {
    timing runs[MOST_RUNS];
    size_t count = 0;
    for (double spent = 0; count < MOST_RUNS && spent < ENOUGH_SECONDS; count++) {
        if (!run_once(BUILD_DIR "/foothold", arguments, jobs, &runs[count], error)) return false;
        spent += runs[count].seconds;
    }
    qsort(runs, count, sizeof *runs, by_seconds);
    *out = runs[count / 2];
    return true;
}
