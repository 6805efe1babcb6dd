#include "search/core/action_set.h"

enum {
    FEW_INPUTS = ACTION_SET_MOST_TRIES - 1, /* up to this many are all tried */
    ALWAYS_TRIED = FEW_INPUTS / 3,          /* of more than that; the rest are sampled */
    CLASSES = 8,
    TRIALS = 128 /* of each button */
};

static const double trial_seconds = 0.4;

/* A hash of what is seen while `held` is held for a moment. */
static uint64_t effect_of(struct stepper *stepper, const checkpoint *from, uint32_t held) {
    stepper_restore(stepper, from);
    uint64_t seen = 0;
    uint32_t left = stepper_ticks_in(stepper, trial_seconds);
    while (left-- && stepper_step(stepper, held)) seen = pose_effect(seen, &stepper->now);
    return seen;
}

static bool has_effect(struct explorer *explorer, uint32_t button) {
    struct stepper *stepper = &explorer->stepper;
    for (unsigned trial = 0; trial < TRIALS && !stepper->halt; trial++) {
        const checkpoint *from = explorer_any_elite(explorer);
        uint32_t with = stepper_any_input(stepper);
        while (!(with & button)) with = stepper_any_input(stepper);
        if (!stepper_allows(stepper, with ^ button)) return true;
        if (effect_of(stepper, from, with) != effect_of(stepper, from, with ^ button)) return true;
    }
    return false;
}

void action_set_learn(action_set *known, struct explorer *explorer) {
    const stepper_options *options = &explorer->stepper.options;
    if (options->mask_count <= FEW_INPUTS) known->effective = explorer->stepper.buttons;
    for (uint32_t left = explorer->stepper.buttons & ~known->effective; left; left &= left - 1)
        if (has_effect(explorer, left & -left)) known->effective |= left & -left;
    known->masks.count = 0;
    for (size_t i = 0; i < options->mask_count; i++)
        if (!(options->masks[i] & ~known->effective)) LIST_PUSH(&known->masks, options->masks[i]);
    known->tries = known->masks.count < FEW_INPUTS ? known->masks.count : FEW_INPUTS;
    /* A button may matter in one tile only, so one more try is drawn from all the inputs. */
    known->tries += known->masks.count < options->mask_count;
}

uint32_t action_set_input(const action_set *known, struct stepper *stepper, size_t attempt) {
    if (attempt == known->masks.count || attempt == FEW_INPUTS) return stepper_any_input(stepper);
    /* The first inputs hold the fewest buttons, and are always tried. */
    size_t always = known->masks.count <= FEW_INPUTS ? FEW_INPUTS : ALWAYS_TRIED;
    if (attempt >= always)
        attempt = always + rng_below(&stepper->random, (uint32_t)(known->masks.count - always));
    return known->masks.items[attempt];
}

uint32_t action_set_class(const action_set *known, uint32_t held) {
    held &= known->effective;
    return known->masks.count <= FEW_INPUTS ? held : (uint32_t)(hash_add(0, held) % CLASSES);
}
