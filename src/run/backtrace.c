#include "run/backtrace.h"

#include <ctype.h>
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SHOWN = 24, MOST_NESTING = 64 };

static bool has_build_id_of(Dwfl_Module *module, int descriptor) {
    const unsigned char *wanted;
    const void *found;
    GElf_Addr unused;
    int size = dwfl_module_build_id(module, &wanted, &unused);
    Elf *file = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    bool same = size <= 0 || (file && dwelf_elf_gnu_build_id(file, &found) == size &&
                              memcmp(wanted, found, (size_t)size) == 0);
    elf_end(file);
    return same;
}

/* Looks beside the module for debug information that was split from it. libdw's own search would
 * go on to ask servers. */
static int find_debug_file(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                           const char *path, const char *link, GElf_Word crc, char **found) {
    (void)user, (void)name, (void)base, (void)crc;
    errno = 0; /* otherwise libdw takes -1 for an error, and reads no symbols either */
    if (!path || !link) return -1;
    char *beside = string_format("%.*s%s", (int)(basename(path) - path), path, link);
    int descriptor = open(beside, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 && has_build_id_of(module, descriptor)) {
        *found = beside;
        return descriptor;
    }
    free(beside);
    if (descriptor >= 0) close(descriptor);
    errno = 0;
    return -1;
}

/* A C++ symbol loses its mangling if it is a plain or nested name. The library that demangles all
 * of them must stay out of this process, or snapshots would take it for the checker's. */
static void add_symbol(text *out, const char *symbol) {
    text plain = {0};
    bool mangled = strncmp(symbol, "_Z", 2) == 0, nested = mangled && symbol[2] == 'N';
    const char *next = mangled ? symbol + 2 + strspn(symbol + 2, "NKL") : "";
    if (strncmp(next, "St", 2) == 0) {
        text_printf(&plain, "std");
        next += 2;
    }
    for (bool more = true; more && isdigit((unsigned char)*next); more = nested) {
        char *name;
        size_t length = strtoul(next, &name, 10);
        length = strnlen(name, length);
        text_printf(&plain, "%s%.*s", plain.count ? "::" : "", (int)length, name);
        next = name + length + (name[length] == 'L');
    }
    bool whole = plain.count && (!nested || *next == 'E' || *next == 'I');
    text_printf(out, "%s", whole ? plain.items : symbol);
    LIST_FREE(&plain);
}

/* With its namespaces and classes, which are around its declaration. */
static void add_function(text *out, Dwarf_Die function) {
    Dwarf_Attribute link;
    for (int hops = 0;
         hops < MOST_NESTING && (dwarf_attr(&function, DW_AT_abstract_origin, &link) ||
                                 dwarf_attr(&function, DW_AT_specification, &link));
         hops++)
        dwarf_formref_die(&link, &function);
    Dwarf_Die *scopes = NULL;
    for (int i = dwarf_getscopes_die(&function, &scopes) - 2; i > 0; i--)
        if (dwarf_diename(&scopes[i])) text_printf(out, "%s::", dwarf_diename(&scopes[i]));
    free(scopes);
    text_printf(out, "%s", dwarf_diename(&function) ? dwarf_diename(&function) : "?");
}

typedef LIST(Dwarf_Die) die_list;

/* Appends the function that holds `address`, and then each that is inlined there. A function need
 * not lie within the addresses of what it is declared in, as a lambda shows. */
static void find_functions(Dwarf_Die *scope, Dwarf_Addr address, int depth, /* NOLINT(*recursion) */
                           die_list *out) {
    Dwarf_Die child;
    size_t before = out->count;
    if (depth == MOST_NESTING || dwarf_child(scope, &child) != 0) return;
    do {
        int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
            dwarf_haspc(&child, address) > 0)
            LIST_PUSH(out, child);
        find_functions(&child, address, depth + 1, out);
    } while (out->count == before && dwarf_siblingof(&child, &child) == 0);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

/* gcc may split a function and inline a part again, as a call from the function's first line. */
static bool is_part_of(Dwarf_Die *inlined, Dwarf_Die *function, int call_line) {
    const char *inner = dwarf_diename(inlined), *outer = dwarf_diename(function);
    int first_line;
    return inner && outer && strcmp(inner, outer) == 0 &&
           dwarf_decl_line(function, &first_line) == 0 && first_line == call_line;
}

/* False if the module has no debug information for this address. */
static bool add_source_lines(text *out, Dwfl_Module *module, Dwarf_Addr address) {
    /* One by one, since clang writes no index of addresses. */
    Dwarf_Addr bias;
    Dwarf_Die *unit = dwfl_module_nextcu(module, NULL, &bias);
    while (unit && dwarf_haspc(unit, address - bias) <= 0)
        unit = dwfl_module_nextcu(module, unit, &bias);
    Dwarf_Line *row = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    Dwarf_Files *files;
    if (!row || dwarf_getsrcfiles(unit, &files, NULL) != 0) return false;
    const char *file = dwarf_linesrc(row, NULL, NULL);
    int line = 0;
    dwarf_lineno(row, &line);
    die_list functions = {0};
    find_functions(unit, address - bias, 0, &functions);
    for (size_t i = functions.count; i--;) {
        Dwarf_Die *function = &functions.items[i];
        if (i + 1 == functions.count || !is_part_of(function + 1, function, line)) {
            text_printf(out, "\nat ");
            add_function(out, *function);
            text_printf(out, line ? " (%s:%d)" : " (%s)", file ? file : "?", line);
        }
        file = dwarf_filesrc(files, number_of(function, DW_AT_call_file), NULL, NULL);
        line = (int)number_of(function, DW_AT_call_line);
    }
    bool found = functions.count > 0;
    LIST_FREE(&functions);
    return found;
}

static void add_call(text *out, Dwfl_Module *module, const char *path, Dwarf_Addr address) {
    if (module && add_source_lines(out, module, address)) return;
    GElf_Off within;
    GElf_Sym entry;
    const char *symbol =
        module ? dwfl_module_addrinfo(module, address, &within, &entry, NULL, NULL, NULL) : NULL;
    bool named = symbol && within < entry.st_size;
    text_printf(out, "\nat ");
    if (named) add_symbol(out, symbol);
    text_printf(out, named ? " (%s+0x%" PRIx64 ")" : "%s+0x%" PRIx64, basename(path), address);
}

static int compare_frames(const void *first, const void *second) {
    const crash_frame *a = first, *b = second;
    if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
    return (a->file > b->file) - (a->file < b->file);
}

/* Where in its cycle a recursion ends differs from run to run, so its calls are given in the order
 * of the file, once each. False, with no change, if none repeats. */
static bool keep_repeated(crash_record *crash) {
    crash_frame sorted[CRASH_MOST_FRAMES];
    memcpy(sorted, crash->frames, sizeof sorted);
    qsort(sorted, crash->count, sizeof *sorted, compare_frames);
    uint32_t kept = 0;
    for (uint32_t i = 1; i < crash->count; i++)
        if (compare_frames(&sorted[i - 1], &sorted[i]) == 0 &&
            (!kept || compare_frames(&crash->frames[kept - 1], &sorted[i]) != 0))
            crash->frames[kept++] = sorted[i];
    if (kept) crash->count = kept;
    return kept > 0;
}

void backtrace_describe(const crash_record *noted, text *out) {
    static const Dwfl_Callbacks local_files = {.find_debuginfo = find_debug_file};
    crash_record crash = *noted;
    if (crash.count > CRASH_MOST_FRAMES) return;
    crash.paths[sizeof crash.paths - 1] = '\0';
    if (noted->overflowed)
        text_printf(out, "\nthe stack overflowed%s",
                    keep_repeated(&crash) ? "; these calls repeat:" : "");
    Dwfl *session = NULL;
    Dwfl_Module *module = NULL;
    for (uint32_t i = 0; i < crash.count && i < MOST_SHOWN; i++) {
        const crash_frame *frame = &crash.frames[i];
        const char *path = crash.paths + frame->file % sizeof crash.paths;
        if (!i || frame->file != frame[-1].file) {
            dwfl_end(session);
            session = dwfl_begin(&local_files);
            module = session ? dwfl_report_elf(session, path, path, -1, 0, true) : NULL;
            if (session) dwfl_report_end(session, NULL, NULL);
        }
        add_call(out, module, path, frame->offset);
    }
    if (crash.count > MOST_SHOWN) text_printf(out, "\nand further calls");
    dwfl_end(session);
}
