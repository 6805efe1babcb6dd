/* QuickJS, with a small browser (target/browser/window) loaded into it.
 *
 * All that it holds is in this module's globals or comes from malloc, so the target's automatic
 * snapshots capture it. An exception that reaches C ends the worker, so no call here fails. */
#pragma once

#include <foothold/canvas.h>
#include <quickjs/quickjs.h>

#include "target/browser/link.h"

typedef struct browser_engine {
    const browser_link *link;
    JSRuntime *runtime;
    JSContext *context;
    JSValue entries; /* what window/main.mjs registered */
    uint64_t seed;   /* of Math.random */
} browser_engine;

extern browser_engine engine;

/* Begins with a blank browser. Values from an earlier one must not be used again. */
void engine_open(void);

/* These end the worker, as stop_refused and stop_crashed do. */
_Noreturn void engine_refuse(const char *message);
_Noreturn void engine_crash(const char *what);

/* Calls one of the entries. It releases the arguments, and the caller releases the result. */
JSValue engine_call(const char *entry, int count, JSValue *arguments);

/* Returns `value`, unless it stands for an exception. */
JSValue engine_check(JSValue value);

/* A member of an object, for the caller to release. */
JSValue engine_get(JSValueConst object, const char *name);

/* These convert `value` and release it. The string is for free(). */
double engine_number(JSValue value);
bool engine_truth(JSValue value);
char *engine_string(JSValue value);

JSValue engine_item(JSValueConst array, uint32_t index); /* for the caller to release */
uint32_t engine_length(JSValueConst array);

/* Compiles a module, or returns an exception. */
JSValue engine_compile_module(const char *name, const char *source, size_t size);

/* One of the files of embedded.h, ready to evaluate, or an exception. */
JSValue engine_read_bytecode(const char *name);

/* Collects garbage, and puts off the next collection. Call it before the first snapshot. */
void engine_collect_garbage(void);

/* QuickJS pads the arguments with undefined, up to the number that a function declares. */
#define NATIVE(name)                                                                               \
    static JSValue name(JSContext *context, __attribute__((unused)) JSValueConst self,             \
                        __attribute__((unused)) int count,                                         \
                        __attribute__((unused)) JSValueConst *arguments)

/* Empties an array of nodes, and frees each one's tree if nothing outside refers to it. */
void trees_free(JSValueConst roots);

/* Lets scripts recurse as deeply as in Chromium. */
void stack_set_limit(void);

/* How deep that is depends on what Chromium has optimised by then, so no limit is exact. Call this
 * now and then as scripts run: it lists a depth that Chromium may not survive as approximated. */
void stack_note_depth(void);

/* The few things that the browser cannot do in JavaScript. window/native.mjs describes them. */
JSValue natives_new(void);
void raster_add_natives(JSValueConst natives);

/* As a call that paints does: Math.random has other numbers for the rest of this callback. */
void natives_begin_painting(void);

/* These read what an adapter's `observe` and `key` return, and release `value`. One of the wrong
 * shape stops the worker. `view->broken` lasts until the next call. */
void view_read(JSValue value, fh_view *view);
uint64_t view_hash_values(JSValue value, const char *what);

/* Likewise, as fh_game.targets. */
size_t view_read_targets(JSValue value, fh_target *out, size_t capacity);

void picture_draw(void *state, fh_canvas *canvas);
