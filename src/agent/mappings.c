#include "agent/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agent/files/descriptors.h"
#include "agent/inner.h"

/* How far above the memory that it gives back an exiting thread's stack pointer may be. */
enum { STACK_IN_USE = 64 * 1024 };

static size_t whole_pages(size_t size) {
    size_t page = (size_t)getpagesize();
    return size > SIZE_MAX - page ? SIZE_MAX : (size + page - 1) / page * page;
}

/* NULL if the address is in neither of those that serve mappings. */
static arena *heap_with(const void *address) {
    if (arena_holds(&agent.heap, address)) return &agent.heap;
    return arena_holds(&agent.near, address) ? &agent.near : NULL;
}

/* A JIT asks for a place from which its jumps can reach the interpreter, and takes any such. */
static arena *heap_for(const void *hint) {
    const uintptr_t reach = (uintptr_t)2 << 30;
    bool is_near =
        agent.near.head && (uintptr_t)hint - (uintptr_t)agent.near.head + reach < 2 * reach;
    return is_near ? &agent.near : &agent.heap;
}

static long new_block(arena *heap, size_t size) {
    void *block = arena_allocate_zeroed(heap, whole_pages(size), (size_t)getpagesize());
    return block ? (long)block : -ENOMEM;
}

static void check_protection(long protection, const char *call) {
    if (protection & PROT_EXEC && !agent.heap.options.executable)
        agent_refuse(call, "turn off any just-in-time compiler");
}

static long map_in_heap(const system_call *call) {
    void *address = call->argument[0].pointer;
    size_t size = call->argument[1].size;
    check_protection(call->argument[2].number, "maps executable memory (mmap)");
    if (!size) return -EINVAL;
    if (!(call->argument[3].number & (MAP_FIXED | MAP_FIXED_NOREPLACE)))
        return new_block(heap_for(address), size);
    if (!heap_with(address) || !heap_with((char *)address + size - 1))
        agent_refuse("maps memory at a fixed address (mmap)", "let the system choose the address");
    arena_clear(address, whole_pages(size));
    return (long)address;
}

static long map_anonymous(const system_call *call) {
    return agent.holds_all ? map_in_heap(call) : trap_pass(call);
}

static long map_file(const system_call *call, node *file) {
    long protection = call->argument[2].number, flags = call->argument[3].number;
    size_t size = call->argument[1].size, offset = call->argument[5].size;
    if (flags & MAP_SHARED && S_ISREG(file->mode) && (protection & PROT_WRITE || !file->backing)) {
        if (flags & MAP_FIXED || protection & PROT_EXEC)
            agent_refuse("maps a file that it writes as fixed or executable (mmap)",
                         "use read and write");
        return node_map(file, whole_pages(size), offset);
    }

    /* A real file that is only read costs nothing, if it can stay mapped for good. */
    system_call made = *call;
    made.argument[3].number = (flags & ~MAP_TYPE) | MAP_PRIVATE;
    bool stays = agent.phase != PHASE_PLAYING && protection == PROT_READ && !(flags & MAP_FIXED);
    if (file->backing && (stays || !agent.holds_all)) {
        made.argument[4].number = real_descriptor(file->backing);
        return trap_pass(&made);
    }
    made.argument[2].number |= PROT_WRITE;
    made.argument[3].number |= MAP_ANONYMOUS;
    made.argument[4].number = -1;
    made.argument[5].number = 0;
    call_argument copy = {map_anonymous(&made)};
    long read = copy.number < 0 ? 0 : node_read(file, copy.pointer, size, offset);
    return read < 0 ? read : copy.number;
}

long mappings_map(const system_call *call) {
    if (call->argument[3].number & MAP_ANONYMOUS) return map_anonymous(call);
    const open_file *file = descriptors_find(call->argument[4].number);
    if (!file) return agent.holds_all ? -EBADF : trap_pass(call); /* a device, then */
    if (call->argument[3].number & MAP_SHARED && call->argument[2].number & PROT_WRITE &&
        (file->flags & O_ACCMODE) != O_RDWR)
        return -EACCES;
    agent_lock();
    long result = map_file(call, file->node);
    agent_unlock();
    return result;
}

static long remap(char *address, size_t size, size_t new_size, long flags) {
    if (new_size <= size) return (long)address;
    if (flags != MREMAP_MAYMOVE) return -ENOMEM;
    call_argument moved = {new_block(heap_with(address), new_size)};
    if (moved.number < 0) return moved.number;
    memcpy(moved.pointer, address, size);
    arena_unmap(heap_with(address), address, size);
    return moved.number;
}

long mappings_change(const system_call *call) {
    char *address = call->argument[0].pointer;
    size_t size = whole_pages(call->argument[1].size);
    long how = call->argument[2].number;
    if (arena_holds(&agent.system, address)) { /* a shared mapping of a file */
        agent_lock();
        if (call->number == SYS_munmap) node_unmap(address);
        agent_unlock();
        if (call->number != SYS_mremap) return 0;
        agent_refuse("resizes a mapped file (mremap)", "map it again");
    }
    arena *in_heap = heap_with(address);
    if (!in_heap && (!agent.holds_all || agent.phase != PHASE_PLAYING)) return trap_pass(call);
    switch (call->number) {
    case SYS_munmap: /* a real mapping stays, since a snapshot may need it again */
        if (in_heap) arena_unmap(in_heap, address, size);
        return 0;
    case SYS_mprotect:
        check_protection(how, "makes memory executable (mprotect)");
        if (in_heap) return 0;
        agent_refuse("changes the protection of its code or data (mprotect)", "do that in start");
    case SYS_madvise: {
        bool own_stack = (uintptr_t)&address - (uintptr_t)address < size + STACK_IN_USE;
        if (in_heap && how == MADV_DONTNEED && !own_stack) arena_clear(address, size);
        return 0;
    }
    default:
        if (!in_heap) agent_refuse("resizes a mapped file (mremap)", "map it again");
        return remap(address, size, whole_pages(call->argument[2].size), call->argument[3].number);
    }
}
