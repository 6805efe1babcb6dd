/* The platformer of search/grid.c, with two coins and a second exit. The level "field" is flat,
 * with a well and a door. Any other name is one of grid's random levels. */
#define foothold_game grid_game
#include "../search/grid.c" /* NOLINT(bugprone-suspicious-include) */
#undef foothold_game

#include <math.h>

static bool SHRINKS;    /* a coin that is taken leaves the list */
static int HIGH_Y = 16; /* of the first coin; a jump gets the player's head to 15 */
static int WELL = 1;    /* the depth in tiles of the well that the second is in */
static int LIFETIME;    /* ticks after which the first leaves the list, untaken */
static bool LADDER;     /* the key, which is far off, lets the player out of the well */
static int SCROLL_X;    /* with the player beyond this, the first is not listed */
static int POISON;      /* the first kills, and the respawn puts it back (1) or does not (2) */
static bool GUARDED;    /* coming near the first kills, and the death unloads it */
static bool ALONE;      /* only the first is listed, and the side exit is shut */
static int BAD_LIST;    /* one of these: */
enum { UNNAMED = 1, REPEATED, BAD_BOX, TOO_MANY, BY_PLACE, BAD_POINTER };

enum { THINGS = 3, SIDE_EXIT = 2 };

typedef struct hoard {
    grid game;
    uint8_t taken, unloaded;
    uint16_t age;
} hoard;

static fh_box things[THINGS];

static void lay_field(void) {
    memset(tiles, 0, sizeof tiles);
    blinks = false;
    for (int column = 0; column < COLUMNS; column++) tiles[ROWS - 1][column] = WALL;
    tiles[ROWS - 2][COLUMNS - 1] = GOAL;
    /* Steps lead up to the well's rim. */
    for (int row = ROWS - 1 - WELL; row < ROWS - 1; row++) tiles[row][7] = tiles[row][9] = WALL;
    tiles[ROWS - 2][6] = tiles[ROWS - 2][10] = WALL;
    if (LADDER) tiles[ROWS - 2][11] = KEY;
    things[0] = (fh_box){10, HIGH_Y, 2, 2};
    things[1] = (fh_box){8 * TILE + 1, (ROWS - 1) * TILE - 1, 2, 1};
    things[SIDE_EXIT] = (fh_box){0, 15, 1, 2};
}

static const char *start_hoard(void *state, const char *level, uint64_t seed) {
    start(state, level, seed);
    rng random = {hash_add(hash_bytes(level, strlen(level)), 1)};
    for (size_t i = 0; i < THINGS; i++) {
        fh_box *box = &things[i];
        box->x = 2 * TILE + rng_below(&random, (COLUMNS - 2) * TILE);
        box->y = rng_below(&random, ROWS * TILE);
        box->w = box->h = 2;
    }
    if (strcmp(level, "field") == 0) lay_field();
    return NULL;
}

static bool has_expired(const hoard *self, size_t thing) {
    return thing == 0 && (self->unloaded || (LIFETIME && self->age == LIFETIME) ||
                          (SCROLL_X && self->game.x > SCROLL_X));
}

static void tick_hoard(void *state, uint32_t held) {
    hoard *self = state;
    grid *game = &self->game;
    if ((POISON || GUARDED) && game->status == FH_DEAD) {
        *game = (grid){.y = (ROWS - 1) * TILE - SIZE};
        if (POISON == 1) self->taken &= ~1u;
    }
    tick(game, held);
    self->age += self->age < LIFETIME;
    if (LADDER && game->has_key && game->x / TILE == 8 && held & JUMP) game->vy = -JUMP_SPEED;
    double across = fabs(game->x + SIZE / 2.0 - things[0].x - 1), below = game->y - things[0].y - 2;
    if (GUARDED && !self->unloaded && across < SIZE + 1 && below < SIZE) {
        game->status = FH_DEAD;
        self->unloaded = true;
    }
    for (size_t i = 0; i < THINGS; i++) {
        const fh_box *box = &things[i];
        if (game->x >= box->x + box->w || box->x >= game->x + SIZE || game->y >= box->y + box->h ||
            box->y >= game->y + SIZE || has_expired(self, i))
            continue;
        if (i == 0 && POISON && !(self->taken & 1)) game->status = FH_DEAD;
        self->taken |= 1u << i;
        if (i == SIDE_EXIT && !ALONE) game->status = FH_WON;
    }
}

static size_t list_things(const void *state, fh_target *out, size_t capacity) {
    static const char *const names[THINGS] = {"high coin", "low <coin>", "side exit"};
    const hoard *self = state;
    size_t count = 0;
    for (size_t i = 0; i < (ALONE ? 1 : THINGS); i++) {
        bool taken = self->taken >> i & 1;
        if (taken ? SHRINKS && i != SIDE_EXIT : has_expired(self, i)) continue;
        if (count < capacity)
            out[count] = (fh_target){names[BAD_LIST == BY_PLACE ? count : i], things[i], taken};
        count++;
    }
    if (capacity < THINGS) return count;
    if (BAD_LIST == UNNAMED) out[1].name = NULL;
    if (BAD_LIST == REPEATED) out[1].name = names[0];
    if (BAD_LIST == BAD_BOX) out[1].box.y = NAN;
    if (BAD_LIST == BAD_POINTER) memset((void *)&out[1].name, 1, sizeof out[1].name);
    return BAD_LIST == TOO_MANY ? SIZE_MAX : count;
}

FH_EXPORT const fh_game *foothold_game(void);

const fh_game *foothold_game(void) {
    static const char *const levels[] = {"field", NULL};
    static const fh_param params[] = {FH_PARAM(COUNTS_TICKS), FH_PARAM(SHRINKS),  FH_PARAM(HIGH_Y),
                                      FH_PARAM(WELL),         FH_PARAM(LIFETIME), FH_PARAM(LADDER),
                                      FH_PARAM(BAD_LIST),     FH_PARAM(SCROLL_X), FH_PARAM(POISON),
                                      FH_PARAM(GUARDED),      FH_PARAM(ALONE),    {0}};
    static fh_game game;
    game = *grid_game();
    game.name = "hoard";
    game.levels = levels;
    game.params = params;
    game.state_size = sizeof(hoard);
    game.start = start_hoard;
    game.tick = tick_hoard;
    game.targets = list_things;
    return &game;
}
