/* Custom properties. */
#include "tiled/files.h"
#include "tiled/parts.h"
#include "tiled/scalar.h"

#include <stdlib.h>
#include <string.h>

/* A type from a later Tiled is read as its text. */
static fh_tiled_type type_named(const char *name) {
    static const char *const names[] = {
        [FH_TILED_STRING] = "string", [FH_TILED_INT] = "int",     [FH_TILED_FLOAT] = "float",
        [FH_TILED_BOOL] = "bool",     [FH_TILED_COLOR] = "color", [FH_TILED_FILE] = "file",
        [FH_TILED_OBJECT] = "object", [FH_TILED_CLASS] = "class", [FH_TILED_LIST] = "list"};
    for (int type = 0; type <= FH_TILED_LIST; type++)
        if (strcmp(name, names[type]) == 0) return (fh_tiled_type)type;
    return FH_TILED_STRING;
}

static double read_number(tiled_loader *loader, const tiled_node *node, fh_tiled_type type,
                          const char *text) {
    double number = 0;
    bool flag = false;
    uint32_t color = 0;
    const char *wanted = NULL;
    if (!*text) return 0;
    if (type == FH_TILED_BOOL) {
        if (tiled_parse_bool(text, &flag)) return flag;
        wanted = "true or false";
    } else if (type == FH_TILED_COLOR) {
        if (tiled_parse_color(text, &color)) return color;
        wanted = "a colour like #aarrggbb";
    } else {
        if (tiled_parse_number(text, &number)) return number;
        wanted = "a number";
    }
    const char *name = tiled_has(node, "name") ? tiled_get(node, "name") : node->name;
    tiled_fail_value(loader, node, name, text, wanted);
    return 0;
}

static fh_tiled_property read_property(tiled_loader *loader, const tiled_node *node) {
    fh_tiled_property property = {.name = tiled_keep_text(loader, tiled_get(node, "name")),
                                  .type = type_named(tiled_get(node, "type")),
                                  .custom_type =
                                      tiled_keep_text(loader, tiled_get(node, "propertytype")),
                                  .text = ""};
    const char *text = tiled_has(node, "value") ? tiled_get(node, "value") : node->text;
    if (property.type == FH_TILED_STRING || property.type == FH_TILED_COLOR)
        property.text = tiled_keep_text(loader, text);
    if (property.type == FH_TILED_FILE) {
        property.text = tiled_resolve(loader, node, text);
    } else if (property.type == FH_TILED_CLASS) {
        property.members = tiled_read_properties(loader, node);
    } else if (property.type == FH_TILED_LIST) {
        fh_tiled_property *items = tiled_keep(loader, tiled_count(node, "item"), sizeof *items);
        size_t count = 0;
        if (items) TILED_EACH(item, node, "item") items[count++] = read_property(loader, item);
        property.members = (fh_tiled_properties){items, count};
    } else if (property.type != FH_TILED_STRING) {
        property.number = read_number(loader, node, property.type, text);
    }
    return property;
}

typedef struct entry {
    fh_tiled_property property;
    size_t order;
} entry;

static int compare_entries(const void *left, const void *right) {
    const entry *a = left, *b = right;
    int order = strcmp(a->property.name, b->property.name);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

fh_tiled_properties tiled_read_properties(tiled_loader *loader, const tiled_node *owner) {
    size_t total = 0;
    TILED_EACH(all, owner, "properties") total += tiled_count(all, "property");
    entry *entries = tiled_scratch(loader, total, sizeof *entries);
    fh_tiled_property *items = tiled_keep(loader, total, sizeof *items);
    if (!entries || !items) return (fh_tiled_properties){0};
    size_t count = 0;
    TILED_EACH(all, owner, "properties") {
        TILED_EACH(node, all, "property") {
            entries[count] = (entry){read_property(loader, node), count};
            count++;
        }
    }
    qsort(entries, total, sizeof *entries, compare_entries);
    /* Of two with one name the later wins, as in Tiled. */
    count = 0;
    for (size_t i = 0; i < total; i++)
        if (i + 1 == total || strcmp(entries[i].property.name, entries[i + 1].property.name) != 0)
            items[count++] = entries[i].property;
    return (fh_tiled_properties){items, count};
}

fh_tiled_properties tiled_merge_properties(tiled_loader *loader, fh_tiled_properties under,
                                           fh_tiled_properties over) {
    if (under.count == 0) return over;
    if (over.count == 0) return under;
    fh_tiled_property *items = tiled_keep(loader, under.count + over.count, sizeof *items);
    if (!items) return over;
    size_t count = 0, u = 0, o = 0;
    while (u < under.count && o < over.count) {
        int order = strcmp(under.items[u].name, over.items[o].name);
        items[count++] = order < 0 ? under.items[u] : over.items[o];
        u += order <= 0;
        o += order >= 0;
    }
    while (u < under.count) items[count++] = under.items[u++];
    while (o < over.count) items[count++] = over.items[o++];
    return (fh_tiled_properties){items, count};
}

const fh_tiled_property *fh_tiled_find_property(fh_tiled_properties properties, const char *name) {
    for (size_t i = 0; i < properties.count; i++)
        if (strcmp(properties.items[i].name, name) == 0) return &properties.items[i];
    return NULL;
}

double fh_tiled_number(fh_tiled_properties properties, const char *name, double fallback) {
    const fh_tiled_property *found = fh_tiled_find_property(properties, name);
    if (!found) return fallback;
    if (found->type == FH_TILED_INT || found->type == FH_TILED_FLOAT ||
        found->type == FH_TILED_OBJECT)
        return found->number;
    if (found->type == FH_TILED_STRING) tiled_parse_number(found->text, &fallback);
    return fallback;
}

bool fh_tiled_bool(fh_tiled_properties properties, const char *name, bool fallback) {
    const fh_tiled_property *found = fh_tiled_find_property(properties, name);
    if (!found) return fallback;
    if (found->type == FH_TILED_BOOL) return found->number != 0;
    if (found->type == FH_TILED_STRING) tiled_parse_bool(found->text, &fallback);
    return fallback;
}

const char *fh_tiled_text(fh_tiled_properties properties, const char *name, const char *fallback) {
    const fh_tiled_property *found = fh_tiled_find_property(properties, name);
    if (!found) return fallback;
    bool is_text = found->type == FH_TILED_STRING || found->type == FH_TILED_COLOR ||
                   found->type == FH_TILED_FILE;
    return is_text ? found->text : fallback;
}
