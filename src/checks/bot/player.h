/* A bot inside a worker: its limits, and its state in the middle of a run, real or imagined. The
 * human bot and the scripted one both move the game through these calls. */
#pragma once

#include "checks/bot/course.h"
#include "checks/bot/noise.h"
#include "checks/bot/tuning.h"
#include "project/bots.h"
#include "result/result.h"
#include "search/search.h"

typedef struct bot_task {
    const bot_profile *profile;
    uint64_t runs, seed;
    search_options search; /* its budget covers everything that the bot does */
    double effort;         /* scales the ticks spent on planning */
    const inputs *route;   /* for a human bot: one that wins, or else the best attempt */
    position gap;          /* where reach says that the way ends, if it does */
    uint32_t hold, tap;    /* for a scripted one */
} bot_task;

typedef struct bot_run {
    fh_status end;     /* FH_PLAYING: it got stuck */
    position obstacle; /* the last footing, or where it ended if that was long before */
    bool unplanned; /* it is stuck only because it found no plan, which says nothing of the level */
    inputs played;
} bot_run;

typedef struct run_list {
    LIST(bot_run) runs;
    double unit_x, unit_y; /* about the player's size */
    bool whole_route;      /* the bot could not go ledge by ledge */
} run_list;

/* What stays the same through a bot's runs. Times are in ticks. */
typedef struct player {
    const bot_task *task;
    struct stepper *stepper; /* it halts only when the budget is spent */
    course path;             /* empty for a scripted bot */
    double sigma;            /* of the timing error */
    uint32_t reaction, second, landing;
} player;

typedef struct player_state {
    checkpoint at; /* only in a state that has been saved */
    fh_status status;
    uint32_t tick, held;
    uint32_t changed_at;    /* the tick from which that has been held */
    uint32_t reached;       /* the latest waypoint */
    uint32_t since_reached; /* ticks */
    uint32_t grounded;      /* ticks in a row */

    uint32_t next_press;
    uint32_t free_at[BOT_MOST_PRESSES]; /* when each of the latest presses stops counting */

    position alive; /* the last that was seen of the player, whom a game may remove on death */
    position footing;
    uint32_t footing_tick;
    uint32_t hops;      /* jumps that came down on the ledge that they left */
    uint32_t bounces;   /* those that led straight into another jump */
    bool hopped;        /* the latest landing ended a hop */
    uint32_t hop_began; /* the tick on which the first left the ground; for its user to reset */
} player_state;

/* Takes the stepper to the level's start. */
player_state player_start(const player *bot);

/* These move the stepper, which must be at `*now`. False once the run or the budget has ended. A
 * change first waits for as long as the cap on presses demands. */
bool player_hold(const player *bot, player_state *now, uint32_t ticks);
bool player_change(const player *bot, player_state *now, uint32_t held);

/* Copies `*now` to `*saved`, which is zeroed or saved already. Release its checkpoint. */
void player_save(const player *bot, player_state *saved, const player_state *now);

/* Takes the stepper back to a saved state, and returns a copy to go on with. */
player_state player_restore(const player *bot, const player_state *saved);

/* What a run comes to if it ends here. Release `played` with LIST_FREE. */
bot_run player_finish(const player *bot, const player_state *now);

/* Each appends the task's runs. If the stepper halts, the last of them was cut short. */
void human_play(player *bot, run_list *out);
void script_play(player *bot, run_list *out);
