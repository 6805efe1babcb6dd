/* Leaves a level running for a long time at 60 and 144 Hz, for faults that build up: a heap that
 * keeps growing, a creep out of bounds, a loop that gathers speed. */
#ifndef CHECKS_DISPLAYS_SOAK_H
#define CHECKS_DISPLAYS_SOAK_H

#include "checks/displays/finding.h"

/* A heap that is watched for less long may only be warming up, and is not judged. */
enum { SOAK_LEAST_SECONDS = 20 };

/* `rate` is what trials_run returned. Returns the seconds that the game lasted on both displays. */
double soak_run(stage *on, double rate, findings *out);

#endif
