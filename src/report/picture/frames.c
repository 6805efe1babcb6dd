#include "report/picture/frames.h"

#include <math.h>

#include "base/hash.h"
#include "base/table.h"

enum {
    MOTION_WORDS = 24 * 1000, /* that a run may add for the sake of motion alone */
    MOTION_CALLS = 60 * 1000, /* shapes that it may draw for that */
    MOST_TEXT_BYTES = 120,
    FRAMES_A_SECOND = 20
};

/* A move of this much of the camera's size may have brought new scenery into view. */
static const double fresh_view = 0.4;

struct frame_capture {
    fh_canvas canvas; /* first, so that `add` can find the rest */
    struct target *target;
    frame_plan plan;
    uint64_t tick, ticks; /* so far, and in all */
    size_t still_words;   /* that the first frame left */
    stream shapes, frames;
    table numbers;    /* a shape's hash -> its number */
    size_t ranges_at; /* where the present frame's count of ranges is */
    uint64_t calls;
    uint32_t taken;

    /* In the last frame. */
    uint64_t last_tick;
    fh_box shown, player;
    uint32_t room;
};

static uint32_t number_shape(frame_capture *self, const uint32_t *words, bool *added) {
    uint32_t *number =
        table_put(&self->numbers, hash_bytes(words, (words[0] >> 8) * sizeof *words), added);
    if (*added) *number = (uint32_t)self->numbers.count - 1;
    return *number;
}

static void append_shape(stream *out, const fh_shape *shape) {
    size_t first = out->count;
    size_t numbers = shape->kind == FH_SHAPE_TRIANGLE ? 6 : shape->kind == FH_SHAPE_TEXT ? 3 : 4;
    LIST_PUSH(out, 0);
    LIST_PUSH(out, shape->color);
    for (size_t i = 0; i < numbers; i++) stream_add_number(out, shape->numbers[i]);
    if (shape->kind == FH_SHAPE_TEXT && shape->text)
        stream_add_text(out, shape->text, MOST_TEXT_BYTES);
    out->items[first] = (uint32_t)shape->kind | (uint32_t)(out->count - first) << 8;
}

static bool is_full(const frame_capture *self) {
    return self->shapes.count > FRAMES_MOST_WORDS || self->frames.count > FRAMES_MOST_WORDS;
}

static void add(fh_canvas *canvas, const fh_shape *shape) {
    frame_capture *self = (frame_capture *)canvas;
    self->calls++;
    if ((unsigned)shape->kind > FH_SHAPE_TEXT || is_full(self)) return;
    const double *n = shape->numbers;
    if (shape->kind == FH_SHAPE_CAMERA) self->shown = (fh_box){n[0], n[1], n[2], n[3]};
    size_t first = self->shapes.count;
    append_shape(&self->shapes, shape);
    bool added;
    uint32_t number = number_shape(self, self->shapes.items + first, &added);
    if (!added) self->shapes.count = first;

    stream *frames = &self->frames;
    if (frames->items[self->ranges_at] &&
        frames->items[frames->count - 2] + LIST_LAST(frames) == number) {
        LIST_LAST(frames)++; /* it extends the last range */
        return;
    }
    frames->items[self->ranges_at]++;
    LIST_PUSH(frames, number);
    LIST_PUSH(frames, 1);
}

/* Some games move things as they draw, so the state is put back. A pure drawing is spared that,
 * and may keep what it has worked out for the next frame. */
static void take_frame(frame_capture *self) {
    struct target *target = self->target;
    const fh_view *view = target_observe(target);
    self->last_tick = self->tick;
    self->player = view->player;
    self->room = view->room;
    size_t first = self->frames.count;
    LIST_PUSH(&self->frames, (uint32_t)self->tick);
    stream_add_patch(&self->frames, self->room, self->player);
    self->ranges_at = self->frames.count;
    LIST_PUSH(&self->frames, 0);
    snapshot *before = target_traits(target)->draw_is_pure ? NULL : target_save(target);
    target_draw(target, &self->canvas);
    if (before) target_restore(target, before);
    target_release(target, before);
    if (is_full(self) && self->taken) self->frames.count = first; /* it lacks some shapes */
    self->taken++;
}

static bool sees_new_scenery(const frame_capture *self, const fh_view *view) {
    return view->room != self->room ||
           (self->shown.w > 0 && self->shown.h > 0 &&
            (fabs(view->player.x - self->player.x) > self->shown.w * fresh_view ||
             fabs(view->player.y - self->player.y) > self->shown.h * fresh_view));
}

/* They come from an earlier worker, in which the game may have written anywhere. */
static void recall_shapes(frame_capture *self, const stream *known) {
    for (size_t i = 0; i < known->count; i++) LIST_PUSH(&self->shapes, known->items[i]);
    for (size_t i = 0, length; i < known->count; i += length) {
        length = known->items[i] >> 8;
        if (!length || length > known->count - i) return;
        number_shape(self, known->items + i, &(bool){false});
    }
}

frame_capture *frames_begin(struct target *target, uint64_t ticks, frame_plan plan) {
    frame_capture *self = memory_new(1, sizeof *self);
    *self = (frame_capture){
        .canvas = {add, .whole_level = true}, .target = target, .plan = plan, .ticks = ticks};
    recall_shapes(self, plan.shapes);
    take_frame(self);
    self->still_words = self->shapes.count + self->frames.count;
    return self;
}

bool frames_after_tick(frame_capture *self, const fh_view *view) {
    if (is_full(self)) return false;
    double every = fmax((double)self->ticks / self->plan.frames,
                        target_traits(self->target)->tick_hz / FRAMES_A_SECOND);
    /* What motion may cost is spread over the run, so that its end moves too. */
    double share = (double)++self->tick / (double)self->ticks;
    double words = (double)(self->shapes.count + self->frames.count - self->still_words);
    bool due = (double)(self->tick - self->last_tick) >= every &&
               (double)self->calls < MOTION_CALLS * share && words < MOTION_WORDS * share;
    if (self->taken < self->plan.most_frames && view->status == FH_PLAYING &&
        (due || sees_new_scenery(self, view)))
        take_frame(self);
    return true;
}

void frames_end(frame_capture *self) {
    stream_send(STREAM_SHAPES, &self->shapes, self->plan.shapes->count);
    stream_send(STREAM_FRAMES, &self->frames, 0);
    LIST_FREE(&self->shapes);
    LIST_FREE(&self->frames);
    table_free(&self->numbers);
    free(self);
}
