#include "checks/displays/run.h"

#include <math.h>
#include <stdio.h>

#include "base/wire.h"

/* How far into its tick a button changes: clear of the edges, where rounding would decide. */
static const double event_phase = 0.25;

bool samples_agree(const sample *one, const sample *other) {
    for (int c = 0; c < CHANNELS; c++) {
        double a = channel_of(one, c), b = channel_of(other, c);
        if (a != b && !(isnan(a) && isnan(b))) return false;
    }
    const observation *a = &one->view, *b = &other->view;
    return a->mode == b->mode && a->room == b->room && a->status == b->status;
}

size_t trace_difference(const trace *one, const trace *other) {
    size_t both =
        one->samples.count < other->samples.count ? one->samples.count : other->samples.count;
    for (size_t i = 0; i < both; i++)
        if (!samples_agree(&one->samples.items[i], &other->samples.items[i])) return i;
    return SIZE_MAX;
}

char *violation_describe(const violation *found) {
    text out = {0};
    if (found->kind == VIOLATION_BOUNDS) {
        text_printf(&out, "the player leaves the bounds");
    } else {
        text_printf(&out, "an invariant breaks (%s)", found->invariant);
    }
    text_printf(&out, "%s at %.2f s", found->after_draw ? " in draw" : "", found->at.time);
    position at = position_of_observation(&found->at.view);
    char *where = position_describe(at);
    if (at.known) text_printf(&out, ", at %s", where);
    free(where);
    return text_take(&out);
}

/* A run in progress, in the worker. */
typedef struct tracer {
    struct target *target;
    const display_run *run;
    bool streams; /* sends each sample at once, so that a crash loses none */
    trace seen;
    sample now;
    uint64_t counted; /* the last view's ticks */
} tracer;

/* A trace is sent as its samples, each after a true, and then as a false and the rest of it. */
static void send_samples(const sample *samples, size_t count) {
    text reply = {0};
    for (size_t i = 0; i < count; i++) {
        WIRE_PUT(&reply, (uint8_t){true});
        WIRE_PUT(&reply, samples[i]);
    }
    worker_reply(&reply);
}

static void observe(tracer *self, const fh_view *view, bool after_draw) {
    sample *now = &self->now;
    if (view->ticks > self->counted) now->ticks += view->ticks - self->counted;
    self->counted = view->ticks;
    self->seen.reports_ground |= view->grounded;

    violation *found = &self->seen.violation;
    const char *broken = view->broken;
    if (!broken && !isfinite(view->player.x + view->player.y))
        broken = "the position is not finite";
    if (found->kind || (!broken && overhang_of(view).length == 0)) return;
    now->view = observation_of(view);
    *found = (violation){broken ? VIOLATION_INVARIANT : VIOLATION_BOUNDS, after_draw, *now, ""};
    if (broken) snprintf(found->invariant, sizeof found->invariant, "%s", broken);
}

static void keep_sample(tracer *self) {
    LIST_PUSH(&self->seen.samples, self->now);
    if (self->streams) send_samples(&self->now, 1);
    self->now.live = INT64_MAX;
}

/* Takes the view that a frame or a tick left, and draws. */
static void finish_frame(tracer *self, const fh_view *view) {
    sample *now = &self->now;
    observe(self, view, false);
    static const int draws[] = {[DRAW_ONCE] = 1, [DRAW_TWICE] = 2};
    /* Each call to an engine is a round trip, so none is made that could tell nothing. */
    int count = target_traits(self->target)->draw_is_pure ? 0 : draws[self->run->drawing];
    for (int i = 0; i < count && view->status == FH_PLAYING; i++)
        observe(self, view = target_draw(self->target, NULL), true);
    self->seen.frames++;
    bool keeps = !self->run->sparse || now->time >= LIST_LAST(&self->seen.samples).time + 1 ||
                 view->status != FH_PLAYING;
    if (keeps) now->view = observation_of(view);
    int64_t live = self->run->sparse ? target_heap(self->target).live : 0;
    if (live < now->live) now->live = live;
    if (keeps) keep_sample(self);
}

static void play_ticks(tracer *self, double tick_hz) {
    input_cursor at = inputs_begin(self->run->script);
    while (self->now.view.status == FH_PLAYING && inputs_next(&at)) {
        self->now.time = (double)(self->seen.frames + 1) / tick_hz;
        finish_frame(self, target_step(self->target, at.held));
    }
}

/* A frame and its `draw`, untraced. */
static const fh_view *draw_frame(struct target *target, const fh_frame *frame) {
    const fh_view *view = target_frame(target, frame);
    bool draws = view->status == FH_PLAYING && !target_traits(target)->draw_is_pure;
    return draws ? target_draw(target, NULL) : view;
}

uint32_t lead_in_held(const lead_in *lead) {
    uint64_t end = 0;
    for (size_t i = 0; lead->ticks && i < lead->script->count; i++)
        if ((end += lead->script->items[i].ticks) >= lead->ticks)
            return lead->script->items[i].held;
    return 0;
}

static replay_display display_after(replay_display display, const lead_in *lead) {
    if (!lead->ticks) return display;
    display.was_hz = lead->hz;
    display.until = round(lead->ticks / lead->hz * 1e4) / 1e4;
    return display;
}

display_run display_run_whole(const display_run *run, inputs *script) {
    script->count = 0;
    if (run->lead.ticks) inputs_add_slice(script, run->lead.script, 0, run->lead.ticks);
    inputs_add_slice(script, run->script, 0, UINT64_MAX);
    return (display_run){.display = display_after(run->display, &run->lead), .script = script};
}

/* Writes an event for each button that differs, and returns how many. */
static size_t button_events(uint32_t was, uint32_t held, double time, fh_event *out) {
    size_t count = 0;
    for (uint32_t button = 0; button < PROJECT_MOST_BUTTONS; button++) {
        bool down = held >> button & 1;
        if ((was ^ held) >> button & 1) out[count++] = (fh_event){time, button, down, down};
    }
    return count;
}

/* Plays the run's script from the end of its lead-in, where the game must be. */
static void play_frames(tracer *self, double tick_hz) {
    const inputs *script = self->run->script;
    const lead_in *lead = &self->run->lead;
    double next_tick = lead->ticks, end = (next_tick + (double)inputs_ticks(script)) / tick_hz;
    replay_display display = display_after(self->run->display, lead);
    frame_clock clock = frame_clock_start(&display);
    while (clock.frames < lead->ticks) frame_clock_advance(&clock);
    LIST(fh_event) events = {0};
    uint32_t held = lead_in_held(lead);
    for (size_t next = 0; clock.time < end && self->now.view.status == FH_PLAYING;) {
        frame_clock_advance(&clock);
        for (events.count = 0; next < script->count; next++) {
            double time = (next_tick + event_phase) / tick_hz;
            if (time > clock.time) break;
            fh_event changes[PROJECT_MOST_BUTTONS];
            size_t count =
                button_events(held, script->items[next].held, time + clock.offset, changes);
            for (size_t i = 0; i < count; i++) LIST_PUSH(&events, changes[i]);
            held = script->items[next].held;
            next_tick += script->items[next].ticks;
        }
        /* Or the status line would stand still, as if the game had hung. */
        target_count_ticks(self->target,
                           (uint64_t)(clock.time * tick_hz) - (uint64_t)(self->now.time * tick_hz));
        self->now.time = clock.time;
        fh_frame frame = {clock.time + clock.offset, events.items, events.count};
        finish_frame(self, target_frame(self->target, &frame));
        if (self->run->watch) self->run->watch(self->target, clock.time, self->run->watch_context);
    }
    LIST_FREE(&events);
}

static trace play(struct target *target, const display_run *run, bool streams) {
    heap_use before = target_heap(target);
    const fh_view *view = target_observe(target);
    tracer self = {.target = target, .run = run, .streams = streams, .counted = view->ticks};
    self.now = (sample){.time = run->lead.ticks ? run->lead.ticks / run->lead.hz : 0,
                        .view = observation_of(view),
                        .live = before.live};
    observe(&self, view, false);
    keep_sample(&self);
    if (run->watch) run->watch(target, self.now.time, run->watch_context);
    (run->display.hz != 0 ? play_frames : play_ticks)(&self, target_traits(target)->tick_hz);
    self.seen.allocated = target_heap(target).allocated - before.allocated;
    return self.seen;
}

/* Brings the game to the end of a lead-in, and returns the seconds that the cache spared. */
static double play_lead_in(struct target *target, const lead_in *lead, bool is_fresh,
                           lead_cache *cache) {
    bool resumes = cache->state && cache->lead.script == lead->script &&
                   cache->lead.hz == lead->hz && cache->lead.ticks <= lead->ticks;
    lead_in done = resumes ? cache->lead : (lead_in){0};
    if (resumes) target_restore(target, cache->state);
    if (!resumes && !is_fresh) target_reset(target);
    if (done.ticks == lead->ticks) return resumes ? done.ticks / done.hz : 0;

    inputs rest = {0};
    inputs_add_slice(&rest, lead->script, done.ticks, lead->ticks);
    double tick_hz = target_traits(target)->tick_hz;
    uint32_t tick = done.ticks, held = lead_in_held(&done);
    const fh_view *view = target_observe(target);
    for (input_cursor at = inputs_begin(&rest); view->status == FH_PLAYING && inputs_next(&at);) {
        fh_event events[PROJECT_MOST_BUTTONS];
        size_t count = button_events(held, at.held, (tick + event_phase) / tick_hz, events);
        held = at.held;
        view = draw_frame(target, &(fh_frame){++tick / lead->hz, events, count});
        target_count_ticks(target, 1);
    }
    LIST_FREE(&rest);
    target_release(target, cache->state);
    *cache = (lead_cache){*lead, target_save(target)};
    return done.ticks / lead->hz;
}

static trace play_after_lead_in(struct target *target, const display_run *run, bool is_fresh,
                                bool streams, lead_cache *cache) {
    double spared = play_lead_in(target, &run->lead, is_fresh, cache);
    trace seen = play(target, run, streams);
    seen.spared = spared;
    return seen;
}

trace display_run_play(struct target *target, const display_run *run, lead_cache *cache) {
    return play_after_lead_in(target, run, false, false, cache);
}

static const fh_view *step_by_frames(struct target *target, uint32_t held, const void *context) {
    const frame_stepping *how = context;
    double tick = (double)target_depth(target) * how->ticks;
    double pressed_at = (tick + event_phase) / how->tick_hz;
    /* The margin keeps a frame that is due at the very end of a step inside it. */
    uint64_t frame = (uint64_t)((tick + 0.1) * how->hz / how->tick_hz);
    uint64_t last = (uint64_t)((tick + how->ticks + 0.1) * how->hz / how->tick_hz);
    fh_event events[PROJECT_MOST_BUTTONS];
    uint32_t was = target_depth(target) ? target_last_input(target) : 0;
    size_t count = button_events(was, held, pressed_at, events);
    const fh_view *view;
    do {
        double now = (double)++frame / display_detuned(how->hz);
        size_t due = now >= pressed_at || frame >= last ? count : 0;
        view = draw_frame(target, &(fh_frame){now, events, due});
        count -= due;
    } while (frame < last && view->status == FH_PLAYING);
    return view;
}

void display_step_by_frames(struct target *target, const frame_stepping *how) {
    target_step_through(target, step_by_frames, how, how->ticks);
}

typedef struct batch {
    const display_run *runs;
    size_t count;
    bool streams;
} batch;

static void batch_job(struct target *target, const void *context) {
    const batch *wanted = context;
    lead_cache cache = {0};
    for (size_t i = 0; i < wanted->count; i++) {
        trace seen = play_after_lead_in(target, &wanted->runs[i], !i, wanted->streams, &cache);
        if (!wanted->streams) send_samples(seen.samples.items, seen.samples.count);
        LIST_FREE(&seen.samples);
        text reply = {0};
        WIRE_PUT(&reply, (uint8_t){false});
        WIRE_PUT(&reply, seen);
        worker_reply(&reply);
    }
    target_release(target, cache.state);
}

/* False if the trace is cut short, and then `*out` has the samples alone. */
static bool read_trace(wire *in, trace *out) {
    *out = (trace){0};
    uint8_t more;
    for (sample next; WIRE_GET(in, more) && more && WIRE_GET(in, next);)
        LIST_PUSH(&out->samples, next);
    trace rest;
    if (!WIRE_GET(in, rest)) return false;
    rest.samples = out->samples;
    *out = rest;
    return true;
}

size_t display_run_batch(const launch *wanted, const display_run *runs, size_t count, trace *out,
                         worker_report *report) {
    worker_run(wanted, batch_job, &(batch){runs, count, false}, report);
    wire in = wire_open(&report->reply);
    size_t done = 0;
    while (done < count && read_trace(&in, &out[done])) done++;
    if (done < count) LIST_FREE(&out[done].samples);
    return done;
}

/* The time of the frame after the last that was seen. */
static double fatal_time(const display_run *run, const trace *seen) {
    frame_clock clock = frame_clock_start(&run->display);
    for (size_t i = 0; i < seen->samples.count; i++) frame_clock_advance(&clock);
    return clock.time;
}

/* The steps stop with the tick in which `end` falls. */
static void fill_steps(const display_run *run, const trace *seen, double end, double tick_hz,
                       replay *out) {
    double ticks = 0, most = ceil(end * tick_hz);
    size_t frame = 0;
    for (size_t i = 0; i < run->script->count && ticks < most; i++) {
        input_run next = run->script->items[i];
        replay_step step = {.held = next.held, .ticks = (uint32_t)fmin(next.ticks, most - ticks)};
        ticks += step.ticks;
        while (frame + 1 < seen->samples.count && seen->samples.items[frame].time < ticks / tick_hz)
            frame++;
        position at = position_of_observation(&seen->samples.items[frame].view);
        step.placed = at.known;
        if (at.known) {
            step.x = replay_round(at.x);
            step.y = replay_round(at.y);
            step.room = at.room;
        }
        LIST_PUSH(&out->steps, step);
    }
}

void display_run_record(const launch *wanted, const game_info *game, const display_run *run,
                        recording *out, trace *seen) {
    launch careful = *wanted;
    careful.keep_last_line = true;
    worker_report report;
    worker_run(&careful, batch_job, &(batch){run, 1, true}, &report);
    wire in = wire_open(&report.reply);
    bool whole = read_trace(&in, seen);

    /* Recording no inputs gives the header: the game, the level and the parameters. */
    careful.start = START_WARM;
    recorder_play_steps(&careful, game, &(inputs){0}, out);
    free(out->cause);
    *out = (recording){.replay = out->replay, .worker = report.end};
    out->cause = string_copy(report.cause);
    out->replay.display = run->display;
    out->replay.respawns = wanted->respawns;
    if (seen->samples.count) {
        sample last = LIST_LAST(&seen->samples);
        fill_steps(run, seen, whole ? last.time : fatal_time(run, seen), game->traits.tick_hz,
                   &out->replay);
        out->ticks = (uint64_t)llround(last.time * game->traits.tick_hz);
        if (last.view.status != FH_PLAYING)
            out->replay.end = last.view.status == FH_WON ? REPLAY_WON : REPLAY_DEAD;
    }
    if (report.end == WORKER_CRASHED) out->replay.end = REPLAY_CRASH;
    if (report.end == WORKER_HUNG) out->replay.end = REPLAY_HANG;
    worker_report_free(&report);
}
