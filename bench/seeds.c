/* What 1,000 seeds of a small generated level cost, and how large their reports are. */
#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "bench.h"

#define GENERATED (BUILD_DIR "/bench/generated/foothold.ini")

static double kilobytes_of(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? (double)info.st_size / 1000 : 0;
}

bool bench_seeds(struct error *error) {
    static const char config[] = "[game]\nmodule = ../track.so\nlevels = 3\n";
    timing took;
    if (!file_write(GENERATED, config, sizeof config - 1, error) ||
        !measure_command(
            WORDS("check", GENERATED, "--only=reach", "--set=GENERATED=1", "--seeds=1..1000"), 2,
            &took, error))
        return false;
    json_t *document = measure_results();
    const json_t *row = json_array_get(json_object_get(document, "seeds"), 0);
    printf("1,000 seeds, %zu of them bad: %.1f s on two cores, %.1f s of CPU; report.html is %.0f "
           "KB, and results.json %.0f KB\n",
           json_array_size(json_object_get(row, "failed")), took.seconds, took.cpu_seconds,
           kilobytes_of(BENCH_OUT "/report.html"), kilobytes_of(BENCH_OUT "/results.json"));
    json_decref(document);
    return true;
}
