#include "checks/softlock/suspects.h"

#include "checks/softlock/stance.h"

enum {
    MOST_SUSPECTS = 30000,
    MOST_RANK = 32,
    SPREAD = 8, /* stances tried early in each mode and set of flags */
    METER_STEPS = 4,
    AIR_RANK = 2
};

static uint64_t meter_step(const struct stepper *stepper) {
    double above = stepper->now.resource - stepper->least_resource;
    return above > 0 ? 1 + (uint64_t)(above / (stepper->most_resource - stepper->least_resource) *
                                      METER_STEPS)
                     : 0;
}

/* A state is unusual if few have had its stance, or few have had its mode and flags. */
static uint32_t rank_of(suspects *self, const struct stepper *stepper, uint64_t stance,
                        uint64_t hidden) {
    uint32_t in_stance = (*table_put(&self->counts, stance, NULL))++;
    uint64_t kind = hash_add(hash_add(stepper->now.mode, hidden), stance_is_stuck(stepper));
    uint32_t in_kind = (*table_put(&self->counts, kind, NULL))++ / SPREAD;
    return in_stance < in_kind ? in_stance : in_kind;
}

void suspects_notice(suspects *self, struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    if (!stance_is_steady(stepper)) return;
    uint64_t stance = stance_of(explorer, stepper), meter = meter_step(stepper);
    uint32_t depth = target_depth(stepper->target);
    /* Reading the flags is slow. A player who stays put is looked at again now and then. */
    bool same =
        hash_add(stance, meter) == self->last_stance && depth == self->last_depth + 1 && depth % 32;
    self->last_stance = hash_add(stance, meter);
    self->last_depth = depth;
    if (same) return;
    uint64_t hidden = stance_flags(explorer, stepper),
             key = hash_add(hash_add(stance, hidden), meter);
    const uint32_t *number = table_find(&self->numbers, key);
    if (number) {
        checkpoint *old = &self->all.items[*number].at;
        if (stepper->now.spoiled ||
            (!old->pose.spoiled && stepper->now.resource >= old->pose.resource))
            return;
        stepper_release(stepper, old);
        *old = stepper_save(stepper);
        return;
    }
    uint32_t rank = rank_of(self, stepper, stance, hidden);
    /* Once there are many, only the unusual are kept. */
    if (rank > (self->all.count < MOST_SUSPECTS ? MOST_RANK : 0) ||
        self->all.count == 2 * MOST_SUSPECTS)
        return;
    *table_put(&self->numbers, key, NULL) = (uint32_t)self->all.count;
    LIST_PUSH(&self->all, (suspect){stepper_save(stepper), rank});
}

void suspects_add_airborne(suspects *self, struct explorer *explorer) {
    const struct archive *archive = &explorer->archive;
    for (size_t i = 0; i < archive->cells.count; i++) {
        const cell *in = &archive->cells.items[i];
        if (in->ground || in->first_elite == ARCHIVE_NONE) continue;
        LIST_PUSH(&self->all,
                  (suspect){checkpoint_share(&archive->elites.items[in->first_elite].at),
                            in->duplicate ? MOST_RANK : AIR_RANK});
    }
}

void suspects_free(suspects *self, struct stepper *stepper) {
    for (size_t i = 0; i < self->all.count; i++) stepper_release(stepper, &self->all.items[i].at);
    LIST_FREE(&self->all);
    table_free(&self->numbers);
    table_free(&self->counts);
}
