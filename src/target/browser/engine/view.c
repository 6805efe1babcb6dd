/* What an adapter returns, as an fh_view or a hash. A refusal names the field. */
#include "target/browser/engine/engine.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/hash.h"

enum { DEEPEST_ARRAY = 32 };

static bool is_absent(JSValueConst value) {
    return JS_IsUndefined(value) || JS_IsNull(value);
}

static _Noreturn void refuse(const char *what, const char *part, JSValue value,
                             const char *wanted) {
    const char *quote = JS_IsString(value) ? "\"" : "";
    engine_refuse(string_format("%s: %s%s is %s%.80s%s; it must be %s", engine.link->adapter, what,
                                part, quote, engine_string(value), quote, wanted));
}

static double read_number(JSValueConst view, const char *name) {
    JSValue value = engine_get(view, name);
    if (is_absent(value)) return 0;
    if (!JS_IsNumber(value) && !JS_IsBool(value)) refuse("observe().", name, value, "a number");
    return engine_number(value);
}

static uint64_t read_count(JSValueConst view, const char *name) {
    double count = read_number(view, name);
    if (!(fabs(count) < 0x1p63))
        refuse("observe().", name, JS_NewFloat64(engine.context, count), "a whole number");
    return (uint64_t)(int64_t)count;
}

static double read_side(JSValueConst box, const char *what, const char *side) {
    JSValue value = engine_get(box, side + 1);
    if (!JS_IsNumber(value)) refuse(what, side, value, "a number");
    return engine_number(value);
}

static fh_box read_box(JSValueConst view, const char *what, bool required) {
    JSValue value = engine_get(view, strchr(what, '.') + 1);
    if (is_absent(value) && !required) return (fh_box){0};
    if (!JS_IsObject(value)) refuse(what, "", value, "{x, y, w, h}");
    fh_box box;
    box.x = read_side(value, what, ".x");
    box.y = read_side(value, what, ".y");
    box.w = read_side(value, what, ".w");
    box.h = read_side(value, what, ".h");
    JS_FreeValue(engine.context, value);
    return box;
}

static fh_status read_status(JSValue value) {
    static const char *const names[] = {
        [FH_PLAYING] = "playing", [FH_WON] = "won", [FH_DEAD] = "dead"};
    const char *typed = JS_IsString(value) ? JS_ToCString(engine.context, value) : NULL;
    for (size_t status = 0; typed && status < COUNT_OF(names); status++) {
        if (strcmp(typed, names[status]) != 0) continue;
        JS_FreeCString(engine.context, typed);
        JS_FreeValue(engine.context, value);
        return (fh_status)status;
    }
    refuse("observe().status", "", value, "\"playing\", \"won\" or \"dead\"");
}

static const char *read_broken(JSValue value) {
    static char words[512];
    if (!engine_truth(JS_DupValue(engine.context, value))) {
        JS_FreeValue(engine.context, value);
        return NULL;
    }
    char *whole = engine_string(value);
    snprintf(words, sizeof words, "%s", whole);
    free(whole);
    return words;
}

/* A whole number stands for itself, so that a mode reads in a report as it does in the game. */
static uint64_t hash_number(double number) {
    if (number >= 0 && number < 0x1p63 && number == floor(number)) return (uint64_t)number;
    return hash_add_double(1, isnan(number) ? NAN : number);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_ARRAY. */
static uint64_t hash_values(JSValue value, const char *what, int depth) {
    if (is_absent(value)) return 0;
    if (JS_IsNumber(value) || JS_IsBool(value)) return hash_number(engine_number(value));
    if (!JS_IsObject(value)) {
        char *words = engine_string(value);
        uint64_t hash = hash_string(words);
        free(words);
        return hash;
    }
    if (JS_IsArray(engine.context, value) <= 0 || depth == DEEPEST_ARRAY)
        refuse(depth ? "an item of " : "", what, value,
               "a number, a boolean, a string or an array of those");
    uint32_t length = engine_length(value);
    uint64_t hash = hash_add(2, length);
    for (uint32_t i = 0; i < length; i++)
        hash = hash_add(hash, hash_values(engine_item(value, i), what, depth + 1));
    JS_FreeValue(engine.context, value);
    return hash;
}

uint64_t view_hash_values(JSValue value, const char *what) {
    return hash_values(value, what, 0);
}

void view_read(JSValue value, fh_view *view) {
    if (!JS_IsObject(value)) refuse("what observe() returns", "", value, "{status, player}");
    view->status = read_status(engine_get(value, "status"));
    view->player = read_box(value, "observe().player", true);
    view->grounded = engine_truth(engine_get(value, "grounded"));
    view->vx = read_number(value, "vx");
    view->vy = read_number(value, "vy");
    view->mode = view_hash_values(engine_get(value, "mode"), "observe().mode");
    view->room = (uint32_t)read_count(value, "room");
    view->resource = read_number(value, "resource");
    view->bounds = read_box(value, "observe().bounds", false);
    view->goal = read_box(value, "observe().goal", false);
    view->broken = read_broken(engine_get(value, "broken"));
    view->ticks = read_count(value, "ticks");
    JS_FreeValue(engine.context, value);
}

/* Its name is for free(). */
static fh_target read_target(JSValue value, uint32_t index) {
    char what[sizeof "targets()[4294967295].box"];
    int length = snprintf(what, sizeof what, "targets()[%u]", index);
    if (!JS_IsObject(value)) refuse(what, "", value, "{name, box, taken}");
    JSValue name = engine_get(value, "name");
    if (!JS_IsString(name) && !JS_IsNumber(name))
        refuse(what, ".name", name, "a string or a number");
    snprintf(what + length, sizeof what - (size_t)length, ".box");
    fh_target one = {.name = engine_string(name)};
    one.box = read_box(value, what, true);
    one.taken = engine_truth(engine_get(value, "taken"));
    JS_FreeValue(engine.context, value);
    return one;
}

size_t view_read_targets(JSValue value, fh_target *out, size_t capacity) {
    static string_list names;
    if (JS_IsArray(engine.context, value) <= 0)
        refuse("what targets() returns", "", value, "an array of {name, box, taken}");
    string_list_free(&names);
    uint32_t count = engine_length(value);
    for (uint32_t i = 0; i < count && i < capacity; i++) {
        out[i] = read_target(engine_item(value, i), i);
        LIST_PUSH(&names, (char *)out[i].name);
    }
    JS_FreeValue(engine.context, value);
    return count;
}
