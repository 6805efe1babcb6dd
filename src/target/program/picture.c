#include "target/program/picture.h"

#include "base/memory.h"
#include "target/engine/picture.h"

/* These last only for one call of picture_tell. */
static fh_box shown;
static screen_picture drawn;
static LIST(fh_shape) shapes;

void program_note_camera(fh_box camera) {
    if (shown.w <= 0) shown = camera;
}

void program_clear(double width, double height, fh_color background) {
    drawn = (screen_picture){.width = width, .height = height, .background = background};
}

void program_draw(const fh_shape *shape) {
    LIST_PUSH(&shapes, *shape);
}

void picture_tell(const platform *from, fh_box camera, fh_box player) {
    shown = camera;
    from->draw();
    drawn.shapes = shapes.items;
    drawn.count = shapes.count;
    picture_tell_world(&drawn, shown, player);
    LIST_FREE(&shapes);
}
