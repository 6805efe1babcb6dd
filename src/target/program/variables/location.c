#include "target/program/variables/location.h"

#include <dwarf.h>

#include "agent/crash.h"

enum { DEEPEST = 32 };

const uint8_t kept_registers[KEPT_REGISTERS] = {3, 6, 12, 13, 14, 15}; /* rbx, rbp, r12 to r15 */

bool game_read(uintptr_t address, void *out, size_t size) {
    return crash_try_copy(out, (const void *)address, size); /* NOLINT(performance-no-int-to-ptr) */
}

bool game_write(uintptr_t address, const void *bytes, size_t size) {
    return crash_try_copy((void *)address, bytes, size); /* NOLINT(performance-no-int-to-ptr) */
}

bool frame_register(const stack_frame *frame, uint64_t number, uintptr_t *out) {
    if (!frame) return false;
    *out = frame->sp;
    for (size_t i = 0; i < KEPT_REGISTERS; i++) {
        if (kept_registers[i] != number) continue;
        *out = frame->registers[i];
        return true;
    }
    return number == REGISTER_SP;
}

location location_of(Dwarf_Die *die, unsigned attribute, const module *in, uintptr_t pc) {
    OUTSIDE_THE_GAME;
    location self = {.module = in};
    if (!dwarf_attr_integrate(die, attribute, &self.attribute))
        self.is_constant = dwarf_attr_integrate(die, DW_AT_const_value, &self.attribute) != NULL;
    else if (dwarf_getlocation_addr(&self.attribute, pc ? pc - in->bias : 0, &self.operations,
                                    &self.count, 1) != 1)
        self.count = 0;
    return self;
}

static piece constant_piece(Dwarf_Attribute *attribute) {
    Dwarf_Block block;
    Dwarf_Word number;
    const char *string = dwarf_formstring(attribute);
    if (string) return (piece){PIECE_CONSTANT, (uintptr_t)string, SIZE_MAX};
    if (dwarf_formblock(attribute, &block) == 0)
        return (piece){PIECE_CONSTANT, (uintptr_t)block.data, SIZE_MAX};
    if (dwarf_formudata(attribute, &number) == 0) return (piece){PIECE_COMPUTED, number, SIZE_MAX};
    return (piece){PIECE_GONE, 0, SIZE_MAX};
}

static piece register_piece(const stack_frame *frame, uint64_t number) {
    for (size_t i = 0; frame && i < KEPT_REGISTERS; i++)
        if (kept_registers[i] == number && frame->saved_at[i])
            return (piece){.kind = PIECE_REGISTER, .at = frame->saved_at[i]};
    piece copy = {.kind = PIECE_COMPUTED};
    return frame_register(frame, number, &copy.at) ? copy : (piece){0};
}

/* For an operation that pushes a number and takes none. */
static bool operand(location *self, const Dwarf_Op *operation, const stack_frame *frame,
                    uintptr_t *out) {
    uint8_t atom = operation->atom;
    Dwarf_Attribute indexed;
    Dwarf_Addr address = operation->number;
    bool is_known = true;
    *out = 0;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
        *out = atom - DW_OP_lit0;
    } else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
        *out = operation->number;
    } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
        is_known = frame_register(frame, atom - DW_OP_breg0, out);
        *out += operation->number;
    } else if (frame && frame->base && atom == DW_OP_fbreg) {
        *out = frame->base + operation->number;
    } else if (frame && atom == DW_OP_call_frame_cfa) {
        *out = frame->cfa;
    } else if (atom == DW_OP_addr || atom == DW_OP_addrx || atom == DW_OP_GNU_addr_index) {
        if (atom != DW_OP_addr)
            is_known = dwarf_getlocation_attr(&self->attribute, operation, &indexed) == 0 &&
                       dwarf_formaddr(&indexed, &address) == 0;
        is_known = is_known && address; /* 0 is for what the linker has dropped */
        *out = self->module->bias + address;
    } else {
        is_known = false;
    }
    return is_known;
}

/* For one that replaces the top number. */
static bool unary(const location *self, const Dwarf_Op *operation, uintptr_t *top) {
    uintptr_t before = *top;
    switch (operation->atom) {
    case DW_OP_plus_uconst:
        *top += operation->number;
        return true;
    case DW_OP_neg:
        *top = -before;
        return true;
    case DW_OP_not:
        *top = ~before;
        return true;
    case DW_OP_deref:
        return game_read(before, top, sizeof *top);
    case DW_OP_deref_size:
        *top = 0;
        return operation->number <= sizeof *top && game_read(before, top, operation->number);
    case DW_OP_form_tls_address:
    case DW_OP_GNU_push_tls_address:
        *top += self->module->thread_locals;
        return self->module->thread_locals != 0;
    default:
        return false;
    }
}

static bool binary(uint8_t atom, uintptr_t *left, uintptr_t right) {
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_or:
        *left |= right;
        return true;
    case DW_OP_xor:
        *left ^= right;
        return true;
    case DW_OP_shl:
        *left <<= right % 64;
        return true;
    case DW_OP_shr:
        *left >>= right % 64;
        return true;
    case DW_OP_shra:
        *left = (uintptr_t)((intptr_t)*left >> right % 64);
        return true;
    case DW_OP_eq:
        *left = *left == right;
        return true;
    case DW_OP_ne:
        *left = *left != right;
        return true;
    default:
        return false;
    }
}

/* A piece that needs any other operation, such as a register's value on entry, counts as gone. */
static piece evaluate_piece(location *self, const Dwarf_Op *first, const Dwarf_Op *end,
                            const stack_frame *frame, uintptr_t object) {
    uintptr_t stack[DEEPEST];
    size_t depth = 0;
    if (object) stack[depth++] = object;
    for (const Dwarf_Op *next = first; next < end; next++) {
        uint8_t atom = next->atom;
        Dwarf_Block block;
        if (depth == DEEPEST) return (piece){0};
        if (atom >= DW_OP_reg0 && atom <= DW_OP_reg31 && next + 1 == end)
            return register_piece(frame, atom - DW_OP_reg0);
        if (atom == DW_OP_implicit_value &&
            dwarf_getlocation_implicit_value(&self->attribute, next, &block) == 0)
            return (piece){.kind = PIECE_CONSTANT, .at = (uintptr_t)block.data};
        if (atom == DW_OP_stack_value && depth)
            return (piece){.kind = PIECE_COMPUTED, .at = stack[depth - 1]};
        if (atom == DW_OP_dup && depth) {
            stack[depth] = stack[depth - 1];
            depth++;
        } else if (operand(self, next, frame, &stack[depth])) {
            depth++;
        } else if (depth > 1 && binary(atom, &stack[depth - 2], stack[depth - 1])) {
            depth--;
        } else if (!depth || !unary(self, next, &stack[depth - 1])) {
            return (piece){0};
        }
    }
    return depth ? (piece){.kind = PIECE_MEMORY, .at = stack[depth - 1]} : (piece){0};
}

void location_evaluate(const location *self, const stack_frame *frame, uintptr_t object,
                       piece_list *out) {
    OUTSIDE_THE_GAME;
    location copy = *self; /* libdw takes nothing as const */
    out->count = 0;
    if (self->is_constant) out->items[out->count++] = constant_piece(&copy.attribute);
    for (size_t first = 0, end; first < self->count && out->count < MOST_PIECES; first = end + 1) {
        const Dwarf_Op *operations = self->operations;
        for (end = first; end < self->count && operations[end].atom != DW_OP_piece; end++)
            if (operations[end].atom == DW_OP_bit_piece) return;
        piece *found = &out->items[out->count++];
        *found = evaluate_piece(&copy, operations + first, operations + end, frame, object);
        found->size = end < self->count ? operations[end].number : SIZE_MAX;
    }
}

uintptr_t location_address(const location *self, const stack_frame *frame, uintptr_t object) {
    piece_list pieces;
    location_evaluate(self, frame, object, &pieces);
    bool is_whole = pieces.count == 1 && pieces.items[0].size == SIZE_MAX;
    return is_whole && pieces.items[0].kind == PIECE_MEMORY ? pieces.items[0].at : 0;
}
