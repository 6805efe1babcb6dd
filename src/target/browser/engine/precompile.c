/* precompile OUTPUT FILE...: a build tool, which writes the table that embedded.h declares.
 *
 * A .mjs file is a module. Any other is CommonJS, and becomes a script that gives its exports. */
#include <quickjs/quickjs.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "target/browser/engine/embedded.h"

enum { MAX_SOURCE_BYTES = 16 << 20 };

/* Games have classes of these names, which must not take the place of ours. */
#define KEEP_BUILT_INS "const {Map, Set, Promise, Proxy, Symbol} = globalThis;"

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "precompile: %s\n", message);
    exit(1);
}

/* Compiling a module looks up its imports, but uses nothing of them. */
static JSModuleDef *empty_module(JSContext *context, const char *name, void *unused) {
    (void)unused;
    return JS_NewCModule(context, name, NULL);
}

static void add_row(text *table, JSContext *context, const char *path) {
    text content = {0};
    struct error error;
    if (!file_read(path, MAX_SOURCE_BYTES, &content, &error)) fail(error.message);
    bool is_module = strcmp(strrchr(path, '.'), ".mjs") == 0;
    char *name = string_format(OWN_PREFIX "%s", strrchr(path, '/') + 1);
    char *source = is_module ? string_format("%s%s", KEEP_BUILT_INS, content.items)
                             : string_format("((exports, module) => {%s\nreturn exports})({}, {})",
                                             content.items);
    int type = is_module ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL;
    JSValue code = JS_Eval(context, source, strlen(source), name, type | JS_EVAL_FLAG_COMPILE_ONLY);
    size_t size = 0;
    uint8_t *bytes =
        JS_IsException(code) ? NULL : JS_WriteObject(context, &size, code, JS_WRITE_OBJ_BYTECODE);
    if (!bytes)
        fail(string_format("%s: %s", path, JS_ToCString(context, JS_GetException(context))));
    text_printf(table, "    {\"%s\", (const uint8_t[]){", name);
    for (size_t i = 0; i < size; i++) text_printf(table, "%d,%s", bytes[i], i % 32 ? "" : "\n");
    text_printf(table, "}, %zu},\n", size);
    js_free(context, bytes);
    JS_FreeValue(context, code);
    free(source);
    free(name);
    LIST_FREE(&content);
}

int main(int count, char **arguments) {
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *context = JS_NewContext(runtime);
    JS_SetModuleLoaderFunc(runtime, NULL, empty_module, NULL);
    text table = {0};
    text_printf(&table, "#include \"target/browser/engine/embedded.h\"\n\n"
                        "const bytecode_file bytecode_files[] = {\n");
    for (int i = 2; i < count; i++) add_row(&table, context, arguments[i]);
    text_printf(&table, "    {0}};\n");
    struct error error;
    if (!file_write(arguments[1], table.items, table.count, &error)) fail(error.message);
    LIST_FREE(&table);
    JS_FreeContext(context);
    JS_FreeRuntime(runtime);
    return 0;
}
