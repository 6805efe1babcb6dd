/* QuickJS limits recursion by bytes of the C stack, and how many a call takes depends on how
 * QuickJS was compiled. So a call is measured, and the limit is set in calls. */
#include <sys/resource.h>

#include "target/browser/engine/engine.h"

enum {
    CALLS = 21000,     /* of the smallest function; Chromium's deepest, once that is optimised */
    SAFE_CALLS = 5000, /* Chromium has room for 6,000 to 7,000 of a usual one, before that */
    SAMPLE_BYTES = 128 << 10,
    SPARE_BYTES = 2 << 20,  /* for what lies below the interpreter, and what it calls */
    MOST_BYTES = 100 << 20, /* Linux leaves at least 128 MB for a stack to grow into */
};

static uintptr_t safe_end; /* the stack grows down to here in SAFE_CALLS */

static size_t bytes_per_call(void) {
    static const char probe[] =
        "{ let calls = 0; const f = () => { calls++; f() }; try { f() } catch {} calls }";
    JS_SetMaxStackSize(engine.runtime, SAMPLE_BYTES);
    JSValue calls = JS_Eval(engine.context, probe, sizeof probe - 1, "", JS_EVAL_TYPE_GLOBAL);
    return (size_t)(SAMPLE_BYTES / engine_number(engine_check(calls)));
}

/* Returns how much of `wanted` the system allows. */
static size_t grow_stack(size_t wanted) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    rlim_t raised = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    if (limit.rlim_cur < raised &&
        setrlimit(RLIMIT_STACK, &(struct rlimit){raised, limit.rlim_max}) != 0)
        return limit.rlim_cur;
    return raised;
}

void stack_set_limit(void) {
    static size_t bytes; /* a limit may be raised only before the game is played */
    if (!bytes) {
        size_t call = bytes_per_call(), wanted = CALLS * call + SPARE_BYTES;
        safe_end = (uintptr_t)__builtin_frame_address(0) - SAFE_CALLS * call;
        size_t granted = grow_stack(wanted < MOST_BYTES ? wanted : MOST_BYTES);
        bytes = granted > 2ul * SPARE_BYTES ? granted - SPARE_BYTES : granted / 2;
    }
    JS_SetMaxStackSize(engine.runtime, bytes);
}

void stack_note_depth(void) {
    if ((uintptr_t)__builtin_frame_address(0) < safe_end)
        engine.link->approximated(
            "the game recurses over 5,000 calls deep, which may overflow a browser's stack");
}
