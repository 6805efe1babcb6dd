/* What a check says of a level. The terminal, the exit status and every report are made from these
 * alone. docs/results.md gives their form in results.json. */
#ifndef CHECKS_RESULT_H
#define CHECKS_RESULT_H

#include <jansson.h>

#include "base/text.h"
#include "base/wire.h"
#include "project/replay.h"

/* A blank result never passes. */
typedef enum outcome { OUTCOME_UNKNOWN, OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_SKIPPED } outcome;

enum { OUTCOMES = OUTCOME_SKIPPED + 1 };

/* The kind of a result for a level that the game would not start. */
#define KIND_REFUSED "refused"

typedef struct position {
    bool known;
    double x, y;
    uint32_t room;
} position;

/* Owns everything that it points to. */
typedef struct result {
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
    uint64_t ticks;
    double seconds;
    json_t *details; /* the members of its JSON object that only this check has */
} result;

/* Empty when zeroed. Pointers to results stay valid while the list grows. */
typedef LIST(result *) results;

result *results_add(results *list, const char *check, const char *level);

/* Moves every result of `from` to the end of `list`. */
void results_take(results *list, results *from);

void results_free(results *list);

PRINTF_LIKE(4)
void result_judge(result *made, outcome verdict, const char *kind, const char *format, ...);
PRINTF_LIKE(2) void result_note(result *made, const char *format, ...);
PRINTF_LIKE(2) void result_approximate(result *made, const char *format, ...);
void result_set_replay(result *made, const replay *recorded);

/* Reads the result's replay, for a game with these buttons. Release `*out` with replay_free either
 * way. */
bool result_read_replay(const result *made, const string_list *buttons, replay *out, error *why);

/* Takes `value`. */
void result_detail(result *made, const char *key, json_t *value);

bool result_is(const result *made, const char *check, outcome verdict);
const char *outcome_name(outcome verdict);

/* A new reference. */
json_t *result_to_json(const result *made);

/* Appends the result that `object` describes. NULL if it is not one. */
result *results_add_json(results *list, const json_t *object);

void wire_put_results(text *out, const results *list);
void wire_get_results(wire *in, results *list);

#endif
