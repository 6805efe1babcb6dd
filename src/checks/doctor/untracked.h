/* Untracked state: memory that a game changes outside the bytes that it declares. It shows when
 * snapshots hold everything (conditions.hold_all), as changes in the rest of its memory. */
#pragma once

#include "checks/doctor/trial.h"

/* Empty when zeroed, and lasts as long as its worker. */
typedef struct untracked_state {
    LIST(state_variable) variables;
    string_list names; /* theirs, each once */
    table bytes_seen, ids_seen;
    state_changes changes;
} untracked_state;

/* Adds the untracked variables that have changed. True if that adds a name. */
bool untracked_update(untracked_state *found, struct target *target);

/* The name of the variable that, if it alone is not restored, makes `route` differ under a
 * variation that restores. NULL if there is none. For free(). */
char *untracked_find_culprit(const level_context *level, const variation *varied,
                             const inputs *route, struct result *result);
