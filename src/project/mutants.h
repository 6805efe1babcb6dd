/* [mutant NAME]: a change to the game's parameters that the checks must catch. */
#pragma once

#include "base/text.h"
#include "project/config.h"
#include "project/setting.h"

/* Each `from` is a "FILE:LINE". */
typedef struct mutant {
    char *name, *from;
    settings changes;
    char *changes_from;
    string_list caught_by; /* names of checks; empty: any that runs by default */
    char *caught_by_from;
} mutant;

typedef LIST(mutant) mutant_list;

extern const config_section mutant_section;

void mutants_free(mutant_list *list);
