/* Flat levels whose view leaves out what matters, for checking at an engine's costs.
 *
 *   key     a key on the left opens a door on the right, beyond thorns that few jumps clear
 *   bridge  it falls once it is trodden on; if faulty, a respawn does not put it back
 *   hoist   it takes the player up to the exit; if faulty, it never comes down again */
#include <foothold/game.h>
#include <math.h>
#include <string.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, SIZE = 12 };

typedef struct errand {
    uint32_t ticks, was_held;
    float x, height, run, rise;
    int grounded, rising, dead;
    int has_key, wear, hoist_height, hoist_way;
} errand;

static struct { bool key, bridge, hoist, faulty; } has;

static const float spawn_x = 160, thorns_x = 400, thorns_width = 32, thorns_height = 16;
static const float bridge_x = 560, bridge_width = 120, door_x = 700, exit_x = 740;
static const float hoist_x = 230, hoist_width = 32;
enum { BRIDGE_TICKS = 90, HOIST_TOP = 100 };

static bool is_over(const errand *game, float x, float width) {
    return game->x + SIZE > x && game->x < x + width;
}

static void move(errand *game, uint32_t held, float floor) {
    float wanted = held & RIGHT ? 2.0F : held & LEFT ? -2.0F : 0.0F;
    game->run += game->run < wanted ? 0.25F : game->run > wanted ? -0.25F : 0;
    float east = has.hoist                   ? hoist_x + hoist_width - SIZE
                 : has.key && !game->has_key ? door_x
                                             : INFINITY;
    game->x = fmaxf(has.hoist ? spawn_x - 60 : 16, fminf(east, game->x + game->run));
    if (held & ~game->was_held & JUMP && game->grounded) game->rise = 4.5F, game->rising = true;
    if (game->rising && (!(held & JUMP) || game->rise <= 0))
        game->rise = fminf(game->rise, 1.5F), game->rising = false;
    game->rise -= 0.25F;
    game->height += game->rise;
    game->grounded = game->height <= floor;
    if (game->grounded) game->height = floor, game->rise = 0;
}

static float move_hoist(errand *game) {
    bool rides = is_over(game, hoist_x, hoist_width) && game->height >= (float)game->hoist_height;
    if (!game->hoist_height) game->hoist_way = rides && game->grounded ? 2 : 0;
    if (game->hoist_height == HOIST_TOP) game->hoist_way = has.faulty ? 0 : -2;
    game->hoist_height += game->hoist_way;
    return rides ? (float)game->hoist_height : 0;
}

static void tick(void *state, uint32_t held) {
    errand *game = state;
    if (game->dead)
        *game = (errand){game->ticks, .x = spawn_x, .wear = has.faulty ? game->wear : 0};
    game->ticks++;
    move(game, held, has.hoist ? move_hoist(game) : 0);
    game->was_held = held & JUMP;
    game->has_key |= is_over(game, 32, 8) && game->height > 22;
    bool on_bridge = has.bridge && game->grounded && is_over(game, bridge_x, bridge_width);
    if ((on_bridge || game->wear) && game->wear < BRIDGE_TICKS) game->wear++;
    game->dead = (on_bridge && game->wear == BRIDGE_TICKS) ||
                 (is_over(game, has.hoist ? spawn_x - 80 : thorns_x, thorns_width) &&
                  game->height < thorns_height);
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
#define WORD(name) has.name = strstr(level, #name) != NULL
    WORD(key), WORD(bridge), WORD(hoist), WORD(faulty);
#undef WORD
    *(errand *)state = (errand){.x = spawn_x, .grounded = true};
    return NULL;
}

static void observe(const void *state, fh_view *view) {
    const errand *game = state;
    view->player = (fh_box){game->x, game->height, SIZE, SIZE};
    view->grounded = game->grounded;
    view->vx = game->run;
    view->vy = game->rise;
    bool won = game->x > exit_x || game->height >= HOIST_TOP;
    view->status = game->dead ? FH_DEAD : won ? FH_WON : FH_PLAYING;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "errands",
                                 .y_up = true,
                                 .buttons = buttons,
                                 .state_size = sizeof(errand),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
