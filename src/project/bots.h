/* The [bot NAME] sections of foothold.ini: players whose win rate is measured. docs/bot.md lists
 * the keys. */
#pragma once

#include "base/text.h"
#include "project/config.h"

#define BOT_DEFAULT_NAME "default"

enum { BOT_MOST_RUNS = 100000, BOT_MOST_PRESSES = 30 };

typedef struct bot_buttons {
    string_list names;
    char *from; /* "FILE:LINE" */
} bot_buttons;

typedef struct bot_profile {
    char *name;
    char *from;
    double timing_ms; /* the standard deviation of each press and release */
    double reaction_ms;
    uint64_t presses_per_second;
    uint64_t runs;
    double min_wins, max_wins; /* fractions, from 0 to 1 */
    bool sweep_only;           /* it plays only when it is named */

    /* A bot with either is scripted. */
    bot_buttons hold, tap;
    double period_ms;

    char *human_key, *period_key; /* "FILE:LINE: KEY", if keys for one kind of bot were set */
} bot_profile;

typedef LIST(bot_profile) bot_list;

extern const config_section bot_section;

/* Refuses keys that contradict each other. */
bool bots_check(const bot_list *bots, struct error *error);

/* Refuses buttons that the game does not have. */
bool bots_check_buttons(const bot_list *bots, const string_list *buttons, struct error *error);

/* The bot of that name, or NULL with a suggestion. There is always one called "default". */
const bot_profile *bots_find(const bot_list *bots, const char *name, struct error *error);

bool bot_is_scripted(const bot_profile *bot);
uint32_t bot_mask(const bot_buttons *named, const string_list *buttons);

void bots_free(bot_list *bots);
