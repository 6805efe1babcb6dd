#include "agent/crash.h"

#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <ucontext.h>

#include "agent/agent.h"
#include "agent/stop.h"
#include "base/hash.h"
#include "base/memory.h"

enum {
    UNWOUND_FRAMES = CRASH_MOST_FRAMES + 32, /* the checker's are among them */
    STACK_REACH = 64 * 1024 /* a fault this near the stack pointer is the end of the stack */
};

static sigjmp_buf *landing, unwinding;
static const void *landing_thread;
static _Thread_local bool is_unwinding;

void crash_lands_at(sigjmp_buf *place) {
    landing = place;
    landing_thread = __builtin_thread_pointer();
}

void crash_abandon_unwinding(void) {
    if (is_unwinding) siglongjmp(unwinding, 1);
}

/* Fills `addresses`, which are zeroed, as far as the stack can be read. */
static void unwind(void **addresses) {
    is_unwinding = true;
    if (!sigsetjmp(unwinding, 0)) backtrace(addresses, UNWOUND_FRAMES);
    is_unwinding = false;
}

bool crash_try_copy(void *to, const void *from, size_t size) {
    bool inside = agent_inside;
    if (sigsetjmp(unwinding, 0)) {
        is_unwinding = false;
        agent_inside = inside; /* the handler has not returned to do this */
        return false;
    }
    is_unwinding = true;
    atomic_signal_fence(memory_order_seq_cst);
    memcpy(to, from, size);
    atomic_signal_fence(memory_order_seq_cst);
    is_unwinding = false;
    return true;
}

typedef struct code_place {
    uintptr_t address, offset;
    const char *path; /* NULL if no file holds the address */
    const void *file; /* tells one from another */
} code_place;

static int find_place(struct dl_phdr_info *file, size_t size, void *context) {
    (void)size;
    code_place *place = context;
    place->offset = place->address - file->dlpi_addr;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_X &&
            place->offset - part->p_vaddr < part->p_memsz)
            place->path = *file->dlpi_name ? file->dlpi_name : program_invocation_name;
    place->file = file->dlpi_phdr;
    return place->path != NULL;
}

static code_place place_of(uintptr_t address) {
    code_place place = {.address = address};
    dl_iterate_phdr(find_place, &place);
    return place;
}

static bool is_named(const char *path, const char *prefix) {
    return strncmp(basename(path), prefix, strlen(prefix)) == 0;
}

static bool is_checkers(code_place place) {
    return place.file == place_of((uintptr_t)crash_note).file ||
           is_named(place.path, "foothold-js.so");
}

/* The libraries through which every abort, throw and thread passes. */
static bool is_runtime(const char *path) {
    static const char *const names[] = {"libc.so",  "libstdc++.so", "libc++",     "libgcc_s.so",
                                        "ld-linux", "linux-vdso",   "libasan.so", "libunwind.so"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_named(path, names[i])) return true;
    return false;
}

/* Returns the instruction that a signal interrupted, or 0. */
static uintptr_t read_context(void *signal_context, uintptr_t fault, crash_record *out) {
#ifdef __x86_64__
    if (!signal_context) return 0;
    greg_t *registers = ((ucontext_t *)signal_context)->uc_mcontext.gregs;
    if (fault == (uintptr_t)registers[REG_RIP] && !place_of(fault).path) {
        /* A call through a bad pointer. No unwinder can begin there, so the call is taken back. */
        volatile greg_t caller = 0;
        is_unwinding = true;
        if (!sigsetjmp(unwinding, 0))
            caller = *(greg_t *)registers[REG_RSP]; /* NOLINT(performance-no-int-to-ptr) */
        is_unwinding = false;
        registers[REG_RIP] = caller - 1;
        registers[REG_RSP] += (greg_t)sizeof caller;
    } else {
        out->overflowed = fault - (uintptr_t)registers[REG_RSP] + STACK_REACH < 2ul * STACK_REACH;
    }
    return (uintptr_t)registers[REG_RIP];
#else
    (void)signal_context, (void)fault, (void)out;
    return 0;
#endif
}

static void add_frame(crash_record *out, code_place place) {
    char *path = out->paths;
    while (*path && strcmp(path, place.path) != 0) path += strlen(path) + 1;
    size_t size = strlen(place.path) + 1, file = (size_t)(path - out->paths);
    if (out->count == CRASH_MOST_FRAMES || file + size >= sizeof out->paths) return;
    memcpy(path, place.path, size);
    out->frames[out->count++] = (crash_frame){place.offset, (uint32_t)file};
}

/* Of each run of the runtime's frames, only the function that the game called is kept. */
static void add_frames(crash_record *out, void *const *addresses, uintptr_t interrupted) {
    code_place called = {0};
    for (size_t i = 0; i < UNWOUND_FRAMES && addresses[i]; i++) {
        /* A return address may already belong to the next line, or the next function. */
        uintptr_t address = (uintptr_t)addresses[i];
        code_place place = place_of(address == interrupted ? address : address - 1);
        if (!place.path || is_checkers(place)) {
            called.path = NULL;
        } else if (is_runtime(place.path)) {
            called = place;
        } else {
            if (address == interrupted) called.path = NULL; /* that was the signal's own frame */
            if (called.path) add_frame(out, called);
            called.path = NULL;
            add_frame(out, place);
            if (out->signature) continue;
            out->signature = hash_add(hash_bytes(place.path, strlen(place.path)), place.offset);
        }
    }
}

/* A script's stack follows its message, which may hold values that differ each time. */
static uint64_t signature_of_words(const char *words) {
    const char *second = strchr(words, '\n'), *line = second && second[1] ? second + 1 : words;
    return hash_bytes(line, strcspn(line, "\n"));
}

static void note(void *signal_context, const void *fault_address, const char *words, bool native) {
    static crash_record crash; /* the stack may be nearly full */
    static void *addresses[UNWOUND_FRAMES];
    game_status *status = stop_status();
    if (!status || status->call == CALL_NONE || status->crash.signature) return;
    memset(&crash, 0, sizeof crash);
    memset((void *)addresses, 0, sizeof addresses);
    uintptr_t interrupted = read_context(signal_context, (uintptr_t)fault_address, &crash);
    if (native) unwind(addresses);
    add_frames(&crash, addresses, interrupted);
    /* Which call of a recursion finds the stack full depends on where the stack began. */
    if (crash.overflowed) crash.signature = signature_of_words("stack overflow");
    if (!crash.signature) crash.signature = signature_of_words(words ? words : "");

    bool in_step = status->call == CALL_TICK || status->call == CALL_OBSERVE;
    /* An interpreter takes thousands of ticks' time to fill its stack, which no budget counts. */
    bool is_slow = words && strstr(words, "stack overflow");
    crash.survivable = in_step && !is_slow && agent_can_resume(landing_thread);
    if (crash.survivable && landing && crash_set_holds(&status->known_crashes, crash.signature)) {
        agent_resume(landing_thread);
        siglongjmp(*landing, 1);
    }
    status->crash = crash;
}

void crash_note(void *signal_context, const void *fault_address, const char *words) {
    note(signal_context, fault_address, words, true);
}

void crash_note_words(const char *words) {
    note(NULL, NULL, words, false);
}
