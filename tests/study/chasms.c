/* A level that is generated from its seed: a floor with one chasm. On each fifth seed that is WIDE,
 * and too wide to jump unless that is lowered; on each tenth it is also further on. */
#include <stddef.h>

#include <foothold/game.h>

enum { RIGHT = 1, JUMP = 2, END = 40, NARROW = 3, JUMP_TICKS = 6 };

static int WIDE = 12;

typedef struct walker {
    int x, air, edge, width;
} walker;

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)level;
    *(walker *)state = (walker){.edge = seed % 10 ? 10 : 20, .width = seed % 5 ? NARROW : WIDE};
    return NULL;
}

static void tick(void *state, uint32_t held) {
    walker *self = state;
    if (held & RIGHT) self->x++;
    self->air = self->air ? self->air - 1 : held & JUMP ? JUMP_TICKS : 0;
}

static void observe(const void *state, fh_view *view) {
    const walker *self = state;
    bool fallen = !self->air && self->x > self->edge && self->x <= self->edge + self->width;
    view->status = fallen ? FH_DEAD : self->x >= END ? FH_WON : FH_PLAYING;
    view->player = (fh_box){self->x * 4, -self->air * (JUMP_TICKS + 1 - self->air), 4, 8};
    view->grounded = !self->air && !fallen;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"right", "jump", NULL};
    static const char *const levels[] = {"cave", NULL};
    static const fh_param params[] = {FH_PARAM(WIDE), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "chasms",
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .state_size = sizeof(walker),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
