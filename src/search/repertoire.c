#include "search/repertoire.h"

enum { FEW_INPUTS = REPERTOIRE_MOST_TRIES - 1, CLASSES = 8, TRIALS = 128 /* of each button */ };

/* A hash of what is seen while `held` is held for a moment. */
static uint64_t effect_of(walker *walk, const mark *from, uint32_t held) {
    walker_return(walk, from);
    uint64_t seen = 0;
    for (uint32_t left = walker_ticks_in(walk, 0.4); left && walker_step(walk, held); left--) {
        seen = hash_add_double(hash_add_double(seen, walk->now.x), walk->now.height);
        seen = hash_add_double(hash_add(seen, walk->now.mode), walk->now.resource);
    }
    return seen;
}

static bool is_lively(survey *land, uint32_t button) {
    walker *walk = &land->walk;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        uint32_t cell_number = rng_below(&walk->random, (uint32_t)land->map.cells.count);
        const mark *from = &land->map.cells.items[cell_number].at;
        uint32_t with = walker_any_input(walk);
        while (!(with & button)) with = walker_any_input(walk);
        if (!walker_allows(walk, with ^ button)) return true;
        if (effect_of(walk, from, with) != effect_of(walk, from, with ^ button)) return true;
    }
    return false;
}

void repertoire_learn(repertoire *known, survey *land) {
    const walk_options *options = &land->walk.options;
    if (options->mask_count <= FEW_INPUTS) known->lively = land->walk.buttons;
    for (uint32_t left = land->walk.buttons & ~known->lively; left; left &= left - 1)
        if (is_lively(land, left & -left)) known->lively |= left & -left;
    known->masks.count = 0;
    for (size_t i = 0; i < options->mask_count; i++)
        if (!(options->masks[i] & ~known->lively)) LIST_PUSH(&known->masks, options->masks[i]);
    known->tries = known->masks.count < FEW_INPUTS ? known->masks.count : FEW_INPUTS;
    /* A button may matter in one spot only, so one more try is drawn from all the inputs. */
    known->tries += known->masks.count < options->mask_count;
}

uint32_t repertoire_input(const repertoire *known, walker *walk, size_t attempt) {
    if (attempt == known->masks.count || attempt == FEW_INPUTS) return walker_any_input(walk);
    /* The first inputs hold the fewest buttons, and are always tried. */
    size_t always = known->masks.count <= FEW_INPUTS ? FEW_INPUTS : FEW_INPUTS / 3;
    if (attempt >= always)
        attempt = always + rng_below(&walk->random, (uint32_t)(known->masks.count - always));
    return known->masks.items[attempt];
}

uint32_t repertoire_class(const repertoire *known, uint32_t held) {
    held &= known->lively;
    return known->masks.count <= FEW_INPUTS ? held : (uint32_t)(hash_add(0, held) % CLASSES);
}
