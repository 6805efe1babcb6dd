/* The game's types, reduced to what an adapter can do with them. */
#pragma once

#include "target/program/variables/names.h"

typedef enum type_kind {
    TYPE_OPAQUE, /* void, a function, or a type that the program only declares */
    TYPE_BOOL,
    TYPE_INTEGER, /* or an enum */
    TYPE_REAL,
    TYPE_POINTER, /* or a smart one */
    TYPE_REFERENCE,
    TYPE_ARRAY, /* or a std::array */
    TYPE_VECTOR,
    TYPE_STRING, /* a std::string */
    TYPE_RECORD  /* a struct, class or union */
} type_kind;

/* The same in every process of the game, so a snapshot may hold it. */
typedef uint64_t type_id;

#define UNKNOWN_COUNT SIZE_MAX

typedef struct data_type {
    type_id id;
    type_kind kind;
    const char *name; /* or NULL */
    size_t size;
    size_t count; /* of an array */
    bool is_signed, is_enum;
    bool is_char;     /* plain char, of which strings are made */
    bool is_row;      /* of an array of arrays */
    bool is_standard; /* it belongs to the C++ library */
    bool is_libcxx;   /* a string of LLVM's library, and not of GNU's */
    bool has_vtable;
    Dwarf_Die die;
    type_id target; /* what it points to, or holds */
} data_type;

const data_type *type_with_id(type_id id);

/* The type of a variable, a member or a function's result. */
const data_type *type_of(Dwarf_Die *die);

typedef struct member {
    const char *name;
    const data_type *type; /* NULL for a static member or a method */
    size_t offset;
    uint8_t first_bit, bits; /* of a bit-field */
    bool is_const;
    Dwarf_Die die;
    name_entry *entry; /* of those, unless the program has left it out */

    /* If it has operations, the name is to be looked up again in `type`, a virtual base. They lead
     * there from `offset`. */
    location base;
} member;

typedef LIST(member) member_list;

/* With those of its bases and anonymous members. Of two with one name, the first hides the other.
 */
const member_list *type_members(const data_type *record);
const member *type_member(const data_type *record, const char *name);

/* The class that an object with this pointer to a vtable really has, or NULL. */
const data_type *type_with_vtable(uintptr_t vtable);

/* Finds where in `record` its base class `base` lies, unless that is a virtual one. */
bool type_base_offset(const data_type *record, const data_type *base, size_t *offset);
