#include "play/raster.h"

#include <math.h>
#include <string.h>

/* A row of pixels is cut by this many lines. Along each, what a shape covers is exact. */
enum { LINES = 8, FULL = 255 };

typedef struct span {
    double left, right; /* empty unless left < right */
} span;

/* A convex shape, which a line crosses once. */
typedef struct convex {
    span (*cross)(const struct convex *shape, double y);
    fh_box box;
    const point *corners;
    const fh_color *color; /* NULL: it goes into the mask */
} convex;

static const pixel_box no_pixels = {INT32_MAX, INT32_MAX, 0, 0};

/* NaN gives `least`. */
static double within(double value, double least, double most) {
    if (value > most) return most;
    return value > least ? value : least;
}

/* The pixels that `box` touches. */
static pixel_box touched(pixel_box clip, fh_box box) {
    return (pixel_box){(int)within(floor(box.x), clip.left, clip.right),
                       (int)within(floor(box.y), clip.top, clip.bottom),
                       (int)within(ceil(box.x + box.w), clip.left, clip.right),
                       (int)within(ceil(box.y + box.h), clip.top, clip.bottom)};
}

static fh_box snapped(fh_box box) {
    double left = floor(box.x + 0.5), top = floor(box.y + 0.5);
    return (fh_box){left, top, floor(box.x + box.w + 0.5) - left, floor(box.y + box.h + 0.5) - top};
}

void raster_resize(raster *surface, int width, int height) {
    if (width != surface->width || height != surface->height) {
        raster_free(surface);
        surface->width = width;
        surface->height = height;
        surface->pixels = memory_new((size_t)width * (size_t)height, sizeof(uint32_t));
        surface->mask = memory_new((size_t)width * (size_t)height, 1);
    }
    surface->clip = (pixel_box){0, 0, width, height};
    surface->masked = no_pixels;
}

void raster_clip(raster *surface, fh_box box) {
    surface->clip = touched((pixel_box){0, 0, surface->width, surface->height}, snapped(box));
}

static void blend(uint32_t *pixels, int count, fh_color color, unsigned coverage) {
    uint32_t rgb = color >> 8, share = ((color & 0xFF) * coverage * 256 + 32512) / (FULL * FULL);
    if (share == 256) {
        for (int i = 0; i < count; i++) pixels[i] = rgb;
        return;
    }
    /* Red and blue are far enough apart to share one multiplication. */
    uint32_t outer = (rgb & 0xFF00FF) * share + 0x800080, green = (rgb & 0xFF00) * share + 0x8000;
    for (int i = 0; i < count; i++)
        pixels[i] = ((((pixels[i] & 0xFF00FF) * (256 - share) + outer) & 0xFF00FF00) |
                     (((pixels[i] & 0xFF00) * (256 - share) + green) & 0xFF0000)) >>
                    8;
}

static void cover(raster *surface, const convex *shape, int x, int y, int count,
                  unsigned coverage) {
    size_t at = (size_t)y * (size_t)surface->width + (size_t)x;
    if (shape->color) {
        blend(surface->pixels + at, count, *shape->color, coverage);
        return;
    }
    for (uint8_t *mask = surface->mask + at; count > 0; count--, mask++)
        *mask = (uint8_t)(*mask + coverage < FULL ? *mask + coverage : FULL);
}

static unsigned coverage_at(const span *spans, int x) {
    double sum = 0;
    for (int i = 0; i < LINES; i++)
        sum += within(spans[i].right - x, 0, 1) - within(spans[i].left - x, 0, 1);
    return (unsigned)lround(sum * FULL / LINES);
}

static void scan_row(raster *surface, const convex *shape, int y) {
    double least = surface->clip.left, most = surface->clip.right;
    span spans[LINES], any = {most, least}, all = {least, most};
    for (int i = 0; i < LINES; i++) {
        span crossed = shape->cross(shape, y + (i + 0.5) / LINES);
        crossed.left = within(crossed.left, least, most);
        crossed.right = within(crossed.right, crossed.left, most);
        spans[i] = crossed;
        all = (span){within(all.left, crossed.left, most), within(all.right, least, crossed.right)};
        if (crossed.left < crossed.right)
            any = (span){within(any.left, least, crossed.left),
                         within(any.right, crossed.right, most)};
    }
    int solid = (int)ceil(all.left), solid_end = (int)all.right;
    for (int x = (int)any.left, count; x < any.right; x += count) {
        bool inside = x == solid && solid < solid_end;
        count = inside ? solid_end - solid : 1;
        cover(surface, shape, x, y, count, inside ? FULL : coverage_at(spans, x));
    }
}

static void scan(raster *surface, const convex *shape) {
    pixel_box area = touched(surface->clip, shape->box);
    for (int y = area.top; y < area.bottom && area.left < area.right; y++)
        scan_row(surface, shape, y);
}

static span cross_rect(const convex *shape, double y) {
    fh_box box = shape->box;
    return y >= box.y && y < box.y + box.h ? (span){box.x, box.x + box.w} : (span){0, 0};
}

static span cross_ellipse(const convex *shape, double y) {
    fh_box box = shape->box;
    double down = 2 * (y - box.y) / box.h - 1, middle = box.x + box.w / 2;
    double half = down * down < 1 ? sqrt(1 - down * down) * box.w / 2 : 0;
    return (span){middle - half, middle + half};
}

static span cross_triangle(const convex *shape, double y) {
    span crossed = {HUGE_VAL, -HUGE_VAL};
    for (int i = 0; i < 3; i++) {
        point from = shape->corners[i], to = shape->corners[(i + 1) % 3];
        if ((from.y <= y) == (to.y <= y)) continue;
        double x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        if (x < crossed.left) crossed.left = x;
        if (x > crossed.right) crossed.right = x;
    }
    return crossed;
}

void raster_rect(raster *surface, fh_box box, fh_color color) {
    if (box.w < 1.5 || box.h < 1.5) {
        scan(surface, &(convex){.cross = cross_rect, .box = box, .color = &color});
        return;
    }
    pixel_box area = touched(surface->clip, snapped(box));
    for (int y = area.top; y < area.bottom; y++)
        cover(surface, &(convex){.color = &color}, area.left, y, area.right - area.left, FULL);
}

void raster_ellipse(raster *surface, fh_box box, fh_color color) {
    scan(surface, &(convex){.cross = cross_ellipse, .box = box, .color = &color});
}

static fh_box box_around(const point *points, int count, double margin) {
    point least = points[0], most = points[0];
    for (int i = 1; i < count; i++) {
        least = (point){fmin(least.x, points[i].x), fmin(least.y, points[i].y)};
        most = (point){fmax(most.x, points[i].x), fmax(most.y, points[i].y)};
    }
    return (fh_box){least.x - margin, least.y - margin, most.x - least.x + 2 * margin,
                    most.y - least.y + 2 * margin};
}

void raster_triangle(raster *surface, const point corners[3], fh_color color) {
    scan(surface, &(convex){cross_triangle, box_around(corners, 3, 1), corners, &color});
}

/* Notes that the mask is in use under `box`, and returns those pixels. */
static pixel_box use_mask(raster *surface, fh_box box) {
    pixel_box area = touched(surface->clip, box), *masked = &surface->masked;
    if (area.left < masked->left) masked->left = area.left;
    if (area.top < masked->top) masked->top = area.top;
    if (area.right > masked->right) masked->right = area.right;
    if (area.bottom > masked->bottom) masked->bottom = area.bottom;
    return area;
}

void raster_mask_triangle(raster *surface, const point corners[3]) {
    fh_box box = box_around(corners, 3, 1);
    use_mask(surface, box);
    scan(surface, &(convex){.cross = cross_triangle, .box = box, .corners = corners});
}

void raster_mask_stroke(raster *surface, stroke line, double radius) {
    pixel_box area = use_mask(surface, box_around((point[]){line.from, line.to}, 2, radius + 0.5));
    double dx = line.to.x - line.from.x, dy = line.to.y - line.from.y;
    double per_length = 1 / (dx * dx + dy * dy + 1e-9);
    for (int y = area.top; y < area.bottom; y++) {
        uint8_t *row = surface->mask + (size_t)y * (size_t)surface->width;
        for (int x = area.left; x < area.right; x++) {
            double px = x + 0.5 - line.from.x, py = y + 0.5 - line.from.y;
            double along = within((px * dx + py * dy) * per_length, 0, 1);
            px -= along * dx;
            py -= along * dy;
            uint8_t ink = (uint8_t)(FULL * within(radius + 0.5 - sqrt(px * px + py * py), 0, 1));
            if (ink > row[x]) row[x] = ink;
        }
    }
}

void raster_fill_mask(raster *surface, fh_color color) {
    pixel_box area = surface->masked;
    for (int y = area.top; y < area.bottom && area.left < area.right; y++) {
        size_t start = (size_t)y * (size_t)surface->width;
        uint8_t *row = surface->mask + start;
        for (int x = area.left, end = x; x < area.right; x = end) {
            while (end < area.right && row[end] == row[x]) end++;
            if (row[x]) blend(surface->pixels + start + x, end - x, color, row[x]);
        }
        memset(row + area.left, 0, (size_t)(area.right - area.left));
    }
    surface->masked = no_pixels;
}

void raster_free(raster *surface) {
    free(surface->pixels);
    free(surface->mask);
    *surface = (raster){0};
}
