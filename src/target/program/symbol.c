/* Finds a function in the symbol table of its file, whether or not it is exported (platform.h). */
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/agent.h"
#include "target/program/platform.h"

typedef struct symbol_table {
    const Elf64_Sym *symbols;
    size_t count;
    const char *names;
} symbol_table;

static const char *map_file(const char *path) {
    bool inside = agent_inside;
    agent_inside = false;
    struct stat file;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    void *bytes = descriptor >= 0 && fstat(descriptor, &file) == 0
                      ? mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                      : MAP_FAILED;
    if (descriptor >= 0) close(descriptor);
    agent_inside = inside;
    return bytes == MAP_FAILED ? NULL : bytes;
}

/* The kind has found the executable sound before it was run. */
static const char *executable(void) {
    static const char *file;
    if (!file) file = map_file("/proc/self/exe");
    return file;
}

static symbol_table table_in(const char *file, Elf64_Word type) {
    if (!file) return (symbol_table){0};
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    for (const Elf64_Shdr *part = sections; part < sections + header->e_shnum; part++)
        if (part->sh_type == type)
            return (symbol_table){(const Elf64_Sym *)(file + part->sh_offset),
                                  part->sh_size / sizeof(Elf64_Sym),
                                  file + sections[part->sh_link].sh_offset};
    return (symbol_table){0};
}

static void *find_in(const char *file, const struct link_map *loaded, const char *name) {
    symbol_table table = table_in(file, SHT_SYMTAB);
    for (size_t i = 0; i < table.count; i++) {
        const Elf64_Sym *symbol = &table.symbols[i];
        if (symbol->st_shndx != SHN_UNDEF && strcmp(table.names + symbol->st_name, name) == 0)
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the file has addresses as integers. */
            return loaded ? (void *)(loaded->l_addr + symbol->st_value) : NULL;
    }
    return NULL;
}

void *program_symbol(const char *name) {
    return find_in(executable(), _r_debug.r_map, name);
}

void *program_symbol_beside(const void *address, const char *name) {
    static const struct link_map *mapped;
    static const char *file;
    struct link_map *library;
    Dl_info unused;
    if (!address || !dladdr1(address, &unused, (void **)&library, RTLD_DL_LINKMAP)) return NULL;
    if (library != mapped) file = map_file(library->l_name);
    mapped = library;
    return find_in(file, library, name);
}

void program_visit_imports(void (*visit)(const char *name)) {
    symbol_table table = table_in(executable(), SHT_DYNSYM);
    for (size_t i = 0; i < table.count; i++)
        if (table.symbols[i].st_shndx == SHN_UNDEF) visit(table.names + table.symbols[i].st_name);
}
