/* A walk along a line: 20 steps to the right win, and 20 to the left die. */
#include <foothold/canvas.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, FAR = 20 };

static bool JUMP_CRASHES, JUMP_HANGS, DRAW_MEDDLES;

typedef struct walk {
    int x;
    unsigned history; /* differs after any other inputs */
} walk;

static walk global;

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)seed;
    return strcmp(level, "shut") == 0 ? "it is shut" : NULL;
}

static void tick(void *state, uint32_t held) {
    walk *game = state ? state : &global;
    if (held & JUMP && JUMP_CRASHES) abort();
    while (held & JUMP && JUMP_HANGS) pause();
    game->x += ((held & RIGHT) != 0) - ((held & LEFT) != 0);
    game->history = (game->history * 31 + held + 1) % 99991;
}

static void observe(const void *state, fh_view *view) {
    const walk *game = state ? state : &global;
    view->player = (fh_box){game->x, game->history, 2, 2};
    if (abs(game->x) >= FAR) view->status = game->x > 0 ? FH_WON : FH_DEAD;
}

static void draw(void *state, fh_canvas *canvas) {
    walk *game = state ? state : &global;
    if (DRAW_MEDDLES) game->history++;
    fh_draw_camera(canvas, (fh_box){-32, -8, 64, 16}, 0x204060FF);
    fh_draw_rect(canvas, (fh_box){game->x, 0, 2, 2}, 0xFFFFFFFF);
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"a", "b", "shut", NULL};
    static const fh_param params[] = {
        FH_PARAM(JUMP_CRASHES), FH_PARAM(JUMP_HANGS), FH_PARAM(DRAW_MEDDLES), {0}};
    static fh_game game = {.version = FH_GAME_VERSION,
                           .name = "walk",
                           .buttons = buttons,
                           .levels = levels,
                           .params = params,
                           .state_size = sizeof(walk),
                           .start = start,
                           .tick = tick,
                           .observe = observe,
                           .draw = draw};
#ifdef GLOBALS
    game.state_size = 0;
#endif
#ifdef UNSEEN
    game.draw = NULL;
#endif
    return &game;
}
