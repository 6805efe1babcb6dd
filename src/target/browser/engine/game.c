/* A page and its adapter, as an fh_game. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "target/browser/engine/skip.h"

static fh_game game;
static bool may_skip;

static JSValue new_string(const char *string) {
    return string ? JS_NewString(engine.context, string) : JS_NULL;
}

static JSValue new_number(double number) {
    return JS_NewFloat64(engine.context, number);
}

static JSValue new_strings(const string_list *strings) {
    JSValue array = JS_NewArray(engine.context);
    for (uint32_t i = 0; i < strings->count; i++)
        JS_SetPropertyUint32(engine.context, array, i, new_string(strings->items[i]));
    return array;
}

/* Runs the page and the adapter, with its constants as in `values`. Returns a description. */
static JSValue load(const settings *values) {
    const browser_link *link = engine.link;
    JSValue changes = JS_NewObjectProto(engine.context, JS_NULL);
    for (size_t i = 0; values && i < values->count; i++)
        JS_SetPropertyStr(engine.context, changes, values->items[i].name,
                          new_number(values->items[i].value));
    return engine_call("load", 6,
                       (JSValue[]){new_string(link->page), new_strings(link->scripts),
                                   new_string(link->adapter), changes, new_strings(link->preload),
                                   new_strings(link->asked)});
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state;
    engine_call("start", 2, (JSValue[]){new_string(level), new_number((double)seed)});
    if (may_skip) skip_begin(&game);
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

static size_t targets(const void *state, fh_target *out, size_t capacity) {
    (void)state;
    return view_read_targets(engine_call("targets", 0, NULL), out, capacity);
}

/* In a large heap, cycles would pile up through a whole soak test and look like a leak. So they are
 * also collected three times in each doubling of the frames. The search runs no frames. */
static void collect_if_due(void) {
    static double frames, due = 1024;
    if (++frames < due) return;
    due *= cbrt(2);
    engine_collect_garbage();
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
    collect_if_due();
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
    /* Nothing reads these back: the page has loaded with the settings that are coming. */
    double *constants = memory_new(count + 1, sizeof *constants);
    for (uint32_t i = 0; i < count; i++) {
        constants[i] = engine_number(engine_item(values, i));
        params[i] = (fh_param){names[i], &constants[i], FH_PARAM_DOUBLE};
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
    JSValue description = load(link->settings);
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
    if (engine_truth(engine_get(description, "hasTargets"))) game.targets = targets;
    if (engine_truth(engine_get(description, "hasFrame"))) game.frame = frame;
    if (engine_truth(engine_get(description, "showsWebgl"))) game.draw = NULL;
    may_skip = engine_truth(engine_get(description, "skipDrawing"));
    JS_FreeValue(engine.context, description);
    return &game;
}

void foothold_browser_hand_over(const char *level, uint64_t seed, string_list *files) {
    char *chance = string_format("%" PRIu64, engine.seed);
    JSValue given =
        engine_call("handOver", 3,
                    (JSValue[]){new_string(level), new_number((double)seed), new_string(chance)});
    for (uint32_t i = 0; i < engine_length(given); i++)
        LIST_PUSH(files, engine_string(engine_item(given, i)));
    JS_FreeValue(engine.context, given);
    free(chance);
}
