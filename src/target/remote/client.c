/* The worker's side of protocol.h: a driver that sends each call to the game's process. */
#include <string.h>
#include <unistd.h>

#include "target/remote/protocol.h"
#include "target/remote/remote.h"

typedef struct client {
    driver driver;
    mailbox_end mail;
    text unsent, answer;
    fh_view view;
    char *broken; /* of the view */
    LIST(fh_target) targets;
    string_list target_names;
    uint64_t last_save; /* its number */
    uint64_t shared_bytes;
    bool has_released; /* since `shared_bytes` was told */
} client;

/* For a request that has no answer. It goes with the next that has, and saves a round trip. */
static void queue_request(driver *base, remote_request request) {
    WIRE_PUT(&((client *)base)->unsent, request);
}

/* Takes `payload`. */
static void send_request(driver *base, remote_request request, text payload) {
    client *self = (client *)base;
    queue_request(base, request);
    if (payload.count) text_add(&self->unsent, payload.items, payload.count);
    LIST_FREE(&payload);
    if (!mailbox_send(&self->mail, &self->unsent)) _exit(EXIT_GAME_GONE);
    self->unsent.count = 0;
}

static wire await_answer(driver *base) {
    client *self = (client *)base;
    if (!mailbox_receive(&self->mail, &self->answer)) _exit(EXIT_GAME_GONE);
    return wire_open(&self->answer);
}

static wire ask(driver *base, remote_call call, uint64_t first, uint64_t second) {
    send_request(base, (remote_request){call, first, second}, (text){0});
    return await_answer(base);
}

static uint64_t read_number(wire in) {
    uint64_t number;
    WIRE_GET(&in, number);
    return number;
}

static const fh_view *read_view(driver *base, wire in) {
    client *self = (client *)base;
    WIRE_GET(&in, self->view);
    free(self->broken);
    self->view.broken = self->broken = in.left ? wire_get_string(&in) : NULL;
    return &self->view;
}

static void describe(driver *base, game_info *out) {
    wire in = ask(base, REMOTE_DESCRIBE, 0, 0);
    wire_get_game_info(&in, out);
    out->traits = base->traits;
}

static const fh_view *step(driver *base, uint32_t held) {
    return read_view(base, ask(base, REMOTE_STEP, held, 0));
}

static const fh_view *observe(driver *base) {
    return read_view(base, ask(base, REMOTE_OBSERVE, 0, 0));
}

static const fh_view *run_frame(driver *base, const fh_frame *frame) {
    text payload = {0};
    WIRE_PUT(&payload, frame->now);
    for (size_t i = 0; i < frame->event_count; i++) WIRE_PUT(&payload, frame->events[i]);
    send_request(base, (remote_request){REMOTE_FRAME, frame->event_count, 0}, payload);
    return read_view(base, await_answer(base));
}

static const fh_view *draw(driver *base, fh_canvas *canvas) {
    wire in = ask(base, REMOTE_DRAW, canvas != NULL, canvas && canvas->whole_level);
    uint64_t count;
    for (WIRE_GET(&in, count); canvas && count && !in.cut_short; count--) {
        fh_shape shape;
        WIRE_GET(&in, shape);
        char *words = shape.kind == FH_SHAPE_TEXT ? wire_get_string(&in) : NULL;
        shape.text = words;
        canvas->add(canvas, &shape);
        free(words);
    }
    return read_view(base, in);
}

static target_listing list(driver *base) {
    client *self = (client *)base;
    wire in = ask(base, REMOTE_LIST, 0, 0);
    string_list_free(&self->target_names);
    self->targets.count = 0;
    for (fh_target one; in.left && WIRE_GET(&in, one);) {
        LIST_PUSH(&self->target_names, wire_get_string(&in));
        one.name = LIST_LAST(&self->target_names);
        LIST_PUSH(&self->targets, one);
    }
    return (target_listing){self->targets.items, self->targets.count};
}

static void show(driver *base, double seconds, const char *title, window_controls *out) {
    text payload = {0};
    WIRE_PUT(&payload, seconds);
    wire_put_string(&payload, title);
    send_request(base, (remote_request){.call = REMOTE_SHOW}, payload);
    wire in = await_answer(base);
    for (window_control control; in.left && WIRE_GET(&in, control);) LIST_PUSH(out, control);
}

static uint64_t identity(driver *base) {
    return read_number(ask(base, REMOTE_IDENTITY, 0, 0));
}

static bool counts_time(driver *base) {
    return read_number(ask(base, REMOTE_COUNTS_TIME, 0, 0));
}

static saved_state save(driver *base) {
    client *self = (client *)base;
    wire in = ask(base, REMOTE_SAVE, 0, 0);
    WIRE_GET(&in, self->last_save);
    uint64_t bytes;
    WIRE_GET(&in, bytes);
    WIRE_GET(&in, self->shared_bytes);
    self->has_released = false;
    return (saved_state){{&self->last_save, 1}, bytes};
}

static void restore(driver *base, packed words, uint32_t depth) {
    queue_request(base, (remote_request){REMOTE_RESTORE, words.words[0], depth});
}

static void release(driver *base, packed words) {
    queue_request(base, (remote_request){REMOTE_RELEASE, words.words[0], 0});
    ((client *)base)->has_released = true;
}

static size_t shared_bytes(driver *base) {
    client *self = (client *)base;
    if (self->has_released) self->shared_bytes = read_number(ask(base, REMOTE_SHARED, 0, 0));
    self->has_released = false;
    return self->shared_bytes;
}

static void changes(driver *base, state_changes *out) {
    wire in = ask(base, REMOTE_CHANGES, 0, 0);
    out->count = in.left / sizeof(state_change);
    wire_get(&in, LIST_RESERVE(out, out->count), out->count * sizeof(state_change));
}

static uint64_t read_word(driver *base, uint32_t word) {
    return read_number(ask(base, REMOTE_READ_WORD, word, 0));
}

static void write_word(driver *base, uint32_t word, uint64_t value) {
    ask(base, REMOTE_WRITE_WORD, word, value);
}

static state_variable variable_at(driver *base, uint32_t word, unsigned byte) {
    wire in = ask(base, REMOTE_VARIABLE_AT, word, byte);
    state_variable variable;
    WIRE_GET(&in, variable);
    return variable;
}

static void set_probes(driver *base, target_probes probes) {
    ask(base, REMOTE_SET_PROBES, probes.unrestored, probes.fill_stack);
}

static heap_use heap(driver *base) {
    wire in = ask(base, REMOTE_HEAP, 0, 0);
    heap_use use;
    WIRE_GET(&in, use);
    return use;
}

driver *remote_connect(mailbox *shared, int lifeline) {
    static client only;
    only = (client){.driver = {.describe = describe,
                               .step = step,
                               .observe = observe,
                               .frame = run_frame,
                               .draw = draw,
                               .list = list,
                               .show = show,
                               .identity = identity,
                               .counts_time = counts_time,
                               .save = save,
                               .restore = restore,
                               .release = release,
                               .shared_bytes = shared_bytes,
                               .changes = changes,
                               .read_word = read_word,
                               .write_word = write_word,
                               .variable_at = variable_at,
                               .set_probes = set_probes,
                               .heap = heap},
                    .mail = {shared, MAILBOX_WORKER, .lifeline = lifeline}};
    wire in = ask(&only.driver, REMOTE_BEGIN, 0, 0);
    WIRE_GET(&in, only.driver.traits);
    only.driver.traits.in_worker = false;
    return &only.driver;
}
