/* An object is read in two steps. Its draft is what the file says, laid over its template's draft.
 * To that is added what comes from its tile and its layer, which an instance may have changed. */
#include "tiled/files.h"
#include "tiled/geometry.h"
#include "tiled/parts.h"
#include "tiled/scalar.h"

#include <math.h>
#include <string.h>

/* Reads "x,y", and returns its end, or NULL. */
static const char *scan_point(const char *text, fh_tiled_point *point) {
    text = tiled_scan_number(text, &point->x);
    if (!text || *text != ',') return NULL;
    text = tiled_scan_number(text + 1, &point->y);
    if (!text || (*text && !tiled_is_space(*text))) return NULL;
    return fmax(fabs(point->x), fabs(point->y)) <= TILED_MAX_COORDINATE ? text : NULL;
}

/* XML has the points in one attribute, and JSON has a child for each. */
static void read_points(tiled_loader *loader, const tiled_node *node, fh_tiled_object *draft) {
    const char *text = tiled_get(node, "points");
    size_t room = tiled_count(node, "vertex") + 1;
    for (const char *c = text; *c; c++) room += *c == ',';
    fh_tiled_point *points = tiled_scratch(loader, room, sizeof *points);
    if (!points) return;
    size_t count = 0;
    TILED_EACH(vertex, node, "vertex") {
        points[count++] = tiled_get_point(loader, vertex, "x", "y", 0);
    }
    for (text += strspn(text, TILED_SPACES); *text; text += strspn(text, TILED_SPACES)) {
        const char *end = scan_point(text, &points[count++]);
        if (!end) {
            tiled_fail(loader, FH_TILED_MALFORMED, node->site,
                       "the %s's points must be like \"0,0 8,4.5\", not \"%.40s\"", node->name,
                       text);
            return;
        }
        text = end;
    }
    draft->points = points;
    draft->point_count = count;
}

static void read_shape(tiled_loader *loader, const tiled_node *node, fh_tiled_object *draft) {
    static const char *const names[] = {
        [FH_TILED_ELLIPSE] = "ellipse",   [FH_TILED_CAPSULE] = "capsule",
        [FH_TILED_POINT] = "point",       [FH_TILED_POLYGON] = "polygon",
        [FH_TILED_POLYLINE] = "polyline", [FH_TILED_TEXT] = "text"};
    for (int shape = FH_TILED_ELLIPSE; shape <= FH_TILED_TEXT; shape++) {
        const tiled_node *child = tiled_child(node, names[shape]);
        if (!child) continue;
        draft->shape = (fh_tiled_shape)shape;
        if (shape == FH_TILED_TEXT) draft->text = tiled_keep_text(loader, child->text);
        if (shape == FH_TILED_POLYGON || shape == FH_TILED_POLYLINE)
            read_points(loader, child, draft);
    }
}

static void *read_template(tiled_loader *loader, const tiled_node *root);

static fh_tiled_object read_draft(tiled_loader *loader, const tiled_node *node,
                                  tiled_palette palette) {
    const char *reference = tiled_get(node, "template");
    const fh_tiled_object *base =
        *reference ? tiled_follow(loader, node, reference, "template", read_template) : NULL;
    fh_tiled_object draft = {
        .name = "", .class_name = "", .text = "", .visible = true, .opacity = 1};
    if (base) draft = *base;
    loader->site = node->site;

    /* As in Tiled, an empty name or class is no override. */
    if (*tiled_get(node, "name")) draft.name = tiled_keep_text(loader, tiled_get(node, "name"));
    if (*tiled_get_class(node)) draft.class_name = tiled_keep_text(loader, tiled_get_class(node));
    /* In Tiled, an instance replaces both of its template's sides or neither. */
    fh_tiled_point size = tiled_get_point(loader, node, "width", "height", 0);
    if (!base || (size.x > 0 && size.y > 0)) {
        draft.width = size.x;
        draft.height = size.y;
    }
    draft.rotation = tiled_get_number(loader, node, "rotation", draft.rotation);
    draft.opacity = tiled_get_number(loader, node, "opacity", draft.opacity);
    draft.visible = tiled_get_bool(loader, node, "visible", draft.visible);
    uint32_t gid = tiled_get_gid(loader, node, "gid");
    if (gid & TILED_GID_MASK) {
        draft.tile = tiled_find_tile(loader, palette, gid, node->site);
        draft.flips = gid >> TILED_FLIP_SHIFT;
    }
    read_shape(loader, node, &draft);
    draft.properties =
        tiled_merge_properties(loader, draft.properties, tiled_read_properties(loader, node));
    return draft;
}

static void *read_template(tiled_loader *loader, const tiled_node *root) {
    const tiled_node *node = tiled_child(root, "object");
    if (!node) {
        tiled_fail(loader, FH_TILED_MALFORMED, root->site, "the template has no object");
        return NULL;
    }
    fh_tiled_object *draft = tiled_scratch(loader, 1, sizeof *draft);
    if (draft) *draft = read_draft(loader, node, tiled_read_palette(loader, root));
    return draft;
}

size_t tiled_read_objects(tiled_loader *loader, const tiled_node *group, tiled_palette palette,
                          const fh_tiled_layer *layer, fh_tiled_object *out) {
    size_t count = 0;
    TILED_EACH(node, group, "object") {
        fh_tiled_object *object = &out[count++];
        *object = read_draft(loader, node, palette);
        fh_tiled_point position = tiled_get_point(loader, node, "x", "y", 0);
        object->id = tiled_get_int(loader, node, "id", 0);
        object->x = position.x + (layer ? layer->offset.x : 0);
        object->y = position.y + (layer ? layer->offset.y : 0);
        object->layer = layer;
        object->line = node->site.line;
        const fh_tiled_tile *tile = object->tile;
        if (tile) {
            object->shape = FH_TILED_TILE;
            if (!*object->class_name) object->class_name = tile->class_name;
            if (object->width == 0) object->width = tile->source.w;
            if (object->height == 0) object->height = tile->source.h;
            object->properties =
                tiled_merge_properties(loader, tile->properties, object->properties);
        }
        fh_tiled_point *outline = tiled_keep(loader, tiled_outline_count(object), sizeof *outline);
        if (outline) tiled_place_object(object, outline);
    }
    return count;
}
