/* The checker's side of a JavaScript game: where the engine is, and what it may read. */
#ifndef HOST_SCRIPT_H
#define HOST_SCRIPT_H

#include "host/script_link.h"
#include "project/project.h"

/* The path of the engine's module, for free(), or NULL if this build cannot run the project. */
char *script_engine(const project *opened, error *why);

/* What to hand to the engine. There is one to a process. */
const script_link *script_link_to(const project *opened);

/* A hash of every file that the engine has read in this process; 0 if there is none. */
uint64_t script_files_hash(void);

#endif
