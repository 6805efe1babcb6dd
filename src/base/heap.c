#include "base/heap.h"

void heap_push(heap *queue, uint64_t priority, uint32_t value) {
    LIST_RESERVE(queue, queue->count + 1);
    size_t at = queue->count++;
    for (; at && queue->items[(at - 1) / 2].priority > priority; at = (at - 1) / 2)
        queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = (heap_entry){priority, value};
}

heap_entry heap_pop(heap *queue) {
    heap_entry *items = queue->items;
    heap_entry least = items[0], moved = items[--queue->count];
    size_t at = 0;
    for (size_t child = 1; child < queue->count; child = at * 2 + 1) {
        if (child + 1 < queue->count && items[child + 1].priority < items[child].priority) child++;
        if (moved.priority <= items[child].priority) break;
        items[at] = items[child];
        at = child;
    }
    items[at] = moved;
    return least;
}
