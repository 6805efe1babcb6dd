/* Names for a module's memory, from the symbol tables of its files. */
#pragma once

#include "snapshot/region.h"
#include "target/target.h"

typedef struct symbol {
    region extent;
    char *name;
} symbol;

/* The caller sets the first two, and zeroes the rest. It lasts as long as the process. */
typedef struct symbols {
    region declared;  /* the state that the game declares */
    const void *code; /* anywhere in the module */
    LIST(symbol) variables;
    LIST(const void *) libraries_read;
    region_list found; /* by id, less one */
} symbols;

/* The variable that holds `address`. Without a symbol for it, the word. */
state_variable symbols_find(symbols *self, const char *address);

region symbols_extent(const symbols *self, uint32_t id);
