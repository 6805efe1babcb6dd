#include "search/core/action_set.h"

enum { FEW_INPUTS = ACTION_SET_MOST_TRIES - 1, CLASSES = 8, TRIALS = 128 /* of each button */ };

/* A hash of what is seen while `held` is held for a moment. */
static uint64_t effect_of(struct stepper *stepper, const checkpoint *from, uint32_t held) {
    stepper_restore(stepper, from);
    uint64_t seen = 0;
    for (uint32_t left = stepper_ticks_in(stepper, 0.4); left && stepper_step(stepper, held);
         left--) {
        seen = hash_add_double(hash_add_double(seen, stepper->now.x), stepper->now.height);
        seen = hash_add_double(hash_add(seen, stepper->now.mode), stepper->now.resource);
    }
    return seen;
}

static bool is_lively(struct explorer *explorer, uint32_t button) {
    struct stepper *stepper = &explorer->stepper;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        uint32_t elite_number =
            rng_below(&stepper->random, (uint32_t)explorer->archive.elites.count);
        const checkpoint *from = &explorer->archive.elites.items[elite_number].at;
        uint32_t with = stepper_any_input(stepper);
        while (!(with & button)) with = stepper_any_input(stepper);
        if (!stepper_allows(stepper, with ^ button)) return true;
        if (effect_of(stepper, from, with) != effect_of(stepper, from, with ^ button)) return true;
    }
    return false;
}

void action_set_learn(action_set *known, struct explorer *explorer) {
    const stepper_options *options = &explorer->stepper.options;
    if (options->mask_count <= FEW_INPUTS) known->lively = explorer->stepper.buttons;
    for (uint32_t left = explorer->stepper.buttons & ~known->lively; left; left &= left - 1)
        if (is_lively(explorer, left & -left)) known->lively |= left & -left;
    known->masks.count = 0;
    for (size_t i = 0; i < options->mask_count; i++)
        if (!(options->masks[i] & ~known->lively)) LIST_PUSH(&known->masks, options->masks[i]);
    known->tries = known->masks.count < FEW_INPUTS ? known->masks.count : FEW_INPUTS;
    /* A button may matter in one tile only, so one more try is drawn from all the inputs. */
    known->tries += known->masks.count < options->mask_count;
}

uint32_t action_set_input(const action_set *known, struct stepper *stepper, size_t attempt) {
    if (attempt == known->masks.count || attempt == FEW_INPUTS) return stepper_any_input(stepper);
    /* The first inputs hold the fewest buttons, and are always tried. */
    size_t always = known->masks.count <= FEW_INPUTS ? FEW_INPUTS : FEW_INPUTS / 3;
    if (attempt >= always)
        attempt = always + rng_below(&stepper->random, (uint32_t)(known->masks.count - always));
    return known->masks.items[attempt];
}

uint32_t action_set_class(const action_set *known, uint32_t held) {
    held &= known->lively;
    return known->masks.count <= FEW_INPUTS ? held : (uint32_t)(hash_add(0, held) % CLASSES);
}
