/* A long corridor. Each level has one rare crash, unless BUG is 0.
 *
 * door:  a door one step wide leads to a cellar. A sword swung in a jump on entering it stays
 *        out, unseen, and crashes the game at the cellar's far end.
 * scene: halfway along, a scene plays. Up, jump and sword together on its last tick crash it.
 * pause: a sword swung on the tick after pausing crashes the game soon after play goes on.
 * tally: the game crashes at the 40th swing. */
#include <foothold/game.h>
#include <stdlib.h>
#include <string.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, UP = 8, SWORD = 16 };
enum { DOOR_X = 1234, SCENE_X = 2000, EXIT_X = 4000, CELLAR_X = 9000, CELLAR_END = 9400 };
typedef enum level { DOOR, SCENE, PAUSE, TALLY } level;

static const char *const levels[] = {"door", "scene", "pause", "tally", NULL};
static double bug = 1;

static struct {
    level level;
    int x, y, vy, frozen, paused, swings, fuse, clock;
    uint32_t held;
    bool sword_out, seen_scene;
} game;

static const char *start(void *state, const char *name, uint64_t seed) {
    (void)state, (void)seed;
    while (strcmp(levels[game.level], name) != 0) game.level++;
    return NULL;
}

static void crash_if(bool broken) {
    if (broken && bug != 0) abort();
}

static void move(uint32_t held) {
    int wall = game.x >= CELLAR_X ? CELLAR_X : 0;
    game.x += (held & RIGHT ? 2 : 0) - (held & LEFT && game.x > wall ? 2 : 0);
    game.vy = game.y == 0 && held & JUMP ? -12 : game.vy + 1;
    game.y += game.vy;
    if (game.y >= 0) game.y = game.vy = 0;
}

static void tick(void *state, uint32_t held) {
    (void)state;
    uint32_t pressed = held & ~game.held;
    game.held = held;
    game.clock++;
    if (game.frozen) {
        if (--game.frozen) return;
        if (game.level == DOOR) game.x = CELLAR_X;
        crash_if(game.level == SCENE && pressed == (UP | JUMP | SWORD) && held == pressed);
        return;
    }
    if (game.level == PAUSE && pressed & UP) game.paused = !game.paused;
    if (game.paused) {
        if (game.paused++ == 2 && pressed == SWORD) game.fuse = 20;
        return;
    }
    crash_if(game.fuse && --game.fuse == 0);
    if (game.level == DOOR && game.x == DOOR_X && game.y == 0 && pressed & UP) {
        game.frozen = 45;
        game.sword_out = held == (UP | SWORD | JUMP);
        return;
    }
    move(held);
    if (game.level == SCENE && game.x == SCENE_X && !game.seen_scene) {
        game.seen_scene = true;
        game.frozen = 90;
    }
    if (game.x >= CELLAR_END) {
        crash_if(game.sword_out);
        game.x = 600;
        game.sword_out = false;
    }
    game.swings += game.level == TALLY && pressed & SWORD;
    crash_if(game.swings == 40);
}

static void observe(const void *state, fh_view *view) {
    (void)state;
    view->player = (fh_box){game.x, game.y, 16, 24};
    view->grounded = game.y == 0;
    view->status = game.x >= EXIT_X && game.x < CELLAR_X ? FH_WON : FH_PLAYING;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", "up", "sword", NULL};
    static const fh_param params[] = {{"BUG", &bug, FH_PARAM_DOUBLE}, {0}};
    static const fh_game manor = {.version = FH_GAME_VERSION,
                                  .buttons = buttons,
                                  .levels = levels,
                                  .params = params,
                                  .start = start,
                                  .tick = tick,
                                  .observe = observe};
    return &manor;
}
