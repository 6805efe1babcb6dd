#include "target/engine/picture.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "target/engine/tell.h"

/* These are in no snapshot, so they outlast a frame that is undone. */
static scroll_memory last;
static double scale[2] = {1, 1}; /* units of the world in a pixel, across and down */

static void tell_shape(const fh_shape *shape) {
    double numbers[SHAPE_NUMBERS] = {shape->kind, shape->color};
    memcpy(numbers + 2, shape->numbers, sizeof shape->numbers);
    foothold_tell("shapes", numbers, SHAPE_NUMBERS, shape->text);
}

static int count_numbers(const fh_shape *shape) {
    return shape->kind == FH_SHAPE_TRIANGLE ? 6 : shape->kind == FH_SHAPE_TEXT ? 3 : 4;
}

void picture_tell_world(const screen_picture *picture, fh_box camera, fh_box player) {
    if (!(picture->width > 0 && picture->height > 0)) return;
    bool is_known = camera.w > 0 && camera.h > 0;
    if (is_known) {
        scale[0] = camera.w / picture->width;
        scale[1] = camera.h / picture->height;
    }
    fh_shape *shapes = memory_new(picture->count + 1, sizeof *shapes);
    for (size_t i = 0; i < picture->count; i++) {
        shapes[i] = picture->shapes[i];
        for (int n = 0; n < count_numbers(&shapes[i]); n++) shapes[i].numbers[n] *= scale[n % 2];
    }
    screen_picture scaled = {picture->width * scale[0], picture->height * scale[1],
                             picture->background, shapes, picture->count};
    if (is_known) {
        scroll_remember(&last, &scaled, camera);
    } else {
        camera = scroll_find_camera(&last, &scaled, player);
    }

    tell_shape(&(fh_shape){
        FH_SHAPE_CAMERA, picture->background, {camera.x, camera.y, camera.w, camera.h}, NULL});
    double least[] = {camera.x, camera.y};
    /* On a grid about as fine as the pixels, a tile is the same shape wherever the camera is. */
    double grid = exp2(ceil(log2(scale[0]) - 0.01));
    for (fh_shape *shape = shapes; shape < shapes + picture->count; shape++) {
        for (int n = 0; n < count_numbers(shape); n++) {
            bool is_size = shape->kind != FH_SHAPE_TRIANGLE && n >= 2;
            double world = shape->numbers[n] + (is_size ? 0 : least[n % 2]);
            shape->numbers[n] = round(world / grid) * grid + 0.0;
        }
        tell_shape(shape);
    }
    free(shapes);
}
