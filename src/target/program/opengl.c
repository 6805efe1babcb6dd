#include "target/program/opengl.h"

#include <ctype.h>
#include <string.h>

#include "target/engine/gl/gl.h"
#include "target/program/platform.h"
#include "target/program/redirect.h"

const fh_box opengl_landmark = {0, 0, 1024, 1024};

static bool is_open;

static any_function find(const char *name) {
    void *address = gl_find(name);
    any_function function;
    memcpy((void *)&function, (void *)&address, sizeof function);
    return function;
}

static void replace_import(const char *name) {
    if (strncmp(name, "gl", 2) != 0 || !isupper((unsigned char)name[2])) return;
    bool is_loader = strncmp(name, "glXGetProcAddress", strlen("glXGetProcAddress")) == 0;
    if (name[2] == 'X' && !is_loader) return;
    redirection one = {.name = name, .to = is_loader ? (any_function)gl_find : find(name)};
    redirect_find(&one, 1, NULL);
    redirect_set(&one, 1, true);
}

void opengl_open(int width, int height) {
    if (!is_open) {
        /* These are raylib's names. A shader that has others adds nothing to a picture. */
        gl_open(&(gl_options){.matrix = "mvp",
                              .position = "vertexPosition",
                              .texture = "vertexTexCoord",
                              .color = "vertexColor"});
        program_visit_imports(replace_import);
    }
    is_open = true;
    ((void (*)(int, int, int, int))find("glViewport"))(0, 0, width, height);
}

void opengl_look(void) {
    if (is_open) gl_look();
}

void opengl_draw(void) {
    if (!is_open) return;
    const gl_picture *seen = gl_stop_looking();
    fh_box mark = seen->mark;
    if (mark.w > 0 && mark.h > 0) {
        double across = opengl_landmark.w / mark.w, down = opengl_landmark.h / mark.h;
        program_note_camera((fh_box){opengl_landmark.x - mark.x * across,
                                     opengl_landmark.y - mark.y * down, seen->width * across,
                                     seen->height * down});
    }
    program_clear(seen->width, seen->height, seen->background);
    for (size_t i = 0; i < seen->shapes.count; i++) program_draw(&seen->shapes.items[i]);
}
