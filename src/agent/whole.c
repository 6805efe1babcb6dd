#include "agent/whole.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/files/layer.h"
#include "agent/inner.h"
#include "agent/libraries.h"
#include "agent/stop.h"
#include "agent/threads.h"

enum { CHECKER_STACK_BYTES = 1 << 20, PAGE = 4096 };

/* An engine starts a thread for each core, and a result may not depend on their number. */
#define CORES_LISTED "0-1\n"
static const uint64_t cores_mask = 3;

static thread_context checker, *game;

void whole_open(void) {
    static const char *const lists[] = {"/sys/devices/system/cpu/online",
                                        "/sys/devices/system/cpu/possible"};
    if (!agent.traps_calls)
        stop_refused("this system cannot trap the engine's system calls, which needs Linux 5.11 on "
                     "x86-64, and no Valgrind");
    struct stat tasks; /* a folder has two links, and one for each folder in it */
    if (stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 3)
        agent_refuse("has a library that starts a thread as it loads", "run it without that");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        node *list = node_new(S_IFREG | 0444, NULL);
        node_write(list, CORES_LISTED, strlen(CORES_LISTED), 0);
        layer_put(lists[i], list);
    }
}

long whole_list_cores(void *mask, size_t size) {
    if (size < sizeof cores_mask) return -EINVAL;
    memcpy(mask, &cores_mask, sizeof cores_mask);
    return sizeof cores_mask;
}

void *whole_allocate(size_t size) {
    return system_allocate(size);
}

/* Memory. */

static region pages_around(const void *first, const void *last) {
    char *start = (char *)first - (uintptr_t)first % PAGE;
    return (region){.start = start,
                    .size = (size_t)((const char *)last - start) / PAGE * PAGE + PAGE};
}

static region reach_of(const arena *heap) {
    return (region){.start = (char *)heap->head, .size = heap->options.most_bytes};
}

/* Appends the parts of `whole` that lie in none of `holes`. */
static void add_without(region whole, const region_list *holes, region_list *out) {
    for (char *next = whole.start, *end = next + whole.size; next < end;) {
        char *stop = end, *resume = end;
        for (const region *hole = holes->items; hole < holes->items + holes->count; hole++) {
            if (hole->start + hole->size <= next || hole->start >= stop) continue;
            stop = hole->start;
            resume = hole->start + hole->size;
        }
        size_t size = (size_t)(stop - next);
        if (stop > next)
            LIST_PUSH(out, (region){next, size, true, whole.grows_to ? size : 0, whole.executable});
        next = resume;
    }
}

/* A stack that grew by itself would grow out of the snapshot, so the rest of it is mapped now. */
static region complete_stack(region stack) {
    char *bottom = stack.start + stack.size - WHOLE_STACK_BYTES;
    if (bottom >= stack.start) return stack;
    if (mmap(bottom, (size_t)(stack.start - bottom), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) != bottom)
        memory_exhausted();
    return (region){bottom, WHOLE_STACK_BYTES, true, WHOLE_STACK_BYTES, false};
}

void whole_add_memory(region_list *state) {
    region_list holes = {0}, mapped = {0};
    region own = libraries_own_globals();
    LIST_PUSH(&holes, pages_around(own.start, own.start + own.size - 1));
    LIST_PUSH(&holes, reach_of(&agent.heap));
    LIST_PUSH(&holes, reach_of(&agent.near));
    LIST_PUSH(&holes, reach_of(&agent.system));
    LIST_PUSH(&holes, reach_of(&agent.own));

    /* The handler of a first write sets these two, so their pages cannot be protected. */
    const char *first = (char *)&agent_inside, *second = (char *)&errno;
    region locals = first < second ? pages_around(first, second) : pages_around(second, first);
    LIST_PUSH(&holes, locals);
    LIST_PUSH(state, locals);

    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) stop_refused("/proc/self/maps: %s", strerror(errno));
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, maps) > 0;) {
        char *rest;
        uintptr_t start = strtoumax(line, &rest, 16), end = strtoumax(rest + 1, &rest, 16);
        if (strncmp(rest, " rw", 3) != 0 || rest[4] != 'p') continue;
        /* Memory of no file is given as grown to its full size, so that its untouched pages are
         * known to be zeros, and are not read. */
        size_t grows_to = strstr(rest, " 00:00 0 ") ? end - start : 0;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the system lists addresses as text. */
        LIST_PUSH(&mapped, (region){(char *)start, end - start, true, grows_to, rest[3] == 'x'});
    }
    free(line);
    fclose(maps);
    for (size_t i = 0; i < mapped.count; i++) {
        bool is_stack = region_holds(mapped.items[i], game->stack_pointer);
        add_without(is_stack ? complete_stack(mapped.items[i]) : mapped.items[i], &holes, state);
    }
    LIST_FREE(&mapped);
    LIST_FREE(&holes);
}

/* Taking turns. */

void whole_begin(void (*entry)(void)) {
    game = system_allocate(sizeof *game);
    checker = trap_new_context(entry, memory_new(1, CHECKER_STACK_BYTES), CHECKER_STACK_BYTES);
    whole_pause();
}

void whole_run(void) {
    trap_switch(&checker, game);
}

void whole_run_timeless(void) {
    int64_t now = clocks_now();
    agent_clock_reads = 0;
    whole_run();
    clocks_rewind(now);
}

void whole_pause(void) {
    if (threads_self())
        agent_refuse("ends its frames in a thread other than the first", "run its main loop there");
    int games_errno = errno;
    trap_switch(game, &checker);
    errno = games_errno;
}

void whole_next_frame(double seconds) {
    clocks_next_frame(seconds);
    agent_clock_reads = 0;
    agent_run_threads();
}

double whole_now(void) {
    return (double)clocks_now() / 1e9;
}
