/* A JavaScript game. Its engine (target/browser/engine) is a module with automatic snapshots. */
#ifndef TARGET_BROWSER_LOADER_H
#define TARGET_BROWSER_LOADER_H

#include "target/kind.h"

extern const target_kind browser_kind;

#endif
