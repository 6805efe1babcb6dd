#include "target/program/redirect.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "agent/agent.h"
#include "agent/stop.h"
#include "target/program/platform.h"

enum { PAGE = 4096, RETURN = 0xC3, JUMP_ADDRESS_AT = 2 };

any_function redirect_find_one(const char *name, const char *neighbor) {
    void *found = program_symbol(name);
    if (!found) found = dlsym(RTLD_NEXT, name);
    if (!found && neighbor) found = program_symbol_beside(dlsym(RTLD_NEXT, neighbor), name);
    dlerror();
    any_function function;
    memcpy((void *)&function, (void *)&found, sizeof function);
    return function;
}

void redirect_find(redirection *all, size_t count, const char *neighbor) {
    for (size_t i = 0; i < count; i++) all[i].from = redirect_find_one(all[i].name, neighbor);
}

static void set_one(redirection *self, bool on) {
    /* movabs $to, %rax; jmp *%rax */
    unsigned char jump[JUMP_BYTES] = {0x48, 0xB8, [10] = 0xFF, 0xE0}, *code;
    memcpy(jump + JUMP_ADDRESS_AT, (void *)&self->to, sizeof self->to);
    if (!self->to) jump[0] = RETURN;
    memcpy((void *)&code, (void *)&self->from, sizeof code);
    size_t size = self->to ? JUMP_BYTES : 1, into_page = (uintptr_t)code % PAGE;
    if (mprotect(code - into_page, into_page + size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        stop_refused("this system does not let %s be replaced: %s", self->name, strerror(errno));
    if (on) memcpy(self->saved, code, size);
    memcpy(code, on ? jump : self->saved, size);
    mprotect(code - into_page, into_page + size, PROT_READ | PROT_EXEC);
    self->is_on = on;
}

void redirect_set(redirection *all, size_t count, bool on) {
    bool inside = agent_inside;
    agent_inside = false;
    /* They come off in reverse order, since a linker may have folded two functions into one. */
    for (size_t i = 0; i < count; i++) {
        redirection *each = &all[on ? i : count - 1 - i];
        if (each->from && each->is_on != on) set_one(each, on);
    }
    agent_inside = inside;
}
