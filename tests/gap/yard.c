/* A platformer in whole pixels, whose levels each have one known answer. The player is 16 by 24 and
 * a jump rises JUMP * (JUMP + 1) / 2. Heights grow upward here; the view turns them over unless
 * Y_UP is defined. */
#include <foothold/game.h>
#include <string.h>

enum { WIDTH = 16, HEIGHT = 24, KILL_LINE = -100, ROOM_WIDTH = 400, MOST_PARTS = 10 };
enum { GATE_ROUND = 200, GATE_OPENS = 170 }; /* ticks */
enum { LEFT = 1, RIGHT = 2, JUMPING = 4 };   /* whistling does nothing */

static int JUMP = 12, MOVE = 4;
static int WIDEN = 0;        /* cuts this much from the left of MOVABLE parts */
static bool BARRED = false;  /* adds the BAR parts */
static bool HINT = true;     /* reports the goal */
static bool PARKED = false;  /* moves a dead player far away */
static bool GROUNDED = true; /* reports that */

typedef enum kind { END, SOLID, MOVABLE, BAR, SPIKES, KEY, DOOR, GATE, LIFT, FLAG } kind;

typedef struct part {
    kind kind;
    int left, right, bottom, top;
} part;

typedef struct layout {
    int start;
    bool rooms; /* a new one every ROOM_WIDTH, each with its own x */
    part parts[MOST_PARTS];
} layout;

/* clang-format off */
#define FLOOR(left, right) {SOLID, left, right, -200, 0}
#define WALL(left) {SOLID, left, (left) + 20, -200, 400}
#define FLAG_AT(left, bottom) {FLAG, left, (left) + 16, bottom, (bottom) + 24}

static const char *const names[] = {
    "flat", "pit", "wall", "spikes", "leftward", "above", "ceiling", "rooms", "corridor", "shelves",
    "door", "hops", "steps", "stones", "gate", "terrace", "shaft", "loft", "hurdle", NULL};

static const layout layouts[] = {
    {20, false, {WALL(-20), FLOOR(0, 600), FLAG_AT(560, 0)}},
    {20, false, {WALL(-20), FLOOR(0, 300), FLOOR(500, 700), FLAG_AT(660, 0)}},
    {20, false, {WALL(-20), FLOOR(0, 700), {SOLID, 300, 340, 0, 120}, FLAG_AT(660, 0)}},
    {20, false, {WALL(-20), FLOOR(0, 700), {SPIKES, 300, 500, 0, 10}, FLAG_AT(660, 0)}},
    {660, false, {WALL(700), FLOOR(400, 700), FLOOR(0, 200), FLAG_AT(20, 0)}},
    {20, false, {WALL(-20), WALL(400), FLOOR(0, 400), {SOLID, 160, 260, 50, 60}, FLAG_AT(200, 220)}},
    /* ceiling */
    {20, false, {WALL(-20), FLOOR(0, 300), {SOLID, 220, 420, 54, 400}, FLOOR(390, 600),
                 FLAG_AT(560, 0)}},
    /* rooms */
    {20, true, {WALL(-20), FLOOR(0, 1100), {MOVABLE, 1180, 1500, -200, 0}, FLAG_AT(1460, 0)}},
    /* corridor: a long corridor behind the start */
    {620, false, {WALL(-20), FLOOR(0, 800), FLOOR(1000, 1100), FLAG_AT(1060, 0)}},
    /* shelves: the floor runs on beneath the flag, and the way is along the shelves */
    {20, false, {WALL(-20), WALL(700), FLOOR(0, 700), {SOLID, 60, 120, 50, 60},
                 {SOLID, 160, 300, 110, 120}, {MOVABLE, 380, 700, 110, 120}, FLAG_AT(660, 120)}},
    /* door */
    {220, false, {WALL(-20), FLOOR(0, 900), {SOLID, 0, 120, 0, 70}, {KEY, 0, 16, 70, 90},
                  {DOOR, 400, 420, 0, 400}, FLAG_AT(860, 0)}},
    /* hops */
    {20, false, {WALL(-20), FLOOR(0, 200), FLOOR(290, 700), {MOVABLE, 780, 1000, -200, 0},
                 FLOOR(1090, 1300), {BAR, 600, 620, 0, 400}, FLAG_AT(1260, 0)}},
    /* steps: small ones, down to a wall */
    {20, false, {WALL(-20), FLOOR(0, 600), {SOLID, 0, 200, 0, 8}, {SOLID, 200, 260, 0, 4},
                 {BAR, 400, 420, 0, 400}, FLAG_AT(560, 0)}},
    /* stones */
    {20, false, {WALL(-20), FLOOR(0, 200), {SOLID, 220, 260, -200, 30},
                 {MOVABLE, 290, 900, -200, 0}, FLAG_AT(860, 0)}},
    /* gate */
    {20, false, {WALL(-20), FLOOR(0, 600), {GATE, 300, 320, 0, 400}, FLAG_AT(560, 0)}},
    /* terrace: safe ground a little below the ledge, from which a hop rises above it */
    {20, false, {WALL(-20), FLOOR(0, 300), {SOLID, 300, 700, -200, -20}, WALL(700), FLAG_AT(330, 150)}},
    /* shaft: a lift that never stops */
    {20, false, {WALL(-20), FLOOR(0, 200), {LIFT, 200, 260, -10, 0}, FLOOR(260, 500), FLAG_AT(760, 0)}},
    /* loft: the key is on a shelf along the way, only just within a jump */
    {20, false, {WALL(-20), FLOOR(0, 900), {SOLID, 160, 320, 66, 76}, {KEY, 232, 248, 76, 96},
                 {DOOR, 500, 520, 0, 400}, FLAG_AT(860, 0)}},
    /* hurdle: a block to jump, and a shelf behind the start that has nothing on it */
    {220, false, {WALL(-20), FLOOR(0, 900), {SOLID, 0, 120, 0, 70}, {SOLID, 400, 416, 0, 60},
                  FLAG_AT(860, 0)}},
};
/* clang-format on */

typedef struct yard {
    int x, y, vy, grounded, has_key, status, clock, sunk;
} yard;

static layout level;

static bool touches(const yard *now, const part *it) {
    return now->x < it->right && it->left < now->x + WIDTH && now->y < it->top &&
           it->bottom < now->y + HEIGHT;
}

static bool blocks(const yard *now, const part *it) {
    if (it->kind == GATE) return touches(now, it) && now->clock < GATE_OPENS;
    return touches(now, it) && (it->kind == SOLID || it->kind == MOVABLE ||
                                (it->kind == BAR && BARRED) || (it->kind == DOOR && !now->has_key));
}

static const char *start(void *state, const char *name, uint64_t seed) {
    (void)seed;
    size_t number = 0;
    while (names[number] && strcmp(names[number], name) != 0) number++;
    if (!names[number]) return "no such level";
    level = layouts[number];
    yard *now = state;
    *now = (yard){.x = level.start, .grounded = true};
    for (part *it = level.parts; it->kind; it++) {
        if (it->kind == MOVABLE) it->left += WIDEN;
        if (blocks(now, it)) now->y = it->top;
    }
    return NULL;
}

static void tick(void *state, uint32_t held) {
    yard *now = state;
    int dx = MOVE * (!!(held & RIGHT) - !!(held & LEFT));
    now->x += dx;
    for (const part *it = level.parts; it->kind; it++) {
        if (it->kind == GATE) now->clock = (now->clock + 1) % GATE_ROUND;
        if (blocks(now, it)) now->x = dx > 0 ? it->left - WIDTH : it->right;
    }
    now->vy = now->grounded && held & JUMPING ? JUMP : now->vy - 1;
    now->y += now->vy;
    now->grounded = false;
    for (const part *it = level.parts; it->kind; it++) {
        if (!blocks(now, it)) continue;
        now->grounded = now->vy < 0;
        now->y = now->grounded ? it->top : it->bottom - HEIGHT;
        now->vy = 0;
    }
    for (const part *it = level.parts; it->kind; it++) {
        if (!touches(now, it)) continue;
        if (it->kind == KEY) now->has_key = true;
        if (it->kind == SPIKES) now->status = FH_DEAD;
        if (it->kind == FLAG) now->status = FH_WON;
    }
    for (const part *it = level.parts; it->kind; it++) {
        if (it->kind != LIFT || now->x < it->left || now->x + WIDTH > it->right) continue;
        if (now->y > -now->sunk) return;
        now->y = -(now->sunk += 2);
        now->vy = 0;
        now->grounded = true;
        return;
    }
    if (now->y < KILL_LINE) now->status = FH_DEAD;
    if (now->status == FH_DEAD && PARKED) now->y = 1000;
}

#ifdef Y_UP
static const bool y_up = true;
#else
static const bool y_up = false;
#endif

static fh_box box_of(int x, int y, int width, int height) {
    return (fh_box){x, y_up ? y : -y - height, width, height};
}

static void observe(const void *state, fh_view *view) {
    const yard *now = state;
    int room = level.rooms ? now->x / ROOM_WIDTH : 0, origin = room * ROOM_WIDTH;
    view->status = (fh_status)now->status;
    view->player = box_of(now->x - origin, now->y, WIDTH, HEIGHT);
    view->room = (uint32_t)room;
    view->grounded = GROUNDED && now->grounded;
    view->mode = (uint64_t)now->has_key;
    for (const part *it = level.parts; HINT && it->kind; it++)
        if (it->kind == FLAG)
            view->goal =
                box_of(it->left - origin, it->bottom, it->right - it->left, it->top - it->bottom);
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", "whistle", NULL};
    static const fh_param params[] = {
        FH_PARAM(JUMP), FH_PARAM(MOVE),     FH_PARAM(WIDEN),  FH_PARAM(BARRED),
        FH_PARAM(HINT), FH_PARAM(GROUNDED), FH_PARAM(PARKED), {0}};
    static fh_game game = {.version = FH_GAME_VERSION,
                           .name = "yard",
                           .buttons = buttons,
                           .levels = names,
                           .params = params,
                           .state_size = sizeof(yard),
                           .start = start,
                           .tick = tick,
                           .observe = observe};
    game.y_up = y_up;
    return &game;
}
