/* The scripts that run inside LÖVE: glue/, and engine/adapter.lua. */
#pragma once

#include "base/embedded.h"

extern const embedded_file love_glue[];
