/* A variable of the game, or a part of one, and the ways from one to another. */
#pragma once

#include "target/program/variables/stack.h"

/* A snapshot may hold one. */
typedef struct lvalue {
    type_id type;
    uintptr_t address;

    /* If not 0, the DIE of a variable that does not lie whole in memory. Its pieces are then found
     * again at each use, and `address` is an offset into it. */
    uintptr_t scattered;

    const char *name;        /* for messages; it lies in the debug information */
    uint8_t first_bit, bits; /* of a bit-field */
    bool is_const;
    type_id pointee; /* if a pointer led here, what that is declared to point to */
} lvalue;

lvalue value_of_global(name_entry *variable);
lvalue value_of_local(const local *variable, const stack_frame *frame);

/* Finds a member. `object` becomes the virtual base that has it, if one does. */
bool value_member(lvalue *object, const char *name, const member **found, struct error *error);

/* For one that is neither static nor a method. */
lvalue value_of_member(const lvalue *object, const member *field);

/* An item of an array or a vector, or one beside what a pointer has led to. */
bool value_item(const lvalue *list, int64_t index, lvalue *out, struct error *error);

/* UNKNOWN_COUNT if it is no array or vector, or does not say. */
bool value_count(const lvalue *list, size_t *count, struct error *error);

/* What a pointer or a reference leads to, as the class that it really is. A null pointer leads to
 * the address 0. */
bool value_follow(const lvalue *pointer, lvalue *out, struct error *error);

/* Goes on from `*at` by a path such as ".items[2].x", through any pointers. */
bool value_walk(lvalue *at, const char *path, struct error *error);

bool value_read(const lvalue *self, size_t offset, void *out, size_t size, struct error *error);
bool value_write(const lvalue *self, size_t offset, const void *bytes, size_t size,
                 struct error *error);

/* For a bool, an integer or a real. `whole` is exact, for the first two. */
typedef struct scalar {
    bool is_whole;
    int64_t whole;
    double real;
} scalar;

scalar scalar_of(double number);
bool value_get(const lvalue *self, scalar *out, struct error *error);

/* Fails if the variable cannot hold the number. */
bool value_set(const lvalue *self, scalar number, struct error *error);
