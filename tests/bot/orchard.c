/* One safe screen with four apples to pick, in any order, each near the top of a jump. A miss costs
 * only time. In "count", view.mode says how many are picked but not which. */
#include <foothold/game.h>
#include <math.h>
#include <string.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, APPLES = 4 };

static const fh_box branches[] = {{30, -40, 60, 0}, {120, -75, 50, 0}, {210, -45, 50, 0}};
static const fh_box apples[APPLES] = {
    {5, -92, 10, 14}, {100, -128, 10, 14}, {185, -126, 10, 14}, {280, -96, 10, 14}};

typedef struct orchard {
    double x, y, vy;
    uint32_t held, picked, grounded, counts;
} orchard;

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    *(orchard *)state = (orchard){.x = 150, .grounded = true, .counts = !strcmp(level, "count")};
    return NULL;
}

static void tick(void *state, uint32_t held) {
    orchard *game = state;
    game->x = fmin(fmax(game->x + (held & RIGHT ? 2 : 0) - (held & LEFT ? 2 : 0), 0), 300);
    if (game->grounded && held & ~game->held & JUMP) game->vy = -7;
    game->held = held;
    double ground = 0;
    for (const fh_box *one = branches; one < branches + 3; one++)
        if (game->x >= one->x && game->x <= one->x + one->w && game->y <= one->y) ground = one->y;
    game->vy += 0.4;
    game->y = fmin(game->y + game->vy, ground);
    game->grounded = game->y == ground && game->vy > 0;
    if (game->grounded) game->vy = 0;
    for (int i = 0; i < APPLES; i++) {
        const fh_box *one = &apples[i];
        if (game->x >= one->x && game->x <= one->x + one->w && game->y >= one->y &&
            game->y <= one->y + one->h)
            game->picked |= 1u << i;
    }
}

static void observe(const void *state, fh_view *view) {
    const orchard *game = state;
    view->player = (fh_box){game->x - 5, game->y - 14, 10, 14};
    view->grounded = game->grounded;
    view->mode = game->counts ? (uint32_t)__builtin_popcount(game->picked) : game->picked;
    view->status = game->picked == (1u << APPLES) - 1 ? FH_WON : FH_PLAYING;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"which", "count", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .state_size = sizeof(orchard),
                                 .buttons = buttons,
                                 .levels = levels,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
