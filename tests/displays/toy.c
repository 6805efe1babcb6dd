/* The toys' rules. */
#include "toy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

toy_words is;
double toy_hz = 60;

static const double speed = 60, gravity = 1200, jump = 420, floor_depth = 40;

enum { FADE_STEPS = 90 };

static void fall(toy *game, double seconds) {
    game->y += game->vy * seconds + (is.euler ? 1 : 0.5) * gravity * seconds * seconds;
    game->vy += gravity * seconds;
    game->grounded = game->y >= 0 && (!is.faller || game->y < floor_depth);
    if (game->grounded) game->y = game->vy = 0;
}

static double door_x(void) {
    return is.distant ? 720 : 100;
}

static int *fade_of(toy *game) {
    static int outside;
    return is.global ? &outside : &game->fade;
}

static void fade(toy *game) {
    int *steps = fade_of(game);
    if (is.distant && game->grounded && !*steps) return;
    if (game->x >= door_x() && *steps < FADE_STEPS) ++*steps;
}

void toy_step(toy *game, uint32_t held, uint32_t pressed, double seconds) {
    game->last_x = game->x;
    game->last_y = game->y;
    game->ticks++;
    if (held & RIGHT) game->x += speed * seconds;
    if (is.door && *fade_of(game) < FADE_STEPS) game->x = fmin(game->x, door_x());
    if (is.door && !is.fades_in_draw) fade(game);
    if (is.jumper && pressed & ACTION && game->grounded) game->vy = -jump;
    if (is.jumper || is.faller) fall(game, seconds);
    if (is.gunner && pressed & ACTION) game->shots++;
    if (is.restarter && pressed & ACTION) {
        game->x = 0;
        game->updates += is.registers_twice;
    }
}

void toy_tick(void *state, uint32_t held) {
    toy *game = state;
    toy_step(game, held, held & ~game->was_held, 1 / toy_hz);
    game->was_held = held;
}

/* A list of blocks that is kept to `most`. */
static void allocate(size_t most) {
    static void **newest;
    static size_t count;
    void **block = malloc(24);
    if (!block || count >= most) {
        static void *volatile escaped;
        escaped = block;
        free(escaped);
        return;
    }
    *block = newest;
    newest = block;
    count++;
}

static void draw(void *state, fh_canvas *canvas) {
    (void)canvas;
    toy *game = state;
    if (is.fades_in_draw) fade(game);
    if (is.late && game->ticks < 3600) return;
    if (is.leaks || is.caches || is.churns) allocate(is.leaks ? SIZE_MAX : is.caches ? 12000 : 0);
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
#define WORD(name) is.name = strstr(level, #name) != NULL
    WORD(jumper), WORD(gunner), WORD(door), WORD(restarter), WORD(faller);
    WORD(plain), WORD(clamped), WORD(snapping), WORD(interpolated), WORD(runtime);
    WORD(statics), WORD(from_zero), WORD(per_frame), WORD(variable), WORD(unbounded);
    WORD(frame_press), WORD(shared_press), WORD(unsigned_clock), WORD(euler), WORD(fades_in_draw);
    WORD(registers_twice), WORD(leaks), WORD(churns), WORD(caches), WORD(crashes), WORD(counts);
    WORD(asserts), WORD(distant), WORD(late), WORD(global), WORD(wall_clock);
#undef WORD
    toy *game = state;
    game->updates = 1;
    game->y = game->last_y = is.faller ? -200 : 0;
    game->grounded = !is.faller;
    fh_loop_init(&game->loop.runtime, &(fh_loop_options){.tick_hz = toy_hz});
    return NULL;
}

static void observe(const void *state, fh_view *view) {
    const toy *game = state;
    double back = is.interpolated && game->loop.begun ? 1 - game->loop.alpha : 0;
    view->player = (fh_box){game->x + back * (game->last_x - game->x),
                            game->y + back * (game->last_y - game->y), 12, 16};
    view->mode = game->shots;
    if (is.counts) view->ticks = game->ticks;
    if (is.asserts && game->y > floor_depth) view->broken = "under the floor";
    if (game->y > 2000) view->status = FH_DEAD;
    if (is.jumper && game->x > door_x() + 100) view->status = FH_WON;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"right", "action", NULL};
    static fh_game game = {.version = FH_GAME_VERSION,
                           .name = "toy",
                           .buttons = buttons,
                           .state_size = sizeof(toy),
                           .start = start,
                           .tick = toy_tick,
                           .observe = observe,
                           .draw = draw};
    const char *rate = getenv("TOY_HZ");
    game.tick_hz = toy_hz = rate ? strtod(rate, NULL) : 60;
#ifndef FRAMELESS
    game.frame = toy_frame;
#endif
    return &game;
}
