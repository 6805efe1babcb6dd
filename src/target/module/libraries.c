#include "target/module/libraries.h"

#include <link.h>
#include <stdint.h>

/* The loader's own way to a library's thread-local block, which makes it on first use. */
typedef struct tls_index {
    unsigned long module, offset;
} tls_index;

void *__tls_get_addr(tls_index *index);

typedef struct listing {
    size_t seen, skipped;
    region_list *out;
} listing;

static void add_words(region_list *out, uintptr_t start, uintptr_t end, bool owns_pages) {
    start = start / 8 * 8;
    end = (end + 7) / 8 * 8;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
    if (start < end) LIST_PUSH(out, (region){(char *)start, end - start, owns_pages});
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
        if (segment->p_type != PT_TLS || !segment->p_memsz) continue;
        start = (uintptr_t)__tls_get_addr(&(tls_index){library->dlpi_tls_modid, 0});
        add_words(out, start, start + segment->p_memsz, false);
    }
}

static int visit(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    listing *self = context;
    if (self->seen++ >= self->skipped) add_library(library, self->out);
    return 0;
}

size_t libraries_count(void) {
    listing self = {.skipped = SIZE_MAX};
    dl_iterate_phdr(visit, &self);
    return self.seen;
}

void libraries_add_globals(size_t skipped, region_list *out) {
    dl_iterate_phdr(visit, &(listing){.skipped = skipped, .out = out});
}
