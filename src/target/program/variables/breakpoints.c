#include "target/program/variables/breakpoints.h"

#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "agent/signals.h"
#include "base/path.h"

enum { PAGE = 4096, TRAP_INSTRUCTION = 0xCC, SINGLE_STEP_FLAG = 0x100 };

typedef struct breakpoint {
    uint8_t *at, original;
} breakpoint;

static LIST(breakpoint) breakpoints;
static void (*when_reached)(const stack_frame *stopped);

static void patch(uint8_t *at, uint8_t byte) {
    uint8_t *page = at - (uintptr_t)at % PAGE;
    if (mprotect(page, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) memory_exhausted();
    *at = byte;
    mprotect(page, PAGE, PROT_READ | PROT_EXEC);
}

static const breakpoint *breakpoint_at(uintptr_t address) {
    for (size_t i = 0; i < breakpoints.count; i++)
        if ((uintptr_t)breakpoints.items[i].at == address) return &breakpoints.items[i];
    return NULL;
}

static bool take_trap(void *context) {
    static const int places[KEPT_REGISTERS] = {REG_RBX, REG_RBP, REG_R12,
                                               REG_R13, REG_R14, REG_R15};
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (registers[REG_EFL] & SINGLE_STEP_FLAG) {
        registers[REG_EFL] &= ~SINGLE_STEP_FLAG;
        for (size_t i = 0; i < breakpoints.count; i++)
            if (*breakpoints.items[i].at != TRAP_INSTRUCTION)
                patch(breakpoints.items[i].at, TRAP_INSTRUCTION);
        return true;
    }
    const breakpoint *reached = breakpoint_at((uintptr_t)registers[REG_RIP] - 1);
    if (!reached) return false;
    stack_frame stopped = {.pc = (uintptr_t)registers[REG_RIP],
                           .sp = (uintptr_t)registers[REG_RSP]};
    for (size_t i = 0; i < KEPT_REGISTERS; i++)
        stopped.registers[i] = (uintptr_t)registers[places[i]];
    when_reached(&stopped);
    patch(reached->at, reached->original);
    registers[REG_RIP]--;
    registers[REG_EFL] |= SINGLE_STEP_FLAG;
    return true;
}

typedef struct row {
    Dwarf_Line *line;
    Dwarf_Addr address;
    bool is_end; /* of a sequence: it is past the last instruction */
} row;

static row row_at(Dwarf_Lines *table, size_t index) {
    row self = {.line = dwarf_onesrcline(table, index)};
    dwarf_lineaddr(self.line, &self.address);
    dwarf_lineendsequence(self.line, &self.is_end);
    return self;
}

/* The rows of code that the linker has dropped count up from 0, and may reach into real code, where
 * they would split an instruction. This gives the first row that is past them all. */
static size_t first_real_row(Dwarf_Die *unit, Dwarf_Lines *table, size_t count) {
    size_t first = 0;
    if (!count || row_at(table, 0).address > 1) return first;
    for (size_t i = 0; i < count; i++) {
        row each = row_at(table, i);
        if (!each.is_end) continue;
        bool is_real = false;
        Dwarf_Addr base, start, end;
        for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;)
            is_real = is_real || (start > 1 && end == each.address);
        if (!is_real) first = i + 1;
    }
    return first;
}

static bool is_within(Dwarf_Line *line, const source_lines *wanted) {
    int number = 0;
    dwarf_lineno(line, &number);
    if (number < wanted->first || number > wanted->last) return false;
    const char *file = dwarf_linesrc(line, NULL, NULL);
    return file && strcmp(path_name(file), path_name(wanted->path)) == 0;
}

void breakpoints_add(const source_lines *lines, void (*reached)(const stack_frame *stopped)) {
    OUTSIDE_THE_GAME;
    when_reached = reached;
    signals_trapped = take_trap;
    for (source_unit *unit = units.items; unit < units.items + units.count; unit++) {
        Dwarf_Lines *table;
        size_t rows;
        if (!unit->has_code || dwarf_getsrclines(&unit->die, &table, &rows) != 0) continue;
        bool follows = false;
        for (size_t i = first_real_row(&unit->die, table, rows); i < rows; i++) {
            row each = row_at(table, i);
            bool is_wanted = !each.is_end && is_within(each.line, lines);
            uintptr_t address = unit->module->bias + each.address;
            if ((is_wanted || follows) && !each.is_end && !breakpoint_at(address)) {
                uint8_t *at = (uint8_t *)address; /* NOLINT(performance-no-int-to-ptr) */
                LIST_PUSH(&breakpoints, (breakpoint){at, *at});
                patch(at, TRAP_INSTRUCTION);
            }
            follows = is_wanted;
        }
    }
}
