/* A runner on a floor with pits. A level is its length in tiles. Each parameter makes a change that
 * breaks a saved route, near the far end; some leave another way. */
#include <stdlib.h>

#include <foothold/game.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { TILE = 16, WIDTH = 12, HEIGHT = 14, FLOOR = 10, GALLERY = 4, PIT_EVERY = 14, START = 12 };
enum { CYCLE = 480, OPEN_TICKS = 60, KEY_COLUMN = 1 };

static double LEAP = 6, SPEED = 2;
static int SHIFT;      /* tiles by which the last pit moves */
static bool CRATE;     /* on the way, to be jumped */
static bool WALL;      /* up to the gallery's height */
static bool STAIRS;    /* behind the start, to a gallery that leads over all the rest */
static bool DOOR;      /* in the wall's place */
static bool KEY;       /* behind the start */
static bool TELLS_KEY; /* in view.mode */
static bool BEAM;      /* in the wall's place too: it kills, but for a moment in each cycle */
static bool HAT;       /* which changes nothing */
static int length;

typedef struct runner {
    double x, y, vy;
    int clock;
    bool grounded, has_key, burnt;
} runner;

static int obstacle_column(void) {
    return length - 4;
}

static bool is_solid(const runner *self, int column, int row) {
    if (column < 0) return true;
    if (row == FLOOR) {
        int last_pit = (length - 10) / PIT_EVERY * PIT_EVERY;
        int moved = column >= last_pit - PIT_EVERY / 2 ? column - SHIFT : column;
        return moved < 2 * PIT_EVERY || moved > last_pit + 1 || moved % PIT_EVERY > 1;
    }
    if (column == obstacle_column() && row > GALLERY && row < FLOOR)
        return WALL || (DOOR && !self->has_key) || (CRATE && row == FLOOR - 1);
    if (!STAIRS) return false;
    return (row == 8 && column / 2 == 1) || (row == 6 && column / 2 == 3) ||
           (row == GALLERY && column >= 10);
}

static bool collides(const runner *self, double x, double y) {
    for (int corner = 0; corner < 4; corner++) {
        double across = x + (corner & 1 ? WIDTH - 0.01 : 0);
        double down = y + (corner & 2 ? HEIGHT - 0.01 : 0);
        if (across < 0 || (down >= 0 && is_solid(self, (int)across / TILE, (int)down / TILE)))
            return true;
    }
    return false;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    length = (int)strtol(level, NULL, 10);
    *(runner *)state = (runner){.x = START * TILE, .y = FLOOR * TILE - HEIGHT, .grounded = true};
    return NULL;
}

static void tick(void *state, uint32_t held) {
    runner *self = state;
    double dx = SPEED * (!!(held & RIGHT) - !!(held & LEFT));
    if (!collides(self, self->x + dx, self->y)) self->x += dx;
    self->vy = self->grounded && held & JUMP ? -LEAP : self->vy + 0.4;
    bool stopped = collides(self, self->x, self->y + self->vy);
    self->grounded = stopped && self->vy > 0;
    int row = (int)(self->y + self->vy + HEIGHT) / TILE;
    if (self->grounded) self->y = row * TILE - HEIGHT;
    if (stopped) self->vy = 0;
    self->y += self->vy;

    int column = (int)self->x / TILE;
    self->has_key |= KEY && column == KEY_COLUMN;
    self->clock = BEAM ? (self->clock + 1) % CYCLE : 0;
    self->burnt = BEAM && column == obstacle_column() && self->clock >= OPEN_TICKS;
}

static void observe(const void *state, fh_view *view) {
    const runner *self = state;
    bool dead = self->burnt || self->y > (FLOOR + 1) * TILE;
    view->status = dead ? FH_DEAD : self->x > length * TILE ? FH_WON : FH_PLAYING;
    view->player = (fh_box){self->x, self->y, WIDTH, HEIGHT};
    view->grounded = self->grounded;
    view->mode = TELLS_KEY && self->has_key;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"40", "100", "400", NULL};
    static const fh_param params[] = {FH_PARAM(LEAP),  FH_PARAM(SPEED), FH_PARAM(SHIFT),
                                      FH_PARAM(CRATE), FH_PARAM(WALL),  FH_PARAM(STAIRS),
                                      FH_PARAM(DOOR),  FH_PARAM(KEY),   FH_PARAM(TELLS_KEY),
                                      FH_PARAM(BEAM),  FH_PARAM(HAT),   {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "trail",
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .state_size = sizeof(runner),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
