/* The game with other values for some of its parameters. */
#pragma once

#include "session/jobs.h"

/* Borrows everything from `base` but the values. Release its `settings` afterwards. */
struct session variant_of(const struct session *base, const settings *changes);

/* Whether the game has each of these parameters, and its variable can hold the value. */
bool variant_accepts(const struct session *base, const settings *changes, struct error *error);

/* The same for one. */
bool variant_allows(const struct session *base, const char *name, double value);

fh_param_type variant_param_type(const struct session *base, const char *name);

/* Runs checks on one level of a variant of the game, as a part of the job `within`. The budget is
 * the session's over `divisor`: finding a route takes far less than showing that there is none.
 * Appends the results, and returns their ticks. */
uint64_t variant_check(job *within, const settings *changes, const level_entry *level,
                       check_set checks, unsigned divisor, results *out);

/* Whether the level's saved route wins in a variant of the game, from a cold start. Adds to
 * `*ticks`. */
bool variant_replays(job *within, const settings *changes, uint64_t *ticks);

/* The route of a reach result that passed, for replay_free and free(); or NULL. */
replay *result_route(const struct session *base, const struct result *finished);

/* If `result` has a route through one of the session's levels, that stands for the level's saved
 * route from now on, so that no variant has to find it again. */
void session_adopt_route(struct session *base, const level_entry *level,
                         const struct result *result);

/* The first result that failed, else the first that is unknown, else the first that was skipped.
 * NULL only if all passed. */
struct result *results_worst(const results *list);

/* Whether a result failed, or the game would not start: no more ticks would change either. */
bool result_is_final(const struct result *result);

/* Gives `result` the message of `cause` as a note, and its level, place and replay. */
void result_cite(struct result *result, const struct result *cause);

/* "A", "A and B" or "A, B and C". For free(). Releases `names`. */
char *names_join(string_list *names);
