/* mmap and its kin. For a game whose snapshots hold everything, a mapping is a block of its heap,
 * whatever its protection. For any game, a shared mapping of a file is that file's content in
 * the layer. */
#pragma once

#include "agent/trap.h"

long mappings_map(const system_call *call);

/* munmap, mprotect, madvise and mremap. */
long mappings_change(const system_call *call);
