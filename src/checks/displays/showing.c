#include "checks/displays/showing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/wire.h"
#include "target/overhang.h"

/* How far into its tick a button changes: clear of the edges, where rounding would decide. */
static const double event_phase = 0.25;

void trace_free(trace *seen) {
    LIST_FREE(&seen->samples);
}

static bool samples_agree(const sample *one, const sample *other) {
    for (int c = 0; c < CHANNELS; c++)
        if (one->value[c] != other->value[c] && !(isnan(one->value[c]) && isnan(other->value[c])))
            return false;
    return one->mode == other->mode && one->room == other->room && one->status == other->status;
}

size_t trace_difference(const trace *one, const trace *other) {
    size_t both =
        one->samples.count < other->samples.count ? one->samples.count : other->samples.count;
    for (size_t i = 0; i < both; i++)
        if (!samples_agree(&one->samples.items[i], &other->samples.items[i])) return i;
    return SIZE_MAX;
}

position sample_position(const sample *at) {
    double x = at->value[CHANNEL_X], y = at->value[CHANNEL_Y];
    return (position){isfinite(x + y), x, y, at->room};
}

char *breach_describe(const breach *found) {
    text out = {0};
    if (found->kind == BREACH_BOUNDS) {
        text_printf(&out, "the player leaves the bounds");
    } else {
        text_printf(&out, "an invariant breaks (%s)", found->invariant);
    }
    text_printf(&out, "%s at %.2f s", found->after_draw ? " in draw" : "", found->at.time);
    if (sample_position(&found->at).known) {
        char *where = position_describe(sample_position(&found->at));
        text_printf(&out, ", at %s", where);
        free(where);
    }
    return text_take(&out);
}

/* A showing while it runs, in the worker. */
typedef struct player {
    struct target *target;
    const showing *shown;
    bool careful; /* sends each sample at once, so that a crash loses none */
    trace seen;
    sample now;
    uint64_t counted; /* the last view's ticks */
    double kept_at;
    text reply;
} player;

/* A reply is a row of these, each followed by a sample or by the rest of its trace. */
typedef enum part { PART_SAMPLE, PART_TRACE } part;

static void look_for_breach(player *self, const fh_view *view, bool after_draw) {
    breach *found = &self->seen.breach;
    const char *broken = view->broken;
    if (!broken && !isfinite(view->player.x + view->player.y))
        broken = "the position is not finite";
    if (found->kind) return;
    if (!broken && overhang_of(view).length == 0) return;
    *found = (breach){broken ? BREACH_INVARIANT : BREACH_BOUNDS, after_draw, self->now, ""};
    if (broken) snprintf(found->invariant, sizeof found->invariant, "%s", broken);
}

static void look(player *self, const fh_view *view, bool after_draw) {
    sample *now = &self->now;
    now->value[CHANNEL_X] = view->player.x;
    now->value[CHANNEL_Y] = view->player.y;
    now->value[CHANNEL_RESOURCE] = view->resource;
    now->mode = view->mode;
    now->room = view->room;
    now->status = view->status;
    if (view->ticks > self->counted) now->ticks += view->ticks - self->counted;
    self->counted = view->ticks;
    look_for_breach(self, view, after_draw);
}

static void keep_sample(player *self) {
    part kind = PART_SAMPLE;
    WIRE_PUT(&self->reply, kind);
    WIRE_PUT(&self->reply, self->now);
    if (self->careful) worker_reply(&self->reply);
    self->kept_at = self->now.time;
    self->now.live = INT64_MAX;
}

static bool is_playing(const player *self) {
    return self->now.status == FH_PLAYING;
}

/* Takes the view that a frame or a tick left, and draws. */
static void finish_frame(player *self, const fh_view *view) {
    look(self, view, false);
    static const int draws[] = {[DRAW_ONCE] = 1, [DRAW_TWICE] = 2};
    for (int i = 0; i < draws[self->shown->drawing] && is_playing(self); i++)
        look(self, target_draw(self->target, NULL), true);
    self->seen.frames++;
    int64_t live = target_heap(self->target).live;
    if (live < self->now.live) self->now.live = live;
    if (!self->shown->sparse || self->now.time >= self->kept_at + 1 || !is_playing(self))
        keep_sample(self);
}

static void play_ticks(player *self, double tick_hz) {
    const inputs *script = self->shown->script;
    for (size_t i = 0; i < script->count; i++) {
        for (uint32_t left = script->items[i].ticks; left && is_playing(self); left--) {
            self->now.time = (double)(self->seen.frames + 1) / tick_hz;
            finish_frame(self, target_step(self->target, script->items[i].held));
        }
    }
}

typedef LIST(fh_event) event_list;

static void add_events(event_list *events, uint32_t was, uint32_t is, double time) {
    for (uint32_t button = 0; button < PROJECT_MOST_BUTTONS; button++) {
        bool down = is >> button & 1;
        if ((was ^ is) >> button & 1) LIST_PUSH(events, (fh_event){time, button, down, down});
    }
}

static void play_frames(player *self, double tick_hz) {
    const inputs *script = self->shown->script;
    double end = (double)inputs_ticks(script) / tick_hz, next_tick = 0;
    frame_clock clock = frame_clock_start(&self->shown->display);
    event_list events = {0};
    uint32_t held = 0;
    for (size_t next = 0; clock.time < end && is_playing(self);) {
        frame_clock_advance(&clock);
        for (events.count = 0; next < script->count; next++) {
            double time = (next_tick + event_phase) / tick_hz;
            if (time > clock.time) break;
            add_events(&events, held, script->items[next].held, time + clock.offset);
            held = script->items[next].held;
            next_tick += script->items[next].ticks;
        }
        self->now.time = clock.time;
        fh_frame frame = {clock.time + clock.offset, events.items, events.count};
        finish_frame(self, target_frame(self->target, &frame));
    }
    LIST_FREE(&events);
}

static void play(struct target *target, const showing *shown, bool careful) {
    const fh_view *view = target_observe(target);
    heap_use before = target_heap(target);
    player self = {.target = target, .shown = shown, .careful = careful, .counted = view->ticks};
    self.seen.player = view->player;
    self.now.live = before.live;
    look(&self, view, false);
    keep_sample(&self);
    (shown->display.hz != 0 ? play_frames : play_ticks)(&self, target_traits(target)->tick_hz);
    self.seen.allocated = target_heap(target).allocated - before.allocated;
    part kind = PART_TRACE;
    WIRE_PUT(&self.reply, kind);
    WIRE_PUT(&self.reply, self.seen); /* its list of samples is empty */
    worker_reply(&self.reply);
}

typedef struct programme {
    const showing *list;
    size_t count;
    bool careful;
} programme;

static void play_programme(struct target *target, const void *context) {
    const programme *wanted = context;
    snapshot *start = wanted->count > 1 ? target_save(target) : NULL;
    for (size_t i = 0; i < wanted->count; i++) {
        if (i) target_restore(target, start);
        play(target, &wanted->list[i], wanted->careful);
    }
    target_release(target, start);
}

/* False if the trace is cut short, and then `*out` has the samples alone. */
static bool read_trace(wire *in, trace *out) {
    *out = (trace){0};
    part kind;
    for (sample next; WIRE_GET(in, kind) && kind == PART_SAMPLE && WIRE_GET(in, next);)
        LIST_PUSH(&out->samples, next);
    trace rest;
    if (!WIRE_GET(in, rest)) return false;
    rest.samples = out->samples;
    *out = rest;
    return true;
}

size_t showings_play(const launch *wanted, const showing *list, size_t count, trace *out,
                     worker_report *report) {
    worker_run(wanted, play_programme, &(programme){list, count, false}, report);
    wire in = wire_open(&report->reply);
    size_t done = 0;
    while (done < count && read_trace(&in, &out[done])) done++;
    if (done < count) trace_free(&out[done]);
    return done;
}

/* The time of the frame after the last that was seen. */
static double fatal_time(const showing *shown, const trace *seen) {
    frame_clock clock = frame_clock_start(&shown->display);
    for (size_t i = 0; i < seen->samples.count; i++) frame_clock_advance(&clock);
    return clock.time;
}

/* The steps stop with the tick in which `end` falls. */
static void fill_steps(const showing *shown, const trace *seen, double end, double tick_hz,
                       replay *out) {
    double ticks = 0, most = ceil(end * tick_hz);
    size_t frame = 0;
    for (size_t i = 0; i < shown->script->count && ticks < most; i++) {
        input_run run = shown->script->items[i];
        replay_step step = {.held = run.held, .ticks = (uint32_t)fmin(run.ticks, most - ticks)};
        ticks += step.ticks;
        while (frame + 1 < seen->samples.count && seen->samples.items[frame].time < ticks / tick_hz)
            frame++;
        position at = sample_position(&seen->samples.items[frame]);
        step.placed = at.known;
        if (at.known) {
            step.x = replay_round(at.x);
            step.y = replay_round(at.y);
            step.room = at.room;
        }
        LIST_PUSH(&out->steps, step);
    }
}

/* One with no steps, which names the game, the level and the parameters. */
static replay blank_replay(const launch *wanted, const game_info *game) {
    recording nothing;
    recorder_play_steps(wanted, game, &(inputs){0}, &nothing);
    free(nothing.cause);
    return nothing.replay;
}

void showing_record(const launch *wanted, const game_info *game, const showing *shown,
                    recording *out, trace *seen) {
    launch careful = *wanted;
    careful.keep_last_line = true;
    worker_report report;
    worker_run(&careful, play_programme, &(programme){shown, 1, true}, &report);
    wire in = wire_open(&report.reply);
    bool whole = report.end != WORKER_REFUSED && read_trace(&in, seen);
    if (report.end == WORKER_REFUSED) *seen = (trace){0};
    *out = (recording){.replay = blank_replay(wanted, game), .worker = report.end};
    out->cause = string_copy(report.cause);
    out->replay.display = shown->display;
    if (seen->samples.count) {
        sample last = LIST_LAST(&seen->samples);
        fill_steps(shown, seen, whole ? last.time : fatal_time(shown, seen), game->traits.tick_hz,
                   &out->replay);
        out->ticks = (uint64_t)llround(last.time * game->traits.tick_hz);
        if (last.status != FH_PLAYING)
            out->replay.end = last.status == FH_WON ? REPLAY_WON : REPLAY_DEAD;
    }
    if (report.end == WORKER_CRASHED) out->replay.end = REPLAY_CRASH;
    if (report.end == WORKER_HUNG) out->replay.end = REPLAY_HANG;
    worker_report_free(&report);
}
