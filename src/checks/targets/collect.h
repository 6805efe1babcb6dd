/* The search for winning routes that take the targets which a ledger still misses.
 *
 * It hill-climbs from the known route toward each box near it, and repairs the rest of the route.
 * One search then looks for all that are left, and another for a win from each that it takes. If
 * there is none, the whole level is searched for a win with that target, since another way to it
 * may not strand the player. */
#pragma once

#include "checks/targets/ledger.h"
#include "search/search.h"

/* `book` holds a winning route already. Afterwards each entry is had, or has its outcome. */
void targets_collect(ledger *book, struct target *target, const search_options *options);
