/* Cuts inputs down to those that a finding needs, when only a fresh process can tell whether it is
 * still there. Where snapshots can be trusted, search/route/shorten.h does better. */
#ifndef SEARCH_ROUTE_SHRINK_H
#define SEARCH_ROUTE_SHRINK_H

#include "checks/check.h"

/* Returns whether `trial` still shows the finding. If so, it may cut off the ticks after that. */
typedef bool shrink_test(void *context, inputs *trial);

/* `route` shows the finding, and is replaced by a simpler one that does. `test` is called at most
 * `tries` times, and only with the project's inputs. Ticks spent here are added to `result`. */
void shrink(const level_context *level, inputs *route, shrink_test *test, void *context,
            unsigned tries, struct result *result);

/* The part of that which starts no process, for use inside a worker. */
void shrink_by_edits(inputs *route, const input_set *allowed, shrink_test *test, void *context,
                     unsigned tries);

#endif
