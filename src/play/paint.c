#include "play/paint.h"

#include <math.h>

/* From the picture's coordinates to pixels. */
typedef struct lens {
    fh_box camera, screen;
    double scale;
    bool y_up;
} lens;

static point project(const lens *through, double x, double y) {
    double down = through->y_up ? through->camera.y + through->camera.h - y : y - through->camera.y;
    return (point){through->screen.x + (x - through->camera.x) * through->scale,
                   through->screen.y + down * through->scale};
}

static fh_box project_box(const lens *through, double x, double y, double w, double h) {
    point one = project(through, x, y), other = project(through, x + w, y + h);
    return (fh_box){fmin(one.x, other.x), fmin(one.y, other.y), fabs(other.x - one.x),
                    fabs(other.y - one.y)};
}

static void mask_text(raster *surface, fh_box line, const char *words) {
    stroke_list strokes = {0};
    font_strokes(words, &strokes);
    for (size_t i = 0; i < strokes.count; i++) {
        point from = strokes.items[i].from, to = strokes.items[i].to;
        stroke placed = {{line.x + from.x * line.h, line.y + from.y * line.h},
                         {line.x + to.x * line.h, line.y + to.y * line.h}};
        /* The dot of an i needs more ink than a line to look as heavy. */
        bool dot = from.x == to.x && from.y == to.y;
        raster_mask_stroke(surface, placed, FONT_PEN_RADIUS * line.h * (dot ? 1.35 : 1));
    }
    LIST_FREE(&strokes);
}

/* Whether two triangles are parts of one polygon. */
static bool joined(const figure *first, const figure *second) {
    if (first->kind != FH_SHAPE_TRIANGLE || second->kind != FH_SHAPE_TRIANGLE) return false;
    if (first->color != second->color) return false;
    for (int i = 0; i < 6; i += 2)
        for (int j = 0; j < 6; j += 2)
            if (first->numbers[i] == second->numbers[j] &&
                first->numbers[i + 1] == second->numbers[j + 1])
                return true;
    return false;
}

static void paint_figure(raster *surface, const lens *through, const picture *drawn, size_t index) {
    const figure *shape = &drawn->figures.items[index];
    const double *n = shape->numbers;
    bool continues = index > 0 && joined(shape - 1, shape);
    bool goes_on = index + 1 < drawn->figures.count && joined(shape, shape + 1);
    if (shape->kind == FH_SHAPE_RECT) {
        raster_rect(surface, project_box(through, n[0], n[1], n[2], n[3]), shape->color);
    } else if (shape->kind == FH_SHAPE_ELLIPSE) {
        raster_ellipse(surface, project_box(through, n[0], n[1], n[2], n[3]), shape->color);
    } else if (shape->kind == FH_SHAPE_TEXT) {
        mask_text(surface, project_box(through, n[0], n[1], 0, n[2]), picture_words(drawn, shape));
    } else {
        point corners[] = {project(through, n[0], n[1]), project(through, n[2], n[3]),
                           project(through, n[4], n[5])};
        if (continues || goes_on) {
            raster_mask_triangle(surface, corners);
        } else {
            raster_triangle(surface, corners, shape->color);
        }
    }
    if (!goes_on) raster_fill_mask(surface, shape->color);
}

void paint_picture(raster *surface, const picture *drawn, fh_box room, bool y_up) {
    fh_box camera = drawn->camera;
    if (!(camera.w > 0 && camera.h > 0 && room.w > 0 && room.h > 0)) return;
    double scale = fmin(room.w / camera.w, room.h / camera.h);
    double w = camera.w * scale, h = camera.h * scale;
    lens through = {
        camera, {room.x + (room.w - w) / 2, room.y + (room.h - h) / 2, w, h}, scale, y_up};
    pixel_box clip = surface->clip;
    raster_clip(surface, through.screen);
    if (drawn->background) raster_rect(surface, through.screen, drawn->background);
    for (size_t i = 0; i < drawn->figures.count; i++) paint_figure(surface, &through, drawn, i);
    surface->clip = clip;
}
