#include "target/input_tree.h"

#include <sys/mman.h>

static uint32_t capacity_of(size_t bytes) {
    size_t nodes = (bytes - sizeof(input_tree)) / sizeof(input_tree_node);
    return nodes > UINT32_MAX ? UINT32_MAX : (uint32_t)nodes;
}

input_tree *input_tree_new(size_t bytes) {
    input_tree *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shared == MAP_FAILED) memory_exhausted();
    shared->used = 1;
    shared->capacity = capacity_of(bytes);
    return shared;
}

void input_tree_free(input_tree *shared, size_t bytes) {
    munmap(shared, bytes);
}

void input_tree_branch(input_tree *shared) {
    uint32_t node = shared->first_free;
    if (node) {
        shared->first_free = shared->nodes[node].parent;
    } else {
        if (shared->used == shared->capacity) memory_exhausted();
        node = shared->used++;
    }
    /* The tip's hold on the old node passes to the new one. */
    shared->nodes[node] = (input_tree_node){shared->tip.node, 1, shared->tip.last};
    shared->tip = (input_tree_tip){.node = node};
}

input_tree_tip input_tree_keep(input_tree *shared) {
    shared->nodes[shared->tip.node].users++;
    return shared->tip;
}

void input_tree_release(input_tree *shared, input_tree_tip kept) {
    for (uint32_t node = kept.node; node && --shared->nodes[node].users == 0;) {
        uint32_t parent = shared->nodes[node].parent;
        shared->nodes[node].parent = shared->first_free;
        shared->first_free = node;
        node = parent;
    }
}

void input_tree_return(input_tree *shared, input_tree_tip kept) {
    shared->nodes[kept.node].users++;
    input_tree_release(shared, shared->tip);
    shared->tip = kept;
}

void input_tree_inputs(const input_tree *shared, size_t bytes, input_tree_tip tip, inputs *out) {
    uint32_t limit = shared->used < capacity_of(bytes) ? shared->used : capacity_of(bytes);
    inputs backward = {0};
    LIST_PUSH(&backward, tip.last);
    for (uint32_t node = tip.node; node && node < limit && backward.count <= limit;
         node = shared->nodes[node].parent)
        LIST_PUSH(&backward, shared->nodes[node].run);
    out->count = 0;
    for (size_t i = backward.count; i--;)
        inputs_add(out, backward.items[i].held, backward.items[i].ticks);
    LIST_FREE(&backward);
}
