/* How the game's source files use each name, which tells a tuning number from run-time state.
 *
 * Debug information does not say who writes a variable, so this reads the files that it names, as
 * tokens. It knows nothing of types: all variables of one name count as one, and so do all members.
 * Call these OUTSIDE_THE_GAME. */
#pragma once

#include "target/program/variables/names.h"

typedef struct source_lines {
    const char *path;
    int first, last;
    bool takes_address; /* and does not assign it outright */
} source_lines;

typedef struct usage {
    bool is_read;              /* anywhere but in a function that has just assigned it */
    bool is_stepped;           /* by ++, += or the like */
    bool is_cleared;           /* a statement assigns 0 to it */
    bool is_initialised;       /* where it is declared */
    unsigned values;           /* the most different ones that the statements of one file assign */
    double literal;            /* the number that all of them assign, or 0 */
    LIST(source_lines) writes; /* the statements that may give it a value */
} usage;

/* `as_member` is for a name after a dot or an arrow. */
const usage *usage_of(const char *name, bool as_member);

/* Whether a DIE is declared in the game's own code, and not in a library's. */
bool usage_is_games(Dwarf_Die *die);

/* Whether the file that declares it is on this machine. If not, usage_of knows too little. */
bool usage_has_source(Dwarf_Die *die);
