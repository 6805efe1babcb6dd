/* What an engine's glue tells (engine/tell.h), in the terms of foothold/game.h. */
#pragma once

#include <foothold/canvas.h>

#include "base/text.h"

/* A description that is being gathered. Empty when zeroed, and lasts as long as the process. */
typedef struct told_game {
    fh_game game; /* without its entries; the lists come with told_finish */
    bool has_key, has_frame, has_draw, has_targets, ignores_level, draws_a_frame, ignores_display;
    string_list buttons, levels;
    LIST(fh_param) params;
} told_game;

/* False if the verb is not one of a description. */
bool told_describe(told_game *self, const char *verb, const double *numbers, size_t count,
                   const char *words);

/* A game that has named no level has one, "game". */
void told_finish(told_game *self);

fh_view told_view(const double *numbers, size_t count, const char *mode);

/* Without its name. */
fh_target told_target(const double *numbers, size_t count);

/* A mode or a key. */
uint64_t told_facts(const char *words);

void told_shapes(const double *numbers, size_t count, const char *words, fh_canvas *canvas);
