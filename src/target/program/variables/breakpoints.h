/* Breakpoints in the game's own code, as a debugger sets them: the first byte of an instruction
 * becomes a trap, which is put back for one single step each time that it is reached. */
#pragma once

#include "target/program/variables/stack.h"
#include "target/program/variables/usage.h"

/* From now on, `reached` is called within these lines and right after them, in a signal handler,
 * with the frame that has been stopped. There is one such function for all breakpoints. */
void breakpoints_add(const source_lines *lines, void (*reached)(const stack_frame *stopped));
