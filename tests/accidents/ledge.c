/* A floor with one pit in it. A level's name is the pit's width, and ENDING says how the adapter
 * reports the end of a run. */
#include <foothold/game.h>
#include <stdlib.h>

#include "ledge.h"

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { PIT_X = 100, EXIT_X = 240, END_X = 300, SPEED = 3, KILL_DEPTH = 32, SIZE = 14 };

static int ENDING = SOUND;
static bool SHOWS_GOAL, SHOWS_GROUND = true, IGNORES_LEVEL;
static int WAIT = 1; /* ticks */
static long pit = 30;

typedef struct hero {
    double x, height, rise;
    int ticks;
    bool airborne;
} hero;

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)seed;
    if (!IGNORES_LEVEL) pit = strtol(level, NULL, 10);
    return NULL;
}

static void tick(void *state, uint32_t held) {
    hero *h = state;
    h->ticks += ENDING == TIMER;
    double x = h->x + (held & RIGHT ? SPEED : 0) - (held & LEFT ? SPEED : 0);
    bool over_pit = x > PIT_X && x < (double)(PIT_X + pit);
    if (x >= 0 && x <= END_X && (over_pit || h->height >= 0)) h->x = x;
    over_pit = h->x > PIT_X && h->x < (double)(PIT_X + pit);
    h->rise = !h->airborne && held & JUMP ? 6 : h->rise - 0.5;
    h->height += h->rise;
    h->airborne = over_pit || h->height > 0;
    if (!h->airborne) h->height = h->rise = 0;
}

static fh_status status_of(const hero *h) {
    bool fell = h->height<-KILL_DEPTH, left = h->x> EXIT_X;
    switch (ENDING) {
    case GAME_OVER:
        return fell || left ? FH_WON : FH_PLAYING;
    case TIMER:
        return h->ticks >= WAIT ? FH_WON : FH_PLAYING;
    case PIT_EXIT:
        return fell ? FH_WON : FH_PLAYING;
    case PIT_EXIT_AND_SPIKES:
        return fell ? FH_WON : h->x < 20 && h->height > 30 ? FH_DEAD : FH_PLAYING;
    default:
        return fell ? FH_DEAD : left ? FH_WON : FH_PLAYING;
    }
}

static void observe(const void *state, fh_view *view) {
    const hero *h = state;
    view->status = status_of(h);
    view->player = (fh_box){h->x, -h->height - SIZE, SIZE, SIZE};
    view->grounded = SHOWS_GROUND && !h->airborne;
    if (SHOWS_GOAL)
        view->goal = ENDING == PIT_EXIT ? (fh_box){PIT_X, KILL_DEPTH, (double)pit, SIZE}
                                        : (fh_box){EXIT_X, -SIZE, SIZE, SIZE};
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const fh_param params[] = {FH_PARAM(ENDING),        FH_PARAM(SHOWS_GOAL),
                                      FH_PARAM(SHOWS_GROUND),  FH_PARAM(WAIT),
                                      FH_PARAM(IGNORES_LEVEL), {0}};
    static fh_game game = {.version = FH_GAME_VERSION,
                           .name = "ledge",
                           .buttons = buttons,
                           .params = params,
                           .state_size = sizeof(hero),
                           .start = start,
                           .tick = tick,
                           .observe = observe};
#ifdef STARTLESS
    game.start = NULL;
#endif
    return &game;
}
