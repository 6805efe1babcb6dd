/* The scripts that run inside a program: those of engine/. */
#pragma once

#include "base/embedded.h"

extern const embedded_file program_glue[];
