/* What a game's `draw` entry draws with: flat shapes in the game's own coordinates, back to front.
 * Like the contract, it needs nothing to link. */
#ifndef FOOTHOLD_CANVAS_H
#define FOOTHOLD_CANVAS_H

#include <foothold/game.h>

#ifdef __cplusplus
extern "C" {
#endif

/* 0xRRGGBBAA. */
typedef uint32_t fh_color;

typedef enum fh_shape_kind {
    FH_SHAPE_CAMERA,
    FH_SHAPE_RECT,
    FH_SHAPE_ELLIPSE,
    FH_SHAPE_TRIANGLE,
    FH_SHAPE_TEXT
} fh_shape_kind;

/* One call of the functions below, as a canvas receives it. */
typedef struct fh_shape {
    fh_shape_kind kind;
    fh_color color;
    double numbers[6]; /* the call's coordinates, in order */
    const char *text;
} fh_shape;

struct fh_canvas {
    /* `shape` and its text are borrowed for the call. */
    void (*add)(fh_canvas *canvas, const fh_shape *shape);
    /* The picture is a map of the level: cull nothing, and leave out meters and messages. */
    bool whole_level;
};

/* Says which part of the world the picture shows, and the color behind it. Call it first. */
static inline void fh_draw_camera(fh_canvas *canvas, fh_box shown, fh_color background) {
    fh_shape shape = {FH_SHAPE_CAMERA, background, {shown.x, shown.y, shown.w, shown.h}, NULL};
    canvas->add(canvas, &shape);
}

static inline void fh_draw_rect(fh_canvas *canvas, fh_box box, fh_color color) {
    fh_shape shape = {FH_SHAPE_RECT, color, {box.x, box.y, box.w, box.h}, NULL};
    canvas->add(canvas, &shape);
}

/* The ellipse that fills `box`. */
static inline void fh_draw_ellipse(fh_canvas *canvas, fh_box box, fh_color color) {
    fh_shape shape = {FH_SHAPE_ELLIPSE, color, {box.x, box.y, box.w, box.h}, NULL};
    canvas->add(canvas, &shape);
}

static inline void fh_draw_triangle(fh_canvas *canvas, double x1, double y1, double x2, double y2,
                                    double x3, double y3, fh_color color) {
    fh_shape shape = {FH_SHAPE_TRIANGLE, color, {x1, y1, x2, y2, x3, y3}, NULL};
    canvas->add(canvas, &shape);
}

/* One line of UTF-8 text, `height` tall, whose box has its least corner at x, y. */
static inline void fh_draw_text(fh_canvas *canvas, double x, double y, double height,
                                const char *words, fh_color color) {
    fh_shape shape = {FH_SHAPE_TEXT, color, {x, y, height}, words};
    canvas->add(canvas, &shape);
}

#ifdef __cplusplus
}
#endif

#endif
