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

/* Compares the cooldown of a PROBE_WINDOWS's button on fast displays with that at the tick rate,
 * and if it jumps, its coyote time and jump buffer. `input` is one of `probes`. */
void input_windows_judge(display_runner *runner, const route_survey *route,
                         const probe_list *probes, const probe *input, findings *found);

/* Searches for a way to win on displays where the route, which wins at the tick rate, does not. */
void counterpart_judge(display_runner *runner, const route_survey *route, findings *found);

/* Looks for a player who is drawn on the way, at the teleports of the route and of `probes`. */
void smear_judge(display_runner *runner, const route_survey *route, const probe_list *probes,
                 findings *found);

/* If `whole` is such a run as smear_judge reports, watches its teleport again, and adds to
 * `*spent`. Returns the words for a smear, for free(), or NULL. */
char *smear_find_again(const launch *wanted, const game_traits *traits, const display_run *whole,
                       uint64_t *spent);

/* A heap that is watched for less long may only be warming up, and is not judged. */
enum { SOAK_LEAST_SECONDS = 20 };

/* The game time of a long soak, which follows from the cost of a tick. */
double soak_seconds(const display_runner *runner);

/* A short soak, or one as long as the budget allows, up to soak_seconds. */
void soak_run(display_runner *runner, bool is_long, findings *found);
