/* What softlock knows of deaths, in a game that respawns. A respawned player looks like one who has
 * never died, whatever was lost on the way, so deaths are sampled apart from other states. */
#pragma once

#include "search/core/explorer.h"
#include "target/view.h"

typedef LIST(checkpoint) checkpoint_list;

/* Empty when zeroed. */
typedef struct death_set {
    checkpoint_list all;  /* the first dead tick, for each tile, mode and set of inferred flags */
    LIST(uint32_t) ranks; /* how many like it came before */
    table keys, counts;

    /* Filled by deaths_follow. */
    checkpoint_list respawns; /* the first living tick; the most unusual come first */
    size_t distinct;          /* that many are each the first of their place and modes */
    inputs stays_dead;        /* a run whose first death does not end, or nothing */
    bool was_put_back;        /* in that run the player was moved, as by a respawn */
} death_set;

/* Call it after each of the explorer's steps that leaves the player dead. */
void deaths_offer(death_set *self, struct explorer *explorer);

/* Plays the deaths on to their respawns, for about `ticks`. */
void deaths_follow(death_set *self, struct explorer *explorer, uint64_t ticks);

void deaths_free(death_set *self, struct stepper *stepper);

/* Waits for a dead player to respawn, and then tries each input, since a game may want one. False
 * if the run ends, or the budget does. */
bool death_sit_out(struct stepper *stepper);

/* The last death of a run. Zero if it has none. */
typedef struct last_death {
    uint32_t tick, respawn_tick; /* its first, and the first after it, which is 0 until then */
    pose before;
    position at, respawn; /* where the player last lived, and lives again */
    uint64_t mode_after;
} last_death;

/* Plays `route` from the stepper's start, as stepper_play does. */
bool death_trace(struct stepper *stepper, const inputs *route, last_death *out);

/* Equal for poses that are in one mode, and within a few tiles. */
uint64_t death_region(const struct stepper *stepper, const pose *at);
