/* All that Foothold needs of cave.c, which is left as it is. There is no code to save or load: with
 * a state_size of 0, the checker snapshots the game's globals and heap itself. */
#include <foothold/game.h>

/* Including the source is the way to its static variables. Its main is never called. */
int cave_main(void);
#define main cave_main
#include "cave.c" /* NOLINT(bugprone-suspicious-include) */

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)seed;
    load_cave(level[0] - '1');
    return NULL;
}

static void tick(void *state, uint32_t held) {
    (void)state;
    update((held & 1) != 0, (held & 2) != 0, (held & 4) != 0);
}

static void observe(const void *state, fh_view *view) {
    (void)state;
    view->status = miner.dead ? FH_DEAD : miner.escaped ? FH_WON : FH_PLAYING;
    view->player = (fh_box){miner.x, miner.y, miner_size, miner_size};
    view->grounded = miner.on_floor;
    for (const gem *left = gems; left; left = left->next) view->mode |= 1ull << left->column;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"1", "2", NULL};
    static const fh_param params[] = {
        FH_PARAM(gravity), FH_PARAM(jump_speed), FH_PARAM(run_speed), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "cave",
                                 .tick_hz = 30,
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
