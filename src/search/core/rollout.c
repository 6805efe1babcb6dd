#include "search/core/rollout.h"

/* Tuning. Judge a change by `test_search_obstacles 10` and `./dev bench`. */
enum {
    LONGEST_ROLLOUT_SECONDS = 30,
    AIR_PATIENCE = 3, /* times the patience, for a player who is not on the ground */
    STUCK_TICKS = 4,
    MASH_TICKS = 4,  /* that each input is held in a cutscene */
    WAITS_A_CELL = 2 /* of the longest wait, for cutscenes */
};

static const double frozen_seconds = 0.2;   /* without a move, which may be a cutscene */
static const double cutscene_seconds = 0.3; /* more than that, which is one */

/* What a style chooses from, three bits at a time. */
static const double longest_hold[8] = {0.03, 0.08, 0.16, 0.16, 0.3, 0.3, 0.65, 3}; /* seconds */
static const uint32_t eighths_held[8] = {0, 0, 1, 4, 4, 6, 7, 8};

/* Bits 0 to 2 of a style choose the longest hold, and bit 3 favors short ones. If bits 4 to 6 are
 * clear, all inputs are equally likely. The rest say how often each button is held. */
input_run style_next(struct stepper *stepper, uint64_t style) {
    uint32_t most = stepper_ticks_in(stepper, longest_hold[style & 7]);
    uint32_t ticks =
        style & 8 ? rng_span(&stepper->random, most) : 1 + rng_below(&stepper->random, most);
    if ((style >> 4 & 7) == 0) return (input_run){stepper_any_input(stepper), ticks};
    uint32_t held = 0;
    uint64_t dice = rng_next(&stepper->random);
    for (uint32_t left = stepper->buttons; left; left &= left - 1) {
        unsigned shift = (unsigned)__builtin_ctz(left) % 19 * 3;
        if ((dice >> shift & 7) < eighths_held[style >> (7 + shift) & 7]) held |= left & -left;
    }
    return (input_run){stepper_legal(stepper, held), ticks};
}

bool rollout_idle(struct explorer *explorer, uint32_t ticks) {
    while (ticks--)
        if (explorer_step(explorer, explorer->stepper.options.masks[0]) != STEP_MAPPED)
            return false;
    return true;
}

/* Mashes buttons until the player moves, and says whether that took long enough to have been a
 * cutscene. Each cell has an allowance, because in some the player never moves again. */
static bool sit_through_cutscene(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    uint32_t here = explorer->archive.here, ticks = 0, held = 0;
    const cell *in = &explorer->archive.cells.items[here];
    if (in->waited >= (in->duplicate ? 1 : WAITS_A_CELL * stepper->longest_wait)) return false;
    bool playing = true;
    for (; playing && stepper->now.still && ticks < stepper->longest_wait; ticks++) {
        if (ticks % MASH_TICKS == 0) held = stepper_any_input(stepper);
        playing = explorer_step(explorer, held) == STEP_MAPPED;
    }
    bool long_enough = ticks > stepper_ticks_in(stepper, cutscene_seconds);
    if (long_enough) explorer->archive.cells.items[here].waited += ticks;
    return playing && long_enough && !stepper->now.still;
}

void rollout(struct explorer *explorer, uint64_t style, uint32_t patience) {
    struct stepper *stepper = &explorer->stepper;
    struct archive *archive = &explorer->archive;
    archive->style = style;
    size_t known = archive->cells.count - archive->duplicates;
    uint32_t stale = 0, frozen = stepper_ticks_in(stepper, frozen_seconds);
    input_run run = {0};
    for (uint32_t left = stepper_ticks_in(stepper, LONGEST_ROLLOUT_SECONDS); left; left--) {
        /* An input that moves nothing is not held for long, except by a rollout with time to wait.
         */
        bool stuck =
            patience < stepper->tick_hz && stepper->now.still % STUCK_TICKS == STUCK_TICKS - 1;
        if (!run.ticks || stuck) run = style_next(stepper, style);
        run.ticks--;
        if (explorer_step(explorer, run.held) != STEP_MAPPED) return;
        if (stepper->now.dead) continue;
        stale = archive->cells.count - archive->duplicates == known ? stale + 1 : 0;
        known = archive->cells.count - archive->duplicates;
        if (stale < patience) continue;
        if (stepper->now.still >= frozen && sit_through_cutscene(explorer)) {
            stale = 0;
        } else if (stepper->now.grounded || stale > AIR_PATIENCE * patience) {
            return;
        }
    }
}
