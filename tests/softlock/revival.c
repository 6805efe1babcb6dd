/* A small platformer in whole numbers that respawns its player. A level is one of those drawn here,
 * which go wrong if FAULTY is set, or else is made at random from its name. */
#include <foothold/game.h>

#include <stdlib.h>
#include <string.h>

#include "base/random.h"

static bool FAULTY;
static bool COUNTS;         /* ticks and deaths, so that nothing can be proved */
static int DEATH_TICKS = 1; /* for which the player is dead; 0: for ever */
static int LIVES;           /* 0: no end of them */
static bool WAITS_FOR_JUMP; /* to respawn */

enum { COLUMNS = 16, ROWS = 6, TILE = 4, SIZE = 3, RUN = 2, JUMP_SPEED = 4, MAX_FALL = 3 };
enum { LEFT = 1, RIGHT = 2, JUMP = 4 };

/* # wall, ^ spikes, G goal, K key, D its door, O a door that a death opens, X one that it shuts,
 * B a bridge that goes once the player reaches a b, and C a checkpoint, which respawns the player
 * at the top of its column. A ! is spikes and a ? is a wall if FAULTY, and a ~ is a wall if not. */
static const struct {
    const char *name, *rows[ROWS];
} drawn[] = {
    {"loop",
     {"................", "......!!!!!.....", "................", "................",
      "........C......G", "############.###"}},
    {"pinned",
     {"........!.......", "................", "................", "................",
      "........C......G", "###.########.###"}},
    {"key",
     {"............D...", "............D...", "............D...", "............D...",
      "....K.......D..G", "########.#######"}},
    {"shutter",
     {"..........X.....", "..........X.....", "..........X.....", "..........X.....",
      "...C......X....G", "######.#########"}},
    {"bridge",
     {"...........b....", "...........b....", "...........b....", "...........b....",
      "...........b...G", "###BBBBBBB###.##"}},
    {"martyr",
     {"..........O....?", "..........O....?", "..........O...??", "..........O...??",
      "..........O...?G", "#####.##########"}},
    {"cellar",
     {"................", "...............G", "#####..#########", "#####.~#########",
      "##^...~#########", "################"}},
};

typedef struct hero {
    uint32_t ticks, deaths;
    int8_t x, y, vy, checkpoint;
    uint8_t dead_for, lives_lost;
    bool won, has_key, key_is_gone, bridge_is_gone, has_died,
        unused; /* so that there is no padding */
} hero;

/* Only `start` writes these. */
static char tiles[ROWS][COLUMNS];
static bool forgets, has_doors;
static int start_y, death_ticks;

static char tile_at(int x, int y) {
    if (x < 0 || x >= COLUMNS * TILE || y < 0) return '#';
    if (y >= ROWS * TILE) return '.';
    return tiles[y / TILE][x / TILE];
}

static bool touches(int x, int y, char kind) {
    return tile_at(x, y) == kind || tile_at(x + SIZE - 1, y) == kind ||
           tile_at(x, y + SIZE - 1) == kind || tile_at(x + SIZE - 1, y + SIZE - 1) == kind;
}

static bool is_blocked(const hero *self, int x, int y) {
    return touches(x, y, '#') || (!self->has_key && touches(x, y, 'D')) ||
           (!self->bridge_is_gone && touches(x, y, 'B')) ||
           (has_doors && touches(x, y, self->has_died ? 'X' : 'O') && (forgets || !self->has_died));
}

static void respawn(hero *self) {
    self->x = (int8_t)(self->checkpoint * TILE);
    self->y = (int8_t)(self->checkpoint ? 0 : start_y);
    self->vy = 0;
    self->has_key = false;
    self->has_died = has_doors;
    if (!forgets) self->key_is_gone = self->bridge_is_gone = false;
}

static void die(hero *self) {
    self->dead_for = 1;
    self->deaths += COUNTS;
    self->lives_lost += LIVES != 0;
    if (death_ticks == 1) respawn(self);
}

/* False while the player stays dead. */
static bool comes_back(hero *self, uint32_t held) {
    if (!death_ticks || (LIVES && self->lives_lost == LIVES)) return false;
    if (self->dead_for < death_ticks) {
        self->dead_for++;
        self->y = -100; /* parked out of sight */
        return false;
    }
    if (WAITS_FOR_JUMP && !(held & JUMP)) return false;
    if (death_ticks > 1) respawn(self);
    self->dead_for = 0;
    return true;
}

static void tick(void *state, uint32_t held) {
    hero *self = state;
    self->ticks += COUNTS;
    if (self->dead_for && !comes_back(self, held)) return;
    if (held & JUMP && is_blocked(self, self->x, self->y + 1)) self->vy = -JUMP_SPEED - 1;
    if (self->vy < MAX_FALL) self->vy++;
    int way = ((held & RIGHT) != 0) - ((held & LEFT) != 0);
    if (!is_blocked(self, self->x + way * RUN, self->y)) self->x = (int8_t)(self->x + way * RUN);
    bool hurt = touches(self->x, self->y, '^');
    for (int left = abs(self->vy), dy = self->vy > 0 ? 1 : -1; left && self->vy; left--) {
        if (is_blocked(self, self->x, self->y + dy)) {
            self->vy = 0;
        } else {
            self->y = (int8_t)(self->y + dy);
        }
    }
    if (!self->key_is_gone && touches(self->x, self->y, 'K'))
        self->has_key = self->key_is_gone = true;
    if (touches(self->x, self->y, 'b')) self->bridge_is_gone = true;
    if (tile_at(self->x, self->y) == 'C') self->checkpoint = (int8_t)(self->x / TILE);
    if (hurt || self->y >= ROWS * TILE) {
        die(self);
    } else {
        self->won = touches(self->x, self->y, 'G');
    }
}

static char *any_tile(rng *random) {
    uint32_t row = 1 + rng_below(random, ROWS - 2);
    return &tiles[row][1 + rng_below(random, COLUMNS - 2)];
}

static void scatter(rng *random) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            tiles[row][column] = rng_below(random, 100) < (row == ROWS - 1 ? 75
                                                           : row           ? 9
                                                                           : 0)
                                     ? '#'
                                     : '.';
    for (uint32_t left = rng_below(random, 4); left; left--) *any_tile(random) = '^';
    uint32_t checkpoint = 1 + rng_below(random, COLUMNS - 2);
    if (rng_one_in(random, 2)) tiles[ROWS - 2][checkpoint] = 'C';
    if (rng_one_in(random, 8)) tiles[1][checkpoint] = '^';
    char door = "..DDOX"[rng_below(random, 6)];
    for (int row = 0; door != '.' && row < ROWS - 1; row++) tiles[row][COLUMNS - 4] = door;
    if (door == 'D') tiles[ROWS - 2][1 + rng_below(random, COLUMNS - 5)] = 'K';
    tiles[ROWS - 2][COLUMNS - 1] = 'G';
    tiles[ROWS - 2][0] = '.';
    tiles[ROWS - 1][0] = '#';
    forgets = rng_one_in(random, 2);
    death_ticks = 1 + 2 * (int)rng_below(random, 2);
}

/* High ground with a trench, which may or may not be too deep, and may have spikes in it. */
static void dig_trench(rng *random) {
    for (int row = 0; row < ROWS; row++) memset(tiles[row], row < 2 ? '.' : '#', COLUMNS);
    uint32_t left = 2 + rng_below(random, COLUMNS - 7), bottom = 3 + rng_below(random, 2);
    for (uint32_t row = 2; row <= bottom; row++) memset(&tiles[row][left], '.', 2);
    if (!rng_one_in(random, 4)) tiles[bottom][left + rng_below(random, 2)] = '^';
    tiles[1][COLUMNS - 1] = 'G';
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    rng random = {hash_bytes(level, strlen(level))};
    scatter(&random);
    if (rng_one_in(&random, 5)) dig_trench(&random);
    for (size_t i = 0; i < sizeof drawn / sizeof *drawn; i++) {
        if (strcmp(level, drawn[i].name) != 0) continue;
        for (int row = 0; row < ROWS; row++) memcpy(tiles[row], drawn[i].rows[row], COLUMNS);
        forgets = FAULTY;
        death_ticks = DEATH_TICKS;
    }
    has_doors = false;
    for (int row = ROWS; row--;) {
        for (char *tile = tiles[row]; tile < tiles[row] + COLUMNS; tile++) {
            if (*tile == '!') *tile = FAULTY ? '^' : '.';
            if (*tile == '?') *tile = FAULTY ? '#' : '.';
            if (*tile == '~') *tile = FAULTY ? '.' : '#';
            has_doors |= *tile == 'O' || *tile == 'X';
        }
    }
    int floor = tiles[2][0] == '#' && tiles[1][0] == '.' ? 2 : ROWS - 1;
    start_y = floor * TILE - SIZE;
    *(hero *)state = (hero){.y = (int8_t)start_y};
    return NULL;
}

static void observe(const void *state, fh_view *view) {
    const hero *self = state;
    view->status = self->dead_for ? FH_DEAD : self->won ? FH_WON : FH_PLAYING;
    view->player = (fh_box){self->x, self->y, SIZE, SIZE};
    view->grounded = is_blocked(self, self->x, self->y + 1);
    view->mode = self->has_key;
    view->bounds = (fh_box){0, 0, COLUMNS * TILE, (ROWS + 2) * TILE};
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"loop", NULL};
    static const fh_param params[] = {FH_PARAM(FAULTY),         FH_PARAM(COUNTS),
                                      FH_PARAM(DEATH_TICKS),    FH_PARAM(LIVES),
                                      FH_PARAM(WAITS_FOR_JUMP), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "revival",
                                 .tick_hz = 15,
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .state_size = sizeof(hero),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
