/* It walks right and wins at x = 40, twice as fast once it has won. That is kept in the signal
 * mask, which no snapshot holds. */
#define _GNU_SOURCE
#include <foothold/game.h>
#include <signal.h>

static int x;

static void tick(void *state, uint32_t held) {
    (void)state;
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    if (held) x += sigismember(&mask, SIGRTMIN) ? 2 : 1;
    if (x >= 40) sigaddset(&mask, SIGRTMIN);
    sigprocmask(SIG_BLOCK, &mask, NULL);
}

static void observe(const void *state, fh_view *view) {
    (void)state;
    view->status = x >= 40 ? FH_WON : FH_PLAYING;
    view->player = (fh_box){x, 0, 4, 4};
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"right", NULL}, *const levels[] = {"one", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "veteran",
                                 .buttons = buttons,
                                 .levels = levels,
                                 .tick_hz = 60,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
