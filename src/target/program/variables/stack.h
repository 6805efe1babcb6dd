/* The locals of the game's functions that are on the stack.
 *
 * Each look-up unwinds the stack afresh, so it is right after any restore. Only what depends on
 * nothing but an address in the code is kept: how to unwind from there, and what is in scope. */
#pragma once

#include "target/program/variables/types.h"

typedef struct local {
    const char *name;
    Dwarf_Die die;
    const data_type *type;
    bool is_const;
    location where;
} local;

/* The locals that are in scope in one call of a function, innermost first. */
typedef struct local_scope {
    const local *items;
    size_t count;
    stack_frame frame;
} local_scope;

/* Finds the innermost call of a function, from here, or from a frame that a signal has stopped. */
bool stack_find_function(const char *function, const stack_frame *stopped, local_scope *out);

/* Finds the innermost call that has the local with this DIE, and gives that local alone. */
bool stack_find_local(uintptr_t die_addr, local_scope *out);

/* Appends the names of the game's functions that are on the stack, for a message. */
void stack_list_functions(struct error *error);
