/* Signals in a game's process. One handler takes them all, on a stack of its own, since the game's
 * stack may be a page that a snapshot is watching. It passes a first write to snapshot/pages.h, and
 * the rest to the game's handlers, which are in every snapshot and run inside the agent. */
#pragma once

#include "agent/trap.h"

void signals_open(void);

/* If set, it is offered the context of each SIGTRAP, and says whether that was its own. */
extern bool (*signals_trapped)(void *context);

long signals_set_action(const system_call *call); /* rt_sigaction */
long signals_set_mask(const system_call *call);   /* rt_sigprocmask */
