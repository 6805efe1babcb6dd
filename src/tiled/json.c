/* JSON, in the layouts of before and after Tiled 1.2, into nodes in the shape of TMX. */
#include "tiled/node.h"
#include "tiled/scalar.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_ROOM = 40 };

typedef struct object_line {
    uintptr_t object;
    int line;
} object_line;

typedef struct json_reader {
    tiled_loader *loader;
    const char *file;
    const char *cursor, *end; /* of the search for lines */
    int line;
    object_line *lines;
    size_t line_count;
} json_reader;

/* Moves past the next "{" that is not in a string, counting lines. */
static bool pass_brace(json_reader *reader) {
    bool quoted = false;
    while (reader->cursor < reader->end) {
        char c = *reader->cursor++;
        if (c == '\\') reader->cursor++;
        if (c == '"') quoted = !quoted;
        if (c == '\n') reader->line++;
        if (c == '{' && !quoted) return true;
    }
    return false;
}

/* Jansson forgets lines but keeps order, so the nth object of this walk is the nth brace. */
static void note_lines(json_reader *reader, json_t *value, int depth) {
    if (!json_is_object(value) && !json_is_array(value)) return;
    if (json_is_object(value) && pass_brace(reader))
        reader->lines[reader->line_count++] = (object_line){(uintptr_t)value, reader->line};
    if (depth == TILED_MAX_NESTING) {
        tiled_fail_nesting(reader->loader, (tiled_site){reader->file, reader->line});
        return;
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        note_lines(reader, json_object_iter_value(at), depth + 1);
    for (size_t i = 0; i < json_array_size(value); i++)
        note_lines(reader, json_array_get(value, i), depth + 1);
}

static int compare_objects(const void *left, const void *right) {
    const object_line *a = left, *b = right;
    return (a->object > b->object) - (a->object < b->object);
}

/* A node on the line where `value` opens, or on its parent's if that is not an object. */
static tiled_node *add(json_reader *reader, tiled_node *parent, const char *name, json_t *value) {
    if (!tiled_ok(reader->loader)) return NULL;
    object_line key = {(uintptr_t)value, parent ? parent->site.line : 1};
    const object_line *found =
        bsearch(&key, reader->lines, reader->line_count, sizeof key, compare_objects);
    tiled_site site = {reader->file, (found ? found : &key)->line};
    return tiled_add_node(reader->loader, parent, name, site);
}

/* A member, with null taken for absent. */
static json_t *member(json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static void fail_shape(json_reader *reader, const tiled_node *node, const char *key,
                       const char *wanted) {
    if (node)
        tiled_fail(reader->loader, FH_TILED_MALFORMED, node->site, "\"%s\" must be %s", key,
                   wanted);
}

static json_t *object_member(json_reader *reader, tiled_node *node, json_t *from, const char *key) {
    json_t *value = member(from, key);
    if (!value || json_is_object(value)) return value;
    fail_shape(reader, node, key, "an object");
    return NULL;
}

/* The text of a value. A list or object gets one that no number or flag will accept. */
static const char *text_of(json_t *value, char room[NUMBER_ROOM]) {
    if (!value || json_is_null(value)) return "";
    if (json_is_string(value)) return json_string_value(value);
    if (json_is_array(value)) return "[...]";
    if (json_is_object(value)) return "{...}";
    for (size_t digits = 15; digits <= 17; digits++) {
        size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits);
        room[json_dumpb(value, room, NUMBER_ROOM - 1, flags)] = '\0';
        double back = 0;
        if (!json_is_real(value)) break;
        if (tiled_parse_number(room, &back) && back == json_real_value(value)) break;
    }
    return room;
}

static void set(json_reader *reader, tiled_node *node, const char *name, json_t *value) {
    char room[NUMBER_ROOM];
    tiled_set(reader->loader, node, name, text_of(value, room));
}

/* A node whose attributes are the members of `from`, which may be NULL. */
static tiled_node *add_flat(json_reader *reader, tiled_node *parent, const char *name,
                            json_t *from) {
    tiled_node *node = add(reader, parent, name, from);
    for (void *at = json_object_iter(from); at && node; at = json_object_iter_next(from, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, "data") != 0) set(reader, node, key, json_object_iter_value(at));
    }
    return node;
}

typedef void translator(json_reader *reader, tiled_node *parent, json_t *from);

/* Translates each object of the list `key`. */
static void add_each(json_reader *reader, tiled_node *parent, json_t *from, const char *key,
                     translator *translate) {
    json_t *list = member(from, key);
    if (list && !json_is_array(list)) fail_shape(reader, parent, key, "a list");
    for (size_t i = 0; i < json_array_size(list) && tiled_ok(reader->loader); i++) {
        json_t *item = json_array_get(list, i);
        if (json_is_object(item))
            translate(reader, parent, item);
        else
            fail_shape(reader, parent, key, "a list of objects");
    }
}

/* The members of a class, and properties of the oldest maps, are saved without their types. */
static const char *type_of(json_t *value) {
    if (json_is_object(value)) return "class";
    if (json_is_array(value)) return "list";
    if (json_is_boolean(value)) return "bool";
    if (json_is_integer(value)) return "int";
    return json_is_real(value) ? "float" : "string";
}

static void add_members(json_reader *reader, tiled_node *parent, json_t *values, json_t *types);

static void set_value(json_reader *reader, tiled_node *node, json_t *value) {
    if (!tiled_has(node, "type")) tiled_set(reader->loader, node, "type", type_of(value));
    set(reader, node, "value", value);
    if (json_is_object(value)) add_members(reader, node, value, NULL);
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *item = json_array_get(value, i);
        bool typed = json_is_string(member(item, "type")) && json_object_get(item, "value");
        set_value(reader, add_flat(reader, node, "item", typed ? item : NULL),
                  typed ? member(item, "value") : item);
    }
}

static void add_members(json_reader *reader, tiled_node *parent, json_t *values, json_t *types) {
    tiled_node *all = add(reader, parent, "properties", values);
    for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at)) {
        const char *name = json_object_iter_key(at);
        tiled_node *node = add(reader, all, "property", NULL);
        tiled_set(reader->loader, node, "name", name);
        set(reader, node, "type", member(types, name));
        set_value(reader, node, json_object_iter_value(at));
    }
}

static void add_property(json_reader *reader, tiled_node *parent, json_t *from) {
    set_value(reader, add_flat(reader, parent, "property", from), member(from, "value"));
}

/* add_flat, for something that can have properties. */
static tiled_node *add_owner(json_reader *reader, tiled_node *parent, const char *name,
                             json_t *from) {
    tiled_node *node = add_flat(reader, parent, name, from);
    json_t *properties = member(from, "properties");
    if (json_is_object(properties))
        add_members(reader, node, properties, member(from, "propertytypes"));
    else if (properties)
        add_each(reader, add(reader, node, "properties", NULL), from, "properties", add_property);
    return node;
}

static void add_image(json_reader *reader, tiled_node *parent, json_t *from) {
    if (!member(from, "image")) return;
    tiled_node *node = add(reader, parent, "image", NULL);
    set(reader, node, "source", member(from, "image"));
    set(reader, node, "width", member(from, "imagewidth"));
    set(reader, node, "height", member(from, "imageheight"));
}

static void add_vertex(json_reader *reader, tiled_node *parent, json_t *from) {
    add_flat(reader, parent, "vertex", from);
}

static void add_object(json_reader *reader, tiled_node *parent, json_t *from) {
    static const char *const marks[] = {"ellipse", "capsule", "point", NULL};
    static const char *const paths[] = {"polygon", "polyline", NULL};
    tiled_node *node = add_owner(reader, parent, "object", from);
    for (const char *const *key = marks; *key; key++)
        if (tiled_get_bool(reader->loader, node, *key, false)) add(reader, node, *key, NULL);
    for (const char *const *key = paths; *key; key++)
        if (member(from, *key))
            add_each(reader, add(reader, node, *key, NULL), from, *key, add_vertex);
    json_t *text = object_member(reader, node, from, "text");
    tiled_node *words = text ? add_flat(reader, node, "text", text) : NULL;
    if (words) words->text = tiled_get(words, "text");
}

/* Gives `node` the "data" of `from` as its text. A list of numbers is CSV between brackets. */
static void set_cells(json_reader *reader, tiled_node *node, json_t *from) {
    json_t *data = member(from, "data");
    if (!node || !data) return;
    if (json_is_string(data)) {
        node->text =
            tiled_scratch_text(reader->loader, json_string_value(data), json_string_length(data));
    } else if (json_is_array(data)) {
        size_t size = json_dumpb(data, NULL, 0, JSON_COMPACT | JSON_EMBED);
        char *text = tiled_scratch(reader->loader, size + 1, 1);
        if (!text) return;
        json_dumpb(data, text, size, JSON_COMPACT | JSON_EMBED);
        node->text = text;
    } else {
        fail_shape(reader, node, "data", "a list or a string");
    }
}

static void add_chunk(json_reader *reader, tiled_node *parent, json_t *from) {
    set_cells(reader, add_flat(reader, parent, "chunk", from), from);
}

static void add_object_layer(json_reader *reader, tiled_node *parent, json_t *from) {
    add_each(reader, add_owner(reader, parent, "objectgroup", from), from, "objects", add_object);
}

static void add_layer(json_reader *reader, tiled_node *parent, json_t *from) {
    char room[NUMBER_ROOM];
    const char *type = text_of(member(from, "type"), room);
    if (strcmp(type, "tilelayer") == 0) {
        tiled_node *layer = add_owner(reader, parent, "layer", from);
        tiled_node *node = add(reader, layer, "data", NULL);
        const char *encoding = tiled_get(layer, "encoding");
        tiled_set(reader->loader, node, "encoding", *encoding ? encoding : "csv");
        set(reader, node, "compression", member(from, "compression"));
        set_cells(reader, node, from);
        add_each(reader, node, from, "chunks", add_chunk);
    } else if (strcmp(type, "objectgroup") == 0) {
        add_object_layer(reader, parent, from);
    } else if (strcmp(type, "imagelayer") == 0) {
        add_image(reader, add_owner(reader, parent, type, from), from);
    } else if (strcmp(type, "group") == 0) {
        add_each(reader, add_owner(reader, parent, type, from), from, "layers", add_layer);
    } else {
        const tiled_node *node = add(reader, parent, "layer", from);
        if (node) tiled_fail_value(reader->loader, node, "type", type, "a kind of layer");
    }
}

static void add_frame(json_reader *reader, tiled_node *parent, json_t *from) {
    add_flat(reader, parent, "frame", from);
}

static void add_tile(json_reader *reader, tiled_node *parent, json_t *from) {
    tiled_node *node = add_owner(reader, parent, "tile", from);
    add_image(reader, node, from);
    json_t *shapes = object_member(reader, node, from, "objectgroup");
    if (shapes) add_object_layer(reader, node, shapes);
    add_each(reader, add(reader, node, "animation", NULL), from, "animation", add_frame);
}

static void fill_tileset(json_reader *reader, tiled_node *node, json_t *from) {
    if (!node) return;
    add_image(reader, node, from);
    add_flat(reader, node, "tileoffset", object_member(reader, node, from, "tileoffset"));
    if (!json_is_object(member(from, "tiles"))) add_each(reader, node, from, "tiles", add_tile);
    /* Before Tiled 1.2, tiles were keyed by id, and their properties were kept apart. */
    json_t *tiles = member(from, "tiles");
    for (void *at = json_object_iter(tiles); at; at = json_object_iter_next(tiles, at)) {
        add_tile(reader, node, json_object_iter_value(at));
        tiled_set(reader->loader, node->last, "id", json_object_iter_key(at));
    }
    json_t *values = object_member(reader, node, from, "tileproperties");
    for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at)) {
        const char *id = json_object_iter_key(at);
        tiled_node *tile = add(reader, node, "tile", json_object_iter_value(at));
        tiled_set(reader->loader, tile, "id", id);
        add_members(reader, tile, json_object_iter_value(at),
                    member(member(from, "tilepropertytypes"), id));
    }
}

static void add_tileset(json_reader *reader, tiled_node *parent, json_t *from) {
    fill_tileset(reader, add_owner(reader, parent, "tileset", from), from);
}

static const tiled_node *add_root(json_reader *reader, json_t *from, const char *kind) {
    const char *type = json_string_value(member(from, "type"));
    tiled_node *root = add_owner(reader, NULL, type && *type ? type : kind, from);
    if (!root) return NULL;
    if (tiled_is(root, "tileset")) {
        fill_tileset(reader, root, from);
    } else if (tiled_is(root, "template")) {
        json_t *tileset = object_member(reader, root, from, "tileset");
        json_t *object = object_member(reader, root, from, "object");
        if (tileset) add_tileset(reader, root, tileset);
        if (object) add_object(reader, root, object);
    } else if (tiled_is(root, "map")) {
        add_each(reader, root, from, "tilesets", add_tileset);
        add_each(reader, root, from, "layers", add_layer);
    }
    return root;
}

const tiled_node *tiled_parse_json(tiled_loader *loader, const char *file, const char *bytes,
                                   size_t size, const char *kind) {
    json_error_t error;
    json_t *document = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &error);
    if (!document) {
        tiled_site site = {file, error.line};
        if (json_error_code(&error) == json_error_stack_overflow) tiled_fail_nesting(loader, site);
        tiled_fail(loader, FH_TILED_MALFORMED, site, "bad JSON: %s", error.text);
        return NULL;
    }
    json_reader reader = {loader, file, bytes, bytes + size, 1, NULL, 0};
    size_t objects = 0;
    for (json_reader ahead = reader; pass_brace(&ahead);) objects++;
    reader.lines = tiled_scratch(loader, objects, sizeof *reader.lines);
    if (reader.lines) {
        note_lines(&reader, document, 0);
        qsort(reader.lines, reader.line_count, sizeof *reader.lines, compare_objects);
    }
    const tiled_node *root =
        reader.lines && tiled_ok(loader) ? add_root(&reader, document, kind) : NULL;
    json_decref(document);
    return tiled_ok(loader) ? root : NULL;
}
