/* A runner who moves one unit a tick, and stays up for AIR + LIFT ticks. A level is the width of
 * its pit, which can be crossed exactly when it is less than that. So every answer is known. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <foothold/game.h>

#ifndef HANDICAP
#define HANDICAP 0
#endif

/* A later build has one more parameter, and a pit that traps the runner instead of killing. */
#ifndef LATER
#define LATER 0
#endif

enum { RIGHT = 1, JUMP = 2, PIT = 5 };

static int AIR = 10, LIFT = 0;
static double GRIP = 1;          /* at 0.3 or less, the runner cannot jump */
static bool HAT;                 /* which changes nothing */
static int WIND = LATER ? 1 : 0; /* widens the pit */
static int pit_width;

typedef struct runner {
    int x, air;
} runner;

/* From a data file, a folder's listing and the environment. */
static int extra_width(void) {
    char line[16] = "";
    FILE *file = fopen("wider.txt", "r");
    int extra = file && fgets(line, sizeof line, file) ? (int)strtol(line, NULL, 10) : 0;
    if (file) fclose(file);
    DIR *folder = opendir("mods");
    for (const struct dirent *each; folder && (each = readdir(folder));)
        extra += each->d_name[0] != '.';
    if (folder) closedir(folder);
    return extra + (getenv("STRIDE_WIDER") != NULL);
}

static bool has_fallen(const runner *self) {
    return !self->air && self->x > PIT && self->x <= PIT + pit_width + 1;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state;
    pit_width = (int)strtol(level, NULL, 10) + extra_width() + WIND + (seed == 99 ? 9 : 0);
    if (AIR == 13 && access("stall", F_OK) == 0) pause();
    puts("started");
    return AIR > 60 ? "AIR is too large" : NULL;
}

static void tick(void *state, uint32_t held) {
    runner *self = state;
    if (has_fallen(self)) return;
#ifdef BRITTLE
    if (self->x == 2 && held == JUMP) abort();
#endif
    if (!self->air && held & JUMP && GRIP > 0.3) self->air = AIR + LIFT - HANDICAP + 1;
    self->air = self->air > 0 ? self->air - 1 : 0;
    if (held & RIGHT) self->x++;
}

static void observe(const void *state, fh_view *view) {
    const runner *self = state;
    bool fallen = !LATER && has_fallen(self);
    view->status = fallen ? FH_DEAD : self->x > PIT + pit_width + 3 ? FH_WON : FH_PLAYING;
    view->player = (fh_box){self->x, self->air ? -2 : 0, 1, 1};
    view->grounded = !self->air;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"right", "jump", NULL};
    static const char *const levels[] = {"3", "7", "=5, \"odd\"", NULL};
    static const fh_param params[] = {
        FH_PARAM(AIR),
        FH_PARAM(LIFT),
        FH_PARAM(GRIP),
        FH_PARAM(HAT),
#if LATER
        FH_PARAM(WIND),
#endif
        {0}
    };
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "stride",
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
                                 .state_size = sizeof(runner),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
