/* The state of the OpenGL of gl.h, which its files share. */
#pragma once

#include <GL/glcorearb.h>

#include "base/text.h"
#include "target/engine/gl/gl.h"

/* Something to draw on. Coordinates run from 0 to 1, from the lower left corner. */
typedef struct gl_surface {
    fh_color background;
    gl_shapes shapes;
    size_t backdrop; /* as in gl_picture */
    fh_box mark;
} gl_surface;

typedef struct gl_uniform {
    char *name;
    GLenum type;
    GLint count;
} gl_uniform;

typedef LIST(gl_uniform) gl_uniforms;

/* Every name is of one series, so one struct serves for all kinds of object. */
typedef struct gl_object {
    bool in_use;
    text bytes; /* a buffer's data, a shader's source, an array's attributes, or every `step`th
                   texel as RGBA */

    int width, height, step; /* of a texture */
    bool is_drawn_on, repeats;
    gl_surface surface;

    GLuint attached; /* a framebuffer's texture, or a vertex array's indices */

    gl_uniforms uniforms; /* of a program */
    float matrix[16];
} gl_object;

typedef enum gl_input { INPUT_POSITION, INPUT_TEXTURE, INPUT_COLOR, INPUT_TINT, INPUTS } gl_input;

typedef struct gl_attribute {
    bool is_array, is_normalized;
    GLuint buffer;
    GLint size;
    GLenum type;
    size_t stride, offset;
    float constant[4];
} gl_attribute;

enum { GL_ATTRIBUTES = 16 };

typedef struct gl_context {
    gl_options options;
    LIST(gl_object) objects;
    GLuint array, vertices, indices, texture, unit, first_texture, framebuffer,
        program; /* as bound */
    GLuint locations[INPUTS];
    gl_attribute attributes[GL_ATTRIBUTES];
    GLint viewport[4];
    float clear_color[4];
    bool hides_color, mixes_color; /* by its mask; by a blend that is not "over" */

    bool is_looking, is_marking, is_backdrop;
    size_t triangles_drawn;
    gl_surface screen;
    gl_picture picture;
} gl_context;

extern gl_context *gl;

/* Name 0, and any that was never made, is one object that nothing reads. */
static inline gl_object *gl_object_named(GLuint name) {
    return &gl->objects.items[name < gl->objects.count ? name : 0];
}

/* uniforms.c: appends those that a shader declares, unless they are there. */
void gl_add_uniforms(const char *source, gl_uniforms *out);

/* shapes.c. `index_type` is 0 for vertices in order, from `first`. Otherwise `first` is the offset
 * of the indices in their buffer, and `base` is added to each. */
void gl_draw(GLenum mode, size_t first, GLsizei count, GLenum index_type, GLint base);
void gl_clear(const float color[4]);

/* lacked.c: code that ends the process, saying that the game has called `name`. */
void *gl_entry_that_refuses(const char *name);
