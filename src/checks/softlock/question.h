/* Softlock asks each of these of a level's states. They differ in what counts as a way out. */
#pragma once

#include "search/core/stepper.h"

typedef enum question {
    CAN_END,       /* of any state: a win, or a death with no respawn */
    CAN_WIN,       /* of a respawn: a win, after any number of deaths */
    CAN_WIN_ALIVE, /* of safe ground, under no_forced_deaths: a win with no further death */
} question;

/* For a run that has ended with the stepper's last step. A crash is another check's finding. */
static inline bool ending_is_way_out(question asked, const struct stepper *stepper) {
    return asked == CAN_END || stepper->view->status == FH_WON || stepper->life->crashed;
}
