/* libFuzzer's entry to the Tiled reader. The input is files with form feeds between: each file that
 * the reader opens is the next of them, whatever its path, so the disk is never touched. */
#include "tiled/loader.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const uint8_t *rest, *end;

static char *next_file(const char *path, size_t *size) {
    (void)path;
    if (rest == end) {
        errno = ENOENT;
        return NULL;
    }
    const uint8_t *feed = memchr(rest, '\f', (size_t)(end - rest));
    *size = (size_t)((feed ? feed : end) - rest);
    char *bytes = malloc(*size ? *size : 1);
    if (bytes) memcpy(bytes, rest, *size);
    rest = feed ? feed + 1 : end;
    return bytes;
}

static void require(bool promise) {
    if (!promise) abort();
}

static void check_box(fh_box box) {
    require(isfinite(box.x + box.y + box.w + box.h) && box.w >= 0 && box.h >= 0);
}

static void check_properties(fh_tiled_properties properties) {
    for (size_t i = 0; i < properties.count; i++) {
        const fh_tiled_property *property = &properties.items[i];
        require(property->name && property->text && isfinite(property->number));
        require(fh_tiled_find_property(properties, property->name) != NULL);
        check_properties(property->members);
    }
}

static void check_layer(const fh_tiled_layer *layer) {
    check_properties(layer->properties);
    for (size_t i = 0; i < layer->cell_count; i++) {
        const fh_tiled_cell *cell = &layer->cells[i];
        require(fh_tiled_cell_at(layer, cell->column, cell->row) == cell);
        check_box(fh_tiled_place_box(fh_tiled_cell_placement(layer, cell), cell->tile->source));
    }
    for (size_t i = 0; i < layer->object_count; i++) {
        const fh_tiled_object *object = &layer->objects[i];
        require(object->layer == layer && (object->shape == FH_TILED_TILE) == !!object->tile);
        check_box(object->box);
        check_properties(object->properties);
        for (size_t j = 0; j < object->point_count; j++) require(isfinite(object->points[j].x));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rest = data;
    end = data + size;
    fh_tiled_error error;
    const fh_tiled_map *map = tiled_load_from(next_file, "levels/map", &error);
    require(!map == (error.code != FH_TILED_OK) && !map == (error.message[0] != '\0'));
    require(!strchr(error.message, '\n'));
    if (!map) return 0;
    check_box(map->bounds);
    check_properties(map->properties);
    for (size_t i = 0; i < map->layer_count; i++) check_layer(&map->layers[i]);
    fh_tiled_free(map);
    return 0;
}
