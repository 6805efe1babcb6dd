#include "target/input_tree.h"

#include <string.h>
#include <sys/mman.h>

static input_tree_node *reach_nodes(input_tree *tree, size_t count) {
    return shared_array_reach(&tree->nodes, count * sizeof(input_tree_node));
}

input_tree input_tree_open(size_t bytes) {
    input_tree_head *head =
        mmap(NULL, sizeof *head, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (head == MAP_FAILED) memory_exhausted();
    head->used = 1;
    return (input_tree){head, shared_array_open(bytes)};
}

void input_tree_close(input_tree *tree) {
    munmap(tree->head, sizeof *tree->head);
    shared_array_close(&tree->nodes);
}

void input_tree_keep_from_children(const input_tree *tree) {
    madvise(tree->head, sizeof *tree->head, MADV_DONTFORK);
    shared_array_keep_from_children(&tree->nodes);
}

void input_tree_copy(input_tree *to, const input_tree *from) {
    uint32_t used = from->head->used;
    *to->head = *from->head;
    memcpy(reach_nodes(to, used), from->nodes.bytes, used * sizeof(input_tree_node));
}

void input_tree_replace(input_tree *own, const input_tree *other) {
    size_t size = sizeof *own->head;
    if (mremap(other->head, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, own->head) == MAP_FAILED)
        memory_exhausted();
    own->nodes = other->nodes;
}

void input_tree_branch(input_tree *tree) {
    input_tree_head *head = tree->head;
    input_tree_node *nodes = tree->nodes.bytes;
    uint32_t node = head->first_free;
    if (node) {
        head->first_free = nodes[node].parent;
    } else {
        if (head->used == UINT32_MAX) memory_exhausted();
        nodes = reach_nodes(tree, head->used + 1);
        node = head->used++;
    }
    /* The tip's hold on the old node passes to the new one. */
    nodes[node] = (input_tree_node){head->tip.node, 1, head->tip.last};
    head->tip = (input_tree_tip){.node = node};
}

input_tree_tip input_tree_keep(input_tree *tree) {
    input_tree_node *nodes = tree->nodes.bytes;
    nodes[tree->head->tip.node].users++;
    return tree->head->tip;
}

void input_tree_release(input_tree *tree, input_tree_tip kept) {
    input_tree_node *nodes = tree->nodes.bytes;
    for (uint32_t node = kept.node; node && --nodes[node].users == 0;) {
        uint32_t parent = nodes[node].parent;
        nodes[node].parent = tree->head->first_free;
        tree->head->first_free = node;
        node = parent;
    }
}

void input_tree_return(input_tree *tree, input_tree_tip kept) {
    input_tree_node *nodes = tree->nodes.bytes;
    nodes[kept.node].users++;
    input_tree_release(tree, tree->head->tip);
    tree->head->tip = kept;
}

void input_tree_inputs(input_tree *tree, inputs *out) {
    input_tree_inputs_to(tree, tree->head->tip, out);
}

bool input_tree_inputs_since(input_tree *tree, input_tree_tip kept, uint32_t ticks, inputs *out) {
    const input_tree_node *nodes = tree->nodes.bytes;
    input_tree_tip at = tree->head->tip;
    inputs backward = {0};
    for (;;) {
        uint32_t taken = ticks < at.last.ticks ? ticks : at.last.ticks;
        if (taken) LIST_PUSH(&backward, (input_run){at.last.held, taken});
        ticks -= taken;
        at.last.ticks -= taken;
        if (at.last.ticks || !at.node) break;
        at = (input_tree_tip){nodes[at.node].parent, nodes[at.node].run};
    }
    out->count = 0;
    for (size_t i = backward.count; i--;) LIST_PUSH(out, backward.items[i]);
    LIST_FREE(&backward);
    return !ticks && at.node == kept.node && at.last.ticks == kept.last.ticks &&
           (!at.last.ticks || at.last.held == kept.last.held);
}

void input_tree_inputs_to(input_tree *tree, input_tree_tip tip, inputs *out) {
    size_t limit = tree->head->used, capacity = tree->nodes.most / sizeof(input_tree_node);
    if (limit > capacity) limit = capacity;
    inputs backward = {0};
    LIST_PUSH(&backward, tip.last);
    for (uint32_t node = tip.node; node && node < limit && backward.count <= limit;) {
        input_tree_node step = reach_nodes(tree, node + 1)[node];
        LIST_PUSH(&backward, step.run);
        node = step.parent;
    }
    out->count = 0;
    for (size_t i = backward.count; i--;)
        inputs_add(out, backward.items[i].held, backward.items[i].ticks);
    LIST_FREE(&backward);
}
