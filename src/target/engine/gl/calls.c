/* The OpenGL functions. One that only changes state which no picture needs does nothing. */
#include <stdio.h>
#include <string.h>

#include "agent/stop.h"
#include "target/engine/gl/context.h"

enum { MOST_KEPT_TEXELS = 1 << 20, SPARE_LOCATION = GL_ATTRIBUTES - 1, GREY = 0x80 };

gl_context *gl;

void gl_open(const gl_options *options) {
    gl = memory_new(1, sizeof *gl);
    gl->options = *options;
    LIST_PUSH(&gl->objects, (gl_object){.in_use = true});
    for (size_t i = 0; i < INPUTS; i++) gl->locations[i] = (GLuint)i;
    for (size_t i = 0; i < GL_ATTRIBUTES; i++) gl->attributes[i].constant[3] = 1;
}

/* Objects. */

static GLuint create(void) {
    size_t name = 1;
    while (name < gl->objects.count && gl->objects.items[name].in_use) name++;
    if (name == gl->objects.count) LIST_PUSH(&gl->objects, (gl_object){0});
    gl->objects.items[name].in_use = true;
    return (GLuint)name;
}

static void generate(GLsizei count, GLuint *names) {
    for (GLsizei i = 0; i < count; i++) names[i] = create();
}

static void delete_one(GLuint name) {
    gl_object *object = gl_object_named(name);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a freed list is left empty. */
    LIST_FREE(&object->bytes);
    LIST_FREE(&object->surface.shapes);
    for (size_t i = 0; i < object->uniforms.count; i++) free(object->uniforms.items[i].name);
    LIST_FREE(&object->uniforms);
    *object = (gl_object){0};
}

static void delete_many(GLsizei count, const GLuint *names) {
    for (GLsizei i = 0; i < count; i++) delete_one(names[i]);
}

static void resize(gl_object *object, size_t size) {
    if (size == object->bytes.count) return;
    free(object->bytes.items);
    object->bytes = (text){memory_new(size, 1), size, size};
}

/* Buffers and attributes. */

static GLuint *buffer_binding(GLenum target) {
    return target == GL_ELEMENT_ARRAY_BUFFER ? &gl->indices : &gl->vertices;
}

static void bind_buffer(GLenum target, GLuint name) {
    *buffer_binding(target) = name;
}

static void buffer_sub_data(GLenum target, size_t offset, size_t size, const void *data) {
    text *bytes = &gl_object_named(*buffer_binding(target))->bytes;
    if (data && size && offset <= bytes->count && size <= bytes->count - offset)
        memcpy(bytes->items + offset, data, size);
}

static void buffer_data(GLenum target, size_t size, const void *data) {
    resize(gl_object_named(*buffer_binding(target)), size);
    buffer_sub_data(target, 0, size, data);
}

static gl_attribute *attribute_at(GLuint location) {
    return &gl->attributes[location % GL_ATTRIBUTES];
}

/* The attributes in use are put away in the array that was bound. Constants belong to none. */
static void bind_vertex_array(GLuint name) {
    if (gl->array) {
        gl_object *before = gl_object_named(gl->array);
        resize(before, sizeof gl->attributes);
        memcpy(before->bytes.items, gl->attributes, sizeof gl->attributes);
        before->attached = gl->indices;
    }
    gl->array = name < gl->objects.count ? name : 0;
    if (!gl->array) return;
    gl_object *after = gl_object_named(name);
    resize(after, sizeof gl->attributes);
    for (size_t i = 0; i < GL_ATTRIBUTES; i++)
        memcpy(&gl->attributes[i], after->bytes.items + i * sizeof(gl_attribute),
               offsetof(gl_attribute, constant));
    gl->indices = after->attached;
}

static void enable_attribute(GLuint location) {
    attribute_at(location)->is_array = true;
}

static void disable_attribute(GLuint location) {
    attribute_at(location)->is_array = false;
}

static void attribute_pointer(GLuint location, GLint size, GLenum type, GLboolean is_normalized,
                              GLsizei stride, size_t offset) {
    gl_attribute *set = attribute_at(location);
    set->buffer = gl->vertices;
    set->size = size;
    set->type = type;
    set->is_normalized = is_normalized;
    set->stride = (size_t)stride;
    set->offset = offset;
}

static void attribute_4fv(GLuint location, const float *value) {
    memcpy(attribute_at(location)->constant, value, 4 * sizeof *value);
}

static void attribute_4f(GLuint location, float x, float y, float z, float w) {
    attribute_4fv(location, (float[]){x, y, z, w});
}

static GLuint *location_named(const char *name) {
    const gl_options *own = &gl->options;
    const char *names[INPUTS] = {own->position, own->texture, own->color, own->tint};
    for (size_t i = 0; i < INPUTS; i++)
        if (names[i] && strcmp(names[i], name) == 0) return &gl->locations[i];
    return NULL;
}

static void bind_attribute_location(GLuint program, GLuint location, const char *name) {
    (void)program;
    GLuint *known = location_named(name);
    if (known) *known = location % GL_ATTRIBUTES;
}

static GLint get_attribute_location(GLuint program, const char *name) {
    (void)program;
    const GLuint *known = location_named(name);
    return known ? (GLint)*known : SPARE_LOCATION;
}

/* Textures and render targets. */

static void active_texture(GLenum unit) {
    gl->unit = unit - GL_TEXTURE0;
    gl->texture = gl->unit ? 0 : gl->first_texture;
}

static void bind_texture(GLenum target, GLuint name) {
    if (target != GL_TEXTURE_2D) return;
    gl->texture = name;
    if (!gl->unit) gl->first_texture = name;
}

static void texture_parameter(GLenum target, GLenum name, GLint value) {
    if (target == GL_TEXTURE_2D && (name == GL_TEXTURE_WRAP_S || name == GL_TEXTURE_WRAP_T))
        gl_object_named(gl->texture)->repeats =
            value == GL_REPEAT ||
            (name == GL_TEXTURE_WRAP_T && gl_object_named(gl->texture)->repeats);
}

static int channels_of(GLenum format) {
    return format == GL_RGBA ? 4 : format == GL_RGB ? 3 : format == GL_RG ? 2 : 1;
}

/* One channel is grey, and two are grey and alpha, as engines swizzle them. */
static void texture_sub_image(GLenum target, GLint level, GLint left, GLint top, GLsizei width,
                              GLsizei height, GLenum format, GLenum type, const uint8_t *pixels) {
    gl_object *texture = gl_object_named(gl->texture);
    int channels = channels_of(format);
    if (target != GL_TEXTURE_2D || level || !pixels || type != GL_UNSIGNED_BYTE || !texture->step ||
        left < 0 || top < 0 || left + width > texture->width || top + height > texture->height)
        return;
    int step = texture->step, pitch = (texture->width + step - 1) / step;
    resize(texture, 4 * (size_t)pitch * (size_t)((texture->height + step - 1) / step));
    for (int y = (top + step - 1) / step; y * step < top + height; y++) {
        for (int x = (left + step - 1) / step; x * step < left + width; x++) {
            const uint8_t *in =
                pixels + ((ptrdiff_t)(y * step - top) * width + x * step - left) * channels;
            uint8_t *out = (uint8_t *)texture->bytes.items + 4 * ((ptrdiff_t)y * pitch + x);
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it has a size, so bytes. */
            for (int i = 0; i < 3; i++) out[i] = in[channels < 3 ? 0 : i];
            out[3] = channels % 2 ? 255 : in[channels - 1];
        }
    }
}

static void texture_image(GLenum target, GLint level, GLint stored_as, GLsizei width,
                          GLsizei height, GLint border, GLenum format, GLenum type,
                          const uint8_t *pixels) {
    (void)stored_as, (void)border;
    if (target != GL_TEXTURE_2D || level || !gl->texture) return;
    gl_object *texture = gl_object_named(gl->texture);
    LIST_FREE(&texture->bytes);
    texture->width = width;
    texture->height = height;
    texture->step = 1;
    while ((long)(width / texture->step) * (height / texture->step) > MOST_KEPT_TEXELS)
        texture->step *= 2;
    texture_sub_image(target, 0, 0, 0, width, height, format, type, pixels);
}

static void bind_framebuffer(GLenum target, GLuint name) {
    if (target != GL_READ_FRAMEBUFFER) gl->framebuffer = name;
}

static void framebuffer_texture(GLenum target, GLenum place, GLenum kind, GLuint texture) {
    (void)target, (void)kind;
    if (place != GL_COLOR_ATTACHMENT0) return;
    gl_object_named(gl->framebuffer)->attached = texture;
    gl_object_named(texture)->is_drawn_on = texture != 0;
}

/* Only a color texture is kept track of. */
static void get_attachment(GLenum target, GLenum place, GLenum name, GLint *out) {
    (void)target;
    GLuint texture = place == GL_COLOR_ATTACHMENT0 ? gl_object_named(gl->framebuffer)->attached : 0;
    *out = name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE && texture ? GL_TEXTURE : (GLint)texture;
}

/* A game may read its level, or a mask, back from an image that it has loaded. */
static void get_texture_image(GLenum target, GLint level, GLenum format, GLenum type,
                              uint8_t *out) {
    const gl_object *texture = gl_object_named(gl->texture);
    if (target != GL_TEXTURE_2D || level || type != GL_UNSIGNED_BYTE || texture->is_drawn_on ||
        texture->step != 1 || !texture->bytes.count)
        stop_refused("the game reads back a texture (glGetTexImage) that it has drawn on, or that "
                     "is too large for Foothold to keep");
    int channels = channels_of(format);
    for (size_t at = 0; at < texture->bytes.count; at += 4)
        for (int i = 0; i < channels; i++)
            *out++ = (uint8_t)texture->bytes.items[at + (size_t)(channels == 2 ? 3 * i : i)];
}

static GLenum check_framebuffer(void) {
    return GL_FRAMEBUFFER_COMPLETE;
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *out) {
    (void)x, (void)y;
    if (!gl->options.guards_pixels)
        stop_refused("the game reads back pixels that it has drawn (glReadPixels), and Foothold "
                     "draws none");
    if (format == GL_RGBA && type == GL_UNSIGNED_BYTE)
        memset(out, GREY, 4 * (size_t)width * (size_t)height);
}

/* Shaders. */

static void shader_source(GLuint shader, GLsizei count, const char *const *parts,
                          const GLint *lengths) {
    text *source = &gl_object_named(shader)->bytes;
    source->count = 0;
    for (GLsizei i = 0; i < count; i++)
        text_add(source, parts[i],
                 lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(parts[i]));
}

static void attach_shader(GLuint program, GLuint shader) {
    const text *source = &gl_object_named(shader)->bytes;
    if (source->count) gl_add_uniforms(source->items, &gl_object_named(program)->uniforms);
}

static void get_shader_number(GLuint object, GLenum name, GLint *out) {
    *out = name == GL_ACTIVE_UNIFORMS ? (GLint)gl_object_named(object)->uniforms.count
                                      : name == GL_COMPILE_STATUS || name == GL_LINK_STATUS;
}

static void get_log(GLuint object, GLsizei room, GLsizei *length, char *out) {
    (void)object;
    if (length) *length = 0;
    if (room > 0) *out = '\0';
}

static void get_active_uniform(GLuint program, GLuint index, GLsizei room, GLsizei *length,
                               GLint *count, GLenum *type, char *name) {
    const gl_uniform *uniform = &gl_object_named(program)->uniforms.items[index];
    snprintf(name, (size_t)room, "%s", uniform->name);
    if (length) *length = (GLsizei)strlen(name);
    *count = uniform->count;
    *type = uniform->type;
}

/* All the elements of an array have one location. */
static GLint get_uniform_location(GLuint program, const char *name) {
    const gl_uniforms *all = &gl_object_named(program)->uniforms;
    for (size_t i = 0; i < all->count; i++) {
        size_t length = strlen(all->items[i].name);
        if (strncmp(all->items[i].name, name, length) == 0 &&
            (!name[length] || name[length] == '['))
            return (GLint)i;
    }
    return -1;
}

static void use_program(GLuint program) {
    gl->program = program;
}

static void uniform_matrix(GLint location, GLsizei count, GLboolean transposed,
                           const float *value) {
    (void)count, (void)transposed;
    gl_object *program = gl_object_named(gl->program);
    if ((size_t)location < program->uniforms.count &&
        strcmp(program->uniforms.items[location].name, gl->options.matrix) == 0)
        memcpy(program->matrix, value, sizeof program->matrix);
}

/* Drawing. */

static void viewport(GLint x, GLint y, GLsizei width, GLsizei height) {
    memcpy(gl->viewport, (GLint[]){x, y, width, height}, sizeof gl->viewport);
}

static void clear_color(float red, float green, float blue, float alpha) {
    memcpy(gl->clear_color, (float[]){red, green, blue, alpha}, sizeof gl->clear_color);
}

static void clear(GLbitfield buffers) {
    if (buffers & GL_COLOR_BUFFER_BIT) gl_clear(gl->clear_color);
}

static void color_mask(GLboolean red, GLboolean green, GLboolean blue) {
    gl->hides_color = !red && !green && !blue;
}

static void blend_function(GLenum source, GLenum destination) {
    gl->mixes_color =
        source == GL_DST_COLOR || (destination != GL_ONE_MINUS_SRC_ALPHA && destination != GL_ZERO);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count) {
    gl_draw(mode, (size_t)first, count, 0, 0);
}

static void draw_elements_from(GLenum mode, GLsizei count, GLenum type, size_t offset, GLint base) {
    gl_draw(mode, offset, count, type, base);
}

static void draw_elements(GLenum mode, GLsizei count, GLenum type, size_t offset) {
    gl_draw(mode, offset, count, type, 0);
}

/* Questions. */

static const char *get_string(GLenum name) {
    return name == GL_VERSION                    ? "3.3.0"
           : name == GL_SHADING_LANGUAGE_VERSION ? "3.30"
           : name == GL_EXTENSIONS               ? ""
                                                 : "Foothold";
}

/* Some loaders take an empty list for a failure. */
static const char *get_extension(void) {
    return "GL_FOOTHOLD_no_pixels";
}

/* The limits are those of an ordinary desktop. */
static void get_integers(GLenum name, GLint *out) {
    static const struct {
        GLenum name;
        GLint value;
    } answers[] = {{GL_MAJOR_VERSION, 3},
                   {GL_MINOR_VERSION, 3},
                   {GL_CONTEXT_PROFILE_MASK, GL_CONTEXT_CORE_PROFILE_BIT},
                   {GL_NUM_EXTENSIONS, 1},
                   {GL_LINE_WIDTH, 1},
                   {GL_MAX_TEXTURE_MAX_ANISOTROPY, 1},
                   {GL_CULL_FACE_MODE, GL_BACK},
                   {GL_POINT_SIZE, 1},
                   {GL_MAX_TEXTURE_SIZE, 16384},
                   {GL_MAX_CUBE_MAP_TEXTURE_SIZE, 16384},
                   {GL_MAX_3D_TEXTURE_SIZE, 2048},
                   {GL_MAX_ARRAY_TEXTURE_LAYERS, 2048},
                   {GL_MAX_COLOR_ATTACHMENTS, 8},
                   {GL_MAX_DRAW_BUFFERS, 8},
                   {GL_MAX_SAMPLES, 0},
                   {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, 32},
                   {GL_MAX_VERTEX_ATTRIBS, GL_ATTRIBUTES},
                   {GL_MAX_TEXTURE_LOD_BIAS, 16}};
    if (name == GL_VIEWPORT || name == GL_SCISSOR_BOX) {
        memcpy(out, gl->viewport, sizeof gl->viewport);
    } else if (name == GL_CURRENT_PROGRAM) {
        *out = (GLint)gl->program;
    } else if (name == GL_DRAW_FRAMEBUFFER_BINDING) {
        *out = (GLint)gl->framebuffer;
    } else {
        size_t i = 0;
        while (i < COUNT_OF(answers) && answers[i].name != name) i++;
        if (i == COUNT_OF(answers))
            stop_refused("the game asks OpenGL for the value 0x%04X, which Foothold lacks", name);
        *out = answers[i].value;
    }
}

static void get_floats(GLenum name, float *out) {
    static const float point_sizes[] = {1, 255};
    GLint whole[4];
    if (name == GL_POINT_SIZE_RANGE) {
        memcpy(out, point_sizes, sizeof point_sizes);
        return;
    }
    get_integers(name, whole);
    for (int i = 0; i < (name == GL_VIEWPORT ? 4 : 1); i++) out[i] = (float)whole[i];
}

static long do_nothing(void) {
    return 0;
}

void *gl_find(const char *name) {
    typedef void (*any)(void);
    /* A function leaves out the last arguments if it has no use for them. */
    static const struct {
        const char *name;
        any function;
    } functions[] = {
        {"glActiveTexture", (any)active_texture},
        {"glAttachShader", (any)attach_shader},
        {"glBindAttribLocation", (any)bind_attribute_location},
        {"glBindBuffer", (any)bind_buffer},
        {"glBindFramebuffer", (any)bind_framebuffer},
        {"glBindTexture", (any)bind_texture},
        {"glBindVertexArray", (any)bind_vertex_array},
        {"glBlendFunc", (any)blend_function},
        {"glBlendFuncSeparate", (any)blend_function},
        {"glBufferData", (any)buffer_data},
        {"glBufferSubData", (any)buffer_sub_data},
        {"glCheckFramebufferStatus", (any)check_framebuffer},
        {"glClear", (any)clear},
        {"glClearColor", (any)clear_color},
        {"glColorMask", (any)color_mask},
        {"glCreateProgram", (any)create},
        {"glCreateShader", (any)create},
        {"glDeleteBuffers", (any)delete_many},
        {"glDeleteFramebuffers", (any)delete_many},
        {"glDeleteProgram", (any)delete_one},
        {"glDeleteRenderbuffers", (any)delete_many},
        {"glDeleteShader", (any)delete_one},
        {"glDeleteTextures", (any)delete_many},
        {"glDeleteVertexArrays", (any)delete_many},
        {"glDisableVertexAttribArray", (any)disable_attribute},
        {"glDrawArrays", (any)draw_arrays},
        {"glDrawElements", (any)draw_elements},
        {"glDrawElementsBaseVertex", (any)draw_elements_from},
        {"glEnableVertexAttribArray", (any)enable_attribute},
        {"glFramebufferTexture2D", (any)framebuffer_texture},
        {"glGenBuffers", (any)generate},
        {"glGenFramebuffers", (any)generate},
        {"glGenRenderbuffers", (any)generate},
        {"glGenTextures", (any)generate},
        {"glGenVertexArrays", (any)generate},
        {"glGenerateMipmap", (any)do_nothing},
        {"glGetActiveUniform", (any)get_active_uniform},
        {"glGetAttribLocation", (any)get_attribute_location},
        {"glGetError", (any)do_nothing},
        {"glGetFloatv", (any)get_floats},
        {"glGetFramebufferAttachmentParameteriv", (any)get_attachment},
        {"glGetIntegerv", (any)get_integers},
        {"glGetProgramInfoLog", (any)get_log},
        {"glGetProgramiv", (any)get_shader_number},
        {"glGetShaderInfoLog", (any)get_log},
        {"glGetShaderiv", (any)get_shader_number},
        {"glGetString", (any)get_string},
        {"glGetStringi", (any)get_extension},
        {"glGetTexImage", (any)get_texture_image},
        {"glGetUniformLocation", (any)get_uniform_location},
        /* LÖVE reads a uniform's first value only to send it again. */
        {"glGetUniformfv", (any)do_nothing},
        {"glGetUniformiv", (any)do_nothing},
        {"glGetUniformuiv", (any)do_nothing},
        {"glReadBuffer", (any)do_nothing},
        {"glReadPixels", (any)read_pixels},
        {"glShaderSource", (any)shader_source},
        {"glTexImage2D", (any)texture_image},
        {"glTexParameteri", (any)texture_parameter},
        {"glTexSubImage2D", (any)texture_sub_image},
        {"glUniformMatrix4fv", (any)uniform_matrix},
        {"glUseProgram", (any)use_program},
        {"glVertexAttrib4f", (any)attribute_4f},
        {"glVertexAttrib4fv", (any)attribute_4fv},
        {"glVertexAttribPointer", (any)attribute_pointer},
        {"glViewport", (any)viewport},
    };
    /* The names of those that give something back begin so. */
    static const char *const asking[] = {"glGet", "glGen",   "glCreate", "glIs",
                                         "glMap", "glReadn", "glCheck",  "glFence"};
    any found = NULL;
    for (size_t i = 0; i < COUNT_OF(functions) && !found; i++)
        if (strcmp(functions[i].name, name) == 0) found = functions[i].function;
    for (size_t i = 0; i < COUNT_OF(asking) && !found; i++)
        if (strncmp(asking[i], name, strlen(asking[i])) == 0) return gl_entry_that_refuses(name);
    if (!found) found = (any)do_nothing;
    void *address;
    memcpy(&address, &found, sizeof address);
    return address;
}
