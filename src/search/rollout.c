#include "search/rollout.h"

enum { LONGEST_ROLLOUT_SECONDS = 30 };

input_run style_next(walker *walk, uint64_t style) {
    static const uint32_t eighths_held[] = {0, 0, 1, 4, 4, 6, 7, 8};
    static const double longest_hold[] = {0.03, 0.08, 0.16, 0.16, 0.3, 0.3, 0.65, 3};
    uint32_t most = walker_ticks_in(walk, longest_hold[style & 7]);
    uint32_t ticks = style & 8 ? rng_span(&walk->random, most) : 1 + rng_below(&walk->random, most);
    if ((style >> 4 & 7) == 0) return (input_run){walker_any_input(walk), ticks};
    uint32_t held = 0;
    uint64_t dice = rng_next(&walk->random);
    for (uint32_t left = walk->buttons; left; left &= left - 1) {
        unsigned shift = (unsigned)__builtin_ctz(left) % 19 * 3;
        if ((dice >> shift & 7) < eighths_held[style >> (7 + shift) & 7]) held |= left & -left;
    }
    return (input_run){walker_legal(walk, held), ticks};
}

bool rollout_idle(survey *land, uint32_t ticks) {
    while (ticks--)
        if (survey_step(land, land->walk.options.masks[0]) != STEP_MAPPED) return false;
    return true;
}

/* Mashes buttons until the player moves, and says whether that took long enough to have been a
 * cutscene. Each place has an allowance, because in some the player never moves again. */
static bool sit_through_cutscene(survey *land) {
    walker *walk = &land->walk;
    uint32_t here = land->map.here, ticks = 0, held = 0;
    if (land->map.places.items[here].waited >= 2 * walk->longest_wait) return false;
    if (land->map.places.items[here].echo && land->map.places.items[here].waited) return false;
    bool playing = true;
    for (; playing && walk->now.still && ticks < walk->longest_wait; ticks++) {
        if (ticks % 4 == 0) held = walker_any_input(walk);
        playing = survey_step(land, held) == STEP_MAPPED;
    }
    bool long_enough = ticks > walker_ticks_in(walk, 0.3);
    if (long_enough) land->map.places.items[here].waited += ticks;
    return playing && long_enough && !walk->now.still;
}

void rollout(survey *land, uint64_t style, uint32_t patience) {
    walker *walk = &land->walk;
    atlas *map = &land->map;
    map->style = style;
    size_t known = map->places.count - map->echoes;
    uint32_t stale = 0, frozen = walker_ticks_in(walk, 0.2);
    input_run run = {0};
    for (uint32_t left = walker_ticks_in(walk, LONGEST_ROLLOUT_SECONDS); left; left--) {
        if (!run.ticks) run = style_next(walk, style);
        run.ticks--;
        if (survey_step(land, run.held) != STEP_MAPPED) return;
        stale = map->places.count - map->echoes == known ? stale + 1 : 0;
        known = map->places.count - map->echoes;
        if (stale < patience) continue;
        if (walk->now.still >= frozen && sit_through_cutscene(land)) {
            stale = 0;
        } else if (walk->now.grounded || stale > 3 * patience) {
            return;
        }
    }
}
