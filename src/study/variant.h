/* The game with other values for some of its parameters. */
#ifndef STUDY_VARIANT_H
#define STUDY_VARIANT_H

#include "session/jobs.h"

/* Borrows everything from `base` but the values. Release it with variant_free. */
struct session variant_of(const struct session *base, const settings *changes);
void variant_free(struct session *variant);

/* Whether the game's variable can hold this value. */
bool variant_allows(const struct session *base, const char *name, double value);

fh_param_type variant_param_type(const struct session *base, const char *name);

/* Runs checks on one level of a variant, here and now, so only for a task of a pool. `budget`, if
 * not zero, lowers the session's. Appends the results, and adds their ticks to `*ticks`. */
void variant_check(const struct session *base, const settings *changes, const level_entry *level,
                   check_set checks, uint64_t budget, results *out, uint64_t *ticks);

/* The first result that failed, else the first that is unknown, else NULL. */
struct result *results_worst(const results *list);

/* "A", "A and B" or "A, B and C". For free(). */
char *names_join(const string_list *names);

#endif
