/* State that lies outside the bytes that a game declares. It shows when the game is given automatic
 * snapshots (conditions.hold_all), as changes in the rest of its memory. */
#ifndef CHECKS_DOCTOR_LEAK_H
#define CHECKS_DOCTOR_LEAK_H

#include "checks/doctor/trial.h"

/* Empty when zeroed, and lasts as long as its worker. */
typedef struct leak_watch {
    LIST(state_variable) leaks;
    table bytes_seen;
    state_changes changes;
} leak_watch;

/* Whether a variable outside the state has changed that had not before. Adds its name. */
bool leak_watch_look(leak_watch *watch, struct target *target, string_list *names);

/* The name of the variable whose leak, alone, makes `route` differ under a variation that restores.
 * NULL if there is none. For free(). */
char *leak_find(const level_context *level, const variation *varied, const inputs *route,
                struct result *result);

#endif
