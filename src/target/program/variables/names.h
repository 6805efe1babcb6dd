/* An index of the names that the game declares outside the standard library, built from its debug
 * information. lookup.h finds an adapter's name in it. */
#pragma once

#include "base/text.h"
#include "target/program/variables/location.h"

/* In order of preference, where they share a name. */
typedef enum name_kind { NAME_VARIABLE, NAME_ENUMERATOR, NAME_SCOPE, NAME_FUNCTION } name_kind;

typedef struct name_entry {
    const char *name;
    name_kind kind;
    struct name_entry *parent;   /* a namespace, class, enum or function, or NULL */
    struct name_entry *namesake; /* the next with the same bare name */
    bool is_transparent;         /* its members are its parent's too, as a plain enum's are */
    bool is_ambiguous;           /* different types have this name */
    Dwarf_Die die;
    const module *module;
    location where;    /* of a variable or an enumerator */
    uintptr_t address; /* of a variable that lies whole in memory, or of a function's code, or 0 */
    char *qualified;   /* see names_qualified */
} name_entry;

typedef LIST(name_entry *) name_list;

extern name_list names;

/* What one run of the compiler gave. */
typedef struct source_unit {
    Dwarf_Die die;
    const module *module;
    bool has_code; /* it is not one of types alone */
} source_unit;

typedef LIST(source_unit) unit_list;

extern unit_list units;

/* Indexes the modules that have been loaded since the last call. */
void names_update(void);

/* The first entry with this bare name, or NULL. The rest follow by `namesake`. */
name_entry *names_first(const char *name);

const char *names_qualified(name_entry *entry);

/* The source file that was compiled to give the entry. */
const char *names_unit(name_entry *entry);

/* The entry for a function's or a variable's DIE, or for the DIE that declares it, or NULL. */
name_entry *names_of_die(Dwarf_Die *die);

/* The variable or the enumerator whose own DIE is there, or NULL. */
name_entry *names_with_die(uintptr_t addr);

/* Whether a DIE lies in the namespace std. */
bool names_is_standard(Dwarf_Die *die);

/* Replaces the declaration of a type with its definition, if some other unit has that. */
bool names_define(Dwarf_Die *type);
