#include "search/survey.h"

#include <math.h>

enum { FIRST_VOID_DEPTH = 16, BOUNDS_SLACK = 12 /* both in player sizes */ };

enum { SOUNDINGS = 12 /* falls followed from each column of the void */ };

enum { LONGEST_FLIGHT_SECONDS = 20 };

void survey_open(survey *land, host *running, const walk_options *options) {
    *land = (survey){.lowest_ground = INFINITY, .void_depth = FIRST_VOID_DEPTH};
    walker_open(&land->walk, running, options);
    land->longest_flight = walker_ticks_in(&land->walk, LONGEST_FLIGHT_SECONDS);
    if (land->walk.view->status == FH_PLAYING) walker_calibrate(&land->walk);
    survey_remap(land);
}

void survey_close(survey *land) {
    atlas_free(&land->map, &land->walk);
    table_free(&land->soundings);
    facts_free(&land->facts);
    walker_close(&land->walk);
}

static bool is_here(const atlas *map, const address *where) {
    return map->here != ATLAS_NONE && address_equal(where, &map->places.items[map->here].address);
}

void survey_return(survey *land, const mark *to) {
    walker_return(&land->walk, to);
    atlas *map = &land->map;
    address where = atlas_address(&land->walk, &to->pose);
    if (!is_here(map, &where)) map->here = atlas_place_at(map, &where);
    map->here_cell = ATLAS_NONE;
}

void survey_remap(survey *land) {
    facts_read(&land->facts, &land->walk);
    address where = atlas_address(&land->walk, &land->walk.now);
    atlas_enter(&land->map, &land->walk, &where);
    atlas_offer(&land->map, &land->walk);
}

/* Holds `held` for `steering` ticks and then lets go, to see whether the fall outlasts `ticks`.
 * Comes back either way. */
static bool falls_on(survey *land, uint32_t held, uint32_t steering, uint32_t ticks) {
    walker *walk = &land->walk;
    mark here = walker_mark(walk);
    uint32_t tick = 0;
    double lowest = here.pose.height;
    for (; tick < ticks; tick++) {
        if (!walker_step(walk, tick < steering ? held : walk->options.masks[0])) break;
        if (walk->now.grounded || walk->now.room != here.pose.room) break;
        lowest = fmin(lowest, walk->now.height);
    }
    bool endless = tick == ticks && walk->now.dy < 0;
    bool arrived = walk->now.grounded || walk->now.room != here.pose.room;
    if (arrived) land->lowest_ground = fmin(land->lowest_ground, lowest);
    walker_return(walk, &here);
    walk->view = host_observe(walk->host);
    walker_release(walk, &here);
    return endless;
}

static bool is_deep(const survey *land) {
    const walker *walk = &land->walk;
    double floor = fmin(land->lowest_ground, walk->start.pose.height);
    return !walk->now.grounded && walk->now.height <= floor - land->void_depth * walk->unit_y;
}

/* One endless fall does not make them all so: a long drop beside it may end on a ledge. */
static void sound_the_void(survey *land) {
    walker *walk = &land->walk;
    address where = atlas_address(walk, &walk->now);
    uint32_t *count =
        table_put(&land->soundings, hash_add(where.room, (uint64_t)where.column), NULL);
    if (*count == SOUNDINGS) return;
    uint32_t ticks = walk->longest_wait / 4 + 1;
    uint32_t steering = (*count)++ ? rng_span(&walk->random, ticks) : 0;
    falls_on(land, walker_any_input(walk), steering, ticks);
}

static bool is_in_void(survey *land) {
    if (!is_deep(land)) return false;
    if (land->has_void) {
        sound_the_void(land);
    } else {
        land->has_void = falls_on(land, 0, 0, land->walk.longest_wait);
        if (!land->has_void) land->void_depth *= 1.5;
    }
    return land->has_void && is_deep(land);
}

static bool is_far_outside(survey *land) {
    const walker *walk = &land->walk;
    const fh_box *bounds = &walk->view->bounds, *player = &walk->view->player;
    if (!(bounds->w > 0 && bounds->h > 0)) return false;
    double dx = fmax(bounds->x - player->x, player->x - bounds->x - bounds->w);
    double dy = fmax(bounds->y - player->y, player->y - bounds->y - bounds->h);
    bool far = dx > BOUNDS_SLACK * walk->unit_x || dy > BOUNDS_SLACK * walk->unit_y;
    land->left_bounds |= far;
    return far;
}

step_result survey_note(survey *land) {
    walker *walk = &land->walk;
    atlas *map = &land->map;
    if (walk->now.grounded && walk->now.height < land->lowest_ground)
        land->lowest_ground = walk->now.height;
    if (land->facts.timers.count) timers_follow(&land->facts.timers, walk);
    address where = atlas_address(walk, &walk->now);
    bool moved = !is_here(map, &where);
    if (moved && (is_far_outside(land) || is_in_void(land))) return STEP_LOST;
    if (moved) {
        survey_remap(land);
    } else {
        atlas_offer(map, walk);
    }
    return STEP_MAPPED;
}

step_result survey_step(survey *land, uint32_t held) {
    return walker_step(&land->walk, held) ? survey_note(land) : STEP_ENDED;
}

void survey_follow(survey *land, const inputs *route) {
    survey_return(land, &land->walk.start);
    for (size_t i = 0; i < route->count; i++)
        for (uint32_t left = route->items[i].ticks; left; left--)
            if (survey_step(land, route->items[i].held) == STEP_ENDED) return;
}

seed_class survey_seed_class(const survey *land, const cell *candidate) {
    const place *in = &land->map.places.items[candidate->place];
    if (!in->echo) return SEED_PLAIN;
    return candidate->at.pose.facts == land->map.spots.items[in->spot].most_facts ? SEED_RICH
                                                                                  : SEED_NOT;
}
