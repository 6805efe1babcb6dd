/* An error is printed as
 *
 *     SCRIPT ERROR: Invalid call. Nonexistent function 'hurt' in base 'Nil'.
 *               at: _physics_process (res://player.gd:31)
 *               GDScript backtrace (most recent call first):
 *                   [0] _physics_process (res://player.gd:31)
 *
 * and only since 4.5 with the backtrace. */
#include "target/godot/errors.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum { MOST_LINE_BYTES = 1024, MOST_FRAMES = 16 };

static const engine_request *request;

/* No snapshot holds these, but none is taken while an error is being read. */
static char line[MOST_LINE_BYTES];
static size_t line_length;
static struct script_error {
    bool seen;
    char message[MOST_LINE_BYTES], place[MOST_LINE_BYTES];
    char stack[3 * MOST_LINE_BYTES];
    unsigned frames;
} error;
static bool has_lacked_pixels; /* in this frame, a viewport's get_image() has given null */

void errors_open(const engine_request *given) {
    request = given;
}

/* The glue and the adapter are the only scripts that are loaded by an absolute path. */
static bool is_ours(const char *frame) {
    return strstr(frame, " (/") != NULL;
}

/* "name (res://file.gd:31)" gives "res://file.gd:31", with the adapter named as the user does. */
static void write_location(const char *frame, char *out, size_t room) {
    const char *open = strstr(frame, " ("), *file = open ? open + 2 : frame;
    const char *in_adapter = string_after(file, request->adapter),
               *rest = in_adapter ? in_adapter : file;
    snprintf(out, room, "%s%.*s", in_adapter ? request->source : "",
             (int)strlen(rest) - (open != NULL), rest);
}

void errors_raise(void) {
    static struct script_error raised;
    bool lacked_pixels = has_lacked_pixels;
    has_lacked_pixels = false;
    if (!error.seen) return;
    raised = error;
    error = (struct script_error){0};
    char location[MOST_LINE_BYTES];
    write_location(raised.place, location, sizeof location);
    bool is_unread = string_after(raised.message, "Parse Error") ||
                     string_after(raised.message, "Compile Error");
    if (is_unread || is_ours(raised.place)) stop_refused("%s: %s", location, raised.message);
    if (lacked_pixels && (strstr(raised.message, "null") || strstr(raised.message, "Nil")))
        stop_refused("%s: the game reads the pixels of a viewport, and Foothold draws none; skip "
                     "that where DisplayServer.get_name() is \"headless\"",
                     location);
    if (raised.frames) stop_threw("had a script error (%s)%s", raised.message, raised.stack);
    stop_threw("had a script error (%s)\nat %s", raised.message, raised.place);
}

static void add_frame(const char *frame) {
    size_t used = strlen(error.stack);
    if (is_ours(frame) || error.frames++ >= MOST_FRAMES) return;
    snprintf(error.stack + used, sizeof error.stack - used, "\nat %s", frame);
}

static void read_line(void) {
    const char *words = line + strspn(line, " "), *rest;
    if (words == line && *error.place) errors_raise();
    if (!error.seen) {
        has_lacked_pixels |= string_starts_with(words, "at: texture_2d_get (");
        if (!(rest = string_after(line, "SCRIPT ERROR: "))) return;
        error.seen = true;
        snprintf(error.message, sizeof error.message, "%s", rest);
    } else if ((rest = string_after(words, "at: ")) && !*error.place) {
        snprintf(error.place, sizeof error.place, "%s", rest);
    } else if (*error.place && *words == '[' && (rest = strstr(words, "] "))) {
        add_frame(rest + 2);
    }
}

void errors_read(const char *bytes, size_t size) {
    for (const char *next = bytes; next < bytes + size; next++) {
        if (*next != '\n') {
            if (line_length < sizeof line - 1) line[line_length++] = *next;
            continue;
        }
        line[line_length] = '\0';
        line_length = 0;
        read_line();
    }
}
