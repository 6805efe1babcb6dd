/* The game's side of protocol.h: runs each request on the driver in its own process. */
#include <stdio.h>
#include <unistd.h>

#include "target/remote/protocol.h"
#include "target/remote/remote.h"

typedef struct server {
    driver *game;
    LIST(packed) saves; /* by number; the first is the level's start. Free ones have no words. */
    LIST(size_t) free_numbers;
    bool dirty; /* a worker has had the game since its cold start */
    state_changes changes;
} server;

typedef struct shape_writer {
    fh_canvas canvas;
    uint64_t count;
    text shapes;
} shape_writer;

static void put_number(text *out, uint64_t number) {
    WIRE_PUT(out, number);
}

static void put_view(text *out, const fh_view *view) {
    fh_view plain = *view;
    plain.broken = NULL;
    WIRE_PUT(out, plain);
    if (view->broken) wire_put_string(out, view->broken);
}

static void write_shape(fh_canvas *canvas, const fh_shape *shape) {
    shape_writer *self = (shape_writer *)canvas;
    fh_shape plain = *shape;
    plain.text = NULL;
    WIRE_PUT(&self->shapes, plain);
    if (shape->kind == FH_SHAPE_TEXT)
        wire_put_string(&self->shapes, shape->text ? shape->text : "");
    self->count++;
}

static void draw(driver *game, remote_request request, text *out) {
    shape_writer writer = {.canvas = {write_shape, request.second}};
    const fh_view *view = game->draw(game, request.first ? &writer.canvas : NULL);
    put_number(out, writer.count);
    if (writer.count) text_add(out, writer.shapes.items, writer.shapes.count);
    put_view(out, view);
    LIST_FREE(&writer.shapes);
}

static void run_frame(driver *game, size_t event_count, wire *in, text *out) {
    fh_event *events = memory_new(event_count + 1, sizeof *events);
    fh_frame frame = {.events = events, .event_count = event_count};
    WIRE_GET(in, frame.now);
    wire_get(in, events, event_count * sizeof *events);
    put_view(out, game->frame(game, &frame));
    free(events);
}

static void list(driver *game, text *out) {
    target_listing listed = game->list(game);
    for (size_t i = 0; i < listed.count; i++) {
        WIRE_PUT(out, listed.items[i]);
        wire_put_string(out, listed.items[i].name);
    }
}

static void show(driver *game, wire *in, text *out) {
    double seconds;
    WIRE_GET(in, seconds);
    char *title = wire_get_string(in);
    window_controls done = {0};
    game->show(game, seconds, title, &done);
    for (size_t i = 0; i < done.count; i++) WIRE_PUT(out, done.items[i]);
    LIST_FREE(&done);
    free(title);
}

static size_t shared_bytes(driver *game) {
    return game->shared_bytes ? game->shared_bytes(game) : 0;
}

static void save(server *self, text *out) {
    saved_state state = self->game->save(self->game);
    size_t bytes = state.words.count * sizeof(uint64_t), number = self->saves.count;
    if (self->free_numbers.count) number = self->free_numbers.items[--self->free_numbers.count];
    if (number == self->saves.count) LIST_PUSH(&self->saves, (packed){0});
    self->saves.items[number] = (packed){memory_copy(state.words.words, bytes), state.words.count};
    put_number(out, number);
    put_number(out, bytes + state.other_bytes);
    put_number(out, shared_bytes(self->game));
}

static void release(server *self, size_t number) {
    packed *saved = &self->saves.items[number];
    if (!saved->words) return;
    if (self->game->release) self->game->release(self->game, *saved);
    free((void *)saved->words);
    saved->words = NULL;
    LIST_PUSH(&self->free_numbers, number);
}

static void begin(server *self, text *out) {
    driver *game = self->game;
    game->set_probes(game, (target_probes){0});
    for (size_t number = 1; number < self->saves.count; number++) release(self, number);
    if (self->dirty && self->saves.count) game->restore(game, self->saves.items[0], 0);
    if (game->begin) game->begin(game);
    self->dirty = true;
    WIRE_PUT(out, game->traits);
}

static void answer(server *self, remote_request request, wire *in, text *out) {
    driver *game = self->game;
    uint32_t first = (uint32_t)request.first;
    bool names_a_save = request.call == REMOTE_RESTORE || request.call == REMOTE_RELEASE;
    if (names_a_save && (!self->saves.items || first >= self->saves.count)) abort();
    switch ((remote_call)request.call) {
    case REMOTE_BEGIN:
        begin(self, out);
        break;
    case REMOTE_DESCRIBE: {
        game_info info = {0};
        game->describe(game, &info);
        wire_put_game_info(out, &info);
        game_info_free(&info);
        break;
    }
    case REMOTE_STEP:
        put_view(out, game->step(game, first));
        break;
    case REMOTE_OBSERVE:
        put_view(out, game->observe(game));
        break;
    case REMOTE_FRAME:
        run_frame(game, first, in, out);
        break;
    case REMOTE_DRAW:
        draw(game, request, out);
        break;
    case REMOTE_LIST:
        list(game, out);
        break;
    case REMOTE_SHOW:
        show(game, in, out);
        break;
    case REMOTE_IDENTITY:
        put_number(out, game->identity(game));
        break;
    case REMOTE_COUNTS_TIME:
        put_number(out, game->counts_time(game));
        break;
    case REMOTE_SAVE:
        save(self, out);
        break;
    case REMOTE_RESTORE:
        game->restore(game, self->saves.items[first], (uint32_t)request.second);
        break;
    case REMOTE_RELEASE:
        release(self, first);
        break;
    case REMOTE_SHARED:
        put_number(out, shared_bytes(game));
        break;
    case REMOTE_CHANGES:
        game->changes(game, &self->changes);
        if (self->changes.count)
            text_add(out, (const char *)self->changes.items,
                     self->changes.count * sizeof(state_change));
        break;
    case REMOTE_READ_WORD:
        put_number(out, game->read_word(game, first));
        break;
    case REMOTE_WRITE_WORD:
        game->write_word(game, first, request.second);
        break;
    case REMOTE_VARIABLE_AT: {
        state_variable variable = game->variable_at(game, first, (unsigned)request.second);
        WIRE_PUT(out, variable);
        break;
    }
    case REMOTE_SET_PROBES:
        game->set_probes(game, (target_probes){first, request.second});
        break;
    case REMOTE_HEAP: {
        heap_use use = game->heap(game);
        WIRE_PUT(out, use);
        break;
    }
    }
}

void remote_serve(driver *game, bool started, mailbox *shared, int lifeline) {
    mailbox_end mail = {shared, MAILBOX_GAME, lifeline, .keeps_core = game->traits.holds_all};
    server self = {.game = game};
    text message = {0}, out = {0};
    if (started) save(&self, &out);
    while (mailbox_receive(&mail, &message)) {
        wire in = wire_open(&message);
        remote_request request;
        out.count = 0;
        while (in.left && WIRE_GET(&in, request)) answer(&self, request, &in, &out);
        fflush(stdout); /* so that what a job made the game print is in that job's log */
        if (!mailbox_send(&mail, &out)) break;
    }
    _exit(0);
}
