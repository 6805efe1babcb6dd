/* A game that is ready to be checked: its project, what it says of itself, and today's choices. */
#ifndef CHECKS_SETUP_H
#define CHECKS_SETUP_H

#include "host/game_info.h"
#include "host/host.h"
#include "project/replay.h"

/* What the command line may change. Zero keeps the project's choice. */
typedef struct setup_options {
    const char *target; /* NULL: the current folder */
    const char *module; /* another build of the game */
    settings changes;
    string_list levels;
    bool has_seed;
    uint64_t seed, budget;
    bool fresh;       /* ignore saved routes */
    string_list bots; /* empty: those that foothold.ini has for every check, or else "default" */
    uint64_t runs;    /* of each bot on each level */
    uint64_t shorten; /* more ticks for making each winning route faster */
} setup_options;

typedef struct level_entry {
    char *name;
    replay *saved;  /* its saved route, bound to the game's buttons; or NULL */
    char *unusable; /* why a saved route that exists cannot be played; or NULL */
} level_entry;

/* A copy that differs in `settings` alone is a variant of the game. It borrows the rest. */
typedef struct setup {
    project project; /* with the options applied */
    game_info game;
    input_set inputs;
    settings settings;        /* every parameter */
    LIST(level_entry) levels; /* those chosen, in the project's order */
    string_list bots;         /* as in the options */
    uint64_t runs, shorten;
} setup;

/* Loads the game alone, and leaves `levels` empty. Release `*out` with setup_free, whether or not
 * these succeed. */
bool setup_open_game(const setup_options *options, setup *out, error *why);

/* The same, and then chooses the levels and reads their saved routes. */
bool setup_open(const setup_options *options, setup *out, error *why);

void setup_free(setup *ready);

/* Ticks for one check of one level: as chosen, and as usual for this kind of game. */
uint64_t setup_budget(const setup *ready);
uint64_t setup_default_budget(const setup *ready);

launch setup_launch(const setup *ready, const char *level);

/* The parameters that are not at the game's own value, as "A=1, B=2". For free(). */
char *setup_describe_changes(const setup *ready);

void setup_options_free(setup_options *options);

#endif
