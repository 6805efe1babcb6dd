/* The game's files. It reads the real ones, and sees its own writes, renames and deletions as a
 * layer over them. The layer and the table of open files are in memory that every snapshot holds,
 * so a restore takes a save file back too, and no real file is ever opened for writing. */
#pragma once

#include <stddef.h>

#include "agent/trap.h"

/* Also gives the game an empty home folder, which exists only in the layer. */
void files_open(void);

/* False if the call is not about a file that is ours to answer for. */
bool files_answer(const system_call *call, long *result);

/* Whether a file is open whose stream, if it has one, a restore would put out of step. */
bool files_are_kept_open(void);

/* A fork would copy the pipes that are in memory, so they become real ones. No snapshot can be
 * taken until those are closed. */
void files_before_fork(void);
bool files_lead_to_a_child(void);
