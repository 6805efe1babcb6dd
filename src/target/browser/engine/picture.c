#include "target/browser/engine/picture.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/fork.h"
#include "target/browser/engine/engine.h"

typedef struct sent_shape {
    fh_shape shape;
    char label[192];
} sent_shape;

static JSValue item_of(JSValueConst array, uint32_t index) {
    return engine_check(JS_GetPropertyUint32(engine.context, array, index));
}

/* From [kind, color, text, ...numbers]. */
static sent_shape read_shape(JSValueConst parts) {
    sent_shape sent = {0};
    sent.shape.kind = (fh_shape_kind)engine_number(item_of(parts, 0));
    sent.shape.color = (fh_color)engine_number(item_of(parts, 1));
    char *label = engine_string(item_of(parts, 2));
    snprintf(sent.label, sizeof sent.label, "%s", label);
    free(label);
    uint32_t length = engine_length(parts);
    for (uint32_t i = 0; i < COUNT_OF(sent.shape.numbers) && i + 3 < length; i++)
        sent.shape.numbers[i] = engine_number(item_of(parts, i + 3));
    return sent;
}

static _Noreturn void send_picture(int pipe_end) {
    close(STDOUT_FILENO); /* what the extra frame prints is not for the game's log */
    JSValue shapes = engine_call("picture", 0, NULL);
    text bytes = {0};
    for (uint32_t i = 0, count = engine_length(shapes); i < count; i++) {
        sent_shape sent = read_shape(item_of(shapes, i));
        text_add(&bytes, &sent, sizeof sent);
    }
    _exit(!file_write_all(pipe_end, bytes.items, bytes.count));
}

static bool receive_shape(int pipe_end, sent_shape *sent) {
    for (size_t have = 0; have < sizeof *sent;) {
        ssize_t got = read(pipe_end, (char *)sent + have, sizeof *sent - have);
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        if (got > 0) have += (size_t)got;
    }
    sent->shape.text = sent->shape.kind == FH_SHAPE_TEXT ? sent->label : NULL;
    return true;
}

void picture_draw(void *state, fh_canvas *canvas) {
    (void)state;
    int pipe_end;
    pid_t child = fork_with_pipe(&pipe_end);
    if (child < 0)
        engine_refuse(string_format("cannot fork to draw the game: %s", strerror(errno)));
    if (child == 0) send_picture(pipe_end);
    for (sent_shape sent; receive_shape(pipe_end, &sent);) canvas->add(canvas, &sent.shape);
    close(pipe_end);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
}
