#include "host/trail.h"

#include <sys/mman.h>

static uint32_t capacity_of(size_t bytes) {
    size_t nodes = (bytes - sizeof(trail)) / sizeof(trail_node);
    return nodes > UINT32_MAX ? UINT32_MAX : (uint32_t)nodes;
}

trail *trail_new(size_t bytes) {
    trail *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shared == MAP_FAILED) memory_exhausted();
    shared->used = 1;
    shared->capacity = capacity_of(bytes);
    return shared;
}

void trail_free(trail *shared, size_t bytes) {
    munmap(shared, bytes);
}

void trail_branch(trail *shared) {
    uint32_t node = shared->first_free;
    if (node) {
        shared->first_free = shared->nodes[node].parent;
    } else {
        if (shared->used == shared->capacity) memory_exhausted();
        node = shared->used++;
    }
    /* The tip's hold on the old node passes to the new one. */
    shared->nodes[node] = (trail_node){shared->tip.node, 1, shared->tip.last};
    shared->tip = (trail_tip){.node = node};
}

trail_tip trail_keep(trail *shared) {
    shared->nodes[shared->tip.node].users++;
    return shared->tip;
}

void trail_release(trail *shared, trail_tip kept) {
    for (uint32_t node = kept.node; node && --shared->nodes[node].users == 0;) {
        uint32_t parent = shared->nodes[node].parent;
        shared->nodes[node].parent = shared->first_free;
        shared->first_free = node;
        node = parent;
    }
}

void trail_return(trail *shared, trail_tip kept) {
    shared->nodes[kept.node].users++;
    trail_release(shared, shared->tip);
    shared->tip = kept;
}

void trail_inputs(const trail *shared, size_t bytes, trail_tip tip, inputs *out) {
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
