/* A full factorial: the game with every combination of the factors' values, and the same seeds. */
#pragma once

#include "session/jobs.h"

enum { SWEEP_MOST_JOBS = 1000000 };

#define FACTOR_DEFAULT "default"

/* One thing that a sweep varies: a parameter, or the build of the game. */
typedef struct factor {
    char *name;
    string_list values; /* with ranges spelled out; FACTOR_DEFAULT is the game's own */
} factor;

typedef LIST(factor) factors;

/* Appends NAME=A,B,... in which a value may also be a range, LOW..HIGH or LOW..HIGH:STEP. */
bool factors_parse(factors *list, const char *typed, struct error *error);

void factors_free(factors *list);

typedef struct sweep_cell {
    struct session variant;
    size_t number;
    bool names_build; /* the sweep has several */
    json_t *values;   /* by factor, for the `variant` of its results */
} sweep_cell;

/* Empty when zeroed. */
typedef struct sweep {
    LIST(struct session) builds; /* of the game */
    LIST(sweep_cell) cells;      /* the last factor changes fastest */
} sweep;

/* Loads the game, once for each build. Release `*out` with sweep_free either way. */
bool sweep_open(const session_options *options, const factors *varied, sweep *out,
                struct error *error);

/* Appends a job for each level of each cell. The sweep must outlive them. */
void sweep_add_jobs(const sweep *plan, check_set checks, job_list *jobs);

/* The `factors` of results.json. A new reference. */
json_t *factors_to_json(const sweep *plan, const factors *varied);

void sweep_free(sweep *plan);
