#include "checks/displays/soak.h"

#include <math.h>

#include "checks/displays/trial.h"

static const size_t rows[] = {ROW_60, ROW_144};

#include "run/budget.h"

enum { LEAST_GROWTH = 256 /* bytes */, DOUBLINGS = 3 };

/* The first level gets a thorough soak, for as long as its kind of game can afford. */
static double soak_seconds(const stage *on, bool thorough) {
    double minutes = budget_starts_are_dear(&on->level->game->traits.costs) ? 2 : 30;
    return thorough ? 60 * minutes : 30;
}

/* The least that the heap holds from `time` on. */
static double floor_from(const trace *seen, double time) {
    int64_t least = INT64_MAX;
    for (size_t i = seen->samples.count; i-- && seen->samples.items[i].time >= time;)
        if (seen->samples.items[i].live < least) least = seen->samples.items[i].live;
    return (double)least;
}

/* Bytes a second, or 0. The heap's floor must rise each time that the run's length doubles, and by
 * no less than before. A cache that fills does not, nor does garbage that is collected; an array
 * that keeps doubling does. */
static double heap_growth(const trace *seen) {
    double end = LIST_LAST(&seen->samples).time, rise = 0;
    if (end < SOAK_LEAST_SECONDS) return 0;
    for (int i = DOUBLINGS; i > 0; i--) {
        double next = floor_from(seen, ldexp(end, 1 - i)) - floor_from(seen, ldexp(end, -i));
        if (next <= 0 || next < rise) return 0;
        rise = next;
    }
    return rise / (end / 2);
}

typedef struct soak {
    stage *on;
    double rate;
    findings *out;
    size_t row;
} soak;

static void offer_leak(const soak *self, const char *name, const showing *shown,
                       const trace *seen) {
    const sample *last = &LIST_LAST(&seen->samples);
    finding_offer(&self->out->leak, FAULT_LEAK,
                  string_format("the live heap keeps growing, by %s bytes a second: it holds %s "
                                "bytes after %.0f s",
                                number_rounded(heap_growth(seen)).digits,
                                number_brief((uint64_t)last->live).digits, last->time),
                  last, name, shown);
}

/* Returns the seconds that the game lasted. `*grows` is whether the heap did. */
static double soak_once(const soak *self, uint32_t buttons, double seconds, bool decides,
                        bool *grows) {
    inputs script = {0};
    probe_fidget(self->on, buttons, seconds, &script);
    const char *name = buttons ? "taps of the buttons in turn" : "no input";
    showing shown = {.display = display_rows[self->row].display, .script = &script, .sparse = true};
    trace *seen = stage_play(self->on, &shown, 1);
    double lasted = 0;
    if (seen) {
        row_record *row = &self->out->rows[self->row];
        findings_count(row, name, &shown, seen);
        trial_judge_haste(self->rate, name, &shown, seen, &row->found);
        const sample *last = &LIST_LAST(&seen->samples);
        lasted = last->status == FH_PLAYING ? seconds : last->time;
        *grows = heap_growth(seen) > 0;
        if (decides && heap_growth(seen) * last->time / 2 >= LEAST_GROWTH)
            offer_leak(self, name, &shown, seen);
    }
    traces_free(seen, 1);
    LIST_FREE(&script);
    return lasted;
}

/* A heap that grows through a short soak is given a thorough one, in which to level off. A fast
 * leak is given only as long as memory allows. */
static double soak_script(const soak *self, uint32_t buttons) {
    bool grows = false;
    double before = self->out->rows[self->row].allocated, seconds = soak_seconds(self->on, false);
    double lasted = soak_once(self, buttons, seconds, false, &grows);
    if (!grows && (lasted < seconds || !self->on->level->is_first)) return lasted;
    double room = (double)(self->on->level->project->memory_mb << 20) / 4;
    double bytes = self->out->rows[self->row].allocated - before;
    double longest = grows ? fmax(seconds, seconds * room / bytes) : INFINITY;
    return soak_once(self, buttons, fmin(soak_seconds(self->on, true), longest), true, &grows);
}

double soak_run(stage *on, double rate, findings *out) {
    double least = INFINITY, wanted = soak_seconds(on, on->level->is_first);
    for (size_t i = 0; i < COUNT_OF(rows) && !out->leak.fault; i++) {
        soak self = {on, rate, out, rows[i]};
        double lasted = soak_script(&self, UINT32_MAX);
        /* Taps may walk the player into a pit. */
        uint32_t calm = lasted < wanted && !out->leak.fault ? probe_calm_buttons(on) : 0;
        if (calm) lasted = fmax(lasted, soak_script(&self, calm));
        if (lasted < wanted && !out->leak.fault) lasted = fmax(lasted, soak_script(&self, 0));
        least = fmin(least, lasted);
    }
    return least;
}
