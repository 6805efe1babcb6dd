/* A map and its layers. */
#include "tiled/files.h"
#include "tiled/geometry.h"
#include "tiled/parts.h"

#include <stdio.h>
#include <string.h>

/* The map comes first, so that fh_tiled_free finds the memory from it. */
typedef struct owned_map {
    fh_tiled_map map;
    tiled_block *memory;
} owned_map;

typedef struct map_reader {
    tiled_loader *loader;
    tiled_palette palette;
    fh_tiled_map *map;
    fh_tiled_layer *layers;
    fh_tiled_object *objects;
} map_reader;

static bool is_layer(const tiled_node *node, fh_tiled_layer_kind *kind) {
    static const char *const names[] = {[FH_TILED_TILE_LAYER] = "layer",
                                        [FH_TILED_OBJECT_LAYER] = "objectgroup",
                                        [FH_TILED_IMAGE_LAYER] = "imagelayer",
                                        [FH_TILED_GROUP] = "group"};
    for (int i = 0; i <= FH_TILED_GROUP; i++) {
        *kind = (fh_tiled_layer_kind)i;
        if (tiled_is(node, names[i])) return true;
    }
    return false;
}

static void count_within(const tiled_node *parent, size_t *layers, size_t *objects) {
    for (const tiled_node *node = parent->first; node; node = node->next) {
        fh_tiled_layer_kind kind = FH_TILED_GROUP;
        if (!is_layer(node, &kind)) continue;
        ++*layers;
        if (kind == FH_TILED_OBJECT_LAYER) *objects += tiled_count(node, "object");
        if (kind == FH_TILED_GROUP) count_within(node, layers, objects);
    }
}

static uint32_t multiply_colors(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= ((((a >> shift & 255) * (b >> shift & 255)) + 127) / 255) << shift;
    return product;
}

static void read_common(tiled_loader *loader, const tiled_node *node, fh_tiled_layer *layer) {
    const tiled_node *image = tiled_child(node, "image");
    layer->id = tiled_get_int(loader, node, "id", 0);
    layer->name = tiled_keep_text(loader, tiled_get(node, "name"));
    layer->class_name = tiled_keep_text(loader, tiled_get(node, "class"));
    layer->offset = tiled_get_point(loader, node, "offsetx", "offsety", 0);
    /* Before Tiled 0.15, an image layer's offset was its x and y. */
    if (layer->kind == FH_TILED_IMAGE_LAYER && !tiled_has(node, "offsetx") &&
        !tiled_has(node, "offsety"))
        layer->offset = tiled_get_point(loader, node, "x", "y", 0);
    layer->parallax = tiled_get_point(loader, node, "parallaxx", "parallaxy", 1);
    layer->visible = tiled_get_bool(loader, node, "visible", true);
    layer->opacity = tiled_get_number(loader, node, "opacity", 1);
    layer->tint = tiled_get_color(node, "tintcolor", UINT32_MAX);
    layer->properties = tiled_read_properties(loader, node);
    layer->image = tiled_resolve(loader, node, tiled_get(image, "source"));
    layer->repeat_x = tiled_get_bool(loader, node, "repeatx", false);
    layer->repeat_y = tiled_get_bool(loader, node, "repeaty", false);

    const fh_tiled_layer *group = layer->group;
    if (!group) return;
    layer->offset.x += group->offset.x;
    layer->offset.y += group->offset.y;
    layer->parallax.x *= group->parallax.x;
    layer->parallax.y *= group->parallax.y;
    layer->visible = layer->visible && group->visible;
    layer->opacity *= group->opacity;
    layer->tint = multiply_colors(layer->tint, group->tint);
}

static void read_layers(map_reader *reader, const tiled_node *parent, const fh_tiled_layer *group) {
    tiled_loader *loader = reader->loader;
    fh_tiled_map *map = reader->map;
    for (const tiled_node *node = parent->first; node && tiled_ok(loader); node = node->next) {
        fh_tiled_layer_kind kind = FH_TILED_GROUP;
        if (!is_layer(node, &kind)) continue;
        fh_tiled_layer *layer = &reader->layers[map->layer_count++];
        *layer = (fh_tiled_layer){.kind = kind, .map = map, .group = group};
        read_common(loader, node, layer);
        if (kind == FH_TILED_TILE_LAYER) tiled_read_cells(loader, node, reader->palette, layer);
        if (kind == FH_TILED_GROUP) read_layers(reader, node, layer);
        if (kind == FH_TILED_OBJECT_LAYER) {
            fh_tiled_object *objects = reader->objects + map->object_count;
            layer->objects = objects;
            layer->object_count = tiled_read_objects(loader, node, reader->palette, layer, objects);
            map->object_count += layer->object_count;
        }
    }
}

static fh_box bounds_of(const fh_tiled_map *map) {
    fh_box bounds = {0, 0, (double)map->columns * map->tile_width,
                     (double)map->rows * map->tile_height};
    bool first = true;
    for (size_t i = 0; map->infinite && i < map->layer_count; i++) {
        const fh_tiled_layer *layer = &map->layers[i];
        for (size_t j = 0; j < layer->cell_count; j++) {
            fh_box box = fh_tiled_cell_box(layer, &layer->cells[j]);
            if (first) bounds = box;
            first = false;
            const fh_tiled_point corners[] = {{bounds.x, bounds.y},
                                              {bounds.x + bounds.w, bounds.y + bounds.h},
                                              {box.x, box.y},
                                              {box.x + box.w, box.y + box.h}};
            bounds = tiled_box_around(corners, sizeof corners / sizeof *corners);
        }
    }
    return bounds;
}

static int read_size(tiled_loader *loader, const tiled_node *root, const char *name, int least) {
    if (least > 0) tiled_require(loader, root, name);
    int size = tiled_get_count(loader, root, name, least);
    if (size < least) tiled_fail_value(loader, root, name, tiled_get(root, name), "1 or more");
    return size;
}

static void read_map(tiled_loader *loader, const tiled_node *root, fh_tiled_map *map) {
    tiled_require(loader, root, "orientation");
    const char *orientation = tiled_get(root, "orientation");
    if (tiled_ok(loader) && strcmp(orientation, "orthogonal") != 0) {
        snprintf(loader->error.orientation, sizeof loader->error.orientation, "%s", orientation);
        tiled_tidy(loader->error.orientation);
        tiled_fail(loader, FH_TILED_NOT_ORTHOGONAL, root->site,
                   "the orientation is \"%.80s\", and only \"orthogonal\" is supported",
                   orientation);
    }
    map->class_name = tiled_keep_text(loader, tiled_get(root, "class"));
    map->infinite = tiled_get_bool(loader, root, "infinite", false);
    map->columns = read_size(loader, root, "width", map->infinite ? 0 : 1);
    map->rows = read_size(loader, root, "height", map->infinite ? 0 : 1);
    map->tile_width = read_size(loader, root, "tilewidth", 1);
    map->tile_height = read_size(loader, root, "tileheight", 1);
    map->background = tiled_get_color(root, "backgroundcolor", 0);
    map->parallax_origin = tiled_get_point(loader, root, "parallaxoriginx", "parallaxoriginy", 0);
    map->properties = tiled_read_properties(loader, root);

    size_t layer_count = 0, object_count = 0;
    count_within(root, &layer_count, &object_count);
    map_reader reader = {.loader = loader, .palette = tiled_read_palette(loader, root), .map = map};
    map->layers = reader.layers = tiled_keep(loader, layer_count, sizeof *reader.layers);
    map->objects = reader.objects = tiled_keep(loader, object_count, sizeof *reader.objects);
    if (!reader.layers || !reader.objects) return;
    read_layers(&reader, root, NULL);
    map->bounds = bounds_of(map);
}

const fh_tiled_map *tiled_load_from(tiled_source *source, const char *path, fh_tiled_error *error) {
    tiled_loader loader = {.source = source, .site = {path && *path ? path : "\"\"", 0}};
    const tiled_node *root = tiled_open(&loader, path ? path : "", "map", loader.site);
    owned_map *owned = tiled_keep(&loader, 1, sizeof *owned);
    if (root && owned) read_map(&loader, root, &owned->map);
    tiled_release(loader.scratch);
    if (error) *error = loader.error;
    if (!owned || !tiled_ok(&loader)) {
        tiled_release(loader.kept);
        return NULL;
    }
    owned->memory = loader.kept;
    return &owned->map;
}

const fh_tiled_map *fh_tiled_load(const char *path, fh_tiled_error *error) {
    return tiled_load_from(tiled_read_disk, path, error);
}

void fh_tiled_free(const fh_tiled_map *map) {
    if (map) tiled_release(((const owned_map *)map)->memory);
}

const fh_tiled_layer *fh_tiled_find_layer(const fh_tiled_map *map, const char *name) {
    for (size_t i = 0; i < map->layer_count; i++)
        if (strcmp(map->layers[i].name, name) == 0) return &map->layers[i];
    return NULL;
}

const fh_tiled_object *fh_tiled_find_object(const fh_tiled_map *map, int id) {
    /* 0 is an unset reference, and the id of every object in the oldest maps. */
    for (size_t i = 0; id != 0 && i < map->object_count; i++)
        if (map->objects[i].id == id) return &map->objects[i];
    return NULL;
}
