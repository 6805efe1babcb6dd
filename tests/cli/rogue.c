/* A walk to the right that breaks two rules on every level, and whose every text is a CI command.
 * The level "wall" cannot be finished. $ROGUE_LEVELS names the levels, with | between them. */
#include <foothold/game.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEFT = 1, RIGHT = 2 };
enum { LEFT_END = -12, BOUNDS_X = -4, BROKEN_X = 5, WALL_X = 8, GOAL_X = 12 };

#define COMMANDS                                                                                   \
    "\n  ::error::a\r::stop-commands::b ###[error]c ##vso[task.complete]d ##teamcity[e] "          \
    "\033[0Ksection_start:1:f\r\u2028::warning::g"

static bool walled;

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)seed;
    walled = strcmp(level, "wall") == 0;
    return strcmp(level, "refused") == 0 ? COMMANDS : NULL;
}

static void tick(void *state, uint32_t held) {
    int *x = state;
    if (held & LEFT && *x > LEFT_END) --*x;
    if (held & RIGHT && !(walled && *x == WALL_X)) ++*x;
}

static void observe(const void *state, fh_view *view) {
    int x = *(const int *)state;
    view->player = (fh_box){x, 0, 1, 1};
    view->grounded = true;
    view->bounds = (fh_box){BOUNDS_X, -10, 100, 20};
    if (x == BROKEN_X) view->broken = COMMANDS;
    if (x >= GOAL_X) view->status = FH_WON;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", NULL};
    static char names[256];
    static const char *levels[sizeof names];
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = " \u00A0::error::rogue",
                                 .buttons = buttons,
                                 .levels = levels,
                                 .state_size = sizeof(int),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    const char *given = getenv("ROGUE_LEVELS");
    snprintf(names, sizeof names, "%s", given ? given : "1");
    size_t count = 0;
    for (const char *name = strtok(names, "|"); name; name = strtok(NULL, "|"))
        levels[count++] = name;
    return &game;
}
