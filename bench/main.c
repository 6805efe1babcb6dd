/* foothold-bench [NAME]... [TARGET] */
#include <stdio.h>
#include <string.h>

#include "bench.h"

static const struct {
    const char *name;
    bool (*alone)(struct error *error);
    bool (*of_game)(const struct session *session, struct error *error);
} benches[] = {
    {"commands", bench_commands, NULL}, {"rate", NULL, bench_rate},
    {"baseline", NULL, bench_baseline}, {"workers", NULL, bench_workers},
    {"exhaust", bench_exhaust, NULL},   {"scale", bench_scale, NULL},
    {"loop", bench_loop, NULL},         {"queue", bench_queue, NULL},
    {"bodies", bench_bodies, NULL},
};

static const char *const example_games[] = {EXAMPLE("puff"),
                                            HAS_SCRIPTS ? EXAMPLE("canvas") : NULL};

static bool run_on_game(size_t which, const char *target, struct error *error) {
    struct session session;
    bool ok = session_open(&(session_options){.target = target, .fresh = true}, &session, error) &&
              benches[which].of_game(&session, error);
    session_free(&session);
    return ok;
}

static bool run(size_t which, const char *target, struct error *error) {
    putchar('\n');
    if (benches[which].alone) return benches[which].alone(error);
    if (target) return run_on_game(which, target, error);
    for (size_t i = 0; i < COUNT_OF(example_games) && example_games[i]; i++)
        if (!run_on_game(which, example_games[i], error)) return false;
    return true;
}

static int usage(void) {
    printf("Usage: foothold-bench [NAME]... [TARGET]\n\nWith a TARGET, the benchmarks that take a "
           "game run on that one. The names are:");
    for (size_t i = 0; i < COUNT_OF(benches); i++) printf(" %s", benches[i].name);
    putchar('\n');
    return 2;
}

int main(int count, char **arguments) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    const char *target = NULL;
    unsigned named = 0;
    for (int i = 1; i < count; i++) {
        size_t which = 0;
        while (which < COUNT_OF(benches) && strcmp(benches[which].name, arguments[i]) != 0) which++;
        if (which < COUNT_OF(benches)) {
            named |= 1u << which;
        } else if (target || arguments[i][0] == '-') {
            return usage();
        } else {
            target = arguments[i];
        }
    }
    for (size_t i = 0; i < COUNT_OF(benches); i++) {
        bool wanted = named ? named >> i & 1 : !target || benches[i].of_game;
        struct error error;
        if (!wanted || run(i, target, &error)) continue;
        fprintf(stderr, "foothold-bench: %s\n", error.message);
        return 2;
    }
    return 0;
}
