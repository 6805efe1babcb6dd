/* Loads a game's code into this process. Only a worker may. */
#ifndef HOST_MODULE_H
#define HOST_MODULE_H

#include <foothold/game.h>

#include "project/project.h"
#include "project/setting.h"

/* Looks at the game's files without running any of it, so any process may. `*build` is the hash
 * of a module. It is left alone for a JavaScript game, whose files are known only once it loads. */
bool module_inspect(const project *opened, uint64_t *build, error *why);

/* Loads the project's game and checks it against the contract. `*game` is a copy in today's
 * layout, with its defaults filled in and its lists never NULL. */
bool module_load(const project *opened, fh_game *game, error *why);

double module_param_value(const fh_param *param);

/* Stores each setting in the game's variable of that name. Others are passed over. */
void module_apply(const fh_game *game, const settings *values);

#endif
