/* A game whose windows are known. The player runs one unit a tick, and a jump stays in the air for
 * FLIGHT ticks, so a pit of WIDTH units can be jumped on exactly FLIGHT - WIDTH ticks. */
#include <foothold/game.h>
#include <stdlib.h>
#include <string.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { FLIGHT = 40, SPACING = 150, LEVER = -60, PUMPS = 12, PUMP_TICKS = 90 };

static int WIDTH = 34;
static int RUN_UP = 100;
static int PITS = 1;
static int CRASH_AT = 0;   /* the x at which a jump aborts the game, if not zero */
static int WORN_AFTER = 0; /* if not zero, the pits are gone after this many falls into them */

static int falls; /* outside the state, so that a restore does not undo them */

/* "pits" has only those. In "lever" the exit is shut until the player has been far to the left,
 * which the view does not show. In "pump" it takes PUMPS presses of jump within PUMP_TICKS.
 * In "bouncy" a jump that is still held is made again on landing. */
static enum { ONLY_PITS, WITH_LEVER, WITH_PUMP, BOUNCY } kind;

typedef struct leap {
    int x, air;
    int pumps, pump_ticks;
    fh_status status;
    bool jump_held, pulled;
} leap;

static bool is_over_pit(int x) {
    int past = x - RUN_UP - 1;
    return past >= 0 && past / SPACING < PITS && past % SPACING < WIDTH;
}

static int exit_x(void) {
    return RUN_UP + (PITS - 1) * SPACING + 2 * FLIGHT + 20;
}

static void pump(leap *game, bool pressed) {
    game->pumps += pressed;
    if (game->pumps >= PUMPS) game->status = FH_WON;
    if (game->pumps && ++game->pump_ticks > PUMP_TICKS) game->status = FH_DEAD;
}

static void tick(void *state, uint32_t held) {
    leap *game = state;
    bool pressed = held & JUMP && (kind == BOUNCY || !game->jump_held);
    game->jump_held = held & JUMP;
    if (kind == WITH_PUMP) {
        pump(game, pressed);
        return;
    }
    if (pressed && CRASH_AT && game->x == CRASH_AT) abort();
    if (pressed && !game->air) game->air = FLIGHT;
    game->x += (held & RIGHT && game->x < exit_x()) - (held & LEFT && game->x > LEVER - 30);
    if (game->air) game->air--;
    game->pulled |= game->x <= LEVER;
    if (!game->air && is_over_pit(game->x) && (!WORN_AFTER || falls++ < WORN_AFTER))
        game->status = FH_DEAD;
    if (game->x == exit_x() && (kind != WITH_LEVER || game->pulled)) game->status = FH_WON;
}

static void observe(const void *state, fh_view *view) {
    const leap *game = state;
    view->status = game->status;
    view->player = (fh_box){game->x - 4, game->air * (FLIGHT - game->air) / 16.0, 8, 8};
    view->grounded = !game->air && game->status != FH_DEAD;
    view->mode = (uint64_t)game->pumps;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)seed;
    kind = strcmp(level, "lever") == 0    ? WITH_LEVER
           : strcmp(level, "pump") == 0   ? WITH_PUMP
           : strcmp(level, "bouncy") == 0 ? BOUNCY
                                          : ONLY_PITS;
    return NULL;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const fh_param params[] = {FH_PARAM(WIDTH),    FH_PARAM(RUN_UP),     FH_PARAM(PITS),
                                      FH_PARAM(CRASH_AT), FH_PARAM(WORN_AFTER), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "leap",
                                 .y_up = true,
                                 .buttons = buttons,
                                 .params = params,
                                 .state_size = sizeof(leap),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
