#include "tiled/node.h"

#include "tiled/scalar.h"

#include <math.h>
#include <string.h>

tiled_node *tiled_add_node(tiled_loader *loader, tiled_node *parent, const char *name,
                           tiled_site site) {
    loader->site = site;
    tiled_node *node = tiled_scratch(loader, 1, sizeof *node);
    if (!node) return NULL;
    node->name = tiled_scratch_text(loader, name, strlen(name));
    node->text = "";
    node->site = site;
    if (parent) {
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    }
    return node;
}

void tiled_set(tiled_loader *loader, tiled_node *node, const char *name, const char *value) {
    tiled_attribute *attribute = tiled_scratch(loader, 1, sizeof *attribute);
    if (!attribute || !node) return;
    attribute->name = tiled_scratch_text(loader, name, strlen(name));
    attribute->value = tiled_scratch_text(loader, value, strlen(value));
    attribute->next = node->attributes;
    node->attributes = attribute;
}

bool tiled_is(const tiled_node *node, const char *name) {
    return strcmp(node->name, name) == 0;
}

static const tiled_node *first_named(const tiled_node *node, const char *name) {
    while (node && !tiled_is(node, name)) node = node->next;
    return node;
}

const tiled_node *tiled_child(const tiled_node *node, const char *name) {
    return node ? first_named(node->first, name) : NULL;
}

const tiled_node *tiled_next(const tiled_node *sibling) {
    return first_named(sibling->next, sibling->name);
}

size_t tiled_count(const tiled_node *node, const char *name) {
    size_t count = 0;
    TILED_EACH(child, node, name) count++;
    return count;
}

const char *tiled_get(const tiled_node *node, const char *name) {
    for (const tiled_attribute *each = node ? node->attributes : NULL; each; each = each->next)
        if (strcmp(each->name, name) == 0) return each->value;
    return "";
}

bool tiled_has(const tiled_node *node, const char *name) {
    return *tiled_get(node, name) != '\0';
}

void tiled_require(tiled_loader *loader, const tiled_node *node, const char *name) {
    if (!tiled_has(node, name))
        tiled_fail(loader, FH_TILED_MALFORMED, node->site, "the %s has no \"%s\"", node->name,
                   name);
}

void tiled_fail_value(tiled_loader *loader, const tiled_node *node, const char *what,
                      const char *value, const char *wanted) {
    const char *comma = strchr(value, ',');
    bool decimal = comma && comma[1] && value[strspn(value, "+-0123456789,")] == '\0';
    tiled_fail(loader, FH_TILED_MALFORMED, node->site, "\"%.80s\" is \"%.80s\", which is not %s%s",
               what, value, wanted, decimal ? " (decimals take a point, not a comma)" : "");
}

bool tiled_get_bool(tiled_loader *loader, const tiled_node *node, const char *name, bool fallback) {
    const char *text = tiled_get(node, name);
    if (*text && !tiled_parse_bool(text, &fallback))
        tiled_fail_value(loader, node, name, text, "true or false");
    return fallback;
}

/* A colour that cannot be read changes nothing in play, and Tiled passes over it too. */
uint32_t tiled_get_color(const tiled_node *node, const char *name, uint32_t fallback) {
    tiled_parse_color(tiled_get(node, name), &fallback);
    return fallback;
}

static double get_within(tiled_loader *loader, const tiled_node *node, const char *name,
                         double fallback, double least, double most, bool whole,
                         const char *wanted) {
    const char *text = tiled_get(node, name);
    double value = 0;
    if (!*text) return fallback;
    if (tiled_parse_number(text, &value) && value >= least && value <= most &&
        (!whole || value == floor(value)))
        return value;
    tiled_fail_value(loader, node, name, text, wanted);
    return fallback;
}

uint32_t tiled_get_gid(tiled_loader *loader, const tiled_node *node, const char *name) {
    return (uint32_t)get_within(loader, node, name, 0, 0, UINT32_MAX, true, "a tile number");
}

double tiled_get_number(tiled_loader *loader, const tiled_node *node, const char *name,
                        double fallback) {
    return get_within(loader, node, name, fallback, -TILED_MAX_COORDINATE, TILED_MAX_COORDINATE,
                      false, "a number from -1e9 to 1e9");
}

fh_tiled_point tiled_get_point(tiled_loader *loader, const tiled_node *node, const char *x,
                               const char *y, double fallback) {
    fh_tiled_point point;
    point.x = tiled_get_number(loader, node, x, fallback);
    point.y = tiled_get_number(loader, node, y, fallback);
    return point;
}

int tiled_get_int(tiled_loader *loader, const tiled_node *node, const char *name, int fallback) {
    return (int)get_within(loader, node, name, fallback, -TILED_MAX_COORDINATE,
                           TILED_MAX_COORDINATE, true, "a whole number from -1e9 to 1e9");
}

int tiled_get_count(tiled_loader *loader, const tiled_node *node, const char *name, int fallback) {
    return (int)get_within(loader, node, name, fallback, 0, TILED_MAX_COORDINATE, true,
                           "a whole number from 0 to 1e9");
}

const char *tiled_get_class(const tiled_node *node) {
    return tiled_get(node, *tiled_get(node, "class") ? "class" : "type");
}
