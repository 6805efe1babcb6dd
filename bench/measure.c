#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "bench.h"

enum { MOST_RUNS = 9, ENOUGH_SECONDS = 3 };

double measure_cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double seconds_in(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static _Noreturn void become_foothold(const char *const *arguments) {
    static const char *const ending[] = {"--jobs", "2", "--out", (BUILD_DIR "/bench-out"), NULL};
    LIST(const char *) words = {0};
    LIST_PUSH(&words, "foothold");
    for (; *arguments; arguments++) LIST_PUSH(&words, *arguments);
    for (size_t i = 0; i < COUNT_OF(ending); i++) LIST_PUSH(&words, ending[i]);
    int nothing = open("/dev/null", O_WRONLY);
    if (nothing >= 0) dup2(nothing, STDOUT_FILENO);
    execv(BUILD_DIR "/foothold", (char *const *)words.items);
    _exit(127);
}

static bool run_once(const char *const *arguments, int wanted, timing *out, error *why) {
    double began = clock_seconds();
    pid_t child = fork();
    if (child == 0) become_foothold(arguments);
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) return FAIL(why, "cannot run foothold");
    *out =
        (timing){clock_seconds() - began, seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
                 (double)usage.ru_maxrss / 1024};
    return (WIFEXITED(status) && WEXITSTATUS(status) == wanted) ||
           FAIL(why, "foothold %s did not exit with status %d", arguments[0], wanted);
}

static int by_seconds(const void *a, const void *b) {
    double first = ((const timing *)a)->seconds, second = ((const timing *)b)->seconds;
    return (first > second) - (first < second);
}

bool measure_command(const char *const *arguments, int status, timing *out, error *why) {
    timing runs[MOST_RUNS];
    size_t count = 0;
    for (double spent = 0; count < MOST_RUNS && spent < ENOUGH_SECONDS; count++) {
        if (!run_once(arguments, status, &runs[count], why)) return false;
        spent += runs[count].seconds;
    }
    qsort(runs, count, sizeof *runs, by_seconds);
    *out = runs[count / 2];
    return true;
}
