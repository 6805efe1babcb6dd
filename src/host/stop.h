/* Ends a worker from deep inside a call into the game, with a cause for its parent to report. */
#ifndef HOST_STOP_H
#define HOST_STOP_H

#include "base/error.h"
#include "host/trail.h"

/* Where the cause goes. */
void stop_reports_to(trail *shared);

/* The game cannot be checked, and the message says why in a whole clause. */
PRINTF_LIKE(1) _Noreturn void stop_refused(const char *format, ...);

/* The game is at fault. The message goes between "the game" and "in tick". Further lines, such as
 * a stack, follow that. */
PRINTF_LIKE(1) _Noreturn void stop_crashed(const char *format, ...);

#endif
