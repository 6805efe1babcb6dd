#include "target/browser/engine/engine.h"

#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "target/browser/engine/embedded.h"

/* QuickJS pads the arguments with undefined, up to the number that a function declares. */
#define NATIVE(name)                                                                               \
    static JSValue name(JSContext *context, __attribute__((unused)) JSValueConst self,             \
                        __attribute__((unused)) int count,                                         \
                        __attribute__((unused)) JSValueConst *arguments)

/* Games call Math.random for visual effects too. With one seeded generator, the number of frames
 * drawn would change the numbers that the simulation gets. So a callback that has begun to paint
 * uses a second generator. */
static rng simulation_rng, painting_rng;
static bool is_painting;

static char *string_of(JSContext *context, JSValueConst value) {
    return engine_string(JS_DupValue(context, value));
}

NATIVE(register_entries) {
    engine.entries = JS_DupValue(context, arguments[0]);
    return JS_UNDEFINED;
}

NATIVE(read_file) {
    char *path = string_of(context, arguments[0]);
    text content = {0};
    struct error error;
    JSValue result = JS_NULL;
    if (engine.link->read(path, &content, &error)) {
        const char *bytes = content.items ? content.items : "";
        result = JS_ToBool(context, arguments[1])
                     ? JS_NewArrayBufferCopy(context, (const uint8_t *)bytes, content.count)
                     : JS_NewStringLen(context, bytes, content.count);
    }
    LIST_FREE(&content);
    free(path);
    return result;
}

NATIVE(evaluate) {
    char *name = string_of(context, arguments[0]), *source = string_of(context, arguments[1]);
    JSValue result;
    if (JS_ToBool(context, arguments[2])) {
        result = engine_compile_module(name, source, strlen(source));
        if (!JS_IsException(result)) result = JS_EvalFunction(context, result);
    } else {
        result = JS_Eval(context, source, strlen(source), name, JS_EVAL_TYPE_GLOBAL);
    }
    free(source);
    free(name);
    return result;
}

NATIVE(load_acorn) {
    /* A syntax tree has no cycles, so collecting as it grows would only cost time. */
    JS_SetGCThreshold(engine.runtime, SIZE_MAX);
    return JS_EvalFunction(context, engine_check(engine_read_bytecode(OWN_PREFIX "acorn.js")));
}

NATIVE(collect_garbage) {
    (void)context;
    engine_collect_garbage();
    return JS_UNDEFINED;
}

NATIVE(run_jobs) {
    int ran;
    is_painting = false;
    do ran = JS_ExecutePendingJob(engine.runtime, &context);
    while (ran > 0);
    return ran < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

NATIVE(print_line) {
    char *line = string_of(context, arguments[0]);
    puts(line);
    free(line);
    return JS_UNDEFINED;
}

NATIVE(refuse) {
    engine_refuse(string_of(context, arguments[0]));
    return JS_UNDEFINED;
}

NATIVE(crash) {
    engine_crash(string_of(context, arguments[0]));
    return JS_UNDEFINED;
}

NATIVE(next_random) {
    return JS_NewFloat64(context, rng_unit(is_painting ? &painting_rng : &simulation_rng));
}

NATIVE(paint) {
    (void)context;
    is_painting = true;
    return JS_UNDEFINED;
}

NATIVE(nothing) {
    (void)context;
    return JS_UNDEFINED;
}

JSValue natives_new(void) {
    static const struct {
        const char *name;
        JSCFunction *function;
        int arguments;
    } all[] = {{"register", register_entries, 1},
               {"read", read_file, 2},
               {"evaluate", evaluate, 3},
               {"loadAcorn", load_acorn, 0},
               {"collectGarbage", collect_garbage, 0},
               {"runJobs", run_jobs, 0},
               {"print", print_line, 1},
               {"refuse", refuse, 1},
               {"crash", crash, 1},
               {"random", next_random, 0},
               {"paint", paint, 0},
               {"nothing", nothing, 0}};
    JSContext *context = engine.context;
    simulation_rng.state = engine.seed;
    painting_rng.state = ~engine.seed;
    JSValue natives = JS_NewObject(context);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        JS_SetPropertyStr(context, natives, all[i].name,
                          JS_NewCFunction(context, all[i].function, all[i].name, all[i].arguments));
    return natives;
}
