/* A LÖVE 11 game, as a folder or a .love file, in the user's own `love`. See docs/love.md. */
#pragma once

#include "target/kind.h"

extern const target_kind love_kind;
