/* Tilesets, and finding the tile of a gid. */
#include "tiled/files.h"
#include "tiled/parts.h"

#include <stdlib.h>
#include <string.h>

/* A tileset while it loads. Tiles are made when first named, since a sheet may hold very many and
 * old files do not say how many. */
typedef struct sheet {
    fh_tiled_tileset *tileset;
    const char *image;
    int columns, margin, spacing;
    fh_tiled_tile **slots; /* a hash table by id, at most half full */
    size_t count, capacity;
} sheet;

typedef struct tiled_range {
    uint32_t first;
    size_t order;
    sheet *tiles;
} tiled_range;

static fh_tiled_tile **slot_of(const sheet *tiles, uint32_t id) {
    size_t mask = tiles->capacity - 1;
    size_t at = (size_t)((id * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & mask;
    while (tiles->slots[at] && tiles->slots[at]->id != id) at = (at + 1) & mask;
    return &tiles->slots[at];
}

static bool make_room(tiled_loader *loader, sheet *tiles) {
    if (tiles->count * 2 < tiles->capacity) return true;
    sheet grown = *tiles;
    grown.capacity = tiles->capacity ? tiles->capacity * 2 : 16;
    grown.slots = (fh_tiled_tile **)tiled_scratch(loader, grown.capacity, sizeof(void *));
    if (!grown.slots) return false;
    for (size_t i = 0; i < tiles->capacity; i++)
        if (tiles->slots[i]) *slot_of(&grown, tiles->slots[i]->id) = tiles->slots[i];
    *tiles = grown;
    return true;
}

static fh_tiled_tile *tile_of(tiled_loader *loader, sheet *tiles, uint32_t id) {
    if (!make_room(loader, tiles)) return NULL;
    fh_tiled_tile **place = slot_of(tiles, id);
    if (*place) return *place;
    fh_tiled_tile *tile = tiled_keep(loader, 1, sizeof *tile);
    if (!tile) return NULL;
    fh_box box = {0, 0, tiles->tileset->tile_width, tiles->tileset->tile_height};
    if (*tiles->image && tiles->columns > 0) {
        uint32_t column = id % (uint32_t)tiles->columns, row = id / (uint32_t)tiles->columns;
        box.x = tiles->margin + (column * (box.w + tiles->spacing));
        box.y = tiles->margin + (row * (box.h + tiles->spacing));
    }
    *tile = (fh_tiled_tile){.tileset = tiles->tileset,
                            .id = id,
                            .class_name = "",
                            .image = tiles->image,
                            .source = box};
    tiles->count++;
    *place = tile;
    return tile;
}

/* A size that was unknown when the file was saved, as for a missing image, can be 0 or -1. */
static int known_size(tiled_loader *loader, const tiled_node *node, const char *name,
                      int fallback) {
    int size = tiled_get_int(loader, node, name, 0);
    return size > 0 ? size : fallback;
}

/* In a collection, a tile is an image of its own or a part of one. */
static void read_own_image(tiled_loader *loader, const tiled_node *node, fh_tiled_tile *tile) {
    const tiled_node *image = tiled_child(node, "image");
    if (!image) return;
    tile->image = tiled_resolve(loader, image, tiled_get(image, "source"));
    int width = known_size(loader, image, "width", tile->tileset->tile_width);
    int height = known_size(loader, image, "height", tile->tileset->tile_height);
    tile->source.x = tiled_get_count(loader, node, "x", 0);
    tile->source.y = tiled_get_count(loader, node, "y", 0);
    tile->source.w = known_size(loader, node, "width", width);
    tile->source.h = known_size(loader, node, "height", height);
}

static void read_frames(tiled_loader *loader, const tiled_node *animation, sheet *tiles,
                        fh_tiled_tile *tile) {
    size_t count = tiled_count(animation, "frame");
    fh_tiled_frame *frame = count ? tiled_keep(loader, count, sizeof *frame) : NULL;
    if (!frame) return;
    tile->frames = frame;
    tile->frame_count = count;
    TILED_EACH(node, animation, "frame") {
        frame->tile = tile_of(loader, tiles, (uint32_t)tiled_get_count(loader, node, "tileid", 0));
        frame->seconds = tiled_get_count(loader, node, "duration", 0) / 1000.0;
        frame++;
    }
}

/* Adds to what is known of the tile, because old JSON describes one in two places. */
static void read_tile(tiled_loader *loader, const tiled_node *node, sheet *tiles) {
    tiled_require(loader, node, "id");
    fh_tiled_tile *tile = tile_of(loader, tiles, (uint32_t)tiled_get_count(loader, node, "id", 0));
    if (!tile) return;
    if (*tiled_get_class(node)) tile->class_name = tiled_keep_text(loader, tiled_get_class(node));
    /* Before Tiled 1.1, designers could put the tile's properties on its shapes' layer. */
    const tiled_node *group = tiled_child(node, "objectgroup");
    fh_tiled_properties known =
        tiled_merge_properties(loader, tiled_read_properties(loader, group), tile->properties);
    tile->properties = tiled_merge_properties(loader, known, tiled_read_properties(loader, node));
    read_own_image(loader, node, tile);
    size_t count = tiled_count(group, "object");
    fh_tiled_object *shapes = count ? tiled_keep(loader, count, sizeof *shapes) : NULL;
    if (shapes) {
        tile->shapes = shapes;
        tile->shape_count = tiled_read_objects(loader, group, (tiled_palette){0}, NULL, shapes);
    }
    read_frames(loader, tiled_child(node, "animation"), tiles, tile);
}

static fh_tiled_point read_anchor(tiled_loader *loader, const tiled_node *node) {
    static const char *const names[3][3] = {{"topleft", "top", "topright"},
                                            {"left", "center", "right"},
                                            {"bottomleft", "bottom", "bottomright"}};
    const char *name = tiled_get(node, "objectalignment");
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (strcmp(name, names[row][column]) == 0)
                return (fh_tiled_point){column / 2.0, row / 2.0};
    if (*name && strcmp(name, "unspecified") != 0)
        tiled_fail_value(loader, node, "objectalignment", name, "an alignment like bottomleft");
    return (fh_tiled_point){0, 1};
}

static void *read_sheet(tiled_loader *loader, const tiled_node *node) {
    sheet *tiles = tiled_scratch(loader, 1, sizeof *tiles);
    fh_tiled_tileset *tileset = tiled_keep(loader, 1, sizeof *tileset);
    if (!tiles || !tileset) return NULL;
    const tiled_node *offset = tiled_child(node, "tileoffset");
    tileset->name = tiled_keep_text(loader, tiled_get(node, "name"));
    tileset->class_name = tiled_keep_text(loader, tiled_get(node, "class"));
    tileset->tile_width = tiled_get_count(loader, node, "tilewidth", 0);
    tileset->tile_height = tiled_get_count(loader, node, "tileheight", 0);
    tileset->offset = tiled_get_point(loader, offset, "x", "y", 0);
    tileset->fit_grid = strcmp(tiled_get(node, "tilerendersize"), "grid") == 0;
    tileset->keep_aspect = strcmp(tiled_get(node, "fillmode"), "preserve-aspect-fit") == 0;
    tileset->object_anchor = read_anchor(loader, node);
    tileset->properties = tiled_read_properties(loader, node);
    tiles->tileset = tileset;

    const tiled_node *image = tiled_child(node, "image");
    tiles->image = image ? tiled_resolve(loader, image, tiled_get(image, "source")) : "";
    tiles->margin = tiled_get_count(loader, node, "margin", 0);
    tiles->spacing = tiled_get_count(loader, node, "spacing", 0);
    tiles->columns = known_size(loader, node, "columns", 0);
    int stride = tileset->tile_width + tiles->spacing;
    int width = known_size(loader, image, "width", 0);
    if (tiles->columns == 0 && stride > 0)
        tiles->columns = (width - tiles->margin + tiles->spacing) / stride;
    TILED_EACH(tile, node, "tile") read_tile(loader, tile, tiles);
    return tiles;
}

static void *read_sheet_file(tiled_loader *loader, const tiled_node *root) {
    tiled_require(loader, root, "tilewidth");
    tiled_require(loader, root, "tileheight");
    return read_sheet(loader, root);
}

/* An empty tileset shares its first gid with the next, which must then win. */
static int compare_ranges(const void *left, const void *right) {
    const tiled_range *a = left, *b = right;
    if (a->first != b->first) return a->first < b->first ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

tiled_palette tiled_read_palette(tiled_loader *loader, const tiled_node *owner) {
    tiled_range *ranges = tiled_scratch(loader, tiled_count(owner, "tileset"), sizeof *ranges);
    if (!ranges) return (tiled_palette){0};
    size_t count = 0;
    TILED_EACH(node, owner, "tileset") {
        tiled_require(loader, node, "firstgid");
        uint32_t first = tiled_get_gid(loader, node, "firstgid");
        if (first == 0) tiled_fail_value(loader, node, "firstgid", "0", "1 or more");
        const char *source = tiled_get(node, "source");
        /* The editor's own tiles for automapping rules are inside the editor, not in a file. */
        bool in_file = *source && strncmp(source, ":/", 2) != 0 && strncmp(source, "qrc:", 4) != 0;
        sheet *tiles = in_file ? tiled_follow(loader, node, source, "tileset", read_sheet_file)
                               : read_sheet(loader, node);
        ranges[count] = (tiled_range){first, count, tiles};
        count++;
    }
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    return (tiled_palette){ranges, count};
}

const fh_tiled_tile *tiled_find_tile(tiled_loader *loader, tiled_palette palette, uint32_t gid,
                                     tiled_site site) {
    gid &= TILED_GID_MASK;
    if (gid == 0 || !tiled_ok(loader)) return NULL;
    size_t low = 0, high = palette.count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (palette.ranges[middle].first <= gid)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0) {
        tiled_fail(loader, FH_TILED_MALFORMED, site, "tile number %lu is in no tileset",
                   (unsigned long)gid);
        return NULL;
    }
    const tiled_range *range = &palette.ranges[low - 1];
    return tile_of(loader, range->tiles, gid - range->first);
}
