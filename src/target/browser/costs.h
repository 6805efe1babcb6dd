/* What a JavaScript game's operations cost. A tick of one on an engine takes ten to a hundred times
 * as long as that of a plain one, so each game is weighed. What is counted is the interpreter's
 * work and the memory that it writes, which are the same on every machine. */
#pragma once

#include "target/kind.h"

/* Those of a small game. No game is given less. */
extern const target_costs browser_least_costs;

/* For browser_link.worked. */
void costs_count_work(void);

/* For driver.weigh. */
void costs_weigh(driver *game, const target_options *options);
