/* A pygame or pygame-ce game, in the user's own Python. See docs/pygame.md. */
#pragma once

#include "target/kind.h"

extern const target_kind pygame_kind;
