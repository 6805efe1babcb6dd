#include "report/picture/ground.h"

#include <math.h>

#include "base/hash.h"
#include "report/picture/reel.h"
#include "search/core/strategy.h"
#include "target/overhang.h"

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
    struct explorer explorer;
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

/* The stepper calls this after every tick, as its goal. */
static bool on_tick(void *context, const fh_view *view) {
    surveyor *self = context;
    const struct stepper *stepper = &self->explorer.stepper;
    if (!self->calibrated || !isfinite(view->player.x + view->player.y)) return false;
    const pose *now = &stepper->now;
    double column = now->x / stepper->unit_x, row = now->height / stepper->unit_y;
    if (view->status == FH_DEAD) {
        if (view_has_player(view)) cover(&self->deaths, now->room, column, row, view->player);
        return false;
    }
    cover(&self->air, now->room, column / 2, row / 2, view->player);
    if (now->grounded)
        cover(&self->ground, now->room, column, row * STEPS_IN_A_HEIGHT + 0.37,
              (fh_box){now->x, stepper_y_of(stepper, now->height), 0, 0});
    return false;
}

static void explore(surveyor *self, struct target *target, stepper_options options,
                    const inputs *route) {
    struct explorer *explorer = &self->explorer;
    uint64_t ticks = options.budget;
    options.budget = UINT64_MAX;
    options.goal = (goal_predicate){on_tick, self};
    explorer_open(explorer, target, &options);
    self->calibrated = true;
    bool going = target_observe(target)->status == FH_PLAYING;
    for (size_t i = 0; i < route->count; i++)
        for (uint32_t tick = 0; going && tick < route->items[i].ticks; tick++)
            going = explorer_step(explorer, route->items[i].held) != STEP_ENDED;
    explorer->stepper.last_tick = target_ticks(target) + ticks;
    explore_alone(explorer);
    explorer_close(explorer);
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

void ground_explorer(struct target *target, stepper_options options, const inputs *route) {
    surveyor self = {0};
    explore(&self, target, options, route);
    send(REEL_GROUND, &self.ground);
    send(REEL_AIR, &self.air);
    send(REEL_DEATHS, &self.deaths);
    surveyor_free(&self);
}

void ground_explorer_trap(struct target *target, stepper_options options) {
    surveyor self = {0};
    explore(&self, target, options, &(inputs){0});
    send(REEL_TRAP, &self.air);
    surveyor_free(&self);
}
