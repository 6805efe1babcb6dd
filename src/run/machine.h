/* What this machine lets us use. A container sets its limits through control groups, which
 * sysconf and the affinity mask know nothing of. */
#pragma once

#include "base/error.h"

/* The tightest limits of this process's control groups and of all those above them. INFINITY
 * where there is none. */
typedef struct cgroup_limits {
    double cores, memory_bytes;
} cgroup_limits;

/* Reads versions 1 and 2 from the proc and sys folders in `root`, which is "" outside tests. */
cgroup_limits cgroup_limits_read(const char *root);

/* The cores that this process may use, with a part of one counted as whole. */
unsigned machine_cores(const char *root);

/* The container's limit on memory, or INFINITY. */
double machine_memory(void);

/* The limit on one process's mappings (ulimit -v or -d), or INFINITY. */
double machine_address_space(void);

/* False if the limit on open files is too low to run a game. */
bool machine_check_descriptors(struct error *error);

/* How many of `wanted` tasks that limit leaves room for at once; at least 1. */
unsigned machine_fit_tasks(unsigned wanted);
