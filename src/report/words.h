/* Results and command lines in words, for any of the reports. */
#pragma once

#include "result/result.h"

/* A string as it is, and any other value as JSON. For free(). */
char *json_to_words(const json_t *value);

/* "cave", or in a run over seeds "cave, seed 7". Empty for the game as a whole. For free(). */
char *result_level_and_seed(const struct result *result);

/* What tells it from the other results of its check: the level, with the bot, variant or the like.
 * For free(). */
char *result_title(const struct result *result);

/* Whether a note of this result is a blame that says no more than the run's `causes` do. */
bool note_is_cause(const struct result *result, const char *note);

/* Its message, notes, approximations and the command that replays it. For string_list_free. */
string_list result_lines(const struct result *result, const char *folder);

/* The command that plays its replay, for free(). `folder` is the output folder, as typed. */
char *result_replay_command(const struct result *result, const char *folder);

/* Appends an option to a command line, or with no name an operand. Nothing, if there is no value.
 */
void text_add_option(text *line, const char *name, const char *value);

/* Appends users' text, made printable, with each of `special` as a code: %3A, or else &#58;. */
typedef enum escape_style { ESCAPE_PERCENT, ESCAPE_ENTITY } escape_style;

void text_add_escaped(text *out, const char *string, const char *special, escape_style style);
