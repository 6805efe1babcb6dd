/* A file as a tree in the shape of TMX. JSON is translated into the same shape, so what a map means
 * is written once and the two formats cannot drift apart. Nodes last as long as the load. */
#pragma once

#include "tiled/loader.h"

typedef struct tiled_attribute {
    const char *name, *value;
    struct tiled_attribute *next;
} tiled_attribute;

typedef struct tiled_node {
    const char *name;
    const char *text; /* "" if it has children */
    tiled_site site;
    tiled_attribute *attributes;
    struct tiled_node *first, *last, *next;
} tiled_node;

/* The root of a document, or NULL on failure. Old JSON does not say what it is, so there `kind`
 * names the root. */
const tiled_node *tiled_parse_xml(tiled_loader *loader, const char *file, const char *bytes,
                                  size_t size);
const tiled_node *tiled_parse_json(tiled_loader *loader, const char *file, const char *bytes,
                                   size_t size, const char *kind);

/* Building. Both copy their strings. A NULL parent makes a root; a NULL node is left alone. An
 * attribute hides an earlier one of its name. */
tiled_node *tiled_add_node(tiled_loader *loader, tiled_node *parent, const char *name,
                           tiled_site site);
void tiled_set(tiled_loader *loader, tiled_node *node, const char *name, const char *value);

bool tiled_is(const tiled_node *node, const char *name);

/* Children by name. All that reads a node takes NULL for one with nothing in it. */
const tiled_node *tiled_child(const tiled_node *node, const char *name);
const tiled_node *tiled_next(const tiled_node *sibling); /* of the same name */
size_t tiled_count(const tiled_node *node, const char *name);

#define TILED_EACH(child, node, name)                                                              \
    for (const tiled_node *(child) = tiled_child(node, name); child; (child) = tiled_next(child))

/* Attributes. An empty one counts as absent; a bad one fails the load and gives the fallback. */
const char *tiled_get(const tiled_node *node, const char *name); /* "" if absent */
bool tiled_has(const tiled_node *node, const char *name);
void tiled_require(tiled_loader *loader, const tiled_node *node, const char *name);
bool tiled_get_bool(tiled_loader *loader, const tiled_node *node, const char *name, bool fallback);
uint32_t tiled_get_color(const tiled_node *node, const char *name, uint32_t fallback);
uint32_t tiled_get_gid(tiled_loader *loader, const tiled_node *node, const char *name);

/* These are at most TILED_MAX_COORDINATE in size, and a count is not negative. */
double tiled_get_number(tiled_loader *loader, const tiled_node *node, const char *name,
                        double fallback);
fh_tiled_point tiled_get_point(tiled_loader *loader, const tiled_node *node, const char *x,
                               const char *y, double fallback);
int tiled_get_int(tiled_loader *loader, const tiled_node *node, const char *name, int fallback);
int tiled_get_count(tiled_loader *loader, const tiled_node *node, const char *name, int fallback);

/* The class of an object or tile, which Tiled 1.9 saves as "class" and all others as "type". */
const char *tiled_get_class(const tiled_node *node);

/* Fails with: `what` is "`value`", which is not `wanted`. */
void tiled_fail_value(tiled_loader *loader, const tiled_node *node, const char *what,
                      const char *value, const char *wanted);
