/* A page and its adapter, as an fh_game. */
#include <stdlib.h>
#include <time.h>

#include "target/browser/engine/engine.h"

typedef struct constant {
    double value, as_written;
} constant;

static fh_game game;
static constant *constants; /* one for each of game.params */

static JSValue new_string(const char *string) {
    return string ? JS_NewString(engine.context, string) : JS_NULL;
}

static JSValue new_number(double number) {
    return JS_NewFloat64(engine.context, number);
}

/* Runs the page and the adapter, with `changes` made to the constants. Returns a description. */
static JSValue load(JSValue changes) {
    const browser_link *link = engine.link;
    JSValue scripts = JS_NewArray(engine.context);
    for (uint32_t i = 0; i < link->scripts->count; i++)
        JS_SetPropertyUint32(engine.context, scripts, i, new_string(link->scripts->items[i]));
    return engine_call(
        "load", 4,
        (JSValue[]){new_string(link->page), scripts, new_string(link->adapter), changes});
}

/* The page has already used its constants, so for other values it must load again. */
static void apply_constants(void) {
    bool changed = false;
    for (size_t i = 0; game.params[i].name; i++)
        changed |= constants[i].value != constants[i].as_written;
    if (!changed) return;
    engine_open();
    JSValue changes = JS_NewObjectProto(engine.context, JS_NULL);
    for (size_t i = 0; game.params[i].name; i++)
        if (constants[i].value != constants[i].as_written)
            JS_SetPropertyStr(engine.context, changes, game.params[i].name,
                              new_number(constants[i].value));
    JS_FreeValue(engine.context, load(changes));
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state;
    apply_constants();
    engine_call("start", 2, (JSValue[]){new_string(level), new_number((double)seed)});
    engine_collect_garbage();
    return NULL;
}

static void tick(void *state, uint32_t held) {
    (void)state;
    engine_call("tick", 1, (JSValue[]){JS_NewInt32(engine.context, (int32_t)held)});
}

static void observe(const void *state, fh_view *view) {
    (void)state;
    view_read(engine_call("observe", 0, NULL), view);
}

static uint64_t key(const void *state) {
    (void)state;
    return view_hash_values(engine_call("key", 0, NULL), "key()");
}

static void frame(void *state, const fh_frame *shown) {
    (void)state;
    for (size_t i = 0; i < shown->event_count; i++) {
        const fh_event *event = &shown->events[i];
        engine_call("event", 4,
                    (JSValue[]){new_number(shown->now), new_number(event->time),
                                new_number(event->button), new_number(event->down)});
    }
    engine_call("frame", 1, (JSValue[]){new_number(shown->now)});
}

/* NULL-ended, and never released. */
static const char *const *read_names(JSValueConst description, const char *field) {
    JSValue list = engine_get(description, field);
    uint32_t count = engine_length(list);
    const char **names = (const char **)memory_new(count + 1, sizeof *names);
    for (uint32_t i = 0; i < count; i++) names[i] = engine_string(engine_item(list, i));
    JS_FreeValue(engine.context, list);
    return names;
}

static const fh_param *read_params(JSValueConst description) {
    const char *const *names = read_names(description, "constants");
    JSValue values = engine_get(description, "values");
    uint32_t count = engine_length(values);
    fh_param *params = memory_new(count + 1, sizeof *params);
    constants = memory_new(count + 1, sizeof *constants);
    for (uint32_t i = 0; i < count; i++) {
        double value = engine_number(engine_item(values, i));
        constants[i] = (constant){value, value};
        params[i] = (fh_param){names[i], &constants[i].value, FH_PARAM_DOUBLE};
    }
    JS_FreeValue(engine.context, values);
    free((void *)names);
    return params;
}

const fh_game *foothold_browser_game(const browser_link *link) {
    if (link->version != BROWSER_LINK_VERSION) return NULL;
    setenv("TZ", "UTC0", 1); /* so that Date is the same everywhere */
    tzset();
    engine.link = link;
    engine.seed = (uint64_t)random(); /* which the agent has seeded */
    engine_open();
    JSValue description = load(JS_NewObjectProto(engine.context, JS_NULL));
    game = (fh_game){.version = FH_GAME_VERSION,
                     .start = start,
                     .tick = tick,
                     .observe = observe,
                     .draw = picture_draw};
    game.name = engine_string(engine_get(description, "name"));
    game.tick_hz = engine_number(engine_get(description, "tickHz"));
    game.y_up = engine_truth(engine_get(description, "yUp"));
    game.buttons = read_names(description, "buttons");
    game.levels = read_names(description, "levels");
    game.params = read_params(description);
    if (engine_truth(engine_get(description, "hasKey"))) game.key = key;
    if (engine_truth(engine_get(description, "hasFrame"))) game.frame = frame;
    JS_FreeValue(engine.context, description);
    return &game;
}
