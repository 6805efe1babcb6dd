/* Turns triangles into flat shapes. Two that make an upright rectangle become one. A textured
 * shape has the mean color of its texels, and a large one is cut into a grid of such. */
#include <math.h>
#include <string.h>

#include "target/engine/gl/context.h"

enum {
    MOST_SHAPES = 60 * 1000, /* on a surface, since a game may paint on one and never clear it */
    MOST_SAMPLES = 16,       /* along each side of a shape */
    MOST_CELLS = 64,         /* along each side of an image */
    LEAST_CELL_TEXELS = 16,
    LEAST_CUT_TEXELS = 96 /* a smaller image is one shape */
};

static const double least_alpha = 0.04, same_place = 1e-6;
/* A render target that covers this much of another gives it its background. */
static const double backdrop_share = 0.5;

typedef struct vertex {
    double x, y, u, v;
    float color[4];
} vertex;

static fh_color pack(const float color[4]) {
    fh_color packed = 0;
    for (int i = 0; i < 4; i++)
        packed = packed << 8 | (fh_color)lroundf(255 * fminf(fmaxf(color[i], 0), 1));
    return packed;
}

static fh_color tinted(fh_color base, const float tint[4]) {
    float color[4];
    for (int i = 0; i < 4; i++) color[i] = (float)(base >> (24 - 8 * i) & 255) / 255 * tint[i];
    return pack(color);
}

/* NULL if nothing is to be kept. */
static gl_surface *surface_in_use(void) {
    if (!gl->framebuffer) return gl->is_looking ? &gl->screen : NULL;
    GLuint texture = gl_object_named(gl->framebuffer)->attached;
    return texture ? &gl_object_named(texture)->surface : NULL;
}

void gl_clear(const float color[4]) {
    gl_surface *on = surface_in_use();
    if (!on) return;
    on->shapes.count = on->backdrop = 0;
    on->mark = (fh_box){0};
    on->background = pack(color);
}

static void add_shape(gl_surface *on, fh_shape shape) {
    if ((shape.color & 255) < least_alpha * 255 || on->shapes.count == MOST_SHAPES) return;
    on->backdrop += gl->is_backdrop && on->backdrop == on->shapes.count;
    LIST_PUSH(&on->shapes, shape);
}

static fh_shape rect_shape(fh_box box, fh_color color) {
    return (fh_shape){FH_SHAPE_RECT, color, {box.x, box.y, box.w, box.h}, NULL};
}

/* A point in texture coordinates goes to x + w * u, y + h * v. Either size may be negative. */
static fh_box place_box(fh_box box, fh_box map) {
    double x = map.x + map.w * box.x, y = map.y + map.h * box.y;
    double w = map.w * box.w, h = map.h * box.h;
    return (fh_box){fmin(x, x + w), fmin(y, y + h), fabs(w), fabs(h)};
}

static fh_shape place_shape(fh_shape shape, fh_box map) {
    double *n = shape.numbers;
    if (shape.kind == FH_SHAPE_RECT)
        return rect_shape(place_box((fh_box){n[0], n[1], n[2], n[3]}, map), shape.color);
    for (int i = 0; i < 6; i += 2) {
        n[i] = map.x + map.w * n[i];
        n[i + 1] = map.y + map.h * n[i + 1];
    }
    return shape;
}

/* Textures. */

static size_t texel_at(double place, int size, bool repeats) {
    place = repeats ? place - floor(place) : place;
    return (size_t)fmin(fmax(place * size, 0), size - 1);
}

/* The mean color of `*part`, which shrinks to what is not transparent. */
static fh_color mean_color(const gl_object *texture, fh_box *part) {
    static const fh_color unknown = 0x808080FF, none = 0xFFFFFFFF;
    if (!texture->bytes.count) return texture->width ? unknown : none;
    int columns = (int)fmin(fmax(round(part->w * texture->width), 1), MOST_SAMPLES);
    int rows = (int)fmin(fmax(round(part->h * texture->height), 1), MOST_SAMPLES);
    size_t step = (size_t)texture->step, pitch = ((size_t)texture->width + step - 1) / step;
    int left = columns, right = -1, top = rows, bottom = -1;
    float sum[4] = {0};
    for (int j = 0; j < rows; j++) {
        size_t y =
            texel_at(part->y + part->h * (j + 0.5) / rows, texture->height, texture->repeats);
        for (int i = 0; i < columns; i++) {
            size_t x =
                texel_at(part->x + part->w * (i + 0.5) / columns, texture->width, texture->repeats);
            const uint8_t *texel =
                (uint8_t *)texture->bytes.items + 4 * (y / step * pitch + x / step);
            if (!texel[3]) continue;
            for (int c = 0; c < 3; c++) sum[c] += (float)texel[c] * (float)texel[3] / 255;
            sum[3] += (float)texel[3];
            left = i < left ? i : left;
            right = i > right ? i : right;
            top = j < top ? j : top;
            bottom = j;
        }
    }
    if (right < 0) return 0;
    int wide = right - left + 1, high = bottom - top + 1;
    *part = (fh_box){part->x + part->w * left / columns, part->y + part->h * top / rows,
                     part->w * wide / columns, part->h * high / rows};
    /* A figure fills about half of its box, and should not look faint for that. */
    return pack((float[]){sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3],
                          2 * sum[3] / 255 / (float)(wide * high)});
}

static int cells_along(double texels) {
    return texels < LEAST_CUT_TEXELS ? 1 : (int)fmin(texels / LEAST_CELL_TEXELS, MOST_CELLS);
}

static void add_image(gl_surface *on, const gl_object *texture, fh_box part, fh_box map,
                      const float tint[4]) {
    int columns = cells_along(part.w * texture->width),
        rows = cells_along(part.h * texture->height);
    for (int j = 0; j < rows; j++) {
        fh_box run = {0}; /* cells of one color join up */
        fh_color run_color = 0;
        for (int i = 0; i < columns; i++) {
            fh_box cell = {part.x + part.w * i / columns, part.y + part.h * j / rows,
                           part.w / columns, part.h / rows};
            fh_color color = mean_color(texture, &cell);
            if (color == run_color && cell.y == run.y && cell.h == run.h) {
                run.w = cell.x + cell.w - run.x;
                continue;
            }
            add_shape(on, rect_shape(place_box(run, map), tinted(run_color, tint)));
            run = cell;
            run_color = color;
        }
        add_shape(on, rect_shape(place_box(run, map), tinted(run_color, tint)));
    }
}

/* All of a render target brings along what lay beyond its edges, which is the rest of the level. */
static void add_surface(gl_surface *on, const gl_surface *from, fh_box part, fh_box map,
                        const float tint[4]) {
    fh_box covered = place_box(part, map);
    fh_color background = tinted(from->background, tint);
    if (covered.w * covered.h >= backdrop_share && (background & 255) == 255) {
        on->background = background;
    } else {
        add_shape(on, rect_shape(covered, background));
    }
    if (from->mark.w > 0) on->mark = place_box(from->mark, map);
    bool is_whole = part.w > 1 - same_place && part.h > 1 - same_place;
    for (size_t i = 0; from != on && i < from->shapes.count; i++) {
        fh_shape shape = from->shapes.items[i];
        double x = shape.numbers[0] - part.x + same_place,
               y = shape.numbers[1] - part.y + same_place;
        shape.color = tinted(shape.color, tint);
        gl->is_backdrop = i < from->backdrop;
        if (is_whole || (x >= 0 && x < part.w && y >= 0 && y < part.h))
            add_shape(on, place_shape(shape, map));
    }
    gl->is_backdrop = false;
}

/* Vertices. */

static bool read_bytes(GLuint buffer, size_t offset, void *out, size_t size) {
    const text *bytes = &gl_object_named(buffer)->bytes;
    if (offset > bytes->count || size > bytes->count - offset) return false;
    memcpy(out, bytes->items + offset, size);
    return true;
}

static size_t size_of_type(GLenum type) {
    return type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : 4;
}

static void read_input(gl_input input, size_t index, float out[4]) {
    const gl_attribute *from = &gl->attributes[gl->locations[input]];
    memcpy(out, from->is_array ? (float[]){0, 0, 0, 1} : from->constant, sizeof from->constant);
    size_t size = size_of_type(from->type);
    size_t first = from->offset + index * (from->stride ? from->stride : size * (size_t)from->size);
    for (size_t i = 0; from->is_array && i < (size_t)from->size && i < 4; i++) {
        uint32_t whole = 0;
        read_bytes(from->buffer, first + i * size, &whole, size);
        out[i] = (float)whole / (from->is_normalized ? (float)((1ull << 8 * size) - 1) : 1);
        if (from->type == GL_FLOAT) memcpy(&out[i], &whole, sizeof whole);
    }
}

static vertex read_vertex(size_t index) {
    float in[INPUTS][4], clip[4] = {0};
    for (gl_input input = 0; input < INPUTS; input++) read_input(input, index, in[input]);
    const float *matrix = gl_object_named(gl->program)->matrix;
    for (int i = 0; i < 16; i++) clip[i % 4] += matrix[i] * in[INPUT_POSITION][i / 4];
    vertex made = {.x = (clip[0] / clip[3] + 1) / 2,
                   .y = (clip[1] / clip[3] + 1) / 2,
                   .u = in[INPUT_TEXTURE][0],
                   .v = in[INPUT_TEXTURE][1]};
    for (int i = 0; i < 4; i++)
        made.color[i] = in[INPUT_COLOR][i] * (gl->options.tint ? in[INPUT_TINT][i] : 1);
    return made;
}

static fh_box bounds_of(const vertex *corners, int count, bool of_texture) {
    double left = INFINITY, right = -INFINITY, low = INFINITY, high = -INFINITY;
    for (const vertex *at = corners; at < corners + count; at++) {
        left = fmin(left, of_texture ? at->u : at->x);
        right = fmax(right, of_texture ? at->u : at->x);
        low = fmin(low, of_texture ? at->v : at->y);
        high = fmax(high, of_texture ? at->v : at->y);
    }
    return (fh_box){left, low, right - left, high - low};
}

/* False if these two triangles are no upright rectangle. */
static bool add_rectangle(gl_surface *on, const vertex six[6]) {
    fh_box box = bounds_of(six, 6, false), part = bounds_of(six, 6, true);
    const vertex *corners[4] = {0}; /* by whether each is at the right, and at the top */
    for (const vertex *at = six; at < six + 6; at++) {
        bool right = at->x > box.x + box.w / 2, top = at->y > box.y + box.h / 2;
        if (!(fabs(at->x - box.x - right * box.w) < same_place &&
              fabs(at->y - box.y - top * box.h) < same_place))
            return false;
        corners[right + 2 * top] = at;
    }
    if (!corners[0] || !corners[1] || !corners[2] || !corners[3]) return false;

    const gl_object *texture = gl_object_named(gl->first_texture);
    const vertex *first = corners[0];
    double du = corners[1]->u - first->u, dv = corners[2]->v - first->v;
    if (gl->is_marking) {
        on->mark = box;
    } else if (du == 0 || dv == 0 || !texture->width) { /* plain, or turned on its side */
        add_shape(on, rect_shape(box, tinted(mean_color(texture, &part), first->color)));
    } else {
        fh_box map = {box.x - first->u * box.w / du, box.y - first->v * box.h / dv, box.w / du,
                      box.h / dv};
        if (texture->is_drawn_on) {
            add_surface(on, &texture->surface, part, map, first->color);
        } else {
            add_image(on, texture, part, map, first->color);
        }
    }
    return true;
}

static void add_triangle(gl_surface *on, const vertex three[3]) {
    fh_box box = bounds_of(three, 3, false), part = bounds_of(three, 3, true);
    const gl_object *texture = gl_object_named(gl->first_texture);
    const vertex *faintest = three; /* which leaves out the fringe that smooths a line */
    for (int i = 1; i < 3; i++)
        if (three[i].color[3] < faintest->color[3]) faintest = &three[i];
    if (gl->is_marking || texture->is_drawn_on || !isnormal(box.w * box.h)) return;
    add_shape(on,
              (fh_shape){FH_SHAPE_TRIANGLE,
                         tinted(mean_color(texture, &part), faintest->color),
                         {three[0].x, three[0].y, three[1].x, three[1].y, three[2].x, three[2].y},
                         NULL});
}

/* A line is one pixel wide: a rectangle if it is upright or level, and otherwise a sliver. */
static void add_line(gl_surface *on, vertex from, vertex to) {
    double across = 1.0 / gl->viewport[2], up = 1.0 / gl->viewport[3];
    fh_box box = bounds_of((vertex[]){from, to}, 2, false);
    if (gl->is_marking || !isfinite(box.w + box.h + across + up)) return;
    if (box.w < across || box.h < up) {
        box = (fh_box){box.x, box.y, fmax(box.w, across), fmax(box.h, up)};
        add_shape(on, rect_shape(box, pack(from.color)));
        return;
    }
    bool is_steep = box.h / up > box.w / across;
    add_shape(on, (fh_shape){FH_SHAPE_TRIANGLE,
                             pack(from.color),
                             {from.x, from.y, to.x, to.y, to.x + 2 * across * is_steep,
                              to.y + 2 * up * !is_steep},
                             NULL});
}

void gl_draw(GLenum mode, size_t first, GLsizei count, GLenum index_type, GLint base) {
    gl_surface *on = surface_in_use();
    bool is_filled = mode == GL_TRIANGLES || mode == GL_TRIANGLE_STRIP || mode == GL_TRIANGLE_FAN;
    for (GLsizei i = 0; on && mode == GL_LINES && !index_type && i + 1 < count; i += 2)
        add_line(on, read_vertex(first + (size_t)i), read_vertex(first + (size_t)i + 1));
    if (!on || !is_filled || count < 3 || gl->hides_color || gl->mixes_color) return;
    if (!gl->framebuffer) {
        gl->picture.width = gl->viewport[2];
        gl->picture.height = gl->viewport[3];
    }
    size_t triangles = (size_t)(mode == GL_TRIANGLES ? count / 3 : count - 2);
    gl->triangles_drawn += triangles;
    for (size_t next = 0; next < triangles; next++) {
        vertex six[6];
        size_t corners = next + 1 < triangles ? 6 : 3, size = size_of_type(index_type);
        for (size_t i = 0; i < corners; i++) {
            size_t place = mode == GL_TRIANGLES                    ? 3 * next + i
                           : mode == GL_TRIANGLE_FAN && i % 3 == 0 ? 0
                                                                   : next + i / 3 + i % 3;
            uint32_t index = 0;
            if (index_type && !read_bytes(gl->indices, first + place * size, &index, size)) return;
            six[i] = read_vertex(index_type ? index + (uint32_t)base : first + place);
        }
        if (corners == 6 && add_rectangle(on, six)) {
            next++;
        } else {
            add_triangle(on, six);
        }
    }
}

void gl_look(void) {
    gl->is_looking = true;
    gl->screen.shapes.count = gl->screen.backdrop = 0;
    gl->screen.mark = (fh_box){0};
}

void gl_set_marking(bool on) {
    gl->is_marking = on;
}

void gl_set_backdrop(bool on) {
    gl->is_backdrop = on;
}

size_t gl_triangles_drawn(void) {
    return gl->triangles_drawn;
}

const gl_picture *gl_stop_looking(void) {
    gl_picture *out = &gl->picture;
    fh_box to_pixels = {0, out->height, out->width, -out->height};
    gl->is_looking = false;
    out->background = gl->screen.background | 255;
    out->mark = place_box(gl->screen.mark, to_pixels);
    out->backdrop = gl->screen.backdrop;
    out->shapes.count = 0;
    for (size_t i = 0; i < gl->screen.shapes.count; i++)
        LIST_PUSH(&out->shapes, place_shape(gl->screen.shapes.items[i], to_pixels));
    return out;
}
