/* An explorer that watches for the targets that are still missing. For each it keeps, in the
 * ledger, the best run that seems to take it, or else the nearest approach. */
#pragma once

#include "checks/targets/ledger.h"
#include "search/core/explorer.h"

#define SCOUT_ALL UINT32_MAX

typedef struct sighting {
    uint32_t number; /* of the entry */
    bool unchecked;  /* its `way` rests on its having left the list */
    uint32_t refuted, passed_over;
} sighting;

typedef struct scout {
    struct explorer explorer;
    ledger *ledger;
    LIST(sighting) wanted;
    bool must_win;     /* it has one target, and halts at a win with that taken */
    uint32_t interval; /* between readings; with 1, no state is missed */
    uint32_t unread;
    bool touched; /* a target, since the last reading on the ground */
} scout;

/* Starts at the level's start, and wants the entry numbered `only`, or with SCOUT_ALL each one that
 * is missing. `*self` must not move until it is closed. */
void scout_open(scout *self, ledger *book, struct target *target, stepper_options options,
                uint32_t only);
void scout_close(scout *self);

/* Plays again each run that seems to take a target because that has left the list, and forgets
 * those in which it left for another reason. */
void scout_check(scout *self);

/* Hill climbs from `base` toward an entry's box, beginning with `moves`, which may be empty. */
void scout_aim(scout *self, uint32_t number, const checkpoint *base, const inputs *moves);

/* The same, from some ground near the box. */
void scout_aim_from_archive(scout *self, uint32_t number);

/* The same, from the nearest approach so far, for as long as that gets nearer. */
void scout_refine(scout *self, uint32_t number);
