/* A project: where a game is, and how its makers want it checked. It comes from a foothold.ini, or
 * is a bare module with every default. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/inputs.h"
#include "base/text.h"
#include "project/bots.h"
#include "project/mutants.h"
#include "project/rules.h"
#include "project/seeds.h"

#define PROJECT_FILE "foothold.ini"

/* Where `foothold init` has a bundler put a game, so that the build that ships is left alone. */
#define PROJECT_BUILD_FOLDER "foothold-build"
#define PROJECT_BUILD_ADVICE                                                                       \
    "build it (`foothold init` puts the command at the top of " PROJECT_FILE ")"

enum { PROJECT_MOST_BUTTONS = 32 };

struct project {
    char *target;       /* absolute: the foothold.ini, or the bare module */
    char *folder;       /* absolute: where the game runs; the current folder for a bare module */
    char *module;       /* absolute: the game's shared object, which may not exist; or NULL */
    char *module_from;  /* "FILE:LINE" that named it, for errors; NULL for a bare module */
    char *routes;       /* absolute: the folder of saved routes, which may not exist */
    string_list levels; /* with patterns expanded; empty: those that the game lists */
    string_list inputs; /* button combinations to try, as typed; empty: the default */
    char *inputs_from;  /* "FILE:LINE" that listed them */
    char *unit;         /* what to call the game's lengths in messages */
    bool respawns;      /* play goes on after a death */

    /* A JavaScript game. These paths lead from `folder`, and stay in it. */
    char *page; /* may be NULL */
    string_list scripts;
    string_list preload;      /* these run first */
    string_list asked_params; /* by the command; they are looked for in its libraries too */

    /* A game that owns its process. */
    const char *engine_key; /* the key that named it, such as "godot"; or NULL */
    char *game;             /* absolute: that key's value */
    char *game_from;        /* "FILE:LINE" */
    char *engine;           /* a program's bare name, or its absolute path; NULL: the usual one */
    char *engine_from;
    string_list arguments;
    char *working_folder; /* absolute: where a program or a script runs; may be NULL */
    bool windows_paths;   /* see agent_options */

    char *adapter; /* of either sort; it leads from `folder` */

    uint64_t seed;
    seed_list seeds;     /* for check and sweep, in place of `seed`; may be empty */
    uint64_t budget;     /* ticks for one check of one level; 0: the default */
    uint64_t memory_mb;  /* for one search */
    bool memory_is_set;  /* by the user, so it holds however large the game is */
    double time_limit;   /* seconds for a whole run; 0: none */
    double hang_seconds; /* how long one call into the game may take */
    double wait_seconds; /* how long a search stands still to see whether anything happens */

    bot_list bots;
    mutant_list mutants;
    rulebook rules;
};

/* Opens a folder that has a foothold.ini, such a file, or a bare .so. Release `*out` with
 * project_free, whether or not this succeeds. */
bool project_open(const char *target, struct project *out, struct error *error);

/* The same, for the bytes of the foothold.ini at `path`. */
bool project_parse(const char *path, const char *bytes, size_t size, struct project *out,
                   struct error *error);

/* A number of seconds, for the key and the flag alike. */
bool project_parse_time_limit(const char *typed, double *seconds, struct error *error);

void project_free(struct project *project);

/* The combinations to try on each tick, as masks of `buttons`, in a fixed order. */
typedef struct input_set {
    LIST(uint32_t) masks;
    char *description; /* for "what was approximated": "12 combinations (all but left+right)" */
} input_set;

/* Resolves the project's `inputs` against a game's buttons. Release `*out` with input_set_free,
 * whether or not this succeeds. */
bool input_set_make(const struct project *project, const string_list *buttons, input_set *out,
                    struct error *error);

bool input_set_allows(const input_set *set, const inputs *route);

void input_set_free(input_set *set);
