/* The two kinds of bot, as they run inside a worker, and what each run comes to. */
#ifndef CHECKS_BOT_PLAYER_H
#define CHECKS_BOT_PLAYER_H

#include "checks/bot/luck.h"
#include "project/bots.h"
#include "result/result.h"
#include "search/search.h"

typedef enum run_end { RUN_STUCK, RUN_DIED, RUN_WON } run_end;

typedef struct bot_run {
    run_end end;
    uint32_t ticks;
    position obstacle; /* the last footing, or where it ended if that was long before */
    inputs played;
} bot_run;

typedef struct run_list {
    LIST(bot_run) runs;    /* fewer than were asked for, if the budget ran out */
    double unit_x, unit_y; /* about the player's size */
    bool by_rote;          /* the bot could not find its own way along the route */
} run_list;

typedef struct bot_task {
    const bot_profile *bot;
    uint64_t runs;
    uint64_t seed;
    search_options search;
    double effort; /* scales the ticks spent on thinking */

    const inputs *route; /* for a human bot: one that wins, or else the best attempt */
    position gap;        /* where reach says that the way ends, if it does */
    uint32_t hold, tap;  /* for a scripted one */
} bot_task;

/* Each plays from the stepper's start, and appends its runs. */
void human_play(struct stepper *stepper, const bot_task *task, run_list *out);
void script_play(struct stepper *stepper, const bot_task *task, run_list *out);

#endif
