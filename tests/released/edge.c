/* A game of version 1 whose fh_game is followed by bytes that are no entry. */
#include <foothold/game.h>

#include <string.h>

static void tick(void *state, uint32_t held) {
    *(int *)state += (int)held;
}

static void observe(const void *state, fh_view *view) {
    int x = *(const int *)state;
    view->status = x > 5 ? FH_WON : FH_PLAYING;
    view->player = (fh_box){x, 0, 1, 1};
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"right", NULL}, *const levels[] = {"1", NULL};
    static struct {
        fh_game game;
        char after[64];
    } padded = {.game = {.version = FH_GAME_VERSION,
                         .buttons = buttons,
                         .levels = levels,
                         .state_size = sizeof(int),
                         .tick = tick,
                         .observe = observe}};
    memset(padded.after, 1, sizeof padded.after);
    return &padded.game;
}
