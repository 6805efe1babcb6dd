#include "target/browser/engine/skip.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/fork.h"
#include "base/hash.h"

#define GUARD "__footholdSkips"

/* Work is in the units of browser_link.worked. */
enum {
    LEAST_TICKS = 16, /* of a trial, which goes on until it has done LEAST_WORK */
    MOST_TICKS = 240,
    LEAST_WORK = 60,
    WORK_SLACK = 2,
    HOLD_TICKS = 4,
    MOST_CALLED = 256,
    MOST_TRIALS = 48,
    MOST_MISSES = 6 /* in a row, on the way down into a function */
};

/* Skipping a function must leave no more than this share of the work. */
static const double worthwhile_share = 0.9;

/* One that it calls is skipped in its place if that leaves no more than this much more. */
static const double inner_ratio = 1.15;

/* A short run from the level's start, in a copy of the process. */
typedef struct trial {
    uint32_t ticks;
    uint64_t work, views;
    size_t count;
    struct {
        uint32_t id, ticks, last_tick;
    } called[MOST_CALLED]; /* the guarded functions that ran; a caller comes before its callees */
} trial;

static function_set skipped;
static trial *running; /* in that copy */
static double most_work;

static bool holds(const function_set *set, uint32_t id) {
    for (size_t i = 0; i < set->count; i++)
        if (set->ids[i] == id) return true;
    return false;
}

static size_t place_of(const trial *run, uint32_t id) {
    size_t at = 0;
    while (at < run->count && run->called[at].id != id) at++;
    return at;
}

static void note_call(uint32_t id) {
    size_t at = place_of(running, id);
    if (at == MOST_CALLED) return;
    if (at == running->count) running->called[running->count++].id = id;
    running->called[at].ticks += running->called[at].last_tick != running->ticks;
    running->called[at].last_tick = running->ticks;
}

static JSValue skips(JSContext *context, JSValueConst self, int count, JSValueConst *arguments) {
    (void)self, (void)count;
    uint32_t id = (uint32_t)JS_VALUE_GET_INT(arguments[0]);
    bool is_skipped = holds(&skipped, id);
    if (is_skipped) natives_begin_painting();
    if (running && !is_skipped) note_call(id);
    return JS_NewBool(context, is_skipped);
}

void skip_add_guards(const char *file, char **script) {
    const char *source = *script;
    const function_set *wanted = engine.link->skipped;
    text guarded = {0};
    size_t copied = 0;
    /* By its number in the file, which a changed constant leaves alone. */
    uint64_t number = 0, file_hash = hash_string(file);
    for (size_t at = 0, body; wanted && (body = drawing_next_body(source, &at));) {
        uint32_t id = (uint32_t)(hash_add(file_hash, ++number) & INT32_MAX);
        if (wanted->count && !holds(wanted, id)) continue;
        text_add(&guarded, source + copied, body - copied);
        text_printf(&guarded, "if(" GUARD "(%" PRIu32 "))return;", id);
        copied = body;
    }
    if (!copied) return;
    JSValue window = JS_GetGlobalObject(engine.context);
    JS_DefinePropertyValueStr(engine.context, window, GUARD,
                              JS_NewCFunction(engine.context, skips, GUARD, 1),
                              JS_PROP_CONFIGURABLE);
    JS_FreeValue(engine.context, window);
    text_add(&guarded, source + copied, strlen(source + copied));
    free(*script);
    *script = text_take(&guarded);
}

/* Trials. One that throws, or does more work than it may, sends nothing. */

static void give_up(const char *format, ...) {
    (void)format;
    _exit(1);
}

static int count_work(JSRuntime *runtime, void *unused) {
    (void)runtime, (void)unused;
    if ((double)++running->work > most_work) _exit(1);
    return 0;
}

static uint64_t hash_view(uint64_t hash, const fh_view *view) {
    const double numbers[] = {view->player.x, view->player.y, view->player.w,
                              view->player.h, view->vx,       view->vy};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) hash = hash_add_double(hash, numbers[i]);
    return hash_add(hash_add(hash, view->status), view->mode);
}

static bool goes_on(const trial *run, const trial *drawn) {
    if (drawn) return run->ticks < drawn->ticks;
    return run->ticks < LEAST_TICKS || (run->ticks < MOST_TICKS && run->work < LEAST_WORK);
}

/* Holds each button in turn. */
static _Noreturn void play(const fh_game *game, const trial *drawn, double limit, int pipe_end) {
    close(STDOUT_FILENO);
    browser_link link = *engine.link;
    link.refused = link.crashed = give_up;
    engine.link = &link;
    JS_SetInterruptHandler(engine.runtime, count_work, NULL);
    uint32_t buttons = 0;
    while (game->buttons[buttons]) buttons++;
    trial run = {0};
    running = &run;
    for (fh_view view = {0}; view.status == FH_PLAYING && goes_on(&run, drawn);) {
        run.ticks++;
        most_work = drawn ? limit * run.ticks / drawn->ticks + WORK_SLACK : limit;
        game->tick(NULL, buttons ? 1u << (run.ticks / HOLD_TICKS % buttons) : 0);
        view = (fh_view){0};
        game->observe(NULL, &view);
        run.views = hash_view(run.views, &view);
    }
    _exit(!file_write_all(pipe_end, &run, sizeof run));
}

/* True if skipping `set` does no more than `limit` of work, and gives the views of `drawn`. */
static bool try_skipping(const fh_game *game, const function_set *set, const trial *drawn,
                         double limit, trial *out) {
    int pipe_end;
    pid_t child = fork_with_pipe(&pipe_end);
    if (child < 0) engine_refuse(string_format("cannot fork the game: %s", strerror(errno)));
    if (child == 0) {
        skipped = *set;
        play(game, drawn, limit, pipe_end);
    }
    FILE *in = fdopen(pipe_end, "r");
    if (!in) memory_exhausted();
    bool ended = fread(out, sizeof *out, 1, in) == 1;
    fclose(in);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    return ended && (double)out->work <= limit && (!drawn || out->views == drawn->views);
}

/* A function that runs only now and then builds a level, say, or draws a card. */
static bool runs_every_frame(const trial *run, size_t at) {
    return run->called[at].ticks + 1 >= run->ticks;
}

/* Greedy, from the outside in. The outermost function often does some book-keeping too, such as
 * moving the camera, so the innermost that saves about as much is taken. */
static function_set choose(const fh_game *game) {
    function_set chosen = {0};
    trial drawn, best, tried;
    if (!try_skipping(game, &chosen, NULL, UINT32_MAX, &drawn)) return chosen;
    best = drawn;
    size_t trials = 0;
    for (size_t at = 0; at < drawn.count && chosen.count < COUNT_OF(chosen.ids); at++) {
        if (!runs_every_frame(&drawn, at) || place_of(&best, drawn.called[at].id) == best.count)
            continue;
        function_set more = chosen;
        more.ids[more.count++] = drawn.called[at].id;
        if (++trials > MOST_TRIALS) break;
        if (!try_skipping(game, &more, &drawn, worthwhile_share * (double)best.work, &tried))
            continue;
        chosen = more;
        best = tried;
        double limit = inner_ratio * (double)best.work;
        for (size_t inner = at + 1, misses = 0; inner < drawn.count && misses < MOST_MISSES;
             inner++) {
            uint32_t id = more.ids[more.count - 1] = drawn.called[inner].id;
            if (!runs_every_frame(&drawn, inner) || place_of(&best, id) < best.count) continue;
            misses++;
            if (!try_skipping(game, &more, &drawn, limit, &tried)) continue;
            chosen = more;
            best = tried;
            at = inner;
            misses = 0;
        }
    }
    return chosen;
}

void skip_begin(const fh_game *game) {
    function_set *wanted = engine.link->skipped;
    if (!wanted) return;
    if (!wanted->count) *wanted = choose(game);
    skipped = *wanted;
}
