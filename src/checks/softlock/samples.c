#include "checks/softlock/samples.h"

enum {
    /* The grain of a view key, in steps to a player size. */
    STEPS_ACROSS = 2,
    STEPS_UP = 8,
    SIZE_STEPS = 8,

    MANY_SAMPLES = 30000, /* from then on only rank 0 is kept, up to twice as many */
    MOST_RANK = 32,
    AIR_RANK = 2,
    KEYS_PER_RANK = 8, /* view keys that share a rank, in each mode and set of flags */
    RESOURCE_BANDS = 4,
    RECHECK_TICKS = 32 /* between readings of the flags, while the view key stays the same */
};

static const double stuck_seconds = 0.2;

bool player_is_stuck(const struct stepper *stepper) {
    return stepper->now.ignored == stepper->buttons &&
           stepper->now.still >= stuck_seconds * stepper->tick_hz;
}

uint64_t view_key(const struct explorer *explorer, const struct stepper *stepper) {
    const struct stepper *scale = &explorer->stepper;
    const pose *at = &stepper->now;
    const fh_box *box = &stepper->view->player;
    /* A step is narrower than the player, so that it never spans a wall. */
    double narrowing = box->w > 0 && box->w < scale->unit_x ? scale->unit_x / box->w : 1;
    resolution steps = {
        .x = STEPS_ACROSS * narrowing, .y = STEPS_UP, .parts = KEY_MODE | KEY_GROUNDED};
    uint64_t speed = speed_class(scale, at);
    uint64_t motion = speed << 3 | (speed ? sign_class(at->dx) : 0) << 1 | player_is_stuck(stepper);
    uint64_t size = (uint64_t)grid_row(box->w / scale->unit_x * SIZE_STEPS) << 8 ^
                    (uint64_t)grid_row(box->h / scale->unit_y * SIZE_STEPS);
    return hash_add(state_key(scale, at, steps), size << 8 ^ motion);
}

uint64_t hidden_key(struct explorer *explorer, struct stepper *stepper) {
    if (!explorer->flags.in_use) return 0;
    pose kept = stepper->now;
    flags_read(&explorer->flags, stepper);
    const pose *now = &stepper->now;
    uint64_t key = (uint64_t)now->flag_set << 24 | (uint64_t)now->flags << 8 | now->timers;
    stepper->now = kept;
    return key;
}

void samples_offer(sample_set *self, struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now;
    if (!player_is_steady(stepper)) return;
    /* The least resource of all has a band to itself. */
    double above = now->resource - stepper->least_resource;
    uint64_t band =
        above > 0 ? 1 + (uint64_t)(above / stepper_resource_range(stepper) * RESOURCE_BANDS) : 0;
    uint64_t visible = view_key(explorer, stepper), key = hash_add(visible, band);
    uint32_t depth = target_depth(stepper->target);
    bool same = key == self->last_key && depth == self->last_depth + 1 && depth % RECHECK_TICKS;
    self->last_key = key;
    self->last_depth = depth;
    if (same) return;

    uint64_t hidden = hidden_key(explorer, stepper);
    key = hash_add(key, hidden);
    const uint32_t *number = table_find(&self->numbers, key);
    if (number) {
        /* Prefer a state that has broken no rule, and then the one with less resource. */
        checkpoint *old = &self->all.items[*number].at;
        if (now->tainted || (!old->pose.tainted && now->resource >= old->pose.resource)) return;
        stepper_release(stepper, old);
        *old = stepper_save(stepper);
        return;
    }

    /* A state is unusual if few have had its view key, or few have had its mode and flags. */
    uint64_t kind = hash_add(hash_add(now->mode, hidden), player_is_stuck(stepper));
    uint32_t by_view = (*table_put(&self->counts, visible, NULL))++;
    uint32_t by_kind = (*table_put(&self->counts, kind, NULL))++ / KEYS_PER_RANK;
    uint32_t rank = by_view < by_kind ? by_view : by_kind;
    if (rank > (self->all.count < MANY_SAMPLES ? MOST_RANK : 0) ||
        self->all.count == 2 * MANY_SAMPLES)
        return;
    *table_put(&self->numbers, key, NULL) = (uint32_t)self->all.count;
    LIST_PUSH(&self->all, (sample){stepper_save(stepper), rank});
}

void samples_add_airborne(sample_set *self, struct explorer *explorer) {
    const struct archive *archive = &explorer->archive;
    for (size_t i = 0; i < archive->cells.count; i++) {
        const cell *in = &archive->cells.items[i];
        if (in->ground || in->first_elite == ARCHIVE_NONE) continue;
        LIST_PUSH(&self->all, (sample){checkpoint_share(&archive->elites.items[in->first_elite].at),
                                       in->duplicate ? MOST_RANK : AIR_RANK});
    }
}

void samples_free(sample_set *self, struct stepper *stepper) {
    for (size_t i = 0; i < self->all.count; i++) stepper_release(stepper, &self->all.items[i].at);
    LIST_FREE(&self->all);
    table_free(&self->numbers);
    table_free(&self->counts);
}
