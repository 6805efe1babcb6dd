/* A small platformer in whole numbers, whose level is made at random from the level's name. It has
 * few enough states for plain.h to visit them all, and about half of its levels can be finished. */
#include <foothold/game.h>

#include <stdlib.h>

#include "base/random.h"

static bool COUNTS_TICKS; /* then no two ticks have the same bytes, and nothing can be proved */
static bool HIDES_KEY;    /* leaves the key out of view.mode */
static bool CAGED;        /* adds bounds that a high jump leaves, and a floor with few holes */

enum { COLUMNS = 14, ROWS = 8, TILE = 4, SIZE = 3, RUN = 2, JUMP_SPEED = 5, MAX_FALL = 3 };
enum { BLINK_PERIOD = 12 };
enum { LEFT = 1, RIGHT = 2, JUMP = 4 };

typedef enum tile { AIR, WALL, SPIKES, KEY, DOOR, SPRING, BLINKER, GOAL } tile;

typedef struct grid {
    uint32_t ticks;
    int8_t x, y, vx, vy;
    uint8_t status, phase;
    bool has_key, jump_held;
} grid;

/* Only `start` writes these. */
static tile tiles[ROWS][COLUMNS];
static bool blinks;

static tile tile_at(int x, int y) {
    if (x < 0 || x >= COLUMNS * TILE || y < 0) return WALL;
    return y >= ROWS * TILE ? AIR : tiles[y / TILE][x / TILE];
}

/* The kinds of tile under the player's corners, a bit for each. */
static unsigned touched(int x, int y) {
    return 1u << tile_at(x, y) | 1u << tile_at(x + SIZE - 1, y) | 1u << tile_at(x, y + SIZE - 1) |
           1u << tile_at(x + SIZE - 1, y + SIZE - 1);
}

static bool is_blocked(const grid *game, int x, int y) {
    return touched(x, y) & (1u << WALL | (game->has_key ? 0 : 1u << DOOR));
}

static int sign(int value) {
    return (value > 0) - (value < 0);
}

static void slide(grid *game, int8_t *position, int8_t *speed) {
    for (int left = abs(*speed); left && *speed; left--) {
        int8_t before = *position;
        *position = (int8_t)(before + sign(*speed));
        if (is_blocked(game, game->x, game->y)) *position = before, *speed = 0;
    }
}

static void tick(void *state, uint32_t held) {
    grid *game = state;
    game->ticks += COUNTS_TICKS;
    if (game->status != FH_PLAYING) return;
    if (blinks) game->phase = (game->phase + 1) % BLINK_PERIOD;
    int way = ((held & RIGHT) != 0) - ((held & LEFT) != 0);
    game->vx = (int8_t)(game->vx + sign(way * RUN - game->vx));
    if (held & JUMP && !game->jump_held && is_blocked(game, game->x, game->y + 1))
        game->vy = -JUMP_SPEED;
    game->jump_held = held & JUMP;
    if (game->vy < MAX_FALL) game->vy++;
    slide(game, &game->x, &game->vx);
    slide(game, &game->y, &game->vy);

    unsigned kinds = touched(game->x, game->y);
    unsigned deadly = 1u << SPIKES | (game->phase < BLINK_PERIOD / 2 ? 1u << BLINKER : 0);
    if (kinds & 1u << KEY) game->has_key = true;
    if (kinds & 1u << SPRING) game->vy = -JUMP_SPEED - 1;
    if (kinds & 1u << GOAL) game->status = FH_WON;
    if (kinds & deadly || game->y >= ROWS * TILE) game->status = FH_DEAD;
}

static tile *any_tile(rng *random) {
    uint32_t row = rng_below(random, ROWS - 1);
    return &tiles[row][rng_below(random, COLUMNS)];
}

static void scatter(rng *random) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            tiles[row][column] = rng_below(random, 100) < (row == ROWS - 1 ? 60 : 17) ? WALL : AIR;
    for (uint32_t left = rng_below(random, 6); left; left--) *any_tile(random) = SPIKES;
    if (rng_one_in(random, 3)) *any_tile(random) = SPRING;
    blinks = rng_one_in(random, 6);
    for (int i = 0; blinks && i < 5; i++) *any_tile(random) = BLINKER;
    if (!rng_one_in(random, 3)) return;
    for (int row = 0; row < ROWS; row++) tiles[row][COLUMNS - 4] = DOOR;
    *any_tile(random) = KEY;
}

/* A well with a wall on each side, which may or may not be too deep. */
static void cage(rng *random) {
    for (int column = 0; column < COLUMNS; column++)
        if (!rng_one_in(random, 8)) tiles[ROWS - 1][column] = WALL;
    uint32_t well = 3 + rng_below(random, COLUMNS - 6);
    for (uint32_t row = ROWS - 3 - rng_below(random, 2); row < ROWS - 1; row++) {
        tiles[row][well - 1] = tiles[row][well + 1] = WALL;
        tiles[row][well] = AIR;
    }
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    rng random = {hash_bytes(level, strlen(level))};
    scatter(&random);
    tiles[rng_below(&random, ROWS - 1)][COLUMNS - 1] = GOAL;
    if (CAGED) cage(&random);
    tiles[ROWS - 2][0] = AIR;
    tiles[ROWS - 1][0] = WALL;
    *(grid *)state = (grid){.y = (ROWS - 1) * TILE - SIZE};
    return NULL;
}

static void observe(const void *state, fh_view *view) {
    const grid *game = state;
    view->status = (fh_status)game->status;
    view->player = (fh_box){game->x, game->y, SIZE, SIZE};
    view->grounded = is_blocked(game, game->x, game->y + 1);
    view->mode = game->has_key && !HIDES_KEY;
    if (CAGED) view->bounds = (fh_box){0, 1, COLUMNS * TILE, ROWS * TILE + SIZE};
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"1", NULL};
    static const fh_param params[] = {
        FH_PARAM(COUNTS_TICKS), FH_PARAM(HIDES_KEY), FH_PARAM(CAGED), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "grid",
                                 .tick_hz = 15,
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .state_size = sizeof(grid),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
