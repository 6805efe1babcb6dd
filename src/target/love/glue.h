/* The scripts that run inside LÖVE: those of glue/ and of engine/. */
#pragma once

#include "base/embedded.h"

extern const embedded_file love_glue[];
