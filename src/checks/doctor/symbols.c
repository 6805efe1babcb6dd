#include "checks/doctor/symbols.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"

enum { NEAR_POINTER = 1 << 16 };

typedef struct variable {
    region extent;
    char *name;
} variable;

static LIST(variable) variables;
static LIST(const void *) libraries_read;

/* The demangler is there if the game is in C++. A static local in C gains a number. */
static char *plain_name(const char *symbol, const char *library) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD);
    void *found = handle && strncmp(symbol, "_Z", 2) == 0 ? dlsym(handle, "__cxa_demangle") : NULL;
    char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
    memcpy((void *)&demangle, (const void *)&found, sizeof found);
    char *name = demangle ? demangle(symbol, NULL, NULL, &(int){0}) : NULL;
    const char *dot = strrchr(symbol, '.');
    if (name) return name;
    if (!dot) return string_copy(symbol);
    if (dot[1] < '0' || dot[1] > '9') return string_copy(dot + 1);
    return string_format("%.*s", (int)(dot - symbol), symbol);
}

static bool fits(const text *file, uint64_t offset, uint64_t size) {
    return offset <= file->count && size <= file->count - offset;
}

static void read_table(const text *file, const ElfW(Shdr) * table, const ElfW(Shdr) * names,
                       const Dl_info *library) {
    if (!fits(file, table->sh_offset, table->sh_size) ||
        !fits(file, names->sh_offset, names->sh_size))
        return;
    for (size_t at = 0; at + sizeof(ElfW(Sym)) <= table->sh_size; at += sizeof(ElfW(Sym))) {
        ElfW(Sym) symbol;
        memcpy(&symbol, file->items + table->sh_offset + at, sizeof symbol);
        if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || !symbol.st_size || !symbol.st_shndx ||
            symbol.st_name >= names->sh_size)
            continue;
        variable found = {
            {(char *)library->dli_fbase + symbol.st_value, symbol.st_size, false},
            plain_name(file->items + names->sh_offset + symbol.st_name, library->dli_fname)};
        LIST_PUSH(&variables, found);
    }
}

static void read_library(const void *address) {
    Dl_info library;
    if (!dladdr(address, &library)) return;
    for (size_t i = 0; i < libraries_read.count; i++)
        if (libraries_read.items[i] == library.dli_fbase) return;
    LIST_PUSH(&libraries_read, library.dli_fbase);
    text file = {0};
    error ignored;
    ElfW(Ehdr) head = {0};
    if (file_read(library.dli_fname, (size_t)4 << 30, &file, &ignored) &&
        fits(&file, 0, sizeof head))
        memcpy(&head, file.items, sizeof head);
    if (head.e_shnum && fits(&file, head.e_shoff, head.e_shnum * sizeof(ElfW(Shdr)))) {
        ElfW(Shdr) *sections =
            memory_copy(file.items + head.e_shoff, head.e_shnum * sizeof *sections);
        for (const ElfW(Shdr) *each = sections; each < sections + head.e_shnum; each++)
            if ((each->sh_type == SHT_SYMTAB || each->sh_type == SHT_DYNSYM) &&
                each->sh_link < head.e_shnum)
                read_table(&file, each, &sections[each->sh_link], &library);
        free(sections);
    }
    LIST_FREE(&file);
}

static const variable *variable_at(const void *address) {
    read_library(address);
    for (size_t i = 0; i < variables.count; i++)
        if (region_holds(variables.items[i].extent, address)) return &variables.items[i];
    return NULL;
}

region symbols_extent(const void *address) {
    const variable *found = variable_at(address);
    return found ? found->extent : (region){(char *)address - (uintptr_t)address % 8, 8, false};
}

/* The variable that points nearest below `address`, which is most likely to its block. */
static const variable *pointer_to(host *running, const void *address) {
    const void *code;
    memcpy((void *)&code, (const void *)&host_game(running)->tick, sizeof code);
    read_library(code);
    const variable *nearest = NULL;
    uintptr_t least = NEAR_POINTER;
    for (size_t i = 0; i < variables.count; i++) {
        region extent = variables.items[i].extent;
        for (size_t at = 0; at + sizeof(uintptr_t) <= extent.size && at < NEAR_POINTER;
             at += sizeof(uintptr_t)) {
            uintptr_t value;
            memcpy(&value, extent.start + at, sizeof value);
            if ((uintptr_t)address - value >= least) continue;
            least = (uintptr_t)address - value;
            nearest = &variables.items[i];
        }
    }
    return nearest;
}

char *symbols_describe(host *running, const void *address) {
    region state = host_declared_state(running);
    if (region_holds(state, address))
        return string_format("byte %zu of the state",
                             (size_t)((const char *)address - state.start));
    if (region_holds(sandbox_chance_region(), address))
        return string_copy("the generator behind rand()");
    if (region_holds(sandbox_heap_region(), address)) {
        const variable *pointer = pointer_to(running, address);
        return pointer ? string_format("the heap behind `%s`", pointer->name)
                       : string_copy("the heap");
    }
    const variable *found = variable_at(address);
    if (found) return string_format("`%s`", found->name);
    Dl_info library;
    if (!dladdr(address, &library)) return string_copy("a thread-local variable");
    return string_format("the variable at %#zx in %s",
                         (size_t)((const char *)address - (char *)library.dli_fbase),
                         path_name(library.dli_fname));
}
