/* The agent in a program that owns its process. With this library in LD_PRELOAD and a number in
 * FOOTHOLD_AGENT_SEED, the whole program is the game: its heap is the arena, and its clocks and
 * chance are virtual, from before `main`. Without the variable, the library does nothing. */
#include "agent/agent.h"

__attribute__((constructor)) static void take_over(void) {
    static const uint32_t no_ticks;
    const char *seed = getenv("FOOTHOLD_AGENT_SEED");
    if (!seed) return;
    agent_open(&(agent_options){.seed = strtoull(seed, NULL, 10), .ticks = &no_ticks});
    agent_inside = true;
}
