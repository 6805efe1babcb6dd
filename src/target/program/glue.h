/* The script that runs inside a program: engine/adapter.lua. */
#pragma once

#include "base/embedded.h"

extern const embedded_file program_glue[];
