#include "checks/displays/envelope.h"

#include <math.h>
#include <string.h>

/* How many runs an envelope has, each time that it grows: the script's own timing, then the four
 * corners of what a loop may do to that, and then random ones. */
enum { PLANNED_RUNS = 5, ROUGH_RUNS = 32 };
static const size_t sizes[] = {1, PLANNED_RUNS, ROUGH_RUNS, 192};

/* The longest frame of each class of display, in seconds. */
static const double periods[ENVELOPE_CLASSES] = {1.0 / 120, 1.0 / 60, 1.0 / 30};

/* In frames. */
static const double most_jitter = 0.7; /* of one change of a button, on top of the common shift */
static const double most_lag = 2.5;    /* of what a frame shows, behind its time */
static const double sure_span = 1.5;   /* of a stretch of ticks that some frame must show */

/* In seconds: what a loop that averages the lengths of its last ten frames or so gains or loses
 * when the display changes. */
static const double change_slack = 0.1;

/* A gap counts from this share of the player's size plus the range that it has covered. */
static const double fine_tolerance = 0.01;

/* Whole numbers over at least this range are taken for pixels, which may be off by one. */
static const double pixel_range = 16;

/* Runs that lie this many player's boxes apart no longer say where the player should be. */
static const double most_spread = 4;

size_t envelope_class(const replay_display *display) {
    size_t which = 0;
    while (which + 1 < ENVELOPE_CLASSES && display_period(display) > 1.01 * periods[which]) which++;
    return which;
}

envelope envelope_for(const inputs *script, size_t display_class) {
    return (envelope){.script = script, .period = periods[display_class]};
}

void envelope_free(envelope *self) {
    for (size_t i = 0; i < self->runs.count; i++) LIST_FREE(&self->runs.items[i].samples);
    for (size_t i = 0; i < self->played.count; i++) LIST_FREE(&self->played.items[i]);
    LIST_FREE(&self->runs);
    LIST_FREE(&self->played);
    self->timings = self->undrawn = 0;
    LIST_FREE(&self->bands);
}

/* From -1 to 1: where in its range a run moves something. Run 0 moves nothing, the next four take
 * the corners, and the rest are random. */
static double bias(size_t run, bool high, rng *random) {
    if (run >= PLANNED_RUNS) return 2 * rng_unit(random) - 1;
    return run == 0 ? 0 : high ? 1 : -1;
}

static double slack_of(const envelope *self) {
    return self->lead.ticks ? change_slack : 0;
}

static void retime(const envelope *self, double tick_hz, size_t run, inputs *out) {
    rng random = {run};
    double frame = self->period * tick_hz;
    double pace = 1 + SPEED_TOLERANCE * bias(run, run & 1, &random);
    /* More early than late: a loop may start its clock a frame in, and give a frame's input to
     * ticks that were due before it. */
    double shift = run ? (frame + 0.5) * bias(run, run & 1, &random) - frame / 2 : 0;
    /* Only some runs take it, so that the usual timings stay well covered. */
    double slack = slack_of(self) * tick_hz;
    if (slack > 0 && run >= PLANNED_RUNS && run % 2) shift += slack * bias(run, false, &random);
    double tick = 0, written = 0;
    uint32_t held = lead_in_held(&self->lead);
    for (size_t i = 0; i < self->script->count; i++) {
        input_run next = self->script->items[i];
        if (next.held != held) {
            double own = most_jitter * (frame + 1) * bias(run, (i + run / 2) & 1, &random);
            double least = written + (i && held && !self->loses_input);
            double moved = fmax(least, round(tick * pace + shift + own));
            if (moved > written) inputs_add(out, held, (uint32_t)(moved - written));
            written = moved;
            held = next.held;
        }
        tick += next.ticks;
    }
    double end = tick * (1 + SPEED_TOLERANCE) + 3 * frame + 6 + slack;
    inputs_add(out, held, (uint32_t)fmax(1, end - written));
}

static void band_widen(band *self, const band *other) {
    for (int c = 0; c < CHANNELS; c++) {
        if (other->least[c] < self->least[c]) self->least[c] = other->least[c];
        if (other->most[c] > self->most[c]) self->most[c] = other->most[c];
    }
}

/* Takes `run`. Nothing is known from a run's end on: the game may respawn between two frames. */
static void add_run(envelope *self, trace run) {
    size_t ticks = run.samples.count - (LIST_LAST(&run.samples).view.status != FH_PLAYING);
    if (self->bands.count > ticks) self->bands.count = ticks;
    for (size_t i = 0; i < (self->runs.count ? self->bands.count : ticks); i++) {
        band own;
        for (int c = 0; c < CHANNELS; c++)
            own.least[c] = own.most[c] = channel_of(&run.samples.items[i], c);
        if (!self->runs.count) LIST_PUSH(&self->bands, own);
        band_widen(&self->bands.items[i], &own);
    }
    LIST_PUSH(&self->runs, run);
}

static bool has_played(const envelope *self, size_t from, const inputs *script) {
    for (size_t i = from; i < self->played.count; i++) {
        const inputs *other = &self->played.items[i];
        if (other->count == script->count &&
            memcmp(other->items, script->items, script->count * sizeof *script->items) == 0)
            return true;
    }
    return false;
}

/* A script with few changes has few timings, so most random ones have been played already. */
static void grow(envelope *self, display_runner *runner, size_t size) {
    const game_traits *traits = &runner->level->game->traits;
    bool spares_draw = self->draw_is_idle && traits->has_draw && !traits->draw_is_pure;
    drawing draws = spares_draw && self->timings < PLANNED_RUNS ? DRAW_NEVER : DRAW_ONCE;
    if (spares_draw && self->timings == PLANNED_RUNS) self->undrawn = self->played.count;
    size_t first = self->played.count;
    for (; self->timings < size; self->timings++) {
        inputs script = {0};
        retime(self, runner->tick_hz, self->timings, &script);
        if (has_played(self, self->undrawn, &script)) {
            LIST_FREE(&script);
        } else {
            LIST_PUSH(&self->played, script);
        }
    }
    size_t count = self->played.count - first;
    if (!count) return;
    display_run *list = memory_new(count, sizeof *list);
    for (size_t i = 0; i < count; i++)
        list[i] = (display_run){.display.hz = self->lead.hz,
                                .script = &self->played.items[first + i],
                                .drawing = draws,
                                .lead = self->lead};
    trace *seen = runner_play(runner, list, count);
    for (size_t i = 0; seen && i < count; i++) add_run(self, seen[i]);
    if (!seen) envelope_free(self);
    free(seen);
    free(list);
}

/* One run on a display, while it is compared with an envelope. */
typedef struct comparison {
    const envelope *against;
    const replay_display *display;
    const trace *seen;
    rigor how;
    double tick_hz;
    size_t first, last; /* the ticks that the present frame may show */
    band window;        /* over those */
    band so_far;        /* over every tick up to `last` */
} comparison;

/* False once the envelope has nothing to say. */
static bool move_window(comparison *self, double time) {
    const replay_display *display = self->display;
    double lost = time >= display->at - display_period(display) ? display_disruption(display) : 0;
    double slack = slack_of(self->against);
    double earliest =
        time * (1 - SPEED_TOLERANCE) - most_lag * display_period(display) - lost - slack;
    size_t first = (size_t)fmax(0, earliest * self->tick_hz - 2);
    size_t last =
        (size_t)((time * (1 + SPEED_TOLERANCE) + display_period(display) + slack) * self->tick_hz +
                 2);
    if (last >= self->against->bands.count) return false;
    if (first == self->first && last == self->last) return true;
    const band *bands = self->against->bands.items;
    self->window = bands[first];
    for (size_t i = first + 1; i <= last; i++) band_widen(&self->window, &bands[i]);
    band_widen(&self->so_far, &self->window);
    self->first = first;
    self->last = last;
    return true;
}

static double player_size(const comparison *self, int channel) {
    if (channel == CHANNEL_RESOURCE) return 0;
    const fh_box *player = &self->seen->samples.items[0].view.player;
    return channel == CHANNEL_X ? player->w : player->h;
}

static double spread(const comparison *self, int channel) {
    const band *now = &self->against->bands.items[self->last];
    return now->most[channel] - now->least[channel];
}

/* Steps of another length may land a little elsewhere, and round to another whole number. */
static double tolerance(const comparison *self, int channel) {
    double least = self->so_far.least[channel], most = self->so_far.most[channel];
    double range = most - least, size = player_size(self, channel);
    double fine = fine_tolerance * (range + size) + 1e-6 * fabs(most) + 1e-9;
    if (range >= pixel_range && least == floor(least) && most == floor(most)) fine = fmax(fine, 1);
    /* A platform that moves with the frames may take up its rider a frame early or late. */
    fine += self->against->carried[channel] * (self->against->period * self->tick_hz + 1);
    return self->how == RIGOR_FINE ? fine : fine + fmax(size, spread(self, channel));
}

static bool has_mode(const comparison *self, const sample *at) {
    for (size_t r = 0; r < self->against->runs.count; r++) {
        const sample *ticks = self->against->runs.items[r].samples.items;
        for (size_t i = self->first; i <= self->last; i++)
            if (ticks[i].view.mode == at->view.mode && ticks[i].view.room == at->view.room)
                return true;
    }
    return false;
}

static departure judge_sample(const comparison *self, const sample *at) {
    if (at->view.status != FH_PLAYING) return (departure){.kind = DEPARTURE_ENDING, .at = *at};
    bool loose = self->how == RIGOR_LOOSE;
    for (int c = 0; c < (loose ? CHANNEL_RESOURCE : CHANNELS); c++) {
        double value = channel_of(at, c), least = self->window.least[c],
               most = self->window.most[c];
        if (!(value < least || value > most)) continue;
        double nearest = value < least ? least : most;
        if (fabs(value - nearest) > tolerance(self, c))
            return (departure){DEPARTURE_VALUE, *at, c, nearest, 0};
    }
    if (!loose && !has_mode(self, at)) return (departure){.kind = DEPARTURE_MODE, .at = *at};
    return (departure){0};
}

/* A number of ticks in a row that cannot all fall between two frames. */
static size_t frame_span(const comparison *self) {
    double seconds = sure_span * display_period(self->display) + display_disruption(self->display);
    return (size_t)ceil(seconds * self->tick_hz) + 1;
}

/* The highest that `sign` times a channel stays for a whole frame, in the run where that is least.
 * A display cannot miss it. */
static double sure_peak(const comparison *self, int channel, double sign) {
    size_t span = frame_span(self);
    double sure = INFINITY;
    for (size_t r = 0; r < self->against->runs.count; r++) {
        const sample *ticks = self->against->runs.items[r].samples.items;
        double peak = -INFINITY;
        for (size_t i = 0; i + span <= self->first; i++) {
            double lowest = INFINITY;
            for (size_t j = i; j <= i + span && lowest > peak; j++)
                if (sign * channel_of(&ticks[j], channel) < lowest)
                    lowest = sign * channel_of(&ticks[j], channel);
            if (lowest > peak) peak = lowest;
        }
        if (peak < sure) sure = peak;
    }
    return sure;
}

/* Near its peak a low jump looks like a high one that is early or late, so compare peaks too. */
static departure judge_peak(const comparison *self, size_t count, int channel, double sign) {
    const sample *samples = self->seen->samples.items, *peak = samples;
    for (size_t i = 1; i < count; i++)
        if (sign * channel_of(&samples[i], channel) > sign * channel_of(peak, channel))
            peak = &samples[i];
    double sure = sure_peak(self, channel, sign), lack = sure - sign * channel_of(peak, channel);
    if (!(lack > tolerance(self, channel))) return (departure){0};
    /* If nothing happened at all, that is only plain at the end. */
    if (peak == samples) peak = &samples[count - 1];
    double drift = channel == CHANNEL_RESOURCE ? 0 : lack / (double)(peak - samples + 1);
    return (departure){DEPARTURE_PEAK, *peak, channel, sign * sure, drift};
}

/* Whether the mode is other than at the start for `span` samples in a row, of the first `count`. */
static bool changes_mode(const trace *run, size_t count, size_t span) {
    const sample *samples = run->samples.items;
    for (size_t i = 0, streak = 0; i < count; i++) {
        streak = samples[i].view.mode != samples[0].view.mode ? streak + 1 : 0;
        if (streak == span) return true;
    }
    return false;
}

/* Looks for what every run does for a while, and the first `count` frames never show. */
static departure judge_omissions(const comparison *self, size_t count) {
    for (int i = 0; i < 2 * CHANNELS; i++) {
        departure found = judge_peak(self, count, i / 2, i % 2 ? 1 : -1);
        if (found.kind) return found;
    }
    bool missed = !changes_mode(self->seen, count, 1);
    for (size_t r = 0; missed && r < self->against->runs.count; r++)
        missed = changes_mode(&self->against->runs.items[r], self->first, frame_span(self) + 1);
    if (!missed) return (departure){0};
    return (departure){.kind = DEPARTURE_SAME_MODE, .at = self->seen->samples.items[count - 1]};
}

static departure compare(comparison self) {
    departure found = {0};
    if (!self.against->bands.count) return found;
    self.so_far = self.against->bands.items[0];
    double farthest = 0;
    size_t i = 1;
    for (; i < self.seen->samples.count; i++) {
        const sample *at = &self.seen->samples.items[i];
        double time = trace_seconds(self.seen, at);
        if (!move_window(&self, time)) break;
        if (self.how == RIGOR_LOOSE &&
            (spread(&self, CHANNEL_X) > most_spread * player_size(&self, CHANNEL_X) ||
             spread(&self, CHANNEL_Y) > most_spread * player_size(&self, CHANNEL_Y)))
            break;
        /* Until its first ticks, a loop may have nothing to interpolate from. */
        if (time < 2 * (display_period(self.display) + 1 / self.tick_hz)) continue;
        departure here = judge_sample(&self, at);
        double stray = fabs(channel_of(at, here.channel) - here.expected);
        if (!found.kind) found = here;
        if (here.kind != DEPARTURE_VALUE || here.channel != found.channel || stray <= farthest)
            continue;
        farthest = stray;
        found = here;
        if (here.channel != CHANNEL_RESOURCE) found.drift = stray / (double)i;
    }
    return found.kind || self.how != RIGOR_FINE ? found : judge_omissions(&self, i);
}

departure envelope_judge(envelope *self, display_runner *runner, const replay_display *display,
                         const trace *seen, rigor how) {
    departure found = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (self->timings > sizes[i]) continue;
        if (self->is_rough && sizes[i] > ROUGH_RUNS) break;
        if (self->timings < sizes[i]) grow(self, runner, sizes[i]);
        if (runner->state != RUNNER_GOING) {
            runner->in_doubt |= found.kind != DEPARTURE_NONE;
            return (departure){0};
        }
        found = compare((comparison){.against = self,
                                     .display = display,
                                     .seen = seen,
                                     .how = how,
                                     .tick_hz = runner->tick_hz});
        if (!found.kind) break;
    }
    return found;
}
