/* A kind of game, as `foothold init` sees it: how to recognise one, and what to write for it. Each
 * is a file in init/kinds and a row in plan.c, with its templates in target/KIND/init. */
#pragma once

#include "init/plan.h"
#include "init/scan.h"

typedef struct init_kind {
    init_language language; /* the --language that picks it; INIT_GUESS for an engine */
    const char *sign;       /* what a folder without such a game lacks: "project.godot" */

    /* The file that shows such a game to be there, for free(), or NULL. Of several kinds, the one
     * whose file is nearest to the top is taken. */
    char *(*find)(const folder_scan *scan);

    /* Fills in the files, `what` and the steps. `game` is what `find` gave. It is NULL only for a
     * kind with a language, which then plans its starter game. */
    bool (*plan)(init_plan *plan, const folder_scan *scan, const char *game, struct error *error);
} init_kind;

extern const init_kind init_module;
extern const init_kind init_program;
extern const init_kind init_browser;
extern const init_kind init_godot;
extern const init_kind init_pygame;
extern const init_kind init_love;
