/* Reads orthogonal maps from the Tiled editor. Link Foothold::tiled; C11 or C++11.
 *
 *     fh_tiled_error error;
 *     const fh_tiled_map *map = fh_tiled_load("levels/1.tmx", &error);
 *     if (!map) return complain(error.message);
 *     for (size_t i = 0; i < map->object_count; i++) {
 *         const fh_tiled_object *object = &map->objects[i];
 *         if (strcmp(object->class_name, "ferry") == 0)
 *             add_ferry(object->box, fh_tiled_number(object->properties, "speed", 40));
 *     }
 *     fh_tiled_free(map);
 *
 * Maps, tilesets and templates may be XML or JSON in any mix. What comes back is resolved:
 * templates are merged in, groups' offsets are added, and tile numbers have become pointers.
 * Lengths are in pixels, with y growing downward.
 *
 * Everything is read-only and lives until fh_tiled_free. Strings are UTF-8, and "" rather than
 * NULL when absent. Paths lead from where the map's own path does; images are never opened. Later
 * versions append fields and enum values. The reader keeps no global state, prints nothing and
 * ignores the locale. */
#ifndef FOOTHOLD_TILED_H
#define FOOTHOLD_TILED_H

#include <foothold/game.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fh_tiled_map fh_tiled_map;
typedef struct fh_tiled_layer fh_tiled_layer;
typedef struct fh_tiled_object fh_tiled_object;
typedef struct fh_tiled_tile fh_tiled_tile;
typedef struct fh_tiled_property fh_tiled_property;

typedef struct fh_tiled_point {
    double x, y;
} fh_tiled_point;

/* Takes a point of a tile to the map: (xx * x + xy * y + origin.x, yx * x + yy * y + origin.y). */
typedef struct fh_tiled_placement {
    double xx, xy, yx, yy;
    fh_tiled_point origin;
} fh_tiled_placement;

typedef struct fh_tiled_properties {
    const fh_tiled_property *items;
    size_t count;
} fh_tiled_properties;

typedef enum fh_tiled_type {
    FH_TILED_STRING,
    FH_TILED_INT,
    FH_TILED_FLOAT,
    FH_TILED_BOOL,
    FH_TILED_COLOR,
    FH_TILED_FILE,
    FH_TILED_OBJECT,
    FH_TILED_CLASS,
    FH_TILED_LIST
} fh_tiled_type;

struct fh_tiled_property {
    const char *name; /* "" for an item of a list */
    fh_tiled_type type;
    const char *custom_type;     /* the name of the project's class or enum */
    const char *text;            /* of a string, a colour ("#aarrggbb") or a file (its path) */
    double number;               /* of an int, a float, a bool (0, 1), a colour or an object (id) */
    fh_tiled_properties members; /* of a class (those that were set) or a list (in order) */
};

typedef struct fh_tiled_tileset {
    const char *name, *class_name;
    int tile_width, tile_height;
    fh_tiled_point offset;        /* by which its tiles are drawn out of place */
    bool fit_grid;                /* cells draw its tiles at the size of the map's grid */
    bool keep_aspect;             /* resized tiles keep their proportions */
    fh_tiled_point object_anchor; /* of tile objects: (0, 0) top left to (1, 1) bottom right */
    fh_tiled_properties properties;
} fh_tiled_tileset;

typedef struct fh_tiled_frame {
    const fh_tiled_tile *tile;
    double seconds;
} fh_tiled_frame;

/* There is one of these for each tile in use, so tiles can be compared by address. */
struct fh_tiled_tile {
    const fh_tiled_tileset *tileset;
    uint32_t id; /* within the tileset, as Tiled shows it */
    const char *class_name;
    const char *image;
    fh_box source; /* the tile's part of the image; w and h are its size */
    fh_tiled_properties properties;
    const fh_tiled_object *shapes; /* collision shapes, from the tile's top left corner */
    size_t shape_count;
    const fh_tiled_frame *frames; /* its animation */
    size_t frame_count;
};

/* Bits of `flips`. The diagonal flip swaps x and y, and comes before the other two. The last bit
 * has a meaning on hexagonal maps only, but can be left behind in others. */
enum {
    FH_TILED_FLIP_X = 8,
    FH_TILED_FLIP_Y = 4,
    FH_TILED_FLIP_DIAGONAL = 2,
    FH_TILED_ROTATE_120 = 1
};

typedef struct fh_tiled_cell {
    int column, row;           /* can be negative in an infinite map */
    const fh_tiled_tile *tile; /* never NULL */
    unsigned flips;
} fh_tiled_cell;

typedef enum fh_tiled_shape {
    FH_TILED_RECTANGLE,
    FH_TILED_ELLIPSE,
    FH_TILED_CAPSULE,
    FH_TILED_POINT,
    FH_TILED_POLYGON,
    FH_TILED_POLYLINE,
    FH_TILED_TEXT,
    FH_TILED_TILE
} fh_tiled_shape;

struct fh_tiled_object {
    int id;
    const char *name;
    const char *class_name; /* "Class" or "Type": its own, else its template's, else its tile's */
    fh_tiled_shape shape;
    fh_box box;           /* the upright box around it, after alignment, rotation and offsets */
    double x, y;          /* the point that Tiled positions and turns it by, plus offsets */
    double width, height; /* before rotation */
    double rotation;      /* degrees clockwise */
    /* Where the vertices are, after rotation and offsets. A point has one. Other shapes that are
     * not polygons or polylines have the four corners of their frame, clockwise from top left. */
    const fh_tiled_point *points;
    size_t point_count;
    const char *text;
    const fh_tiled_tile *tile;    /* NULL unless the shape is FH_TILED_TILE */
    unsigned flips;               /* of the tile */
    fh_tiled_placement placement; /* of the tile and its collision shapes */
    bool visible;                 /* its own setting; see also its layer's */
    double opacity;
    fh_tiled_properties properties; /* its own, over its template's, over its tile's */
    const fh_tiled_layer *layer;    /* NULL for a tile's collision shape */
    int line;                       /* in its file, for the game's own messages */
};

typedef enum fh_tiled_layer_kind {
    FH_TILED_TILE_LAYER,
    FH_TILED_OBJECT_LAYER,
    FH_TILED_IMAGE_LAYER,
    FH_TILED_GROUP
} fh_tiled_layer_kind;

/* Offset, parallax, visibility, opacity and tint include those of the groups around the layer. */
struct fh_tiled_layer {
    int id;
    const char *name, *class_name;
    fh_tiled_layer_kind kind;
    const fh_tiled_map *map;
    const fh_tiled_layer *group; /* NULL at the top */
    fh_tiled_point offset, parallax;
    bool visible;
    double opacity;
    uint32_t tint; /* 0xAARRGGBB; white unless set */
    fh_tiled_properties properties;
    const fh_tiled_cell *cells; /* those that hold a tile, row by row from the top left */
    size_t cell_count;
    const fh_tiled_object *objects;
    size_t object_count;
    const char *image;
    bool repeat_x, repeat_y; /* of the image */
};

struct fh_tiled_map {
    const char *class_name;
    int columns, rows; /* as declared; an infinite map's cells can lie outside them */
    int tile_width, tile_height;
    bool infinite;
    fh_box bounds;       /* the declared size, or if infinite the box around the cells in use */
    uint32_t background; /* 0xAARRGGBB; 0 unless set */
    fh_tiled_point parallax_origin;
    fh_tiled_properties properties;
    const fh_tiled_layer *layers; /* all, hidden or not, back to front; a group before its own */
    size_t layer_count;
    const fh_tiled_object *objects; /* those of every layer, in the file's order */
    size_t object_count;
};

typedef enum fh_tiled_code {
    FH_TILED_OK,
    FH_TILED_UNREADABLE,     /* a file is missing or cannot be read */
    FH_TILED_MALFORMED,      /* a file is not what Tiled writes */
    FH_TILED_NOT_ORTHOGONAL, /* `orientation` says what the map is */
    FH_TILED_TOO_LARGE       /* past a limit on size or nesting, or out of memory */
} fh_tiled_code;

typedef struct fh_tiled_error {
    fh_tiled_code code;
    char message[1024]; /* "file:line: cause" */
    char orientation[32];
} fh_tiled_error;

/* Reads the map at `path` with its tilesets and templates. On failure it returns NULL, leaves
 * nothing to free, and says why in `error`, which may be NULL. */
const fh_tiled_map *fh_tiled_load(const char *path, fh_tiled_error *error);

/* Releases a map and all that it points to. NULL is allowed. */
void fh_tiled_free(const fh_tiled_map *map);

/* The first layer with this name, or NULL. */
const fh_tiled_layer *fh_tiled_find_layer(const fh_tiled_map *map, const char *name);

/* The object that an FH_TILED_OBJECT property refers to, or NULL. */
const fh_tiled_object *fh_tiled_find_object(const fh_tiled_map *map, int id);

/* The cell at a place in the grid, or NULL if it is empty or outside. A binary search. */
const fh_tiled_cell *fh_tiled_cell_at(const fh_tiled_layer *layer, int column, int row);

/* The cell's square of the grid, moved by the layer's offset. */
fh_box fh_tiled_cell_box(const fh_tiled_layer *layer, const fh_tiled_cell *cell);

/* Where Tiled draws the cell's tile, given its flips, size and offsets. The box of its first
 * collision shape on the map is fh_tiled_place_box(placement, cell->tile->shapes[0].box). */
fh_tiled_placement fh_tiled_cell_placement(const fh_tiled_layer *layer, const fh_tiled_cell *cell);
fh_tiled_point fh_tiled_place_point(fh_tiled_placement placement, fh_tiled_point point);
fh_box fh_tiled_place_box(fh_tiled_placement placement, fh_box box);

/* The property with this name, or NULL. */
const fh_tiled_property *fh_tiled_find_property(fh_tiled_properties properties, const char *name);

/* A property's value, or `fallback` if there is none or it is another kind of value. A string that
 * spells a number, "true" or "false" counts as that too, since old maps have only strings. */
double fh_tiled_number(fh_tiled_properties properties, const char *name, double fallback);
bool fh_tiled_bool(fh_tiled_properties properties, const char *name, bool fallback);
const char *fh_tiled_text(fh_tiled_properties properties, const char *name, const char *fallback);

#ifdef __cplusplus
}
#endif

#endif
