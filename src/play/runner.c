#include "play/runner.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/file.h"
#include "run/process.h"

enum {
    FIRST_SPACING = 64,
    MOST_CHECKPOINTS = 512,
    MOST_CHECKPOINT_BYTES = 64 << 20,
    HIGH_DESCRIPTOR = 210 /* out of the way of a game that closes or reuses low ones */
};

/* The worker's side. */

typedef struct ends {
    int channel, out, err;
} ends;

typedef struct timeline {
    struct target *target;
    inputs played;
    LIST(snapshot *) checkpoints; /* the first is of tick 0, and one follows every `spacing` */
    uint32_t spacing;
} timeline;

static void thin_checkpoints(timeline *line) {
    for (size_t i = 0; i < line->checkpoints.count; i++) {
        if (i % 2) target_release(line->target, line->checkpoints.items[i]);
        if (i % 2 == 0) line->checkpoints.items[i / 2] = line->checkpoints.items[i];
    }
    line->checkpoints.count = (line->checkpoints.count + 1) / 2;
    line->spacing *= 2;
}

static void keep_checkpoint(timeline *line) {
    if (target_depth(line->target) != line->checkpoints.count * line->spacing) return;
    LIST_PUSH(&line->checkpoints, target_save(line->target));
    bool heavy = line->checkpoints.count > 4 && target_memory(line->target) > MOST_CHECKPOINT_BYTES;
    if (heavy || line->checkpoints.count > MOST_CHECKPOINTS) thin_checkpoints(line);
}

static void go_forward(timeline *line, const inputs *more) {
    const fh_view *view = target_observe(line->target);
    for (size_t i = 0; i < more->count; i++) {
        for (uint32_t done = 0; done < more->items[i].ticks && view->status == FH_PLAYING; done++) {
            view = target_step(line->target, more->items[i].held);
            inputs_add(&line->played, more->items[i].held, 1);
            keep_checkpoint(line);
        }
    }
}

static void go_back(timeline *line, uint32_t tick) {
    while (snapshot_depth(LIST_LAST(&line->checkpoints)) > tick)
        target_release(line->target, line->checkpoints.items[--line->checkpoints.count]);
    target_restore(line->target, LIST_LAST(&line->checkpoints));
    inputs again = {0};
    inputs_add_slice(&again, &line->played, target_depth(line->target), tick);
    inputs_truncate(&line->played, target_depth(line->target));
    go_forward(line, &again);
    LIST_FREE(&again);
}

/* For a game that names no camera. */
static fh_box camera_around(fh_box player) {
    double side = fmax(fmax(player.w, player.h), 1e-3);
    return (fh_box){player.x - 16 * side, player.y - 9 * side, 32 * side, 18 * side};
}

static bool answer(struct target *target, const ends *own, picture *drawn) {
    fh_view view = *target_observe(target);
    snapshot *before = target_traits(target)->draw_is_pure ? NULL : target_save(target);
    fh_canvas *canvas = picture_begin(drawn);
    target_draw(target, canvas);
    fh_draw_camera(canvas, camera_around(view.player), 0x30364AFF);
    if (before) target_restore(target, before);
    target_release(target, before);
    standing at = {target_depth(target), view.status, view.player.x, view.player.y};
    text reply = {0};
    WIRE_PUT(&reply, at);
    picture_put(&reply, drawn);
    return channel_send(own->channel, &reply);
}

/* Each request is a tick that has been reached before, and the inputs to run from there. */
static void serve(struct target *target, const void *context) {
    const ends *own = context;
    fflush(NULL);
    dup2(own->out, STDOUT_FILENO);
    dup2(own->err, STDERR_FILENO);
    timeline line = {.target = target, .spacing = FIRST_SPACING};
    LIST_PUSH(&line.checkpoints, target_save(target));
    text request = {0};
    picture drawn = {0};
    for (bool open = true; open && channel_receive(own->channel, &request);) {
        wire in = wire_open(&request);
        uint32_t from = 0;
        inputs more = {0};
        WIRE_GET(&in, from);
        wire_get_inputs(&in, &more);
        if (from < target_depth(target)) go_back(&line, from);
        go_forward(&line, &more);
        LIST_FREE(&more);
        open = answer(target, own, &drawn);
    }
    picture_free(&drawn);
    LIST_FREE(&request);
    LIST_FREE(&line.checkpoints);
    LIST_FREE(&line.played);
}

static int copy_high(int descriptor) {
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    return copy < 0 ? dup(descriptor) : copy;
}

static _Noreturn void keep(const runner *self, int channel) {
    ends own = {copy_high(channel), copy_high(STDOUT_FILENO), copy_high(STDERR_FILENO)};
    text log = {0}, message = {0};
    launch wanted = self->wanted;
    wanted.keep_last_line = true;
    wanted.log = &log;
    worker_report report;
    worker_run(&wanted, serve, &own, &report);
    file_write_all(STDERR_FILENO, log.items, log.count);
    uint32_t tick = (uint32_t)inputs_ticks(&report.inputs);
    WIRE_PUT(&message, report.end);
    WIRE_PUT(&message, tick);
    wire_put_string(&message, report.cause ? report.cause : "");
    channel_close(channel);
    _exit(!file_write_all(self->report, message.items, message.count));
}

/* Our side. */

static void start(runner *self) {
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        process_give_up("make a socket");
    self->keeper = process_fork(&self->report);
    if (self->keeper == 0) keep(self, pair[1]);
    close(pair[1]);
    self->channel = pair[0];
}

void runner_stop(runner *self) {
    if (self->keeper) {
        kill(self->keeper, SIGKILL);
        process_reap(self->keeper);
        channel_close(self->channel);
        close(self->report);
    }
    free(self->trouble);
    self->trouble = NULL;
    self->keeper = 0;
    self->at = (standing){0};
}

static void learn_trouble(runner *self, uint32_t wanted_tick) {
    shutdown(self->channel, SHUT_RDWR);
    process_reap(self->keeper);
    self->keeper = 0;
    text message = {0};
    process_read(self->report, &message);
    wire in = wire_open(&message);
    WIRE_GET(&in, self->end);
    WIRE_GET(&in, self->at.tick);
    self->trouble = wire_get_string(&in);
    if (!*self->trouble) {
        free(self->trouble);
        self->trouble = string_copy("the worker was stopped");
        self->end = WORKER_FAULT;
    }
    if (self->end == WORKER_FAULT || self->at.tick > wanted_tick) self->at.tick = wanted_tick;
    self->at.status = FH_PLAYING;
    LIST_FREE(&message);
    close(self->channel);
    close(self->report);
}

bool runner_go(runner *self, const inputs *tape, uint32_t tick) {
    if (!self->keeper) {
        runner_stop(self);
        start(self);
    }
    uint32_t from = tick < self->at.tick ? tick : self->at.tick;
    inputs more = {0};
    inputs_add_slice(&more, tape, from, tick);
    text message = {0};
    WIRE_PUT(&message, from);
    wire_put_inputs(&message, &more);
    LIST_FREE(&more);
    bool ok = channel_send(self->channel, &message) && channel_receive(self->channel, &message);
    if (ok) {
        wire in = wire_open(&message);
        WIRE_GET(&in, self->at);
        picture_get(&in, &self->drawn);
    } else {
        learn_trouble(self, tick);
    }
    LIST_FREE(&message);
    return ok;
}

void runner_free(runner *self) {
    runner_stop(self);
    picture_free(&self->drawn);
}
