/* Chooses the displays that a probe is played on, and the moments of their stalls. Where ticks are
 * slow, the probes take turns at the displays. */
#pragma once

#include "checks/displays/probe.h"

enum { MOST_STALLS = 10 };

/* The runs of one probe, and the row of the table that each belongs to. */
typedef struct batch {
    display_run runs[ROWS + MOST_STALLS];
    size_t rows[ROWS + MOST_STALLS], count;
    inputs cut[MOST_STALLS]; /* the script, up to a while after each stall */
    const probe *input;
    rng random;
} batch;

/* `turn` is the probe's number. With no input, every display is tried, for the table.
 * The runs point into `*out`, so it must not move. */
void batch_plan(const display_runner *runner, const probe *input, size_t turn, batch *out);

void batch_free(batch *plan);
