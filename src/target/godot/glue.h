/* The scripts that run inside Godot (glue/), and what they and the hooks must agree on. */
#pragma once

#include "base/embedded.h"

extern const embedded_file godot_glue[];

/* Given as --fixed-fps, so that the hooks can find the variable that holds it. */
#define GODOT_MARKED_FPS 1945372163
