/* A browser game in a real browser: the user's for `play`, and headless Chromium for --confirm.
 *
 *     worker ── channel ── foothold-serve ── HTTP on loopback ── page (page/main.mjs) ── game
 *
 * The sandbox loads the game first, and hands over its scripts as it has edited them. The page then
 * asks for one command at a time, and each request carries its answer to the last:
 *
 *     observe [unseen], tick HELD    view STATUS X Y W H ROOM GROUNDED
 *     show TITLE                     controls, and then lines of DOWN REPEATS BUTTONS NAME
 *
 * Its first request says "ready", once the level has started. In place of any answer may come
 * "threw WHAT", "refused WHY" or "closed". */
#pragma once

#include "target/kind.h"

/* The entries of target_kind that have these names. */
bool real_can_confirm(struct error *error);
bool real_can_browse(void);
char *real_browse(struct error *error);

/* Starts the server, and Chromium for options->confirm. Call it before the agent is opened, which
 * they must not inherit. */
void real_begin(const target_options *options);

/* `sandbox` has started the level. `files` is what it has handed over, for the server. */
driver *real_open(driver *sandbox, const string_list *files, game_status *status);
