#include "play/runner.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/file.h"
#include "run/process.h"

/* Checkpoints are evenly spaced, in ticks. Past either limit, every other one is dropped. */
enum {
    FIRST_SPACING = 64,
    FEWEST_CHECKPOINTS = 4,
    MOST_CHECKPOINTS = 512,
    MOST_CHECKPOINT_BYTES = 64 << 20
};

/* The view of a game that names no camera, in sizes of the player. */
enum { DEFAULT_VIEW_W = 32, DEFAULT_VIEW_H = 18, DEFAULT_BACKGROUND = 0x30364AFF };

/* Each request begins with one of these. */
typedef enum request_kind {
    REQUEST_SEEK, /* a tick that has been reached before, and the inputs to run from there */
    REQUEST_SHOW  /* the seconds and the title */
} request_kind;

/* The worker's side. */

typedef struct descriptors {
    int channel, out, err;
    bool own_window;
} descriptors;

typedef struct checkpoints {
    LIST(snapshot *) saved; /* the first is of tick 0 */
    uint32_t spacing;
} checkpoints;

static void advance(struct target *target, checkpoints *kept, const inputs *moves) {
    fh_status status = target_observe(target)->status;
    for (input_cursor at = inputs_begin(moves); status == FH_PLAYING && inputs_next(&at);) {
        status = target_step(target, at.held)->status;
        if (target_depth(target) != kept->saved.count * kept->spacing) continue;
        LIST_PUSH(&kept->saved, target_save(target));
        size_t count = kept->saved.count;
        bool heavy = count > FEWEST_CHECKPOINTS && target_memory(target) > MOST_CHECKPOINT_BYTES;
        if (!heavy && count <= MOST_CHECKPOINTS) continue;
        for (size_t i = 1; i < count; i += 2) target_release(target, kept->saved.items[i]);
        for (size_t i = 2; i < count; i += 2) kept->saved.items[i / 2] = kept->saved.items[i];
        kept->saved.count = (count + 1) / 2;
        kept->spacing *= 2;
    }
}

static void rewind_to(struct target *target, checkpoints *kept, uint32_t tick) {
    inputs played = {0}, again = {0};
    target_inputs(target, &played);
    while (snapshot_depth(LIST_LAST(&kept->saved)) > tick)
        target_release(target, kept->saved.items[--kept->saved.count]);
    target_restore(target, LIST_LAST(&kept->saved));
    inputs_add_slice(&again, &played, target_depth(target), tick);
    advance(target, kept, &again);
    LIST_FREE(&again);
    LIST_FREE(&played);
}

static void draw(struct target *target, const observation *seen, picture *drawn) {
    snapshot *before = target_traits(target)->draw_is_pure ? NULL : target_save(target);
    fh_canvas *canvas = picture_begin(drawn);
    target_draw(target, canvas);
    if (before) target_restore(target, before);
    target_release(target, before);
    double size = fmax(fmax(seen->player.w, seen->player.h), 1e-3);
    double w = DEFAULT_VIEW_W * size, h = DEFAULT_VIEW_H * size;
    fh_draw_camera(canvas, (fh_box){seen->player.x - w / 2, seen->player.y - h / 2, w, h},
                   DEFAULT_BACKGROUND);
}

/* `kept` is NULL for a game in its own window. */
static void answer_seek(struct target *target, checkpoints *kept, wire *in, text *reply) {
    uint32_t from = 0;
    inputs moves = {0};
    WIRE_GET(in, from);
    wire_get_inputs(in, &moves);
    if (kept) {
        if (from < target_depth(target)) rewind_to(target, kept, from);
        advance(target, kept, &moves);
    } else {
        target_play(target, &moves);
    }
    LIST_FREE(&moves);
    observation seen = observation_of(target_observe(target));
    uint32_t tick = target_depth(target), held = target_last_input(target);
    picture drawn = {0};
    if (kept) draw(target, &seen, &drawn);
    WIRE_PUT(reply, tick);
    WIRE_PUT(reply, held);
    WIRE_PUT(reply, seen);
    wire_put_picture(reply, &drawn);
    picture_free(&drawn);
}

static void answer_show(struct target *target, wire *in, text *reply) {
    double seconds;
    WIRE_GET(in, seconds);
    char *title = wire_get_string(in);
    window_controls done = {0};
    target_show(target, seconds, title, &done);
    for (size_t i = 0; i < done.count; i++) WIRE_PUT(reply, done.items[i]);
    LIST_FREE(&done);
    free(title);
}

static void serve(struct target *target, const void *context) {
    const descriptors *own = context;
    fflush(NULL);
    dup2(own->out, STDOUT_FILENO);
    dup2(own->err, STDERR_FILENO);
    checkpoints kept = {.spacing = FIRST_SPACING};
    if (!own->own_window) LIST_PUSH(&kept.saved, target_save(target));
    text request = {0};
    while (channel_receive(own->channel, &request)) {
        wire in = wire_open(&request);
        request_kind kind;
        WIRE_GET(&in, kind);
        text reply = {0};
        if (kind == REQUEST_SHOW) {
            answer_show(target, &in, &reply);
        } else {
            answer_seek(target, own->own_window ? NULL : &kept, &in, &reply);
        }
        if (!channel_send(own->channel, &reply)) break;
    }
    LIST_FREE(&request);
    LIST_FREE(&kept.saved);
}

/* worker_run blocks, so a process of its own calls it, and reports how the worker ended. */
static _Noreturn void supervise(const runner *self) {
    descriptors own = {self->channel, process_shelter(dup(STDOUT_FILENO)),
                       process_shelter(dup(STDERR_FILENO)), self->own_window};
    text log = {0}, message = {0};
    launch wanted = self->wanted;
    wanted.keep_last_line = true;
    wanted.log = &log;
    wanted.window = self->files.path;
    worker_report report;
    worker_run(&wanted, serve, &own, &report);
    file_write_all(STDERR_FILENO, log.items, log.count);
    channel_close(self->channel);
    if (!report.cause) _exit(0);
    uint32_t tick = (uint32_t)inputs_ticks(&report.inputs);
    WIRE_PUT(&message, report.end);
    WIRE_PUT(&message, tick);
    wire_put_string(&message, report.cause);
    _exit(!file_write_all(self->report, message.items, message.count));
}

/* Our side. */

void runner_stop(runner *self) {
    if (self->supervisor) {
        process_stop(self->supervisor);
        channel_close(self->channel);
        close(self->report);
    }
    scratch_folder_remove(&self->files);
    free(self->failure);
    *self = (runner){.wanted = self->wanted,
                     .own_window = self->own_window,
                     .drawn = self->drawn,
                     .previous = self->previous};
}

static void read_report(runner *self, uint32_t wanted_tick) {
    channel_close(self->channel);
    process_death death = {.wait_status = process_reap(self->supervisor),
                           .game = &(game_status){0}};
    self->supervisor = 0;
    text message = {0};
    process_read(self->report, &message);
    close(self->report);
    wire in = wire_open(&message);
    if (WIRE_GET(&in, self->end) && WIRE_GET(&in, self->tick))
        self->failure = wire_get_string(&in);
    else
        self->end = ending_judge(&death, &self->failure);
    if (in.cut_short || self->end == WORKER_FAULT || self->tick > wanted_tick)
        self->tick = wanted_tick;
    self->seen.status = FH_PLAYING;
    LIST_FREE(&message);
}

bool runner_seek(runner *self, const inputs *moves, uint32_t tick) {
    if (!self->supervisor || (self->own_window && tick < self->tick)) {
        runner_stop(self);
        if (self->own_window) self->files = scratch_folder_make();
        self->supervisor = process_fork_with_channel(&self->report, &self->channel);
        if (self->supervisor == 0) supervise(self);
    }
    uint32_t from = tick < self->tick ? tick : self->tick;
    inputs more = {0};
    inputs_add_slice(&more, moves, from, tick);
    text message = {0};
    request_kind kind = REQUEST_SEEK;
    WIRE_PUT(&message, kind);
    WIRE_PUT(&message, from);
    wire_put_inputs(&message, &more);
    LIST_FREE(&more);
    bool ok = channel_send(self->channel, &message) && channel_receive(self->channel, &message);
    if (ok) {
        wire in = wire_open(&message);
        WIRE_GET(&in, self->tick);
        WIRE_GET(&in, self->held);
        WIRE_GET(&in, self->seen);
        picture_free(&self->previous);
        self->previous = self->drawn;
        self->drawn = (picture){0};
        wire_get_picture(&in, &self->drawn);
    } else {
        read_report(self, tick);
    }
    LIST_FREE(&message);
    return ok;
}

bool runner_show(runner *self, double seconds, const char *title, window_controls *out) {
    text message = {0};
    request_kind kind = REQUEST_SHOW;
    WIRE_PUT(&message, kind);
    WIRE_PUT(&message, seconds);
    wire_put_string(&message, title);
    out->count = 0;
    bool ok = channel_send(self->channel, &message) && channel_receive(self->channel, &message);
    wire in = wire_open(&message);
    for (window_control moved; ok && WIRE_GET(&in, moved);) LIST_PUSH(out, moved);
    if (!ok) read_report(self, self->tick);
    LIST_FREE(&message);
    return ok;
}

bool runner_is_at(const runner *self, const replay_step *step) {
    position at = position_of_observation(&self->seen);
    return !step->placed || (at.known && replay_round(at.x) == step->x &&
                             replay_round(at.y) == step->y && at.room == step->room);
}

void runner_free(runner *self) {
    runner_stop(self);
    picture_free(&self->drawn);
    picture_free(&self->previous);
}
