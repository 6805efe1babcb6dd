#include "checks/displays/trial.h"

#include <math.h>

#include "checks/displays/diagnose.h"

/* The longest frame, in seconds, of the displays that share an envelope. */
static const double periods[] = {1.0 / 120, 1.0 / 60, 1.0 / 30};

/* A stall for a blip begins this long before it, and ends as long after. */
static const double blip_margin = 0.035;

typedef struct trials {
    stage *on;
    findings *out;
    envelope idle;
    double rate;       /* as trials_run returns it */
    bool idle_counts;  /* the view counts ticks while no button is down */
    bool draw_is_idle; /* under the present probe */
} trials;

/* The showings of one probe, and the row that each belongs to. */
typedef struct schedule {
    LIST(showing) showings;
    LIST(size_t) rows;
} schedule;

static replay_display *book(schedule *plan, const probe *tried, size_t row, rng *random) {
    showing shown = {.display = display_rows[row].display, .script = &tried->script};
    if (shown.display.noise_ms != 0) shown.display.seed = rng_below(random, 1000000);
    LIST_PUSH(&plan->showings, shown);
    LIST_PUSH(&plan->rows, row);
    return &LIST_LAST(&plan->showings).display;
}

static double to_milliseconds(double seconds) {
    return round(seconds * 1000);
}

/* They come after the probe's last change of a button, whose timing they would blur. Stalls follow
 * closely enough that each moment of a fall or a run is in one. */
static void book_disruptions(const stage *on, schedule *plan, const probe *tried, rng *random) {
    double end = (double)inputs_ticks(&tried->script) / on->tick_hz;
    double calm = end - LIST_LAST(&tried->script).ticks / on->tick_hz + 0.05 + 1 / on->tick_hz;
    for (int i = 0; i < 10; i++) {
        double at = to_milliseconds(calm + 0.1 * i + 0.03 * i * i) / 1000;
        if (at + 1 > end) break;
        book(plan, tried, ROW_STALLS, random)->at = at;
        if (i == 2 || i == 5) book(plan, tried, ROW_BACK, random)->at = at;
    }
}

/* Levels share a loop, so only the first is shown on every display. Taps are short, and are lost
 * most often where frames are. */
static bool suits(const stage *on, const probe *tried, size_t row) {
    if (tried->kind < PROBE_BLIP && on->level->is_first) return true;
    if (row == ROW_360) return tried->kind == PROBE_TAP;
    if (row == ROW_144) return tried->kind == PROBE_TAP || tried->kind >= PROBE_ROUTE;
    return row == ROW_30 || row == ROW_STEADY || row == ROW_120;
}

static void book_probe(const stage *on, schedule *plan, const probe *tried, rng *random) {
    if (tried->kind == PROBE_BLIP) {
        replay_display *display = book(plan, tried, ROW_STALLS, random);
        display->at = fmax(0, to_milliseconds(tried->begin / on->tick_hz - blip_margin) / 1000);
        display->stall_ms =
            to_milliseconds(tried->script.items[1].ticks / on->tick_hz + 2 * blip_margin);
        display->stall_ms += on->tick_hz < 30 ? to_milliseconds(1 / on->tick_hz) : 0;
        return;
    }
    for (size_t row = 0; row < ROW_STALLS; row++)
        if (suits(on, tried, row)) book(plan, tried, row, random);
    if (tried->kind < PROBE_BLIP) book_disruptions(on, plan, tried, random);
}

/* Whether the probe's button does the same for one tick as for a fifth of a second. If its effect
 * grows with the time held, a loop may miss a tap of it. */
static bool acts_at_once(stage *on, const probe *tried) {
    inputs brief = {0}, held = {0};
    probe_vary_press(tried, 1, 1, &brief);
    probe_vary_press(tried, stage_ticks(on, 0.2) + 1, 1, &held);
    trace *seen = stage_play(on, (showing[]){{.script = &brief}, {.script = &held}}, 2);
    bool same = seen && trace_difference(&seen[0], &seen[1]) == SIZE_MAX;
    traces_free(seen, 2);
    LIST_FREE(&held);
    LIST_FREE(&brief);
    return same;
}

void trial_judge_haste(double rate, const char *name, const showing *shown, const trace *seen,
                       finding *kept) {
    if (rate == 0 || display_disruption(&shown->display) != 0) return;
    const sample *from = seen->samples.items;
    for (size_t i = 1; i < seen->samples.count; i++) {
        const sample *at = &seen->samples.items[i];
        double ticks = (double)(at->ticks - from->ticks), seconds = at->time - from->time;
        double ahead = ticks - seconds * rate * (1 + SPEED_TOLERANCE);
        if (ahead < 0) from = at;
        if (ahead < 0.25 * rate + 4) continue;
        finding_offer(kept, FAULT_SPEED,
                      string_format("the game runs %.0f ticks a second from %.2f s, not %.4g",
                                    ticks / seconds, from->time, rate),
                      at, name, shown);
        return;
    }
}

/* A button may pause the game, so too few ticks count only when none is pressed. */
static void count_idle_ticks(const trials *self, const showing *shown, const trace *seen,
                             row_record *row) {
    if (seen->samples.count < 3) return;
    const sample *first = &seen->samples.items[1], *last = &LIST_LAST(&seen->samples);
    double ticks = (double)(last->ticks - first->ticks), seconds = last->time - first->time;
    row->idle_ticks += ticks;
    row->idle_seconds += seconds;
    double least = (seconds * (1 - SPEED_TOLERANCE) - 0.1) * self->rate - 3;
    if (self->idle_counts && ticks < least && display_disruption(&shown->display) == 0)
        finding_offer(&row->found, FAULT_SPEED,
                      string_format("the game runs %.0f ticks a second, not %.4g", ticks / seconds,
                                    self->rate),
                      last, "no input", shown);
}

static rigor rigor_of(const probe *tried, const replay_display *display) {
    if (tried->kind == PROBE_ROUTE) return RIGOR_LOOSE;
    if (tried->kind == PROBE_BLIP) return RIGOR_FINE;
    return tried->kind == PROBE_SEQUENCE || display_disruption(display) != 0 ? RIGOR_COARSE
                                                                             : RIGOR_FINE;
}

static void judge_path(trials *self, symptom *sick, envelope *envelopes, row_record *row) {
    const probe *tried = sick->tried;
    const replay_display *display = &sick->shown->display;
    size_t which = 0;
    while (which + 1 < COUNT_OF(periods) && display_period(display) > 1.01 * periods[which])
        which++;
    envelope *against = &envelopes[which];
    against->script = &tried->script;
    against->period =
        tried->kind == PROBE_BLIP ? display_disruption(display) + periods[which] : periods[which];
    against->loses_input = tried->kind == PROBE_ROUTE;
    against->draw_is_idle = self->draw_is_idle;
    sick->left = against;
    sick->departure =
        envelope_judge(against, self->on, display, sick->seen, rigor_of(tried, display));
    if (!sick->departure.kind) return;
    row->departed = true;
    row->drift = sick->departure.drift;
    diagnose(self->on, sick, &row->found);
}

static void try_displays(trials *self, const probe *tried, rng *random) {
    schedule plan = {0};
    book_probe(self->on, &plan, tried, random);
    trace *seen = stage_play(self->on, plan.showings.items, plan.showings.count);
    envelope envelopes[COUNT_OF(periods)] = {0};
    /* Once a simple probe has shown a fault, the involved ones would only blur it. */
    bool follows =
        tried->kind <= PROBE_BLIP || (tried->kind != PROBE_MASH && !findings_best(self->out));
    for (size_t i = 0; seen && i < plan.showings.count; i++) {
        row_record *row = &self->out->rows[plan.rows.items[i]];
        symptom sick = {.tried = tried,
                        .shown = &plan.showings.items[i],
                        .seen = &seen[i],
                        .idle = &self->idle};
        findings_count(row, tried->name, sick.shown, sick.seen);
        if (tried->kind == PROBE_IDLE) count_idle_ticks(self, sick.shown, sick.seen, row);
        trial_judge_haste(self->rate, tried->name, sick.shown, sick.seen, &row->found);
        if (follows && !row->departed) judge_path(self, &sick, envelopes, row);
    }
    for (size_t i = 0; i < COUNT_OF(envelopes); i++) envelope_free(&envelopes[i]);
    traces_free(seen, plan.showings.count);
    LIST_FREE(&plan.showings);
    LIST_FREE(&plan.rows);
}

/* The first tick on which twice the draws differ from `other`, or SIZE_MAX. */
static size_t compare_drawing(stage *on, const inputs *script, drawing other, sample *at) {
    showing pair[] = {{.script = script, .drawing = other},
                      {.script = script, .drawing = DRAW_TWICE}};
    trace *seen = stage_play(on, pair, 2);
    size_t tick = seen ? trace_difference(&seen[0], &seen[1]) : SIZE_MAX;
    if (tick != SIZE_MAX) *at = seen[1].samples.items[tick];
    traces_free(seen, 2);
    return tick;
}

/* Twice the draws must make no difference at all. That needs no allowance for timing, so it holds
 * for routes and random inputs too. Returns whether even no draws make none. */
static bool try_drawing(trials *self, const probe *tried) {
    stage *on = self->on;
    finding *kept = &self->out->rows[ROW_120].found;
    if (!on->level->game->traits.has_draw || kept->fault >= FAULT_DRAW) return false;
    inputs script = {0};
    inputs_copy(&script, &tried->script);
    if (tried->kind == PROBE_HOLD) inputs_add(&script, tried->held, stage_ticks(on, 15));
    sample at;
    bool idle = compare_drawing(on, &script, DRAW_NEVER, &at) == SIZE_MAX;
    if (!idle && compare_drawing(on, &script, DRAW_ONCE, &at) != SIZE_MAX)
        finding_offer(kept, FAULT_DRAW,
                      string_format("`draw` changes the game: two draws a tick and one give "
                                    "different views from %.2f s",
                                    at.time),
                      &at, tried->name,
                      &(showing){.display.hz = 2 * on->tick_hz, .script = &script});
    LIST_FREE(&script);
    return idle;
}

static bool ever_moves(stage *on, const inputs *script) {
    trace *seen = stage_play(on, &(showing){.script = script}, 1);
    bool moves = false;
    for (size_t i = 1; seen && i < seen->samples.count; i++)
        for (int c = 0; c < CHANNELS; c++)
            moves |= seen->samples.items[i].value[c] != seen->samples.items[0].value[c];
    traces_free(seen, 1);
    return moves;
}

/* A loop whose steps are as long as its frames counts one for each, at any speed. If the player
 * moves, that tells the speed instead. */
static void learn_rate(trials *self, const probe_list *probes) {
    stage *on = self->on;
    const inputs *idle = &probes->items[0].script;
    trace *ticked = stage_play(on, &(showing){.script = idle}, 1);
    trace *shown =
        stage_play(on, &(showing){.display = display_rows[ROW_360].display, .script = idle}, 1);
    if (ticked && shown && ticked->frames) {
        double each = (double)LIST_LAST(&ticked->samples).ticks / (double)ticked->frames;
        self->idle_counts = each > 0;
        self->rate = on->tick_hz * fmax(each, 1);
        if (each > 0 && each < 1) self->rate = 0; /* it stands still at times */
        bool by_frame = LIST_LAST(&shown->samples).ticks + 2 >= shown->frames;
        for (size_t i = 0; by_frame && self->rate != 0 && i < probes->count; i++)
            if (ever_moves(on, &probes->items[i].script)) self->rate = 0;
    }
    traces_free(shown, 1);
    traces_free(ticked, 1);
}

static void try_probe(trials *self, const probe_list *probes, size_t index) {
    const probe *tried = &probes->items[index];
    if (tried->kind == PROBE_BLIP && !acts_at_once(self->on, tried)) return;
    rng random = {hash_add(self->on->level->launch.seed, index)};
    self->draw_is_idle = try_drawing(self, tried);
    try_displays(self, tried, &random);
}

double trials_run(stage *on, const probe_list *probes, findings *out) {
    trials self = {.on = on, .out = out};
    self.idle = (envelope){.script = &probes->items[0].script, .period = periods[0]};
    learn_rate(&self, probes);
    for (size_t i = 0; i < probes->count && !on->stopped; i++) {
        bool was_clean = !findings_best(out);
        findings before = was_clean ? *out : (findings){0};
        try_probe(&self, probes, i);
        if (!was_clean || !findings_best(out)) continue;
        /* A rehearsal can miss something that outlives a restore, so a first finding must come
         * again under a closer watch. */
        findings_free(out);
        *out = before;
        on->wary = true;
        try_probe(&self, probes, i);
        on->wary = false;
    }
    envelope_free(&self.idle);
    return self.rate;
}
