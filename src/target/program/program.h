/* A native executable with its own main and loop, which uses SDL or raylib. See docs/programs.md.
 */
#pragma once

#include "target/kind.h"

extern const target_kind program_kind;
