/* What a game's makers say must hold of their levels: the [rules] and [rules LEVEL] sections of
 * foothold.ini. A key in a level's own section replaces the same key in the general one. */
#pragma once

#include "base/text.h"
#include "project/config.h"

typedef struct stated_limit {
    bool stated;
    double value; /* 0: none */
} stated_limit;

typedef struct stated_switch {
    bool stated, value;
} stated_switch;

typedef struct stated_buttons {
    string_list names; /* as typed; empty if the key is absent */
    string_list froms; /* "FILE:LINE" of each */
} stated_buttons;

typedef struct rule_section {
    char *level; /* NULL: all of them */
    char *from;
    stated_limit max_air_seconds, max_air_distance, min_finish_seconds;
    stated_buttons finish_without, needs;
    stated_switch no_forced_deaths;
} rule_section;

/* Empty when zeroed. */
typedef LIST(rule_section) rulebook;

/* The rules of one level. Zero means that there is none. */
typedef struct level_rules {
    double max_air_seconds, max_air_distance, min_finish_seconds;
    uint32_t finish_without, needs; /* a bit for each button */
    bool no_forced_deaths;          /* softlock holds this one */
} level_rules;

extern const config_section rules_section;

/* Fails, with file and line, on a button or level that the game lacks, and on a contradiction. */
bool rulebook_verify(const rulebook *book, const string_list *buttons, const string_list *levels,
                     struct error *error);

level_rules rulebook_for(const rulebook *book, const string_list *buttons, const char *level);

void rulebook_free(rulebook *book);
