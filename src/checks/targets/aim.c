/* Hill climbing toward a target's box. The archive keeps a few states in each tile, which is too
 * coarse for a coin at the very top of a jump. */
#include "checks/targets/scout.h"
#include "search/route/hill_climb.h"

static const climb_rules rules = {.patience = 16, .most_gains = 12, .least_gain = 0.02};

/* Ground is chosen by its distance from the box, give or take this many player sizes, so that
 * climbs have run-ups of all lengths. */
static const double choice_noise = 4;

/* How long before the end of the nearest approach each climb on it sets off, in turn. */
static const double run_up_seconds[] = {0.8, 1.3, 0.5, 2.2, 1, 0.65};
static const double widest_miss = 2; /* player sizes; a wider one needs another way */

static const double linger_seconds = 2;

typedef struct aiming {
    const ledger_entry *entry;
    double gap;
} aiming;

static void note_gap(struct explorer *explorer, void *context) {
    aiming *self = context;
    self->gap = fmin(self->gap, boxes_gap(&explorer->stepper.view->player, &self->entry->box));
}

void scout_aim(scout *self, uint32_t number, const checkpoint *base, const inputs *moves) {
    struct stepper *stepper = &self->explorer.stepper;
    const ledger_entry *entry = &self->ledger->entries.items[number];
    hill_climb climb = hill_climb_begin(&rules);
    trajectory *trial = trajectory_new(base, SEED_PLAIN);
    inputs_copy(&trial->moves, moves);
    if (!moves->count) trajectory_improvise(stepper, &trial->moves);
    for (;;) {
        aiming aim = {entry, INFINITY};
        trajectory_play(&self->explorer, trial, note_gap, &aim);
        hill_climb_offer(stepper, &climb, trial, -aim.gap);
        trajectory_release(stepper, trial);
        if (entry->facts.standing >= STANDING_ON_GROUND || !hill_climb_goes_on(stepper, &climb))
            break;
        trial = hill_climb_mutant(stepper, &climb, UINT32_MAX, climb.tick + 1);
    }
    /* A coin that has been touched may leave the list only after an animation. */
    if (climb.score == 0 && !entry->facts.standing) {
        trajectory_play(&self->explorer, climb.best, note_gap, &(aiming){entry, 0});
        if (stepper->view->status == FH_PLAYING)
            stepper_hold(stepper, stepper->options.masks[0],
                         stepper_ticks_in(stepper, linger_seconds));
    }
    trajectory_release(stepper, climb.best);
}

void scout_aim_from_archive(scout *self, uint32_t number) {
    enum { NOISE_STEPS = 1024 };
    struct stepper *stepper = &self->explorer.stepper;
    const struct archive *archive = &self->explorer.archive;
    const fh_box *box = &self->ledger->entries.items[number].box;
    const checkpoint *chosen = &stepper->start;
    double least = INFINITY, x = box->x + box->w / 2, height = stepper_height_of(stepper, box);
    for (size_t i = 0; i < archive->elites.count; i++) {
        const checkpoint *at = &archive->elites.items[i].at;
        if (!at->pose.grounded && archive->ground_tiles) continue;
        double apart = stepper_apart(stepper, at->pose.x - x, at->pose.height - height) +
                       choice_noise * rng_below(&stepper->random, NOISE_STEPS) / NOISE_STEPS;
        if (apart < least) least = apart, chosen = at;
    }
    scout_aim(self, number, chosen, &(inputs){0});
}

void scout_refine(scout *self, uint32_t number) {
    struct stepper *stepper = &self->explorer.stepper;
    ledger_entry *entry = &self->ledger->entries.items[number];
    for (size_t turn = 0, vain = 0; vain < COUNT_OF(run_up_seconds); turn++) {
        double gap = entry->facts.gap;
        if (entry->facts.standing || gap > widest_miss) return;
        uint64_t ticks = inputs_ticks(&entry->way);
        uint64_t back = stepper_ticks_in(stepper, run_up_seconds[turn % COUNT_OF(run_up_seconds)]);
        inputs before = {0}, moves = {0};
        inputs_add_slice(&before, &entry->way, 0, ticks > back ? ticks - back : 0);
        inputs_add_slice(&moves, &entry->way, inputs_ticks(&before), ticks);
        if (explorer_restore(&self->explorer, &stepper->start) && stepper_play(stepper, &before)) {
            checkpoint base = stepper_save(stepper);
            scout_aim(self, number, &base, &moves);
            stepper_release(stepper, &base);
        }
        LIST_FREE(&before);
        LIST_FREE(&moves);
        entry->refined_gap = entry->facts.gap;
        vain = entry->facts.gap < gap - rules.least_gain ? 0 : vain + 1;
    }
}
