#include "report/picture/ground.h"

#include <math.h>

#include "base/hash.h"
#include "report/picture/stream.h"
#include "search/strategy/strategy.h"
#include "target/view.h"

enum { MOST_PATCHES = 2000 /* of each kind */, STEPS_IN_A_HEIGHT = 4 };

/* Shifts the rows of ground, so that floors at round heights do not lie on the edge of one. */
static const double row_offset = 0.37;

typedef struct patch {
    uint32_t room;
    double left, low, right, high;
} patch;

/* A patch for each square of a grid, which grows to hold all that is seen there. */
typedef struct patch_grid {
    LIST(patch) patches;
    table numbers;
} patch_grid;

typedef struct ground_map {
    struct explorer explorer;
    bool calibrated;
    patch_grid ground, air, deaths;
} ground_map;

static void cover(patch_grid *self, uint32_t room, double column, double row, fh_box box) {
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
    ground_map *self = context;
    const struct stepper *stepper = &self->explorer.stepper;
    if (!self->calibrated || !isfinite(view->player.x + view->player.y)) return false;
    const pose *now = &stepper->now;
    double column = now->x / stepper->unit_x, row = now->height / stepper->unit_y;
    if (view->status == FH_DEAD || target_life(self->explorer.stepper.target)->dead_ticks == 1) {
        if (view_has_player(view)) cover(&self->deaths, now->room, column, row, view->player);
        return false;
    }
    cover(&self->air, now->room, column / 2, row / 2, view->player);
    if (now->grounded)
        cover(&self->ground, now->room, column, row * STEPS_IN_A_HEIGHT + row_offset,
              (fh_box){now->x, stepper_y_of(stepper, now->height), 0, 0});
    return false;
}

static void send(stream_kind kind, const patch_grid *grid) {
    stream words = {0};
    for (size_t i = 0; i < grid->patches.count; i++) {
        const patch *each = &grid->patches.items[i];
        stream_add_patch(
            &words, each->room,
            (fh_box){each->left, each->low, each->right - each->left, each->high - each->low});
    }
    stream_send(kind, &words, 0);
    LIST_FREE(&words);
}

void ground_explore(struct target *target, stepper_options options, const inputs *route) {
    ground_map self = {0};
    uint64_t ticks = options.budget;
    options.budget = UINT64_MAX;
    options.goal = (goal_predicate){on_tick, &self};
    explorer_open(&self.explorer, target, &options);
    self.calibrated = true;
    if (target_observe(target)->status == FH_PLAYING)
        explorer_play(&self.explorer, route ? route : &(inputs){0});
    self.explorer.stepper.last_tick = target_ticks(target) + ticks;
    explore_alone(&self.explorer);
    explorer_close(&self.explorer);

    send(route ? STREAM_AIR : STREAM_TRAP, &self.air);
    if (route) send(STREAM_GROUND, &self.ground);
    if (route) send(STREAM_DEATHS, &self.deaths);
    patch_grid *all[] = {&self.ground, &self.air, &self.deaths};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        LIST_FREE(&all[i]->patches);
        table_free(&all[i]->numbers);
    }
}
