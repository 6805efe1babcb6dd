#include "target/engine/picture.h"

#include <math.h>
#include <string.h>

#include "target/engine/tell.h"

static scroll_memory last; /* in no snapshot, so it outlasts a frame that is undone */

static void tell_shape(const fh_shape *shape) {
    double numbers[SHAPE_NUMBERS] = {shape->kind, shape->color};
    memcpy(numbers + 2, shape->numbers, sizeof shape->numbers);
    foothold_tell("shapes", numbers, SHAPE_NUMBERS, shape->text);
}

void picture_tell_world(const screen_picture *picture, fh_box camera, fh_box player) {
    if (!(picture->width > 0 && picture->height > 0)) return;
    if (!(camera.w > 0 && camera.h > 0)) camera = scroll_find_camera(&last, picture, player);
    tell_shape(&(fh_shape){
        FH_SHAPE_CAMERA, picture->background, {camera.x, camera.y, camera.w, camera.h}, NULL});
    double scale[] = {camera.w / picture->width, camera.h / picture->height};
    double least[] = {camera.x, camera.y};
    /* On a grid about as fine as the pixels, a tile is the same shape wherever the camera is. */
    double grid = exp2(ceil(log2(scale[0]) - 0.01));
    for (size_t i = 0; i < picture->count; i++) {
        fh_shape shape = picture->shapes[i];
        int count = shape.kind == FH_SHAPE_TRIANGLE ? 6 : shape.kind == FH_SHAPE_TEXT ? 3 : 4;
        for (int n = 0; n < count; n++) {
            bool is_size = shape.kind != FH_SHAPE_TRIANGLE && n >= 2;
            double world = shape.numbers[n] * scale[n % 2] + (is_size ? 0 : least[n % 2]);
            shape.numbers[n] = round(world / grid) * grid + 0.0;
        }
        tell_shape(&shape);
    }
}
