/* What the game draws, as flat shapes. Nothing is rendered, and a surface's pixels stay real.
 *
 * Calls are recorded in a frame that is run for a picture. Those that draw to a texture are also
 * recorded until the level begins, since a game may draw its scenery only once. */
#include <math.h>
#include <string.h>

#include "agent/whole.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/table.h"
#include "target/program/sdl/sdl.h"

enum { MOST_MARKS = 1 << 16 /* in a layer that is never cleared */ };

/* An image is one rectangle, or a grid of them if it is large. Each has the mean of a few pixels.
 */
enum { LEAST_CELL = 48, MOST_CELLS_ACROSS = 16, SAMPLES_ACROSS = 4, LEAST_ALPHA = 24 };

static const fh_color white = 0xFFFFFFFF, unknown_color = 0x808080FF;

typedef struct mark {
    fh_shape_kind kind;
    fh_color color;
    float at[6];
} mark;

/* The screen, or a texture that is drawn to. */
typedef struct layer {
    const void *texture;
    float w, h;
    fh_color background;
    LIST(mark) marks;
} layer;

/* In every snapshot. */
static struct images {
    layer screen;
    LIST(layer) targets; /* a free one has no texture */
    void *window_surface;
    table places;        /* by texture: where in `copies` */
    LIST(void *) copies; /* of the surfaces that textures were made from */
} * images;

/* Pixels. */

typedef struct surface2 {
    uint32_t flags;
    struct {
        uint32_t format;
        void *palette;
        uint8_t bits, bytes;
    } * format;
    int w, h, pitch;
    const uint8_t *pixels;
} surface2;

typedef struct surface3 {
    uint32_t flags, format;
    int w, h, pitch;
    const uint8_t *pixels;
} surface3;

/* Either version's, with only the bytes of a pixel as its format. */
static surface3 look_into(const void *surface) {
    const surface2 *old = surface;
    if (sdl_version == 2)
        return (surface3){old->flags, old->format->bytes, old->w, old->h, old->pitch, old->pixels};
    surface3 new = *(const surface3 *)surface;
    new.format &= 0xFF;
    return new;
}

static fh_color color_of(const uint8_t rgba[4]) {
    return (fh_color)rgba[0] << 24 | (fh_color)rgba[1] << 16 | (fh_color)rgba[2] << 8 | rgba[3];
}

static fh_color tinted(fh_color color, fh_color tint) {
    fh_color product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= (color >> shift & 0xFF) * (tint >> shift & 0xFF) / 0xFF << shift;
    return product;
}

static fh_color mean_color(void *surface, sdl_frect part) {
    surface3 image = surface ? look_into(surface) : (surface3){0};
    if (!image.pixels || !image.format || image.format > sizeof(uint32_t)) return unknown_color;
    uint32_t clear = 0, sums[4] = {0};
    bool has_clear = sdl.HasColorKey(surface);
    if (has_clear) sdl.GetColorKey(surface, &clear);
    for (int row = 0; row < SAMPLES_ACROSS; row++) {
        for (int column = 0; column < SAMPLES_ACROSS; column++) {
            float x = part.x + part.w * ((float)column + 0.5F) / SAMPLES_ACROSS;
            float y = part.y + part.h * ((float)row + 0.5F) / SAMPLES_ACROSS;
            if (!(x >= 0 && y >= 0 && x < (float)image.w && y < (float)image.h)) continue;
            size_t along = (size_t)x * image.format;
            if (along >= (size_t)image.pitch) continue;
            uint32_t pixel = 0;
            uint8_t rgba[4] = {0};
            memcpy(&pixel, image.pixels + (size_t)y * (size_t)image.pitch + along, image.format);
            if (has_clear && pixel == clear) continue;
            if (sdl_version == 2) {
                sdl.GetRGBA(pixel, ((surface2 *)surface)->format, rgba, rgba + 1, rgba + 2,
                            rgba + 3);
            } else {
                sdl.ReadSurfacePixel(surface, (int)x, (int)y, rgba, rgba + 1, rgba + 2, rgba + 3);
            }
            for (int i = 0; i < 3; i++) sums[i] += (uint32_t)rgba[i] * rgba[3];
            sums[3] += rgba[3];
        }
    }
    if (!sums[3]) return 0;
    /* A sprite that fills half of its box reads best as a solid one. */
    uint32_t alpha = 2 * sums[3] / (SAMPLES_ACROSS * SAMPLES_ACROSS);
    return color_of((uint8_t[]){(uint8_t)(sums[0] / sums[3]), (uint8_t)(sums[1] / sums[3]),
                                (uint8_t)(sums[2] / sums[3]),
                                alpha < 0xFF ? (uint8_t)alpha : 0xFF});
}

/* The record. */

static bool is_recording(void) {
    return program_wants_shapes || !program_is_playing;
}

void sdl_draw(void) {
    const layer *screen = &images->screen;
    program_clear(screen->w, screen->h, screen->background | 0xFF);
    for (size_t i = 0; i < screen->marks.count; i++) {
        const mark *each = &screen->marks.items[i];
        fh_shape shape = {.kind = each->kind, .color = each->color};
        for (size_t j = 0; j < COUNT_OF(each->at); j++) shape.numbers[j] = each->at[j];
        program_draw(&shape);
    }
}

static layer *find_layer(const void *texture) {
    if (!images) return NULL;
    for (size_t i = 0; i < images->targets.count; i++)
        if (images->targets.items[i].texture == texture) return &images->targets.items[i];
    return NULL;
}

static layer *sized(layer *onto, int w, int h) {
    onto->w = (float)w;
    onto->h = (float)h;
    return onto;
}

/* NULL unless it is recorded. */
static layer *target_of(void *renderer) {
    if (!is_recording() || !renderer) return NULL;
    const void *texture = sdl.GetRenderTarget(renderer);
    if (!texture && !program_wants_shapes) return NULL;
    layer *found = texture ? find_layer(texture) : &images->screen;
    if (!found && !find_layer(NULL)) LIST_PUSH(&images->targets, (layer){0});
    if (!found) found = find_layer(NULL);
    found->texture = texture;
    sdl_rect viewport = {0};
    sdl.GetRenderViewport(renderer, &viewport);
    return sized(found, viewport.w, viewport.h);
}

static void add(layer *onto, mark made) {
    if ((made.color & 0xFF) >= LEAST_ALPHA && onto->marks.count < MOST_MARKS)
        LIST_PUSH(&onto->marks, made);
}

static void add_box(layer *onto, sdl_frect box, fh_color color) {
    bool covers = box.x <= 0 && box.y <= 0 && box.x + box.w >= onto->w && box.y + box.h >= onto->h;
    if (covers && (color & 0xFF) == 0xFF) {
        onto->marks.count = 0;
        onto->background = color;
    } else if (box.w > 0 && box.h > 0) {
        add(onto, (mark){FH_SHAPE_RECT, color, {box.x, box.y, box.w, box.h}});
    }
}

static sdl_frect whole_or(const sdl_frect *box, float w, float h) {
    return box ? *box : (sdl_frect){0, 0, w, h};
}

static const sdl_frect *widened(const sdl_rect *box, sdl_frect *out) {
    if (box) *out = (sdl_frect){(float)box->x, (float)box->y, (float)box->w, (float)box->h};
    return box ? out : NULL;
}

#define AS_FLOATS(box) widened(box, &(sdl_frect){0})

static float cells_across(float length) {
    return fminf(fmaxf(floorf(length / LEAST_CELL), 1), MOST_CELLS_ACROSS);
}

static void add_image(layer *onto, void *surface, sdl_frect part, sdl_frect box, fh_color tint) {
    float across = cells_across(fmaxf(part.w, box.w / 2)),
          down = cells_across(fmaxf(part.h, box.h / 2));
    for (int row = 0; row < (int)down; row++) {
        for (int column = 0; column < (int)across; column++) {
            float x = (float)column / across, y = (float)row / down;
            sdl_frect from = {part.x + x * part.w, part.y + y * part.h, part.w / across,
                              part.h / down};
            sdl_frect to = {box.x + x * box.w, box.y + y * box.h, box.w / across, box.h / down};
            add_box(onto, to, tinted(mean_color(surface, from), tint));
        }
    }
}

static void add_layer(layer *onto, const layer *from, sdl_frect part, sdl_frect box,
                      fh_color tint) {
    float scale_x = box.w / part.w, scale_y = box.h / part.h;
    add_box(onto, box, tinted(from->background, tint));
    for (size_t i = 0; from != onto && i < from->marks.count; i++) {
        mark moved = from->marks.items[i];
        float *at = moved.at;
        bool is_box = moved.kind == FH_SHAPE_RECT;
        if (is_box && (at[0] >= part.x + part.w || at[0] + at[2] <= part.x ||
                       at[1] >= part.y + part.h || at[1] + at[3] <= part.y))
            continue;
        for (size_t j = 0; j < COUNT_OF(moved.at); j += 2) {
            bool is_size = is_box && j;
            at[j] = is_size ? at[j] * scale_x : box.x + (at[j] - part.x) * scale_x;
            at[j + 1] = is_size ? at[j + 1] * scale_y : box.y + (at[j + 1] - part.y) * scale_y;
        }
        moved.color = tinted(moved.color, tint);
        add(onto, moved);
    }
}

/* Textures. */

static void **find_copy(const void *texture) {
    const uint32_t *place = table_find(&images->places, hash_add(0, (uintptr_t)texture));
    return place ? &images->copies.items[*place] : NULL;
}

static void *create_texture(void *renderer, void *surface) {
    void *texture = sdl.CreateTextureFromSurface(renderer, surface);
    if (!texture) return NULL;
    if (!find_copy(texture)) {
        *table_put(&images->places, hash_add(0, (uintptr_t)texture), NULL) =
            (uint32_t)images->copies.count;
        LIST_PUSH(&images->copies, NULL);
    }
    *find_copy(texture) = sdl.DuplicateSurface(surface);
    return texture;
}

static void destroy_texture(void *texture) {
    void **copy = find_copy(texture);
    if (copy) sdl.DestroySurface(*copy);
    if (copy) *copy = NULL;
    layer *drawn_to = find_layer(texture);
    if (drawn_to) LIST_FREE(&drawn_to->marks);
    if (drawn_to) *drawn_to = (layer){0};
    sdl.DestroyTexture(texture);
}

static bool get_size(void *texture, float *w, float *h) {
    if (sdl_version == 3) return sdl.GetTextureSize(texture, w, h);
    int whole_w = 0, whole_h = 0;
    bool ok = sdl.QueryTexture(texture, NULL, NULL, &whole_w, &whole_h) == 0;
    *w = (float)whole_w;
    *h = (float)whole_h;
    return ok;
}

/* Turning and flipping are left out. */
static int render_texture(void *renderer, void *texture, const sdl_frect *part,
                          const sdl_frect *box) {
    layer *onto = texture ? target_of(renderer) : NULL;
    float w, h;
    if (!onto || !get_size(texture, &w, &h)) return sdl_succeed();
    uint8_t tint[4];
    sdl.GetTextureColorMod(texture, tint, tint + 1, tint + 2);
    sdl.GetTextureAlphaMod(texture, tint + 3);
    sdl_frect from = whole_or(part, w, h), to = whole_or(box, onto->w, onto->h);
    const layer *drawn_to = find_layer(texture);
    void **copy = find_copy(texture);
    if (drawn_to && from.w > 0 && from.h > 0) {
        add_layer(onto, drawn_to, from, to, color_of(tint));
    } else {
        add_image(onto, copy ? *copy : NULL, from, to, color_of(tint));
    }
    return sdl_succeed();
}

static int render_copy_f(void *renderer, void *texture, const sdl_rect *part,
                         const sdl_frect *box) {
    return is_recording() ? render_texture(renderer, texture, AS_FLOATS(part), box) : sdl_succeed();
}

static int render_copy(void *renderer, void *texture, const sdl_rect *part, const sdl_rect *box) {
    return is_recording() ? render_copy_f(renderer, texture, part, AS_FLOATS(box)) : sdl_succeed();
}

/* Plain shapes. */

static fh_color draw_color(void *renderer, bool blends) {
    uint8_t rgba[4] = {0};
    uint32_t mode = 0;
    sdl.GetRenderDrawColor(renderer, rgba, rgba + 1, rgba + 2, rgba + 3);
    sdl.GetRenderDrawBlendMode(renderer, &mode);
    return color_of(rgba) | (blends && !mode ? 0xFF : 0);
}

static int render_clear(void *renderer) {
    layer *onto = target_of(renderer);
    if (onto) onto->marks.count = 0;
    if (onto) onto->background = draw_color(renderer, false);
    return sdl_succeed();
}

static int fill_rect(void *renderer, const sdl_frect *box) {
    layer *onto = target_of(renderer);
    if (onto) add_box(onto, whole_or(box, onto->w, onto->h), draw_color(renderer, true));
    return sdl_succeed();
}

static int fill_rect2(void *renderer, const sdl_rect *box) {
    return fill_rect(renderer, AS_FLOATS(box));
}

static int fill_rects(void *renderer, const sdl_frect *boxes, int count) {
    for (int i = 0; is_recording() && boxes && i < count; i++) fill_rect(renderer, &boxes[i]);
    return sdl_succeed();
}

static int fill_rects2(void *renderer, const sdl_rect *boxes, int count) {
    for (int i = 0; is_recording() && boxes && i < count; i++) fill_rect2(renderer, &boxes[i]);
    return sdl_succeed();
}

static int render_line(void *renderer, float x1, float y1, float x2, float y2) {
    if (x1 == x2 || y1 == y2)
        return fill_rect(renderer, &(sdl_frect){fminf(x1, x2), fminf(y1, y2), fabsf(x2 - x1) + 1,
                                                fabsf(y2 - y1) + 1});
    layer *onto = target_of(renderer);
    bool is_steep = fabsf(y2 - y1) > fabsf(x2 - x1);
    float x3 = is_steep ? x2 + 2 : x2, y3 = is_steep ? y2 : y2 + 2;
    if (onto)
        add(onto, (mark){FH_SHAPE_TRIANGLE, draw_color(renderer, true), {x1, y1, x2, y2, x3, y3}});
    return sdl_succeed();
}

static int render_line2(void *renderer, int x1, int y1, int x2, int y2) {
    return render_line(renderer, (float)x1, (float)y1, (float)x2, (float)y2);
}

static int outline_rect(void *renderer, const sdl_frect *box) {
    if (!box) return sdl_succeed();
    sdl_frect sides[] = {{box->x, box->y, box->w, 1},
                         {box->x, box->y + box->h - 1, box->w, 1},
                         {box->x, box->y, 1, box->h},
                         {box->x + box->w - 1, box->y, 1, box->h}};
    return fill_rects(renderer, sides, COUNT_OF(sides));
}

static int outline_rect2(void *renderer, const sdl_rect *box) {
    return outline_rect(renderer, AS_FLOATS(box));
}

/* A vertex is floats: x and y, a color (one of four bytes in SDL2, and four in SDL3), u and v. */
static int render_geometry(void *renderer, void *texture, const void *vertices, int vertex_count,
                           const int *indices, int index_count) {
    layer *onto = vertices ? target_of(renderer) : NULL;
    size_t stride = sdl_version == 2 ? 5 : 8;
    void **copy = onto ? find_copy(texture) : NULL;
    surface3 image = copy && *copy ? look_into(*copy) : (surface3){0};
    for (int first = 0; onto && first + 3 <= (indices ? index_count : vertex_count); first += 3) {
        mark made = {.kind = FH_SHAPE_TRIANGLE};
        sdl_frect middle = {0, 0, 1, 1};
        uint8_t rgba[4];
        for (size_t corner = 0; corner < 3; corner++) {
            int index = indices ? indices[first + (int)corner] : first + (int)corner;
            if (index < 0 || index >= vertex_count) return sdl_succeed();
            const float *vertex = (const float *)vertices + (size_t)index * stride;
            memcpy(made.at + 2 * corner, vertex, 2 * sizeof *vertex);
            memcpy(rgba, vertex + 2, sizeof rgba);
            for (size_t i = 0; sdl_version == 3 && i < 4; i++)
                rgba[i] = (uint8_t)(fminf(fmaxf(vertex[2 + i], 0), 1) * 0xFF);
            middle.x += vertex[stride - 2] * (float)image.w / 3;
            middle.y += vertex[stride - 1] * (float)image.h / 3;
        }
        made.color = tinted(image.w ? mean_color(*copy, middle) : white, color_of(rgba));
        add(onto, made);
    }
    return sdl_succeed();
}

/* Surfaces. Only what goes straight to the window's is recorded. */

static void note_blit(void *from, const sdl_rect *part, void *to, const sdl_rect *box,
                      bool scales) {
    if (!program_wants_shapes || !from || !to || to != images->window_surface) return;
    surface3 source = look_into(from), target = look_into(to);
    layer *onto = sized(&images->screen, target.w, target.h);
    sdl_frect taken = whole_or(AS_FLOATS(part), (float)source.w, (float)source.h);
    sdl_frect put = whole_or(AS_FLOATS(box), onto->w, onto->h);
    add_image(onto, from, taken, scales ? put : (sdl_frect){put.x, put.y, taken.w, taken.h}, white);
}

static int blit(void *from, const sdl_rect *part, void *to, sdl_rect *box) {
    note_blit(from, part, to, box, false);
    return sdl.BlitSurface(from, part, to, box);
}

static int blit_scaled(void *from, const sdl_rect *part, void *to, sdl_rect *box, int mode) {
    note_blit(from, part, to, box, true);
    return sdl.BlitSurfaceScaled(from, part, to, box, mode);
}

static int fill_surface(void *to, const sdl_rect *box, uint32_t pixel) {
    int result = sdl.FillSurfaceRect(to, box, pixel);
    if (!program_wants_shapes || !to || to != images->window_surface) return result;
    layer *onto = sized(&images->screen, look_into(to).w, look_into(to).h);
    sdl_frect filled = whole_or(AS_FLOATS(box), onto->w, onto->h);
    add_box(onto, filled, mean_color(to, filled));
    return result;
}

static void *get_window_surface(void *window) {
    return images->window_surface = sdl.GetWindowSurface(window);
}

void sdl_drawing_open(sdl_functions *replaced) {
    images = whole_allocate(sizeof *images);
    replaced->CreateTextureFromSurface = create_texture;
    replaced->DestroyTexture = destroy_texture;
    replaced->RenderClear = render_clear;
    replaced->RenderCopy = replaced->RenderCopyEx = render_copy;
    replaced->RenderCopyF = replaced->RenderCopyExF = render_copy_f;
    /* The floats between the rectangles of the last two are passed in other registers. */
    replaced->RenderTexture = replaced->RenderTextureRotated = render_texture;
    replaced->RenderTextureTiled = replaced->RenderTexture9Grid = render_texture;
    replaced->RenderFillRect = fill_rect;
    replaced->RenderFillRect2 = fill_rect2;
    replaced->RenderFillRects = fill_rects;
    replaced->RenderFillRects2 = fill_rects2;
    replaced->RenderRect = outline_rect;
    replaced->RenderRect2 = outline_rect2;
    replaced->RenderLine = render_line;
    replaced->RenderLine2 = render_line2;
    replaced->RenderGeometry = render_geometry;
    replaced->RenderGeometryRaw = replaced->RenderTextureAffine = replaced->RenderDebugText =
        replaced->RenderPoint = replaced->RenderPoint2 = replaced->RenderPoints =
            replaced->RenderPoints2 = replaced->RenderLines = replaced->RenderLines2 =
                replaced->RenderRects = replaced->RenderRects2 = sdl_succeed;
    replaced->GetWindowSurface = get_window_surface;
    replaced->BlitSurface = blit;
    replaced->BlitSurfaceScaled = blit_scaled;
    replaced->FillSurfaceRect = fill_surface;
}
