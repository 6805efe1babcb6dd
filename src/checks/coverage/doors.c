#include "checks/coverage/doors.h"

static const double fall_seconds = 0.15, stuck_seconds = 0.25, longest_cutscene_seconds = 8;
static const double probe_seconds = 0.5;
enum { STEER_TICKS = 4 };

/* In player widths. A player who gathers speed covers little ground in single steps. */
static const double strides[] = {0.4, 0};

typedef struct sweep {
    struct explorer *explorer;
    struct stepper *stepper;
    const uint32_t *walk; /* as in `controls` */
    double stride;        /* how far to walk between presses, in the game's units */
    table swept;          /* tiles, with the present button */
    uint64_t last_tick;
} sweep;

static bool step(sweep *self, uint32_t held) {
    return target_ticks(self->stepper->target) < self->last_tick &&
           explorer_step(self->explorer, held) == STEP_MAPPED;
}

/* Holds `held` until x changes. */
static bool moves_within(sweep *self, uint32_t held, double seconds, bool *playing) {
    for (uint32_t left = stepper_ticks_in(self->stepper, seconds); left && *playing; left--)
        if ((*playing = step(self, held)) && self->stepper->now.dx != 0) return true;
    return false;
}

/* The player can walk neither way, so this is a cutscene, or a pause that `button` will end. */
static void sit_through(sweep *self, uint32_t button, uint32_t walk) {
    bool playing = true;
    uint32_t others = self->stepper->buttons & ~(button | self->stepper->pause_buttons);
    for (uint32_t left = others; left && playing; left &= left - 1)
        playing = step(self, stepper_legal(self->stepper, left & -left));
    playing = playing && step(self, button);
    moves_within(self, walk, longest_cutscene_seconds, &playing);
}

/* Ends at a wall, an edge, a door, or the far side of a tile that has been swept. */
static void walk_and_press(sweep *self, const checkpoint *from, bool right, uint32_t button) {
    const pose *now = &self->stepper->now;
    uint32_t walk = self->walk[right];
    bool playing = explorer_restore(self->explorer, from), is_last = false;
    uint64_t here = state_key(self->stepper, now, TILE_RESOLUTION);
    while (playing && step(self, button)) {
        double pressed_at = now->x;
        if (!moves_within(self, walk, stuck_seconds, &playing)) {
            if (!moves_within(self, self->walk[!right], stuck_seconds, &playing) && playing)
                sit_through(self, button, walk);
            return;
        }
        while (playing && now->dx != 0 && fabs(now->x + now->dx - pressed_at) < self->stride)
            playing = step(self, walk);
        if (now->air_ticks > stepper_ticks_in(self->stepper, fall_seconds)) return;
        uint64_t next = state_key(self->stepper, now, TILE_RESOLUTION);
        if (next == here) continue;
        if (is_last) return;
        here = next;
        is_last = !table_add(&self->swept, here);
    }
}

static void sweep_with(sweep *self, uint32_t button) {
    struct stepper *stepper = self->stepper;
    const struct archive *archive = &self->explorer->archive;
    /* Where there is no time for all, each seed has another part of the level. */
    size_t count = archive->elites.count, first = rng_below(&stepper->random, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        if (stepper->halt || target_ticks(stepper->target) >= self->last_tick) break;
        const checkpoint *at = &archive->elites.items[(first + i) % count].at;
        if (!at->pose.grounded || at->pose.tainted || at->pose.pausing ||
            !table_add(&self->swept, state_key(stepper, &at->pose, TILE_RESOLUTION)))
            continue;
        checkpoint from = checkpoint_share(at);
        for (int right = 0; right < 2; right++)
            if (self->walk[right]) walk_and_press(self, &from, right, button);
        stepper_release(stepper, &from);
    }
    table_free(&self->swept);
}

void doors_sweep(struct explorer *explorer, const controls *buttons, uint64_t ticks) {
    sweep self = {.explorer = explorer, .stepper = &explorer->stepper, .walk = buttons->walk};
    uint64_t end = target_ticks(self.stepper->target) + ticks;
    for (size_t pass = 0; pass < COUNT_OF(strides); pass++) {
        self.stride = strides[pass] * self.stepper->unit_x;
        for (uint32_t left = buttons->quiet; left; left &= left - 1) {
            uint64_t now = target_ticks(self.stepper->target);
            if (now >= end) return;
            self.last_tick = now + (end - now) / (uint64_t)__builtin_popcount(left);
            sweep_with(&self, left & -left);
        }
    }
}

static void steer_in_vain(struct stepper *stepper, const uint32_t *walk) {
    const pose from = stepper->now, *now = &stepper->now;
    uint32_t most = stepper_ticks_in(stepper, longest_cutscene_seconds);
    for (uint32_t tick = 0; tick < most; tick++)
        if (!stepper_step(stepper, walk[tick / STEER_TICKS % 2]) || now->dy != from.dy ||
            fabsf(now->dx - from.dx) > fabsf(from.dx) / 100)
            return;
}

void doors_probe_route(struct explorer *explorer, const controls *buttons, const inputs *route,
                       uint64_t ticks) {
    struct stepper *stepper = &explorer->stepper;
    uint64_t last_tick = target_ticks(stepper->target) + ticks, end = inputs_ticks(route);
    uint32_t interval = stepper_ticks_in(stepper, probe_seconds);
    bool playing =
        buttons->walk[0] && buttons->walk[1] && stepper_restore(stepper, &stepper->start);
    for (uint64_t tick = interval; playing && tick < end; tick += interval) {
        if (target_ticks(stepper->target) >= last_tick ||
            !stepper_play_slice(stepper, route, tick - interval, tick))
            return;
        if (stepper->now.dy != 0 || (stepper->now.pausing && stepper->now.still)) continue;
        checkpoint here = stepper_save(stepper);
        steer_in_vain(stepper, buttons->walk);
        playing = stepper_restore(stepper, &here);
        stepper_release(stepper, &here);
    }
}
