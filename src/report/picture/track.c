#include "report/picture/track.h"

#include "checks/displays/run.h"

enum { MOST_SAMPLES = 2400 }; /* a longer run is not sampled at every tick or frame */

/* A finding on a display is this near the end of its replay, where every frame is sampled. */
static const double closing_seconds = 0.3;

typedef struct track_point {
    double tick;
    uint32_t held, room;
    fh_box player;
} track_point;

typedef struct tracker {
    track taken;
    LIST(track_point) sampled;
    frame_capture *frames;
    input_cursor inputs;
    uint64_t moments, every; /* ticks or frames so far, and how many go to a sample */
    double closing;          /* the tick from which all are sampled */
    fh_box goal;             /* the last that the view had */
    uint32_t goal_room;
} tracker;

/* Returns the view, which a frame may have renewed. */
static const fh_view *note_moment(tracker *self, struct target *target, const fh_view *view,
                                  double tick) {
    if (self->moments++ % self->every == 0 || tick >= self->closing || view->status != FH_PLAYING)
        LIST_PUSH(&self->sampled, (track_point){tick, self->inputs.held, view->room, view->player});
    if (view->goal.w > 0) self->goal = view->goal, self->goal_room = view->room;
    for (; (double)self->taken.ticks < tick; self->taken.ticks++)
        if (self->frames && frames_after_tick(self->frames, view)) view = target_observe(target);
    return view;
}

static void on_frame(struct target *target, double time, void *context) {
    tracker *self = context;
    double tick = time * target_traits(target)->tick_hz;
    for (uint64_t passed = self->taken.ticks; (double)passed < tick; passed++)
        inputs_next(&self->inputs);
    note_moment(self, target, target_observe(target), tick);
}

/* A frame is sampled after its `draw`, which may have put the player back within the bounds. */
static void show_violation(tracker *self, const sample *at, double tick_hz) {
    for (size_t i = 0; i < self->sampled.count; i++)
        if (self->sampled.items[i].tick == at->time * tick_hz)
            self->sampled.items[i].player = at->view.player;
}

track track_play(struct target *target, const inputs *route, const replay_display *display,
                 frame_capture *frames) {
    double total = (double)inputs_ticks(route), tick_hz = target_traits(target)->tick_hz;
    tracker self = {.frames = frames, .inputs = inputs_begin(route), .closing = total};
    if (display->hz != 0) {
        self.every = (uint64_t)(total / tick_hz * display->hz / MOST_SAMPLES) + 1;
        self.closing -= closing_seconds * tick_hz;
        display_run run = {
            .display = *display, .script = route, .watch = on_frame, .watch_context = &self};
        trace seen = display_run_play(target, &run, &(lead_cache){0});
        if (seen.violation.kind) show_violation(&self, &seen.violation.at, tick_hz);
        LIST_FREE(&seen.samples);
    } else {
        self.every = inputs_ticks(route) / MOST_SAMPLES + 1;
        const fh_view *view = note_moment(&self, target, target_observe(target), 0);
        while (view->status == FH_PLAYING && inputs_next(&self.inputs))
            view = note_moment(&self, target, target_step(target, self.inputs.held),
                               (double)self.taken.ticks + 1);
    }
    for (size_t i = 0; i < self.sampled.count; i++) {
        const track_point *point = &self.sampled.items[i];
        LIST_PUSH(&self.taken.samples,
                  (uint32_t)(point->tick * (display->hz != 0 ? STREAM_TICK_PARTS : 1)));
        LIST_PUSH(&self.taken.samples, point->held);
        stream_add_patch(&self.taken.samples, point->room, point->player);
    }
    LIST_FREE(&self.sampled);
    if (self.goal.w > 0) stream_add_patch(&self.taken.goal, self.goal_room, self.goal);
    return self.taken;
}

void track_free(track *self) {
    LIST_FREE(&self->samples);
    LIST_FREE(&self->goal);
}
