/* What passes between the checker and its JavaScript engine (engine/).
 *
 * The engine is a module like any game with automatic snapshots, but for its entry, which is told
 * what to run. This is private: the two are always built together. */
#pragma once

#include <foothold/game.h>

#include "base/error.h"
#include "base/text.h"
#include "project/setting.h"
#include "target/game_info.h"

enum { BROWSER_LINK_VERSION = 1 };

/* Paths lead from the project's folder. */
typedef struct browser_link {
    uint32_t version;
    const char *page; /* may be NULL */
    const string_list *scripts, *preload;
    const char *adapter;
    const settings *settings; /* what the parameters will be set to; may be NULL */
    const string_list *asked; /* parameters to look for in libraries, if they are nowhere else */
    function_set *skipped;    /* NULL: every tick draws. See engine/skip.h. */

    /* As file_read, but only within the project's folder. */
    bool (*read)(const char *path, text *content, struct error *error);

    /* Called each time the interpreter has made another 10,000 calls and jumps. */
    void (*worked)(void);

    /* See agent/stop.h. Neither returns. */
    PRINTF_LIKE(1) void (*refused)(const char *format, ...);
    PRINTF_LIKE(1) void (*crashed)(const char *format, ...);

    void (*approximated)(const char *what); /* status_approximate */
} browser_link;

/* Loads the page and the adapter. `link` must last. NULL if its version is not the engine's. */
FH_EXPORT const fh_game *foothold_browser_game(const browser_link *link);

/* Once that game has started `level`: adds the `files` that real/server/files.h describes. They
 * last. */
FH_EXPORT void foothold_browser_hand_over(const char *level, uint64_t seed, string_list *files);
