/* A boss paces a room, and falls after many stomps, of which the view says nothing. Touching it
 * otherwise kills. The state is as restless as an engine's. */
#include <foothold/game.h>
#include <math.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { SIZE = 12, ROOM = 320, BOSS_WIDTH = 24, BOSS_HEIGHT = 20, STOMPS = 25, DAZED_TICKS = 50 };
enum { HEAP_WORDS = 5000, CHURN = 16 };

typedef struct fight {
    uint32_t ticks, was_held;
    double x, height, rise;
    int health, dazed, dead;
    uint32_t heap[HEAP_WORDS];
} fight;

static void tick(void *state, uint32_t held) {
    fight *game = state;
    for (uint32_t i = 0; i < CHURN; i++)
        game->heap[(game->ticks * CHURN + i) * 7 % HEAP_WORDS] = game->ticks * 2654435761U + i;
    game->ticks++;
    game->x = fmax(0, fmin(ROOM, game->x + (held & RIGHT ? 2 : 0) - (held & LEFT ? 2 : 0)));
    if (held & ~game->was_held & JUMP && game->height == 0) game->rise = 4.5;
    if (!(held & JUMP) && !game->dazed) game->rise = fmin(game->rise, 1.5);
    game->was_held = held;
    game->rise -= 0.25;
    game->height = fmax(0, game->height + game->rise);
    if (game->height == 0) game->rise = 0;

    double boss_x = 50 + fabs((double)((game->ticks + 90) % 480) - 240);
    if (game->dazed) game->dazed--;
    if (game->x + SIZE <= boss_x || game->x >= boss_x + BOSS_WIDTH || game->height >= BOSS_HEIGHT)
        return;
    bool stomps = game->rise < 0 && game->height > BOSS_HEIGHT - 8;
    if (stomps) game->rise = 4;
    if (game->dazed) return;
    game->dead = !stomps;
    if (stomps) game->health--, game->dazed = DAZED_TICKS;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)level, (void)seed;
    ((fight *)state)->health = STOMPS;
    return NULL;
}

static void observe(const void *state, fh_view *view) {
    const fight *game = state;
    view->player = (fh_box){game->x, game->height, SIZE, SIZE};
    view->grounded = game->height == 0;
    view->status = game->dead ? FH_DEAD : game->health ? FH_PLAYING : FH_WON;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"lair", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "boss",
                                 .y_up = true,
                                 .buttons = buttons,
                                 .levels = levels,
                                 .state_size = sizeof(fight),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
