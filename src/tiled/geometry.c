#include "tiled/geometry.h"

#include <math.h>

enum { CORNERS = 4 };

static const double RADIANS_PER_DEGREE = 3.14159265358979323846 / 180;

fh_tiled_point fh_tiled_place_point(fh_tiled_placement placement, fh_tiled_point point) {
    return (fh_tiled_point){
        (placement.xx * point.x) + (placement.xy * point.y) + placement.origin.x,
        (placement.yx * point.x) + (placement.yy * point.y) + placement.origin.y};
}

fh_box tiled_box_around(const fh_tiled_point *points, size_t count) {
    fh_tiled_point least = points[0], most = points[0];
    for (size_t i = 1; i < count; i++) {
        least = (fh_tiled_point){fmin(least.x, points[i].x), fmin(least.y, points[i].y)};
        most = (fh_tiled_point){fmax(most.x, points[i].x), fmax(most.y, points[i].y)};
    }
    return (fh_box){least.x, least.y, most.x - least.x, most.y - least.y};
}

/* Sizes are scaled rather than found by subtracting corners, so that they stay exact. */
fh_box fh_tiled_place_box(fh_tiled_placement placement, fh_box box) {
    fh_tiled_point corner = fh_tiled_place_point(placement, (fh_tiled_point){box.x, box.y});
    fh_tiled_point across = {placement.xx * box.w, placement.yx * box.w};
    fh_tiled_point down = {placement.xy * box.h, placement.yy * box.h};
    return (fh_box){corner.x + fmin(across.x, 0) + fmin(down.x, 0),
                    corner.y + fmin(across.y, 0) + fmin(down.y, 0), fabs(across.x) + fabs(down.x),
                    fabs(across.y) + fabs(down.y)};
}

/* `inner`, then `outer`. */
static fh_tiled_placement compose(fh_tiled_placement outer, fh_tiled_placement inner) {
    return (fh_tiled_placement){(outer.xx * inner.xx) + (outer.xy * inner.yx),
                                (outer.xx * inner.xy) + (outer.xy * inner.yy),
                                (outer.yx * inner.xx) + (outer.yy * inner.yx),
                                (outer.yx * inner.xy) + (outer.yy * inner.yy),
                                fh_tiled_place_point(outer, inner.origin)};
}

/* Quarter turns are exact, so a turned wall still meets the floor. */
static fh_tiled_placement turn_about(fh_tiled_point origin, double degrees) {
    double angle = fmod(degrees, 360) * RADIANS_PER_DEGREE;
    double c = cos(angle), s = sin(angle);
    if (fmod(degrees, 90) == 0) {
        c = round(c);
        s = round(s);
    }
    return (fh_tiled_placement){c, -s, s, c, origin};
}

/* By how much a tile grows to fill `frame`. */
static fh_tiled_point stretch(const fh_tiled_tile *tile, fh_box frame) {
    return (fh_tiled_point){tile->source.w > 0 ? frame.w / tile->source.w : 1,
                            tile->source.h > 0 ? frame.h / tile->source.h : 1};
}

/* A tile drawn into `frame`. It is flipped about its middle, and one that is flipped diagonally
 * keeps the frame's bottom left corner. */
static fh_tiled_placement fit_tile(const fh_tiled_tile *tile, unsigned flips, fh_box frame) {
    fh_tiled_point scale = stretch(tile, frame);
    if (tile->tileset->keep_aspect) scale.x = scale.y = fmin(scale.x, scale.y);
    fh_tiled_point middle = {frame.x + (frame.w / 2) + (tile->tileset->offset.x * scale.x),
                             frame.y + (frame.h / 2) + (tile->tileset->offset.y * scale.y)};
    double sign_x = flips & FH_TILED_FLIP_X ? -1 : 1, sign_y = flips & FH_TILED_FLIP_Y ? -1 : 1;
    fh_tiled_placement placement = {sign_x * scale.x, 0, 0, sign_y * scale.y, middle};
    if (flips & FH_TILED_FLIP_DIAGONAL) {
        double shift = (frame.h - frame.w) / 2;
        placement = (fh_tiled_placement){
            0, sign_x * scale.y, sign_y * scale.x, 0, {middle.x + shift, middle.y + shift}};
    }
    placement.origin =
        fh_tiled_place_point(placement, (fh_tiled_point){-tile->source.w / 2, -tile->source.h / 2});
    return placement;
}

fh_box fh_tiled_cell_box(const fh_tiled_layer *layer, const fh_tiled_cell *cell) {
    double width = layer->map->tile_width, height = layer->map->tile_height;
    return (fh_box){layer->offset.x + (cell->column * width),
                    layer->offset.y + (cell->row * height), width, height};
}

fh_tiled_placement fh_tiled_cell_placement(const fh_tiled_layer *layer, const fh_tiled_cell *cell) {
    fh_box frame = fh_tiled_cell_box(layer, cell), source = cell->tile->source;
    if (!cell->tile->tileset->fit_grid)
        frame = (fh_box){frame.x, frame.y + frame.h - source.h, source.w, source.h};
    return fit_tile(cell->tile, cell->flips, frame);
}

static bool is_path(const fh_tiled_object *object) {
    return object->shape == FH_TILED_POLYGON || object->shape == FH_TILED_POLYLINE;
}

size_t tiled_outline_count(const fh_tiled_object *object) {
    if (is_path(object)) return object->point_count;
    return object->shape == FH_TILED_POINT ? 1 : CORNERS;
}

/* The box around a turned ellipse or capsule, which is smaller than that around its frame. */
static fh_box round_box(const fh_tiled_object *object, fh_tiled_placement turn) {
    double a = fabs(object->width) / 2, b = fabs(object->height) / 2;
    double c = fabs(turn.xx), s = fabs(turn.yx), radius = fmin(a, b);
    fh_tiled_point reach = {hypot(a * c, b * s), hypot(a * s, b * c)};
    if (object->shape == FH_TILED_CAPSULE)
        reach = (fh_tiled_point){radius + ((a - radius) * c) + ((b - radius) * s),
                                 radius + ((a - radius) * s) + ((b - radius) * c)};
    fh_tiled_point middle =
        fh_tiled_place_point(turn, (fh_tiled_point){object->width / 2, object->height / 2});
    return (fh_box){middle.x - reach.x, middle.y - reach.y, 2 * reach.x, 2 * reach.y};
}

void tiled_place_object(fh_tiled_object *object, fh_tiled_point *outline) {
    fh_tiled_placement turn = turn_about((fh_tiled_point){object->x, object->y}, object->rotation);
    object->placement = turn;
    fh_box frame = {0, 0, object->width, object->height};
    if (object->shape == FH_TILED_POINT) frame = (fh_box){0};
    if (object->tile) {
        const fh_tiled_tileset *tileset = object->tile->tileset;
        frame = (fh_box){-tileset->object_anchor.x * object->width,
                         -tileset->object_anchor.y * object->height, object->width, object->height};
        object->placement = compose(turn, fit_tile(object->tile, object->flips, frame));
        fh_tiled_point scale = stretch(object->tile, frame);
        frame.x += tileset->offset.x * scale.x;
        frame.y += tileset->offset.y * scale.y;
    }

    double right = frame.x + frame.w, bottom = frame.y + frame.h;
    const fh_tiled_point corners[CORNERS] = {
        {frame.x, frame.y}, {right, frame.y}, {right, bottom}, {frame.x, bottom}};
    const fh_tiled_point *points = is_path(object) ? object->points : corners;
    size_t count = tiled_outline_count(object);
    for (size_t i = 0; i < count; i++) outline[i] = fh_tiled_place_point(turn, points[i]);
    object->points = outline;
    object->point_count = count;

    bool rounded = object->shape == FH_TILED_ELLIPSE || object->shape == FH_TILED_CAPSULE;
    if (is_path(object) && count > 0)
        object->box = tiled_box_around(outline, count);
    else if (rounded && fmod(object->rotation, 90) != 0)
        object->box = round_box(object, turn);
    else
        object->box = fh_tiled_place_box(turn, frame);
}
