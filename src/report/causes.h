/* Why a run is not green, in a few lines: "ROOF (80, was -100) broke 6 levels". Findings are
 * grouped by the change that blame names, or failing that by what went wrong. The terminal, the job
 * summary and the page all show these. They come from the results alone, so merged shards give the
 * same. */
#pragma once

#include "result/result.h"

#define LABEL_BUDGET "the budget ran out"
#define LABEL_TIME "the time limit ran out"

/* The `causes` of results.json, as a new reference: blamed failures, then other failures, then what
 * is unknown. Each finding gains `caused_by`, its cause's index. `game` is the document's. */
json_t *causes_find(const json_t *game, const results *list);
