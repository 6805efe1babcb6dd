/* The C functions behind window/native.mjs. */
#include "target/browser/engine/engine.h"

#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "target/browser/engine/bundle.h"
#include "target/browser/engine/embedded.h"
#include "target/browser/engine/skip.h"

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
    skip_add_guards(name, &source);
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

NATIVE(is_classic_script) {
    char *source = string_of(context, arguments[0]);
    JSValue compiled = JS_Eval(context, source, strlen(source), "script",
                               JS_EVAL_TYPE_GLOBAL | JS_EVAL_FLAG_COMPILE_ONLY);
    bool ok = !JS_IsException(compiled);
    JS_FreeValue(context, ok ? compiled : JS_GetException(context));
    free(source);
    return JS_NewBool(context, ok);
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

NATIVE(free_trees) {
    (void)context;
    trees_free(arguments[0]);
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

NATIVE(approximate) {
    char *what = string_of(context, arguments[0]);
    engine.link->approximated(what);
    free(what);
    return JS_UNDEFINED;
}

NATIVE(to_utf8) {
    size_t size;
    const char *bytes = JS_ToCStringLen(context, &size, arguments[0]);
    if (!bytes) return JS_EXCEPTION;
    JSValue buffer = JS_NewArrayBufferCopy(context, (const uint8_t *)bytes, size);
    JS_FreeCString(context, bytes);
    return buffer;
}

NATIVE(from_utf8) {
    size_t size;
    const uint8_t *bytes = JS_GetArrayBuffer(context, &size, arguments[0]);
    return bytes ? JS_NewStringLen(context, (const char *)bytes, size) : JS_EXCEPTION;
}

NATIVE(next_random) {
    return JS_NewFloat64(context, rng_unit(is_painting ? &painting_rng : &simulation_rng));
}

void natives_begin_painting(void) {
    is_painting = true;
}

NATIVE(paint) {
    (void)context;
    is_painting = true;
    return JS_UNDEFINED;
}

static bool is_recording;
static JSAtom idle_atom, drawable_atom;

NATIVE(record) {
    is_recording = JS_ToBool(context, arguments[0]);
    return JS_UNDEFINED;
}

static bool has_flag(JSContext *context, JSValueConst object, JSAtom name) {
    if (!JS_IsObject(object)) return false;
    JSValue flag = JS_GetProperty(context, object, name);
    bool set = JS_IsBool(flag) && JS_VALUE_GET_BOOL(flag);
    JS_FreeValue(context, flag);
    return set;
}

static bool is_radius(JSValueConst value) {
    if (JS_VALUE_GET_TAG(value) == JS_TAG_INT) return JS_VALUE_GET_INT(value) >= 0;
    return JS_IsNumber(value) && JS_VALUE_GET_FLOAT64(value) >= 0;
}

/* `bound` has the arguments of unlessIdle. */
static JSValue paint_unless_idle(JSContext *context, JSValueConst self, int count,
                                 JSValueConst *arguments, int magic, JSValue *bound) {
    (void)magic;
    is_painting = true;
    bool skip =
        !is_recording && count >= JS_VALUE_GET_INT(bound[1]) && has_flag(context, self, idle_atom);
    for (int i = 0, radii = JS_VALUE_GET_INT(bound[2]); skip && i < count && radii >> i; i++)
        skip = !(radii >> i & 1) || (i > 0 && is_radius(arguments[i]));
    if (skip && JS_VALUE_GET_BOOL(bound[3]))
        skip = (count == 3 || count == 5 || count == 9) &&
               has_flag(context, arguments[0], drawable_atom);
    return skip ? JS_UNDEFINED : JS_Call(context, bound[0], self, count, arguments);
}

NATIVE(unless_idle) {
    idle_atom = JS_NewAtom(context, "_idle");
    drawable_atom = JS_NewAtom(context, "_drawable");
    return JS_NewCFunctionData(context, paint_unless_idle, 0, 0, count, arguments);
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
               {"isClassicScript", is_classic_script, 1},
               {"decodeBase64", bundle_base64, 1},
               {"braces", bundle_braces, 1},
               {"mappings", bundle_mappings, 3},
               {"freeTrees", free_trees, 1},
               {"runJobs", run_jobs, 0},
               {"print", print_line, 1},
               {"refuse", refuse, 1},
               {"crash", crash, 1},
               {"approximate", approximate, 1},
               {"toUtf8", to_utf8, 1},
               {"fromUtf8", from_utf8, 1},
               {"random", next_random, 0},
               {"paint", paint, 0},
               {"record", record, 1},
               {"unlessIdle", unless_idle, 4},
               {"nothing", nothing, 0}};
    JSContext *context = engine.context;
    simulation_rng.state = engine.seed;
    painting_rng.state = ~engine.seed;
    JSValue natives = JS_NewObject(context);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        JS_SetPropertyStr(context, natives, all[i].name,
                          JS_NewCFunction(context, all[i].function, all[i].name, all[i].arguments));
    raster_add_natives(natives);
    return natives;
}
