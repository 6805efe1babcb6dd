#include "target/program/variables/stack.h"

#include <dwarf.h>
#include <string.h>

#include "base/hash.h"
#include "base/table.h"
#include "target/program/variables/lookup.h"

enum { FROM_CFA = 255 };

/* An address in a frame. Compilers use no other form, even for a frame that they realign. */
typedef struct frame_rule {
    bool exists, is_indirect;
    uint8_t from; /* a register, or FROM_CFA */
    uintptr_t offset;
} frame_rule;

typedef struct scope_range {
    const name_entry *function;
    size_t first, count; /* in `locals` */
} scope_range;

/* All that is known about one return address. */
typedef struct call_site {
    frame_rule cfa, return_address, saved[KEPT_REGISTERS];
    location base;
    LIST(scope_range) functions; /* innermost first: those inlined, then the one that holds them */
    LIST(local) locals;
} call_site;

static LIST(call_site *) sites;
static table by_pc;

static frame_rule rule_from(const Dwarf_Op *operations, size_t count) {
    frame_rule rule = {.exists = count > 0, .from = FROM_CFA};
    for (const Dwarf_Op *next = operations; count--; next++) {
        if (next->atom == DW_OP_bregx) {
            rule.from = (uint8_t)next->number;
            rule.offset = next->number2;
        } else if (next->atom >= DW_OP_breg0 && next->atom <= DW_OP_breg31) {
            rule.from = next->atom - DW_OP_breg0;
            rule.offset = next->number;
        } else if (next->atom == DW_OP_plus_uconst) {
            rule.offset += next->number;
        } else if (next->atom == DW_OP_deref) {
            rule.is_indirect = true;
        } else if (next->atom != DW_OP_call_frame_cfa) {
            rule.exists = false;
        }
    }
    return rule;
}

static frame_rule rule_for_register(Dwarf_Frame *rules, int number) {
    Dwarf_Op room[3], *operations;
    size_t count;
    if (dwarf_frame_register(rules, number, room, &operations, &count) != 0) count = 0;
    return count ? rule_from(operations, count) : (frame_rule){0};
}

static void learn_unwinding(call_site *site, module *in, uintptr_t pc) {
    Dwarf_Frame *rules;
    if (dwarf_cfi_addrframe(module_unwinding(in), pc - in->bias, &rules) != 0 &&
        dwarf_cfi_addrframe(dwarf_getcfi(in->dwarf), pc - in->bias, &rules) != 0)
        return;
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_frame_cfa(rules, &operations, &count) == 0) site->cfa = rule_from(operations, count);
    site->return_address = rule_for_register(rules, REGISTER_PC);
    for (size_t i = 0; i < KEPT_REGISTERS; i++)
        site->saved[i] = rule_for_register(rules, kept_registers[i]);
    free(rules);
}

/* Adds the locals of a function or a block that holds `pc`, after those of the blocks within it.
 * Those of the function at hand begin at `*first`. */
static void learn_block(call_site *site, Dwarf_Die *block, const module *in, uintptr_t pc,
                        size_t *first) {
    FOR_EACH_CHILD (die, block) {
        int tag = dwarf_tag(&die);
        if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
            dwarf_haspc(&die, pc - in->bias) == 1)
            learn_block(site, &die, in, pc, first);
    }
    FOR_EACH_CHILD (die, block) {
        int tag = dwarf_tag(&die);
        if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) || !dwarf_diename(&die) ||
            dwarf_hasattr(&die, DW_AT_declaration))
            continue;
        local found = {.name = dwarf_diename(&die),
                       .die = die,
                       .type = type_of(&die),
                       .is_const = die_is_const(&die),
                       .where = location_of(&die, DW_AT_location, in, pc)};
        LIST_PUSH(&site->locals, found);
    }
    if (dwarf_tag(block) == DW_TAG_lexical_block) return;
    scope_range range = {names_of_die(block), *first, site->locals.count - *first};
    if (range.function) LIST_PUSH(&site->functions, range);
    *first = site->locals.count;
}

static void learn_locals(call_site *site, const module *in, uintptr_t pc) {
    for (size_t i = 0; i < names.count; i++) {
        name_entry *function = names.items[i];
        if (function->kind != NAME_FUNCTION || function->module != in || !function->address ||
            dwarf_haspc(&function->die, pc - in->bias) != 1)
            continue;
        site->base = location_of(&function->die, DW_AT_frame_base, in, pc);
        learn_block(site, &function->die, in, pc, &(size_t){0});
        return;
    }
}

static const call_site *site_at(uintptr_t return_address) {
    const uint32_t *place = table_find(&by_pc, hash_add(0, return_address));
    if (place) return sites.items[*place];
    OUTSIDE_THE_GAME;
    uintptr_t pc = return_address - 1; /* within the call */
    call_site *site = memory_new(1, sizeof *site);
    module *in = module_at(pc);
    if (in) learn_unwinding(site, in, pc);
    if (in && in->dwarf) learn_locals(site, in, pc);
    *table_put(&by_pc, hash_add(0, return_address), NULL) = (uint32_t)sites.count;
    LIST_PUSH(&sites, site);
    return site;
}

/* Unwinding. */

static uintptr_t word_at(uintptr_t address) {
    return *(const uintptr_t *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static uintptr_t follow(const frame_rule *rule, const stack_frame *frame) {
    uintptr_t start = frame->cfa;
    if (rule->from != FROM_CFA && !frame_register(frame, rule->from, &start)) return 0;
    return rule->is_indirect ? word_at(start + rule->offset) : start + rule->offset;
}

static void step_to_caller(const call_site *site, stack_frame *frame) {
    for (size_t i = 0; i < KEPT_REGISTERS; i++)
        if (site->saved[i].exists) frame->saved_at[i] = follow(&site->saved[i], frame);
    frame->pc = word_at(follow(&site->return_address, frame));
    frame->sp = frame->cfa;
    for (size_t i = 0; i < KEPT_REGISTERS; i++)
        if (site->saved[i].exists) frame->registers[i] = word_at(frame->saved_at[i]);
}

static uintptr_t base_of(const call_site *site, const stack_frame *frame) {
    uintptr_t base;
    uint8_t first = site->base.count == 1 ? site->base.operations[0].atom : 0;
    if (first >= DW_OP_reg0 && first <= DW_OP_reg31)
        return frame_register(frame, first - DW_OP_reg0, &base) ? base : 0;
    return first == DW_OP_call_frame_cfa ? frame->cfa : location_address(&site->base, frame, 0);
}

/* Whether a call is the one that is wanted. If so, it may narrow `found`. */
typedef bool call_test(const name_entry *function, local_scope *found, void *wanted);

__attribute__((noinline)) static bool find_call(call_test *is_wanted, void *wanted,
                                                const stack_frame *stopped, local_scope *out) {
    uintptr_t now[KEPT_REGISTERS + 2];
    __asm__ volatile("movq %%rbx, 0(%1); movq %%rbp, 8(%1); movq %%r12, 16(%1);"
                     "movq %%r13, 24(%1); movq %%r14, 32(%1); movq %%r15, 40(%1);"
                     "movq %%rsp, 48(%1); leaq 0(%%rip), %%rax; movq %%rax, 56(%1)"
                     : "=m"(now)
                     : "D"(now)
                     : "rax");
    stack_frame *frame = &out->frame;
    *frame = (stack_frame){.sp = now[KEPT_REGISTERS], .pc = now[KEPT_REGISTERS + 1]};
    memcpy(frame->registers, now, sizeof frame->registers);
    if (stopped) *frame = *stopped;
    for (;;) {
        const call_site *site = site_at(frame->pc);
        if (!site->cfa.exists || !site->return_address.exists) return false;
        frame->cfa = follow(&site->cfa, frame);
        if (frame->cfa <= frame->sp) return false;
        for (size_t i = 0; i < site->functions.count; i++) {
            const scope_range *range = &site->functions.items[i];
            out->items = range->count ? &site->locals.items[range->first] : NULL;
            out->count = range->count;
            if (!is_wanted(range->function, out, wanted)) continue;
            frame->base = base_of(site, frame);
            return true;
        }
        step_to_caller(site, frame);
    }
}

static bool is_named(const name_entry *function, local_scope *found, void *name) {
    (void)found;
    return lookup_matches(function, name);
}

bool stack_find_function(const char *function, const stack_frame *stopped, local_scope *out) {
    return find_call(is_named, (void *)function, stopped, out);
}

static bool has_local(const name_entry *function, local_scope *found, void *die_addr) {
    (void)function;
    for (size_t i = 0; i < found->count; i++) {
        if ((uintptr_t)found->items[i].die.addr != *(uintptr_t *)die_addr) continue;
        found->items += i;
        found->count = 1;
        return true;
    }
    return false;
}

bool stack_find_local(uintptr_t die_addr, local_scope *out) {
    return find_call(has_local, &die_addr, NULL, out);
}

static bool add_to_message(const name_entry *function, local_scope *found, void *context) {
    (void)found;
    struct error *error = context;
    bool is_first = error->message[strlen(error->message) - 1] == ':';
    error_set(error, "%s%s %s", error->message, is_first ? "" : ",", function->name);
    return false;
}

void stack_list_functions(struct error *error) {
    find_call(add_to_message, error, NULL, &(local_scope){0});
}
