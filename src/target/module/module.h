/* A game that is a shared object with an fh_game, loaded into this process. */
#pragma once

#include "target/kind.h"

extern const target_kind module_kind;

/* For a kind that puts its own module in front of the user's game, as an interpreter does. */
typedef struct module_loader {
    /* Loads the module and returns its fh_game. Calls to its code need agent_inside. */
    const fh_game *(*load)(const struct project *project);
    const char *source;        /* the file to name when the fh_game breaks the contract */
    const target_costs *costs; /* NULL: those of native code */
    bool draw_is_pure;
    bool shares_pages;       /* as in image_options */
    uint64_t (*build)(void); /* optional: game_info.build, once the game is loaded */
} module_loader;

driver *module_open(const module_loader *loader, const target_options *options,
                    game_status *status);

/* Loads the shared object, and stores the address of its function `name` in `*entry`. */
void module_find_entry(const char *path, const char *name, void *entry);
