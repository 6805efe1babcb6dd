/* A game that is ready to be checked: its project, what it says of itself, and today's choices. */
#pragma once

#include "checks/check.h"

/* What the command line may change. Zero keeps the project's choice. */
typedef struct session_options {
    const char *target; /* NULL: the current folder */
    const char *module; /* another build of the game */
    settings changes;
    string_list levels;
    bool has_seed;
    uint64_t seed, budget;
    double time_limit;
    bool fresh;       /* ignore saved routes */
    string_list bots; /* empty: those that foothold.ini has for every check, or else "default" */
    uint64_t runs;    /* of each bot on each level */
    uint64_t shorten; /* more ticks for making each winning route faster */
} session_options;

typedef struct level_entry {
    char *name;
    replay *saved;  /* its saved route, bound to the game's buttons; or NULL */
    char *unusable; /* why a saved route that exists cannot be played; or NULL */
} level_entry;

/* A copy that differs in `settings` alone is a variant of the game. It borrows the rest. */
struct session {
    struct project project; /* with the options applied */
    game_info game;
    input_set inputs;
    settings settings;        /* every parameter */
    LIST(level_entry) levels; /* those chosen, in the project's order */
    string_list bots;         /* as in the options */
    uint64_t runs, shorten;
};

/* Loads the game alone, and leaves `levels` empty. Release `*out` with session_free, whether or not
 * these succeed. */
bool session_open_game(const session_options *options, struct session *out, struct error *error);

/* The same, and then chooses the levels and reads their saved routes. */
bool session_open(const session_options *options, struct session *out, struct error *error);

void session_free(struct session *session);

/* Ticks for one check of one level. */
uint64_t session_budget(const struct session *session);

/* A context for checks, with no level in it yet. */
level_context session_context(const struct session *session);

launch session_launch(const struct session *session, const char *level);

/* The parameters that are not at the game's own value, as "A=1, B=2". For free(). */
char *session_describe_changes(const struct session *session);

void session_options_free(session_options *options);
