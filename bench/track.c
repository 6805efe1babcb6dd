/* A plain game with a 12-byte state, for measuring the search itself. A level's name begins with
 * how many stretches it has, each with a pit and a wall. With GENERATED, the seed sizes those, and
 * one seed in 50 has a wall that is too high. */
#include <stdio.h>
#include <stdlib.h>

#include <foothold/game.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, STRETCH = 256, SPEED = 4 };

static bool ENDLESS; /* the far end is a wall, and not a win */
static bool GENERATED;
static int length, shift, last_wall;

typedef struct runner {
    int32_t x;
    int16_t y, vx, vy, grounded;
} runner;

static int floor_at(int x) {
    int along = x % STRETCH, variety = (x / STRETCH * 7 + shift) % 24;
    if (x < 0 || x > length) return 1000;
    if (along >= 64 && along < 104 + variety) return -1000;
    if (last_wall && x > length - 64) return last_wall;
    return along >= 176 && along < 208 ? 16 + variety : 0;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    shift = GENERATED ? (int)(seed % 24) : 0;
    last_wall = GENERATED && seed % 50 == 0 ? 120 : 0;
    length = STRETCH * (int)strtol(level, NULL, 10);
    ((runner *)state)->grounded = true;
    return NULL;
}

static void tick(void *state, uint32_t held) {
    runner *self = state;
    int wanted = SPEED * (!!(held & RIGHT) - !!(held & LEFT));
    self->vx = (int16_t)(self->vx + (wanted > self->vx) - (wanted < self->vx));
    if (floor_at(self->x + self->vx) > self->y) self->vx = 0;
    self->x += self->vx;
    self->vy = (int16_t)(self->grounded && held & JUMP ? 10 : self->vy - 1);
    self->y = (int16_t)(self->y + self->vy);
    self->grounded = (int16_t)(self->y <= floor_at(self->x));
    if (self->grounded) self->y = (int16_t)floor_at(self->x), self->vy = 0;
}

static void observe(const void *state, fh_view *view) {
    const runner *self = state;
    view->status = self->y < -40                       ? FH_DEAD
                   : self->x > length - 16 && !ENDLESS ? FH_WON
                                                       : FH_PLAYING;
    view->player = (fh_box){self->x, self->y, 16, 24};
    view->grounded = self->grounded;
}

#ifndef LEVELS
#define LEVELS 0 /* that the game lists, each of one stretch */
#endif

static const char *levels[LEVELS + 1];

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const fh_param params[] = {FH_PARAM(ENDLESS), FH_PARAM(GENERATED), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "track",
                                 .y_up = true,
                                 .buttons = buttons,
                                 .levels = LEVELS ? levels : NULL,
                                 .params = params,
                                 .state_size = sizeof(runner),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    static char names[LEVELS + 1][16];
    for (int i = 0; i < LEVELS; i++) {
        snprintf(names[i], sizeof names[i], "1-%d", i);
        levels[i] = names[i];
    }
    return &game;
}
