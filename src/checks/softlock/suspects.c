#include "checks/softlock/suspects.h"

#include "checks/softlock/stance.h"

enum {
    MOST_SUSPECTS = 30000,
    MOST_RANK = 32,
    SPREAD = 8, /* stances tried early in each mode and set of facts */
    METER_STEPS = 4,
    AIR_RANK = 2
};

static uint64_t meter_step(const walker *walk) {
    double above = walk->now.resource - walk->least_resource;
    return above > 0
               ? 1 + (uint64_t)(above / (walk->most_resource - walk->least_resource) * METER_STEPS)
               : 0;
}

/* A state is unusual if few have had its stance, or few have had its mode and facts. */
static uint32_t rank_of(suspects *self, const walker *walk, uint64_t stance, uint64_t hidden) {
    uint32_t in_stance = (*table_put(&self->counts, stance, NULL))++;
    uint64_t kind = hash_add(hash_add(walk->now.mode, hidden), stance_is_stuck(walk));
    uint32_t in_kind = (*table_put(&self->counts, kind, NULL))++ / SPREAD;
    return in_stance < in_kind ? in_stance : in_kind;
}

void suspects_notice(suspects *self, survey *land) {
    walker *walk = &land->walk;
    if (!stance_is_steady(walk)) return;
    uint64_t stance = stance_of(land, walk), meter = meter_step(walk);
    uint32_t depth = host_depth(walk->host);
    /* Reading the facts is slow. A player who stays put is looked at again now and then. */
    bool same =
        hash_add(stance, meter) == self->last_stance && depth == self->last_depth + 1 && depth % 32;
    self->last_stance = hash_add(stance, meter);
    self->last_depth = depth;
    if (same) return;
    uint64_t hidden = stance_facts(land, walk), key = hash_add(hash_add(stance, hidden), meter);
    const uint32_t *number = table_find(&self->numbers, key);
    if (number) {
        mark *old = &self->all.items[*number].at;
        if (walk->now.spoiled || (!old->pose.spoiled && walk->now.resource >= old->pose.resource))
            return;
        walker_release(walk, old);
        *old = walker_mark(walk);
        return;
    }
    uint32_t rank = rank_of(self, walk, stance, hidden);
    /* Once there are many, only the unusual are kept. */
    if (rank > (self->all.count < MOST_SUSPECTS ? MOST_RANK : 0) ||
        self->all.count == 2 * MOST_SUSPECTS)
        return;
    *table_put(&self->numbers, key, NULL) = (uint32_t)self->all.count;
    LIST_PUSH(&self->all, (suspect){walker_mark(walk), rank});
}

void suspects_add_airborne(suspects *self, survey *land) {
    const atlas *map = &land->map;
    for (size_t i = 0; i < map->places.count; i++) {
        const place *in = &map->places.items[i];
        if (in->ground || in->first_cell == ATLAS_NONE) continue;
        LIST_PUSH(&self->all, (suspect){mark_share(&map->cells.items[in->first_cell].at),
                                        in->echo ? MOST_RANK : AIR_RANK});
    }
}

void suspects_free(suspects *self, walker *walk) {
    for (size_t i = 0; i < self->all.count; i++) walker_release(walk, &self->all.items[i].at);
    LIST_FREE(&self->all);
    table_free(&self->numbers);
    table_free(&self->counts);
}
