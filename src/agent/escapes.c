/* The ways in which state can get away from a snapshot: threads, open files and mapped memory. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <threads.h>
#include <unistd.h>

#include "agent/inner.h"
#include "base/text.h"
#include "snapshot/arena.h"

enum { MOST_STREAMS = 256, PAGE_ALIGNMENT = 4096 };

/* Those that the game has open for reading, and where each stood when the level had started. */
static struct stream {
    FILE *file;
    long position; /* -1: opened since */
} streams[MOST_STREAMS];
static size_t stream_count;

static _Noreturn void refuse_thread(void) {
    agent_refuse("starts a thread", "leave that out of the build that is checked, or have the "
                                    "adapter do its work in tick");
}

static void note_thread(void) {
    if (!agent_is_virtual()) return;
    if (agent.phase != PHASE_LOADING) refuse_thread();
    agent.made_thread = true;
}

REPLACES int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attributes,
                            void *(*work)(void *), void *restrict argument) {
    FIND_REAL(pthread_create);
    note_thread();
    return real(thread, attributes, work, argument);
}

REPLACES int thrd_create(thrd_t *thread, thrd_start_t work, void *argument) {
    FIND_REAL(thrd_create);
    note_thread();
    return real(thread, work, argument);
}

static FILE *note_stream(FILE *file, const char *mode) {
    if (file && agent_is_virtual() && strpbrk(mode, "r+") && stream_count < MOST_STREAMS)
        streams[stream_count++] = (struct stream){file, -1};
    return file;
}

REPLACES FILE *fopen(const char *restrict path, const char *restrict mode) {
    FIND_REAL(fopen);
    return note_stream(real(path, mode), mode);
}

REPLACES FILE *fopen64(const char *restrict path, const char *restrict mode) {
    FIND_REAL(fopen64);
    return note_stream(real(path, mode), mode);
}

REPLACES int fclose(FILE *file) {
    FIND_REAL(fclose);
    for (size_t i = 0; i < stream_count; i++) {
        if (streams[i].file != file) continue;
        if (streams[i].position >= 0) return fflush(file); /* a snapshot may need it again */
        streams[i] = streams[--stream_count];
        break;
    }
    return real(file);
}

/* The system cannot write to a page that a snapshot is watching, so the game's own code does. */
static void touch(void *buffer, size_t size) {
    if (!agent_inside || agent.phase != PHASE_PLAYING) return;
    volatile char *bytes = buffer;
    for (size_t at = 0; at < size; at += PAGE_ALIGNMENT) bytes[at] = bytes[at];
    if (size) bytes[size - 1] = bytes[size - 1];
}

REPLACES size_t fread(void *restrict buffer, size_t size, size_t count, FILE *restrict file) {
    FIND_REAL(fread);
    touch(buffer, size * count);
    return real(buffer, size, count, file);
}

REPLACES ssize_t read(int descriptor, void *buffer, size_t size) {
    FIND_REAL(read);
    touch(buffer, size);
    return real(descriptor, buffer, size);
}

/* What those two become under _FORTIFY_SOURCE. */
REPLACES size_t __fread_chk(void *buffer, size_t room, size_t size, size_t count, FILE *file);
REPLACES ssize_t __read_chk(int descriptor, void *buffer, size_t size, size_t room);

size_t __fread_chk(void *buffer, size_t room, size_t size, size_t count, FILE *file) {
    if (size && count > room / size) abort();
    return fread(buffer, size, count, file);
}

ssize_t __read_chk(int descriptor, void *buffer, size_t size, size_t room) {
    if (size > room) abort();
    return read(descriptor, buffer, size);
}

/* Memory that the game can write comes from the arena, with a copy of the file if there is one. */
static void *map_in_arena(void *address, size_t size, int protection, int flags, int descriptor,
                          off_t offset) {
    (void)address;
    if (flags & MAP_FIXED || protection & PROT_EXEC ||
        (flags & MAP_SHARED && !(flags & MAP_ANONYMOUS)))
        agent_refuse("maps memory that is fixed, executable or shared with a file",
                     "use malloc, and turn off any just-in-time compiler");
    void *block = arena_allocate_zeroed(size, (size_t)sysconf(_SC_PAGESIZE));
    if (!block) errno = ENOMEM;
    if (!block || flags & MAP_ANONYMOUS) return block ? block : MAP_FAILED;
    touch(block, size);
    return pread(descriptor, block, size, offset) < 0 ? MAP_FAILED : block;
}

REPLACES void *mmap(void *address, size_t size, int protection, int flags, int descriptor,
                    off_t offset) {
    FIND_REAL(mmap);
    bool writable = protection & PROT_WRITE && agent_is_virtual();
    return (writable ? map_in_arena : real)(address, size, protection, flags, descriptor, offset);
}

REPLACES void *mmap64(void *address, size_t size, int protection, int flags, int descriptor,
                      off64_t offset) {
    return mmap(address, size, protection, flags, descriptor, offset);
}

REPLACES int munmap(void *address, size_t size) {
    FIND_REAL(munmap);
    if (!arena_holds(address)) return real(address, size);
    arena_unmap(address, size);
    return 0;
}

static size_t count_threads(void) {
    size_t count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    if (tasks) closedir(tasks);
    return count;
}

void escapes_started(void) {
    if (count_threads() > 1) refuse_thread();
    for (size_t i = 0; i < stream_count; i++) streams[i].position = ftell(streams[i].file);
}

static _Noreturn void refuse_stream(FILE *file) {
    char *link = string_format("/proc/self/fd/%d", fileno(file)), name[1024] = "a file";
    ssize_t length = readlink(link, name, sizeof name - 1);
    if (length > 0) name[length] = '\0';
    agent_refuse(string_format("keeps reading %s from one tick to the next", name),
                 "read it whole in start, or open and close it within a tick");
}

void agent_check_escapes(void) {
    if (agent.made_thread && agent.automatic) refuse_thread();
    if (agent.phase != PHASE_PLAYING || !agent.automatic) return;
    for (size_t i = 0; i < stream_count; i++)
        if (ftell(streams[i].file) != streams[i].position) refuse_stream(streams[i].file);
}
