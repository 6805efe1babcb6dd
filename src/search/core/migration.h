/* Carries what one island has found to another, as the inputs that lead to its new and much
 * improved elites. Inputs mean the same in any process. Routes share their beginnings, so the
 * receiver keeps states along them and plays little more than the ends. */
#pragma once

#include "base/wire.h"
#include "search/core/explorer.h"

/* An elite, as it was when both islands last knew of it. */
typedef struct shared_elite {
    double resource;
    uint32_t depth;
    uint16_t flags;
    bool due; /* it is yet to be sent */
} shared_elite;

typedef struct migration {
    LIST(shared_elite) elites;
    table prefixes; /* a route's beginning -> its index in `waypoints` */
    LIST(checkpoint) waypoints;
} migration;

/* Takes all that `explorer` holds now as known to both. */
void migration_open(migration *self, const struct explorer *explorer);
void migration_close(migration *self, struct explorer *explorer);

/* Whether there is anything to send. */
bool migration_is_due(migration *self, const struct explorer *explorer);

/* Appends what is new, or a good part of it. */
void migration_send(migration *self, struct explorer *explorer, text *out);

/* Plays what the other island sent, which must be the rest of `in`. Anything that `explorer` has
 * found since the last migration_send is never sent. */
void migration_receive(migration *self, struct explorer *explorer, wire *in);

size_t migration_bytes(const migration *self);
