#include "checks/picture/ground.h"

#include <math.h>

#include "base/hash.h"
#include "checks/overhang.h"
#include "checks/picture/reel.h"
#include "search/rung.h"

enum { MOST_PATCHES = 2000 /* of each kind */, STEPS_IN_A_HEIGHT = 4 };

typedef struct patch {
    uint32_t room;
    double left, low, right, high;
} patch;

/* A patch for each square of a grid, which grows to hold all that is seen there. */
typedef struct quilt {
    LIST(patch) patches;
    table numbers;
} quilt;

typedef struct surveyor {
    survey land;
    bool calibrated;
    quilt ground, air, deaths;
} surveyor;

static void cover(quilt *self, uint32_t room, double column, double row, fh_box box) {
    uint64_t key =
        hash_add(hash_add(room, (uint64_t)grid_index(column)), (uint64_t)grid_index(row));
    const uint32_t *known = table_find(&self->numbers, key);
    patch seen = {room, box.x, box.y, box.x + box.w, box.y + box.h};
    if (known) {
        patch *old = &self->patches.items[*known];
        *old = (patch){room, fmin(old->left, seen.left), fmin(old->low, seen.low),
                       fmax(old->right, seen.right), fmax(old->high, seen.high)};
    } else if (self->patches.count < MOST_PATCHES) {
        *table_put(&self->numbers, key, NULL) = (uint32_t)self->patches.count;
        LIST_PUSH(&self->patches, seen);
    }
}

/* The walker calls this after every tick, as its quest. */
static bool on_tick(void *context, const fh_view *view) {
    surveyor *self = context;
    const walker *walk = &self->land.walk;
    if (!self->calibrated || !isfinite(view->player.x + view->player.y)) return false;
    const pose *now = &walk->now;
    double column = now->x / walk->unit_x, row = now->height / walk->unit_y;
    if (view->status == FH_DEAD) {
        if (view_has_player(view)) cover(&self->deaths, now->room, column, row, view->player);
        return false;
    }
    cover(&self->air, now->room, column / 2, row / 2, view->player);
    if (now->grounded)
        cover(&self->ground, now->room, column, row * STEPS_IN_A_HEIGHT + 0.37,
              (fh_box){now->x, walker_y_of(walk, now->height), 0, 0});
    return false;
}

static void explore(surveyor *self, host *running, walk_options options, const inputs *route) {
    survey *land = &self->land;
    uint64_t ticks = options.budget;
    options.budget = UINT64_MAX;
    options.quest = (quest){on_tick, self};
    survey_open(land, running, &options);
    self->calibrated = true;
    bool going = host_observe(running)->status == FH_PLAYING;
    for (size_t i = 0; i < route->count; i++)
        for (uint32_t tick = 0; going && tick < route->items[i].ticks; tick++)
            going = survey_step(land, route->items[i].held) != STEP_ENDED;
    land->walk.last_tick = host_ticks(running) + ticks;
    explore_alone(land);
    survey_close(land);
}

static void send(reel_kind kind, const quilt *self) {
    reel words = {0};
    for (size_t i = 0; i < self->patches.count; i++) {
        const patch *each = &self->patches.items[i];
        reel_add_patch(
            &words, each->room,
            (fh_box){each->left, each->low, each->right - each->left, each->high - each->low});
    }
    reel_send(kind, &words, 0);
    LIST_FREE(&words);
}

static void surveyor_free(surveyor *self) {
    quilt *all[] = {&self->ground, &self->air, &self->deaths};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        LIST_FREE(&all[i]->patches);
        table_free(&all[i]->numbers);
    }
}

void ground_survey(host *running, walk_options options, const inputs *route) {
    surveyor self = {0};
    explore(&self, running, options, route);
    send(REEL_GROUND, &self.ground);
    send(REEL_AIR, &self.air);
    send(REEL_DEATHS, &self.deaths);
    surveyor_free(&self);
}

void ground_survey_trap(host *running, walk_options options) {
    surveyor self = {0};
    explore(&self, running, options, &(inputs){0});
    send(REEL_TRAP, &self.air);
    surveyor_free(&self);
}
