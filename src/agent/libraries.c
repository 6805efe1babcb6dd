#include "agent/libraries.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The loader's own way to a library's thread-local block, which makes it on first use. */
typedef struct tls_index {
    unsigned long module, offset;
} tls_index;

void *__tls_get_addr(tls_index *index);

typedef struct listing {
    size_t seen, skipped;
    uintptr_t only; /* not 0: an address in the one library that is wanted */
    region_list *out;
} listing;

static region loader_code;

static region words_of(uintptr_t start, uintptr_t end, bool owns_pages) {
    start = start / 8 * 8;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
    return (region){(char *)start, (end + 7) / 8 * 8 - start, owns_pages, 0, false};
}

static void add_words(region_list *out, uintptr_t start, uintptr_t end, bool owns_pages) {
    if (start < end) LIST_PUSH(out, words_of(start, end, owns_pages));
}

/* The library's segment that holds `address`; empty if there is none. */
static region segment_with(const struct dl_phdr_info *library, uintptr_t address) {
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && address - start < segment->p_memsz)
            return words_of(start, start + segment->p_memsz, false);
    }
    return (region){0};
}

/* errno is left out: the checker's own calls set it too. */
static void add_thread_locals(const struct dl_phdr_info *library, size_t size, region_list *out) {
    uintptr_t start = (uintptr_t)__tls_get_addr(&(tls_index){library->dlpi_tls_modid, 0});
    uintptr_t gap = (uintptr_t)&errno / 8 * 8;
    if (gap - start < size) {
        add_words(out, start, gap, false);
        add_words(out, gap + 8, start + size, false);
    } else {
        add_words(out, start, start + size, false);
    }
}

static void add_library(const struct dl_phdr_info *library, region_list *out) {
    uintptr_t fixed_start = 0, fixed_end = 0; /* what the loader has made read-only */
    for (int i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type != PT_GNU_RELRO) continue;
        fixed_start = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
        fixed_end = fixed_start + library->dlpi_phdr[i].p_memsz;
    }
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            add_words(out, start >= fixed_start && start < fixed_end ? fixed_end : start, end,
                      true);
        if (segment->p_type == PT_TLS && segment->p_memsz)
            add_thread_locals(library, segment->p_memsz, out);
    }
}

static int visit(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    listing *self = context;
    region code = segment_with(library, _r_debug.r_brk);
    if (code.size) loader_code = code;
    if (self->seen++ >= self->skipped && (!self->only || segment_with(library, self->only).size))
        add_library(library, self->out);
    return 0;
}

size_t libraries_count(void) {
    listing self = {.skipped = SIZE_MAX};
    dl_iterate_phdr(visit, &self);
    return self.seen;
}

bool libraries_is_loader(const void *code) {
    return region_holds(loader_code, code);
}

void libraries_add_globals(size_t skipped, region_list *out) {
    dl_iterate_phdr(visit, &(listing){.skipped = skipped, .out = out});
}

region libraries_own_globals(void) {
    region_list parts = {0};
    dl_iterate_phdr(visit, &(listing){.only = (uintptr_t)&loader_code, .out = &parts});
    size_t found = 0;
    while (!region_holds(parts.items[found], &loader_code)) found++;
    region globals = parts.items[found];
    LIST_FREE(&parts);
    return globals;
}

/* The main thread's descriptor has its pthread keys, and is on the loader's lists of threads. glibc
 * publishes the layout of both, for debuggers. */
static void add_thread_records(region_list *out) {
    enum { FIELD_OFFSET = 2, LIST_BYTES_IN_ALL = 3 * 16 + 8 /* used, user, cache and its size */ };
    const uint32_t *size = dlsym(RTLD_DEFAULT, "_thread_db_sizeof_pthread");
    const uint32_t *lists = dlsym(RTLD_DEFAULT, "_thread_db_rtld_global__dl_stack_used");
    const char *loader = dlsym(RTLD_DEFAULT, "_rtld_global");
    if (!size || !lists || !loader) return;
    uintptr_t self = pthread_self(), first = (uintptr_t)loader + lists[FIELD_OFFSET];
    add_words(out, self, self + *size, false);
    add_words(out, first, first + LIST_BYTES_IN_ALL, false);

#ifdef __x86_64__
    /* The kernel would keep writing the number of the core into the descriptor. */
    enum { RSEQ_BYTES = 32, RSEQ_UNREGISTER = 1, RSEQ_SIGNATURE = 0x53053053 };
    const ptrdiff_t *rseq = dlsym(RTLD_DEFAULT, "__rseq_offset");
    if (rseq)
        syscall(SYS_rseq, self + (uintptr_t)*rseq, RSEQ_BYTES, RSEQ_UNREGISTER, RSEQ_SIGNATURE);
#endif
}

region libraries_add_libc(region_list *out) {
    size_t first = out->count;
    dl_iterate_phdr(visit, &(listing){.only = (uintptr_t)gnu_get_libc_version(), .out = out});
    add_thread_records(out);
    return out->items[first];
}
