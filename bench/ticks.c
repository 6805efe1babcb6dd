/* What a level of puff costs in ticks, which are the same on every machine. */
#include <stdio.h>
#include <string.h>

#include "bench.h"

#define PUFF EXAMPLE("puff")

static const struct {
    const char *label;
    const char *arguments[8];
    bool on_engine;
    uint64_t target; /* for each level */
} commands[] = {
    {"reach, ROOF=80", {"check", PUFF, "--only", "reach", "--set", "ROOF=80"}, false, 1000000},
    {"the same, from nothing",
     {"check", PUFF, "--only", "reach", "--set", "ROOF=80", "--fresh"},
     false,
     1000000},
    {"every check, at an engine's costs", {"check", PUFF}, true, 300000},
};

static bool has_text(const json_t *result, const char *key, const char *wanted) {
    const char *value = json_string_value(json_object_get(result, key));
    return value && wanted && strcmp(value, wanted) == 0;
}

/* Of all the results for the level that `one` is about. */
static uint64_t ticks_of_level(const json_t *all, const json_t *one) {
    const char *level = json_string_value(json_object_get(one, "level"));
    uint64_t ticks = 0;
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *result = json_array_get(all, i);
        if (has_text(result, "level", level))
            ticks += (uint64_t)json_number_value(json_object_get(result, "ticks"));
    }
    return ticks;
}

bool bench_ticks(struct error *error) {
    printf("%-34s %8s %15s %10s\n", "puff", "failures", "costliest level", "of target");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        json_t *whole;
        if (!measure_ticks(commands[i].arguments, commands[i].on_engine, &whole, error))
            return false;
        const json_t *all = json_object_get(whole, "results");
        uint64_t most = 0;
        unsigned failures = 0;
        for (size_t j = 0; j < json_array_size(all); j++) {
            uint64_t ticks = ticks_of_level(all, json_array_get(all, j));
            if (ticks > most) most = ticks;
            failures += has_text(json_array_get(all, j), "outcome", "fail");
        }
        printf("%-34s %8u %15s %9.0f%%\n", commands[i].label, failures, number_brief(most).digits,
               100 * (double)most / (double)commands[i].target);
        json_decref(whole);
    }
    return true;
}
