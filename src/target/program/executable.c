#include "target/program/executable.h"

#include <gelf.h>
#include <string.h>

static bool has_section(Elf *file, const char *wanted) {
    size_t names;
    if (elf_getshdrstrndx(file, &names) != 0) return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(file, names, header.sh_name) : NULL;
        if (name && strcmp(name, wanted) == 0) return true;
    }
    return false;
}

static bool has_loader(Elf *file) {
    GElf_Phdr part;
    for (int i = 0; gelf_getphdr(file, i, &part); i++)
        if (part.p_type == PT_INTERP) return true;
    return false;
}

static bool has_symbol(const text *content, const char *name) {
    return memmem(content->items, content->count, name, strlen(name) + 1) != NULL;
}

static const char *fault_of(Elf *file, const text *content) {
    GElf_Ehdr header;
    if (content->count > 1 && memcmp(content->items, "#!", 2) == 0)
        return "is a script; name the executable that it runs";
    if (!file || !gelf_getehdr(file, &header) ||
        (header.e_type != ET_EXEC && header.e_type != ET_DYN))
        return "is not a Linux executable";
    if (header.e_ident[EI_CLASS] != ELFCLASS64) return "is a 32-bit program; build it without -m32";
    if (header.e_machine != EM_X86_64) return "is not built for x86-64";
    if (header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize > content->count)
        return "is cut short; build it again";
    if (!has_loader(file))
        return header.e_type == ET_DYN && !has_symbol(content, "__libc_start_main")
                   ? "is a library; name the executable, or give a module as \"module = PATH\""
                   : "is linked statically, so nothing can be loaded into it; link it without "
                     "-static (SDL or raylib alone may be static)";
    if (has_symbol(content, "__asan_init"))
        return "was built with AddressSanitizer, which needs the heap that the checker manages; "
               "build it without -fsanitize=address";
    if (has_symbol(content, "__tsan_init"))
        return "was built with ThreadSanitizer; build it without -fsanitize=thread";
    if (!has_section(file, ".symtab"))
        return "is stripped, so its variables have no names; build it with -g, and without -s";
    if (!has_section(file, ".debug_info") && !has_section(file, ".gnu_debuglink"))
        return "has no debug information, so its variables cannot be read; build it with -g";
    return NULL;
}

const char *executable_fault(const text *content) {
    elf_version(EV_CURRENT);
    Elf *file = content->count ? elf_memory(content->items, content->count) : NULL;
    const char *fault = fault_of(file, content);
    elf_end(file);
    return fault;
}
