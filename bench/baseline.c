/* The baseline is a plain breadth-first search over the same target: every input from every state,
 * with a snapshot of each. It is stopped once it has lost by far, or has filled its memory. */
#include <stdio.h>

#include "bench.h"

enum { SEEDS = 5 };

static const double most_ratio = 500, most_seconds = 30;
static const size_t most_bytes = (size_t)1 << 30;

typedef struct timed_search {
    double seconds, depth;
    bool finished;
} timed_search;

typedef LIST(snapshot *) frontier;

static double allowed_seconds;

static bool has_won(void *context, const fh_view *view) {
    timed_search *ours = context;
    if (view->status == FH_WON && !ours->finished)
        *ours = (timed_search){measure_cpu_seconds() - ours->seconds, 0, true};
    return view->status == FH_WON;
}

static void search_our_way(struct target *target, const void *context) {
    timed_search ours = {.seconds = measure_cpu_seconds()};
    search_options options = *(const search_options *)context;
    options.stepper.goal = (goal_predicate){has_won, &ours};
    search_result searched;
    search_run(target, &options, &searched);
    ours.depth = (double)inputs_ticks(&searched.route);
    measure_reply(&ours, sizeof ours);
    search_result_free(&searched);
}

/* Returns whether a state won. */
static bool expand(struct target *target, const stepper_options *options, const snapshot *from,
                   table *seen, frontier *next) {
    for (size_t i = 0; i < options->mask_count; i++) {
        target_restore(target, from);
        fh_status status = target_step(target, options->masks[i])->status;
        if (status == FH_WON) return true;
        if (status == FH_PLAYING && table_add(seen, target_identity(target)))
            LIST_PUSH(next, target_save(target));
    }
    return false;
}

static void search_breadth_first(struct target *target, const void *context) {
    static table seen; /* these end with the worker */
    static frontier queue;
    LIST_PUSH(&queue, target_save(target));
    double began = measure_cpu_seconds();
    timed_search plain = {0};
    for (size_t i = 0; i < queue.count && !plain.finished; i++) {
        if (i % 64 == 0 && (measure_cpu_seconds() - began > allowed_seconds ||
                            target_memory(target) + table_bytes(&seen) > most_bytes))
            break;
        plain.depth = snapshot_depth(queue.items[i]) + 1;
        plain.finished = expand(target, &((const search_options *)context)->stepper, queue.items[i],
                                &seen, &queue);
        target_release(target, queue.items[i]);
    }
    plain.seconds = measure_cpu_seconds() - began;
    measure_reply(&plain, sizeof plain);
}

bool bench_baseline(const struct session *session, struct error *error) {
    const char *level = session->levels.items[0].name;
    timed_search ours = {0}, plain;
    struct session seeded = *session;
    for (int seed = 0; seed < SEEDS; seed++, seeded.project.seed++) {
        timed_search one;
        if (!measure_in_worker(&seeded, level, search_our_way, &one, sizeof one, error))
            return false;
        if (!one.finished) return FAIL(error, "%s: no route was found", level);
        ours = (timed_search){ours.seconds + one.seconds / SEEDS, ours.depth + one.depth / SEEDS,
                              true};
    }
    allowed_seconds =
        most_ratio * ours.seconds < most_seconds ? most_ratio * ours.seconds : most_seconds;
    if (!measure_in_worker(session, level, search_breadth_first, &plain, sizeof plain, error))
        return false;
    printf("%s: a first route through %s\n", session->game.name, level);
    printf("  the search     %9.4f s, the mean of %d seeds\n", ours.seconds, SEEDS);
    printf("  breadth first  %9.4f s, %s at depth %.0f (our route has %.0f ticks): %s%.0f times as "
           "long\n",
           plain.seconds, plain.finished ? "finished" : "stopped", plain.depth, ours.depth,
           plain.finished ? "" : "over ", plain.seconds / ours.seconds);
    return true;
}
