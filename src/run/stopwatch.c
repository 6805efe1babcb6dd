#include "run/stopwatch.h"

#include <dirent.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

/* Of /proc/PID/stat, as proc(5) numbers them. */
enum { STATE_FIELD = 3, USER_TIME_FIELD = 14, SYSTEM_TIME_FIELD = 15, MOST_STAT_BYTES = 4096 };

typedef struct task_stat {
    bool awake; /* it is running, or would be if the machine let it */
    double cpu_seconds;
} task_stat;

/* Takes `path`. A task that cannot be read counts as asleep. */
static task_stat read_stat(char *path) {
    task_stat task = {0};
    text line = {0};
    struct error ignored;
    /* The name before the state may hold anything, brackets included. */
    char *rest =
        file_read(path, MOST_STAT_BYTES, &line, &ignored) ? strrchr(line.items, ')') : NULL;
    strsep(&rest, " ");
    for (int number = STATE_FIELD; rest && number <= SYSTEM_TIME_FIELD; number++) {
        const char *field = strsep(&rest, " ");
        if (number == STATE_FIELD) task.awake = strchr("RDTt", *field) != NULL;
        if (number >= USER_TIME_FIELD)
            task.cpu_seconds += strtod(field, NULL) / (double)sysconf(_SC_CLK_TCK);
    }
    LIST_FREE(&line);
    free(path);
    return task;
}

static unsigned count_awake_threads(pid_t process) {
    char *folder = string_format("/proc/%d/task", (int)process);
    DIR *threads = opendir(folder);
    unsigned awake = 0;
    for (const struct dirent *each; threads && (each = readdir(threads));)
        if (*each->d_name != '.')
            awake += read_stat(string_format("%s/%s/stat", folder, each->d_name)).awake;
    if (threads) closedir(threads);
    free(folder);
    return awake;
}

void stopwatch_look(stopwatch *watch, pid_t process, double interval) {
    task_stat caller =
        read_stat(string_format("/proc/%d/task/%d/stat", (int)process, (int)process));
    task_stat all = read_stat(string_format("/proc/%d/stat", (int)process));
    double passed = caller.cpu_seconds - watch->main_cpu;
    if (!caller.awake) {
        /* It may be waiting for the other threads, which take as long as one of them does. */
        unsigned awake = count_awake_threads(process);
        passed = awake ? (all.cpu_seconds - watch->process_cpu) / awake : interval;
    }
    double seconds = watch->process == process ? watch->seconds + fmax(passed, 0) : 0;
    *watch = (stopwatch){seconds, process, caller.cpu_seconds, all.cpu_seconds};
}
