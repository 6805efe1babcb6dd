/* A game with no declared state, whose boss is allocated when the player first comes near. Its
 * health is a double, and each blow takes a little. The FAULTY boss cannot be finished off. */
#include <foothold/game.h>
#include <stdlib.h>

enum { LEFT = 1, RIGHT = 2, STRIKE = 4 };
enum { START = 100, LAIR = 200, BOSS = 280, WALL = 300, SPEED = 4 };

typedef struct boss {
    uint32_t age;
    double health;
} boss;

static bool FAULTY;
static int x = START;
static uint32_t was_held;
static boss *enemy;

static void tick(void *state, uint32_t held) {
    (void)state;
    if (held & LEFT && x > 0) x -= SPEED;
    if (held & RIGHT && x < WALL) x += SPEED;
    if (!enemy && x >= LAIR && (enemy = malloc(sizeof *enemy))) *enemy = (boss){.health = 50};
    if (enemy) enemy->age++;
    if (enemy && x >= BOSS && held & ~was_held & STRIKE && enemy->health > FAULTY)
        enemy->health -= 0.3;
    was_held = held;
}

static void observe(const void *state, fh_view *view) {
    (void)state;
    bool won = x == 0 && enemy && enemy->health <= 0;
    *view =
        (fh_view){.status = won ? FH_WON : FH_PLAYING, .player = {x, 0, 10, 14}, .grounded = true};
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "strike", NULL};
    static const fh_param params[] = {FH_PARAM(FAULTY), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "lair",
                                 .tick_hz = 30,
                                 .buttons = buttons,
                                 .params = params,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
