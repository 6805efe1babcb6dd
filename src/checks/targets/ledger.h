/* What is known of a level's targets, and the winning routes that take them.
 *
 * A game's list costs an engine as much as several ticks, so it is read seldom: near a target that
 * is still wanted, and now and then elsewhere. Names tie one reading to the next. */
#pragma once

#include "base/wire.h"
#include "project/replay.h"
#include "search/core/stepper.h"
#include "search/core/verdict.h"

/* How a run that has taken a target stands. Later is better. */
typedef enum standing {
    STANDING_NONE,
    STANDING_DEAD,
    STANDING_IN_AIR,
    STANDING_ON_GROUND,
    STANDING_WON
} standing;

typedef struct ledger_entry {
    char *name;
    fh_box box;         /* where it was last listed */
    bool listed, taken; /* in the last reading */

    /* Along the route that was last followed. */
    bool on_route;                      /* it took this */
    double route_gap;                   /* its nearest approach, in player sizes */
    uint32_t route_tick, route_takeoff; /* when that was, and when it had last left the ground */

    double refined_gap; /* the nearest approach that hill climbing could not better */

    /* The outcome. `way` is from the level's start: a run that takes it, or else the nearest. */
    struct {
        bool had;
        standing standing;
        verdict verdict; /* of the search for a way to take it, or if there is one, to win too */
        bool proved;
        bool vanishes; /* it can leave the list without being taken */
        bool put_back; /* a death can undo the taking of it */
        fh_box box;    /* where it was at the end of `way` */
        double gap;    /* in player sizes, and then from the player to it in the game's own: */
        double dx, dy;
    } facts;
    inputs way;
    string_list approximated;
} ledger_entry;

typedef struct ledger_route {
    inputs moves;
    LIST(uint32_t) takes; /* entries */
} ledger_route;

/* Empty when zeroed. */
typedef struct ledger {
    LIST(ledger_entry) entries;
    table numbers;             /* by a hash of the name */
    LIST(ledger_route) routes; /* that win */
    char *misnamed;            /* a target whose name has passed to another; or NULL */
} ledger;

/* The ticks between two readings, away from any target. */
uint32_t ledger_interval(const ledger *self, const struct target *target);

/* Reads the list in the present state. Names that it does not know are passed over. */
void ledger_read(ledger *self, struct target *target);

/* Whether the last reading offers it again after a death, so that to have taken it is worthless. */
bool ledger_is_put_back(const ledger_entry *entry, const struct target *target,
                        const fh_view *view);

/* The distance between two boxes, in sizes of the first. It is 0 if they touch. */
double boxes_gap(const fh_box *player, const fh_box *box);

/* Plays `moves` from the level's start, and fills in what each entry says of that route. If it
 * wins, it joins `routes`, all that it takes is had, and all that was listed on the way has an
 * entry. `waypoints` may be NULL, and else gains its steps. */
bool ledger_follow(ledger *self, struct target *target, const inputs *moves, replay *waypoints);

size_t ledger_missing(const ledger *self);

void wire_put_ledger(text *out, const ledger *self);
void wire_get_ledger(wire *in, ledger *self); /* replaces it */
void ledger_free(ledger *self);
