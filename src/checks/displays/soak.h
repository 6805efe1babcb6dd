/* Leaves a level running for a long time at 60 and 144 Hz, for faults that build up: a heap that
 * keeps growing, a creep out of bounds, a loop that gathers speed. */
#pragma once

#include "checks/displays/finding.h"

/* A heap that is watched for less long may only be warming up, and is not judged. */
enum { SOAK_LEAST_SECONDS = 20 };

/* The game time of a long soak, which follows from the cost of a tick. */
double soak_seconds(const display_runner *runner);

/* A short soak, or one as long as the budget allows, up to soak_seconds. */
void soak_run(display_runner *runner, bool is_long, findings *found);
