/* A game that is ready to be checked: its project, what it says of itself, and today's choices. */
#pragma once

#include "checks/check.h"

/* What the command line may change. Zero keeps the project's choice. */
typedef struct session_options {
    const char *target; /* NULL: the current folder */
    const char *module; /* another build of the game */
    settings changes;
    string_list params; /* others that the command is to change */
    string_list levels;
    bool has_seed;
    uint64_t seed, budget;
    seed_list seeds;
    bool takes_seeds; /* the command does, so the project's `seeds` count */
    double time_limit;
    bool fresh;       /* ignore saved routes */
    string_list bots; /* empty: those that foothold.ini has for every check, or else "default" */
    uint64_t runs;    /* of each bot on each level */
    uint64_t shorten; /* more ticks for making each winning route faster */
    bool confirm;     /* play each winning route on the real platform too */
} session_options;

/* A level; or in a run over seeds, a level under one of them. */
typedef struct level_entry {
    char *name;
    uint64_t seed;             /* in such a run */
    char *label;               /* likewise: "cave, seed 7"; otherwise NULL */
    char *route_path;          /* of its saved route, if it has one */
    replay *saved;             /* its saved route, bound to the game's buttons; or NULL */
    char *unusable;            /* why a saved route that exists cannot be played; or NULL */
    replay_list saved_targets; /* the further routes that take its targets, bound likewise */
} level_entry;

/* A copy that differs in `settings` alone is a variant of the game. It borrows the rest. */
struct session {
    struct project project; /* with the options applied */
    game_info game;
    input_set inputs;
    settings settings; /* every parameter */
    LIST(level_entry)
    levels;           /* those chosen, in the project's order; once for each of project.seeds */
    string_list bots; /* as in the options */
    uint64_t runs, shorten;
    const char *confirm_in; /* as in level_context */
    uint64_t hunt_ticks;    /* likewise */
};

/* Loads the game alone, and leaves `levels` empty. Release `*out` with session_free, whether or not
 * these succeed. */
bool session_open_game(const session_options *options, struct session *out, struct error *error);

/* The same, and then chooses the levels and reads their saved routes. */
bool session_open(const session_options *options, struct session *out, struct error *error);

void session_free(struct session *session);

/* How many levels were chosen. They are the first of `levels`. */
size_t session_level_count(const struct session *session);

/* Ticks for one check of one level. */
uint64_t session_budget(const struct session *session);

/* A context for checks, with no level in it yet. */
level_context session_context(const struct session *session);

launch session_launch(const struct session *session, const char *level);

/* The parameters that are not at the game's own value, as "A=1, B=2". For free(). */
char *session_describe_changes(const struct session *session);

void session_options_free(session_options *options);
