/* Reads what an adapter's `observe` and `key` return. A value of the wrong shape stops the worker,
 * with a message that names the field. */
#pragma once

#include "target/browser/engine/engine.h"

/* Both release `value`. `view->broken` lasts until the next call. */
void view_read(JSValue value, fh_view *view);
uint64_t view_hash_values(JSValue value, const char *what);
