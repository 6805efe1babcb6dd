/* The same commands with one worker and with two. */
#include <stdio.h>
#include <string.h>

#include "bench.h"

static json_t *timeless_results(void) {
    json_t *document = measure_results(), *list = json_incref(json_object_get(document, "results"));
    for (size_t i = 0; i < json_array_size(list); i++)
        json_object_del(json_array_get(list, i), "seconds");
    json_decref(document);
    return list;
}

/* Appends the name of the level that took the most ticks, if `hardest` is not NULL. */
static bool compare(const char *label, const char *const *arguments, text *hardest,
                    struct error *error) {
    timing took[2];
    json_t *made[2] = {NULL, NULL};
    bool ok = true;
    for (unsigned jobs = 1; ok && jobs <= 2; jobs++) {
        ok = measure_command(arguments, jobs, &took[jobs - 1], error);
        made[jobs - 1] = timeless_results();
    }
    if (ok)
        printf("  %-34s %8.3f %8.3f %7.2f %7.0f  %s\n", label, took[0].seconds, took[1].seconds,
               took[0].seconds / took[1].seconds, took[1].peak_mb,
               json_equal(made[0], made[1]) ? "the same" : "DIFFERENT");
    const json_t *most = json_array_get(made[0], 0);
    for (size_t i = 0; i < json_array_size(made[0]); i++) {
        const json_t *each = json_array_get(made[0], i);
        if (json_number_value(json_object_get(each, "ticks")) >
            json_number_value(json_object_get(most, "ticks")))
            most = each;
    }
    if (ok && hardest)
        text_printf(hardest, "%s", json_string_value(json_object_get(most, "level")));
    json_decref(made[0]);
    json_decref(made[1]);
    return ok;
}

bool bench_workers(const struct session *session, struct error *error) {
    const char *target = session->project.target;
    printf("%-36s %8s %8s %7s %7s  %s\n", session->game.name, "1 worker", "2", "ratio", "MB",
           "results");
    /* Puff's own levels take milliseconds. Under the ceiling they are hard. */
    bool is_puff = strcmp(session->game.name, "puff") == 0;
    const char *change = is_puff ? "--set=ROOF=80" : NULL;
    text hardest = {0};
    bool ok =
        compare(is_puff ? "every level, ROOF=80" : "every level",
                WORDS("check", target, "--only=reach", "--fresh", change), &hardest, error) &&
        compare("the hardest of them",
                WORDS("check", target, "--only=reach", "--fresh", "--level", hardest.items, change),
                NULL, error);
    LIST_FREE(&hardest);
    return ok;
}
