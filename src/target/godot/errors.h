/* Godot prints a script's error and carries on. This reads its stderr, and makes the first such
 * error the game's crash; or a refusal, if a script does not parse or the error is the adapter's.
 */
#pragma once

#include "target/engine/request.h"

void errors_open(const engine_request *given);

/* For agent_options.printed. May not return. */
void errors_read(const char *bytes, size_t size);

/* Does not return if an error has been printed. */
void errors_raise(void);
