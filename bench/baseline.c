/* The baseline is a plain breadth-first search over the same host: every input from every state,
 * with a snapshot of each. It is stopped once it has lost by far, or has filled its memory. */
#include <stdio.h>

#include "bench.h"

enum { SEEDS = 5 };

static const double most_ratio = 500, most_seconds = 30;
static const size_t most_bytes = (size_t)1 << 30;

typedef struct race {
    double seconds, depth;
    bool finished;
} race;

typedef LIST(snapshot *) layer;

static double allowed_seconds;

static bool has_won(void *context, const fh_view *view) {
    race *ours = context;
    if (view->status == FH_WON && !ours->finished)
        *ours = (race){measure_cpu_seconds() - ours->seconds, 0, true};
    return view->status == FH_WON;
}

static void search_our_way(host *running, const void *context) {
    race ours = {.seconds = measure_cpu_seconds()};
    search_options options = *(const search_options *)context;
    options.walk.quest = (quest){has_won, &ours};
    search_result searched;
    search_run(running, &options, &searched);
    ours.depth = (double)inputs_ticks(&searched.route);
    measure_reply(&ours, sizeof ours);
    search_result_free(&searched);
}

/* Returns whether a state won. */
static bool expand(host *running, const walk_options *options, const snapshot *from, table *seen,
                   layer *next) {
    for (size_t i = 0; i < options->mask_count; i++) {
        host_restore(running, from);
        fh_status status = host_step(running, options->masks[i])->status;
        if (status == FH_WON) return true;
        if (status == FH_PLAYING && table_add(seen, host_identity(running)))
            LIST_PUSH(next, host_save(running));
    }
    return false;
}

static void search_breadth_first(host *running, const void *context) {
    static table seen; /* these end with the worker */
    static layer queue;
    LIST_PUSH(&queue, host_save(running));
    double began = measure_cpu_seconds();
    race plain = {0};
    for (size_t i = 0; i < queue.count && !plain.finished; i++) {
        if (i % 64 == 0 && (measure_cpu_seconds() - began > allowed_seconds ||
                            host_memory(running) + table_bytes(&seen) > most_bytes))
            break;
        plain.depth = snapshot_depth(queue.items[i]) + 1;
        plain.finished = expand(running, &((const search_options *)context)->walk, queue.items[i],
                                &seen, &queue);
        host_release(running, queue.items[i]);
    }
    plain.seconds = measure_cpu_seconds() - began;
    measure_reply(&plain, sizeof plain);
}

bool bench_baseline(const setup *ready, error *why) {
    const char *level = ready->levels.items[0].name;
    race ours = {0}, plain;
    setup seeded = *ready;
    for (int seed = 0; seed < SEEDS; seed++, seeded.project.seed++) {
        race one;
        if (!measure_in_worker(&seeded, level, search_our_way, &one, sizeof one, why)) return false;
        if (!one.finished) return FAIL(why, "%s: no route was found", level);
        ours = (race){ours.seconds + one.seconds / SEEDS, ours.depth + one.depth / SEEDS, true};
    }
    allowed_seconds =
        most_ratio * ours.seconds < most_seconds ? most_ratio * ours.seconds : most_seconds;
    if (!measure_in_worker(ready, level, search_breadth_first, &plain, sizeof plain, why))
        return false;
    printf("%s: a first route through %s\n", ready->game.name, level);
    printf("  the search     %9.4f s, the mean of %d seeds\n", ours.seconds, SEEDS);
    printf("  breadth first  %9.4f s, %s at depth %.0f (our route has %.0f ticks): %s%.0f times as "
           "long\n",
           plain.seconds, plain.finished ? "finished" : "stopped", plain.depth, ours.depth,
           plain.finished ? "" : "over ", plain.seconds / ours.seconds);
    return true;
}
