/* The executable and the libraries of this process, as files: their debug information, their
 * symbols, and the rules for unwinding their frames.
 *
 * Everything that this folder learns from those files is kept for good, in memory that no snapshot
 * holds. What has been learnt so far differs from one process to the next, so nothing that a
 * snapshot holds may point there. It names a DIE (an entry of the debug information) by its `addr`,
 * which lies in the mapped file. */
#pragma once

#include <elfutils/libdw.h>
#include <stdint.h>

#include "agent/agent.h"
#include "base/memory.h"

static inline bool leave_the_game(void) {
    bool was_inside = agent_inside;
    agent_inside = false;
    return was_inside;
}

static inline void return_to_the_game(const bool *was_inside) {
    agent_inside = *was_inside;
}

/* Until the end of the block, malloc and files are the checker's. Every call of libdw needs this,
 * and Lua may not be called meanwhile. */
#define OUTSIDE_THE_GAME                                                                           \
    __attribute__((cleanup(return_to_the_game), unused)) const bool was_inside = leave_the_game()

typedef struct symbol {
    uintptr_t address;
    size_t size;
    const char *name;
} symbol;

typedef struct module {
    char *path;
    uintptr_t bias;       /* added to the file's addresses */
    uintptr_t start, end; /* in memory */
    uintptr_t thread_locals;
    Elf *file, *debug_file;
    Dwarf *dwarf; /* only the game's own modules have it */
    Dwarf_CFI *unwinding;
    LIST(symbol) symbols;
} module;

typedef LIST(module *) module_list;

/* The executable is first. */
extern module_list modules;

/* Adds those that have been loaded since the last call. */
void modules_update(void);

/* Each of these gives NULL if there is none. */
module *module_at(uintptr_t address);
Dwarf_CFI *module_unwinding(module *self);
const symbol *modules_symbol_at(uintptr_t address);
Dwarf_Die *modules_die_at(uintptr_t addr, Dwarf_Die *out);

/* The executable's copy of a library's global, which is then the one in use, or 0. */
uintptr_t modules_copy_of(const char *symbol_name);

/* Whether a library or a source file belongs to the system, and so not to the game. */
bool is_system_path(const char *path);

/* An attribute of a DIE, or of the one that it completes. */
Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word otherwise);
Dwarf_Die *die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *out);

/* Whether a variable or a member is. */
bool die_is_const(Dwarf_Die *die);
bool die_is_volatile(Dwarf_Die *die);

/* The file that declares it, as its unit names that, or NULL. */
const char *die_file(Dwarf_Die *die);

/* The whole path of a file that the DIE's unit names, or "" for NULL. For free(). */
char *die_source(Dwarf_Die *die, const char *name);

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (Dwarf_Die child, *more_##child = dwarf_child(parent, &(child)) == 0 ? &(child) : NULL;    \
         more_##child; more_##child = dwarf_siblingof(&(child), &(child)) == 0 ? &(child) : NULL)
