/* What the checker asks of an engine that it starts. It is left in a file in memory, whose
 * descriptor is in the environment, so that it passes through any wrapper script. */
#pragma once

#include "target/kind.h"

#define REQUEST_VARIABLE "FOOTHOLD_REQUEST"

typedef struct engine_request {
    struct {
        int memory_file, lifeline;
        uint64_t seed, memory_mb;
        conditions conditions;
        target_costs costs;
        page_tracking tracking;
        bool can_vary, windows_paths, memory_is_set;
        bool window; /* it is to be played in its own window, with no snapshots */
    } plain;
    char *level;   /* NULL: load the game, but do not start it */
    char *changes; /* as engine/tell.h has them */
    char *adapter; /* absolute */
    char *source;  /* the adapter, as messages name it */
} engine_request;

/* Appends the request to `out`. */
void request_write(const engine_request *request, text *out);

/* False if this process was given none. */
bool request_read(engine_request *out);
