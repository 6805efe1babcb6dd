/* The checker's side of an engine, inside the engine's process. It puts the process under the agent
 * before `main`, makes an fh_game of what the glue tells it (engine/tell.h), and serves that to a
 * worker (target/remote). Each kind links it with a few hooks of its own, as one library. */
#pragma once

#include <stdbool.h>

#include "target/engine/request.h"
#include "target/engine/tell.h"

/* Whether the main program holds this string. The library is also loaded into a wrapper script's
 * shell and the tools that it runs, and must leave those alone. */
bool host_program_holds(const char *mark);

/* Optional: gives names to the game's memory, in place of one name for all of it. */
void host_name_memory_with(state_variable (*name_at)(const char *address));

/* For the library's constructor. Does nothing, and returns NULL, unless the checker started this
 * process. `printed` is as in agent_options, and may be NULL. */
const engine_request *host_take_over(void (*printed)(const char *bytes, size_t size));
