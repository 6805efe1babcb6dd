/* What we keep between runs, and can always make again. The cache is a folder of entries, each a
 * folder that its user fills.
 *
 * Runs take turns to bring an entry up to date, and then any number may use it at once. None
 * changes or removes an entry while another uses it. The kernel lets go of the locks however a run
 * ends. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* The first that can be written to of $XDG_CACHE_HOME/foothold, ~/.cache/foothold and foothold-UID
 * in the temporary folder. It may not exist yet. Absolute, for free(). */
char *cache_folder(void);

/* An entry's folder. `kind` should hold a version, since only age removes an entry. For free(). */
char *cache_entry_folder(const char *kind, uint64_t key);

typedef struct cache_entry {
    int turn; /* locked by the one run that may change it; a helper that inherits this holds it too
               */
    int use;
} cache_entry;

/* Makes the entry if need be, waits for a turn, and removes entries that have gone unused. After a
 * success, call cache_end_turn. A process holds one entry at a time, so this lets go of the last.
 */
bool cache_begin_turn(const char *folder, cache_entry *out, struct error *error);

/* Call it before a change. */
void cache_wait_until_unused(const cache_entry *entry);

/* From now until this process and its forks have ended, no other run changes the entry. */
void cache_end_turn(cache_entry *entry);

/* Lets go of the entry sooner. */
void cache_release(void);

/* Adds to the message that the trouble is with the cache, and how to move it. Always false. */
bool cache_blame(struct error *error);
