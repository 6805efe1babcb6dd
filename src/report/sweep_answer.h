/* What a sweep found, in a sentence or two for each check or bot. */
#pragma once

#include "report/scores.h"

/* The `answers` of results.json, as a new reference. */
json_t *sweep_answers(const scoreboard *board);
