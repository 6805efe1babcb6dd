/* A game that ignores which level it is told to start, or falls back on a default, passes on levels
 * that were never loaded. This looks for a level that plays exactly as an earlier one does.
 *
 * Sharing a start proves nothing, so the level's winning route must also win the other level, and
 * then one exploration of each must give the same views, and both must draw the same. */
#pragma once

#include "session/session.h"

/* Compares a finished level with the session's first and with the one before it, and adds a warning
 * to `result` if it is the same. Only the first levels are compared, as many as starts allow.
 * `entry` is one of the session's own. */
void duplicates_warn(const struct session *session, const level_entry *entry,
                     const level_context *level, struct result *result);
