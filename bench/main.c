/* foothold-bench [NAME]... [TARGET [--level=LEVEL]...]... */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    {"bodies", bench_bodies, NULL},     {"ticks", bench_ticks, NULL},
    {"seeds", bench_seeds, NULL},
};

static const char *const example_games[] = {EXAMPLE("puff"), EXAMPLE("cave"),
                                            HAS_SCRIPTS ? EXAMPLE("canvas") : NULL};
static const char level_flag[] = "--level=";

static LIST(session_options) games;

static bool run(size_t which, struct error *error) {
    putchar('\n');
    if (benches[which].alone) return benches[which].alone(error);
    bool ok = true;
    for (size_t i = 0; ok && i < games.count; i++) {
        struct session session;
        ok = session_open(&games.items[i], &session, error) &&
             benches[which].of_game(&session, error);
        session_free(&session);
    }
    return ok;
}

static void add_game(const char *target) {
    LIST_PUSH(&games, ((session_options){.target = target, .fresh = true}));
}

/* The other benchmarks would take an engine too long. `./dev engines` leaves Godot in `folder`. */
static bool rate_godot_example(struct error *error) {
    static const char folder[] = BUILD_DIR "/deps/bin";
    if (access(BUILD_DIR "/deps/bin/godot", X_OK) != 0) {
        printf("\nThe Godot example is left out; run ./dev engines first.\n");
        return true;
    }
    char *path = string_format("%s:%s", folder, getenv("PATH") ? getenv("PATH") : "");
    setenv("PATH", path, 1);
    free(path);
    struct session session;
    bool ok = session_open(&(session_options){.target = EXAMPLE("godot"), .fresh = true}, &session,
                           error) &&
              bench_rate(&session, error);
    session_free(&session);
    return ok;
}

static int usage(void) {
    printf("Usage: foothold-bench [NAME]... [TARGET [--level=LEVEL]...]...\n\nWith targets, the "
           "benchmarks that take a game run on those. The names are:");
    for (size_t i = 0; i < COUNT_OF(benches); i++) printf(" %s", benches[i].name);
    putchar('\n');
    return 2;
}

int main(int count, char **arguments) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsigned named = 0;
    for (int i = 1; i < count; i++) {
        size_t which = 0;
        while (which < COUNT_OF(benches) && strcmp(benches[which].name, arguments[i]) != 0) which++;
        if (which < COUNT_OF(benches)) {
            named |= 1u << which;
        } else if (games.count && strncmp(arguments[i], level_flag, strlen(level_flag)) == 0) {
            string_list_add(&LIST_LAST(&games).levels, arguments[i] + strlen(level_flag));
        } else if (arguments[i][0] == '-') {
            return usage();
        } else {
            add_game(arguments[i]);
        }
    }
    bool examples = !games.count;
    for (size_t i = 0; examples && i < COUNT_OF(example_games) && example_games[i]; i++)
        add_game(example_games[i]);
    for (size_t i = 0; i < COUNT_OF(benches); i++) {
        bool wanted = named ? named >> i & 1 : examples || benches[i].of_game;
        struct error error;
        bool with_godot = examples && benches[i].of_game == bench_rate;
        if (!wanted || (run(i, &error) && (!with_godot || rate_godot_example(&error)))) continue;
        fprintf(stderr, "foothold-bench: %s\n", error.message);
        return 2;
    }
    return 0;
}
