/* Stepping stones, high over a long floor. A second jump from the top of the first falls short of
 * the next stone: it must wait until the player has come most of the way down again. */
#include <foothold/game.h>
#include <math.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { STONES = 4, STONE_WIDTH = 100, GAP = 355, STONE_HEIGHT = 400, FLOOR_END = 3000 };

typedef struct stones {
    double x, height, climb;
    uint32_t was_held, jumps;
} stones;

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)level, (void)seed;
    *(stones *)state = (stones){.x = 50, .height = STONE_HEIGHT};
    return NULL;
}

static int stone_at(double x) {
    int number = (int)(x / (STONE_WIDTH + GAP));
    return number < STONES && fmod(x, STONE_WIDTH + GAP) < STONE_WIDTH ? number : -1;
}

static void tick(void *state, uint32_t held) {
    stones *self = state;
    self->x = fmax(0, fmin(self->x + 3 * (!!(held & RIGHT) - !!(held & LEFT)), FLOOR_END));
    if (held & ~self->was_held & JUMP && self->jumps < 2) self->climb = self->jumps++ ? 5 : 7.6;
    double ground = self->height >= STONE_HEIGHT && stone_at(self->x) >= 0 ? STONE_HEIGHT : 0;
    self->climb -= 0.2;
    self->height += self->climb;
    if (self->height <= ground) {
        *self = (stones){.x = self->x, .height = ground};
    } else if (!self->jumps) {
        self->jumps = 1;
    }
    self->was_held = held;
}

static void observe(const void *state, fh_view *view) {
    const stones *self = state;
    bool arrived = !self->jumps && self->height > 0 && stone_at(self->x) == STONES - 1;
    *view = (fh_view){.status = arrived ? FH_WON : FH_PLAYING,
                      .player = {self->x, -self->height, 60, 60},
                      .grounded = !self->jumps};
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"stones", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "stones",
                                 .state_size = sizeof(stones),
                                 .buttons = buttons,
                                 .levels = levels,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
