#include "checks/doctor/trial.h"

#include <string.h>
#include <sys/mman.h>

enum { REWIND_EVERY = 12, PREVIEW_TICKS = 36, DETOUR_TICKS = 8, STACK_JUNK = 2048 };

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

/* Where the game's own local variables are about to lie. */
__attribute__((noinline)) static void fill_stack(int byte) {
    char junk[STACK_JUNK];
    memset(junk, byte, sizeof junk);
    __asm__ volatile("" : : "r"(junk) : "memory");
}

void trial_between_ticks(host *running, const variation *varied) {
    if (varied->drawn) host_draw(running, NULL);
    fill_stack(varied->conditions.junk ? 0xA5 : 0);
}

static void play_through(host *running, const inputs *moves) {
    for (size_t i = 0; i < moves->count; i++)
        for (uint32_t tick = 0; tick < moves->items[i].ticks; tick++)
            if (host_step(running, moves->items[i].held)->status != FH_PLAYING) return;
}

static void play_and_undo(host *running, const inputs *moves, region unrestored) {
    snapshot *before = host_save(running);
    play_through(running, moves);
    char *kept = memory_copy(unrestored.size ? unrestored.start : "", unrestored.size);
    host_restore(running, before);
    if (unrestored.size) memcpy(unrestored.start, kept, unrestored.size);
    free(kept);
    host_release(running, before);
}

static void rewind_once(host *running, const input_set *allowed, const inputs *route, uint64_t tick,
                        region unrestored) {
    inputs moves = {0};
    inputs_add_slice(&moves, route, tick, tick + PREVIEW_TICKS);
    play_and_undo(running, &moves, unrestored);
    moves.count = 0;
    rng random = {tick};
    for (int half = 0; half < 2; half++)
        inputs_add(&moves, allowed->masks.items[rng_below(&random, (uint32_t)allowed->masks.count)],
                   DETOUR_TICKS / 2);
    play_and_undo(running, &moves, unrestored);
    LIST_FREE(&moves);
}

void trial_play(host *running, const variation *varied, const input_set *allowed,
                const inputs *route, region unrestored, sightings *out) {
    out->count = 0;
    for (size_t i = 0; i < varied->prelude_count; i++)
        play_and_undo(running, &varied->preludes[i], unrestored);
    const fh_view *view = host_observe(running);
    uint64_t tick = 0;
    out->sights[out->count++] = sight_of(view);
    for (size_t i = 0; i < route->count; i++) {
        for (uint32_t held = 0; held < route->items[i].ticks; held++, tick++) {
            if (!sight_is_playing(&out->sights[tick])) return;
            /* Counted from each change of input, so that shrinking a route does not move them. */
            if (varied->rewound && held % REWIND_EVERY == 0)
                rewind_once(running, allowed, route, tick, unrestored);
            trial_between_ticks(running, varied);
            out->sights[tick + 1] = sight_of(host_step(running, route->items[i].held));
            out->count++;
        }
    }
}

void trial_run_job(const subject *level, conditions changed, worker_job *job, const void *context,
                   worker_report *out, result *made) {
    launch wanted = level->launch;
    wanted.conditions = changed;
    wanted.log = NULL;
    worker_run(&wanted, job, context, out);
    made->ticks += out->ticks;
}

typedef struct run {
    const variation *varied;
    const input_set *allowed;
    const inputs *route;
    sightings *seen;
    worker_report report;
} run;

static void play_job(host *running, const void *context) {
    const run *self = context;
    trial_play(running, self->varied, self->allowed, self->route, (region){0}, self->seen);
}

static run play_fresh(const subject *level, const variation *varied, const inputs *route,
                      result *made) {
    run self = {varied, &level->setup->inputs, route, sightings_new(route), {0}};
    trial_run_job(level, varied->conditions, play_job, &self, &self.report, made);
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

bool trial_differs(const subject *level, const variation *varied, const inputs *route,
                   difference *out, result *made) {
    static const variation none;
    run runs[] = {play_fresh(level, varied->in_both ? varied : &none, route, made),
                  play_fresh(level, varied, route, made)};
    bool differs = find_difference(&runs[0], &runs[1], out);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        worker_report_free(&runs[i].report);
        sightings_free(runs[i].seen, route);
    }
    return differs;
}
