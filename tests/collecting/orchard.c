/* A game that is won by picking all its fruit, in any order, from shelves that can be jumped
 * through from below. Its state is as restless as an engine's: it has a heap that each press stirs,
 * a clock, and a count of jumps. */
#include <foothold/game.h>
#include <math.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { TILE = 16, COLUMNS = 40, ROWS = 11, FRUIT = 18, SPEED = 2, HEAP_WORDS = 2400 };
enum { TELLS_NOTHING, TELLS_COUNT, TELLS_SET };
enum { AS_INTEGER, AS_DOUBLE, AS_ADDRESS };

static const char *const map[ROWS] = {
    "..o.o...............................o.o.", ".======.........o..o..............======",
    "..............=======...................", "........====............o.o...====......",
    ".......................======...........", "..o.o...........o.o.....................",
    "=======.......======...............o.o..", "..........................====...======.",
    "........====.........===................", ".o...........o...............o........o.",
    "========================================"};

static double NEEDED = FRUIT, LEAP = 6.2, TELLS = TELLS_COUNT, KEPT_AS = AS_INTEGER;

typedef struct orchard {
    double x, y, vy; /* of the feet */
    uint64_t picked; /* a bit for each fruit, scrambled so that it does not count them */
    union {
        uint64_t integer;
        double real;
    } count;
    uint32_t ticks, seconds, jumps, was_held;
    bool grounded;
    uint64_t heap[HEAP_WORDS];
} orchard;

static const uint64_t scrambler = 0x9E3779B97F4A7C15, unscrambler = 0xF1DE83E19937733D;

static int fruit_before(int place) {
    int count = 0;
    for (int i = 0; i < place; i++) count += map[i / COLUMNS][i % COLUMNS] == 'o';
    return count;
}

static char tile_at(double x, double y) {
    if (y < 0) return '.';
    return map[(int)(y / TILE)][(int)(x / TILE)];
}

static void keep_count(orchard *self) {
    int count = __builtin_popcountll(self->picked * unscrambler);
    if (KEPT_AS == AS_DOUBLE) {
        self->count.real = count;
    } else {
        self->count.integer = (uint64_t)(KEPT_AS == AS_ADDRESS ? 0xA5F000 + 32 * count : count);
    }
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)level, (void)seed;
    orchard *self = state;
    self->x = 20.5 * TILE;
    self->y = (ROWS - 1) * TILE;
    keep_count(self);
    return NULL;
}

static void stir(orchard *self, uint32_t held) {
    for (size_t i = 0; !self->ticks && i < HEAP_WORDS; i++) self->heap[i] = i + 1;
    uint64_t chance = ++self->ticks * scrambler;
    if (held != self->was_held) self->heap[(chance >> 40) % HEAP_WORDS] = chance >> 20 & 0xFF;
    self->seconds = self->ticks / 60;
}

static void tick(void *state, uint32_t held) {
    orchard *self = state;
    stir(self, held);
    self->x += SPEED * (!!(held & RIGHT) - !!(held & LEFT));
    self->x = fmax(0, fmin(self->x, COLUMNS * TILE - 1));
    if (self->grounded && held & ~self->was_held & JUMP) {
        self->vy = -LEAP;
        self->jumps++;
    }
    self->was_held = held;
    double shelf = ceil(self->y / TILE) * TILE;
    self->y += self->vy += 0.3;
    self->grounded = self->y >= shelf && self->vy > 0 && tile_at(self->x, shelf) == '=';
    if (self->grounded) self->y = shelf, self->vy = 0;
    if (tile_at(self->x, self->y - 1) != 'o') return;
    int fruit = fruit_before((int)((self->y - 1) / TILE) * COLUMNS + (int)(self->x / TILE));
    self->picked = (self->picked * unscrambler | (uint64_t)1 << fruit) * scrambler;
    keep_count(self);
}

static void observe(const void *state, fh_view *view) {
    const orchard *self = state;
    int count = __builtin_popcountll(self->picked * unscrambler);
    *view = (fh_view){.status = count >= NEEDED ? FH_WON : FH_PLAYING,
                      .player = {self->x - 7, self->y - TILE, 14, TILE},
                      .grounded = self->grounded};
    if (TELLS == TELLS_COUNT) view->mode = (uint64_t)count * scrambler;
    if (TELLS == TELLS_SET) view->mode = self->picked;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"orchard", NULL};
    static const fh_param params[] = {
        FH_PARAM(LEAP), FH_PARAM(TELLS), FH_PARAM(KEPT_AS), FH_PARAM(NEEDED), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "orchard",
                                 .state_size = sizeof(orchard),
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
