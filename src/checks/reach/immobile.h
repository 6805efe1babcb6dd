/* The commonest slip in a new adapter: the game still waits at its title, or the buttons are not
 * the game's. The search then says only that it got nowhere. */
#pragma once

#include "checks/check.h"

/* Adds a note to `result` if no input moves the player from the start. A game that ends or fails
 * meanwhile gets none, and the verdict is never changed. */
void immobile_note(const level_context *level, struct result *result);
