/* The game of the conformance suite; page/ has its twin. It walks right, and wins at x = 40. */
#include <foothold/canvas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RIGHT = 1, CRASH = 2, HANG = 4, SPEAK = 8 };

typedef struct world {
    int x, ticks;
} world;

static int SPEED = 2;
static world global;

static world *world_of(const void *state) {
    return DECLARED ? (world *)state : &global;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    world_of(state)->x = (int)seed;
    return strcmp(level, "closed") == 0 ? "not today" : NULL;
}

static void tick(void *state, uint32_t held) {
    world *now = world_of(state);
    now->ticks++;
    if (held & RIGHT) now->x += SPEED;
    if (held & SPEAK) puts("hello");
    if (held & CRASH) abort();
    for (volatile uint32_t waiting = held & HANG; waiting;) continue;
}

static void observe(const void *state, fh_view *view) {
    const world *now = world_of(state);
    view->status = now->x >= 40 ? FH_WON : FH_PLAYING;
    view->player = (fh_box){now->x, 0, 4, 4};
    view->broken = now->x == 8 ? "eight" : NULL;
    view->ticks = (uint64_t)now->ticks;
}

static uint64_t key(const void *state) {
    return (uint64_t)world_of(state)->x;
}

static void frame(void *state, const fh_frame *shown) {
    tick(state, shown->event_count && shown->events[0].down ? 1u << shown->events[0].button : 0);
}

static void draw(void *state, fh_canvas *canvas) {
    fh_draw_rect(canvas, (fh_box){world_of(state)->x, 0, 4, 4}, 0xFF0000FF);
    fh_draw_text(canvas, 0, 10, 8, "score", 0xFF0000FF);
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"right", "crash", "hang", "speak", NULL};
    static const char *const levels[] = {"open", "closed", NULL};
    static const fh_param params[] = {FH_PARAM(SPEED), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "counter",
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .state_size = DECLARED ? sizeof(world) : 0,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe,
                                 .key = key,
                                 .frame = frame,
                                 .draw = draw};
    return &game;
}
