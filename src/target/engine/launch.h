/* Starts an unmodified engine, with a library of ours preloaded (engine/host.h). For the kinds of
 * game that own their process. */
#pragma once

#include "base/embedded.h"
#include "target/kind.h"

/* What a kind always says of its engine. */
typedef struct engine_facts {
    const char *title;   /* for messages: "Godot" */
    const char *usual;   /* the program to look for if foothold.ini names none */
    const char *library; /* "foothold-godot.so" */
    target_costs costs;
    bool can_vary; /* the game's own code can depend on addresses, or on what new memory holds */
} engine_facts;

/* False if our library for the kind is missing. */
bool engine_check_library(const engine_facts *kind, const struct project *project,
                          struct error *error);

/* The engine's executable, absolute, for free(). NULL if it, or our library for it, is missing. */
char *engine_find(const engine_facts *kind, const struct project *project, struct error *error);

/* Adds a file to `*build`, a hash for game_info.build that does not depend on the files' order. */
bool engine_add_to_build(const char *path, uint64_t *build, struct error *error);

/* Writes the scripts to a folder in `parent`, unless they are there. Returns it, for free(). */
char *engine_unpack_glue(const embedded_file *files, const char *parent, struct error *error);

/* The folder to run the game from, for free(). That is `folder`, or for a game in its own window a
 * throw-away copy of it, since its writes are then real. */
char *engine_game_folder(const char *folder, const target_options *options);

/* Becomes the engine, in `folder`. `command` begins with the executable, and gains the project's
 * own arguments. */
_Noreturn void engine_exec(const engine_facts *kind, const char *folder, string_list *command,
                           const target_options *options, instance_link link);
