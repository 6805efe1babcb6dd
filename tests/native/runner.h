/* A runner who must jump one pit, in globals. `extra` stands for whatever else the game keeps, so a
 * snapshot that misses some of that shows in the view. */
#ifndef NATIVE_RUNNER_H
#define NATIVE_RUNNER_H

#include <foothold/game.h>

enum { RIGHT = 1, JUMP = 2 };

static int PIT = 20;
static int runner_x, runner_air;

static const char *const runner_buttons[] = {"right", "jump", NULL};
static const fh_param runner_params[] = {FH_PARAM(PIT), {NULL, NULL, FH_PARAM_INT}};

static inline void runner_tick(uint32_t held, int wall) {
    if (held & RIGHT && runner_x + 4 <= wall) runner_x += 4;
    runner_air = runner_air ? runner_air - 1 : held & JUMP ? 8 : 0;
}

static inline void runner_observe(fh_view *view, uint64_t extra) {
    bool fallen = !runner_air && runner_x > 40 && runner_x < 40 + PIT;
    view->status = fallen ? FH_DEAD : runner_x >= 120 ? FH_WON : FH_PLAYING;
    view->player.x = runner_x;
    view->player.y = -runner_air * (8 - runner_air);
    view->player.w = view->player.h = 8;
    view->grounded = !runner_air;
    view->ticks = extra;
}

#endif
