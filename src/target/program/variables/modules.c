#include "target/program/variables/modules.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

module_list modules;

bool is_system_path(const char *path) {
    return strncmp(path, "/lib", 4) == 0 || strstr(path, "/usr/lib") ||
           strstr(path, "/usr/include/") || strstr(path, "/usr/local/include/") ||
           strstr(path, "/include/c++/");
}

/* The file stays mapped, but not open: the game may count on the numbers of its descriptors. */
static Elf *map_file(const char *path, Dwarf **dwarf) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return NULL;
    Elf *file = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (file && dwarf) *dwarf = dwarf_begin_elf(file, DWARF_C_READ, NULL);
    if (file) elf_cntl(file, ELF_C_FDDONE);
    close(descriptor);
    return file;
}

static bool is_same_build(Elf *one, Elf *other) {
    const void *first, *second;
    ssize_t size = dwelf_elf_gnu_build_id(one, &first);
    return size == dwelf_elf_gnu_build_id(other, &second) &&
           (size <= 0 || memcmp(first, second, (size_t)size) == 0);
}

/* libdwfl would find it too, but may load a library and ask a server to do so. */
static void open_debug_file(module *self) {
    static const char *const places[] = {"", ".debug/"};
    const char *name = dwelf_elf_gnu_debuglink(self->file, &(GElf_Word){0});
    char *folder = path_folder(self->path);
    for (size_t i = 0; name && !self->dwarf && i < COUNT_OF(places); i++) {
        char *path = string_format("%s/%s%s", folder, places[i], name);
        Dwarf *dwarf = NULL;
        Elf *file = map_file(path, &dwarf);
        free(path);
        if (dwarf && is_same_build(self->file, file)) {
            self->dwarf = dwarf;
            self->debug_file = file;
        } else {
            dwarf_end(dwarf);
            elf_end(file);
        }
    }
    free(folder);
}

static int add_module(struct dl_phdr_info *loaded, size_t size, void *unused) {
    (void)size, (void)unused;
    module found = {.bias = loaded->dlpi_addr,
                    .start = UINTPTR_MAX,
                    .thread_locals = (uintptr_t)loaded->dlpi_tls_data};
    for (int i = 0; i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &loaded->dlpi_phdr[i];
        if (part->p_type != PT_LOAD) continue;
        if (found.start == UINTPTR_MAX) found.start = found.bias + part->p_vaddr;
        found.end = found.bias + part->p_vaddr + part->p_memsz;
    }
    if (module_at(found.start)) return 0;
    found.path = path_absolute(modules.count ? loaded->dlpi_name : "/proc/self/exe");
    bool is_ours = found.start <= (uintptr_t)&modules && (uintptr_t)&modules < found.end;
    if (!modules.count || !(is_ours || is_system_path(found.path)))
        found.file = map_file(found.path, &found.dwarf);
    if (found.file && !found.dwarf) open_debug_file(&found);
    LIST_PUSH(&modules, memory_copy(&found, sizeof found));
    return 0;
}

void modules_update(void) {
    OUTSIDE_THE_GAME;
    elf_version(EV_CURRENT);
    dl_iterate_phdr(add_module, NULL);
}

module *module_at(uintptr_t address) {
    for (size_t i = 0; i < modules.count; i++)
        if (modules.items[i]->start <= address && address < modules.items[i]->end)
            return modules.items[i];
    return NULL;
}

Dwarf_CFI *module_unwinding(module *self) {
    OUTSIDE_THE_GAME;
    if (!self->file) self->file = map_file(self->path, NULL);
    if (!self->unwinding && self->file) self->unwinding = dwarf_getcfi_elf(self->file);
    return self->unwinding;
}

/* Symbols. */

static void read_symbols(module *self, Elf *file, Elf64_Word table_type) {
    for (Elf_Scn *section = NULL; file && (section = elf_nextscn(file, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != table_type) continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym each;
        for (int i = 0; gelf_getsym(data, i, &each); i++) {
            const char *name = elf_strptr(file, header.sh_link, each.st_name);
            if (name && each.st_size && each.st_shndx && GELF_ST_TYPE(each.st_info) != STT_TLS)
                LIST_PUSH(&self->symbols, (symbol){self->bias + each.st_value, each.st_size, name});
        }
    }
}

const symbol *modules_symbol_at(uintptr_t address) {
    OUTSIDE_THE_GAME;
    module *self = module_at(address);
    if (!self || !self->dwarf) return NULL;
    if (!self->symbols.count)
        read_symbols(self, self->debug_file ? self->debug_file : self->file, SHT_SYMTAB);
    for (size_t i = 0; i < self->symbols.count; i++)
        if (address - self->symbols.items[i].address < self->symbols.items[i].size)
            return &self->symbols.items[i];
    return NULL;
}

uintptr_t modules_copy_of(const char *symbol_name) {
    OUTSIDE_THE_GAME;
    static module exported;
    exported.bias = modules.items[0]->bias;
    if (!exported.symbols.count) read_symbols(&exported, modules.items[0]->file, SHT_DYNSYM);
    for (size_t i = 0; i < exported.symbols.count; i++)
        if (strcmp(exported.symbols.items[i].name, symbol_name) == 0)
            return exported.symbols.items[i].address;
    return 0;
}

/* DIEs. */

Dwarf_Die *modules_die_at(uintptr_t addr, Dwarf_Die *out) {
    for (size_t i = 0; i < modules.count; i++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it was a DIE's pointer. */
        if (dwarf_die_addr_die(modules.items[i]->dwarf, (void *)addr, out)) return out;
    return NULL;
}

Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word otherwise) {
    Dwarf_Attribute found;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) == 0 ? number
                                                                                       : otherwise;
}

Dwarf_Die *die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *out) {
    Dwarf_Attribute found;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &found), out);
}

static bool has_qualifier(Dwarf_Die *die, int qualifier) {
    OUTSIDE_THE_GAME;
    for (Dwarf_Die type = *die; die_reference(&type, DW_AT_type, &type);) {
        int tag = dwarf_tag(&type);
        if (tag == qualifier) return true;
        if (tag != DW_TAG_typedef && tag != DW_TAG_array_type && tag != DW_TAG_volatile_type &&
            tag != DW_TAG_const_type)
            break;
    }
    return false;
}

bool die_is_const(Dwarf_Die *die) {
    return has_qualifier(die, DW_TAG_const_type);
}

bool die_is_volatile(Dwarf_Die *die) {
    return has_qualifier(die, DW_TAG_volatile_type);
}

char *die_source(Dwarf_Die *die, const char *name) {
    if (!name) return string_copy("");
    Dwarf_Die unit;
    Dwarf_Attribute found;
    dwarf_diecu(die, &unit, NULL, NULL);
    const char *folder = dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_comp_dir, &found));
    char *joined = path_join(folder ? folder : ".", name), *path = path_absolute(joined);
    free(joined);
    return path;
}

/* dwarf_decl_file takes the number 0 for none, but DWARF 5 may give it to the unit's own file. */
const char *die_file(Dwarf_Die *die) {
    const char *name = dwarf_decl_file(die);
    Dwarf_Die unit;
    if (name || die_number(die, DW_AT_decl_file, 1) != 0) return name;
    return dwarf_diename(dwarf_diecu(die, &unit, NULL, NULL));
}
