#include <string.h>
#include <unistd.h>

#include "base/channel.h"
#include "target/remote/protocol.h"
#include "target/remote/remote.h"

typedef struct client {
    driver driver;
    int channel;
    text answer;
    fh_view view;
    char *broken;       /* of the view */
    uint64_t last_save; /* its number */
} client;

/* Takes `payload`. */
static void send_request(driver *base, remote_request request, text payload) {
    text message = {0};
    WIRE_PUT(&message, request);
    if (payload.count) text_add(&message, payload.items, payload.count);
    LIST_FREE(&payload);
    if (!channel_send(((client *)base)->channel, &message)) _exit(EXIT_GAME_GONE);
}

static wire await_answer(driver *base) {
    client *self = (client *)base;
    if (!channel_receive(self->channel, &self->answer)) _exit(EXIT_GAME_GONE);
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
    return (saved_state){{&self->last_save, 1}, read_number(in)};
}

static void restore(driver *base, packed words, uint32_t depth) {
    ask(base, REMOTE_RESTORE, words.words[0], depth);
}

static void release(driver *base, packed words) {
    send_request(base, (remote_request){REMOTE_RELEASE, words.words[0], 0}, (text){0});
}

static void changes(driver *base, state_changes *out) {
    wire in = ask(base, REMOTE_CHANGES, 0, 0);
    out->count = 0;
    for (state_change change; in.left && WIRE_GET(&in, change);) LIST_PUSH(out, change);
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

driver *remote_connect(int channel) {
    static client only;
    only = (client){.driver = {.describe = describe,
                               .step = step,
                               .observe = observe,
                               .frame = run_frame,
                               .draw = draw,
                               .identity = identity,
                               .counts_time = counts_time,
                               .save = save,
                               .restore = restore,
                               .release = release,
                               .changes = changes,
                               .read_word = read_word,
                               .write_word = write_word,
                               .variable_at = variable_at,
                               .set_probes = set_probes,
                               .heap = heap},
                    .channel = channel};
    wire in = ask(&only.driver, REMOTE_BEGIN, 0, 0);
    WIRE_GET(&in, only.driver.traits);
    only.driver.traits.in_worker = false;
    return &only.driver;
}
