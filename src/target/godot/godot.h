/* A Godot 4 project, run by the user's own Godot from an imported copy. See docs/godot.md. */
#pragma once

#include "target/kind.h"

extern const target_kind godot_kind;
