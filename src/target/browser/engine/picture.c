/* The `draw` entry of a JavaScript game.
 *
 * A browser game draws as it updates, and keeping what it drew would slow every tick and swell
 * every snapshot. So nothing is kept. For a picture, a fork of the process runs one more frame with
 * the canvas recording, and the game itself is left exactly as it was. Restoring a snapshot would
 * not do: the extra frame may print, or end the process. */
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

static _Noreturn void send_picture(int pipe_end) {
    close(STDOUT_FILENO); /* what the extra frame prints is not for the game's log */
    JSValue shapes = engine_call("picture", 0, NULL);
    text bytes = {0};
    for (uint32_t i = 0, count = engine_length(shapes); i < count; i++) {
        JSValue parts = engine_item(shapes, i); /* [kind, color, text, ...numbers] */
        sent_shape sent = {0};
        sent.shape.kind = (fh_shape_kind)engine_number(engine_item(parts, 0));
        sent.shape.color = (fh_color)engine_number(engine_item(parts, 1));
        char *label = engine_string(engine_item(parts, 2));
        snprintf(sent.label, sizeof sent.label, "%s", label);
        free(label);
        uint32_t length = engine_length(parts);
        for (uint32_t n = 0; n < COUNT_OF(sent.shape.numbers) && n + 3 < length; n++)
            sent.shape.numbers[n] = engine_number(engine_item(parts, n + 3));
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
