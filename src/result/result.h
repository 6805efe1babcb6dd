/* What a check says of a level. The terminal, the exit status and every report are made from these
 * alone. docs/results.md gives their form in results.json. */
#pragma once

#include <jansson.h>

#include "base/text.h"
#include "base/wire.h"
#include "project/replay.h"
#include "run/ending.h"
#include "target/view.h"

/* A blank result never passes. */
typedef enum outcome { OUTCOME_UNKNOWN, OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_SKIPPED } outcome;

enum { OUTCOMES = OUTCOME_SKIPPED + 1 };

#define KIND_REFUSED "refused"         /* the game would not start the level */
#define KIND_INTERRUPTED "interrupted" /* a signal stopped the run first */
#define KIND_TIME "time"               /* the time limit did */

#define KIND_SHORTCUT "shortcut" /* a pass that is a note, with a replay to watch */

/* Begins each approximation that was made inside the game. Even a brief run shows these. */
#define SANDBOX_WORDS "sandbox: "

/* Begins the note that says which change broke it. */
#define BLAME_WORDS "blame: "

/* The last position that a replay knows. */
position position_at_end(const replay *recorded);

/* Owns everything that it points to. */
struct result {
    char *check;
    char *level; /* NULL: the game as a whole */
    outcome outcome;
    char *kind;
    char *message;            /* one line */
    position at;              /* where to look */
    string_list notes;        /* further lines for the reader */
    string_list approximated; /* the ways in which it could be wrong */
    char *replay_text;        /* the replay file that shows it, or NULL */
    char *replay_path;        /* from the output folder, once that file is written */
    string_list routes;       /* further replays, for --save to keep; not in its JSON */
    uint64_t ticks;
    double seconds;
    json_t *details; /* the members of its JSON object that only this check has */
};

/* Empty when zeroed. Pointers to results stay valid while the list grows. */
typedef LIST(struct result *) results;

struct result *results_add(results *list, const char *check, const char *level);

/* Moves every result of `from` to the end of `list`. */
void results_take(results *list, results *from);

/* Moves the results from `first` on to a new list. */
results results_split_off(results *list, size_t first);

void results_free(results *list);

PRINTF_LIKE(4)
void result_judge(struct result *result, outcome verdict, const char *kind, const char *format,
                  ...);
PRINTF_LIKE(2) void result_note(struct result *result, const char *format, ...);
PRINTF_LIKE(2) void result_approximate(struct result *result, const char *format, ...);

/* Adds a note for each line. NULL has none. */
void result_note_lines(struct result *result, const char *lines);

/* Judges a result whose worker did not finish. Only a crash or a hang of the game fails. */
void result_judge_ending(struct result *result, worker_end end, const char *cause);

void result_set_replay(struct result *result, const replay *recorded);

/* Reads the result's replay, for a game with these buttons. Release `*out` with replay_free either
 * way. */
bool result_read_replay(const struct result *result, const string_list *buttons, replay *out,
                        struct error *error);

/* Takes `value`. */
void result_detail(struct result *result, const char *key, json_t *value);

/* Whether it, or any of them, failed or is unknown. */
bool result_is_finding(const struct result *result);
bool results_have_finding(const results *list);

/* Whether it is a finding or a shortcut: those that every report spells out. */
bool result_is_remarkable(const struct result *result);

/* Whether it is of one seed among several, which then goes in `*seed` unless that is NULL. */
bool result_seed(const struct result *result, uint64_t *seed);

bool result_is(const struct result *result, const char *check, outcome verdict);
const char *outcome_name(outcome verdict);

/* The first of this kind, or NULL. */
const struct result *results_find_kind(const results *list, const char *kind);

/* A new reference. */
json_t *result_to_json(const struct result *result);

/* Appends the result that `object` describes. NULL if it is not one. */
struct result *results_add_json(results *list, const json_t *object);

void wire_put_results(text *out, const results *list);
void wire_get_results(wire *in, results *list);
