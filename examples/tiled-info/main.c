/* Summarises a Tiled map as one line of JSON: the smallest program that uses Foothold::tiled. */
#include <foothold/tiled.h>

#include <jansson.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_TROUBLE = 2 };

static const char USAGE[] =
    "usage: tiled-info MAP\n"
    "Prints the size, tile layers and object count of a Tiled map (TMX or JSON) as JSON.\n"
    "Exits with 2 if the map cannot be read.\n";

static json_t *summarise(const fh_tiled_map *map) {
    json_t *layers = json_array();
    for (size_t i = 0; i < map->layer_count; i++) {
        const fh_tiled_layer *layer = &map->layers[i];
        if (layer->kind != FH_TILED_TILE_LAYER) continue;
        json_array_append_new(layers, json_pack("{s:s, s:I}", "name", layer->name, "cells",
                                                (json_int_t)layer->cell_count));
    }
    json_int_t width = (json_int_t)map->columns * map->tile_width;
    json_int_t height = (json_int_t)map->rows * map->tile_height;
    return json_pack("{s:I, s:I, s:o, s:I}", "width_px", width, "height_px", height, "layers",
                     layers, "objects", (json_int_t)map->object_count);
}

/* Prints and releases `entry`. */
static bool print(json_t *entry) {
    bool written = json_dumpf(entry, stdout, 0) == 0 && puts("") >= 0 && fflush(stdout) == 0;
    if (!written) perror("tiled-info: cannot write the summary");
    json_decref(entry);
    return written;
}

int main(int argc, char **argv) {
    bool help = argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
    if (help || argc != 2) {
        fputs(USAGE, help ? stdout : stderr);
        return help ? 0 : EXIT_TROUBLE;
    }
    fh_tiled_error error;
    const fh_tiled_map *map = fh_tiled_load(argv[1], &error);
    if (!map) {
        if (error.code == FH_TILED_NOT_ORTHOGONAL)
            print(json_pack("{s:s}", "refuse", error.orientation));
        fprintf(stderr, "%s\n", error.message);
        return EXIT_TROUBLE;
    }
    bool written = print(summarise(map));
    fh_tiled_free(map);
    return written ? 0 : EXIT_TROUBLE;
}
