#include "target/module/symbols.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"

enum { NEAR_POINTER = 1 << 16 };

/* The demangler is there if the game is in C++. A static local in C gains a number. */
static char *plain_name(const char *mangled, const char *library) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD);
    void *found = handle && strncmp(mangled, "_Z", 2) == 0 ? dlsym(handle, "__cxa_demangle") : NULL;
    char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
    memcpy((void *)&demangle, (const void *)&found, sizeof found);
    char *name = demangle ? demangle(mangled, NULL, NULL, &(int){0}) : NULL;
    const char *dot = strrchr(mangled, '.');
    if (name) return name;
    if (!dot) return string_copy(mangled);
    if (dot[1] < '0' || dot[1] > '9') return string_copy(dot + 1);
    return string_format("%.*s", (int)(dot - mangled), mangled);
}

static bool fits(const text *file, uint64_t offset, uint64_t size) {
    return offset <= file->count && size <= file->count - offset;
}

static void read_table(symbols *self, const text *file, const ElfW(Shdr) * table,
                       const ElfW(Shdr) * names, const Dl_info *library) {
    if (!fits(file, table->sh_offset, table->sh_size) ||
        !fits(file, names->sh_offset, names->sh_size))
        return;
    for (size_t at = 0; at + sizeof(ElfW(Sym)) <= table->sh_size; at += sizeof(ElfW(Sym))) {
        ElfW(Sym) entry;
        memcpy(&entry, file->items + table->sh_offset + at, sizeof entry);
        if (ELF64_ST_TYPE(entry.st_info) != STT_OBJECT || !entry.st_size || !entry.st_shndx ||
            entry.st_name >= names->sh_size)
            continue;
        symbol found = {
            {(char *)library->dli_fbase + entry.st_value, entry.st_size, false, 0, false},
            plain_name(file->items + names->sh_offset + entry.st_name, library->dli_fname)};
        LIST_PUSH(&self->variables, found);
    }
}

static void read_library(symbols *self, const void *address) {
    Dl_info library;
    if (!dladdr(address, &library)) return;
    for (size_t i = 0; i < self->libraries_read.count; i++)
        if (self->libraries_read.items[i] == library.dli_fbase) return;
    LIST_PUSH(&self->libraries_read, library.dli_fbase);
    text file = {0};
    struct error ignored;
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
                read_table(self, &file, each, &sections[each->sh_link], &library);
        free(sections);
    }
    LIST_FREE(&file);
}

static const symbol *symbol_at(symbols *self, const void *address) {
    read_library(self, address);
    for (size_t i = 0; i < self->variables.count; i++)
        if (region_holds(self->variables.items[i].extent, address))
            return &self->variables.items[i];
    return NULL;
}

/* The variable that points nearest below `address`, which is most likely to its block. */
static const symbol *pointer_to(symbols *self, const void *address) {
    read_library(self, self->code);
    const symbol *nearest = NULL;
    uintptr_t least = NEAR_POINTER;
    for (size_t i = 0; i < self->variables.count; i++) {
        region extent = self->variables.items[i].extent;
        for (size_t at = 0; at + sizeof(uintptr_t) <= extent.size && at < NEAR_POINTER;
             at += sizeof(uintptr_t)) {
            uintptr_t value;
            memcpy(&value, extent.start + at, sizeof value);
            if ((uintptr_t)address - value >= least) continue;
            least = (uintptr_t)address - value;
            nearest = &self->variables.items[i];
        }
    }
    return nearest;
}

/* For free(). `*extent` is left alone if nothing is known of it. */
static char *name_of(symbols *self, const char *address, region *extent) {
    if (region_holds(self->declared, address)) {
        *extent = self->declared;
        return string_format("byte %zu of the state", (size_t)(address - self->declared.start));
    }
    agent_memory memory = agent_memory_at(address, extent);
    if (memory == MEMORY_LIBC)
        return string_copy("the generator behind rand(), or other state of the C library,");
    if (memory == MEMORY_SYSTEM) return string_copy("the game's files");
    if (memory == MEMORY_HEAP) {
        const symbol *pointer = pointer_to(self, address);
        return pointer ? string_format("the heap behind `%s`", pointer->name)
                       : string_copy("the heap");
    }
    const symbol *found = symbol_at(self, address);
    if (found) {
        *extent = found->extent;
        return string_format("`%s`", found->name);
    }
    Dl_info library;
    if (!dladdr(address, &library)) return string_copy("a thread-local variable");
    return string_format("the variable at %#zx in %s",
                         (size_t)(address - (char *)library.dli_fbase),
                         path_name(library.dli_fname));
}

state_variable symbols_find(symbols *self, const char *address) {
    region extent = {(char *)address - (uintptr_t)address % 8, 8, false, 0, false};
    char *name = name_of(self, address, &extent);
    state_variable variable = {.id = 1,
                               .declared = region_holds(self->declared, address) ||
                                           agent_memory_at(address, &extent) == MEMORY_SYSTEM};
    snprintf(variable.name, sizeof variable.name, "%s", name);
    free(name);
    while (variable.id <= self->found.count &&
           !region_holds(symbols_extent(self, variable.id), address))
        variable.id++;
    if (variable.id > self->found.count) LIST_PUSH(&self->found, extent);
    return variable;
}

region symbols_extent(const symbols *self, uint32_t id) {
    return self->found.items[id - 1];
}
