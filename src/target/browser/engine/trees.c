/* A node and its parent refer to each other, so reference counting never frees a tree, and a
 * collection writes to every object there is (see engine_collect_garbage). A game that rebuilds
 * its elements on every frame would make each snapshot as large as its heap. So a tree that has
 * been removed gets a trial deletion: if its own links account for every reference to its nodes,
 * nothing can reach it, and they are cut. window/nodes.mjs has the links. */
#include "target/browser/engine/engine.h"

enum { MOST_DEPTH = 200 }; /* a deeper tree is left to the collector */

typedef struct trial {
    JSAtom children, length;
    LIST(JSValue) lists; /* each parent's array of children */
} trial;

static uint32_t references(JSValueConst object) {
    return (uint32_t)((const JSRefCountHeader *)JS_VALUE_GET_PTR(object))->ref_count;
}

/* `node` is held by the caller and by one array: its parent's, or that of the roots. */
static bool is_unreachable(trial *tried, JSValueConst node, int depth) {
    JSValue list = engine_check(JS_GetProperty(engine.context, node, tried->children));
    uint32_t count = (uint32_t)engine_number(JS_GetProperty(engine.context, list, tried->length));
    bool unreachable = references(node) == 2 + count;
    if (!count) {
        JS_FreeValue(engine.context, list);
        return unreachable;
    }
    LIST_PUSH(&tried->lists, list);
    unreachable = unreachable && references(list) == 2 && depth < MOST_DEPTH;
    for (uint32_t i = 0; unreachable && i < count; i++) {
        JSValue child = engine_item(list, i);
        unreachable = is_unreachable(tried, child, depth + 1);
        JS_FreeValue(engine.context, child);
    }
    return unreachable;
}

static void empty(const trial *tried, JSValueConst array) {
    JS_SetProperty(engine.context, array, tried->length, JS_NewInt32(engine.context, 0));
}

void trees_free(JSValueConst roots) {
    JSContext *context = engine.context;
    trial tried = {JS_NewAtom(context, "_children"), JS_NewAtom(context, "length"), {0}};
    for (uint32_t i = 0, count = engine_length(roots); i < count; i++) {
        JSValue root = engine_item(roots, i);
        bool unreachable = is_unreachable(&tried, root, 0);
        for (size_t k = 0; k < tried.lists.count; k++) {
            if (unreachable) empty(&tried, tried.lists.items[k]);
            JS_FreeValue(context, tried.lists.items[k]);
        }
        tried.lists.count = 0;
        JS_FreeValue(context, root);
    }
    empty(&tried, roots);
    LIST_FREE(&tried.lists);
    JS_FreeAtom(context, tried.children);
    JS_FreeAtom(context, tried.length);
}
