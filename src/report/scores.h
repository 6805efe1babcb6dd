/* A sweep's results, added up by cell, and the effect of each factor. Everything here comes from
 * results.json, so merged shards give the same. */
#pragma once

#include "base/table.h"
#include "result/result.h"

/* A bot's runs, or for any other check, levels; with --seeds, a level counts once for each. */
typedef struct score {
    double won, tried, unknown;
    double unwon; /* of a check's passes, those that met no win while reach did not run */
} score;

static inline double score_lost(score one) {
    return one.tried - one.won - one.unknown;
}

typedef struct scoreboard {
    const json_t *factors;
    size_t cells;
    string_list measures; /* the bots' and checks' names */
    string_list levels;
    table level_numbers;
    LIST(bool) is_bot;
    size_t reach;         /* which measure that is, or their count */
    LIST(score) by_level; /* by measure, then cell, then level */

    /* A unit is a level under one seed. Two cells are compared unit by unit. */
    table unit_numbers;
    LIST(size_t) unit_levels;
    LIST(score) by_unit;
} scoreboard;

void scoreboard_fill(scoreboard *out, const json_t *varied, const results *list);
void scoreboard_free(scoreboard *board);

score scoreboard_at(const scoreboard *board, size_t measure, size_t cell, size_t level);
score scoreboard_total(const scoreboard *board, size_t measure, size_t cell);

const char *factor_name(const scoreboard *board, size_t which);

/* The value that a factor has in a cell, as it was typed. */
const char *factor_value(const scoreboard *board, size_t which, size_t cell);

/* The cell that differs from this one at most in having the factor's first value. */
size_t cell_at_first(const scoreboard *board, size_t which, size_t cell);

/* A factor's value for people, with the real value beside `default`. */
const char *factor_label(const scoreboard *board, size_t which, size_t cell);

/* For each measure and each value of each factor: its effect alone, and with the others on. The
 * `effects` of results.json, as a new reference. */
json_t *scoreboard_effects(const scoreboard *board);
