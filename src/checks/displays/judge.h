/* Plays a probe or a soak on the displays that suit it, and judges the runs. */
#pragma once

#include "checks/displays/envelope.h"
#include "checks/displays/finding.h"
#include "checks/displays/probe.h"

/* `input` is one of `probes`, and `idle` is the envelope of the first, which is judged first. */
void judge_probe(display_runner *runner, const probe_list *probes, const probe *input,
                 envelope *idle, findings *found);

/* Adds a run to its display's figures, and looks for the faults that need no envelope: broken
 * bounds or invariants, and ticks that are counted faster than `rate` for long. */
void judge_trace(const char *name, const display_run *run, const trace *seen, double rate,
                 row_record *row);

/* A heap that is watched for less long may only be warming up, and is not judged. */
enum { SOAK_LEAST_SECONDS = 20 };

/* The game time of a long soak, which follows from the cost of a tick. */
double soak_seconds(const display_runner *runner);

/* A short soak, or one as long as the budget allows, up to soak_seconds. */
void soak_run(display_runner *runner, bool is_long, findings *found);
