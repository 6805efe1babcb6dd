/* Recognises the engine of a browser game, and drafts an adapter for it. */
#pragma once

#include "init/scan.h"

typedef struct engine_draft {
    const char *engine; /* NULL if none is recognised, and then the rest is too */
    char *adapter;
    char *left; /* what a person must still do, as comments for the shell */
} engine_draft;

/* Reads `page`, and the scripts under `folder`, which is empty or ends in a slash. */
engine_draft engine_draft_make(const folder_scan *scan, const char *page, const char *folder);
void engine_draft_free(engine_draft *draft);
