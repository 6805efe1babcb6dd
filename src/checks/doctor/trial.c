#include "checks/doctor/trial.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "run/process.h"

/* A rewind plays PREVIEW_TICKS of the route and undoes them, and then DETOUR_TICKS at random. */
enum { REWIND_EVERY = 12, PREVIEW_TICKS = 36, DETOUR_TICKS = 8 };

static const uint64_t least_address = (uint64_t)1 << 36, address_end = (uint64_t)1 << 48;

const variation no_variation;

static size_t log_bytes(const inputs *route) {
    return sizeof(view_log) + (inputs_ticks(route) + 1) * sizeof(observation);
}

view_log *view_log_new(const inputs *route) {
    return process_share(log_bytes(route));
}

void view_log_free(view_log *log, const inputs *route) {
    munmap(log, log_bytes(route));
}

size_t view_logs_differ_at(const view_log *a, const view_log *b, size_t first, view_fields which) {
    for (size_t tick = first; tick < a->count && tick < b->count; tick++)
        if (!observations_equal(&a->items[tick], &b->items[tick], which)) return tick;
    return SIZE_MAX;
}

bool view_logs_equal(const view_log *a, const view_log *b) {
    return a->count == b->count && view_logs_differ_at(a, b, 0, VIEW_ALL) == SIZE_MAX;
}

/* A mode may be the address of the game's present room or state. If every run has the game in the
 * worker, we can ask whether that address is mapped; otherwise its size must decide. */
static bool is_address(const level_context *level, uint64_t mode) {
    static uint64_t last;
    static bool mapped;
    if (mode < least_address || mode >= address_end) return false;
    if (!level->game->traits.in_worker || level->launch.warm) return true;
    if (mode == last) return mapped;
    last = mode;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only asked about. */
    void *page = (void *)(uintptr_t)(mode - mode % (uint64_t)sysconf(_SC_PAGESIZE));
    return mapped = msync(page, 1, MS_ASYNC) == 0;
}

observation trial_observe(const level_context *level, const fh_view *view) {
    observation seen = observation_of(view);
    if (is_address(level, seen.mode)) seen.mode = least_address;
    return seen;
}

static void play_and_undo(struct target *target, const inputs *moves) {
    snapshot *before = target_save(target);
    target_play(target, moves);
    target_restore(target, before);
    target_release(target, before);
}

void trial_play(struct target *target, const level_context *level, const variation *varied,
                const inputs *route, uint32_t unrestored, view_log *out) {
    target_set_probes(target, (target_probes){unrestored, true});
    out->count = 0;
    if (varied->prelude) play_and_undo(target, varied->prelude);
    out->items[0] = trial_observe(level, target_observe(target));
    out->count = 1;
    uint64_t tick = 0;
    for (input_cursor at = inputs_begin(route);
         out->items[tick].status == FH_PLAYING && inputs_next(&at); out->count++) {
        /* Counted from each change of input, so that shrinking a route does not move them. */
        uint32_t held_for = at.next[-1].ticks - at.left - 1;
        bool due = varied->seldom ? tick % PREVIEW_TICKS == 0 : held_for % REWIND_EVERY == 0;
        if (varied->rewound && due) {
            inputs moves = {0};
            inputs_add_slice(&moves, route, tick, tick + PREVIEW_TICKS);
            play_and_undo(target, &moves);
            moves.count = 0;
            rng random = {tick};
            for (int half = 0; half < 2; half++) {
                uint32_t choice = rng_below(&random, (uint32_t)level->inputs->masks.count);
                inputs_add(&moves, level->inputs->masks.items[choice], DETOUR_TICKS / 2);
            }
            play_and_undo(target, &moves);
            LIST_FREE(&moves);
        }
        if (varied->drawn) target_draw(target, NULL);
        out->items[++tick] = trial_observe(level, target_step(target, at.held));
    }
}

uint64_t trial_ticks(const variation *varied, const inputs *route) {
    uint64_t ticks = inputs_ticks(route);
    uint64_t rewinds =
        varied->seldom ? 1 + ticks / PREVIEW_TICKS : route->count + ticks / REWIND_EVERY;
    return ticks + (varied->rewound ? rewinds : 0) * (PREVIEW_TICKS + DETOUR_TICKS) +
           (varied->prelude ? inputs_ticks(varied->prelude) : 0);
}

void trial_work(const level_context *level, const variation *varied, worker_job *job,
                const void *context, worker_report *out, struct result *result) {
    launch wanted = level_launch(level, varied->after_reset ? START_WARM : START_COLD);
    wanted.conditions = varied->conditions;
    if (varied->drawn) wanted.skipped = NULL;
    wanted.log = NULL;
    /* The reset is what is being tested, so it is vouched for only in a copy. */
    warm_instance borrowed = {0};
    wanted.warm = varied->after_reset ? &borrowed : NULL;
    if (wanted.warm) borrowed.kept = level->launch.warm->kept;
    warm_vouch(&wanted);
    worker_run(&wanted, job, context, out);
    if (wanted.warm) level->launch.warm->kept = borrowed.kept;
    result->ticks += out->ticks;
    if (out->end == WORKER_OUT_OF_MEMORY) result_judge_ending(result, out->end, out->cause);
}

typedef struct play_request {
    const level_context *level;
    const variation *varied;
    const inputs *route;
    view_log *log;
} play_request;

static void play_job(struct target *target, const void *context) {
    const play_request *wanted = context;
    trial_play(target, wanted->level, wanted->varied, wanted->route, 0, wanted->log);
}

char *trial_run(const level_context *level, const variation *varied, const inputs *route,
                view_log *out, struct result *result) {
    worker_report report;
    trial_work(level, varied, play_job, &(play_request){level, varied, route, out}, &report,
               result);
    size_t most = inputs_ticks(route) + 1; /* a crashing game may have written anywhere */
    if (out->count > most) out->count = most;
    char *death = worker_end_is_games_fault(report.end)
                      ? string_format("%.*s", (int)strcspn(report.cause, "\n"), report.cause)
                      : NULL;
    worker_report_free(&report);
    return death;
}

bool trial_differs(const level_context *level, const variation *control, const variation *varied,
                   const inputs *route, difference *out, struct result *result) {
    view_log *was = view_log_new(route), *is = view_log_new(route);
    free(trial_run(level, control, route, was, result));
    char *death = trial_run(level, varied, route, is, result), *words = NULL;
    size_t tick = view_logs_differ_at(was, is, 0, VIEW_ALL);
    /* A death on a detour is the game's own fault, and for another check to find. */
    bool has_detours = varied->rewound || varied->prelude;
    if (tick != SIZE_MAX) {
        words = observation_difference(&is->items[tick], &was->items[tick]);
    } else if (death && !has_detours && is->count < was->count) {
        tick = is->count;
        words = string_copy(death);
    }
    if (words) {
        free(out->words);
        *out = (difference){tick, position_of_observation(&was->items[tick]), words};
    }
    free(death);
    view_log_free(was, route);
    view_log_free(is, route);
    return tick != SIZE_MAX;
}
