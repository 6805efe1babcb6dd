#include "target/browser/engine/engine.h"

#include <string.h>

#include "target/browser/engine/embedded.h"
#include "target/browser/engine/skip.h"

enum {
    GARBAGE_BYTES = 256 << 10, /* or, if it is more, this share of the heap: */
    GARBAGE_DIVISOR = 2,
};

browser_engine engine;

void engine_refuse(const char *message) {
    engine.link->refused("%s", message);
    abort();
}

void engine_crash(const char *what) {
    engine.link->crashed("%s", what);
    abort();
}

static bool is_own(const char *module) {
    return strncmp(module, OWN_PREFIX, strlen(OWN_PREFIX)) == 0;
}

static JSValue try_call(const char *entry, int count, JSValue *arguments) {
    JSValue function = JS_GetPropertyStr(engine.context, engine.entries, entry);
    JSValue result = JS_Call(engine.context, function, JS_UNDEFINED, count, arguments);
    JS_FreeValue(engine.context, function);
    for (int i = 0; i < count; i++) JS_FreeValue(engine.context, arguments[i]);
    return result;
}

JSValue engine_check(JSValue value) {
    if (!JS_IsException(value)) return value;
    JSValue thrown = JS_GetException(engine.context);
    /* The browser formats the report, and returns only if it is itself broken or out of memory. */
    if (JS_IsObject(engine.entries))
        try_call("fail", 1, (JSValue[]){JS_DupValue(engine.context, thrown)});
    const char *message = JS_ToCString(engine.context, thrown);
    engine_crash(string_format("threw %s", message ? message : "an exception"));
}

JSValue engine_call(const char *entry, int count, JSValue *arguments) {
    return engine_check(try_call(entry, count, arguments));
}

JSValue engine_get(JSValueConst object, const char *name) {
    return engine_check(JS_GetPropertyStr(engine.context, object, name));
}

double engine_number(JSValue value) {
    double number = 0;
    if (JS_ToFloat64(engine.context, &number, value) < 0) engine_check(JS_EXCEPTION);
    JS_FreeValue(engine.context, value);
    return number;
}

bool engine_truth(JSValue value) {
    bool truth = JS_ToBool(engine.context, value) > 0;
    JS_FreeValue(engine.context, value);
    return truth;
}

char *engine_string(JSValue value) {
    const char *borrowed = JS_ToCString(engine.context, value);
    if (!borrowed) engine_check(JS_EXCEPTION);
    char *copy = string_copy(borrowed);
    JS_FreeCString(engine.context, borrowed);
    JS_FreeValue(engine.context, value);
    return copy;
}

JSValue engine_item(JSValueConst array, uint32_t index) {
    return engine_check(JS_GetPropertyUint32(engine.context, array, index));
}

uint32_t engine_length(JSValueConst array) {
    return (uint32_t)engine_number(engine_get(array, "length"));
}

static void set_import_meta(JSValueConst module, const char *name, JSValue value) {
    JSValue meta = JS_GetImportMeta(engine.context, JS_VALUE_GET_PTR(module));
    JS_SetPropertyStr(engine.context, meta, name, value);
    JS_FreeValue(engine.context, meta);
}

JSValue engine_compile_module(const char *name, const char *source, size_t size) {
    JSContext *context = engine.context;
    JSValue module =
        JS_Eval(context, source, size, name, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    if (!JS_IsException(module))
        set_import_meta(module, "url",
                        engine_call("address", 1, (JSValue[]){JS_NewString(context, name)}));
    return module;
}

JSValue engine_read_bytecode(const char *name) {
    for (const bytecode_file *file = bytecode_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return JS_ReadObject(engine.context, file->bytes, file->size, JS_READ_OBJ_BYTECODE);
    return JS_ThrowReferenceError(engine.context, "there is no %s", name);
}

static JSValue read_own_module(const char *name) {
    JSValue module = engine_read_bytecode(name);
    if (!JS_IsException(module)) set_import_meta(module, "native", natives_new());
    return module;
}

static JSValue compile_game_module(const char *name) {
    JSValue found = try_call("moduleSource", 1, (JSValue[]){JS_NewString(engine.context, name)});
    if (JS_IsException(found)) return found;
    char *source = engine_string(found);
    skip_add_guards(name, &source);
    JSValue module = engine_compile_module(name, source, strlen(source));
    free(source);
    return module;
}

static JSModuleDef *load_module(JSContext *context, const char *name, void *unused) {
    (void)unused;
    JSValue module = is_own(name) ? read_own_module(name) : compile_game_module(name);
    if (JS_IsException(module)) return NULL;
    JSModuleDef *loaded = JS_VALUE_GET_PTR(module);
    JS_FreeValue(context, module); /* the context keeps it */
    return loaded;
}

static char *name_module(JSContext *context, const char *from, const char *typed, void *unused) {
    (void)unused;
    char *name = is_own(from)
                     ? string_format(OWN_PREFIX "%s", typed + strlen("./"))
                     : engine_string(engine_call(
                           "moduleName", 2,
                           (JSValue[]){JS_NewString(context, typed), JS_NewString(context, from)}));
    char *copy = js_strdup(context, name);
    free(name);
    return copy;
}

static void track_rejection(JSContext *context, JSValueConst promise, JSValueConst reason,
                            JS_BOOL handled, void *unused) {
    (void)unused;
    if (!JS_IsObject(engine.entries)) engine_check(JS_Throw(context, JS_DupValue(context, reason)));
    engine_call("rejected", 3,
                (JSValue[]){JS_DupValue(context, promise), JS_DupValue(context, reason),
                            JS_NewBool(context, handled)});
}

static int count_work(JSRuntime *runtime, void *unused) {
    (void)runtime, (void)unused;
    engine.link->worked();
    stack_note_depth();
    return 0;
}

void engine_open(void) {
    /* An earlier runtime is leaked on purpose. Freed, it would scatter the new one over many
     * pages, and pages that nothing writes to cost a snapshot nothing. */
    engine.entries = JS_UNDEFINED;
    engine.runtime = JS_NewRuntime();
    engine.context = engine.runtime ? JS_NewContext(engine.runtime) : NULL;
    if (!engine.context) memory_exhausted();
    stack_set_limit();
    JS_SetInterruptHandler(engine.runtime, count_work, NULL);
    JS_SetModuleLoaderFunc(engine.runtime, name_module, load_module, NULL);
    JS_SetHostPromiseRejectionTracker(engine.runtime, track_rejection, NULL);
    JSValue main = engine_check(read_own_module(OWN_PREFIX "main.mjs"));
    if (JS_ResolveModule(engine.context, main) < 0) engine_check(JS_EXCEPTION);
    JS_FreeValue(engine.context, engine_check(JS_EvalFunction(engine.context, main)));
}

/* Reference counting frees all but cycles at once. A collection writes to every object, which
 * makes each later snapshot large, so one runs only when cycles have come to cost as much. The
 * threshold is in the snapshot, so the same inputs collect on the same tick. */
void engine_collect_garbage(void) {
    JS_RunGC(engine.runtime);
    JSMemoryUsage usage;
    JS_ComputeMemoryUsage(engine.runtime, &usage);
    size_t live = (size_t)usage.malloc_size, garbage = live / GARBAGE_DIVISOR;
    JS_SetGCThreshold(engine.runtime, live + (garbage > GARBAGE_BYTES ? garbage : GARBAGE_BYTES));
}
