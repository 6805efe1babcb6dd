/* The driver of an fh_game that lives in this process, under the agent. A module is one, and so is
 * an engine as the library that is preloaded into it sees it. */
#pragma once

#include "target/kind.h"

typedef struct local_options {
    const char *source;        /* the file to name when the fh_game breaks the contract */
    const target_costs *costs; /* NULL: those of native code */
    bool draw_is_pure;
    bool undoes_draw;        /* it is pure only because the state is then put back */
    bool shares_pages;       /* as in image_options */
    page_tracking tracking;  /* likewise */
    bool cannot_vary;        /* the agent was not given conditions.moved and conditions.junk */
    uint64_t (*build)(void); /* optional: game_info.build */

    /* Names for memory. `extent_of` is only given an id that `variable_at` has returned. */
    state_variable (*variable_at)(const char *address, region declared);
    region (*extent_of)(uint32_t id);
} local_options;

/* The ticks since the level's start, for agent_options. */
const uint32_t *local_depth(void);

/* Starts the level of a game that was opened without one. */
void local_start(driver *game, const target_options *options);

/* The size of the pages that have been written since then, all of which a save has to read. */
size_t local_written_bytes(const driver *game);

/* Once the agent is open and the game is loaded. Sets its parameters and starts the level. */
driver *local_open(const fh_game *exported, const local_options *how, const target_options *options,
                   game_status *status);
