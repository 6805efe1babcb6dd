/* Times one call into a game, from outside its process, by the time that is the game's own doing.
 *
 * While the game runs or waits for a core, that is its CPU time. While all of its threads sleep, it
 * is the time that passes. While it is stopped, or waits for a disk, it is nothing. So a busy
 * machine adds no time, and a deadlock still does. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* At zero when zeroed. */
typedef struct stopwatch {
    double seconds;
    pid_t process;                /* at the last look */
    double main_cpu, process_cpu; /* in seconds, at the last look */
} stopwatch;

/* Adds the game's share of the time since the last look, which was to be `interval` seconds ago.
 * No clock is read, so a machine that was suspended does not wake to a false hang. */
void stopwatch_look(stopwatch *watch, pid_t process, double interval);
