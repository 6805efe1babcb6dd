/* A bot in the middle of a run, real or imagined: the game's state, its hands, and its progress. */
#ifndef CHECKS_BOT_STANCE_H
#define CHECKS_BOT_STANCE_H

#include "checks/bot/course.h"
#include "checks/bot/player.h"

/* What stays the same through a bot's runs. Times are in ticks. */
typedef struct field {
    struct stepper *stepper;
    course way; /* empty for a scripted bot */
    double sigma;
    uint32_t reaction, second, landing;
    uint32_t most_presses; /* in a second */
} field;

typedef struct stance {
    checkpoint at; /* only in a stance that has been kept */
    fh_status status;
    uint32_t tick, held;
    uint32_t changed_at; /* the tick from which that has been held */
    uint32_t reached;    /* the latest station */
    uint32_t settled;    /* ticks since then */
    uint32_t grounded;   /* ticks in a row */

    uint32_t next_press;
    uint32_t free_at[BOT_MOST_PRESSES]; /* when each of the latest presses stops counting */

    position alive; /* the last that was seen of the player, whom a game may remove on death */
    position footing;
    uint32_t footing_tick;
    uint32_t idle_hops; /* jumps that came down on the ledge that they left */
    uint32_t bounces;   /* those that led straight into another jump */
    bool hopped;        /* the latest landing ended one */
    uint32_t hop_began; /* the tick on which the first left the ground; for its user to reset */
} stance;

field field_open(struct stepper *stepper, const bot_profile *bot);

/* The level's start. The stepper is taken there. */
stance stance_start(const field *on);

/* These move the stepper, which must be at `*now`. False once the run or the budget has ended. */
bool stance_hold(const field *on, stance *now, uint32_t ticks);

/* Changes what is held, after waiting for as long as the cap on presses demands. */
bool stance_change(const field *on, stance *now, uint32_t held);

/* Makes `*kept` a copy of `*now`, with the stepper's state. It must be zeroed or kept already. */
void stance_keep(const field *on, stance *kept, const stance *now);

/* Takes the stepper back to a kept stance, and returns a copy to go on with. */
stance stance_resume(const field *on, const stance *kept);

void stance_release(const field *on, stance *kept);

/* What a run comes to if it ends here. Release `played` with LIST_FREE. */
bot_run stance_ending(const field *on, const stance *now);

#endif
