/* What one explorer has found, in a form that another can map too: the inputs that lead to its new
 * and much improved elites. Inputs mean the same in any process and in any kind of game. Routes
 * share their beginnings, so the hearer keeps states along them and plays little more than the
 * ends. */
#ifndef SEARCH_CORE_MIGRATION_H
#define SEARCH_CORE_MIGRATION_H

#include "base/wire.h"
#include "search/core/explorer.h"

/* An elite, as it was when both surveys last knew of it. */
typedef struct told_elite {
    double resource;
    uint32_t depth;
    uint16_t flags;
    bool due; /* it is yet to be told */
} told_elite;

typedef struct migration {
    LIST(told_elite) elites;
    table numbers; /* a route's beginning -> its cell in `waypoints` */
    LIST(checkpoint) waypoints;
} migration;

/* Takes all that `explorer` holds now as known to both. */
void migration_open(migration *self, const struct explorer *explorer);
void migration_close(migration *self, struct explorer *explorer);

/* Whether there is anything to tell. */
bool migration_are_due(migration *self, const struct explorer *explorer);

/* Appends what is new, or a good part of it. */
void migration_tell(migration *self, struct explorer *explorer, text *out);

/* Maps what the other explorer told, which must be the rest of `in`. Anything that `explorer` has
 * found since the last migration_tell is never told. */
void migration_hear(migration *self, struct explorer *explorer, wire *in);

size_t migration_bytes(const migration *self);

#endif
