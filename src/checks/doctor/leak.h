/* State that lies outside the bytes that a game declares. It shows when the game is given automatic
 * snapshots (conditions.hold_all), as changes in the rest of its memory. */
#ifndef CHECKS_DOCTOR_LEAK_H
#define CHECKS_DOCTOR_LEAK_H

#include "checks/doctor/trial.h"

typedef struct leak {
    region extent;
    const char *first_change;
} leak;

/* Empty when zeroed, and lasts as long as its worker. */
typedef struct leak_watch {
    LIST(leak) leaks;
    state_changes changes;
} leak_watch;

/* Whether a variable outside the state has changed that had not before. Adds its name. */
bool leak_watch_look(leak_watch *watch, host *running, string_list *names);

/* The name of the variable whose leak, alone, makes `route` differ under a variation that restores.
 * NULL if there is none. For free(). */
char *leak_find(const subject *level, const variation *varied, const inputs *route, result *made);

#endif
