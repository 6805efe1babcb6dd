/* Skipping a game's drawing, which is most of an engine's tick.
 *
 * A function whose name has the word draw, render or paint gets a guard at the top of its body,
 * before its script is compiled. Names are used because the calls that reach a canvas say little:
 * an engine fills its batches in one place and sends them from another. A name only makes a
 * candidate. Trials choose among them, and doctor tests the choice (checks/doctor). */
#pragma once

#include "target/browser/engine/engine.h"

/* Replaces `*script`, which is for free(), by one with a guard in each function that may be
 * skipped. Lines keep their numbers. Without browser_link.skipped it does nothing. */
void skip_add_guards(const char *file, char **script);

/* Call it once the level has started, since until then everything runs. If browser_link.skipped
 * is empty, this fills it first. */
void skip_begin(const fh_game *game);

/* For skip.c: the offset in `source` of the body of the next function with such a name from `*at`
 * on, or 0. Moves `*at` past that name. */
size_t drawing_next_body(const char *source, size_t *at);
