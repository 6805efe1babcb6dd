/* A kind of game that stands in for an engine: any module, in a process of its own, with snapshots
 * of all its memory and an engine's declared costs.
 *
 * If FOOTHOLD_TEST_STARTS names a file, each cold start adds a line to it. */
#ifndef SUPPORT_ENGINE_H
#define SUPPORT_ENGINE_H

#include "target/kind.h"

extern const target_kind engine_kind;

/* With FOOTHOLD_TEST_QUICK set: the same costs, but the module runs in the worker, at its own
 * speed. For counting the ticks that an engine would spend. */
extern const target_kind quick_engine_kind;

#endif
