/* The exit is on a perch over the middle of a long floor. It takes a run, a jump held to its top,
 * and a second one held from there. Letting go cuts a jump short. */
#include <foothold/game.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, RUN = 8 };

static double RISE = 185;
static const double floor_end = 2000, perch_left = 900, perch_right = 1000, width = 14;

typedef struct perch {
    double x, height, climb;
    uint32_t was_held, jumps;
} perch;

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)level, (void)seed;
    *(perch *)state = (perch){.x = 50};
    return NULL;
}

static void tick(void *state, uint32_t held) {
    perch *self = state;
    self->x += (!!(held & RIGHT) - !!(held & LEFT)) * (held & RUN ? 4 : 3);
    self->x = self->x < 0 ? 0 : self->x > floor_end ? floor_end : self->x;
    if (held & ~self->was_held & JUMP && self->jumps < 2)
        self->climb = self->jumps++ ? 5 : held & RUN ? 7.6 : 6.6;
    if (!(held & JUMP) && self->climb > 2) self->climb = 2;
    double ground =
        self->height >= RISE && self->x > perch_left && self->x < perch_right ? RISE : 0;
    self->climb -= 0.2;
    self->height += self->climb;
    if (self->height <= ground) *self = (perch){.x = self->x, .height = ground};
    self->was_held = held;
}

static void observe(const void *state, fh_view *view) {
    const perch *self = state;
    *view = (fh_view){.status = !self->jumps && self->height > 0 ? FH_WON : FH_PLAYING,
                      .player = {self->x, -self->height, width, 40},
                      .grounded = !self->jumps};
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", "run", NULL};
    static const char *const levels[] = {"perch", NULL};
    static const fh_param params[] = {FH_PARAM(RISE), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "perch",
                                 .state_size = sizeof(perch),
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
