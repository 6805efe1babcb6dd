/* The time that the commands which users wait for take, on puff. */
#include <stdio.h>

#include "bench.h"

#define PUFF EXAMPLE("puff")

static const struct {
    const char *label;
    const char *arguments[12];
    int status;
    double target_seconds;
} commands[] = {
    {"reach, from nothing", {"check", PUFF, "--only", "reach", "--fresh"}, 0, 1},
    {"reach, from saved routes", {"check", PUFF, "--only", "reach"}, 0, 0.1},
    {"reach, ROOF=80", {"check", PUFF, "--only", "reach", "--set", "ROOF=80"}, 1, 20},
    {"every check", {"check", PUFF}, 0, 10},
    {"40 bot runs on each level", {"check", PUFF, "--only", "bot", "--bot", "careful"}, 0, 10},
    {"margins", {"margins", PUFF}, 0, 120},
};

bool bench_commands(struct error *error) {
    printf("%-34s %9s %9s %10s %11s\n", "puff, on two cores", "seconds", "CPU", "of target",
           "MB a worker");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        timing took;
        if (!measure_command(commands[i].arguments, 2, &took, error)) return false;
        if (took.status != commands[i].status)
            return FAIL(error, "%s: the status was %d", commands[i].label, took.status);
        printf("%-34s %9.3f %9.3f %9.0f%% %11.0f\n", commands[i].label, took.seconds,
               took.cpu_seconds, 100 * took.seconds / commands[i].target_seconds, took.peak_mb);
    }
    return true;
}
