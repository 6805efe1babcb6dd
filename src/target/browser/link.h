/* What passes between the checker and its JavaScript engine (engine/).
 *
 * The engine is a module like any game with automatic snapshots, but for its entry, which is told
 * what to run. This is private: the two are always built together. */
#pragma once

#include <foothold/game.h>

#include "base/error.h"
#include "base/text.h"

enum { BROWSER_LINK_VERSION = 1 };

/* Paths lead from the project's folder. */
typedef struct browser_link {
    uint32_t version;
    const char *page; /* may be NULL */
    const string_list *scripts;
    const char *adapter;

    /* As file_read, but only within the project's folder. */
    bool (*read)(const char *path, text *content, struct error *error);

    /* See agent/stop.h. Neither returns. */
    PRINTF_LIKE(1) void (*refused)(const char *format, ...);
    PRINTF_LIKE(1) void (*crashed)(const char *format, ...);
} browser_link;

/* Loads the page and the adapter. `link` must last. NULL if its version is not the engine's. */
FH_EXPORT const fh_game *foothold_browser_game(const browser_link *link);
