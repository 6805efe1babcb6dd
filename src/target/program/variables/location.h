/* Where a variable's bytes are: DWARF's location expressions, for x86-64. An optimised variable may
 * lie in several pieces, of which some are computed and some are gone. */
#pragma once

#include "target/program/variables/modules.h"

/* The registers that a call preserves. The others are lost by the time that a frame ends. */
enum { KEPT_REGISTERS = 6, REGISTER_SP = 7, REGISTER_PC = 16 };
extern const uint8_t kept_registers[KEPT_REGISTERS];

/* A function's call that has not returned. */
typedef struct stack_frame {
    uintptr_t pc, sp;
    uintptr_t cfa;  /* the canonical frame address: its caller's sp */
    uintptr_t base; /* what its locals are counted from */
    uintptr_t registers[KEPT_REGISTERS];
    uintptr_t saved_at[KEPT_REGISTERS]; /* where it will get each back from, or 0 */
} stack_frame;

/* False if the frame does not have the register with that DWARF number. */
bool frame_register(const stack_frame *frame, uint64_t number, uintptr_t *out);

/* Nowhere, when zeroed. */
typedef struct location {
    const module *module;
    Dwarf_Attribute attribute;
    Dwarf_Op *operations;
    size_t count;
    bool is_constant;
} location;

/* What an attribute of `die` says for the code at `pc`, which is 0 for a global. */
location location_of(Dwarf_Die *die, unsigned attribute, const module *in, uintptr_t pc);

typedef enum piece_kind {
    PIECE_GONE,
    PIECE_MEMORY,
    PIECE_REGISTER, /* `at` is where it is saved */
    PIECE_CONSTANT, /* `at` is in the debug information */
    PIECE_COMPUTED  /* `at` is the value itself */
} piece_kind;

typedef struct piece {
    piece_kind kind;
    uintptr_t at;
    size_t size; /* SIZE_MAX if it is the only one */
} piece;

enum { MOST_PIECES = 32 };

typedef struct piece_list {
    size_t count;
    piece items[MOST_PIECES];
} piece_list;

/* `frame` is NULL for a global. `object` is the address that a base class's location starts from.
 */
void location_evaluate(const location *self, const stack_frame *frame, uintptr_t object,
                       piece_list *out);

/* The address of a variable that lies whole in memory, or 0. */
uintptr_t location_address(const location *self, const stack_frame *frame, uintptr_t object);

/* These are false, instead of crashing, if the game's memory cannot be read or written there. */
bool game_read(uintptr_t address, void *out, size_t size);
bool game_write(uintptr_t address, const void *bytes, size_t size);
