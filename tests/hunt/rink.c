/* A long rink, on which the player gathers speed and slides, in a game with a pause button. Each
 * level has one rare crash, unless BUG is 0.
 *
 * pipe:   pausing on the tick after entering a pipe crashes the game at the far end of its cellar.
 * parade: a scene walks the player along. Left, jump and down pressed together on its last tick
 *         crash the game soon after. */
#include <foothold/game.h>
#include <stdlib.h>
#include <string.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, DOWN = 8, PAUSE = 16 };
enum { PIPE_X = 1800, PIPE_WIDTH = 16, PARADE_X = 2400, EXIT_X = 6000 };
enum { CELLAR_X = 9000, CELLAR_END = 9300, PIPE_TICKS = 60, PARADE_TICKS = 120 };

static const double top_speed = 3, acceleration = 0.125;
static double bug = 1;

static struct {
    double x, y, vx, vy;
    int scene, fuse, clock;
    uint32_t held;
    bool has_pipe, paused, paraded, spoilt;
} game;

static const char *start(void *state, const char *name, uint64_t seed) {
    (void)state, (void)seed;
    game.has_pipe = strcmp(name, "pipe") == 0;
    return NULL;
}

static void crash_if(bool broken) {
    if (broken && bug != 0) abort();
}

static void play_scene(uint32_t pressed) {
    game.scene--;
    if (!game.has_pipe) {
        game.x++;
        if (!game.scene && pressed == (LEFT | JUMP | DOWN)) game.fuse = 20;
    } else if (!game.scene) {
        game.x = CELLAR_X;
    }
}

static void move(uint32_t held, uint32_t pressed) {
    double wanted = (held & RIGHT ? top_speed : 0) - (held & LEFT ? top_speed : 0);
    double wall = game.x >= CELLAR_X ? CELLAR_X : 0;
    if (game.vx != wanted) game.vx += game.vx < wanted ? acceleration : -acceleration;
    game.x += game.vx;
    if (game.x < wall) game.x = wall, game.vx = 0;
    game.vy = game.y == 0 && pressed & JUMP ? -12 : game.vy + 1;
    game.y += game.vy;
    if (game.y >= 0) game.y = game.vy = 0;
}

static void tick(void *state, uint32_t held) {
    (void)state;
    uint32_t pressed = held & ~game.held;
    game.held = held;
    game.clock++;
    if (pressed & PAUSE) {
        game.paused = !game.paused;
        game.spoilt |= game.has_pipe && game.scene == PIPE_TICKS;
    }
    if (game.paused) return;
    crash_if(game.fuse && --game.fuse == 0);
    if (game.scene) {
        play_scene(pressed);
        return;
    }
    move(held, pressed);
    if (game.x >= CELLAR_END) {
        crash_if(game.spoilt);
        game.x = PARADE_X;
    }
    if (game.y != 0) return;
    if (game.has_pipe && pressed & DOWN && game.x > PIPE_X && game.x < PIPE_X + PIPE_WIDTH)
        game.scene = PIPE_TICKS;
    if (!game.has_pipe && !game.paraded && game.x > PARADE_X) {
        game.paraded = true;
        game.scene = PARADE_TICKS;
    }
    if (game.scene) game.vx = 0;
}

static void observe(const void *state, fh_view *view) {
    (void)state;
    view->player = (fh_box){game.x, game.y, 24, 32};
    view->grounded = game.y == 0;
    view->status = game.x >= EXIT_X && game.x < CELLAR_X ? FH_WON : FH_PLAYING;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", "down", "pause", NULL};
    static const char *const levels[] = {"pipe", "parade", NULL};
    static const fh_param params[] = {{"BUG", &bug, FH_PARAM_DOUBLE}, {0}};
    static const fh_game rink = {.version = FH_GAME_VERSION,
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &rink;
}
