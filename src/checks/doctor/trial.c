#include "checks/doctor/trial.h"

#include <string.h>
#include <sys/mman.h>

enum { REWIND_EVERY = 12, PREVIEW_TICKS = 36, DETOUR_TICKS = 8 };

void input_lists_free(input_lists *lists) {
    for (size_t i = 0; i < lists->count; i++) LIST_FREE(&lists->items[i]);
    LIST_FREE(lists);
}

static size_t sightings_bytes(const inputs *route) {
    return sizeof(sightings) + (inputs_ticks(route) + 1) * sizeof(sight);
}

sightings *sightings_new(const inputs *route) {
    sightings *made = mmap(NULL, sightings_bytes(route), PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (made == MAP_FAILED) memory_exhausted();
    return made;
}

void sightings_free(sightings *old, const inputs *route) {
    munmap(old, sightings_bytes(route));
}

static void play_and_undo(struct target *target, const inputs *moves) {
    snapshot *before = target_save(target);
    target_play(target, moves);
    target_restore(target, before);
    target_release(target, before);
}

static void rewind_once(struct target *target, const input_set *allowed, const inputs *route,
                        uint64_t tick) {
    inputs moves = {0};
    inputs_add_slice(&moves, route, tick, tick + PREVIEW_TICKS);
    play_and_undo(target, &moves);
    moves.count = 0;
    rng random = {tick};
    for (int half = 0; half < 2; half++)
        inputs_add(&moves, allowed->masks.items[rng_below(&random, (uint32_t)allowed->masks.count)],
                   DETOUR_TICKS / 2);
    play_and_undo(target, &moves);
    LIST_FREE(&moves);
}

void trial_play(struct target *target, const variation *varied, const input_set *allowed,
                const inputs *route, uint32_t unrestored, sightings *out) {
    target_set_probes(target, (target_probes){unrestored, true});
    out->count = 0;
    for (size_t i = 0; i < varied->prelude_count; i++) play_and_undo(target, &varied->preludes[i]);
    const fh_view *view = target_observe(target);
    uint64_t tick = 0;
    out->sights[out->count++] = sight_of(view);
    for (size_t i = 0; i < route->count; i++) {
        for (uint32_t held = 0; held < route->items[i].ticks; held++, tick++) {
            if (!sight_is_playing(&out->sights[tick])) return;
            /* Counted from each change of input, so that shrinking a route does not move them. */
            if (varied->rewound && held % REWIND_EVERY == 0)
                rewind_once(target, allowed, route, tick);
            if (varied->drawn) target_draw(target, NULL);
            out->sights[tick + 1] = sight_of(target_step(target, route->items[i].held));
            out->count++;
        }
    }
}

void trial_run_job(const level_context *level, conditions changed, worker_job *job,
                   const void *context, worker_report *out, struct result *result) {
    launch wanted = level->launch;
    wanted.conditions = changed;
    wanted.log = NULL;
    worker_run(&wanted, job, context, out);
    result->ticks += out->ticks;
}

typedef struct run {
    const variation *varied;
    const input_set *allowed;
    const inputs *route;
    sightings *seen;
    worker_report report;
} run;

static void play_job(struct target *target, const void *context) {
    const run *self = context;
    trial_play(target, self->varied, self->allowed, self->route, 0, self->seen);
}

static run play_fresh(const level_context *level, const variation *varied, const inputs *route,
                      struct result *result) {
    run self = {varied, level->inputs, route, sightings_new(route), {0}};
    trial_run_job(level, varied->conditions, play_job, &self, &self.report, result);
    size_t most = inputs_ticks(route) + 1; /* a crashing game may have written anywhere */
    if (self.seen->count > most) self.seen->count = most;
    return self;
}

static bool find_difference(const run *plain, const run *varied, difference *out) {
    const sightings *was = plain->seen, *is = varied->seen;
    size_t tick = 0;
    int field = -1;
    while (tick < was->count && tick < is->count &&
           (field = sight_compare(&was->sights[tick], &is->sights[tick], SIGHT_FIELDS)) < 0)
        tick++;
    /* A death on a detour is the game's own fault, and for another check to find. */
    bool detoured = varied->varied->rewound || varied->varied->prelude_count;
    bool died = varied->report.end == WORKER_CRASHED || varied->report.end == WORKER_HUNG;
    if (field < 0 && !(died && !detoured && tick < was->count)) return false;
    free(out->words);
    *out = (difference){tick, sight_position(&was->sights[tick]),
                        field >= 0 ? sight_describe(field, &is->sights[tick], &was->sights[tick])
                                   : string_format("%.*s", (int)strcspn(varied->report.cause, "\n"),
                                                   varied->report.cause)};
    return true;
}

bool trial_differs(const level_context *level, const variation *varied, const inputs *route,
                   difference *out, struct result *result) {
    static const variation none;
    run runs[] = {play_fresh(level, varied->in_both ? varied : &none, route, result),
                  play_fresh(level, varied, route, result)};
    bool differs = find_difference(&runs[0], &runs[1], out);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        worker_report_free(&runs[i].report);
        sightings_free(runs[i].seen, route);
    }
    return differs;
}
