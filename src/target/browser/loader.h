/* A JavaScript game. Its engine (target/browser/engine) is a module with automatic snapshots. */
#pragma once

#include "target/kind.h"

extern const target_kind browser_kind;
