/* A platformer with one of every obstacle. It gives no goal hint, counts its ticks and has no
 * `key`, so the search gets no help and nothing can be proved.
 *
 * A level's name is its map: rows ended by `/`, in which a number repeats the next tile, and `*N`
 * after a row repeats the row.
 *
 *   S start    G goal     # wall      ^ spikes   o coin       > boost     ! cutscene
 *   a b c keys            A B C their doors      t opens T for a while    F ferry
 *   x y z switches        X Y Z open when on     P Q R open when off      E patrolling enemy */
#include <foothold/game.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifndef Y_UP
#define Y_UP false
#endif

/* In pixels and ticks. */
static double RUN = 2, ACCELERATION = 0.25, JUMP_SPEED = 4.5, BOOST = 5;
static double DEADLY_ROOF = -1000, FERRY_RANGE = 256;
static double SCALE = 1; /* of the view */
static int METER, DOOR_TICKS, CUTSCENE_TICKS, FERRY_REST, ROOM_WIDTH;
static bool WALL_JUMPS, HIDES_MODE, HIDES_GROUND, ENDLESS_FALL, ENDLESS_FLOOR;

enum { TILE = 16, WIDTH = 10, HEIGHT = 14, MOST_TILES = 256, FERRY_WIDTH = 32, PATROL = 48 };
enum { LEFT = 1, RIGHT = 2, JUMP = 4, GLIDE = 8 };

typedef struct yard {
    double x, y, vx, vy;
    uint64_t coins;
    uint32_t ticks, held, sparkle;
    int meter, door, frozen, score;
    uint8_t status, keys, switches;
    bool grounded, riding, on_switch, seen_cutscene;
#ifdef SCENERY_WORDS
    uint64_t scenery[SCENERY_WORDS]; /* makes each snapshot large */
#endif
} yard;

/* Only `start` writes these. */
static char tiles[MOST_TILES][MOST_TILES];
static int columns, rows, enemy_count;
static fh_box ferry, enemies[MOST_TILES];

static int tile_of(double position) {
    int whole = (int)(position / TILE);
    return whole - (whole * TILE > position);
}

static char tile_at(int column, int row) {
    if (column < 0 && ENDLESS_FLOOR) return row == rows - 1 ? '#' : '.';
    if (column < 0 || column >= columns) return ENDLESS_FALL ? '.' : '#';
    if (row < 0 || row >= rows) return '.';
    return tiles[row][column];
}

static bool is_solid(const yard *game, char tile) {
    if (tile >= 'A' && tile <= 'C') return !(game->keys >> (tile - 'A') & 1);
    if (tile >= 'X' && tile <= 'Z') return !(game->switches >> (tile - 'X') & 1);
    if (tile >= 'P' && tile <= 'R') return game->switches >> (tile - 'P') & 1;
    return tile == '#' || (tile == 'T' && !game->door);
}

static bool is_blocked(const yard *game, double x, double y) {
    int right = tile_of(x + WIDTH - 1e-6), bottom = tile_of(y + HEIGHT - 1e-6);
    for (int row = tile_of(y); row <= bottom; row++)
        for (int column = tile_of(x); column <= right; column++)
            if (is_solid(game, tile_at(column, row))) return true;
    return false;
}

/* Out to `range` and back at a pixel a tick, after `rest` ticks at home. */
static double shuttle(uint32_t ticks, double range, int rest) {
    double moving = (int)(ticks % (uint32_t)(2 * range + rest)) - rest;
    return moving < 0 ? 0 : range - fabs(range - moving);
}

static void steer(yard *game, uint32_t held) {
    double wanted = (((held & RIGHT) != 0) - ((held & LEFT) != 0)) * RUN;
    bool coasting = fabs(game->vx) > RUN && wanted * game->vx > 0;
    double most = coasting ? 0.03 : ACCELERATION, change = wanted - game->vx;
    game->vx += change > most ? most : change < -most ? -most : change;
    bool pressed = held & ~game->held & JUMP;
    if (pressed && game->grounded) {
        game->vy = -JUMP_SPEED;
    } else if (pressed && WALL_JUMPS) {
        int away = is_blocked(game, game->x - 1, game->y) - is_blocked(game, game->x + 1, game->y);
        if (away) game->vy = -JUMP_SPEED, game->vx = away * 4;
    }
    if (!(held & JUMP) && game->vy < -1.5) game->vy = -1.5;
    if (game->vy < 6) game->vy += 0.25;
    if (held & GLIDE && game->meter && game->vy > 0) game->vy = 0.0625, game->meter--;
    game->held = held;
}

static void move(yard *game) {
    double ferry_x = ferry.x + shuttle(game->ticks, FERRY_RANGE, FERRY_REST);
    double x = game->x + game->vx, y = game->y + game->vy;
    if (game->riding) x += ferry_x - ferry.x - shuttle(game->ticks - 1, FERRY_RANGE, FERRY_REST);
    if (is_blocked(game, x, game->y)) x = game->x, game->vx = 0;
    game->riding = ferry.w > 0 && game->y + HEIGHT <= ferry.y && y + HEIGHT > ferry.y &&
                   x + WIDTH > ferry_x && x < ferry_x + ferry.w;
    bool stopped = game->riding || is_blocked(game, x, y);
    game->grounded = stopped && game->vy > 0;
    if (stopped) y = game->grounded ? tile_of(y + HEIGHT) * TILE - HEIGHT : game->y, game->vy = 0;
    if (game->grounded) game->meter = METER;
    game->x = x;
    game->y = y;
}

static void touch_tile(yard *game) {
    int column = tile_of(game->x + WIDTH / 2.0);
    char tile = tile_at(column, tile_of(game->y + HEIGHT / 2.0));
    bool on_switch = tile >= 'x' && tile <= 'z';
    if (on_switch && !game->on_switch) game->switches ^= 1 << (tile - 'x');
    game->on_switch = on_switch;
    if (tile >= 'a' && tile <= 'c') game->keys |= 1 << (tile - 'a');
    if (tile == 'o' && !(game->coins >> column % 64 & 1))
        game->coins |= 1ull << column % 64, game->score += 10;
    if (tile == 't') game->door = DOOR_TICKS;
    if (tile == '>' && BOOST > 0) game->vx = BOOST;
    if (tile == '!' && !game->seen_cutscene)
        game->frozen = CUTSCENE_TICKS, game->seen_cutscene = true;
    if (tile == 'G') game->status = FH_WON;
    if (tile == '^') game->status = FH_DEAD;
}

static bool meets_enemy(const yard *game) {
    for (int i = 0; i < enemy_count; i++) {
        if (fabs(enemies[i].x - game->x) > 2 * PATROL) continue;
        double x = enemies[i].x + shuttle(game->ticks, PATROL, 7 * i);
        if (fabs(x - game->x) < WIDTH && fabs(enemies[i].y - game->y) < HEIGHT) return true;
    }
    return false;
}

static void tick(void *state, uint32_t held) {
    yard *game = state;
    game->ticks++;
#ifdef SCENERY_WORDS
    for (int i = 0; i < SCENERY_WORDS; i++) game->scenery[i] = game->ticks % 200 + 1;
#endif
    game->sparkle = game->sparkle * 1664525 + 1013904223 + held;
    if (game->frozen > 0) game->frozen--;
    if (game->status != FH_PLAYING || game->frozen) return;
    if (game->door) game->door--;
    steer(game, held);
    move(game);
    touch_tile(game);
    if (game->y < DEADLY_ROOF || (game->y > rows * TILE && !ENDLESS_FALL) || meets_enemy(game))
        game->status = FH_DEAD;
}

static void read_map(const char *map) {
    for (int column = 0; *map; map++) {
        char *end;
        long count = strtol(map + (*map == '*'), &end, 10);
        if (*map == '*') {
            for (; count > 1; count--, rows++) memcpy(tiles[rows + 1], tiles[rows], MOST_TILES);
            map = end - 1;
        } else if (*map == '/') {
            rows++, column = 0;
        } else {
            for (map = end, count += !count; count; count--) tiles[rows][column++] = *map;
        }
        if (column > columns) columns = column;
    }
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    yard *game = state;
    read_map(level);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            fh_box box = {column * TILE + 3, (row + 1) * TILE - HEIGHT, WIDTH, HEIGHT};
            char tile = tiles[row][column];
            if (tile == 'S') *game = (yard){.x = box.x, .y = box.y, .meter = METER};
            if (tile == 'E') enemies[enemy_count++] = box;
            if (tile == 'F') ferry = (fh_box){column * TILE, row * TILE, FERRY_WIDTH, 0};
        }
    }
    return NULL;
}

static void observe(const void *state, fh_view *view) {
    const yard *game = state;
    view->status = (fh_status)game->status;
    view->room = ROOM_WIDTH ? (uint32_t)(game->x / ROOM_WIDTH) : 0;
    double x = game->x - view->room * ROOM_WIDTH, y = Y_UP ? -game->y - HEIGHT : game->y;
    view->player = (fh_box){x * SCALE, y * SCALE, WIDTH * SCALE, HEIGHT * SCALE};
    view->grounded = game->grounded && !HIDES_GROUND;
    view->mode = HIDES_MODE ? 0 : game->keys | game->switches << 3 | (game->door > 0) << 6;
    view->resource = HIDES_MODE ? 0 : game->meter;
}

const fh_game *foothold_game(void) {
#ifdef MANY_BUTTONS
    static const char *const buttons[] = {"left", "right", "jump", "glide", "up",     "down", "x",
                                          "y",    "l",     "r",    "start", "select", NULL};
#else
    static const char *const buttons[] = {"left", "right", "jump", "glide", NULL};
#endif
    static const char *const levels[] = {"S.G/3#/", NULL};
    static const fh_param params[] = {FH_PARAM(RUN),           FH_PARAM(ACCELERATION),
                                      FH_PARAM(JUMP_SPEED),    FH_PARAM(BOOST),
                                      FH_PARAM(DEADLY_ROOF),   FH_PARAM(FERRY_RANGE),
                                      FH_PARAM(SCALE),         FH_PARAM(METER),
                                      FH_PARAM(DOOR_TICKS),    FH_PARAM(CUTSCENE_TICKS),
                                      FH_PARAM(FERRY_REST),    FH_PARAM(ROOM_WIDTH),
                                      FH_PARAM(WALL_JUMPS),    FH_PARAM(HIDES_MODE),
                                      FH_PARAM(HIDES_GROUND),  FH_PARAM(ENDLESS_FALL),
                                      FH_PARAM(ENDLESS_FLOOR), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "yard",
                                 .y_up = Y_UP,
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .state_size = sizeof(yard),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
